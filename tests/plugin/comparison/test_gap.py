import random
from collections import Counter

import numpy as np
import pytest

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.scoring import SCORERS
from advsrl_plugin.comparison.gap import predicate_name, split_gap, tally
from advsrl_plugin.comparison.statistics import f1
from tests.helpers import FIXTURES, read

USES = {"say.01": 500}
SHORT, LONG, COMMON, RARE = 4, 40, "say.01", "glean.01"


def pair(length, sense, is_right):
    def sentence(role):
        predicate = Predicate(((1, 2),), sense=sense, arguments=(Argument(role, 0, 1),))
        return Sentence(("w",) * length, (predicate,))

    return sentence("A0"), sentence("A0" if is_right else "A1")


def corpus(classes):
    """`classes` gives how many sentences of each are right, and how many there are."""
    return [pair(*kind, n < right) for kind, (right, size) in classes.items() for n in range(size)]


def gap(reference, target, seeds=1):
    return split_gap(*(np.stack([tally("spans", x, USES)] * seeds) for x in (reference, target)))


def means(split):
    return [part.mean for part in split[:4]]


REFERENCE = {(SHORT, COMMON): (36, 40), (SHORT, RARE): (7, 10)}
REFERENCE |= {(LONG, COMMON): (32, 40), (LONG, RARE): (4, 10)}


def test_a_case_worked_by_hand():
    """The reference scores .79: .86 when short, .72 when long, .85 when common, .55 when rare.

    With the target's lengths it has .3 * .86 + .7 * .72 = .762, with its frequencies
    .4 * .85 + .6 * .55 = .67, and with both .1 * .9 + .2 * .7 + .3 * .8 + .4 * .4 = .63.
    """
    target = {(SHORT, COMMON): (8, 10), (SHORT, RARE): (12, 20)}
    target |= {(LONG, COMMON): (21, 30), (LONG, RARE): (14, 40)}
    length, rarity = (0.028 + 0.04) / 2, (0.12 + 0.132) / 2
    split = gap(corpus(REFERENCE), corpus(target))
    assert means(split) == pytest.approx([0.79 - 0.55, length, rarity, 0.63 - 0.55])
    assert (split.unmatched, split.rest.interval) == (0, None)


@pytest.mark.parametrize(
    ("copies", "cause"),
    [(lambda length, _: 3 if length == LONG else 1, 1), (lambda _, s: 3 if s == RARE else 1, 2)],
)
def test_more_of_the_same_hard_sentences_is_all_put_down_to_their_kind(copies, cause):
    target = [p for kind, n in REFERENCE.items() for p in corpus({kind: n}) * copies(*kind)]
    parts = means(gap(corpus(REFERENCE), target))
    assert parts[0] > 0.03
    assert parts[1:] == pytest.approx([parts[0] * (n == cause) for n in (1, 2, 3)])


def test_what_the_reference_lacks_is_not_explained():
    reference = corpus({(SHORT, COMMON): (9, 10)})
    split = gap(reference, reference + corpus({(LONG, RARE): (0, 30)}))
    assert [*means(split), split.unmatched] == pytest.approx([0.675, 0, 0, 0.675, 0.75])
    split = gap(reference, corpus({(LONG, RARE): (1, 10)}))
    assert [*means(split), split.unmatched] == pytest.approx([0.8, 0, 0, 0.8, 1])


def test_the_interval_of_the_whole_gap_is_that_of_two_proportions():
    reference, target = corpus({(SHORT, RARE): (320, 400)}), corpus({(SHORT, RARE): (200, 400)})
    low, high = gap(reference, target, seeds=3).whole.interval
    assert (high - low) / 2 == pytest.approx(1.96 * ((0.16 + 0.25) / 400) ** 0.5, rel=0.15)


@pytest.mark.parametrize(
    ("layout", "task"),
    [("conll2005", "spans"), ("conll2009", "dependencies"), ("framenet", "frames")],
)
def test_the_classes_add_up_to_the_scorers_figure(layout, task):
    draw, scorer, pairs = random.Random(0), SCORERS[task](), []
    for gold in filter(scorer.accepts, read(FIXTURES / layout / "train", layout)):
        guesses = (
            Predicate(p.target, p.lemma, p.sense, p.arguments[draw.randrange(2) :])
            for p in gold.predicates
        )
        pairs.append((gold, Sentence(gold.words, tuple(guesses))))
        scorer.add(*pairs[-1])
    uses = Counter(predicate_name(gold, p) for gold, _ in pairs[:30] for p in gold.predicates)
    cells = tally(task, pairs, uses).sum(axis=0)
    assert f1(cells.sum(axis=(0, 1))[:3]) == pytest.approx(scorer.scores()["f1"])
    assert np.count_nonzero(cells[..., 3]) > 1
