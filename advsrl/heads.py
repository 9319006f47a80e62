"""The head word of an argument: "mill" in "in the old mill"."""

from collections.abc import Iterator
from itertools import islice

from advsrl.annotation import Argument, Sentence


def head_word(sentence: Sentence, argument: Argument) -> int | None:
    """The head that the argument states, or else the one that the dependency tree gives.

    In a tree it is the word whose own head lies outside the span. Of several, it is the one that is
    not punctuation, then the nearest to the root, then the one above most of the span.
    """
    column = sentence.features.get("head")
    if argument.head is not None or column is None:
        return argument.head
    span = range(argument.start, argument.end)

    def parent(word: int) -> int:
        return int(column[word]) - 1 if column[word].isdecimal() else -1

    def ancestors(word: int) -> Iterator[int]:
        while 0 <= (word := parent(word)) < len(column):
            yield word

    def above(word: int) -> list[int]:
        return list(islice(ancestors(word), len(column)))  # a damaged tree may have a cycle

    def rank(word: int) -> tuple[bool, int, int]:
        relations = sentence.features.get("deprel")
        is_punctuation = relations is not None and relations[word] == "punct"
        return is_punctuation, len(above(word)), -sum(word in above(other) for other in span)

    roots = [word for word in span if column[word].isdecimal() and parent(word) not in span]
    return min(roots, key=rank) if len(roots) > 1 else next(iter(roots), None)
