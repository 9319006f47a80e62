"""From a batch of tag paths to its spans, without a loop over tokens."""

from typing import NamedTuple

import numpy as np

from advsrl.decoding.transitions import BioTransitions


class Spans(NamedTuple):
    """Parallel arrays, by row and then from left to right."""

    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    tags: np.ndarray
    """Each span's `B-X`."""
    probabilities: np.ndarray
    """That of its weakest link: one of its tags, or that it goes no further."""


def find_spans(
    paths: np.ndarray,
    log_probabilities: np.ndarray,
    mask: np.ndarray,
    bio: BioTransitions,
    outside: int,
) -> Spans:
    """`paths` is (batch, tokens) and well-formed. Its padding is `outside`."""
    tags, width = paths.ravel(), paths.shape[1]
    scores = log_probabilities.reshape(len(tags), -1)
    starts = np.flatnonzero(~bio.is_inside[tags])
    ends = np.append(starts[1:], len(tags))
    weakest = np.exp(np.minimum.reduceat(scores[np.arange(len(tags)), tags], starts), dtype=float)
    following = bio.extension[tags[starts]]
    after = ends % len(tags)
    can_go_on = bio.is_inside[following] & mask.ravel()[after] & (ends % width > 0)
    goes_on = np.where(can_go_on, np.exp(scores[after, following]), 0)
    rows = starts // width
    probabilities = np.minimum(weakest, 1 - goes_on)
    every = (rows, starts - rows * width, ends - rows * width, tags[starts], probabilities)
    real = tags[starts] != outside
    return Spans(*(column[real] for column in every))
