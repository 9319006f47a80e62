"""The config that trains an archive's model further."""

from pathlib import Path

from allennlp.common import Params
from allennlp.common.params import remove_keys_from_params

from advsrl.errors import InputError
from advsrl.formats import FORMATS
from advsrl.formats.files import DataPath
from advsrl.formats.json_checks import Json
from advsrl_plugin.archive_checks import checked_config

_ADAPTATION = ("adversary_schedule", "discriminator_step", "mean_teacher", "self_labelling")


def finetuning_config(
    archive: Path,
    train: DataPath,
    dev: DataPath | None,
    format: str | None,
    epochs: int,
    rate: float,
) -> Json:
    """`format` is by default the archive's, and `rate` scales its learning rates."""
    config = _config_of(archive)
    _read_own_data(config, train, dev, format)
    _start_from_archive(config, str(archive.absolute()), epochs, rate)
    return config


def _config_of(archive: Path) -> Json:
    """Without what names pretrained weights, which the archive has."""
    params = Params(checked_config(archive))
    remove_keys_from_params(params)
    return params.as_dict(quiet=True)


def _read_own_data(config: Json, train: DataPath, dev: DataPath | None, format: str | None) -> None:
    for key in ("validation_dataset_reader", "test_data_path", "evaluate_on_test"):
        config.pop(key, None)
    config |= {"train_data_path": train, "validation_data_path": dev}
    reader = config["dataset_reader"]
    if format not in (None, reader["type"]):
        reader |= {"type": format, "options": None}
    reader["frames"] = None  # their facts are in the archive's lexicon
    for path in filter(None, (train, dev)):
        _check_data(path, reader, config["model"].get("task", "spans"))


def _check_data(path: DataPath, reader: Json, task: str) -> None:
    """Fails now, before the output folder is in use."""
    name = reader["type"]
    layout = FORMATS[name].with_options(**reader.get("options") or {})
    if layout.task not in (None, task):
        raise InputError(f"the archive labels {task}, and {name} holds {layout.task}")
    try:
        labelled = sum(sentence.is_labelled for sentence in layout.read(path))
    except InputError as error:
        raise InputError(f"{error} (read as {name}; --format names another)") from None
    if not labelled:
        raise InputError(f"there is no labelled predicate in {path}")


def _start_from_archive(config: Json, archive: str, epochs: int, rate: float) -> None:
    """With target labels at hand, the parts that adapt without them are left out."""
    model, trainer = config["model"], config["trainer"]
    config.pop("distributed", None)
    trainer.pop("cuda_device", None)
    model["pretrained_file"] = archive
    old = config.get("vocabulary", {})
    kept = {key: old[key] for key in ("min_count", "syntax") if key in old}
    config["vocabulary"] = {"type": "fitted", "extends": archive, **kept}
    config["datasets_for_vocab_creation"] = ["train"]
    model |= {"adversary": None, "domains": None}
    if (model.get("roles") or {}).get("type") == "per_domain":
        model["roles"]["side"] = "source"
    callbacks = trainer.get("callbacks") or ()
    trainer["callbacks"] = [c for c in callbacks if _spelt_out(c)["type"] not in _ADAPTATION]
    trainer["num_epochs"] = epochs
    optimizer = _spelt_out(trainer["optimizer"])
    for options in (optimizer, *(group[1] for group in optimizer.get("parameter_groups") or ())):
        if "lr" in options:
            options["lr"] *= rate


def _spelt_out(component: str | Json) -> Json:
    return {"type": component} if isinstance(component, str) else component
