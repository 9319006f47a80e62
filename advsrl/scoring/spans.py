"""Span scoring by the rules of the CoNLL-2005 scorer, `srl-eval.pl` (Carreras and Màrquez)."""

from advsrl.annotation import Predicate, Sentence
from advsrl.lexicon import lemma_of
from advsrl.roles import short_role
from advsrl.scoring.counts import Counts
from advsrl.scoring.scorer import Item, Scorer


class SpanScorer(Scorer):
    """An argument is correct when its role and all its parts are. `V` is counted apart.

    Predicates pair by position and lemma. All arguments of a gold predicate without a partner are
    missed, and a predicted one without a partner is ignored: precision does not suffer from it.
    """

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        candidates = {predicate.position: predicate for predicate in predicted.predicates or ()}
        self._count_sentence(gold)
        for predicate in gold.predicates or ():
            partner = candidates.pop(predicate.position, None)
            if partner and _lemmas_differ(predicate, partner):
                partner = None
            wrong = self._count_roles(_joined(predicate), _joined(partner) if partner else ())
            self.tally["propositions"] += 1
            self.tally["perfect_propositions"] += all(item[0] == "V" for item in wrong)
            self.tally["unpaired_gold_predicates"] += partner is None
        self.tally["ignored_system_predicates"] += len(candidates)

    def overall(self) -> Counts:
        return sum((counts for role, counts in self.by_role().items() if role != "V"), Counts())


def _lemmas_differ(gold: Predicate, predicted: Predicate) -> bool:
    lemmas = {lemma_of(gold), lemma_of(predicted)}
    return len(lemmas - {None}) == 2


def _joined(predicate: Predicate) -> list[Item]:
    """`(role, span, ...)` for each argument. `C-X` joins the latest `X`, or else starts one."""
    arguments: list[Item] = []
    latest: dict[str, int] = {}
    for part in predicate.parts():
        role = short_role(part.role.removeprefix("C-"))
        if role not in latest or not part.role.startswith("C-"):
            latest[role] = len(arguments)
            arguments.append((role,))
        arguments[latest[role]] += ((part.start, part.end),)
    return arguments
