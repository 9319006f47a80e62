"""How the domains differ, and what the models make of that."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr

from advsrl.lexicon import lemma_of
from advsrl_plugin.comparison.breakdowns import by_predicate
from advsrl_plugin.comparison.probe import probe
from advsrl_plugin.comparison.score_analyses import part_scores
from advsrl_plugin.comparison.sections import Cell, Number, Panel, Section, Table, points
from advsrl_plugin.comparison.store import Comparison, Run
from advsrl_plugin.comparison.training_data import label_counts

_COMMONEST_LABELS = 12
_FEWEST_USES = 10
"""Of a lexical unit, in the training data and in the test set alike."""


def label_distribution(comparison: Comparison) -> Section:
    result = comparison.first().result
    domains = {f"train: {d}": Counter(c) for d, c in result["training_data"]["labels"].items()}
    for test in comparison.tests:
        for sentence in comparison.gold(test):
            counts = domains.setdefault(f"{test}: {sentence.domain}", Counter())
            counts.update(label_counts([sentence], result["task"]))
    labels = [name for name, _ in sum(domains.values(), Counter()).most_common(_COMMONEST_LABELS)]
    rows: Table = [
        [domain, counts.total(), *(points(counts[label] / counts.total()) for label in labels)]
        for domain, counts in domains.items()
        if counts
    ]
    kind = "Frames" if result["task"] == "frames" else "Roles"
    explanation = (
        f"The count is the number of {kind.lower()} annotated in the domain. The other columns give"
        f" the commonest {kind.lower()}, in percent of that count."
    )
    tables: dict[str, Table] = {"": [["domain", "count", *labels], *rows]}
    return Section("labels", f"{kind} by domain", explanation, tables=tables)


def _clustered(comparison: Comparison) -> Iterator[tuple[str, Run]]:
    for variant in comparison.runs:
        if (run := comparison.first(variant)).result["training_data"]["clusters"]:
            yield variant, run


def clusters(comparison: Comparison) -> Section:
    tables: dict[str, Table] = {}
    for variant, run in _clustered(comparison):
        rows: list[list[Cell]] = [["cluster", "sentences", "typical words", "gold domains"]]
        for cluster in run.result["training_data"]["clusters"]:
            size = (domains := Counter(cluster["domains"])).total()
            shares = ", ".join(f"{name} {n / size:.0%}" for name, n in domains.most_common(6))
            rows.append([cluster["id"], size, " ".join(cluster["words"]), shares])
        if rows not in tables.values():
            tables[variant] = rows
    explanation = "The training sentences, as k-means grouped them. Equal groupings are shown once."
    return Section("clusters", "Clusters", explanation, (), tables, "a variant with clusters")


def divergences(run: Run, test: str) -> dict[str, float]:
    """For each common lexical unit, between its clusters in training and in the test, in bits."""
    found = run.result["training_data"]["clusters"]
    tested: dict[str, Counter[int]] = defaultdict(Counter)
    ids = run.result["tests"][test]["clusters"]
    for sentence, cluster in zip(run.sentences(test, "gold"), ids, strict=True):
        for lemma in filter(None, map(lemma_of, sentence.predicates or ())):
            tested[lemma][cluster] += 1
    pairs = {
        lemma: ([c["lemmas"].get(lemma, 0) for c in found], [uses[c["id"]] for c in found])
        for lemma, uses in tested.items()
    }
    return {
        lemma: float(jensenshannon(*pair, base=2) ** 2)
        for lemma, pair in pairs.items()
        if min(map(sum, pair)) >= _FEWEST_USES
    }


def gain_by_divergence(comparison: Comparison) -> Section:
    by_lemma = by_predicate(lambda sentence, predicate: lemma_of(predicate))
    panels = []
    rows: list[list[Cell]] = []
    for test in comparison.tests:
        series = {}
        for variant, run in _clustered(comparison):
            if variant not in comparison.baselines or len(apart := divergences(run, test)) < 3:
                continue
            sides = [comparison.runs[name] for name in (variant, comparison.baselines[variant])]
            seeds = sorted(sides[0].keys() & sides[1].keys())
            ours, theirs = (
                part_scores([runs[seed] for seed in seeds], test, by_lemma, "frame")
                for runs in sides
            )
            gains = {x: 100 * (ours[x] - theirs[x]) for x in apart if x in ours and x in theirs}
            units = [(apart[lemma], gain) for lemma, gain in gains.items()]
            series[variant] = [[unit] for unit in units]
            varies = all(len(set(axis)) > 1 for axis in zip(*units, strict=True))
            rho = Number(spearmanr(units)[0], spec="+.2f") if varies and len(gains) > 2 else ""
            most = ", ".join(
                f"{x} {gains[x]:+.1f}" for x in sorted(gains, key=apart.__getitem__)[:-6:-1]
            )
            rows.append([test, variant, len(gains), rho, most])
        if series:
            panels.append(Panel(test, "divergence (bits)", "gain in F1", series, joined=False))
    head = ["test", "variant", "units", "Spearman", "gains of the most divergent"]
    explanation = (
        "Each point is a lexical unit. Across is the Jensen-Shannon divergence between the clusters"
        " of its sentences in training and in the test set. Up is its gain over the baseline: in"
        " frame F1 for frames, and else in F1."
    )
    needs = f"a variant with clusters, and units with {_FEWEST_USES} uses in training and in a test"
    tables: dict[str, Table] = {"": [head, *rows]} if rows else {}
    return Section("divergence", "Gain against divergence", explanation, panels, tables, needs)


def domain_probe(comparison: Comparison) -> Section:
    places = [
        (test, n, sentence.domain)
        for test in comparison.tests
        for n, sentence in enumerate(comparison.gold(test))
        if sentence.predicates
    ]
    labellings = {
        "test set": [test for test, _, _ in places],
        "gold domain": [str(domain) for _, _, domain in places],
    }
    for variant, run in _clustered(comparison):
        ids = [str(run.result["tests"][test]["clusters"][n]) for test, n, _ in places]
        if ids not in labellings.values():
            labellings[f"cluster, as in {variant}"] = ids

    features = {
        variant: [np.concatenate(list(map(r.features, comparison.tests))) for r in runs.values()]
        for variant, runs in comparison.runs.items()
    }
    rows = []
    for name, labels in labellings.items():
        probed = [[p for f in seeds if (p := probe(f, labels))] for seeds in features.values()]
        if all(probed):
            accuracies = (points(float(np.mean([p.accuracy for p in seeds]))) for seeds in probed)
            rows.append([name, points(probed[0][0].chance), *accuracies])
    explanation = (
        "A new linear classifier guesses where a test sentence comes from, from the mean of the"
        " frozen encoder's states. This is its balanced accuracy over five folds, as a mean over"
        " seeds. An adversary that removes the domain brings it toward chance."
    )
    tables = {"": [["to guess", "chance", *comparison.runs], *rows]} if rows else {}
    needs = "two domains among the test sentences"
    return Section("probe", "Domain left in the features", explanation, (), tables, needs)
