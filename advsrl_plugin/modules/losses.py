"""The losses of the heads, all on one scale."""

import torch
from torch import Tensor
from torch.nn import functional

from advsrl_plugin.decoding import ConstrainedDecoder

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


def crf_loss(logits: Tensor, labels: Tensor, mask: Tensor, decoder: ConstrainedDecoder) -> Tensor:
    """The negative log probability of each wholly labelled sequence among all BIO sequences.

    A wrong role counts once, as in scoring, and not once for each word of its span.
    """
    labelled = ((labels != IGNORE) == mask).all(dim=1)
    logits, labels, mask = logits[labelled], labels[labelled], mask[labelled]
    probabilities, log_normalisers = decoder.marginals(logits, mask)
    gold = logits.gather(2, labels.clamp(min=0).unsqueeze(2)).squeeze(2).masked_fill(~mask, 0)
    # The normaliser's gradient is the marginals. This term has that gradient, and the value 0.
    expected = (probabilities * logits.clamp(min=torch.finfo(logits.dtype).min)).sum()
    total = log_normalisers.sum() + expected - expected.detach() - gold.sum()
    return total / max(len(logits), 1)
