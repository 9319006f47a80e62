"""The callback that raises lambda."""

from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback

from advsrl_plugin.data.vocabulary import require_training_data_only
from advsrl_plugin.modules.adversary import DomainAdversary


@TrainerCallback.register("adversary_schedule")
class AdversarySchedule(TrainerCallback):
    """Tells every `DomainAdversary` in the model how far training is.

    Progress is 0 in the first epoch and 1 in the last, or 1 if there is only one.
    """

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        if trainer._distributed:  # there the vocabulary does not get to see the config
            require_training_data_only(self.serialization_dir)
        # After --recover the trainer counts from 0, and skips to this epoch without callbacks.
        _begin_epoch(trainer, trainer._start_after_epochs_completed)

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        _begin_epoch(trainer, epoch + 1)


def _begin_epoch(trainer: GradientDescentTrainer, epoch: int) -> None:
    last = trainer._num_epochs - 1
    for module in trainer.model.modules():
        if isinstance(module, DomainAdversary):
            module.progress.fill_(min(epoch / last, 1.0) if last else 1.0)
