"""The answer for a long document is one line, which can be longer than any limit on lines."""

import json
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import FORMATS, InputError
from advsrl.formats import files, long_lines, srl_jsonl
from advsrl.formats.files import MAX_LINE
from tests.helpers import read

SENTENCES = [{"words": ["Zo\u00eb", "]},", str(n)], "predicates": [0]} for n in range(3000)]
DOCUMENT = {"id": 1.25, "sentences": SENTENCES, "calibrated": False, "url": {"sentences": []}}


def lower_the_limit(patch, limit):
    for module in (files, long_lines, srl_jsonl):
        patch.setattr(module, "MAX_LINE", limit)


def test_a_document_past_the_limit_is_read(tmp_path):
    sentences = [{"words": [f"{n}{'a' * (MAX_LINE // 4)}"]} for n in range(5)]
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"id": "a", "sentences": sentences}))
    found = read(path, "srl_jsonl")
    assert [(s.id, list(s.words)) for s in found] == [("a", s["words"]) for s in sentences]


@given(st.integers(20, 2000), st.sampled_from([(",", ":"), (" ,\t", " : ")]), st.booleans())
def test_in_parts_a_line_reads_as_it_does_whole(tmp_path_factory, limit, separators, has_end):
    document = DOCUMENT | {"sentences": SENTENCES[:20], "pad": "x" * 70_000}
    lines = [document, SENTENCES[0] | {"pad": "x" * limit}, document | {"sentences": []}, document]
    text = "\r\n".join(json.dumps(x, separators=separators, ensure_ascii=False) for x in lines)
    path = tmp_path_factory.getbasetemp() / "long.jsonl"
    path.write_text(text + "\n" * has_end, "utf-8-sig")
    whole = [(s, s.place) for s in read(path, "srl_jsonl")]
    with pytest.MonkeyPatch.context() as patch:
        lower_the_limit(patch, limit)
        assert [(s, s.place) for s in read(path, "srl_jsonl")] == whole
    assert (len(whole), whole[-1][1]) == (41, f"{path}:4")


def test_memory_does_not_grow_with_the_document(tmp_path, monkeypatch):
    lower_the_limit(monkeypatch, 1000)
    sentences = [{"words": ["a" * 5000]}] * 1000
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"sentences": sentences}))
    tracemalloc.start()
    try:
        assert sum(1 for _ in FORMATS["srl_jsonl"].read(path)) == 1000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()


def test_faults_far_into_a_line_name_it(tmp_path, monkeypatch):
    lower_the_limit(monkeypatch, 1000)
    monkeypatch.setattr(long_lines, "MAX_SENTENCE", 100_000)
    line, path = json.dumps(DOCUMENT).encode(), tmp_path / "a.jsonl"
    for damaged, cause in [
        (line[:150_000] + b"\xe9" + line[150_000:], "0xE9 at character 150001"),
        (line[:150_000], "not (a )?JSON"),
        (line + b" x", "expected its end, found 'x"),
        (line.replace(b"2999", b"a" * 200_000), "over 100,000 characters"),
        (line.replace(b'"url"', b'"word"'), "is it 'words'"),
    ]:
        path.write_bytes(line + b"\n" + damaged + b"\n")
        with pytest.raises(InputError, match=f"^{path}:2: [^/]*{cause}"):
            read(path, "srl_jsonl")


def test_a_damaged_line_is_refused_in_parts_if_it_is_whole(tmp_path, monkeypatch):
    line, path = json.dumps(DOCUMENT | {"sentences": SENTENCES[:2]}), tmp_path / "a.jsonl"

    def outcome():
        try:
            return read(path, "srl_jsonl")
        except InputError:
            return None

    for seed in range(300):
        generator = random.Random(seed)
        at, sign = generator.randrange(len(line)), generator.choice(["", *'{}[],:"1 '])
        path.write_text(line[:at] + sign + line[at + generator.randint(0, 2) :])
        whole = outcome()
        with monkeypatch.context() as patch:
            lower_the_limit(patch, 20)
            assert outcome() == whole
