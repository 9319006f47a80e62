"""How sure a difference in F1 is."""

from typing import NamedTuple

import numpy as np
from scipy import stats


class Difference(NamedTuple):
    mean: float
    interval: tuple[float, float] | None
    """95%. One seed gives none, since it says nothing of the spread between seeds."""


def f1(counts: np.ndarray) -> np.ndarray:
    """From (..., 3), which is correct, excess and missed."""
    return 2 * counts[..., 0] / np.maximum(counts @ [2, 1, 1], 1)


def paired_difference(variant: np.ndarray, baseline: np.ndarray) -> Difference:
    """Both are counts of the same seeds and sentences, (seeds, sentences, 3)."""
    sentences = variant.shape[1]
    influences = (_influence(variant) - _influence(baseline)).mean(axis=0)
    by_sentence = sentences * influences.var(ddof=1) if sentences > 1 else 0
    return with_interval(f1(variant.sum(axis=1)) - f1(baseline.sum(axis=1)), by_sentence, sentences)


def with_interval(differences: np.ndarray, by_sentence: float, sentences: int) -> Difference:
    """From each seed's difference, and the variance of their mean over the choice of sentences.

    That and the variance between seeds add up, and Student's t takes Welch and Satterthwaite's
    degrees of freedom. A bootstrap over three seeds would be too sure.
    """
    seeds, mean = len(differences), float(differences.mean())
    if min(seeds, sentences) < 2:
        return Difference(mean, None)
    by_seed = differences.var(ddof=1) / seeds
    if not (variance := by_seed + by_sentence):
        return Difference(mean, (mean, mean))
    freedom = variance**2 / (by_seed**2 / (seeds - 1) + by_sentence**2 / (sentences - 1))
    margin = float(stats.t.ppf(0.975, freedom) * np.sqrt(variance))
    return Difference(mean, (mean - margin, mean + margin))


def _influence(counts: np.ndarray) -> np.ndarray:
    """How much F1 moves if a sentence is counted once more, to first order."""
    sizes = counts @ [2, 1, 1]
    scores = f1(counts.sum(axis=1, keepdims=True))
    return (2 * counts[..., 0] - scores * sizes) / np.maximum(sizes.sum(axis=1, keepdims=True), 1)
