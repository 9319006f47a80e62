"""How much of the gap between two test sets is due to sentence length, and to rare predicates.

The predicates of one test set are weighted so that it has the other's mix of lengths, of
frequencies, or of both (direct standardisation). What its F1 loses by that is what they explain.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from advsrl.annotation import Predicate, Sentence
from advsrl.lexicon import form_of, lemma_of
from advsrl_plugin.comparison.breakdowns import LENGTHS, Pair, by_predicate, count
from advsrl_plugin.comparison.statistics import Difference, f1, with_interval

FREQUENCIES = (0, 9, 99, np.inf)
"""The most uses in the training data that a predicate of each class has."""
MOST_UNMATCHED = 0.1
"""Over this share of unmatched predicates, the parts of a gap get a caution."""

_RESAMPLES = 200
_COUNTS, _PREDICATES = slice(3), 3


class Gap(NamedTuple):
    whole: Difference
    length: Difference
    rarity: Difference
    rest: Difference
    unmatched: float
    """The share of the target's predicates whose class the reference lacks."""


def predicate_name(sentence: Sentence, predicate: Predicate) -> str:
    """The roleset; or the lexical unit with its frame; or else the lemma, or the word."""
    if predicate.sense and "." in predicate.sense:
        return predicate.sense
    return f"{lemma_of(predicate) or form_of(sentence, predicate)} {predicate.sense or ''}".strip()


def tally(task: str, pairs: Sequence[Pair], uses: Mapping[str, int]) -> np.ndarray:
    """Correct, excess, missed and predicates. Shape: (sentences, lengths, frequencies, 4)."""
    cells = np.zeros((len(pairs), len(LENGTHS), len(FREQUENCIES), 4), np.float32)
    by_name = by_predicate(predicate_name)
    for n, pair in enumerate(pairs):
        length = bisect_left([*LENGTHS.values()], len(pair[0].words))
        for name, part in by_name(pair):
            frequency = bisect_left(FREQUENCIES, uses.get(name, 0))
            cells[n, length, frequency] += (*count(task, [part]), 1)
    return cells


def split_gap(reference: np.ndarray, target: np.ndarray) -> Gap:
    """How far F1 falls from `reference` to `target`, which stack each seed's `tally`."""
    totals = reference.sum(axis=1, dtype=float), target.sum(axis=1, dtype=float)
    by_seed = _split(*totals)  # Shape: (parts, seeds)
    random = np.random.default_rng(0)
    resampled = _split(_resample(reference, random), _resample(target, random))
    variances = resampled.mean(axis=2).var(axis=1, ddof=1)
    sentences = min(reference.shape[1], target.shape[1])
    whole, length, rarity, rest = (
        with_interval(values, variance, sentences)
        for values, variance in zip(by_seed, variances, strict=True)
    )
    have, want = (total[0, ..., _PREDICATES] for total in totals)
    return Gap(whole, length, rarity, rest, float(want[have == 0].sum() / want.sum()))


def _split(reference: np.ndarray, target: np.ndarray) -> np.ndarray:
    """From (..., lengths, frequencies, 4) to (4, ...): the gap, length, rarity and the rest."""
    start, end = (f1(side[..., _COUNTS].sum(axis=(-3, -2))) for side in (reference, target))

    def weighted(ignored: tuple[int, ...]) -> np.ndarray:
        have, want = (side.sum(axis=ignored, keepdims=True) for side in (reference, target))
        sizes, wanted = have[..., _PREDICATES, None], want[..., _PREDICATES, None]
        weights = np.divide(wanted, sizes, out=np.zeros_like(sizes), where=sizes > 0)
        counts = (weights * have[..., _COUNTS]).sum(axis=(-3, -2))
        return np.where(weights.any(axis=(-3, -2, -1)), f1(counts), start)

    by_length, by_rarity, by_both = weighted((-2,)), weighted((-3,)), weighted(())
    # What each explains depends on which is taken first, so it gets the mean of both orders.
    length = (start - by_length + by_rarity - by_both) / 2
    return np.stack([start - end, length, start - by_both - length, by_both - end])


def _resample(tallies: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Totals over sentences that are drawn with replacement, the same ones for all seeds."""
    sentences = tallies.shape[1]
    draws = random.multinomial(sentences, np.full(sentences, 1 / sentences), _RESAMPLES)
    return np.tensordot(draws.astype(np.float32), tallies, (1, 1)).astype(float)
