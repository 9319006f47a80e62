"""What a comparison shows, in plain words."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from advsrl.formats.json_checks import Json
from advsrl_plugin.comparison import overlap
from advsrl_plugin.comparison.store import Run


class Verdict(NamedTuple):
    word: str
    """`Better`, `Worse`, `Same answers` or `Not shown`."""
    sentence: str


def verdicts(summary: Json, folder: Path | None = None) -> list[Verdict]:
    """One for each test set and each variant that has a baseline.

    With the comparison's `folder`, the same answers are told apart from a tie in F1.
    """
    return [
        _verdict(name, variant, test, folder)
        for test in summary["tests"]
        for name, variant in summary["variants"].items()
        if variant["baseline"]
    ]


def _verdict(name: str, variant: Json, test: str, folder: Path | None) -> Verdict:
    baseline = variant["baseline"]
    if not (difference := variant["tests"].get(test, {}).get("difference")):
        return Verdict("Not shown", f"On {test}, {name} and {baseline} share no finished seed.")
    mean, interval = difference["mean"], difference["interval"]
    if folder and not mean and _same_answers(folder, name, baseline, test, difference["seeds"]):
        return Verdict(
            "Same answers",
            f"On {test}, {name} gave the same answers as {baseline} in every seed that both"
            " finished, so the difference between their configs had no effect here.",
        )
    side = "above" if mean > 0 else "below"
    amount = f"{_points(abs(mean)).lstrip('+')} points of F1 {side}" if mean else "the same F1 as"
    start = f"On {test}, {name} scores {amount} {baseline}"
    seeds = len(difference["seeds"])
    if not interval:
        scarce = "seed" if seeds == 1 else "sentence"
        return Verdict("Not shown", f"{start}, but one {scarce} cannot tell that from chance.")
    low, high = interval
    evidence = f"(95% interval {_points(low)} to {_points(high)}, {seeds} seeds)."
    if low > 0 or high < 0:
        return Verdict("Better" if low > 0 else "Worse", f"{start} {evidence}")
    return Verdict("Not shown", f"{start}{', which may be chance' if mean else ''} {evidence}")


def _same_answers(folder: Path, name: str, baseline: str, test: str, seeds: list[int]) -> bool:
    """Senses and arguments are compared, and their confidences are not."""

    def answers(variant: str, seed: int) -> list[tuple]:
        return [
            (predicate.sense, {(a.role, a.start, a.end) for a in predicate.arguments or ()})
            for sentence in Run(folder, variant, seed).sentences(test, "predicted")
            for predicate in sentence.predicates or ()
        ]

    return all(answers(name, seed) == answers(baseline, seed) for seed in seeds)


def _points(fraction: float) -> str:
    """With a second decimal where one would read as zero, since the sign decides the verdict."""
    return f"{100 * fraction:+.{2 if 0 < abs(fraction) < 0.0005 else 1}f}"


def cautions(summary: Json) -> Iterator[str]:
    """What a reader must know before believing the verdicts."""
    variants = summary["variants"].items()
    if len(codes := summary.get("code", ())) > 1:
        groups = (f"{c['hash'] or 'unrecorded code'} made {', '.join(c['runs'])}" for c in codes)
        yield f"The runs differ in their code or their libraries' versions: {'; '.join(groups)}."
    readers, tuned = defaultdict(list), defaultdict(list)
    for name, variant in variants:
        for test, counts in variant.get("overlap", {}).items():
            if overlap.is_too_much(counts):
                readers[overlap.describe(counts, test)].append(name)
            if overlap.is_too_much_in_dev(counts):
                tuned[overlap.describe_dev(counts, test)].append(name)
    for description, names in readers.items():
        yield f"{description} of {', '.join(names)}."
    for description, names in tuned.items():
        effect = "Epoch and delta were chosen on dev, so the scores on this test set are optimistic"
        yield f"{description} of {', '.join(names)}. {effect}."
    if idle := [name for name, variant in variants if 0 in variant.get("kept_lambdas", ())]:
        cause = "kept an epoch with lambda 0, so without an adversary"
        yield f"A run of these {cause}: {', '.join(idle)}."
    if unfinished := [name for name, variant in variants if variant["missing_seeds"]]:
        yield f"Some seeds of these have not finished: {', '.join(unfinished)}."
