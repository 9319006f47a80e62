"""Simplifying a sentence until a layout can hold it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from advsrl_plugin.annotation import Argument, Predicate, Sentence
from advsrl_plugin.bio import flatten
from advsrl_plugin.formats.columns import SPACES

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
        pieces = flatten(p.pieces(), join=False)
        return Predicate.from_pieces(p.target, p.lemma, p.sense, pieces, p.confidence)

    return map_predicates(sentence, flat)


def with_head_words(sentence: Sentence) -> Sentence:
    """Each span on one word. An argument's is the first whose head lies outside, or the last."""
    heads = sentence.features.get("head", ())

    def on_heads(p: Predicate) -> Predicate:
        narrowed = (_on_head(argument, heads) for argument in p.arguments or ())
        arguments = p.arguments and tuple(dict.fromkeys(narrowed))
        return replace(p, target=((p.position, p.position + 1),), arguments=arguments, verb=None)

    return map_predicates(sentence, on_heads)


def _on_head(argument: Argument, heads: Sequence[str]) -> Argument:
    start, end = argument.start, argument.end
    numbered = ((n, head) for n, head in enumerate(heads[start:end], start) if head.isdecimal())
    word = next((n for n, head in numbered if not start < int(head) <= end), end - 1)
    return Argument(argument.role, word, word + 1)


def map_predicates(sentence: Sentence, change: Callable[[Predicate], Predicate]) -> Sentence:
    predicates = sentence.predicates
    return replace(sentence, predicates=predicates and tuple(map(change, predicates)))
