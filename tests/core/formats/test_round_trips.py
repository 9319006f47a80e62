"""Each writable format gives back all that it can hold, and `fit` makes any sentence writable."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import FORMATS, Predicate, Sentence
from advsrl.formats import WRITABLE
from advsrl.formats.fitting import map_predicates
from tests.helpers import read_text
from tests.strategies import any_sentences, propbank_sentences


def as_roleset(predicate):
    return replace(predicate, lemma=None, sense=predicate.sense or "go")


HOLDS = {
    "conll2012": lambda p: p,
    "conll2009": as_roleset,
    "conllu_srl": as_roleset,
    "calor": lambda p: replace(p, sense="Motion", verb=None),
    "deep_srl": lambda p: replace(p, lemma=None, sense=None),
}


@pytest.mark.parametrize("name", HOLDS)
@given(sentences=st.lists(propbank_sentences(), min_size=1, max_size=3))
def test_round_trip(tmp_path_factory, name, sentences):
    layout = FORMATS[name]
    expected = []
    for n, sentence in enumerate(sentences):
        sentence = layout.fit(map_predicates(sentence, HOLDS[name]))
        words = (*sentence.words[:-1], f"end{n}")  # deep_srl joins equal sentences
        sentence = replace(sentence, words=words, domain="mine", partial=name == "calor")
        if name != "deep_srl":
            expected.append(sentence)
        elif sentence.predicates:
            expected.append(replace(sentence, features={}))
    if expected:
        text = "".join(map(layout.write, expected))
        assert read_text(tmp_path_factory.getbasetemp(), text, name) == expected


@pytest.mark.parametrize("name", sorted(set(WRITABLE) - {"srl_text", "srl_jsonl"}))
@given(sentence=any_sentences())
def test_any_sentence_can_be_fitted_written_and_read(tmp_path_factory, name, sentence):
    layout = FORMATS[name]
    first = Sentence(("We", "go"), (Predicate(((1, 2),), "go", "go.01", ()),))
    text = layout.write(first) * 2 + layout.write(layout.fit(sentence))
    *_, found = read_text(tmp_path_factory.getbasetemp(), text, name)
    if name != "deep_srl" or sentence.predicates:
        assert len(found.words) == len(sentence.words)
        positions = ({p.position for p in s.predicates or ()} for s in (found, sentence))
        assert next(positions) == next(positions)


@given(st.lists(st.lists(st.sampled_from(["a", "Cat", "é", "7"]), min_size=1), min_size=1))
def test_text_round_trip(tmp_path_factory, lines):
    text = "".join(FORMATS["srl_text"].write(Sentence(tuple(words))) for words in lines)
    found = read_text(tmp_path_factory.getbasetemp(), text, "srl_text")
    assert [list(sentence.words) for sentence in found] == lines
