"""A comparison's figures, as JSON and as a table."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from advsrl.errors import InputError
from advsrl.formats.json_checks import Json
from advsrl_plugin.comparison.experiment import Experiment, Job
from advsrl_plugin.comparison.sections import (
    Cell,
    Table,
    points,
    signed_points,
    without_empty_columns,
)
from advsrl_plugin.comparison.statistics import f1, paired_difference
from advsrl_plugin.comparison.store import Run
from advsrl_plugin.comparison.survey import Survey
from advsrl_plugin.comparison.verdicts import cautions, verdicts

Runs = Mapping[int, Run]


def summarise(
    experiment: Experiment, jobs: Sequence[Job], surveys: Mapping[str, Survey], folder: Path
) -> Json:
    """Of the runs that are done. Variants that read target text come last, baselines first."""
    done: dict[str, dict[int, Run]] = {name: {} for name in experiment.variants}
    for job in jobs:
        if (run := Run(folder, job.variant, job.seed)).is_done(job.fingerprint):
            done[job.variant][job.seed] = run
    variants = {}
    for name, runs in done.items():
        baseline = experiment.baselines.get(name)
        results = [run.result for run in runs.values()]
        unlabelled = [result["training_data"]["unlabelled_sentences"] for result in results]
        variants[name] = {
            "baseline": baseline,
            "seeds": list(runs),
            "missing_seeds": [seed for seed in experiment.seeds if seed not in runs],
            "unlabelled_sentences": max(unlabelled, default=0),
            "dev_fmax": _mean([r["metrics"].get("best_validation_fmax") for r in results]),
            "kept_epochs": [r["metrics"].get("best_epoch") for r in results],
            "kept_lambdas": [r["metrics"].get("best_validation_lambda") for r in results],
            "overlap": surveys[name].overlap,
            "tests": {
                test: _scores(test, runs, done.get(baseline or "", {}))
                for test in experiment.tests
                if runs
            },
        }
    order = sorted(
        variants, key=lambda n: (variants[n]["unlabelled_sentences"], n in experiment.baselines)
    )
    return {
        "tests": list(experiment.tests),
        "variants": {name: variants[name] for name in order},
        "code": _codes(done),
    }


def _codes(done: Mapping[str, Runs]) -> list[Json]:
    """Each code that has worked on a finished run, with those runs and their devices."""
    codes: dict[str, Json] = {}
    for name, runs in done.items():
        for seed, run in runs.items():
            for code in run.codes():
                entry = codes.setdefault(repr(code), code | {"runs": [], "devices": []})
                entry["runs"].append(f"{name}/seed-{seed}")
                entry["devices"] = sorted({*entry["devices"], run.result.get("device")} - {None})
    return list(codes.values())


def _scores(test: str, runs: Runs, baseline: Runs) -> Json:
    def counts(side: Runs, seeds: Sequence[int]) -> np.ndarray:
        return np.array([side[seed].result["tests"][test]["counts"] for seed in seeds])

    scores = f1(counts(runs, list(runs)).sum(axis=1))
    metrics = [run.result["tests"][test]["metrics"] for run in runs.values()]
    difference = None
    if seeds := [seed for seed in runs if seed in baseline]:
        ours, theirs = counts(runs, seeds), counts(baseline, seeds)
        if not np.array_equal(ours @ [1, 0, 1], theirs @ [1, 0, 1]):
            cause = f"this variant and its baseline read the test set {test!r} differently"
            raise InputError(cause, runs[seeds[0]].folder)
        difference = {**paired_difference(ours, theirs)._asdict(), "seeds": seeds}
    return {
        "f1": float(scores.mean()),
        "f1_sd": float(scores.std(ddof=1)) if len(scores) > 1 else None,
        "f1_by_seed": scores.tolist(),
        **{key: _mean([m.get(key) for m in metrics]) for key in ("precision", "recall", "fmax")},
        "difference": difference,
    }


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def table(summary: Json) -> Table:
    """A head and a row for each variant, in points of F1."""
    head: list[Cell] = ["variant", "against", "seeds", "target sentences", "dev Fmax"]
    rows = [head + [cell for test in summary["tests"] for cell in (test, f"{test} difference")]]
    for name, variant in summary["variants"].items():
        row = [name, variant["baseline"] or "", len(variant["seeds"])]
        row += [variant["unlabelled_sentences"] or "", points(variant["dev_fmax"])]
        for test in summary["tests"]:
            scores = variant["tests"].get(test, {})
            gain = scores.get("difference")
            row.append(points(scores.get("f1"), scores.get("f1_sd")))
            row.append(signed_points(gain["mean"], gain["interval"]) if gain else "")
        rows.append(row)
    return without_empty_columns(rows)


def markdown(summary: Json, folder: Path) -> str:
    head, *rows = table(summary)
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, ["---"] * len(head), *rows)]
    said = [f"- **{word}.** {sentence}" for word, sentence in verdicts(summary, folder)]
    warned = [f"Caution: {caution}" for caution in cautions(summary)]
    paragraphs = ["\n".join(said), *warned, "\n".join(lines), caption(summary)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def caption(summary: Json) -> str:
    """Explains only what the table has: one seed gives no deviation and no interval."""
    variants = summary["variants"].values()
    scores = [score for variant in variants for score in variant["tests"].values()]
    differences = [score["difference"] for score in scores if score["difference"]]
    text = "F1 at the delta chosen on dev"
    if any(score["f1_sd"] is not None for score in scores):
        text += ", as mean ± standard deviation over seeds"
    elif scores:
        text += ", from one seed"
    if differences:
        text += ". Differences are paired by seed"
    if any(difference["interval"] for difference in differences):
        text += ", with a 95% interval over seeds and sentences"
    if any(variant["dev_fmax"] is not None for variant in variants):
        text += ". Dev Fmax is the F1 on the dev data, at the epoch and delta that score best there"
    return f"{text}."
