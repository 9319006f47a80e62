"""Which lemma and sense a word gets, whatever the network scores."""

import numpy as np
import pytest

from advsrl import Predicate
from advsrl.formats.rolesets import Roleset
from advsrl.labelling.network import Scores
from advsrl.labelling.senses import SenseChooser, SenseInventory
from advsrl.lexicon import LemmaRule, Lexicon

SEEN = {
    **{f"{verb}ed": verb for verb in ("walk", "talk", "work")},
    **{f"{verb}d": verb for verb in ("bake", "like", "move")},
    **{f"{verb}s": verb for verb in ("walk", "talk", "work")},
    **{verb: verb for verb in ("walk", "talk", "work")},
    "sold": "sell",
}
ROLESETS = [
    Roleset("sell.01", "", [("sell", "verb")], {}),
    Roleset("oversell.01", "", [("oversell", "verb")], {}),
    Roleset("sol.01", "", [("sol", "noun")], {}),
    Roleset("praise.01", "", [("praise", "verb")], {}),
    Roleset("reject.02", "", [("reject", "verb"), ("rejection", "noun")], {}),
    Roleset("walk.01", "", [("walk", "verb")], {}),
    Roleset("walk_out.03", "", [("walk_out", "verb")], {}),
    Roleset("perk_up.04", "", [("perk_up", "verb")], {}),
]


def senses(form, particle="", lemma=None):
    """All that the word gets under many random scores."""
    facts = [("lemma", *pair) for pair in SEEN.items()] + [f for r in ROLESETS for f in r.facts()]
    rules = sorted({LemmaRule.between(*pair) for pair in SEEN.items()})
    inventory = SenseInventory(
        Lexicon.from_facts(facts), rules, [".01", ".02", ".03", ".04", ".05"]
    )
    rule_scores, labels, pairs = 20 * np.random.default_rng(0).normal(size=(3, 200, 5))
    scores, choose = Scores(labels, None, rule_scores, labels, pairs), SenseChooser(inventory)
    given = Predicate(((0, 1),), lemma)
    return {choose(scores, row, form, given, particle)[1] for row in range(200)}


@pytest.mark.parametrize(
    ("form", "particle", "sense"),
    [
        ("praised", "", "praise.01"),
        ("sold", "", "sell.01"),
        ("oversold", "", "oversell.01"),
        ("rejections", "", "reject.02"),
        ("walked", "", "walk.01"),
        ("walked", "out", "walk_out.03"),
        ("walked", "sideways", "walk.01"),
        ("perked", "", "perk_up.04"),
    ],
)
def test_a_known_word_always_gets_one_of_its_rolesets(form, particle, sense):
    assert senses(form, particle) == {sense}


def test_an_unknown_word_gets_a_guess_and_a_given_lemma_stays():
    assert {sense.partition(".")[0] for sense in senses("zorked")} == {"zork", "zorke", "zorked"}
    assert "fight.01" not in senses("fought")  # a model of another language lacks that verb too
    assert senses("walked", "out", lemma="praise") == {"praise.01"}
