"""`allennlp srl-score`."""

import argparse
import json
from dataclasses import asdict

from allennlp.commands.subcommand import Subcommand

from advsrl.errors import InputError
from advsrl.formats import FORMATS
from advsrl.scoring import SCORERS
from advsrl.scoring.corpora import score_corpora
from advsrl.scoring.counts import Counts
from advsrl_plugin.commands.arguments import exiting_on_bad_input, json_object, with_options

# Scoring needs no words, so conll2005 takes the official scorer's bare props files too.
_FORMATS = {**FORMATS, "conll2005": FORMATS["conll2005_props"]}


@Subcommand.register("srl-score")
class SrlScore(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Score semantic roles by the corpus's official rules."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("gold", help="a file, folder or glob with the right answers")
        command.add_argument("system", help="the same sentences, as the system labelled them")
        command.add_argument("--format", choices=FORMATS, default="conll2005", help="of both")
        command.add_argument("--system-format", choices=FORMATS, help="if it is another one")
        command.add_argument("--options", type=json_object, default={}, help="--format's, as JSON")
        command.add_argument("--encoding", help="of both, if it is not UTF-8")
        command.add_argument("--system-encoding", help="if it is another one")
        command.add_argument("--task", choices=SCORERS, help="whose rules, if not the format's")
        command.add_argument("--json", action="store_true", help="print JSON, with fractions")
        command.set_defaults(func=_run)
        return command


@exiting_on_bad_input
def _run(args: argparse.Namespace) -> None:
    gold = with_options(_FORMATS[args.format], args.options, args.encoding)
    if args.system_format in (None, args.format):
        system = with_options(gold, {}, args.system_encoding)
    else:
        encoding = args.system_encoding or args.encoding
        system = with_options(_FORMATS[args.system_format], {}, encoding)
    task = args.task or gold.task or system.task or "spans"
    scorer = SCORERS[task]()
    score_corpora(gold.read(args.gold), system.read(args.system), scorer)
    if not any(counts.correct + counts.missed for counts in scorer.by_role().values()):
        raise InputError("there are no annotated predicates to score against", args.gold)
    totals = scorer.totals()
    if args.json:
        roles = {role: {**c.scores(), **asdict(c)} for role, c in scorer.by_role().items()}
        report = {**scorer.scores(), **asdict(scorer.overall()), "task": task, **totals}
        print(json.dumps({**report, "roles": roles}, indent=2))
    else:
        for name, value in {"task": task, **totals}.items():
            print(f"{name.replace('_', ' ')}: {value}")
        levels = {f"({level})": counts for level, counts in scorer.levels().items()}
        print("\n" + _table({"Overall": scorer.overall(), **levels, **scorer.by_role()}))


def _table(rows: dict[str, Counts]) -> str:
    lines = [["", "correct", "excess", "missed", "precision", "recall", "F1"]]
    for name, counts in rows.items():
        lines.append([name, *map(str, asdict(counts).values()), *counts.percentages()])
    width = max(map(len, rows))
    return "\n".join(
        name.ljust(width) + "".join(c.rjust(11) for c in rest) for name, *rest in lines
    )
