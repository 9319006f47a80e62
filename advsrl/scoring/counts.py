"""Correct, excess and missed items, and the scores that follow from them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    correct: int = 0
    excess: int = 0
    missed: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.correct + other.correct, self.excess + other.excess, self.missed + other.missed
        )

    @property
    def precision(self) -> float:
        return self.correct / (self.correct + self.excess) if self.correct else 0.0

    @property
    def recall(self) -> float:
        return self.correct / (self.correct + self.missed) if self.correct else 0.0

    @property
    def f1(self) -> float:
        wrong = self.excess + self.missed
        return 2 * self.correct / (2 * self.correct + wrong) if self.correct else 0.0

    def percentages(self) -> list[str]:
        """Precision, recall and F1 by the official scorers' arithmetic, so ties round alike."""
        if not self.correct:
            return ["0.00"] * 3
        p, r = (100 * self.correct / (self.correct + wrong) for wrong in (self.excess, self.missed))
        return [f"{score:.2f}" for score in (p, r, 2 * p * r / (p + r))]

    def scores(self, prefix: str = "") -> dict[str, float]:
        return {prefix + name: getattr(self, name) for name in ("precision", "recall", "f1")}
