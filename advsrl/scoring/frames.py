"""The cumulative scores of Marzinotto et al. 2019, section 5."""

from advsrl.annotation import Predicate, Sentence
from advsrl.roles import short_role
from advsrl.scoring.counts import Counts
from advsrl.scoring.scorer import Item, Scorer


class FrameScorer(Scorer):
    """A frame needs its target right, and an argument its target, frame, role and exact span.

    A target that evokes no frame counts as no target. In a partly annotated sentence, a prediction
    on words that nobody examined is neither right nor wrong.
    """

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        examined = {predicate.target for predicate in gold.predicates or ()}
        expected = [p for p in gold.predicates or () if p.evokes]
        found = [p for p in predicted.predicates or () if p.evokes]
        if gold.partial:
            found = [p for p in found if p.target in examined]
        sides = (expected, found)
        self._count("target", *([p.target for p in side] for side in sides))
        self._count("frame", *([(p.target, p.sense) for p in side] for side in sides))
        self._count_roles(*map(_elements, sides))
        self._count_sentence(gold)

    def overall(self) -> Counts:
        return sum(self.by_role().values(), Counts())

    def levels(self) -> dict[str, Counts]:
        return {level: self._counts(level) for level in ("target", "frame")}


def _elements(predicates: list[Predicate]) -> list[Item]:
    return [
        (short_role(a.role), a.start, a.end, p.target, p.sense)
        for p in predicates
        for a in p.arguments or ()
    ]
