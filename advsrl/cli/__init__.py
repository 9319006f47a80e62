"""The `advsrl` command."""

import os
import sys
from collections.abc import Sequence

from advsrl.errors import InputError

INTERRUPTED, STOPPED, READER_GONE = 130, 2, 141
"""Exit statuses. A shell gives 130 for Ctrl-C, and 141 for a pipe that nobody reads."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status. What a user can mend is one line."""
    try:
        return _run(arguments)
    except KeyboardInterrupt as error:
        return _stop("interrupted", error, INTERRUPTED)
    except (ImportError, RuntimeError) as error:
        # Ctrl-C becomes one of these while a compiled library starts.
        if not isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            raise
        return _stop("interrupted", error, INTERRUPTED)
    except BrokenPipeError:  # as in `advsrl label ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_GONE
    except OSError as error:
        cause = error.strerror or str(error)
        return _stop(f"{error.filename}: {cause}" if error.filename else cause, error, STOPPED)
    except InputError as error:
        return _stop(str(error), error, STOPPED)


def _run(arguments: Sequence[str] | None) -> int:
    # Here, so that Ctrl-C during these imports is caught too.
    import logging

    from advsrl.cli import label, serve
    from advsrl.cli.arguments import Parser
    from advsrl.cli.messages import shown

    parser = Parser(prog="advsrl", description="Finds who did what to whom in text.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    label.add_to(commands)
    serve.add_to(commands)
    options = parser.parse_args(arguments)
    with shown(logging.WARNING if getattr(options, "quiet", False) else logging.INFO):
        return options.run(options)


def _stop(cause: str, error: BaseException, status: int) -> int:
    print("advsrl:", "; ".join([cause, *getattr(error, "__notes__", ())]), file=sys.stderr)
    return status
