"""What is checked before training starts."""

import logging
from collections import Counter
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from advsrl.annotation import Sentence
from advsrl.bio import JOINER
from advsrl.roles import long_role
from advsrl_plugin.data.sentence_field import SentenceField, sentence_of
from advsrl_plugin.devices import choose_device
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger

logger = logging.getLogger(__name__)

_MOST_SHARED = 0.9
"""The share of dev's sentences that may also be in the training data. Corpora repeat short ones."""
_MOST_UNKNOWN = 0.3
"""The share of dev's arguments whose role training may lack."""


class CheckedTraining(TrainModel):
    """Stock training, which first chooses a device that works, and refuses unusable dev data."""

    @classmethod
    def from_params(cls, params: Params, *arguments: Any, **extras: Any) -> Any:
        trainer = params.params["trainer"]
        if trainer.get("num_epochs", 1) < 1:
            raise ConfigurationError(f"epochs must be at least 1, found {trainer['num_epochs']}")
        _replace_toy_dev(params.params)
        choose_device(trainer)
        job: Any = super().from_params(params, *arguments, **extras)
        dev_loader = job.trainer._validation_data_loader
        if isinstance(job.model, AdversarialTagger) and dev_loader is not None:
            dev = _labelled(dev_loader)
            _refuse_shared(_labelled(job.trainer.data_loader), dev)
            _refuse_unknown_roles(job.model, dev)
        return job


TrainModel.register("checked", constructor="from_partial_objects")(CheckedTraining)


def _labelled(loader: Any) -> list[Sentence]:
    instances = (
        i for i in loader.iter_instances() if isinstance(i.get("annotation"), SentenceField)
    )
    return [sentence for sentence in map(sentence_of, instances) if sentence.is_labelled]


def _replace_toy_dev(config: dict[str, Any]) -> None:
    """An override of the training data alone leaves the fixtures as dev data."""
    owner, key = config, "train_data_path"
    while isinstance(owner[key], dict) and "labelled" in owner[key]:
        owner, key = owner[key], "labelled"
    dev, train = config.get("validation_data_path"), owner[key]
    if str(dev).startswith("fixtures/") and train and "fixtures/" not in str(train):
        logger.warning("In place of the toy corpus %s, a tenth of the training data is dev.", dev)
        owner[key], config["validation_data_path"] = {"rest_of": train}, {"held_out_of": train}


def _refuse_shared(train: list[Sentence], dev: list[Sentence]) -> None:
    if not dev:
        raise ConfigurationError(
            "The dev data has no labelled sentence. If it is held out, the training data is too "
            "small for that: name other dev data, or give dev=null."
        )
    known = {sentence.words for sentence in train}
    if (shared := sum(sentence.words in known for sentence in dev)) > _MOST_SHARED * len(dev):
        raise ConfigurationError(
            f"{shared} of the {len(dev)} dev sentences are training sentences, which cannot "
            "choose an epoch or calibrate. Leave dev out, and a part of train is held out."
        )


def _refuse_unknown_roles(model: AdversarialTagger, dev: list[Sentence]) -> None:
    known = {long_role(role) for tag in model.roles.tags for role in tag[2:].split(JOINER)}
    roles = Counter(a.role for s in dev for p in s.predicates or () for a in p.arguments or ())
    unknown = Counter({role: n for role, n in roles.items() if long_role(role) not in known})
    if unknown.total() > _MOST_UNKNOWN * roles.total():
        examples = ", ".join(f"{role} ({n} times)" for role, n in unknown.most_common(5))
        raise ConfigurationError(
            f"{unknown.total()} of the {roles.total()} dev arguments have a role that the training "
            f"data lacks, such as {examples}. Training has {', '.join(sorted(known - {''})[:8])}."
        )
