"""A domain head that is solved for, not trained."""

import math

import torch
from allennlp.common.checks import ConfigurationError
from torch import Tensor
from torch.nn.functional import one_hot

from advsrl_plugin.modules.domain_heads import DomainHead, mean_token
from advsrl_plugin.modules.losses import IGNORE

_SLOW_DECAY = 0.99
"""For the features' covariance and the domains' sizes, which the encoder cannot use to cheat."""


@DomainHead.register("least_squares")
class LeastSquaresHead(DomainHead):
    """A ridge regression from a sentence's mean feature to its domain, solved for every batch.

    A head that learns by gradient lags behind the encoder, which fools it by moving the domains
    about, so that a new classifier still finds them. This head is always that new classifier, and
    only bringing the domains' means together fools it.

    # Parameters

    memory : About how many of the last batches the domains' means come from. More is less noisy,
        but lags.
    ridge : What is added to each feature's variance, as a share of their mean variance.
    """

    counts: Tensor
    sums: Tensor
    scatter: Tensor
    recent_count: Tensor
    recent_scatter: Tensor
    """Between the features and the domains. Shape: (width, domains)."""

    def __init__(
        self, input_dim: int, num_domains: int, memory: int = 10, ridge: float = 0.5
    ) -> None:
        super().__init__()
        if memory < 1 or ridge <= 0:
            raise ConfigurationError(
                f"memory must be at least 1 and ridge above 0, found {memory} and {ridge}"
            )
        self._decay, self._ridge = 1 - 1 / memory, ridge
        self.register_buffer("counts", torch.zeros(num_domains))
        self.register_buffer("sums", torch.zeros(input_dim))
        self.register_buffer("scatter", torch.zeros(input_dim, input_dim))
        self.register_buffer("recent_count", torch.zeros(()))
        self.register_buffer("recent_scatter", torch.zeros(input_dim, num_domains))

    def play(
        self, features: Tensor, mask: Tensor, domains: Tensor, sentence_ids: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each sequence's scores for the domains, and the loss. In training it then learns."""
        with torch.autocast(features.device.type, enabled=False):
            # A domain belongs to a sentence, which counts once however many predicates it has.
            sequences = mean_token(features.to(self.sums.dtype), mask)
            known = domains != IGNORE
            members = (sentence_ids[known].unique().unsqueeze(1) == sentence_ids).to(
                sequences.dtype
            )
            members /= members.sum(dim=1, keepdim=True)
            means = members @ sequences
            labels = members @ one_hot(domains.clamp(min=0), len(self.counts)).to(members.dtype)

            shares = (self.counts + 1) / (self.counts + 1).sum()
            weights = self._weights()
            centre = self.sums / self.counts.sum().clamp(min=1)
            scores = shares + (sequences.detach() - centre) @ weights * shares.sqrt()

            # Within the batch, since moving all its sentences alike hides nothing of their domains.
            inputs = means - means.mean(dim=0)
            targets = (labels - labels.mean(dim=0)) / shares.sqrt()
            # A squared error would also reward the encoder for burying the domain in noise, which
            # hurts the task and leaves the domain there. This is its other term alone.
            explained = (inputs @ weights * targets).sum() / max(len(means), 1)
            if self.training:
                self._learn(means.detach(), labels, inputs.detach(), targets)
            # The targets' variance. By its root, the pull is as strong for any number of domains.
            variance = len(shares) - 1
            return scores, (variance - explained) / math.sqrt(variance)

    def _weights(self) -> Tensor:
        count = self.counts.sum().clamp(min=1)
        covariance = self.scatter / count
        # Until there are more sentences than features, most directions only seem constant.
        ridge = max(self._ridge, len(covariance) / count.item())
        covariance.diagonal().add_(ridge * covariance.diagonal().mean() + 1e-8)
        with_domains = self.recent_scatter / self.recent_count.clamp(min=1)
        weights = torch.linalg.solve(covariance, with_domains)
        # If the domains move apart faster than the covariance follows, the fit claims to explain
        # more than all their variance. The pull would then grow with each swing, and diverge.
        explained_share = (weights * with_domains).sum() / (len(self.counts) - 1)
        return weights / explained_share.clamp(min=1)

    def _learn(self, means: Tensor, labels: Tensor, inputs: Tensor, targets: Tensor) -> None:
        self.counts.mul_(_SLOW_DECAY).add_(labels.sum(dim=0))
        self.sums.mul_(_SLOW_DECAY).add_(means.sum(dim=0))
        self.scatter.addmm_(inputs.T, inputs, beta=_SLOW_DECAY)
        self.recent_count.mul_(self._decay).add_(len(means))
        self.recent_scatter.addmm_(inputs.T, targets, beta=self._decay)
