"""Keeps AllenNLP's own commands from destroying files, and from failing in silence.

A plugin cannot replace a stock command. But it is loaded after the command line is parsed and
before the command acts, so it can parse that line again, and refuse.
"""

import argparse
import atexit
import logging
import multiprocessing
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from allennlp.commands.subcommand import Subcommand
from allennlp.common import Params
from allennlp.common.file_utils import open_compressed

from advsrl.errors import InputError
from advsrl.formats.files import decoded_lines, find_files, refuse_overwriting
from advsrl.loading import is_folder
from advsrl_plugin.archive_checks import checked_config
from advsrl_plugin.archives import download
from advsrl_plugin.predictors.input_lines import INPUT_LINES


def guard_this_process() -> None:
    program = Path(sys.argv[0]) if sys.argv else Path()
    is_allennlp = program.stem == "allennlp" or program.parts[-2:] == ("allennlp", "__main__.py")
    if is_allennlp and multiprocessing.parent_process() is None:
        try:
            check(sys.argv[1:])
        except (InputError, OSError) as error:
            sys.exit(f"error: {error}")
        atexit.register(_exit_if_lines_failed)


def check(command_line: Sequence[str]) -> None:
    """Raises `InputError` if the stock command would lose a file, or end in a traceback."""
    checks = {
        "predict": _predict,
        "evaluate": _evaluate,
        "train": _train,
        "build-vocab": _build_vocab,
    }
    if command_line and (name := command_line[0]) in checks:
        parser = argparse.ArgumentParser("allennlp")
        Subcommand.by_name(name)().add_subparser(parser.add_subparsers())
        checks[name](parser.parse_known_args(command_line)[0])


def _predict(args: argparse.Namespace) -> None:
    inputs = _model_files(args)
    if args.input_file != "-" and "://" not in args.input_file:
        inputs += find_files(args.input_file)
        if not args.use_dataset_reader:
            _scan(Path(args.input_file))
    elif args.input_file == "-":
        sys.stdin.reconfigure(errors="surrogateescape")  # type: ignore[union-attr]
    if args.output_file:
        refuse_overwriting(Path(args.output_file), inputs)


def _scan(path: Path) -> None:
    """AllenNLP skips blank lines, so the predictor could not count lines by itself."""
    if path.is_dir() or not path.exists():
        raise InputError("expected one file; `advsrl label` takes folders and globs", path)
    if not path.is_file():  # a pipe can be read only once
        return
    with open_compressed(path, "rb", encoding=None) as file:
        lines = enumerate(decoded_lines(file, path, "utf-8"), 1)
        INPUT_LINES.start(path, {number for number, line in lines if _is_blank(line)})


def _is_blank(line: str | InputError) -> bool:
    if isinstance(line, InputError):
        raise line
    return line.isspace()


def _evaluate(args: argparse.Namespace) -> None:
    inputs = _model_files(args) + list(_existing_files(args.input_file.split(",")))
    for outputs in filter(None, (args.output_file, args.predictions_output_file)):
        for output in outputs.split(","):
            refuse_overwriting(Path(output), inputs)


def _train(args: argparse.Namespace) -> None:
    folder = Path(args.serialization_dir).resolve()
    if args.force and folder.is_dir() and os.path.isfile(args.param_path):
        config = Params.from_file(args.param_path, args.overrides).as_dict(quiet=True)
        paths = [path for key, path in config.items() if key.endswith("_data_path")]
        starts = (
            config.get("model", {}).get("pretrained_file"),
            config.get("dataset_reader", {}).get("teacher"),
        )
        for file in _existing_files([args.param_path, paths, starts]):
            if file.resolve().is_relative_to(folder):
                raise InputError(f"training reads this, and --force would delete {folder}", file)


def _build_vocab(args: argparse.Namespace) -> None:
    refuse_overwriting(Path(args.output_path), _existing_files(args.param_path))


def _model_files(args: argparse.Namespace) -> list[Path]:
    name = args.archive_file
    if name.startswith("hf://"):  # AllenNLP's client has its own cache, and checks what it gets
        return []
    archive = download(name) if "://" in name else Path(name).expanduser()
    if is_folder(archive) or not archive.exists():
        advice = "`allennlp srl-archive` makes one of a shipped model or a model folder"
        raise InputError(f"expected a model.tar.gz; {advice}", name)
    checked_config(archive, name)
    return [archive, *_existing_files(args.weights_file)]


def _existing_files(paths: Any) -> Iterator[Path]:
    if isinstance(paths, str):
        with suppress(InputError):
            yield from find_files(paths)
    elif isinstance(paths, dict | list | tuple):
        for path in paths.values() if isinstance(paths, dict) else paths:
            yield from _existing_files(path)


def _exit_if_lines_failed() -> None:
    """Stock `predict` always exits with 0, and only `os._exit` can change that this late."""
    if INPUT_LINES.failed:
        print(
            f"error: {INPUT_LINES.failed} of {INPUT_LINES.read} lines got no labels",
            file=sys.stderr,
        )
        logging.shutdown()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(1)
