import gzip
import io
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import advsrl
from advsrl.events import write_csv
from advsrl.loading import locate
from advsrl.pages import write_answers
from tests.core.cli.running import answers, report, requests, started

SOLD = "A widow sold the barn."


@pytest.fixture
def document(label):
    Path("a.txt").write_text(SOLD)


def test_events_and_the_page_are_those_of_the_whole_answers(label, small):
    Path("a.txt").write_text(text := report(350), encoding="utf-8")
    parts = [{"id": "b", "text": "We tried to leave."}, {"id": "b", "sentence": SOLD}] * 2
    Path("b.jsonl").write_text("\n".join(map(json.dumps, parts)))
    whole = list(small.pipe([{"id": "a.txt", "text": text}, *parts]))
    write_csv(advsrl.events(whole), expected := io.StringIO(newline=""))
    assert label("a.txt", "b.jsonl", "-o", "out.csv").status == 0
    assert Path("out.csv").read_bytes().decode() == expected.getvalue()
    write_answers(whole, Path("expected.html"), "a.txt, b.jsonl")
    assert label("a.txt", "b.jsonl", "-o", "out.html").status == 0
    assert Path("out.html").read_bytes() == Path("expected.html").read_bytes()


def test_a_terminal_gets_text_in_which_nothing_is_a_command(label, document, monkeypatch, small):
    sense = small(SOLD)["sentences"][0]["predicates"][0]["sense"]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert label("a.txt").out.splitlines() == [
        "# a.txt",
        "",
        SOLD,
        f"  sold ({sense})",
        "    agent (A0)    A widow",
        "    patient (A1)  the barn",
        "",
    ]
    Path("a.txt").write_text("We sold \x1b[2J it.")
    assert "\x1b" not in label("a.txt").out
    assert label("a.txt", "--to", "parquet").status == 2


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_file_may_be_gzipped_and_holds_what_standard_output_gets(label, document, name):
    assert label("a.txt", "-o", f"{name}.gz").status == 0
    written = gzip.decompress(Path(f"{name}.gz").read_bytes()).decode()
    assert written == label("a.txt", "--to", name[4:]).out
    assert sorted(os.listdir()) == ["a.txt", f"{name}.gz"]


def test_the_options_reach_the_model(label):
    Path("a.txt").write_text(
        text := "Their purchase of the barn angered the old farmer who sold it."
    )
    options = {"delta": 0.3, "min_confidence": 0.9, "constraints": {"continuation": False}}
    expected = advsrl.load(verbs_only=True, **options)({"id": "a.txt", "text": text})
    given = "--verbs-only --delta 0.3 --min-confidence 0.9 --constraints no-continuation"
    assert answers(label("a.txt", *given.split()).out) == [expected] != answers(label("a.txt").out)


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_input_is_never_overwritten(label, document, link):
    if link:
        link("a.txt", "b.txt")
    run = label(".", "-o", "b.txt" if link else "a.txt")
    assert (run.status, "would be overwritten" in run.err) == (2, True)
    assert Path("a.txt").read_text() == SOLD


def test_nor_is_the_model(label, document):
    shutil.copytree(locate("small"), "mine")
    run = label("a.txt", "-m", "mine", "-o", "mine/manifest.json", "--to", "jsonl")
    assert (run.status, "would be overwritten" in run.err) == (2, True)


def test_nor_is_an_input_that_the_shell_has_opened(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(text := requests(2))
    with (
        path.open("ab") as appended,
        path.open("rb") as read,
        started(path, stdout=appended) as first,
        started("-o", path, stdin=read) as second,
    ):
        assert (first.wait(), second.wait(), path.read_text()) == (2, 2, text)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_is_written_through(label, document, link):
    Path("real.jsonl").write_text("old")
    link("real.jsonl", "link.jsonl")
    label("a.txt", "-o", "link.jsonl")
    assert Path("real.jsonl").read_text() == label("a.txt").out


def test_a_pipe_is_written_through(label, document):
    os.mkfifo(pipe := Path("pipe.jsonl"))
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_text)
        label("a.txt", "-o", pipe)
    assert (read.result(), pipe.is_fifo()) == (label("a.txt").out, True)


@pytest.mark.parametrize("name", ["gone.txt", "bad.pdf"])
def test_an_old_output_stays_if_nothing_could_be_labelled(label, name):
    Path("bad.pdf").touch()
    Path("out.csv").write_text("old")
    assert label(name, "-o", "out.csv").status
    assert Path("out.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--model tiny", "tiny: no such file or folder; the shipped models are"),
        ("--colour", "unrecognized arguments: --colour"),
        ("--to xml", "invalid choice: 'xml'"),
        ("--delta 2", "delta must lie between"),
        ("--constraints tidy", "'tidy' is none of"),
        ("--processes 0", "from 1 up"),
        ("--encoding klingon", "expected an encoding"),
        ("--rolesets gone", "gone: cannot read"),
        ("-o out.xlsx", "say what to write with --to"),
        ("-o no/out.csv", "a folder that exists"),
        ("-o .", "this is a folder"),
        ("-o /dev/full", "No space left"),
    ],
)
def test_what_stops_the_command_is_one_line(label, document, arguments, cause):
    run = label("a.txt", *arguments.split())
    [line] = run.err.splitlines()
    assert (run.status, run.out, cause in line, os.listdir()) == (2, "", True, ["a.txt"])


def test_a_reader_that_leaves_ends_the_command_quietly(tmp_path):
    (tmp_path / "a.jsonl").write_text(requests(500))
    with started(tmp_path / "a.jsonl") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")
