from functools import cache
from typing import NamedTuple

import pytest

from advsrl import loading
from advsrl.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def load_once():
    load = cache(loading.load)
    plain = {"verbs_only": False}
    return lambda *args, real=loading.load, **options: (
        load(*args) if options == plain else real(*args, **options)
    )


@pytest.fixture
def label(tmp_path, monkeypatch, capfd, load_once):
    """Runs `advsrl label` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loading, "load", load_once)

    def label(*arguments):
        status = main(["label", *map(str, arguments)])
        return Run(status, *capfd.readouterr())

    return label
