"""`allennlp srl-finetune`."""

import argparse
from pathlib import Path
from typing import Any

from allennlp.commands.subcommand import Subcommand
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.params import parse_overrides, remove_keys_from_params, with_overrides
from allennlp.data import DatasetReader

from advsrl_plugin.commands.arguments import check_new_folder, exiting_on_bad_input
from advsrl_plugin.errors import InputError
from advsrl_plugin.formats import FORMATS
from advsrl_plugin.formats.archives import checked_config
from advsrl_plugin.formats.files import DataPath

_ADAPTATION = ("adversary_schedule", "discriminator_step", "self_labelling")


@Subcommand.register("srl-finetune")
class SrlFinetune(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Train a semantic role model further, on labelled sentences of your own."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("archive", type=Path, help="a model.tar.gz")
        command.add_argument("train", nargs="+", help="files, folders or globs")
        command.add_argument("-s", "--serialization-dir", type=Path, required=True)
        command.add_argument("--dev", help="chooses the epoch and calibrates confidences")
        readable = [name for name in FORMATS if name in DatasetReader.list_available()]
        command.add_argument("--format", choices=readable, help="by default the archive's")
        command.add_argument("--epochs", type=int, default=5)
        command.add_argument("--rate", type=float, default=0.5, help="scales the learning rates")
        command.add_argument("-o", "--overrides", default="", help="as in allennlp train")
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
def _run(args: argparse.Namespace) -> None:
    folder = args.serialization_dir
    check_new_folder(folder)
    config = _config_of(args.archive)
    _read_own_data(config, args)
    _start_from_archive(config, args)
    train_model(Params(with_overrides(config, parse_overrides(args.overrides))), folder)


def _config_of(archive: Path) -> dict[str, Any]:
    """Without what names pretrained weights, which the archive has."""
    params = Params(checked_config(archive))
    remove_keys_from_params(params)
    return params.as_dict(quiet=True)


def _read_own_data(config: dict[str, Any], args: argparse.Namespace) -> None:
    for key in ("validation_dataset_reader", "test_data_path", "evaluate_on_test"):
        config.pop(key, None)
    config |= {"train_data_path": args.train, "validation_data_path": args.dev}
    reader = config["dataset_reader"]
    if args.format not in (None, reader["type"]):
        reader |= {"type": args.format, "options": None}
    reader["frames"] = None  # their facts are in the archive's lexicon
    for path in filter(None, (args.train, args.dev)):
        _check_data(path, reader, config["model"].get("task", "spans"))


def _check_data(path: DataPath, reader: dict[str, Any], task: str) -> None:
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


def _start_from_archive(config: dict[str, Any], args: argparse.Namespace) -> None:
    """With target labels at hand, the parts that adapt without them are left out."""
    model, trainer = config["model"], config["trainer"]
    config.pop("distributed", None)
    trainer.pop("cuda_device", None)
    model["pretrained_file"] = archive = str(args.archive.absolute())
    min_count = config.get("vocabulary", {}).get("min_count")
    config["vocabulary"] = {"type": "fitted", "extends": archive, "min_count": min_count}
    config["datasets_for_vocab_creation"] = ["train"]
    model |= {"adversary": None, "domains": None}
    if (model.get("roles") or {}).get("type") == "per_domain":
        model["roles"]["side"] = "source"
    callbacks = trainer.get("callbacks") or ()
    trainer["callbacks"] = [c for c in callbacks if _spelt_out(c)["type"] not in _ADAPTATION]
    trainer["num_epochs"] = args.epochs
    optimizer = _spelt_out(trainer["optimizer"])
    for options in (optimizer, *(group[1] for group in optimizer.get("parameter_groups") or ())):
        if "lr" in options:
            options["lr"] *= args.rate


def _spelt_out(component: str | dict[str, Any]) -> dict[str, Any]:
    return {"type": component} if isinstance(component, str) else component
