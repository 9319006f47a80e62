"""The losses of the heads, all on one scale."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from advsrl.decoding.forward_backward import marginals
from advsrl.decoding.transitions import BioTransitions

IGNORE = -100
"""The label of padding, of what is not annotated, and of what training never saw."""


def summed_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy summed over each sequence's tokens, and averaged over the labelled sequences.

    This is the scale of He et al. and Yang et al., and it decides what lambda means: averaged over
    tokens, a tag loss would be some 25 times weaker beside a domain loss for each sequence.
    `labels` is (batch,) or (batch, tokens), and `logits` has one more dimension.
    """
    total = functional.cross_entropy(
        logits.flatten(0, -2), labels.flatten(), ignore_index=IGNORE, reduction="sum"
    )
    labelled = labels != IGNORE
    sequences = labelled.any(dim=1) if labels.dim() == 2 else labelled
    return total / sequences.sum().clamp(min=1)


def with_costs(logits: Tensor, labels: Tensor, opens: Tensor, margin: float) -> Tensor:
    """Softmax-margin (Gimpel and Smith 2010): a sequence's score rises with its mistakes.

    Each excess span costs `margin` and each missed one three times that, as told by their first
    tags, which `opens` (tags,) marks. Missed arguments are the commonest error out of domain.
    """
    gold = torch.zeros_like(logits).scatter_(2, labels.clamp(min=0).unsqueeze(2), 1)
    excess, missed = 1 - gold, -gold  # the latter is short of a constant, which a softmax ignores
    return logits + margin * opens * (excess + 3 * missed)


def crf_loss(logits: Tensor, labels: np.ndarray, mask: np.ndarray, bio: BioTransitions) -> Tensor:
    """The negative log probability of each wholly labelled sequence among all BIO sequences.

    A wrong role counts once, as in scoring, and not once for each word of its span.
    """
    labelled = ((labels != IGNORE) == mask).all(axis=1)
    scores = logits.to(torch.promote_types(logits.dtype, torch.float32)).numpy(force=True)
    gradient, log_normalisers = marginals(scores, mask & labelled[:, None], bio)
    rows, tokens = (mask & labelled[:, None]).nonzero()
    gold = rows, tokens, labels[rows, tokens]
    gradient[gold] -= 1
    # This term has the gradient, which is the marginals less the gold tags, and the value 0.
    finite = logits.clamp(min=torch.finfo(logits.dtype).min)
    linear = (finite * torch.as_tensor(gradient, device=logits.device)).sum()
    total = float(log_normalisers.sum() - scores[gold].sum(dtype=float))
    return (linear - linear.detach() + total) / max(int(labelled.sum()), 1)
