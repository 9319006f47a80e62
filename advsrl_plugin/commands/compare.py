"""`allennlp srl-compare`."""

import argparse
import sys
from pathlib import Path

from allennlp.commands.subcommand import Subcommand
from tqdm import tqdm

from advsrl.formats.files import drafted
from advsrl_plugin.commands.arguments import check_new_folder, exiting_on_bad_input
from advsrl_plugin.comparison.experiment import Experiment
from advsrl_plugin.comparison.logs import warnings_only
from advsrl_plugin.comparison.provenance import current_code
from advsrl_plugin.comparison.runner import run_all, settle_other_code
from advsrl_plugin.comparison.store import PREDICATES, SUMMARY, read_json, write_json
from advsrl_plugin.comparison.summary import markdown, summarise
from advsrl_plugin.comparison.survey import survey_all


@Subcommand.register("srl-compare")
class SrlCompare(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Train variants with several seeds, and compare them on named test sets."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("experiment", type=Path, help="a jsonnet file")
        command.add_argument("-s", "--serialization-dir", type=Path, required=True)
        command.add_argument(
            "--set",
            type=assignment,
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="a string argument of the experiment, such as a data path",
        )
        command.add_argument("--jobs", type=positive, default=1, help="runs at once")
        command.add_argument(
            "--other-code",
            choices=["refuse", "retrain", "mix"],
            default="refuse",
            help="what to do if other code or library versions made runs in the folder",
        )
        command.set_defaults(func=_run)
        return command


def assignment(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


@exiting_on_bad_input
@warnings_only("allennlp.common.params")  # it logs every parameter of every reader
def _run(args: argparse.Namespace) -> None:
    folder = args.serialization_dir
    experiment = Experiment.from_file(args.experiment, dict(args.set))
    jobs = experiment.jobs()
    if (folder / SUMMARY).exists():
        read_json(folder / SUMMARY)
    else:
        check_new_folder(folder)
    surveys = survey_all(experiment)
    settle_other_code(jobs, folder, current_code(args.include_package), args.other_code)
    folder.mkdir(parents=True, exist_ok=True)

    def update() -> str:
        summary = summarise(experiment, jobs, surveys, folder)
        write_json(folder / SUMMARY, summary, indent=2)
        with drafted(folder / "comparison.md") as draft:
            draft.write_text(text := markdown(summary, folder), encoding="utf-8")
        return text

    table, failures = update(), 0
    write_json(folder / PREDICATES, {"variants": {n: s.predicates for n, s in surveys.items()}})
    for job, failure in run_all(jobs, folder, args.jobs, args.include_package):
        if failure:
            tqdm.write(f"{job.variant} seed {job.seed} failed: {failure}", sys.stderr)
            failures += 1
        table = update()
    print(table)
    if failures:
        sys.exit(f"error: {failures} of {len(jobs)} runs failed; the same command tries them again")
