"""`allennlp srl-score`."""

import argparse
import json
import sys
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from allennlp.commands.subcommand import Subcommand

from advsrl_plugin.errors import InputError
from advsrl_plugin.formats import FORMATS, conll2005
from advsrl_plugin.scoring.corpora import score_corpora
from advsrl_plugin.scoring.counts import Counts
from advsrl_plugin.scoring.spans import SpanScorer

# Scoring needs no words, so it takes the official scorer's bare props files too.
_FORMATS = {
    **FORMATS,
    "conll2005": replace(
        FORMATS["conll2005"], read_file=partial(conll2005.read, require_words=False)
    ),
}


@Subcommand.register("srl-score")
class SrlScore(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Score semantic roles by the official CoNLL rules."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument("gold", help="a file, folder or glob with the right answers")
        command.add_argument("system", help="the same sentences, as the system labelled them")
        command.add_argument("--format", choices=_FORMATS, default="conll2005", help="of both")
        command.add_argument("--system-format", choices=_FORMATS, help="if it is another one")
        command.add_argument("--json", action="store_true", help="print JSON, with fractions")
        command.set_defaults(func=_run)
        return command


def _run(args: argparse.Namespace) -> None:
    scorer = SpanScorer()
    gold = _FORMATS[args.format].read(args.gold)
    system = _FORMATS[args.system_format or args.format].read(args.system)
    try:
        score_corpora(gold, system, scorer)
    except InputError as error:
        sys.exit(f"error: {error}")
    totals = scorer.totals()
    if args.json:
        roles = {role: _as_json(counts) for role, counts in scorer.by_role().items()}
        print(json.dumps({**_as_json(scorer.overall()), **totals, "roles": roles}, indent=2))
    else:
        print("\n".join(f"{name.replace('_', ' ')}: {count}" for name, count in totals.items()))
        print("\n" + _table({"Overall": scorer.overall(), **scorer.by_role()}))


def _as_json(counts: Counts) -> dict[str, Any]:
    return {**counts.scores(), **asdict(counts)}


def _table(rows: dict[str, Counts]) -> str:
    lines = [["", "correct", "excess", "missed", "precision", "recall", "F1"]]
    for name, counts in rows.items():
        lines.append([name, *map(str, asdict(counts).values()), *counts.percentages()])
    width = max(map(len, rows))
    return "\n".join(
        name.ljust(width) + "".join(c.rjust(11) for c in rest) for name, *rest in lines
    )
