import gzip
import json
import re
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from advsrl import FORMATS
from tests.core.cli.running import answers, report, started, table
from tests.core.documents.makers import PICTURE, docx, page, paragraph, pdf
from tests.helpers import DEV, read

SOLD = "A widow sold the barn."


def texts(answer):
    return [sentence["text"] for sentence in answer["sentences"]]


def test_a_document_of_many_stretches_gets_the_one_answer_that_python_gives(label, small):
    text = report(350)
    Path("a.txt").write_text(text, encoding="utf-8", newline="\r\n")
    run = label("a.txt")
    assert (run.status, run.err) == (0, "")
    assert answers(run.out) == [small({"id": "a.txt", "text": text})]


def test_a_folder_of_mixed_documents_gives_events_and_names_what_it_cannot_read(label):
    files = {
        "a.docx": docx(paragraph(SOLD)),
        "b.HTML": f"<p>{SOLD}".encode(),
        "c/deep.md": f"**{SOLD}**".encode(),
        "d.pdf": pdf(PICTURE),
        "e.pdf": pdf(page(SOLD)),
        "f.png": b"\x89PNG",
        "g.txt.gz": gzip.compress(SOLD.encode()),
        "h.txt": b"",
        ".hidden.txt": SOLD.encode(),
    }
    Path("docs/c").mkdir(parents=True)
    for name, data in files.items():
        Path("docs", name).write_bytes(data)
    run = label("docs", "docs/*.docx", "gone.txt", "-o", "events.csv")
    assert run.status == 1
    gone, scan, picture, summary = run.err.splitlines()
    assert gone == "advsrl: gone.txt: no such file or folder"
    assert scan.startswith("advsrl: docs/d.pdf: this PDF has no text")
    assert picture.startswith("advsrl: docs/f.png: its suffix is none of")
    assert summary.startswith("advsrl: 3 ")
    assert [(row["document"], row["agent"], row["patient"]) for row in table("events.csv")] == [
        (f"docs/{name}", "A widow", "the barn")
        for name in ("a.docx", "b.HTML", "c/deep.md", "e.pdf", "g.txt.gz")
    ]


def test_a_bad_request_gets_an_error_in_its_place(label, small):
    good = [{"sentence": SOLD, "url": "x"}, {"words": ["We", "left"], "predicates": [1]}]
    lines = [json.dumps(good[0]), "", "{broken", '{"id": 7, "txet": "a"}', '{"text": "caf\xe9"}']
    Path("a.jsonl").write_bytes("\n".join([*lines, json.dumps(good[1])]).encode("latin-1"))
    run = label("a.jsonl")
    first, broken, misspelt, undecoded, last = answers(run.out)
    assert (run.status, [first, last]) == (1, list(small.pipe(good)))
    assert broken["error"].startswith("a.jsonl:3: not JSON")
    assert (misspelt["id"], misspelt["error"][:11]) == (7, "a.jsonl:4: ")
    assert undecoded["error"].startswith("a.jsonl:5: this is not UTF-8")
    assert all(answer["error"] in run.err for answer in (broken, misspelt, undecoded))


def test_a_bad_byte_costs_a_document_one_line_and_no_offset(label):
    text = f"We left.\nZoë came.\n{SOLD}\n"
    Path("a.txt").write_text(text, encoding="cp1252")
    run = label("a.txt")
    [answer] = answers(run.out)
    assert (run.status, texts(answer)) == (1, ["We left.", SOLD])
    assert answer["error"].startswith("a.txt:2: this is not UTF-8")
    assert answer["sentences"][1]["offsets"][0][0] == text.index(SOLD)
    run = label("a.txt", "--encoding", "cp1252")
    assert (run.status, texts(answers(run.out)[0])) == (0, text.splitlines())


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", SOLD.encode("utf-16"), "a.txt:1: .*UTF-16"),
        ("a.txt.gz", gzip.compress(SOLD.encode())[:-12], "a.txt.gz: cannot read"),
        ("a.docx", b"PK", "a.docx: this is no DOCX"),
        ("a.csv", b"id,body\n", "a.csv: say with --column"),
    ],
)
def test_a_file_that_cannot_be_read_gets_an_error_as_its_answer(label, name, data, cause):
    Path(name).write_bytes(data)
    run = label(name)
    [answer] = answers(run.out)
    assert (run.status, answer.keys(), answer["id"]) == (1, {"id", "error"}, name)
    assert re.match(cause, answer["error"])


def test_a_table_s_other_columns_are_carried_along(label):
    Path("a.csv").write_text(f"who;words;Text;body\nAnn;1;2;{SOLD}\nBo;3;4;\n")
    first, second = answers(label("a.csv", "--column", "body").out)
    assert first.pop("sentences")[0]["text"] == SOLD
    assert first.items() >= {"who": "Ann", "input_words": "1", "input_Text": "2"}.items()
    assert (first["id"], second["id"], second["sentences"]) == ("a.csv:2", "a.csv:3", [])
    assert label("a.csv", "--column", "body", "--keep", "who", "-o", "b.csv").status == 0
    [row] = table("b.csv")
    assert (row["who"], row["agent"], "input_words" in row) == ("Ann", "A widow", False)


def test_parquet_goes_in_and_out_with_its_types(label):
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table({"id": [8, 9], "body": [None, SOLD], "stars": [1, 5]}), "a.parquet")
    assert label("a.parquet", "--column", "Body", "-o", "b.parquet").status == 0
    [row] = pq.read_table("b.parquet").to_pylist()
    assert (row["document"], row["stars"], row["agent"]) == (9, 5, "A widow")
    assert "a.parquet:1: expected a text in 'stars'" in label("a.parquet", "--column", "stars").err


def test_parquet_without_its_extra_names_the_extra(label, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    Path("a.parquet").touch()
    assert "[parquet]" in label("a.parquet", "--column", "body").err
    assert "[parquet]" in label("a.parquet", "-o", "b.parquet").err


def test_each_line_or_any_key_can_be_the_text(label):
    Path("a.log").write_text(f"we left\n\n{SOLD}\n")
    found = [(a["id"], texts(a)) for a in answers(label("a.log", "--from", "lines").out)]
    assert found == [("a.log:1", ["we left"]), ("a.log:3", [SOLD])]
    Path("a.jsonl").write_text(json.dumps({"body": SOLD, "n": 1}))
    [answer] = answers(label("a.jsonl", "--column", "body").out)
    assert (texts(answer), answer["n"]) == ([SOLD], 1)


@pytest.mark.parametrize("format", ["conll2005", "conll2012", "srl_jsonl"])
def test_a_corpus_keeps_its_predicates_and_stays_valid_past_a_bad_file(label, small, format):
    gold = read(DEV / "cooking.txt")
    Path("bad.txt").write_text("not (A0*\n")
    run = label("bad.txt", DEV / "cooking.txt", "--from", "conll2005", "--to", format, "-o", "out")
    assert run.status == 1
    assert run.err.startswith("advsrl: bad.txt:1: ")

    def spans(sentence):
        return [(p.position, [(a.start, a.end) for a in p.arguments]) for p in sentence.predicates]

    assert list(map(spans, FORMATS[format].read("out"))) == list(map(spans, small.label(gold)))


def test_standard_input_is_answered_as_it_comes(small):
    with started() as process:
        for request in ({"text": SOLD}, {"sentence": "We left."}, {"text": "They came."}):
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline()) == small(request)
        assert (process.communicate(), process.returncode) == ((b"", b""), 0)


def test_text_on_standard_input_is_one_document(tmp_path):
    with started("-", "-o", tmp_path / "a.jsonl") as process:
        process.communicate(f"We left.\n{SOLD}".encode())
    assert list(map(texts, answers((tmp_path / "a.jsonl").read_text()))) == [["We left.", SOLD]]


_VALUES = st.recursive(
    st.none() | st.integers(-1, 3) | st.text(max_size=5) | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)
_KEYS = st.sampled_from(["text", "sentence", "words", "predicates", "id", "domain", "mine"])


@pytest.mark.parametrize("form", ["jsonl", "csv", "html", "text", "conll2009"])
@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(_KEYS, _VALUES, max_size=3), min_size=20, max_size=20))
def test_no_request_stops_a_job(label, form, requests):
    requests = [*requests, *({"text": SOLD} | request for request in requests)]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, requests)))
    run = label("a.jsonl", "--to", form)
    assert run.status in (0, 1)
    assert form != "jsonl" or len(run.out.split("\n")) == len(requests) + 1


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet", "html", "text"])
def test_a_file_s_name_need_not_be_text(label, form):
    Path("caf\udce9.txt").write_text(SOLD)
    assert label("*.txt", "--to", form, "-o", "out").status == 0


def test_a_corpus_is_read_in_its_encoding_and_its_other_layers_are_safe(label):
    Path("a.words").write_text(words := "Zoë\nleft\n", encoding="latin-1")
    Path("a.props").write_text("- (A0*)\nleave (V*)\n")
    corpus = ["a.props", "--from", "conll2005", "--encoding", "latin-1", "--to", "jsonl"]
    assert answers(label(*corpus).out)[0]["words"] == words.split()
    assert "would be overwritten" in label(*corpus, "-o", "a.words").err


@pytest.mark.parametrize("header", ["id, body, note", 'ID, "Body", note'])
def test_a_header_may_have_another_case_and_spaces_after_its_commas(label, header):
    Path("a.csv").write_text(f'{header}\n7, "We left, and they stayed.", late\n')
    [answer] = answers(label("a.csv", "--column", "body").out)
    assert (answer["id"], answer["note"], texts(answer)) == (
        "7",
        "late",
        ["We left, and they stayed."],
    )


def test_a_json_list_is_one_error(label):
    Path("a.jsonl").write_text(json.dumps([{"text": SOLD}] * 3, indent=2))
    status, _, errors = label("a.jsonl")
    assert status == 1
    assert errors == "advsrl: a.jsonl:1: this is a JSON list; expected a request on each line\n"
