"""What all scorers share."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from typing import Any

from advsrl.annotation import Sentence
from advsrl.roles import long_role, short_role
from advsrl.scoring.counts import Counts

Item = tuple[Any, ...]
"""A thing to get right. Its first member is its role, and `ARG0` is spelt `A0` there."""


class Scorer(ABC):
    """Adds up counts over sentences. All state is in `tally`, so scorers merge by adding that."""

    def __init__(self) -> None:
        self.tally: Counter[Any] = Counter()

    def accepts(self, gold: Sentence) -> bool:
        """Whether `gold` has the answers. A blind file marks predicates, and has none."""
        return gold.predicates is not None and all(p.arguments is not None for p in gold.predicates)

    @abstractmethod
    def add(self, gold: Sentence, predicted: Sentence) -> None:
        """Counts one sentence."""

    @abstractmethod
    def overall(self) -> Counts:
        """The counts behind the corpus's headline figure."""

    def scores(self) -> dict[str, float]:
        """At least `precision`, `recall` and `f1`, as fractions."""
        scores = self.overall().scores()
        for level, counts in self.levels().items():
            scores.update(counts.scores(f"{level}_"))
        return scores

    def levels(self) -> dict[str, Counts]:
        """The counts behind the corpus's other figures."""
        return {}

    def totals(self) -> dict[str, int]:
        """What else was counted, such as sentences."""
        return {name: count for name, count in self.tally.items() if isinstance(name, str)}

    def by_role(self) -> dict[str, Counts]:
        """The roles are spelt as the gold sentences spell them."""
        roles = sorted({key[1] for key in self.tally if key[0] == "role"})
        spelt = long_role if self.tally["spelling", "long"] else str
        return {spelt(role): self._counts("role", role) for role in roles}

    def _count_sentence(self, gold: Sentence) -> None:
        self.tally["sentences"] += 1
        if not self.tally["spelling", "seen"]:
            roles = {a.role for p in gold.predicates or () for a in p.arguments or ()}
            self.tally["spelling", "seen"] += len(roles)
            self.tally["spelling", "long"] += any(short_role(role) != role for role in roles)

    def _counts(self, *key: str) -> Counts:
        return Counts(*(self.tally[(*key, kind)] for kind in ("correct", "excess", "missed")))

    def _count(self, level: str, gold: Iterable[Any], predicted: Iterable[Any]) -> None:
        """Pairs equal items one to one, and counts them under `level`."""
        expected, found = Counter(gold), Counter(predicted)
        correct = (expected & found).total()
        self.tally[level, "correct"] += correct
        self.tally[level, "excess"] += found.total() - correct
        self.tally[level, "missed"] += expected.total() - correct

    def _count_roles(self, gold: Iterable[Item], predicted: Iterable[Item]) -> list[Item]:
        """Pairs equal items one to one, counts them by role, and returns those left over."""
        missed, excess = list(gold), []
        for item in predicted:
            if item in missed:
                missed.remove(item)
                self.tally["role", item[0], "correct"] += 1
            else:
                excess.append(item)
                self.tally["role", item[0], "excess"] += 1
        for item in missed:
            self.tally["role", item[0], "missed"] += 1
        return excess + missed
