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
        model = cast(AdversarialTagger, trainer.model)
        for prefix, part in (("", model.roles), ("predicate_", model.detector)):
            name = f"validation__{prefix}calibration"
            if part and f"{name}_slope" in metrics:
                part.calibration.correct(metrics[f"{name}_slope"], metrics[f"{name}_intercept"])
