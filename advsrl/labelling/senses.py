"""Choosing a predicate's lemma, sense and kind."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from advsrl.annotation import LIGHT_VERB, WORD_CLASSES, Predicate
from advsrl.labelling.irregular_verbs import irregular_lemma, possible_lemmas
from advsrl.labelling.network import Scores
from advsrl.lexicon import LemmaRule, LemmaRules, Lexicon, sense_from

# How much likelier, in nats, a rule must be before the unknown lemma it gives beats a known one.
_KNOWN_LEMMA_BONUS = 4.0


class _Candidate(NamedTuple):
    lemma: str
    rule: int
    """The lemma rule whose score it takes."""
    bonus: float = 0.0


class SenseInventory:
    """Numbers the lemma rules, the sense labels, and the pairs of an ambiguous lemma and a label.

    Neither a rule nor a label names the lemma, so an unseen verb gets a lemma and a sense too.
    """

    def __init__(self, lexicon: Lexicon, rules: Sequence[LemmaRule], labels: Sequence[str]) -> None:
        self.lexicon, self.labels = lexicon, labels
        self.rule_ids = {rule: n for n, rule in enumerate(rules)}
        self.label_ids = {label: n for n, label in enumerate(labels)}
        self.pair_ids = {pair: n for n, pair in enumerate(lexicon.ambiguities(), 1)}
        """The pair 0 scores nothing. It stands for a lemma that has one sense."""

    def senses(self, lemma: str | None) -> list[tuple[int, int]]:
        """The ids of the label and of the pair, for each sense of `lemma`."""
        return [
            (self.label_ids[label], self.pair_ids.get((lemma or "", label), 0))
            for label in self.lexicon.senses(lemma)
        ]


class SenseChooser:
    """A word that the lexicon knows gets one of its own senses. Only another word gets a guess."""

    def __init__(self, inventory: SenseInventory) -> None:
        self._inventory, self._lexicon = inventory, inventory.lexicon
        self._rules = LemmaRules(inventory.rule_ids)
        self._kinds = [n for n, kind in enumerate(WORD_CLASSES) if kind in self._lexicon.kinds]
        self._candidates = lru_cache(maxsize=50_000)(self._find_candidates)

    def __call__(
        self,
        scores: Scores,
        row: int,
        form: str,
        given: Predicate,
        particle: str = "",
        words: Sequence[str] = (),
    ) -> tuple[str | None, str | None, str | None]:
        """The lemma, sense and kind for a row of `scores`, whose sentence has the `words`.

        A lemma that was given stays.
        """
        if scores.lemma_rules is None:
            return given.lemma, None, None
        kind = None
        if scores.kinds is not None:
            kind = WORD_CLASSES[max(self._kinds, key=scores.kinds[row].item)]
        rule_scores, irregular = scores.lemma_rules[row], None
        if kind == "verb":
            irregular = irregular_lemma(form, words, given.position)
            irregular = irregular or self._lemma_with_dropped_g(form, rule_scores)
        lemma = given.lemma or self._lemma(form, particle, irregular, rule_scores)
        label = self._label(lemma, scores, row)
        kind = LIGHT_VERB if kind and label == ".LV" else kind
        return lemma, label and sense_from(lemma, label), kind

    def _label(self, lemma: str | None, scores: Scores, row: int) -> str | None:
        if not self._inventory.labels or scores.sense_labels is None or scores.sense_pairs is None:
            return None
        labels, pairs = scores.sense_labels[row], scores.sense_pairs[row]
        listed = self._inventory.senses(lemma)
        best = max(listed, key=lambda ids: labels.item(ids[0]) + pairs.item(ids[1]), default=None)
        return self._inventory.labels[best[0] if best else labels.argmax()]

    def _lemma(
        self, form: str, particle: str, irregular: str | None, rule_scores: np.ndarray
    ) -> str | None:
        if candidates := self._candidates(form, particle, irregular):
            return max(candidates, key=lambda c: rule_scores.item(c.rule) + c.bonus).lemma
        return form if self._inventory.rule_ids else None

    def _lemma_with_dropped_g(self, form: str, rule_scores: np.ndarray) -> str | None:
        """For "makin" it is "make", and not the noun "making"."""
        if not form.endswith("in") or form in self._lexicon.forms or form in self._lexicon.aliases:
            return None
        in_full = f"{form}g"
        verbs = [c for c in self._known(in_full) if c.lemma != in_full]
        return max(verbs, key=lambda c: rule_scores.item(c.rule)).lemma if verbs else None

    def _find_candidates(self, form: str, particle: str, irregular: str | None) -> list[_Candidate]:
        lexicon, rule_ids = self._lexicon, self._inventory.rule_ids
        known = self._known(form)
        preferred = [irregular] if irregular else []
        if not (known or preferred):
            preferred = list(possible_lemmas(form))
        known += [_Candidate(lemma, 0, inf) for lemma in preferred if lemma in lexicon.lemmas]
        phrasal = [c._replace(lemma=f"{c.lemma}_{particle}") for c in known if particle]
        for candidates in (phrasal, known):
            if listed := [c for c in candidates if lexicon.senses(c.lemma)]:
                return listed
        if known:  # the corpus has no senses, or it has this verb with a particle alone
            return [c._replace(lemma=lexicon.phrasal_verbs.get(c.lemma, c.lemma)) for c in known]
        guesses = ((rule.apply(form), rule_ids[rule]) for rule in self._rules.fitting(form))
        return [_Candidate(x, n, _KNOWN_LEMMA_BONUS * (x in lexicon.lemmas)) for x, n in guesses]

    def _known(self, form: str) -> list[_Candidate]:
        """The lemmas that training saw `form` with, and those that it is an alias of.

        Only an unseen form is taken for an alias with an ending, or "sold" would be one of "sol".
        """
        lexicon, rule_ids = self._lexicon, self._inventory.rule_ids
        seen = lexicon.forms.get(form, ())
        known = {lemma: rule_ids[LemmaRule.between(form, lemma)] for lemma in seen}
        for inflection in lexicon.common_rules.fitting(form, min_stem=2):
            if seen and inflection.apply(form) != form:
                continue
            for lemma in lexicon.aliases.get(inflection.apply(form), ()):
                rule = LemmaRule.between(form, lemma)
                known.setdefault(lemma, rule_ids.get(rule, rule_ids[inflection]))
        return [_Candidate(lemma, rule) for lemma, rule in known.items()]
