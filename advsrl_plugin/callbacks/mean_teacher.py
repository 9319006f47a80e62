"""Self-training on the target text."""

from functools import partial
from typing import Any, cast

from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, TrainerCallback

from advsrl_plugin.annotation import TARGET_DOMAIN
from advsrl_plugin.data.sentence_field import sentence_of
from advsrl_plugin.models.adversarial_tagger import NEEDS_DETECTOR, AdversarialTagger
from advsrl_plugin.models.teacher import Teacher

_STEPS_BETWEEN_UPDATES = 8
"""Each update makes a transformer cast its weights anew."""


@TrainerCallback.register("mean_teacher")
class MeanTeacher(TrainerCallback):
    """Late in training, a running average of the model teaches it on the unlabelled target text.

    # Parameters

    start : The share of training that comes first. An early teacher holds the model to its errors.
    decay : How much of the average is kept in each step.
    weight : Of a target proposition, against a labelled one.
    temperature : Below 1, it sharpens the teacher's answers.
    hidden_share : How many of the target words the student does not see. It sees all predicates.
    """

    def __init__(
        self,
        serialization_dir: str,
        start: float = 0.6,
        decay: float = 0.98,
        weight: float = 1.0,
        temperature: float = 0.7,
        hidden_share: float = 0.15,
    ) -> None:
        super().__init__(serialization_dir)
        if not (0 <= start < 1 and 0 <= decay < 1 and 0 <= hidden_share < 1 and temperature > 0):
            raise ConfigurationError(
                "mean_teacher needs start, decay and hidden_share from 0 to below 1, and a "
                "temperature above 0."
            )
        self._start = start
        self._rate = 1 - decay**_STEPS_BETWEEN_UPDATES
        self._teacher_of = partial(
            Teacher, weight=weight, temperature=temperature, hidden_share=hidden_share
        )
        self._recovered: dict[str, Any] | None = None

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        model = cast(AdversarialTagger, trainer.model)
        if not model.roles.crf:
            raise ConfigurationError('mean_teacher needs "crf": true among the model\'s "roles".')
        sentences = map(sentence_of, trainer.data_loader.iter_instances())
        unmarked = (s.domain == TARGET_DOMAIN and s.predicates is None for s in sentences)
        if not model.detector and any(unmarked):
            raise ConfigurationError(NEEDS_DETECTOR)
        self._batches = len(trainer.data_loader)
        self._teacher = model.teacher = self._teacher_of(model)
        if self._recovered:
            self._teacher.follow(1.0)
            cast(AdversarialTagger, self._teacher.mean).load_state_dict(self._recovered)
            self._recovered = None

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
        batches = batch_number * trainer._num_gradient_accumulation_steps
        begun = epoch + batches / self._batches >= self._start * trainer._num_epochs
        due = trainer._total_batches_completed % _STEPS_BETWEEN_UPDATES == 0
        if is_training and begun and (due or self._teacher.mean is None):
            self._teacher.follow(self._rate)

    def on_end(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        cast(AdversarialTagger, trainer.model).teacher = None

    def state_dict(self) -> dict[str, Any]:
        return self._teacher.mean.state_dict() if self._teacher.mean else {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._recovered = state_dict
