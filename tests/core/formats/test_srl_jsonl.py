import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import FORMATS, Argument, InputError, Predicate, Sentence
from tests.helpers import read, read_text
from tests.strategies import any_sentences


def read_lines(folder, *lines):
    path = folder / "mine.jsonl"
    text = "\r\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    path.write_text(text, encoding="utf-8-sig")
    return read(path, "srl_jsonl")


@given(st.lists(any_sentences(), min_size=1, max_size=3))
def test_round_trip_loses_nothing(tmp_path_factory, sentences):
    lines = map(FORMATS["srl_jsonl"].write, sentences)
    assert read_lines(tmp_path_factory.getbasetemp(), *lines) == sentences


def test_reads_the_short_form_and_documents(tmp_path):
    go = {"tokens": [0, 1], "sense": "go.02", "arguments": [{"role": "A4", "tokens": [1, 2]}]}
    sentences = read_lines(
        tmp_path,
        {"words": ["Go", "home"], "predicates": [go]},
        {"id": 3, "sentences": [{"words": ["No"], "predicates": []}, {"words": ["Run"]}]},
    )
    predicate = Predicate(((0, 1),), None, "go.02", (Argument("A4", 1, 2),))
    assert sentences == [
        Sentence(("Go", "home"), (predicate,), domain="mine"),
        Sentence(("No",), (), domain="mine", id=3),
        Sentence(("Run",), None, domain="mine", id=3),
    ]


def with_argument(**argument):
    return {"words": ["a", "b"], "predicates": [{"tokens": [0, 1], "arguments": [argument]}]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("The - (A0*", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "expected a JSON object"),
        ({"predicates": []}, "expected a list for 'words'"),
        ({"words": ["a", 1]}, "list of strings"),
        ({"words": ["a", " "]}, "empty word"),
        ({"words": ["a"], "predicate": []}, "unknown key 'predicate'"),
        ({"words": ["a"], "predicates": [1]}, "out of range"),
        ({"words": ["a"], "predicates": [-1]}, "out of range"),
        ({"words": ["a"], "predicates": [True]}, "expected an object"),
        ({"words": ["a"], "features": {"pos": []}}, "'pos' has 0 values for 1 words"),
        ({"words": ["a"], "version": 2}, "needs a newer"),
        ({"words": ["a"], "Domain": "news"}, "unknown key 'Domain'.*is it 'domain'"),
        ({"sentences": [], "domian": "news"}, "is it 'domain'"),
        ({"words": ["a"], "meta": {"by": "\ud800"}}, "half of a surrogate pair"),
        ({"words": ["a"], "calibrated": "no"}, "expected true or false for 'calibrated'"),
        ({"words": ["a"], "predicates": [{"tokens": [0, 1], "kind": "adverb"}]}, "must be one of"),
        ({"words": ["a"], "predicates": [{"tokens": [0, 1], "note": 1}]}, "unknown key 'note'"),
        (with_argument(role="A0", tokens=[1, 2], head={"tokens": [0, 1]}), "head 0 lies outside"),
        (with_argument(role="A0", tokens=[0, 2], head={"tokens": [0, 2]}), "one word as a head"),
        (with_argument(role="A0", tokens=[1, 2], head=1), "expected an object for 'head'"),
        ({"error": "not JSON"}, "the predictor did not label"),
        (with_argument(role="A0", tokens=[1, 3]), r"A0 at \[1, 3\) is out of range"),
        (with_argument(role="A0", tokens=[1, 1]), "out of range"),
        (with_argument(role="A0", tokens=[1.0, 2]), r"expected \[start, end\]"),
        (with_argument(role="", tokens=[1, 2]), "expected a name"),
        (with_argument(tokens=[1, 2]), "expected a string for 'role'"),
        (with_argument(role="A0", tokens=[1, 2], confidence=2), "from 0 to 1"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_file_line_and_cause(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"mine.jsonl:3: .*{cause}"):
        read_lines(tmp_path, {"words": ["fine"]}, "", line)


def test_reopens_words_and_lemmas_with_invisible_characters(tmp_path):
    predicate = Predicate(((0, 1),), "mi\u200cravad", "mi\u200cravad.01", ())
    sentence = Sentence(("mi\u200cravad", "\u00a0"), (predicate,), domain="mine")
    assert read_text(tmp_path, FORMATS["srl_jsonl"].write(sentence), "srl_jsonl") == [sentence]


def rewritten(folder, line):
    return [json.loads(FORMATS["srl_jsonl"].write(s)) for s in read_lines(folder, line)]


def test_keys_of_the_users_own_are_carried_along(tmp_path):
    mine = {
        "url": "a/b",
        "meta": {"page": [1]},
        "sentence_id": 4,
        "uid": None,
        "mood": "\U0001f600",
    }
    assert rewritten(tmp_path, {"words": ["a"], **mine}) == [
        {"words": ["a"], "domain": "mine", **mine}
    ]


def test_a_documents_keys_go_to_each_sentence_unless_it_has_them(tmp_path):
    line = {"url": "all", "sentences": [{"words": ["a"]}, {"words": ["b"], "url": "b's"}]}
    assert [s["url"] for s in rewritten(tmp_path, line)] == ["all", "b's"]


@pytest.mark.parametrize("line", [{"words": ["a"]}, {"sentences": [{"words": ["a"]}]}])
def test_an_answer_that_was_not_calibrated_stays_marked(tmp_path, line):
    assert rewritten(tmp_path, line | {"calibrated": False})[0]["calibrated"] is False
    assert "calibrated" not in rewritten(tmp_path, line)[0]


def test_kind_particle_and_head(tmp_path):
    verb = (Argument("V", 0, 1), Argument("C-V", 3, 4))
    arguments = (Argument("A1", 1, 3, head=2),)
    predicate = Predicate(((0, 1),), "turn_off", "turn_off.07", arguments, verb, kind="verb")
    offsets = ((0, 4), (5, 8), (9, 13), (14, 17))
    words = ("Turn", "the", "oven", "off")
    sentence = Sentence(words, (predicate,), text=" ".join(words), offsets=offsets, domain="mine")
    line = FORMATS["srl_jsonl"].write(sentence)
    [written] = json.loads(line)["predicates"]
    assert written["kind"] == "verb"
    assert written["particle"] == {"text": "off", "tokens": [3, 4], "chars": [14, 17]}
    assert written["arguments"][0]["head"] == {"text": "oven", "tokens": [2, 3], "chars": [9, 13]}
    assert read_lines(tmp_path, line) == [sentence]


def test_a_document_that_was_labelled_in_part_gives_its_sentences(tmp_path, caplog):
    [sentence] = read_lines(tmp_path, {"sentences": [{"words": ["Go"]}], "error": "a.txt:2: 0xE9"})
    assert (sentence.words, sentence.extra) == (("Go",), {})
    assert "mine.jsonl:1: a part of this document was not labelled: 'a.txt:2" in caplog.text
