"""`advsrl serve`."""

from argparse import ArgumentTypeError, Namespace
from typing import Any

from advsrl.cli.arguments import add_model_options, model_of


def add_to(commands: Any) -> None:
    summary = "label over HTTP, with a page to paste text into"
    parser = commands.add_parser("serve", help=summary, description=summary)
    parser.add_argument("--host", default="127.0.0.1", help="by default, this machine alone")
    parser.add_argument("--port", type=_port, default=8000, metavar="P", help="by default 8000")
    add_model_options(parser)
    parser.set_defaults(run=run)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"expected a number up to 65535, found {text!r}")
    return int(text)


def run(options: Namespace) -> int:
    from advsrl.server import serve  # `label` should not wait for FastAPI

    serve(model_of(options).load(options.threads), options.host, options.port)
    return 0
