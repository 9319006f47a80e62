"""Scores on parts of a test set."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace

import numpy as np

from advsrl import roles
from advsrl.annotation import Predicate, Sentence
from advsrl.scoring import SCORERS
from advsrl_plugin.comparison.statistics import f1

Pair = tuple[Sentence, Sentence]
"""Gold and predicted, with the same predicates."""
Parts = Callable[[Pair], Iterable[tuple[str, Pair]]]
"""Cuts a pair into named parts."""

LENGTHS = {"1-5": 5, "6-10": 10, "11-20": 20, "21-30": 30, "31-50": 50, "51+": np.inf}
"""Yang et al. 2019, section 4.5."""


def count(task: str, pairs: Iterable[Pair], level: str = "") -> tuple[int, ...]:
    """Correct, excess and missed: at `level` if the task's scorer has that, and else overall."""
    scorer = SCORERS[task]()
    for pair in pairs:
        scorer.add(*pair)
    return astuple(scorer.levels().get(level) or scorer.overall())


def score_parts(
    task: str, pairs: Iterable[Pair], parts: Parts, level: str = ""
) -> dict[str, float]:
    """F1 on each part that has something to find."""
    groups = defaultdict(list)
    for pair in pairs:
        for name, part in parts(pair):
            groups[name].append(part)
    counts = {name: np.array(count(task, group, level)) for name, group in groups.items()}
    return {name: float(f1(part)) for name, part in counts.items() if part[0] + part[2]}


def by_length(pair: Pair) -> Iterator[tuple[str, Pair]]:
    yield next(name for name, most in LENGTHS.items() if len(pair[0].words) <= most), pair


def by_predicate(kind: Callable[[Sentence, Predicate], str | None]) -> Parts:
    """`kind` names a gold predicate's part, if it is in one."""

    def parts(pair: Pair) -> Iterator[tuple[str, Pair]]:
        gold, predicted = pair
        for expected, found in zip(gold.predicates or (), predicted.predicates or (), strict=True):
            if name := kind(gold, expected):
                yield name, (_with(gold, [expected]), _with(predicted, [found]))

    return parts


def word_class(sentence: Sentence, predicate: Predicate) -> str | None:
    """By the lexical unit's suffix, or else by the target's tag."""
    unit, dot, suffix = (predicate.lemma or "").rpartition(".")
    tags = sentence.features.get("pos")
    tag = suffix if dot and unit else tags[predicate.position] if tags else ""
    return None if tag.lower() == "num" else {"v": "verbal", "n": "nominal"}.get(tag[:1].lower())


def depth(sentence: Sentence, predicate: Predicate) -> str | None:
    heads = sentence.features.get("head")
    return (heads and ("root" if heads[predicate.position] == "0" else "non-root")) or None


def by_coreness(task: str, core_roles: Mapping[str, Sequence[str]]) -> Parts:
    """PropBank's numbered roles are core. For frames, only the frame files can tell."""

    def is_core(predicate: Predicate, role: str) -> bool:
        if task == "frames":
            return role in core_roles.get(predicate.sense or "", ())
        return roles.is_core(role)

    def only(sentence: Sentence, core: bool) -> Sentence:
        def narrowed(p: Predicate) -> Predicate:
            kept = (a for a in p.arguments or () if is_core(p, a.role) == core)
            return replace(p, arguments=tuple(kept))

        return _with(sentence, map(narrowed, sentence.predicates or ()))

    def parts(pair: Pair) -> Iterator[tuple[str, Pair]]:
        for name, core in (("core", True), ("non-core", False)):
            yield name, (only(pair[0], core), only(pair[1], core))

    return parts


def _with(sentence: Sentence, predicates: Iterable[Predicate]) -> Sentence:
    return Sentence(sentence.words, tuple(predicates), sentence.partial)
