"""`allennlp srl-report`."""

import argparse
from pathlib import Path

from allennlp.commands.subcommand import Subcommand

from advsrl_plugin.commands.arguments import exiting_on_bad_input
from advsrl_plugin.comparison.logs import warnings_only


@Subcommand.register("srl-report")
class SrlReport(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Analyse the runs of srl-compare, on one HTML page."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("folder", type=Path, help="the serialization dir of srl-compare")
        command.add_argument(
            "--gap-from",
            metavar="TEST",
            help="the test set that the others' gaps are measured from; by default the easiest",
        )
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
@warnings_only("fontTools")  # it logs every step of embedding a font in a PDF
def _run(args: argparse.Namespace) -> None:
    # Here, so that no other command waits for Matplotlib.
    from advsrl_plugin.comparison.report import write_report

    page = write_report(args.folder, args.gap_from)
    print(f"Wrote {page}, with its files in {args.folder / 'figures'} and {args.folder / 'tables'}")
