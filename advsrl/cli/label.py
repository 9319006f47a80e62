"""`advsrl label`."""

import logging
import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from typing import Any

from advsrl.bulk.inputs import Inputs
from advsrl.bulk.job import Job
from advsrl.bulk.machine import Machine
from advsrl.bulk.model import Model
from advsrl.bulk.outputs import FORMS
from advsrl.bulk.reading import KINDS, Reading
from advsrl.bulk.tasks import Workers
from advsrl.cli.arguments import add_model_options, at_least_one, json_object, model_of, names
from advsrl.cli.messages import ProgressBar
from advsrl.documents.kinds import opened, suffix_of
from advsrl.errors import InputError
from advsrl.formats import FORMATS, WRITABLE
from advsrl.formats.files import check_encoding, refuse_overwriting

logger = logging.getLogger(__name__)

SOME_FAILED = 1
"""The exit status if the output is complete but for lines or files that could not be labelled."""

_FORM_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".parquet": "parquet",
    ".html": "html",
    ".htm": "html",
    ".txt": "text",
}
_STDOUT = Path("/dev/stdout")


def add_to(commands: Any) -> None:
    summary = "label documents, tables, requests or a corpus"
    parser = commands.add_parser("label", help=summary, description=summary)
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a file, a folder, a glob, or - for standard input, which is the default",
    )
    add = parser.add_argument_group("input").add_argument
    add(
        "--from",
        dest="kind",
        choices=(*KINDS, *FORMATS),
        metavar="FORMAT",
        help=f"what the inputs are, if their suffixes do not say: {', '.join(KINDS)}; or a "
        f"corpus, whose predicates are kept: {', '.join(FORMATS)}",
    )
    add("--from-options", type=json_object, default={}, metavar="JSON", help="for a corpus format")
    add("--column", metavar="NAME", help="the column of a table, or the JSON key, with the text")
    add("--keep", type=names, metavar="A,B", help="carry only these other columns along")
    add("--encoding", default="utf-8", metavar="NAME", help="of text files; by default utf-8")
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", type=Path, metavar="OUT", help="by default, standard output")
    add(
        "--to",
        choices=FORMS,
        metavar="FORMAT",
        help="what to write, if OUT's suffix does not say: jsonl for answers, csv or parquet for "
        f"events, html or text to read; or a corpus: {', '.join(WRITABLE)}",
    )
    add("-q", "--quiet", action="store_true", help="show no progress")
    add_model_options(parser)
    large = parser.add_argument_group("large jobs")
    large.add_argument("--restart", action="store_true", help="discard an unfinished job for OUT")
    add = large.add_mutually_exclusive_group().add_argument
    add("--processes", type=at_least_one, metavar="N", help="by default, enough to use all cores")
    add("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    if not options.inputs and sys.stdin.isatty():
        raise InputError("name a file or a folder to label, or - to type a text")
    if options.from_options and options.kind not in FORMATS:
        raise InputError("--from-options is for a corpus, whose format --from names")
    encoding = check_encoding(options.encoding)
    reading = Reading(options.kind, encoding, options.column, options.keep, options.from_options)
    inputs, model = Inputs(options.inputs or ["-"], reading), model_of(options)
    path = _STDOUT if options.output in (None, Path("-")) else options.output
    _check_output(path, [*inputs.paths, *model.files()])
    on_terminal = path == _STDOUT and sys.stdout.isatty()
    form = options.to or _form_of(path, on_terminal)
    if on_terminal and form == "parquet":
        raise InputError("Parquet is not text; name a file for it with -o")
    job = Job(inputs, model, form, title=", ".join(options.inputs[:3]) or "advsrl")
    with (
        closing(_workers(options, model)) as workers,
        closing(ProgressBar(inputs.size(), hidden=options.quiet or on_terminal)) as watch,
    ):
        if path == _STDOUT:
            job.stream(workers, sys.stdout.buffer, watch)
        elif path.exists() and not path.is_file():  # a pipe or a device
            with opened(path, "wb") as file:
                job.stream(workers, file, watch)
        else:
            job.save(workers, path, watch, options.restart)
    done = job.progress.job
    if done.failures > 1:
        logger.warning("%s lines, files or pages could not be labelled", f"{done.failures:,}")
    return SOME_FAILED if done.failures else 0


def _check_output(path: Path, inputs: list[Path]) -> None:
    refuse_overwriting(path, inputs)
    if path.is_dir():
        raise InputError("this is a folder; name a file to write", path)
    if not path.exists() and not path.resolve().parent.is_dir():
        raise InputError("expected a name in a folder that exists", path)


def _form_of(path: Path, on_terminal: bool) -> str:
    if not (suffix := suffix_of(path)):
        return "text" if on_terminal else "jsonl"
    if suffix not in _FORM_OF_SUFFIX:
        known = ", ".join(_FORM_OF_SUFFIX)
        raise InputError(f"its suffix is none of {known}; say what to write with --to", path)
    return _FORM_OF_SUFFIX[suffix]


def _workers(options: Namespace, model: Model) -> Workers:
    if options.dask:
        from advsrl.bulk.cluster import Cluster

        return Cluster(model, options.dask, options.threads)
    return Machine(model, options.processes, options.threads)
