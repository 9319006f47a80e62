"""What is known of predicates: the lemmas of a form, the senses of a lemma, a frame's roles."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from advsrl_plugin.annotation import Predicate, Sentence, tokens_of

Fact = tuple[str, str, str]
"""A relation, its subject and its object, such as `("lemma", "bought", "buy")`."""

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_ARGUMENT_ON_TARGET = ("annotation", "target", "argument")
_WIDER_VERB = ("annotation", "verb", "not the target")
_ALL_TARGETS_MARKED = ("annotation", "sentence", "complete")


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


class LemmaRules:
    """Finds the rules that fit a form."""

    def __init__(self, rules: Iterable[LemmaRule]) -> None:
        self._by_suffix = defaultdict(list)
        for rule in rules:
            self._by_suffix[rule.remove].append(rule)
        self._longest = max(map(len, self._by_suffix), default=0)

    def fitting(self, form: str, min_stem: int = 1) -> list[LemmaRule]:
        cuts = range(max(min_stem, len(form) - self._longest), len(form) + 1)
        return [rule for cut in cuts for rule in self._by_suffix.get(form[cut:], ())]


def straighten(text: str) -> str:
    """With straight quotes and composed accents, as the training corpora have."""
    return text if text.isascii() else normalize("NFC", text.translate(_STRAIGHT_QUOTES))


def spelling(words: Iterable[str]) -> str:
    """How the lexicon spells `words`."""
    return straighten(" ".join(words).lower())


def form_of(sentence: Sentence, predicate: Predicate) -> str:
    return spelling(sentence.words[token] for token in tokens_of(predicate.target))


def lemma_of(predicate: Predicate) -> str | None:
    """The lemma, or where only a roleset is given, the roleset's."""
    return predicate.lemma or (predicate.sense or "").rpartition(".")[0] or None


def entry_of(predicate: Predicate, form: str) -> str | None:
    """What the predicate's sense is listed under: its lemma, or its form if the corpus has none."""
    return lemma_of(predicate) or (form if predicate.sense else None)


def sense_label(predicate: Predicate) -> str | None:
    """The sense without its lemma (`.01` for `buy.01`), which lemmas share. A frame is whole."""
    lemma, sense = lemma_of(predicate), predicate.sense
    return sense[len(lemma) :] if lemma and sense and sense.startswith(lemma + ".") else sense


def sense_from(lemma: str | None, label: str) -> str:
    """The inverse of `sense_label`."""
    return (lemma or "") + label if label.startswith(".") else label


def facts(sentence: Sentence) -> Iterator[Fact]:
    """What `sentence` adds to a lexicon."""
    if sentence.predicates is not None and not sentence.partial:
        yield _ALL_TARGETS_MARKED
    for predicate in sentence.predicates or ():
        form = form_of(sentence, predicate)
        if lemma := entry_of(predicate, form):
            yield "lemma", form, lemma
            if label := sense_label(predicate):
                yield "sense", lemma, label
        if predicate.sense:
            yield from (("role", predicate.sense, a.role) for a in predicate.arguments or ())
        if predicate.verb is not None:
            yield _WIDER_VERB
        if any(a.start <= predicate.position < a.end for a in predicate.arguments or ()):
            yield _ARGUMENT_ON_TARGET


class Lexicon:
    def __init__(self, known: Iterable[Fact]) -> None:
        distinct = set(known)
        self._relations: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for relation, subject, value in sorted(distinct):
            self._relations[relation].setdefault(subject, []).append(value)
        self.forms = self._relations["lemma"]
        """The lemmas that each form was seen with."""
        self.roles = self._relations["role"]
        """The roles or elements of each sense or frame."""
        self.core_roles = self._relations["core"]
        """Those of them that a frame file calls core."""
        self.lemmas = {*self._relations["sense"], *(x for xs in self.forms.values() for x in xs)}

        self.has_arguments_on_targets = _ARGUMENT_ON_TARGET in distinct
        self.has_verb_spans = _WIDER_VERB in distinct
        """Whether `V` is ever more than the target, as it is in PropBank's phrasal verbs."""
        self.is_partial = _ALL_TARGETS_MARKED not in distinct
        """Whether no sentence tells which words are not predicates."""

    def senses(self, lemma: str | None) -> Sequence[str]:
        """The sense labels of `lemma`; none if it is unknown."""
        return self._relations["sense"].get(lemma or "", ())

    def ambiguities(self) -> list[tuple[str, str]]:
        """Each lemma that has several senses, paired with each of their labels."""
        senses = self._relations["sense"].items()
        return [(lemma, label) for lemma, labels in senses if len(labels) > 1 for label in labels]
