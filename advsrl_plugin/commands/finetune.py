"""`allennlp srl-finetune`."""

import argparse
from pathlib import Path

from allennlp.commands.subcommand import Subcommand
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.params import parse_overrides, with_overrides
from allennlp.data import DatasetReader

from advsrl.formats import FORMATS
from advsrl_plugin.commands.arguments import check_new_folder, exiting_on_bad_input
from advsrl_plugin.finetuning import Data, finetuning_config


@Subcommand.register("srl-finetune")
class SrlFinetune(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Train a semantic role model further, on labelled sentences or on raw text."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument(
            "model", help="a shipped model's name, a model folder, an archive or its URL"
        )
        command.add_argument("train", nargs="*", help="labelled files, folders or globs")
        command.add_argument("-s", "--serialization-dir", type=Path, required=True)
        command.add_argument("--dev", help="chooses the epoch and calibrates confidences")
        command.add_argument("--teacher", help="a stronger model, which labels --unlabelled")
        command.add_argument("--unlabelled", action="append", help="a file, folder or glob of text")
        readable = [name for name in FORMATS if name in DatasetReader.list_available()]
        command.add_argument("--format", choices=readable, help="by default the model's")
        command.add_argument("--epochs", type=int, default=5)
        command.add_argument("--rate", type=float, default=0.5, help="scales the learning rates")
        command.add_argument(
            "--transformer-rate",
            type=float,
            help="the same for a transformer: by default a tenth of --rate, or all with adapters",
        )
        command.add_argument("-o", "--overrides", default="", help="as in allennlp train")
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
def _run(args: argparse.Namespace) -> None:
    folder = args.serialization_dir
    check_new_folder(folder)
    data = Data(args.train, args.dev, args.format, args.teacher, args.unlabelled)
    config = finetuning_config(args.model, data, args.epochs, args.rate, args.transformer_rate)
    train_model(Params(with_overrides(config, parse_overrides(args.overrides))), folder)
