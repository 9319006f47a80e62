"""Keeps AllenNLP's own commands from destroying files, and from failing in silence.

A plugin cannot replace a stock command. But it is loaded after the command line is parsed and
before the command acts, so it can parse that line again, and refuse.
"""

import argparse
import atexit
import json
import logging
import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from allennlp.commands import find_learning_rate
from allennlp.commands.subcommand import Subcommand
from allennlp.common import Params
from allennlp.common.file_utils import open_compressed
from allennlp.common.params import parse_overrides, with_overrides

from advsrl.errors import InputError
from advsrl.formats import FORMATS
from advsrl.formats.files import decoded_lines, find_files, refuse_overwriting
from advsrl.loading import is_folder
from advsrl_plugin.archive_checks import checked_config
from advsrl_plugin.archived_configs import spelt_out
from advsrl_plugin.archives import config_of, download
from advsrl_plugin.devices import choose_device
from advsrl_plugin.predictors.input_lines import INPUT_LINES

_PATH_KEYS = (
    *("_data_path", "pretrained_file", "model_name", "teacher", "extends", "directory"),
    *("frames", "treebank", "pipeline", "vectors"),
)
"""How the keys of a config end under which it names what training reads."""

_find_learning_rate = find_learning_rate.find_learning_rate_model


def guard_this_process() -> None:
    program = Path(sys.argv[0]) if sys.argv else Path()
    is_allennlp = program.stem == "allennlp" or program.parts[-2:] == ("allennlp", "__main__.py")
    if is_allennlp and multiprocessing.parent_process() is None:
        try:
            check(sys.argv[1:])
        except (InputError, OSError) as error:
            sys.exit(f"error: {error}")
        atexit.register(_exit_if_lines_failed)
        _tell_of_bad_input_in_one_line()


def check(command_line: Sequence[str]) -> None:
    """Raises `InputError` if the stock command would lose a file, or end in a traceback."""
    checks = {
        "predict": _predict,
        "evaluate": _evaluate,
        "train": _train,
        "find-lr": _find_lr,
        "build-vocab": _build_vocab,
    }
    if command_line and (name := command_line[0]) in checks:
        parser = argparse.ArgumentParser("allennlp")
        Subcommand.by_name(name)().add_subparser(parser.add_subparsers())
        checks[name](parser.parse_known_args(command_line)[0])


def _predict(args: argparse.Namespace) -> None:
    inputs = _model_files(args)
    with suppress(ValueError, AttributeError):  # AllenNLP tells of these
        inputs += _existing_files(json.loads(args.predictor_args).get("rolesets"))
    if args.input_file != "-" and "://" not in args.input_file:
        inputs += find_files(args.input_file)
        if args.use_dataset_reader:
            inputs += _corpus_files(args, [args.input_file], reads=bool(args.output_file))
        else:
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
    inputs = _model_files(args)
    try:
        paths = json.loads(f"[{args.input_file}]")  # as AllenNLP does, for maps of domains
    except ValueError:
        paths = args.input_file.split(",")
    # The reader alone knows what a map such as {"held_out_of": ...} stands for.
    plain = [path for path in paths if isinstance(path, str) and "://" not in path]
    inputs += [*_existing_files(paths), *_corpus_files(args, plain, reads=False)]
    for outputs in filter(None, (args.output_file, args.predictions_output_file)):
        for output in outputs.split(","):
            refuse_overwriting(Path(output), inputs)


def _train(args: argparse.Namespace) -> None:
    folder = Path(args.serialization_dir).resolve()
    if args.force and folder.is_dir():
        for file in _training_files(args):
            if file.resolve().is_relative_to(folder):
                raise InputError(f"training reads this, and --force would delete {folder}", file)


def _find_lr(args: argparse.Namespace) -> None:
    _train(args)
    find_learning_rate.find_learning_rate_model = _find_learning_rate_on_a_working_device


def _find_learning_rate_on_a_working_device(
    params: Params, *arguments: Any, **options: Any
) -> None:
    """The stock command makes its trainer without `CheckedTraining`."""
    choose_device(params.params["trainer"])
    _find_learning_rate(params, *arguments, **options)


def _build_vocab(args: argparse.Namespace) -> None:
    if os.path.exists(args.output_path):
        refuse_overwriting(Path(args.output_path), _training_files(args))


def _training_files(args: argparse.Namespace) -> Iterator[Path]:
    if os.path.isfile(args.param_path):
        yield Path(args.param_path)
        config = Params.from_file(args.param_path, args.overrides).as_dict(quiet=True)
        yield from _existing_files(list(_named_paths(config)))


def _named_paths(config: Any) -> Iterator[Any]:
    if isinstance(config, dict):
        for key, value in config.items():
            yield from [value] if key.endswith(_PATH_KEYS) else _named_paths(value)


def _model_files(args: argparse.Namespace) -> list[Path]:
    name = args.archive_file
    if name.startswith("hf://"):  # AllenNLP's client has its own cache, and checks what it gets
        return []
    archive = download(name) if "://" in name else Path(name).expanduser()
    if is_folder(archive) or not archive.exists():
        advice = "`allennlp srl-archive` makes one of a shipped model or a model folder"
        raise InputError(f"expected a model.tar.gz; {advice}", name)
    checked_config(archive, name)
    # Of an unpacked archive, only these are read: a run's folder is a usual place for outputs.
    unpacked = [str(archive / part) for part in ("config.json", "*.th", "vocabulary")]
    return [archive, *_existing_files([unpacked, args.weights_file])]


def _corpus_files(args: argparse.Namespace, paths: list[Any], reads: bool) -> list[Path]:
    """All that the archive's reader opens. If it `reads` now, a fault costs no old output."""
    config = {} if args.archive_file.startswith("hf://") else config_of(args.archive_file)
    config = with_overrides(config, parse_overrides(args.overrides)) if config else config
    reader = config.get("validation_dataset_reader")
    if not reader or getattr(args, "dataset_reader_choice", None) == "train":
        reader = config.get("dataset_reader", {})
    if (name := spelt_out(reader).get("type")) not in FORMATS:
        return list(_existing_files(paths))
    layout = FORMATS[name].with_options(**spelt_out(reader).get("options") or {})
    if reads and all(file.is_file() for file in find_files(paths)):  # a pipe is read only once
        deque(layout.read(paths), maxlen=0)
    return [file for path in paths for file in layout.inputs(path)]


def _existing_files(paths: Any) -> Iterator[Path]:
    if isinstance(paths, str):
        with suppress(InputError):
            yield from find_files(paths)
    elif isinstance(paths, dict):
        yield from _existing_files([path for key, path in paths.items() if key != "type"])
    elif isinstance(paths, list | tuple):
        for path in paths:
            yield from _existing_files(path)


def _tell_of_bad_input_in_one_line() -> None:
    """A traceback would bury the file, line and cause. `train` logs what it does not catch."""
    usual = sys.excepthook

    def tell(kind: type[BaseException], error: BaseException, traceback: Any) -> None:
        if isinstance(error, InputError):
            print(f"error: {error}", file=sys.stderr)
        else:
            usual(kind, error, traceback)

    def shorten(record: logging.LogRecord) -> bool:
        if record.exc_info and isinstance(error := record.exc_info[1], InputError):
            record.msg, record.args, record.exc_info = "error: %s", (error,), None
        return True

    sys.excepthook = tell
    logging.getLogger().addFilter(shorten)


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
