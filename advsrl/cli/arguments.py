"""Parsing the command line, and the options that choose a model."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict
from typing import NoReturn

from advsrl.bulk.model import Model
from advsrl.decoding import Constraints
from advsrl.errors import InputError
from advsrl.formats.json_checks import Json, parse_line

_CONSTRAINTS = list(asdict(Constraints()))


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1 up, found {text!r}")
    return int(text)


def json_object(text: str) -> Json:
    try:
        return parse_line(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def names(text: str) -> list[str]:
    return [name for part in text.split(",") if (name := part.strip())]


def _constraints(text: str) -> dict[str, bool]:
    chosen = {name.removeprefix("no-"): not name.startswith("no-") for name in names(text)}
    if unknown := chosen.keys() - _CONSTRAINTS:
        raise ArgumentTypeError(f"{min(unknown)!r} is none of {', '.join(_CONSTRAINTS)}")
    return chosen


def add_model_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model").add_argument
    add(
        "-m",
        "--model",
        default="small",
        metavar="M",
        help="small (the default) or large, a model folder, an archive, or an hf:// name",
    )
    add("--verbs-only", action="store_true", help="leave out nouns and adjectives as predicates")
    add("--min-confidence", type=float, metavar="P", help="leave out less likely arguments")
    add("--delta", type=float, metavar="D", help="-1 to 1: a higher value favours precision")
    add(
        "--constraints",
        type=_constraints,
        metavar="A,no-B",
        help=f"turn on, or with no- turn off, any of {', '.join(_CONSTRAINTS)}",
    )
    add("--rolesets", metavar="PATH", help="PropBank's frame files, for a description of each role")
    add("--threads", type=at_least_one, metavar="N", help="the cores that each process uses")
    add("--cuda-device", type=int, default=-1, metavar="N", help="run on this GPU, through torch")


def model_of(options: Namespace) -> Model:
    keys = ("delta", "min_confidence", "constraints", "verbs_only", "rolesets")
    given = {key: value for key in keys if (value := getattr(options, key)) is not None}
    return Model.named(options.model, options.cuda_device, **given)
