"""`allennlp srl-view`."""

import argparse
from pathlib import Path

from allennlp.commands.subcommand import Subcommand

from advsrl.formats import FORMATS
from advsrl.pages.corpus_view import write_view
from advsrl.scoring.corpora import paired
from advsrl_plugin.commands.arguments import (
    check_output,
    exiting_on_bad_input,
    json_object,
    with_options,
)


@Subcommand.register("srl-view")
class SrlView(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Show a semantic role corpus or prediction as one HTML page."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("input", help="a file, folder or glob")
        command.add_argument("output", type=Path, help="the page to write")
        command.add_argument("--format", choices=FORMATS, default="srl_jsonl")
        command.add_argument("--options", type=json_object, default={}, help="the format's")
        command.add_argument("--predicted", help="a prediction for the same sentences")
        command.add_argument("--predicted-format", choices=FORMATS, default="srl_jsonl")
        command.add_argument("--encoding", help="of both inputs, if it is not UTF-8")
        command.add_argument("--predicted-encoding", help="if it is another one")
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
def _run(args: argparse.Namespace) -> None:
    layout = with_options(FORMATS[args.format], args.options, args.encoding)
    check_output(args.output, layout, args.input)
    sentences, title = layout.read(args.input), Path(args.input).name
    if args.predicted is None:
        write_view(((s, None) for s in sentences), args.output, title, compares=False)
    else:
        encoding = args.predicted_encoding or args.encoding
        predicted = with_options(FORMATS[args.predicted_format], {}, encoding)
        check_output(args.output, predicted, args.predicted)
        pairs = paired(sentences, predicted.read(args.predicted))
        write_view(pairs, args.output, f"{title} and {Path(args.predicted).name}", compares=True)
