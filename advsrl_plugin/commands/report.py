"""`allennlp srl-report`."""

import argparse
from pathlib import Path

from allennlp.commands.subcommand import Subcommand

from advsrl_plugin.commands.arguments import exiting_on_bad_input


@Subcommand.register("srl-report")
class SrlReport(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Analyse the runs of srl-compare, on one HTML page."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("folder", type=Path, help="the serialization dir of srl-compare")
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
def _run(args: argparse.Namespace) -> None:
    # Here, so that no other command waits for Matplotlib.
    from advsrl_plugin.comparison.report import write_report

    print(f"Wrote {write_report(args.folder)}, and its figures in {args.folder / 'figures'}")
