"""What the subcommands share."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import Any

from advsrl_plugin.errors import InputError


def json_object(text: str) -> dict[str, Any]:
    """An `argparse` type for a format's options."""
    options = json.loads(text)
    if not isinstance(options, dict):
        raise ValueError(text)
    return options


def exiting_on_bad_input(run: Callable[[argparse.Namespace], None]) -> Callable:
    """`run`, with one line in place of a traceback where the user's files are at fault."""

    def guarded(args: argparse.Namespace) -> None:
        try:
            run(args)
        except (InputError, OSError) as error:
            sys.exit(f"error: {error}")

    return guarded
