"""The config that trains a model further."""

import re
from typing import NamedTuple

from allennlp.common import Params
from allennlp.common.params import remove_keys_from_params

from advsrl.errors import InputError
from advsrl.formats import FORMATS
from advsrl.formats.files import DataPath, find_files
from advsrl.formats.json_checks import Json
from advsrl.loading import locate
from advsrl_plugin.archived_configs import spelt_out, without_adaptation, without_data
from advsrl_plugin.archives import config_of

_TRANSFORMER = "embedder.token_embedder_transformer."
"""How the names of its weights start."""
_TRANSFORMER_SHARE = 0.1
"""Of the rate. At the whole rate, a few hundred sentences undo more than they teach."""


class Data(NamedTuple):
    train: DataPath | None
    dev: DataPath | None
    format: str | None
    """By default the one that the model was trained on."""
    teacher: str | None
    unlabelled: DataPath | None


def finetuning_config(
    model: str, data: Data, epochs: int, rate: float, transformer_rate: float | None = None
) -> Json:
    """The rates scale those that the model was trained with."""
    if epochs < 1 or min(rate, transformer_rate or 0) < 0:
        raise InputError("--epochs must be at least 1, and a rate cannot be negative")
    params = Params(config_of(model))
    remove_keys_from_params(params)  # those that name pretrained weights, which the model has
    config = without_data(without_adaptation(params.as_dict(quiet=True))) | {"type": "checked"}
    _read_new_data(config, data)
    _start_from(config, str(locate(model).absolute()), epochs)
    _scale_rates(config, rate, transformer_rate)
    return config


def _read_new_data(config: Json, data: Data) -> None:
    if bool(data.teacher) != bool(data.unlabelled) or not (data.train or data.teacher):
        raise InputError("give labelled data, or both --teacher and --unlabelled, or all three")
    config |= {"train_data_path": data.train, "validation_data_path": data.dev}
    reader = config["dataset_reader"]
    if data.format not in (None, reader["type"]):
        reader |= {"type": data.format, "options": None}
    reader["teacher"] = data.teacher
    for path in filter(None, (data.train, data.dev)):
        _check_data(path, reader, config["model"].get("task", "spans"))
    if data.teacher and data.unlabelled:
        locate(data.teacher)
        find_files(data.unlabelled)
        config["train_data_path"] = {"labelled": data.train or None, "taught": data.unlabelled}


def _check_data(path: DataPath, reader: Json, task: str) -> None:
    """Fails now, before the output folder is in use."""
    name = reader["type"]
    layout = FORMATS[name].with_options(**reader.get("options") or {})
    if layout.task not in (None, task):
        raise InputError(f"the model labels {task}, and {name} holds {layout.task}")
    try:
        labelled = sum(sentence.is_labelled for sentence in layout.read(path))
    except InputError as error:
        raise InputError(f"{error} (read as {name}; --format names another)") from None
    if not labelled:
        raise InputError(f"there is no labelled predicate in {path}")


def _start_from(config: Json, model: str, epochs: int) -> None:
    config["model"]["pretrained_file"] = model
    old = config.get("vocabulary", {})
    kept = {key: old[key] for key in ("min_count", "syntax") if key in old}
    config["vocabulary"] = {"type": "fitted", "extends": model, **kept}
    config["datasets_for_vocab_creation"] = ["train"]
    trainer = config["trainer"]
    trainer["num_epochs"] = epochs
    trainer["checkpointer"] = (trainer.get("checkpointer") or {}) | {"type": "last_whole"}


def _scale_rates(config: Json, rate: float, transformer_rate: float | None) -> None:
    """The transformer's rate is that of a parameter group which has the embedder."""
    if transformer_rate is None:
        embedders = config["model"]["embedder"]["token_embedders"].values()
        has_adapters = any(spelt_out(embedder).get("adapters") for embedder in embedders)
        transformer_rate = rate if has_adapters else rate * _TRANSFORMER_SHARE
    optimizer = spelt_out(config["trainer"]["optimizer"])
    for patterns, options in [((), optimizer), *(optimizer.get("parameter_groups") or ())]:
        if "lr" in options:
            is_transformer = any(re.search(pattern, _TRANSFORMER) for pattern in patterns)
            options["lr"] *= transformer_rate if is_transformer else rate
