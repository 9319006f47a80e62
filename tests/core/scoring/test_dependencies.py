import re

import pytest

from advsrl import Argument, Predicate, Sentence
from advsrl.scoring import DependencyScorer
from advsrl.scoring.corpora import score_corpora
from advsrl.scoring.counts import Counts
from tests.helpers import SHARED, needs_shared, read


@needs_shared
@pytest.mark.parametrize("name", ["gold", "system1", "system2", "system3"])
def test_equals_the_recorded_official_output(name):
    folder = SHARED / "scorer-oracle/conll2009"
    scorer = DependencyScorer()
    score_corpora(*(read(folder / f"{n}.txt", "conll2009") for n in ("gold", name)), scorer)
    report = (folder / f"{name}.stdout.txt").read_text()
    semantic = report[report.index("SEMANTIC SCORES") : report.index("OVERALL MACRO")]
    levels = scorer.levels()
    ours = [scorer.overall(), levels["unlabeled"], levels["proposition"]]
    exact = f"{100 * scorer.totals()['exact_matches'] / 300:.2f}"
    assert [*(x for c in ours for x in c.percentages()), exact] == re.findall(
        r"\d+\.\d\d", semantic
    )
    assert f"({levels['argument'].correct} + " in semantic


@pytest.mark.parametrize(
    ("sense", "same"),
    [("go.01", True), ("be.1", True), ("01", True), ("go.02", False), ("go.up.01", False)],
)
def test_only_the_number_of_a_sense_counts_and_arguments_do_not_depend_on_it(sense, same):
    def sentence(sense):
        return Sentence(("a", "b"), (Predicate(((0, 1),), None, sense, (Argument("A0", 1, 2),)),))

    scorer = DependencyScorer()
    scorer.add(sentence("go.01"), sentence(sense))
    assert scorer.overall() == (Counts(2, 0, 0) if same else Counts(1, 1, 1))


@pytest.mark.parametrize(
    ("gold", "system", "same"),
    [
        ("v-w101f1", "v-w101f1", True),
        ("v-w101f1", "v-w102f1", False),
        ("pekař", "mlynář", False),
        ("dir.a1", "fer.a1", True),
        ("go.00", "go.0", True),
        ("go.10", "go.1", False),
    ],
)
def test_a_sense_without_a_dot_is_compared_whole(gold, system, same):
    scorer = DependencyScorer()
    scorer.add(*(Sentence(("a",), (Predicate(((0, 1),), "a", s, ()),)) for s in (gold, system)))
    assert scorer.overall().correct == same
