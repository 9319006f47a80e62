"""Senses of any shape go from a corpus into a lexicon, and come out of a prediction unchanged."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import Predicate
from advsrl.labelling.network import Scores
from advsrl.labelling.senses import SenseChooser, SenseInventory
from advsrl.lexicon import LemmaRule, Lexicon, entry_of, facts, sense_from, sense_label
from tests.helpers import FIXTURES, read, read_text

CZECH = read(FIXTURES / "layouts/czech.conll09", "conll2009")


@pytest.mark.parametrize(
    ("lemma", "sense", "label"),
    [
        (None, "buy.01", ".01"),
        ("have", "have.LV", ".LV"),
        (None, "e.mail.01", ".01"),
        ("buy.v", "Commerce_buy", "Commerce_buy"),
        ("prodávat", "v-w101f1", "v-w101f1"),
        ("pekař", "pekař", "="),
        ("buy", None, None),
    ],
)
def test_sense_labels(lemma, sense, label):
    assert sense_label(Predicate(((0, 1),), lemma, sense)) == label


@given(st.none() | st.text("ab.=1", min_size=1), st.text("ab.=1", min_size=1))
def test_a_label_gives_its_sense_back(lemma, sense):
    predicate = Predicate(((0, 1),), lemma, sense)
    assert sense_from(entry_of(predicate, "form"), sense_label(predicate)) == sense


@pytest.mark.parametrize(
    ("sense", "lemma"),
    [("go.01", None), ("go.LV", None), ("go.a2", None), ("v-w1.2f1", "went"), ("went", "went")],
)
def test_only_a_sense_that_is_no_roleset_takes_the_lemma_column(tmp_path, sense, lemma):
    for name, text in {
        "conll2009": f"1 Went gold went _ _ _ _ 0 0 _ _ Y {sense} _",
        "conllu_srl": f"1 Went went _ _ _ 0 _ _ _ {sense} _",
    }.items():
        assert read_text(tmp_path, text, name)[0].predicates[0].lemma == lemma


@pytest.mark.parametrize(
    ("form", "lemma", "favoured", "expected"),
    [
        ("prodávají", None, "v-w101f2", "v-w101f2"),  # seen only with another form
        ("prodávají", None, "=", "v-w101f1"),
        ("prodávali", "prodávat", "v-w101f2", "v-w101f2"),
        ("rybáři", "rybář", "=", "rybář"),
        ("rybáři", None, "=", "rybář"),  # a blind file: by the rule of "pekaři"
    ],
)
def test_czech_senses_are_shared_by_a_lemmas_forms(form, lemma, favoured, expected):
    lexicon = Lexicon.from_facts(fact for sentence in CZECH for fact in facts(sentence))
    labels = sorted({label for entry in lexicon.lemmas for label in lexicon.senses(entry)})
    assert labels == ["=", "v-w101f1", "v-w101f2"]
    rules = [LemmaRule.between(f, x) for f, lemmas in lexicon.forms.items() for x in lemmas]
    scores = Scores(
        None,
        lemma_rules=np.array([[float(len(rule.remove)) for rule in rules]]),
        sense_labels=np.array([[float(label == favoured) for label in labels]]),
        sense_pairs=np.zeros((1, 3)),
    )
    choose = SenseChooser(SenseInventory(lexicon, rules, labels))
    assert choose(scores, 0, form, Predicate(((0, 1),), lemma))[1] == expected
