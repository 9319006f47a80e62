"""The losses of the heads, all on one scale."""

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


def crf_loss(logits: Tensor, labels: Tensor, mask: Tensor, bio: BioTransitions) -> Tensor:
    """The negative log probability of each wholly labelled sequence among all BIO sequences.

    A wrong role counts once, as in scoring, and not once for each word of its span.
    """
    labelled = ((labels != IGNORE) == mask).all(dim=1)
    counted, gold = mask & labelled[:, None], labels.clamp(min=0).unsqueeze(2)
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
    scores = logits.detach()
    if scores.is_cpu:  # where NumPy takes the many small steps faster
        arrays = marginals(scores.numpy(), counted.numpy(), bio)
        probabilities, log_normalisers = map(torch.from_numpy, arrays)
    else:
        probabilities, log_normalisers = marginals(scores, counted, bio, torch)
    # The gradient of a log normaliser is the marginals. This term has it, and the value 0.
    linear = (logits.clamp(min=torch.finfo(logits.dtype).min) * probabilities).sum()
    right = logits.gather(2, gold).squeeze(2).where(counted, 0).sum(dtype=torch.float64)
    total = (log_normalisers.sum() - right).to(logits.dtype) + (linear - linear.detach())
    return total / labelled.sum().clamp(min=1)
