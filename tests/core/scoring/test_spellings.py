from dataclasses import replace

import pytest

from advsrl import Argument, Predicate, Sentence
from advsrl.formats.fitting import map_predicates
from advsrl.roles import long_role
from advsrl.scoring import SCORERS
from advsrl.scoring.corpora import score_corpora
from advsrl.scoring.counts import Counts
from tests.helpers import SHARED, needs_shared, read


def sentence(*roles):
    arguments = tuple(Argument(role, n, n + 1) for n, role in enumerate(roles, 1))
    return Sentence(("w",) * 5, (Predicate(((0, 1),), None, "go.01", arguments),))


@pytest.mark.parametrize("task", SCORERS)
def test_a0_is_arg0_and_the_table_has_the_gold_spelling(task):
    short, long = (
        sentence("A0", "C-A0", "AM-TMP", "A1"),
        sentence("ARG0", "C-A0", "ARGM-TMP", "ARG2"),
    )
    for gold, system, name in ((short, long, "AM-TMP"), (long, short, "ARGM-TMP")):
        scorer = SCORERS[task]()
        scorer.add(gold, system)
        correct = {"spans": 2, "dependencies": 4, "frames": 3}[task]
        assert scorer.overall() == Counts(correct, 1, 1)
        assert scorer.by_role()[name] == Counts(1, 0, 0)


@needs_shared
@pytest.mark.parametrize(("name", "task"), [("conll2005", "spans"), ("conll2009", "dependencies")])
def test_respelling_a_system_changes_no_count(name, task):
    def respelt(p):
        return replace(p, arguments=tuple(replace(a, role=long_role(a.role)) for a in p.arguments))

    gold, system = (
        read(SHARED / f"scorer-oracle/{name}/{n}.txt", name) for n in ("gold", "system3")
    )
    plain, mixed = SCORERS[task](), SCORERS[task]()
    score_corpora(gold, system, plain)
    score_corpora(gold, [map_predicates(s, respelt) for s in system], mixed)
    assert (mixed.by_role(), mixed.scores()) == (plain.by_role(), plain.scores())
