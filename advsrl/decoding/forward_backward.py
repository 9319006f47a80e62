"""A distribution over whole, well-formed BIO sequences."""

import numpy as np

from advsrl.decoding.transitions import BioTransitions


def marginals(
    scores: np.ndarray, mask: np.ndarray, bio: BioTransitions
) -> tuple[np.ndarray, np.ndarray]:
    """Each tag's probability at each token, and the log of each row's normaliser.

    A path's weight is the exponential of the sum of its `scores` (batch, tokens, tags). This is
    a CRF whose transitions are 0 where BIO allows them.
    """
    # With the tags in this order, a step works on slices: `B-X`, other openers, and then `I-X`.
    extends = bio.is_inside[bio.extension[bio.openers]]
    order = np.concatenate(
        [bio.openers[extends], bio.openers[~extends], bio.extension[bio.openers[extends]]]
    )
    begins, opens = slice(extends.sum()), slice(len(bio.openers))
    inside = slice(len(bio.openers), None)

    # Shape: (tokens, tags, batch)
    ordered, real = scores.transpose(1, 2, 0)[:, order], mask.T[:, None]
    peaks = ordered.max(axis=1, keepdims=True)
    weights = np.zeros(ordered.shape)
    np.exp(ordered - peaks, out=weights, where=real, dtype=np.float64)
    weights[:, len(bio.openers) - 1] += ~mask.T  # padding has one path, of weight 1

    forward, totals = weights.copy(), np.empty(mask.T.shape)
    arriving = np.zeros_like(weights[0, inside])
    for here, total in zip(forward, totals, strict=True):
        here[inside] *= arriving
        here /= here.sum(axis=0, out=total)
        np.add(here[begins], here[inside], out=arriving)

    backward = np.ones_like(weights[0])
    for here, weight, total in zip(forward[::-1], weights[::-1], totals[::-1], strict=True):
        here *= backward
        weight *= backward
        backward[:] = weight[opens].sum(axis=0) / total
        extending = weight[inside] / total
        backward[begins] += extending
        backward[inside] += extending

    probabilities = np.zeros_like(scores)
    probabilities[:, :, order] = forward.transpose(2, 0, 1)
    probabilities[~mask] = 0
    return probabilities, np.where(mask.T, np.log(totals) + peaks[:, 0], 0).sum(axis=0)
