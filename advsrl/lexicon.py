"""What is known of predicates: the lemmas of a form, the senses of a lemma, a frame's roles."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from advsrl.annotation import LIGHT_VERB, Predicate, Sentence, Span, tokens_of
from advsrl.heads import head_word

Fact = tuple[str, str, str]
"""A relation, its subject and its object, such as `("lemma", "bought", "buy")`."""

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_ARGUMENT_ON_TARGET = ("annotation", "target", "argument")
_WIDER_VERB = ("annotation", "verb", "not the target")
_HEAD_WORDS = ("annotation", "argument", "head word")
_WORD_CLASS = re.compile("(?P<verb>VB|VERB|AUX)|(?P<noun>NN|NOUN|PROPN)|(?P<adjective>JJ|ADJ)")
_ALL_TARGETS_MARKED = ("annotation", "sentence", "complete")
_LITERAL = "="
"""Alone, the label of a sense that is just the lemma. Before a sense, it says "as it stands"."""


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


def words_after_target(sentence: Sentence, predicate: Predicate) -> str:
    """The words that `V` and `C-V` have after the target, joined as a roleset's name has them."""
    return spelling(sentence.words[n] for n in _after_target(predicate)).replace(" ", "_")


def _after_target(predicate: Predicate) -> list[int]:
    verb = tokens_of((part.start, part.end) for part in predicate.verb or ())
    return [token for token in verb if token >= predicate.target[-1][1]]


def particle_of(sentence: Sentence, predicate: Predicate) -> Span | None:
    """Where a phrasal verb has its particle: the "off" of `tip_off`."""
    if predicate.verb and (words := words_after_target(sentence, predicate)):
        tokens = _after_target(predicate)
        if (lemma_of(predicate) or "").endswith(f"_{words}"):
            return tokens[0], tokens[-1] + 1
    return None


def stem_of(sentence: Sentence, predicate: Predicate, form: str) -> str | None:
    """The entry without its particle, which is what a lemma rule makes of the form."""
    entry = entry_of(predicate, form)
    if entry and particle_of(sentence, predicate):
        return entry.removesuffix("_" + words_after_target(sentence, predicate))
    return entry


def word_class_of(sentence: Sentence, predicate: Predicate) -> str | None:
    """By the predicate's kind, or else by its Penn or universal part of speech."""
    if predicate.kind:
        return "verb" if predicate.kind == LIGHT_VERB else predicate.kind
    tags = sentence.features.get("pos")
    match = _WORD_CLASS.match(tags[predicate.position]) if tags else None
    return match.lastgroup if match else None


def sense_label(predicate: Predicate) -> str | None:
    """The sense without its lemma, which lemmas share: `.01` for `buy.01`, and `=` for `buy`.

    A frame is whole, and so is any other sense that does not name the lemma, such as `v-w123f1`.
    """
    lemma, sense = lemma_of(predicate), predicate.sense
    if not sense:
        return sense
    if sense == lemma:
        return _LITERAL
    if lemma and sense.startswith(lemma + "."):
        return sense[len(lemma) :]
    return _LITERAL + sense if sense.startswith((".", _LITERAL)) else sense


def sense_from(lemma: str | None, label: str) -> str:
    """The inverse of `sense_label`."""
    if label.startswith(_LITERAL):
        return label[1:] or lemma or ""
    return (lemma or "") + label if label.startswith(".") else label


def facts(sentence: Sentence) -> Iterator[Fact]:
    """What `sentence` adds to a lexicon."""
    if sentence.predicates is not None and not sentence.partial:
        yield _ALL_TARGETS_MARKED
    for predicate in sentence.predicates or ():
        form = form_of(sentence, predicate)
        if lemma := entry_of(predicate, form):
            yield "lemma", form, stem_of(sentence, predicate, form) or lemma
            if label := sense_label(predicate):
                yield "sense", lemma, label
        if predicate.sense:
            yield from (("role", predicate.sense, a.role) for a in predicate.arguments or ())
        if word_class := word_class_of(sentence, predicate):
            yield "annotation", "kind", word_class
        if any(head_word(sentence, a) is not None for a in (predicate.arguments or ())[:1]):
            yield _HEAD_WORDS
        if predicate.verb is not None:
            yield _WIDER_VERB
        if any(a.start <= predicate.position < a.end for a in predicate.arguments or ()):
            yield _ARGUMENT_ON_TARGET


type Relations = dict[str, dict[str, list[str]]]
"""Facts by relation and by subject."""


class Lexicon:
    def __init__(self, relations: Relations) -> None:
        self.relations = relations
        self.forms = relations.get("lemma", {})
        """The lemmas that each form was seen with."""
        self.aliases = relations.get("alias", {})
        """The lemmas that frame files list an uninflected word under: `reject` for "rejection"."""
        self.roles = relations.get("role", {})
        """The roles or elements of each sense or frame."""
        self.core_roles = relations.get("core", {})
        """Those of them that a frame file calls core."""
        self._senses = relations.get("sense", {})

        annotation = relations.get("annotation", {})
        stated = {("annotation", key, value) for key in annotation for value in annotation[key]}
        self.kinds = annotation.get("kind", [])
        """The word classes that predicates were seen in."""
        self.has_arguments_on_targets = _ARGUMENT_ON_TARGET in stated
        self.has_head_words = _HEAD_WORDS in stated
        self.has_verb_spans = _WIDER_VERB in stated
        """Whether `V` is ever more than the target, as it is in PropBank's phrasal verbs."""
        self.is_partial = _ALL_TARGETS_MARKED not in stated
        """Whether no sentence tells which words are not predicates."""

    @classmethod
    def from_facts(cls, known: Iterable[Fact]) -> Lexicon:
        relations: Relations = {}
        for relation, subject, value in sorted(set(known)):
            relations.setdefault(relation, {}).setdefault(subject, []).append(value)
        return cls(relations)

    def senses(self, lemma: str | None) -> Sequence[str]:
        """The sense labels of `lemma`; none if it is unknown."""
        return self._senses.get(lemma or "", ())

    def ambiguities(self) -> list[tuple[str, str]]:
        """Each lemma that has several senses, paired with each of their labels."""
        senses = self._senses.items()
        return [(lemma, label) for lemma, labels in senses if len(labels) > 1 for label in labels]

    def functions(self, roleset: str | None) -> dict[str, str]:
        """The function tag of each of the roleset's roles, such as `{"A0": "PAG"}`."""
        listed = self.relations.get("function", {}).get(roleset or "", ())
        return dict(pair.split("=") for pair in listed)

    @cached_property
    def lemmas(self) -> set[str]:
        return {*self._senses, *(lemma for lemmas in self.forms.values() for lemma in lemmas)}

    @cached_property
    def phrasal_verbs(self) -> dict[str, str]:
        """For the first word of each lemma that has a particle, one such lemma."""
        return {lemma.partition("_")[0]: lemma for lemma in reversed(self._senses) if "_" in lemma}

    @cached_property
    def common_rules(self) -> LemmaRules:
        """Rules that several lemmas follow, and that therefore find other inflected forms too."""
        uses = Counter(LemmaRule.between(f, x) for f, lemmas in self.forms.items() for x in lemmas)
        return LemmaRules(rule for rule, count in uses.items() if count >= 3)
