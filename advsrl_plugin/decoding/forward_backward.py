"""A distribution over whole, well-formed BIO sequences."""

import torch
from torch import Tensor
from torch.nn import functional

from advsrl_plugin.decoding.viterbi import BioViterbi


@torch.no_grad()
def marginals(scores: Tensor, mask: Tensor, bio: BioViterbi) -> tuple[Tensor, Tensor]:
    """Each tag's probability at each token, and the log of each row's normaliser.

    A path's weight is the exponential of the sum of its `scores` `(batch, tokens, tags)`. This is
    a CRF whose transitions are 0 where BIO allows them.
    """
    allowed = functional.one_hot(bio.extension, len(bio.extension)).to(scores.device, torch.double)
    opens = allowed.new_zeros(len(allowed)).index_fill_(0, bio.openers.to(scores.device), 1)
    allowed = torch.maximum(allowed, opens)

    peaks = scores.amax(dim=2, keepdim=True)
    # Padding has one path, of weight 1. Shape: (tokens, batch, tags)
    weights = torch.where(mask.unsqueeze(2), (scores - peaks).double().exp(), opens / opens.sum())
    weights = weights.transpose(0, 1).contiguous()

    forward, totals, arriving = torch.empty_like(weights), [], opens
    for here, weight in zip(forward, weights, strict=True):
        totals.append(torch.mul(weight, arriving, out=here).sum(dim=1, keepdim=True))
        arriving = here.div_(totals[-1]) @ allowed
    backward = torch.ones_like(weights[0])
    for t in reversed(range(len(weights))):
        forward[t] *= backward
        backward = (backward * weights[t] / totals[t]) @ allowed.t()

    log_totals = torch.cat(totals, dim=1).log() + peaks.squeeze(2)
    probabilities = forward.transpose(0, 1) * mask.unsqueeze(2)
    return probabilities.to(scores.dtype), (log_totals * mask).sum(dim=1).to(scores.dtype)
