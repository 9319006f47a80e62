"""What is learnt from an experiment's data before any training."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from allennlp.common.checks import ConfigurationError

from advsrl.errors import InputError
from advsrl.formats.files import DataPath
from advsrl.formats.json_checks import Json
from advsrl_plugin.comparison import overlap
from advsrl_plugin.comparison.experiment import Experiment
from advsrl_plugin.comparison.gap import predicate_name
from advsrl_plugin.comparison.sources import evaluation_sentences, training_sentences

_DECIDE_THE_DATA = (
    "dataset_reader",
    "validation_dataset_reader",
    "train_data_path",
    "validation_data_path",
)


class Survey(NamedTuple):
    overlap: dict[str, Json]
    """For each test set."""
    predicates: Counter[str]
    """How often the labelled training data has each."""


def survey_all(experiment: Experiment) -> dict[str, Survey]:
    """For each variant. Raises `InputError` if one would be tested on what it has read."""
    surveys, by_data = {}, {}
    for name, config in experiment.variants.items():
        data = json.dumps([config.get(key) for key in _DECIDE_THE_DATA])
        if data not in by_data:
            try:
                by_data[data] = _survey(config, experiment.tests)
            except ConfigurationError as error:
                raise InputError(f"the variant {name}: {error}") from None
        surveys[name] = by_data[data]
        for test, counts in surveys[name].overlap.items():
            if overlap.is_too_much(counts) and test not in experiment.allow_overlap:
                raise InputError(
                    f"{overlap.describe(counts, test)} of {name}, and the limit is"
                    f" {overlap.MOST_SHARED:.0%}. This is the first of them. Take them out of that"
                    f" data, or if you mean it, add allow_overlap: [{test!r}] to the experiment",
                    counts["first_shared"],
                )
    return surveys


def _survey(config: Json, tests: Mapping[str, DataPath]) -> Survey:
    known: dict[str, set[str]] = defaultdict(set)
    predicates: Counter[str] = Counter()
    for source, sentence in training_sentences(config):
        known[source].add(overlap.key_of(sentence))
        if source == "training":
            predicates.update(predicate_name(sentence, p) for p in sentence.predicates or ())
    if dev := config.get("validation_data_path"):
        known["dev"].update(map(overlap.key_of, evaluation_sentences(config, dev)))
    shared = {}
    for name, path in tests.items():
        sentences = list(evaluation_sentences(config, path))
        if not any(sentence.is_labelled for sentence in sentences):
            raise InputError(f"the test set {name!r} has no labelled predicates", str(path))
        shared[name] = overlap.count_shared(sentences, known)
    return Survey(shared, predicates)
