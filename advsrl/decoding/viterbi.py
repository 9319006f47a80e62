"""Batched Viterbi under the BIO constraint, in time linear in tokens times tags."""

import numpy as np

from advsrl.decoding.transitions import BioTransitions


def backward_scores(scores: np.ndarray, mask: np.ndarray, bio: BioTransitions) -> np.ndarray:
    """`[b, t, y]` is the best total for the tokens from `t` on, given tag `y` at `t`.

    `scores` is (batch, tokens, tags).
    """
    backward = np.where(mask[:, :, None], scores, 0)
    for t in range(backward.shape[1] - 1, 0, -1):
        here = backward[:, t]
        opening = here[:, bio.openers].max(axis=1, keepdims=True)
        backward[:, t - 1] += np.maximum(here[:, bio.extension], opening)
    return backward


def best_paths(backward: np.ndarray, bio: BioTransitions) -> np.ndarray:
    """The paths that have the `backward_scores`. Shape: (batch, tokens)."""
    opening = backward[:, :, bio.openers]
    paths, opening_scores = bio.openers[opening.argmax(axis=2)], opening.max(axis=2)
    rows = np.arange(len(paths))
    for t in range(1, paths.shape[1]):
        extending = bio.extension[paths[:, t - 1]]
        np.copyto(paths[:, t], extending, where=backward[rows, t, extending] > opening_scores[:, t])
    return paths
