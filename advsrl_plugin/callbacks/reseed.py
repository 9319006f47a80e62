"""The callback that makes a recovered run draw what an unbroken one does."""

import zlib
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback


@TrainerCallback.register("reseed")
class Reseed(TrainerCallback):
    """Seeds torch before each step, from `pytorch_seed`, the worker and the step's place.

    AllenNLP's checkpoints have no random state, so dropout would differ after `--recover`.
    """

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        worker = torch.distributed.get_rank() if trainer._distributed else 0
        seed, seeded = torch.initial_seed(), None

        def reseed(*_: Any) -> None:
            nonlocal seeded
            step = trainer._epochs_completed, trainer._batches_in_epoch_completed
            if step != seeded:  # a step may accumulate several batches
                torch.manual_seed(zlib.crc32(f"{seed} {worker} {step}".encode()))
                seeded = step

        self._hook = trainer.model.register_forward_pre_hook(reseed)

    def on_end(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        self._hook.remove()
