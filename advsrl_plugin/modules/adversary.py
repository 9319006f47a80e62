"""The adversarial domain classifier (Marzinotto et al. 2019, section 3.3)."""

import logging
import math
from collections import Counter
from typing import Any

import torch
from allennlp.common import FromParams, Lazy
from allennlp.common.checks import ConfigurationError
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from advsrl_plugin.modules.domain_heads import CnnHead, DomainHead
from advsrl_plugin.modules.gradient_reversal import reverse_gradient
from advsrl_plugin.modules.least_squares_head import LeastSquaresHead
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy
from advsrl_plugin.modules.tally import ratio, read_tally

logger = logging.getLogger(__name__)

_FOOLED = 1.25
"""The multiple of a uniform guess's loss above which the head is fooled enough."""


def lambda_ramp(progress: float) -> float:
    """Equation 2: lambda rises from 0 to nearly 1 as `progress` goes from 0 to 1."""
    return 2 / (1 + math.exp(-10 * progress)) - 1


class DomainAdversary(nn.Module, FromParams):
    """Add its loss to a model's own. The head then learns to tell the domains apart, while the
    features beneath it follow equation 1, `grad(task loss) - lambda * grad(domain loss)`.

    # Parameters

    head : The paper's `cnn` barely changes what a new classifier finds in the features.
        `least_squares` does, and has no use for `stabilise` or `fixed_head`.
    schedule : `ramp` follows `lambda_ramp`, and needs the `adversary_schedule` trainer callback.
        `constant` does not.
    max_lambda : What the schedule is multiplied by. 1 suits a task loss that is summed over
        tokens; divide it by the mean sentence length for one that is averaged.
    stabilise : Equation 1 rewards an ever higher domain loss, and can diverge late in training:
        the features grow until the head is confidently wrong, and the task is lost. So the head
        sees each token's features normalised, the features are not pushed all one way, and a
        batch on which the head is already fooled sends no gradient back.
    fixed_head : The trainer's step leaves the head alone, for `discriminator_step` to train.
    """

    progress: Tensor
    """The share of training that is done, for the coming batches. Negative until it is set."""
    current_lambda: Tensor
    """The lambda that the weights were last trained with."""

    def __init__(
        self,
        input_dim: int,
        num_domains: int,
        head: Lazy[DomainHead] = Lazy(CnnHead),  # noqa: B008
        schedule: str = "ramp",
        max_lambda: float = 1.0,
        stabilise: bool = True,
        fixed_head: bool = False,
    ) -> None:
        super().__init__()
        if schedule not in ("ramp", "constant"):
            raise ConfigurationError(f"schedule must be ramp or constant, found {schedule!r}")
        if max_lambda < 0:
            raise ConfigurationError(f"max_lambda cannot be negative, found {max_lambda}")
        if num_domains < 2:
            raise ConfigurationError(
                f"An adversary needs at least 2 domains, found {num_domains}. Use clusters, or "
                "give the training data as one file for each domain."
            )
        self.head = head.construct(input_dim=input_dim, num_domains=num_domains)
        if fixed_head:
            self.head.requires_grad_(False)
        self._schedule = schedule
        self._max_lambda = max_lambda
        self._stabilise = stabilise
        self._tally: Counter[Any] = Counter()
        self.register_buffer("progress", torch.tensor(-1.0))
        self.register_buffer("current_lambda", torch.tensor(0.0))

    def forward(
        self, features: Tensor, mask: Tensor, domains: Tensor, sentence_ids: ArrayLike | None = None
    ) -> Tensor:
        """The domain loss for `features` (batch, tokens, width) and `domains` (batch,).

        Where several sequences come from one sentence, they have the same of the `sentence_ids`.
        """
        if self.training:
            self.current_lambda.fill_(self._scheduled_lambda())
        scale = self.current_lambda.clone()
        features = reverse_gradient(features, scale)
        if isinstance(self.head, LeastSquaresHead):
            ids = range(len(domains)) if sentence_ids is None else sentence_ids
            ids = torch.as_tensor(ids, device=domains.device)
            logits, loss = self.head.play(features, mask, domains, ids)
        else:
            if self._stabilise:
                features = _without_common_shift(layer_norm(features, features.shape[-1:]), mask)
            logits = self.head(features, mask)
            if logits.dim() == 3:
                domains = domains.unsqueeze(1).expand_as(mask).masked_fill(~mask, IGNORE)
            loss = summed_cross_entropy(logits, domains)
            if self._stabilise:
                scale.mul_(loss.detach() <= _loss_when_fooled(logits.detach(), domains, mask))

        known = domains[domains != IGNORE].tolist()
        self._tally.update(known)
        self._tally["mixed_batches"] += len(set(known)) > 1
        correct = int((logits.argmax(dim=-1) == domains).sum())
        self._tally.update({"correct": correct, "loss": loss.item(), "batches": 1})
        return loss

    def _scheduled_lambda(self) -> float:
        if self._schedule == "constant":
            return self._max_lambda
        return self._max_lambda * lambda_ramp(max(self.progress.item(), 0))

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """`domain_majority` is the accuracy of always guessing the commonest domain."""
        # A trainer asks after each batch. `allennlp find-lr`, which runs no callbacks, never does.
        if self.training and self._schedule == "ramp" and self.progress < 0:
            raise ConfigurationError(
                'Nothing raises lambda. Add {"type": "adversary_schedule"} to the trainer\'s '
                'callbacks, or set the adversary\'s schedule to "constant".'
            )
        tally = read_tally(self._tally, reset)
        is_solved = isinstance(self.head, LeastSquaresHead)
        if reset and self.training and is_solved and 2 * tally["mixed_batches"] < tally["batches"]:
            logger.warning(
                "The adversary acted on only %d of %d batches, since the others held one domain "
                "alone. For larger batches, lower the sampler's min_batches or raise max_tokens.",
                tally["mixed_batches"],
                tally["batches"],
            )
        sizes = [size for domain, size in tally.items() if isinstance(domain, int)]
        return {
            "domain_loss": ratio(tally["loss"], tally["batches"]),
            "domain_accuracy": ratio(tally["correct"], sum(sizes)),
            "domain_majority": ratio(max(sizes, default=0), sum(sizes)),
            "lambda": self.current_lambda.item(),
        }


def _loss_when_fooled(logits: Tensor, domains: Tensor, mask: Tensor) -> Tensor:
    """A little above that of a uniform guess. For a head on each token, at most that of giving all
    tokens its mean answer: past it the encoder only scatters them, with a pull for every token.
    """
    limit = _FOOLED * summed_cross_entropy(torch.zeros_like(logits), domains)
    if logits.dim() == 3:
        blind = logits[mask].mean(dim=0).expand_as(logits)
        return torch.minimum(limit, summed_cross_entropy(blind, domains))
    return limit


def _without_common_shift(features: Tensor, mask: Tensor) -> Tensor:
    """The same values, whose gradient sums to zero over the batch's tokens.

    Moving all tokens alike hides nothing of their domains. It only fools a head that lags behind.
    """
    mean = (features * mask.unsqueeze(2)).sum(dim=(0, 1)) / mask.sum().clamp(min=1)
    return features - (mean - mean.detach())
