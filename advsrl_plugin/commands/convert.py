"""`allennlp srl-convert`."""

import argparse
import sys
from pathlib import Path

from allennlp.commands.subcommand import Subcommand

from advsrl.errors import InputError
from advsrl.formats import FORMATS, WRITABLE
from advsrl.formats.conversion import convert
from advsrl_plugin.commands.arguments import (
    check_output,
    exiting_on_bad_input,
    json_object,
    with_options,
)


@Subcommand.register("srl-convert")
class SrlConvert(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Rewrite a semantic role corpus in another format."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("input", help="a file, folder or glob")
        command.add_argument("output", type=Path, help="one file, gzipped if its name ends in .gz")
        command.add_argument("--from", dest="source", choices=FORMATS, required=True)
        command.add_argument("--to", dest="target", choices=WRITABLE, required=True)
        for side in ("from", "to"):
            command.add_argument(
                f"--{side}-options", type=json_object, default={}, help="the format's, as JSON"
            )
        command.add_argument("--encoding", help="the input's, if it is not UTF-8")
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
def _run(args: argparse.Namespace) -> None:
    source = with_options(FORMATS[args.source], args.from_options, args.encoding)
    if "encoding" in args.to_options:
        raise InputError("the output is always UTF-8, so --to-options takes no encoding")
    target = FORMATS[args.target].with_options(**args.to_options)
    check_output(args.output, source, args.input)
    losses = convert(source.read(args.input), target, args.output)
    for kind, (lost, total) in losses.items():
        print(f"warning: {args.target} cannot hold {lost} of {total} {kind}", file=sys.stderr)
