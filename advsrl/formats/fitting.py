"""Simplifying a sentence until a layout can hold it."""

import re
from collections.abc import Callable
from dataclasses import replace

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.bio import flatten
from advsrl.formats.columns import SPACES
from advsrl.heads import head_word

_SPACES = re.compile(f"[{SPACES}]+")


def with_plain_cells(sentence: Sentence, space: str = "_") -> Sentence:
    """`space` for the white space in words, features and labels, which would split a column."""

    def plain(text: str) -> str:
        return _SPACES.sub(space, text).strip(" ") or "_"

    def plain_labels(p: Predicate) -> Predicate:
        arguments = p.arguments and tuple(replace(a, role=plain(a.role)) for a in p.arguments)
        lemma, sense = p.lemma and plain(p.lemma), p.sense and plain(p.sense)
        return replace(p, lemma=lemma, sense=sense, arguments=arguments)

    features = {name: tuple(map(plain, values)) for name, values in sentence.features.items()}
    sentence = replace(sentence, words=tuple(map(plain, sentence.words)), features=features)
    return map_predicates(sentence, plain_labels)


def with_one_predicate_a_word(sentence: Sentence) -> Sentence:
    first = {p.position: p for p in reversed(sentence.predicates or ())}
    return replace(sentence, predicates=sentence.predicates and tuple(reversed(first.values())))


def with_flat_spans(sentence: Sentence) -> Sentence:
    """Of the arguments that overlap, only the first."""

    def flat(p: Predicate) -> Predicate:
        if p.arguments is None:
            return p
        parts = flatten(p.parts(), join=False)
        return Predicate.from_parts(p.target, p.lemma, p.sense, parts, p.confidence, p.kind)

    return map_predicates(sentence, flat)


def with_head_words(sentence: Sentence) -> Sentence:
    """Each span on one word: an argument on its head, or on its last word if that is unknown."""

    def on_head(argument: Argument) -> Argument:
        head = head_word(sentence, argument)
        word = argument.end - 1 if head is None else head
        return Argument(argument.role, word, word + 1)

    def on_heads(p: Predicate) -> Predicate:
        arguments = p.arguments and tuple(dict.fromkeys(map(on_head, p.arguments)))
        return replace(p, target=((p.position, p.position + 1),), arguments=arguments, verb=None)

    return map_predicates(sentence, on_heads)


def map_predicates(sentence: Sentence, change: Callable[[Predicate], Predicate]) -> Sentence:
    predicates = sentence.predicates
    return replace(sentence, predicates=predicates and tuple(map(change, predicates)))
