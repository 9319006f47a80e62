"""A comparison's figures, as JSON and as a table."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from advsrl.errors import InputError
from advsrl.formats.json_checks import Json
from advsrl_plugin.comparison.experiment import Experiment, Job
from advsrl_plugin.comparison.statistics import f1, paired_difference
from advsrl_plugin.comparison.store import Run

Runs = Mapping[int, Run]


def summarise(experiment: Experiment, jobs: Sequence[Job], folder: Path) -> Json:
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
            "tests": {
                test: _scores(test, runs, done.get(baseline or "", {}))
                for test in experiment.tests
                if runs
            },
        }
    order = sorted(
        variants, key=lambda n: (variants[n]["unlabelled_sentences"], n in experiment.baselines)
    )
    return {"tests": list(experiment.tests), "variants": {name: variants[name] for name in order}}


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


def table(summary: Json) -> list[list[str]]:
    """A head and a row for each variant, in points of F1."""
    head = ["variant", "against", "seeds", "target sentences", "dev Fmax"]
    rows = [head + [cell for test in summary["tests"] for cell in (test, "difference")]]
    for name, variant in summary["variants"].items():
        done, missing = len(variant["seeds"]), len(variant["missing_seeds"])
        seeds = f"{done} of {done + missing}" if missing else str(done)
        unlabelled = str(variant["unlabelled_sentences"] or "")
        row = [name, variant["baseline"] or "", seeds, unlabelled, points(variant["dev_fmax"])]
        for test in summary["tests"]:
            scores = variant["tests"].get(test, {})
            spread = "" if scores.get("f1_sd") is None else f" ± {points(scores['f1_sd'])}"
            row += [points(scores.get("f1")) + spread, _difference(scores.get("difference"))]
        rows.append(row)
    return rows


def markdown(summary: Json) -> str:
    head, *rows = table(summary)
    lines = [f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows)]
    variants = summary["variants"].items()
    idle = ", ".join(name for name, variant in variants if 0 in variant["kept_lambdas"])
    notes = [f"A run of these kept an epoch with lambda 0, so without an adversary: {idle}."]
    return "\n".join([*lines, "", CAPTION, *notes * bool(idle), ""])


CAPTION = (
    "F1 at the delta chosen on dev, as mean ± standard deviation over seeds. Differences are paired"
    " by seed, with a 95% interval over seeds and sentences."
)


def points(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:.1f}"


def _difference(difference: Json | None) -> str:
    if difference is None:
        return ""
    bounds = ", ".join(f"{100 * bound:+.1f}" for bound in difference["interval"] or ())
    return f"{100 * difference['mean']:+.1f}" + (f" [{bounds}]" if bounds else "")
