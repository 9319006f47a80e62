import gzip
import io
import os
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import FORMATS, InputError
from advsrl.formats.files import MAX_LINE, decoded_lines, drafted, read_lines, refuse_overwriting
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


def described(data, encoding="utf-8"):
    return [str(line) for line in decoded_lines(io.BytesIO(data), "in", encoding)]


def test_a_bad_line_becomes_an_error_and_the_others_go_on():
    first, second, third = decoded_lines(io.BytesIO(b"\xef\xbb\xbfone\r\ncaf\xe9\rthree"), "in")
    assert (first, third) == ("one\n", "three")
    assert isinstance(second, InputError)
    assert str(second).startswith(
        "in:2: this is not UTF-8 text: it has the byte 0xE9 at character 4"
    )


def test_a_line_that_is_too_long_is_one_error():
    lines = described(b"a" * (2 * MAX_LINE + 5) + b"\nnext\n\xff")
    assert [line[:22] for line in lines] == [
        "in:1: the line has ove",
        "next\n",
        "in:3: this is not UTF-",
    ]


def test_a_line_is_given_before_the_next_arrives_and_the_file_stays_open():
    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb", buffering=0) as sink:
        sink.write(b"one\n")
        assert next(decoded_lines(source, "pipe")) == "one\n"
        assert not source.closed


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_named_and_not_guessed(encoding):
    data = "caf\xe9\nau lait\n".encode(encoding)
    [error] = described(data)
    assert error.startswith("in:1: this is not UTF-8 text: it looks like UTF-16; give the encoding")
    assert described(data, encoding) == ["caf\xe9\n", "au lait\n"]


def test_a_bad_byte_far_into_a_file_has_its_line(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"word\n" * 50_000 + b"caf\xe9\n")
    with pytest.raises(InputError, match=r"a\.txt:50001: .* 0xE9"):
        list(read_lines(path))
    assert list(read_lines(path, "cp1252"))[-1] == "caf\xe9\n"


@pytest.mark.parametrize("encoding", ["utf-9", "base64", "", 8])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InputError, match="expected an encoding"):
        described(b"a", encoding)


@given(st.binary(), st.sampled_from(["utf-8", "utf-16", "utf-16-be", "cp1252", "shift_jis"]))
def test_any_bytes_give_text_or_errors(data, encoding):
    lines = list(decoded_lines(io.BytesIO(data), "in", encoding))
    if all(isinstance(line, str) for line in lines):
        expected = data.decode(encoding).removeprefix("\ufeff")
        assert "".join(lines) == re.sub("\r\n?", "\n", expected)


def write(path, text="new"):
    with drafted(path) as draft:
        draft.write_text(text)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_written_through(tmp_path, link):
    (real := tmp_path / "real").write_text("old and longer")
    real.chmod(0o600)
    link(real, tmp_path / "link")
    with pytest.raises(TypeError):
        write(tmp_path / "link", None)
    assert real.read_text() == "old and longer"
    write(tmp_path / "link")
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)
    assert real.samefile(tmp_path / "link")


def test_a_pipe_is_written_through(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)


def test_standard_output_keeps_what_it_has(capfd):
    os.write(1, b"old ")
    write(Path("/dev/stdout"))
    assert capfd.readouterr().out == "old new"


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_recognised_through_a_link(tmp_path, link):
    for name in ("input", "other"):
        (tmp_path / name).write_text("same")
    link(tmp_path / "input", tmp_path / "link")
    inputs = [tmp_path / "missing", tmp_path / "input"]
    with pytest.raises(InputError, match=r"link: this is the input .*input, which would be over"):
        refuse_overwriting(tmp_path / "link", inputs)
    refuse_overwriting(tmp_path / "other", inputs)
    refuse_overwriting(tmp_path / "new", inputs)


def test_the_inputs_of_a_props_file_are_its_layers_too(tmp_path):
    for layer in ("props", "words", "senses", "ne"):
        (tmp_path / f"x.{layer}").touch()
    inputs = FORMATS["conll2005"].inputs(tmp_path / "x.props")
    assert {file.name for file in inputs} == {"x.props", "x.words", "x.senses"}
    joined = FORMATS["conllu_srl"].with_options(treebank=str(tmp_path / "x.ne"))
    assert {file.name for file in joined.inputs(tmp_path / "x.props")} == {"x.props", "x.ne"}
