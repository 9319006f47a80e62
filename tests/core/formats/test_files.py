import gzip
from collections import Counter

import pytest

from advsrl import InputError
from tests.helpers import DEV, TRAIN, read


@pytest.mark.parametrize(
    ("path", "domains"),
    [
        (DEV, {"business": 10, "chat": 10, "cooking": 10}),
        (f"{DEV}/c*.txt", {"chat": 10, "cooking": 10}),
        ([DEV / "chat.txt", str(TRAIN / "chat.txt"), DEV / "../dev/chat.txt"], {"chat": 50}),
        ({"web": [DEV / "chat.txt", TRAIN / "chat.txt"], "all": DEV}, {"web": 50, "all": 30}),
    ],
)
def test_data_paths_name_the_domains(path, domains):
    assert Counter(sentence.domain for sentence in read(path)) == domains


def test_reads_gzip_and_passes_over_hidden_files(tmp_path):
    (tmp_path / "chat.txt.gz").write_bytes(gzip.compress((DEV / "chat.txt").read_bytes()))
    (tmp_path / ".DS_Store").write_bytes(b"\x00\xff")
    assert read(tmp_path) == read(DEV / "chat.txt")


@pytest.mark.parametrize("path", ["", [], {}, None, "no/such/file", "no/such/*.txt", [DEV, "none"]])
def test_a_path_that_names_nothing_is_refused(path):
    with pytest.raises(InputError, match=r"no such file|expected a file"):
        read(path)


def test_empty_and_broken_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="holds no files"):
        read(tmp_path)
    (tmp_path / "a.txt").write_text("\n")
    with pytest.raises(InputError, match=r"a\.txt: the file holds no sentences"):
        read(tmp_path)
    (tmp_path / "b.gz").write_bytes(gzip.compress(b"a -\n\n" * 99)[:-9])
    with pytest.raises(InputError, match=r"b\.gz: cannot read"):
        read(tmp_path / "b.gz")
