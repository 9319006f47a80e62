"""What the subcommands share."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from advsrl.errors import InputError
from advsrl.formats.files import check_encoding, refuse_overwriting
from advsrl.formats.format import Format


def json_object(text: str) -> dict[str, Any]:
    """An `argparse` type for a format's options."""
    options = json.loads(text)
    if not isinstance(options, dict):
        raise ValueError(text)
    return options


def with_options(layout: Format, options: dict[str, Any], encoding: str | None) -> Format:
    """`layout` with its `options`, and with the `encoding` unless they name one."""
    given = {} if encoding is None else {"encoding": check_encoding(encoding)}
    return layout.with_options(**given | options)


def check_output(output: Path, layout: Format, source: str) -> None:
    """Refuses an output file that cannot be written, or that is read from `source`."""
    refuse_overwriting(output, layout.inputs(source))
    if output.is_dir() or not output.parent.is_dir():
        raise InputError("expected the name of a file in a folder that exists", output)


def check_new_folder(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError("expected a new or empty folder", folder)


def exiting_on_bad_input(run: Callable[[argparse.Namespace], None]) -> Callable:
    """`run`, with one line in place of a traceback where the user's files are at fault."""

    def guarded(args: argparse.Namespace) -> None:
        try:
            run(args)
        except (InputError, OSError) as error:
            sys.exit(f"error: {error}")

    return guarded
