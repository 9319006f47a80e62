"""The semantic scores of the CoNLL-2009 scorer, `eval09.pl`."""

from advsrl.annotation import Sentence
from advsrl.roles import short_role
from advsrl.scoring.counts import Counts
from advsrl.scoring.scorer import Item, Scorer

SENSE = "(sense)"


class DependencyScorer(Scorer):
    """Each predicate's sense is one dependency, and each of its arguments is one.

    An argument is correct even under a wrong sense. `C-` and `R-` roles are roles like any other.
    """

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        expected, found = _dependencies(gold), _dependencies(predicted)
        wrong = self._count_roles(expected, found)
        self._count("unlabeled", *([item[1:3] for item in side] for side in (expected, found)))
        # A proposition is correct when nothing about its predicate is wrong.
        gold_positions, positions = ({item[1] for item in side} for side in (expected, found))
        spoilt = {item[1] for item in wrong}
        self._count("proposition", gold_positions, (None if p in spoilt else p for p in positions))
        self._count_sentence(gold)
        self.tally["exact_matches"] += not wrong

    def overall(self) -> Counts:
        return sum(self.by_role().values(), Counts())

    def levels(self) -> dict[str, Counts]:
        arguments = (counts for role, counts in self.by_role().items() if role != SENSE)
        return {
            "argument": sum(arguments, Counts()),
            "unlabeled": self._counts("unlabeled"),
            "proposition": self._counts("proposition"),
        }


def _dependencies(sentence: Sentence) -> list[Item]:
    """`(role, predicate, argument, sense)`, each once."""
    items: list[Item] = []
    for predicate in sentence.predicates or ():
        items.append((SENSE, predicate.position, None, _comparable(predicate.sense or "")))
        arguments = predicate.arguments or ()
        items += (
            (short_role(a.role), predicate.position, (a.start, a.end), None) for a in arguments
        )
    return list(dict.fromkeys(items))


def _comparable(sense: str) -> str:
    """The part after a single dot, so the lemma does not count. A number loses leading zeros."""
    parts = sense.split(".")
    if len(parts) == 2 and all(parts):
        sense = parts[1]
    return sense.lstrip("0") or "0" if sense.isascii() and sense.isdigit() else sense
