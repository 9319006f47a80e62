"""The alternating updates of Yang et al. 2019, Algorithm 1."""

from typing import Any

import torch
import torch.distributed as dist
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.optimizers import Optimizer

from advsrl_plugin.models.adversarial_tagger import AdversarialTagger


@TrainerCallback.register("discriminator_step")
class DiscriminatorStep(TrainerCallback):
    """Leaves the trainer's step (line 7) all but the domain head. After it, computes the domain
    loss again on the same batch, and updates the head alone, with `optimizer` (lines 8 and 9).
    """

    def __init__(self, serialization_dir: str, optimizer: Lazy[Optimizer]) -> None:
        super().__init__(serialization_dir)
        self._lazy_optimizer = optimizer
        self._restored: dict[str, Any] | None = None

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        if not (isinstance(trainer.model, AdversarialTagger) and trainer.model.adversary):
            raise ConfigurationError("discriminator_step needs a tagger with an adversary.")
        self._model, self._head = trainer.model, trainer.model.adversary.head
        parameters = list(self._head.named_parameters())
        if not parameters:
            raise ConfigurationError("discriminator_step needs a head that learns by gradient.")
        if is_distributed() and any(parameter.requires_grad for _, parameter in parameters):
            raise ConfigurationError('Distributed, this needs "fixed_head": true on the adversary.')
        self._optimizer = self._lazy_optimizer.construct(model_parameters=parameters)
        if self._restored:
            self._optimizer.load_state_dict(self._restored)
        self._head.requires_grad_(False)

    def on_batch(
        self,
        trainer: GradientDescentTrainer,
        batch_inputs: list[Any],
        batch_outputs: list[dict[str, Any]],
        batch_metrics: dict[str, Any],
        epoch: int,
        batch_number: int,
        is_training: bool,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if not is_training:
            return
        self._head.requires_grad_(True)
        gradients = [torch.zeros_like(parameter) for parameter in self._head.parameters()]
        for parameter, gradient in zip(self._head.parameters(), gradients, strict=True):
            parameter.grad = gradient
        for batch in batch_inputs:
            if (loss := self._model.discriminator_loss(**batch)).requires_grad:
                loss.backward()
        if is_distributed():
            for gradient in gradients:
                dist.all_reduce(gradient.div_(dist.get_world_size()))
        self._optimizer.step()
        self._optimizer.zero_grad(set_to_none=True)
        self._head.requires_grad_(False)

    def state_dict(self) -> dict[str, Any]:
        return self._optimizer.state_dict()

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._restored = state_dict  # this comes before `on_start`
