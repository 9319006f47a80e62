"""The callback that calibrates confidences."""

from typing import Any, cast

from allennlp.training import GradientDescentTrainer, TrainerCallback

from advsrl_plugin.models.adversarial_tagger import AdversarialTagger


@TrainerCallback.register("calibrate")
class Calibrate(TrainerCallback):
    """Fits confidences to each epoch's validation data, and stores that with its weights."""

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        if "validation_loss" in metrics:
            cast(AdversarialTagger, trainer.model).calibrate()
