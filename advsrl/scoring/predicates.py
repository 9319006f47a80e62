"""How well predicates are found, and their senses chosen."""

from advsrl.annotation import Sentence
from advsrl.scoring.counts import Counts
from advsrl.scoring.scorer import Scorer


class TargetScorer(Scorer):
    """A predicate is correct when its target is. A partly annotated sentence has no excess."""

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        expected = {("target", predicate.target) for predicate in gold.predicates or ()}
        found = {("target", predicate.target) for predicate in predicted.predicates or ()}
        self._count_roles(expected, found & expected if gold.partial else found)

    def overall(self) -> Counts:
        return self._counts("role", "target")

    def scores(self) -> dict[str, float]:
        return self.overall().scores("predicate_")


class SenseScorer(Scorer):
    """The share of gold senses, lemma and all, that the predicate on the same target has."""

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        self._count_roles(
            (("sense", p.target, p.sense) for p in gold.predicates or () if p.sense),
            (("sense", p.target, p.sense) for p in predicted.predicates or ()),
        )

    def overall(self) -> Counts:
        return self._counts("role", "sense")

    def scores(self) -> dict[str, float]:
        return {"sense_accuracy": self.overall().recall}
