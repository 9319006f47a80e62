"""Labels for the target text, from the model itself."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance
from allennlp.training import GradientDescentTrainer, TrainerCallback

from advsrl.annotation import Sentence
from advsrl.formats import srl_jsonl
from advsrl_plugin.data.sentence_field import field_of, sentence_of
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger
from advsrl_plugin.modules.domain_role_tagger import DomainRoleTagger
from advsrl_plugin.network import labeller_of


@TrainerCallback.register("self_labelling")
class SelfLabelling(TrainerCallback):
    """After `source_epochs` on the source alone, labels the unlabelled text once, and trains on it.

    Only the epochs after that can be the best one, and validation data counts as source.
    The labels are kept as `srl_jsonl` in the folder `target_labels`, where `--recover` finds them.
    """

    def __init__(self, serialization_dir: str, source_epochs: int) -> None:
        super().__init__(serialization_dir)
        self._source_epochs = source_epochs
        self._folder = Path(serialization_dir, "target_labels")

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        if not 0 < self._source_epochs < trainer._num_epochs:
            raise ConfigurationError(
                "self_labelling needs an epoch before it and an epoch after it, but source_epochs "
                f"is {self._source_epochs} of {trainer._num_epochs}."
            )
        self._roles = cast(AdversarialTagger, trainer.model).roles
        if isinstance(self._roles, DomainRoleTagger):
            self._side, self._roles.side = self._roles.side, "source"
        if trainer._start_after_epochs_completed >= self._source_epochs:
            labelled = {
                s.id: s for file in self._folder.glob("*.jsonl") for s in srl_jsonl.read(file)
            }
            for field in map(field_of, _target_text(trainer)):
                field.sentence = labelled[field.number]

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        if epoch + 1 == self._source_epochs:
            lines = map(srl_jsonl.write, _label_target_text(trainer))
            self._folder.mkdir(exist_ok=True)
            (self._folder / f"{trainer._rank}.jsonl").write_text("".join(lines), encoding="utf-8")
            if isinstance(self._roles, DomainRoleTagger):
                self._roles.fork()
            trainer._metric_tracker.clear()
            trainer._metric_tracker._epoch_number = epoch + 1

    def on_end(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        if isinstance(self._roles, DomainRoleTagger):
            self._roles.side = self._side


def _target_text(trainer: GradientDescentTrainer) -> list[Instance]:
    """From the shortest sentence to the longest."""
    instances = trainer.data_loader.iter_instances()
    targets = (instance for instance in instances if sentence_of(instance).is_target_text)
    return sorted(targets, key=lambda i: (len(field_of(i)), field_of(i).number))


def _label_target_text(trainer: GradientDescentTrainer) -> Iterator[Sentence]:
    """Gives each target instance its labelled sentence, and yields those."""
    model = cast(AdversarialTagger, trainer.model).eval()
    labeller = labeller_of(model, trainer.data_loader.reader)  # type: ignore[attr-defined]
    fields = list(map(field_of, _target_text(trainer)))
    for field, sentence in zip(fields, labeller.label([f.sentence for f in fields]), strict=True):
        field.sentence = replace(sentence, id=field.number)
        yield field.sentence
