import io
import tarfile

import pytest

from advsrl import InputError
from advsrl_plugin.archive_checks import checked_config
from advsrl_plugin.data.stored_vocabulary import vocabulary_of


@pytest.mark.parametrize(
    ("name", "kind"),
    [("../up", tarfile.REGTYPE), ("/root", tarfile.REGTYPE), ("link", tarfile.SYMTYPE)],
)
def test_an_archive_that_leads_elsewhere_is_refused(tmp_path, name, kind):
    config, member = tarfile.TarInfo("config.json"), tarfile.TarInfo(name)
    config.size, member.type, member.linkname = 2, kind, ".."
    with tarfile.open(tmp_path / "model.tar.gz", "w:gz") as tar:
        tar.addfile(config, io.BytesIO(b"{}"))
        tar.addfile(member)
    with pytest.raises(InputError, match="leads out of the archive"):
        checked_config(tmp_path / "model.tar.gz")
    with pytest.raises(InputError, match="leads out of the archive"):
        vocabulary_of(tmp_path / "model.tar.gz")
