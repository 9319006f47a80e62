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


def with_costs(logits: Tensor, labels: Tensor, opens: Tensor, margin: float) -> Tensor:
    """Softmax-margin (Gimpel and Smith 2010): a sequence's score rises with its mistakes.

    Each excess span costs `margin` and each missed one three times that, as told by their first
    tags, which `opens` (tags,) marks. Missed arguments are the commonest error out of domain.
    """
    gold = functional.one_hot(labels.clamp(min=0), len(opens))
    excess, missed = 1 - gold, -gold  # the latter is short of a constant, which a softmax ignores
    return logits + margin * opens * (excess + 3 * missed)


def crf_loss(logits: Tensor, labels: Tensor, mask: Tensor, decoder: ConstrainedDecoder) -> Tensor:
    """The negative log probability of each wholly labelled sequence among all BIO sequences.

    A wrong role counts once, as in scoring, and not once for each word of its span.
    """
    labelled = ((labels != IGNORE) == mask).all(dim=1)
    logits, labels, mask = logits[labelled], labels[labelled], mask[labelled]
    gold = logits.gather(2, labels.clamp(min=0).unsqueeze(2)).squeeze(2).masked_fill(~mask, 0)
    return (_log_normaliser(logits, mask, decoder) - gold.sum()) / max(len(logits), 1)


def soft_crf_loss(
    logits: Tensor, marginals: Tensor, mask: Tensor, decoder: ConstrainedDecoder
) -> Tensor:
    """The summed cross-entropy from distributions over sequences that have these `marginals`."""
    return _log_normaliser(logits, mask, decoder) - _expected_score(logits, marginals)


def _log_normaliser(logits: Tensor, mask: Tensor, decoder: ConstrainedDecoder) -> Tensor:
    """Summed over the rows. Its gradient is the marginals, which the term of value 0 supplies."""
    marginals, log_normalisers = decoder.marginals(logits, mask)
    expected = _expected_score(logits, marginals)
    return log_normalisers.sum() + (expected - expected.detach())


def _expected_score(logits: Tensor, marginals: Tensor) -> Tensor:
    return (marginals * logits.clamp(min=torch.finfo(logits.dtype).min)).sum()
