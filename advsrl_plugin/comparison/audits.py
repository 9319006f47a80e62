"""Whether the runs can be trusted: what they had read, and which code made them."""

from collections import defaultdict

from advsrl_plugin.comparison.overlap import FEWEST_WORDS, MOST_SHARED
from advsrl_plugin.comparison.sections import Cell, Section, points, without_empty_columns
from advsrl_plugin.comparison.sources import SOURCES
from advsrl_plugin.comparison.store import Comparison


def shared_sentences(comparison: Comparison) -> Section:
    sources = (*SOURCES, "dev")
    head = ["test", "variants", "sentences", "seen", "seen %", *(f"in {s}" for s in sources)]
    rows: list[list[Cell]] = []
    for test in comparison.tests:
        alike = defaultdict(list)
        for name, variant in comparison.summary["variants"].items():
            if counts := variant.get("overlap", {}).get(test):
                sentences, shared = counts["sentences"], counts["shared"]
                cells = [sentences, shared, points(shared / sentences if sentences else None)]
                cells += [counts["shared_with"].get(source, "") for source in sources]
                alike[*cells, counts["short_sentences"], counts["short_shared"]].append(name)
        for row, names in alike.items():
            rows.append([test, ", ".join(names) if len(alike) > 1 else "all", *row])
    explanation = (
        f"Of the test sentences that have a predicate and at least {FEWEST_WORDS} words, those that"
        " also stand in the training, unlabelled or taught data, whatever their case and"
        f" punctuation. Over {MOST_SHARED:.0%} is refused, unless the experiment allows it. Dev"
        " data and short sentences are counted apart, and do not add to that share."
    )
    tables = {"": without_empty_columns([[*head, "short", "short seen"], *rows])} if rows else {}
    needs = "counts that srl-compare adds when it is run again on this folder"
    return Section("overlap", "Test sentences seen before", explanation, (), tables, needs)


def code_and_versions(comparison: Comparison) -> Section:
    codes = comparison.summary.get("code", [])
    libraries = dict.fromkeys(name for code in codes for name in code["versions"])
    rows = [
        ["", *(f"code {n}" for n in range(1, len(codes) + 1))],
        ["runs", *(", ".join(code["runs"]) if len(codes) > 1 else "all" for code in codes)],
        ["hash", *(code["hash"] or "not recorded" for code in codes)],
        *([name, *(code["versions"].get(name, "") for code in codes)] for name in libraries),
        ["device", *(", ".join(code["devices"]) for code in codes)],
    ]
    explanation = (
        "The hash covers the source files of advsrl, and of any package that the command included."
    )
    needs = "runs that recorded their code, which those of earlier releases did not"
    tables = {"": rows} if libraries else {}
    return Section("code", "Code and versions", explanation, (), tables, needs)
