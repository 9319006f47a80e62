import pytest
from hypothesis import settings

import advsrl
from tests.helpers import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _in_the_project_root():
    """The configs' default paths are relative to it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        yield


@pytest.fixture(scope="session")
def small():
    return advsrl.load()
