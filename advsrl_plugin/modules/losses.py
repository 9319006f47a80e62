"""The one loss that every head uses."""

from torch import Tensor
from torch.nn import functional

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
