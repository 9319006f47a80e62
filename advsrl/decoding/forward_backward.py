"""A distribution over whole, well-formed BIO sequences."""

from typing import Any

import numpy as np

from advsrl.decoding.transitions import BioTransitions


def marginals(scores: Any, mask: Any, bio: BioTransitions, xp: Any = np) -> tuple[Any, Any]:
    """Each tag's probability at each token, and the log of each row's normaliser.

    A path's weight is the exponential of the sum of its `scores` (batch, tokens, tags). This is
    a CRF whose transitions are 0 where BIO allows them. `xp` is the library of the arrays: NumPy,
    or torch for those on a GPU.
    """
    # With the tags in this order, a step works on slices: `B-X`, other openers, and then `I-X`.
    extends = bio.is_inside[bio.extension[bio.openers]]
    groups = [bio.openers[extends], bio.openers[~extends], bio.extension[bio.openers[extends]]]
    order = xp.asarray(np.concatenate(groups), device=scores.device)
    begins, opens = slice(extends.sum()), slice(len(bio.openers))
    inside = slice(len(bio.openers), None)

    # Shape: (tokens, tags, batch)
    ordered = xp.moveaxis(scores, 0, 2)[:, order]
    peaks = xp.amax(ordered, axis=1, keepdims=True)
    weights = xp.empty(ordered.shape, dtype=xp.float64, device=scores.device)
    weights[:] = xp.where(mask.T[:, None], ordered - peaks, -np.inf)
    xp.exp(weights, out=weights)
    weights[:, len(bio.openers) - 1] += ~mask.T  # padding has one path, of weight 1

    forward, totals = xp.asarray(weights, copy=True), xp.empty_like(weights[:, 0])
    steps = list(zip(forward, weights, totals, strict=True))
    arriving = xp.zeros_like(weights[0, inside])
    for here, _, total in steps:
        here[inside] *= arriving
        here /= xp.sum(here, axis=0, out=total)
        xp.add(here[begins], here[inside], out=arriving)

    backward = xp.ones_like(weights[0])
    for here, weight, total in reversed(steps):
        here *= backward
        weight *= backward
        backward[:] = weight[opens].sum(axis=0) / total
        extending = weight[inside] / total
        backward[begins] += extending
        backward[inside] += extending

    probabilities = xp.zeros_like(scores)
    probabilities[:, :, order] = xp.asarray(xp.moveaxis(forward, 2, 0), dtype=scores.dtype)
    probabilities[~mask] = 0
    return probabilities, xp.where(mask.T, xp.log(totals) + peaks[:, 0], 0).sum(axis=0)
