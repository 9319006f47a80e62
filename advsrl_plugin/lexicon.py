"""What training data says about predicates: the lemmas of a form and the senses of a lemma."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from advsrl_plugin.annotation import Predicate, Sentence, tokens_of

Fact = tuple[str, str, str]
"""A relation, its subject and its object, such as `("lemma", "bought", "buy")`."""

_ARGUMENT_ON_TARGET = ("layout", "target", "argument")


class LemmaRule(NamedTuple):
    """Replace a suffix: `bought` becomes `buy` by `LemmaRule("ought", "uy")`."""

    remove: str
    add: str

    @classmethod
    def between(cls, form: str, lemma: str) -> LemmaRule:
        shared = len(os.path.commonprefix([form, lemma]))  # noqa: RUF071 (words, not paths)
        return cls(form[shared:], lemma[shared:])

    def apply(self, form: str) -> str:
        return form.removesuffix(self.remove) + self.add


def form_of(sentence: Sentence, predicate: Predicate) -> str:
    """The words of the target, in lower case."""
    return " ".join(sentence.words[token] for token in tokens_of(predicate.target)).lower()


def lemma_of(predicate: Predicate) -> str | None:
    """The lemma, or where only a roleset is given, the roleset's."""
    return predicate.lemma or (predicate.sense or "").rpartition(".")[0] or None


def sense_label(predicate: Predicate) -> str | None:
    """The sense without its lemma (`.01` for `buy.01`), which lemmas share. A frame is whole."""
    lemma, sense = lemma_of(predicate), predicate.sense
    return sense[len(lemma) :] if lemma and sense and sense.startswith(lemma + ".") else sense


def sense_from(lemma: str | None, label: str) -> str:
    """The inverse of `sense_label`."""
    return (lemma or "") + label if label.startswith(".") else label


def facts(sentence: Sentence) -> Iterator[Fact]:
    """What `sentence` adds to a lexicon."""
    for predicate in sentence.predicates or ():
        if lemma := lemma_of(predicate):
            yield "lemma", form_of(sentence, predicate), lemma
            if label := sense_label(predicate):
                yield "sense", lemma, label
        if not any(p.start <= predicate.position < p.end for p in predicate.verb_pieces()):
            yield _ARGUMENT_ON_TARGET


class Lexicon:
    def __init__(self, known: Iterable[Fact]) -> None:
        self._objects: dict[tuple[str, str], list[str]] = defaultdict(list)
        ordered = sorted(set(known))
        for relation, subject, value in ordered:
            self._objects[relation, subject].append(value)
        forms = [(form, lemma) for relation, form, lemma in ordered if relation == "lemma"]
        self._lemmas = {lemma for _, lemma in forms}
        self.targets_are_verbs = _ARGUMENT_ON_TARGET not in ordered
        """Whether every target lies in its `V` span, as in PropBank's span annotation."""

    def senses(self, lemma: str | None) -> Sequence[str]:
        """The sense labels of `lemma`; none if it is unknown."""
        return self._objects.get(("sense", lemma or ""), ())

    def ambiguities(self) -> list[tuple[str, str]]:
        """Each lemma that has several senses, paired with each of their labels."""
        senses = ((lemma, self.senses(lemma)) for lemma in sorted(self._lemmas))
        return [(lemma, label) for lemma, labels in senses if len(labels) > 1 for label in labels]

    def lemmas(self, form: str) -> Sequence[str]:
        """The lemmas that `form` was seen with."""
        return self._objects.get(("lemma", form), ())

    def knows(self, lemma: str) -> bool:
        return lemma in self._lemmas
