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
