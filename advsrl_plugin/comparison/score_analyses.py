"""Where each variant wins and loses."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from advsrl_plugin.comparison import breakdowns
from advsrl_plugin.comparison.sections import Panel, Points, Section, Table
from advsrl_plugin.comparison.store import Comparison, Run
from advsrl_plugin.comparison.summary import CAPTION, points, table


def means[Key](runs: Iterable[Mapping[Key, float]]) -> dict[Key, float]:
    """Each key's mean over the runs that have it."""
    values = defaultdict(list)
    for run in runs:
        for key, value in run.items():
            values[key].append(value)
    return {key: float(np.mean(own)) for key, own in values.items()}


def part_scores(
    runs: Iterable[Run], test: str, parts: breakdowns.Parts, level: str = ""
) -> dict[str, float]:
    """The mean over `runs`."""
    return means(
        breakdowns.score_parts(
            run.result["task"],
            zip(run.sentences(test, "gold"), run.sentences(test, "predicted"), strict=True),
            parts,
            level,
        )
        for run in runs
    )


def results(comparison: Comparison) -> Section:
    return Section("results", "Results", CAPTION, tables={"": table(comparison.summary)})


def precision_and_recall(comparison: Comparison) -> Section:
    def curve(variant: str, test: str) -> Points:
        mean = means(r.result["tests"][test]["metrics"] for r in comparison.runs[variant].values())
        deltas = [key.partition("@")[2] for key in mean if key.startswith("_precision@")]
        return [
            (100 * mean[f"_recall@{delta}"], 100 * mean[f"_precision@{delta}"])
            for delta in sorted(deltas, key=float)
        ]

    keys = ("precision", "recall", "f1", "fmax")
    panels, tables = [], {}
    for test in comparison.tests:
        curves = {variant: curve(variant, test) for variant in comparison.runs}
        panels.append(Panel(test, "recall", "precision", curves))
        scores = {v: comparison.summary["variants"][v]["tests"][test] for v in comparison.runs}
        rows = ([variant, *(points(own[key]) for key in keys)] for variant, own in scores.items())
        tables[test] = [["variant", "precision", "recall", "F1", "Fmax"], *rows]
    explanation = (
        "Each point is one delta, as a mean over seeds. Fmax is the best point of a run's curve. It"
        " is chosen on the test set's answers, so it flatters: F1 is at the delta chosen on dev."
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
                rows += [[name, *(points(own.get(name)) for own in scores)] for name in names]
        if rows:
            tables[test] = [["", *comparison.runs], *rows]
    explanation = (
        "F1 of the arguments, as a mean over seeds, by their role and by their predicate's word"
        " class and place in the tree. A contrast is shown where the test set has both its sides."
    )
    needs = "numbered roles or frame files, lexical units or tags, or dependency heads"
    return Section("complexity", "Kinds of role and predicate", explanation, (), tables, needs)


def sentence_length(comparison: Comparison) -> Section:
    def line(variant: str, test: str) -> Points:
        scores = part_scores(comparison.runs[variant].values(), test, breakdowns.by_length)
        return [(name, 100 * scores[name]) for name in breakdowns.LENGTHS if name in scores]

    panels = [
        Panel(test, "words", "F1", {variant: line(variant, test) for variant in comparison.runs})
        for test in comparison.tests
    ]
    return Section("length", "Sentence length", "The mean over seeds.", panels)


def unlabelled_amount(comparison: Comparison) -> Section:
    families = defaultdict(list)
    for variant in comparison.runs:
        config = comparison.first(variant).result["config"]
        if comparison.summary["variants"][variant]["unlabelled_sentences"]:
            alike = [config[key] for key in ("model", "trainer", "data_loader")]
            alike += config["train_data_path"]["labelled"], comparison.baselines.get(variant)
            alike.append(config["dataset_reader"].get("token_indexers"))
            families[json.dumps(alike)].append(variant)

    def line(family: list[str], test: str) -> Points:
        baseline = comparison.baselines.get(family[0])
        variants = [comparison.summary["variants"][v] for v in {*family, baseline} - {None}]
        return sorted((v["unlabelled_sentences"], 100 * v["tests"][test]["f1"]) for v in variants)

    varied = [family for family in families.values() if len(family) > 1]
    panels = [
        Panel(test, "unlabelled sentences", "F1", {f[-1]: line(f, test) for f in varied})
        for test in comparison.tests
        if varied
    ]
    explanation = "One model with more and more target text, starting from its baseline."
    needs = "variants that differ only in how much unlabelled text they read"
    return Section("unlabelled", "Amount of unlabelled text", explanation, panels, needs=needs)


def training(comparison: Comparison) -> Section:
    def line(variant: str, key: str) -> Points:
        runs = (run.result["epochs"] for run in comparison.runs[variant].values())
        mean = means({e["epoch"]: e[key] for e in epochs if key in e} for epochs in runs)
        return [(epoch + 1, 100 * value) for epoch, value in mean.items()]

    shown = {
        "validation_fmax": ("tagger", "dev Fmax"),
        "training_domain_accuracy": ("discriminator", "accuracy in training"),
        "training_domain_majority": ("guessing the commonest domain", "accuracy in training"),
    }
    panels = []
    for key, (title, y_label) in shown.items():
        if lines := {variant: own for variant in comparison.runs if (own := line(variant, key))}:
            panels.append(Panel(title, "epoch", y_label, lines))
    explanation = (
        "The mean over seeds. A discriminator that is fooled does no better than guessing."
    )
    return Section("training", "Through training", explanation, panels, needs="dev data")
