"""Where each variant wins and loses."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import starmap

import numpy as np

from advsrl_plugin.comparison import breakdowns, gap
from advsrl_plugin.comparison.sections import (
    Cell,
    Curve,
    Panel,
    Section,
    Table,
    points,
    signed_points,
    without_empty_columns,
)
from advsrl_plugin.comparison.store import Comparison, Run
from advsrl_plugin.comparison.summary import caption, table


def _lines(comparison: Comparison) -> str:
    """How to read a figure's lines."""
    if comparison.has_several_seeds:
        return "A line is the mean over seeds, and its band spans the seeds from lowest to highest."
    return "Each line comes from one seed."


def by_key[Key](runs: Iterable[Mapping[Key, float]]) -> dict[Key, list[float]]:
    """Each key's values in the runs that have it."""
    values = defaultdict(list)
    for run in runs:
        for key, value in run.items():
            values[key].append(value)
    return dict(values)


def part_scores_by_seed(
    runs: Iterable[Run], test: str, parts: breakdowns.Parts, level: str = ""
) -> dict[str, list[float]]:
    return by_key(
        breakdowns.score_parts(run.result["task"], run.pairs(test), parts, level) for run in runs
    )


def part_scores(
    runs: Iterable[Run], test: str, parts: breakdowns.Parts, level: str = ""
) -> dict[str, float]:
    """The mean over `runs`."""
    scores = part_scores_by_seed(runs, test, parts, level)
    return {name: float(np.mean(seeds)) for name, seeds in scores.items()}


def results(comparison: Comparison) -> Section:
    summary = comparison.summary
    return Section("results", "Results", caption(summary), tables={"": table(summary)})


def precision_and_recall(comparison: Comparison) -> Section:
    def curve(variant: str, test: str) -> Curve:
        seeds = [run.result["tests"][test]["metrics"] for run in comparison.runs[variant].values()]
        deltas = [key.partition("@")[2] for key in seeds[0] if key.startswith("_precision@")]
        return [
            [(100 * seed[f"_recall@{delta}"], 100 * seed[f"_precision@{delta}"]) for seed in seeds]
            for delta in sorted(deltas, key=float)
        ]

    keys = ("precision", "recall", "f1", "fmax")
    panels = []
    tables: dict[str, Table] = {}
    for test in comparison.tests:
        curves = {variant: curve(variant, test) for variant in comparison.runs}
        panels.append(Panel(test, "recall", "precision", curves))
        scores = {v: comparison.summary["variants"][v]["tests"][test] for v in comparison.runs}
        rows = ([variant, *(points(mean[key]) for key in keys)] for variant, mean in scores.items())
        tables[test] = [["variant", "precision", "recall", "F1", "Fmax"], *rows]
    explanation = (
        f"Each point is one delta. {_lines(comparison)} Fmax is the best point of a run's curve."
        " It is chosen on the test set's answers, so it flatters: F1 is at the delta chosen on dev."
    )
    return Section("precision_recall", "Precision and recall", explanation, panels, tables)


def complexity(comparison: Comparison) -> Section:
    result = comparison.first().result
    contrasts = {
        ("core", "non-core"): breakdowns.by_coreness(
            result["task"], result["training_data"]["core_roles"]
        ),
        ("verbal", "nominal"): breakdowns.by_predicate(breakdowns.word_class),
        ("root", "non-root"): breakdowns.by_predicate(breakdowns.depth),
    }
    tables: dict[str, Table] = {}
    for test in comparison.tests:
        rows = []
        for names, parts in contrasts.items():
            scores = [
                part_scores(r.values(), test, parts, "argument") for r in comparison.runs.values()
            ]
            if len(scores[0]) == len(names):
                rows += [
                    [name, *(points(by_part.get(name)) for by_part in scores)] for name in names
                ]
        if rows:
            tables[test] = [["kind", *comparison.runs], *rows]
    explanation = (
        "F1 of the arguments, as a mean over seeds, by their role and by their predicate's word"
        " class and place in the tree. A contrast is shown where the test set has both its sides."
    )
    needs = "numbered roles or frame files, lexical units or tags, or dependency heads"
    return Section("complexity", "Kinds of role and predicate", explanation, (), tables, needs)


def sentence_length(comparison: Comparison) -> Section:
    def line(variant: str, test: str) -> Curve:
        scores = part_scores_by_seed(comparison.runs[variant].values(), test, breakdowns.by_length)
        lengths = (name for name in breakdowns.LENGTHS if name in scores)
        return [[(name, 100 * score) for score in scores[name]] for name in lengths]

    panels = [
        Panel(test, "words", "F1", {variant: line(variant, test) for variant in comparison.runs})
        for test in comparison.tests
    ]
    return Section("length", "Sentence length", _lines(comparison), panels)


def gap_between_tests(comparison: Comparison, reference: str | None = None) -> Section:
    """From the test set `reference`: by default, the one on which the variants score highest."""
    scores = [comparison.summary["variants"][variant]["tests"] for variant in comparison.runs]
    reference = reference or max(comparison.tests, key=lambda t: sum(s[t]["f1"] for s in scores))

    @cache
    def tallies(variant: str, test: str) -> np.ndarray:
        uses, runs = comparison.predicates.get(variant, {}), comparison.runs[variant].values()
        return np.stack([gap.tally(run.result["task"], run.pairs(test), uses) for run in runs])

    def row(variant: str, split: gap.Gap) -> list[Cell]:
        return [
            *(variant, signed_points(*split.whole), signed_points(*split.length)),
            signed_points(*split.rarity) if variant in comparison.predicates else "",
            *(signed_points(*split.rest), points(split.unmatched or None)),
        ]

    head = ["variant", f"below {reference}", "sentence length", "rare predicates", "the rest"]
    tables, cautions = {}, {}
    for test in (test for test in comparison.tests if test != reference):
        gaps = {v: gap.split_gap(tallies(v, reference), tallies(v, test)) for v in comparison.runs}
        tables[test] = without_empty_columns([[*head, "unmatched %"], *starmap(row, gaps.items())])
        if (unmatched := max(split.unmatched for split in gaps.values())) > gap.MOST_UNMATCHED:
            cautions[test] = (
                f"Up to {unmatched:.0%} of the predicates of {test} are unmatched: {reference} has"
                " none of the same sentence length and frequency. The parts for length and rarity"
                " leave them out, so these causes may explain much more than the table shows."
            )
    intervals = ", with 95% intervals" if comparison.has_several_seeds else ""
    explanation = (
        f"How many points of F1 each test set lies below {reference}, in parts that add up"
        f"{intervals}. The part for sentence length is the F1 that {reference} loses when it is"
        " weighted to have the other set's mix of lengths. The part for rare predicates is found"
        " in the same way, with predicates grouped by how often they occur in the training data:"
        " never, 1 to 9 times, 10 to 99 times, or more. The rest is all else, such as the domain"
        " and the annotators' habits. Unmatched predicates are of a length and frequency that"
        f" {reference} lacks, so they fall to the rest."
    )
    if not comparison.predicates:
        explanation += " Run srl-compare on this folder again to add the part of rare predicates."
    title = "The gap between test sets"
    return Section("gap", title, explanation, (), tables, "two test sets", cautions)


def unlabelled_amount(comparison: Comparison) -> Section:
    families = defaultdict(list)
    for variant in comparison.runs:
        config = comparison.first(variant).result["config"]
        if comparison.summary["variants"][variant]["unlabelled_sentences"]:
            alike = [config[key] for key in ("model", "trainer", "data_loader")]
            alike += config["train_data_path"]["labelled"], comparison.baselines.get(variant)
            alike += map(config["dataset_reader"].get, ("token_indexers", "teacher"))
            families[json.dumps(alike)].append(variant)

    def line(family: list[str], test: str) -> Curve:
        baseline = comparison.baselines.get(family[0])
        variants = [comparison.summary["variants"][v] for v in {*family, baseline} - {None}]
        return sorted(
            [(v["unlabelled_sentences"], 100 * f1) for f1 in v["tests"][test]["f1_by_seed"]]
            for v in variants
        )

    varied = [family for family in families.values() if len(family) > 1]
    panels = [
        Panel(test, "unlabelled sentences", "F1", {f[-1]: line(f, test) for f in varied})
        for test in comparison.tests
        if varied
    ]
    explanation = "One model with more and more target text, starting from its baseline."
    explanation += f" {_lines(comparison)}"
    needs = "variants that differ only in how much unlabelled text they read"
    return Section("unlabelled", "Amount of unlabelled text", explanation, panels, needs=needs)


def training(comparison: Comparison) -> Section:
    def line(variant: str, key: str) -> Curve:
        runs = (run.result["epochs"] for run in comparison.runs[variant].values())
        values = by_key({e["epoch"]: e[key] for e in epochs if key in e} for epochs in runs)
        return [[(epoch + 1, 100 * value) for value in values[epoch]] for epoch in sorted(values)]

    shown = {
        "validation_fmax": ("tagger", "dev Fmax"),
        "training_domain_accuracy": ("discriminator", "accuracy in training"),
        "training_domain_majority": ("guessing the commonest domain", "accuracy in training"),
    }
    panels = []
    for key, (title, y_label) in shown.items():
        if lines := {
            variant: curve for variant in comparison.runs if (curve := line(variant, key))
        }:
            panels.append(Panel(title, "epoch", y_label, lines))
    explanation = f"{_lines(comparison)} A fooled discriminator does no better than guessing."
    return Section("training", "Through training", explanation, panels, needs="dev data")
