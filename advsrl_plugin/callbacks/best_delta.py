"""The callback that chooses delta."""

from typing import Any, cast

from allennlp.training import GradientDescentTrainer, TrainerCallback

from advsrl_plugin.models.adversarial_tagger import AdversarialTagger


@TrainerCallback.register("best_delta")
class BestDelta(TrainerCallback):
    """Stores each epoch's best delta on the validation data with that epoch's weights.

    The model cannot do so itself: it does not know validation data from test data.
    """

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        if "validation_best_delta" in metrics:
            cast(AdversarialTagger, trainer.model).roles.delta.fill_(
                metrics["validation_best_delta"]
            )
