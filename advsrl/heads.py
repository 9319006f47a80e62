"""The head word of an argument: "mill" in "in the old mill"."""

from collections import Counter
from collections.abc import Sequence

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
    parents = ((word, _parent(column[word])) for word in span)
    roots = [word for word, parent in parents if parent is not None and parent not in span]
    if len(roots) < 2:
        return next(iter(roots), None)
    ancestors = {word: _ancestors(column, word) for word in span}
    descendants = Counter(word for above in ancestors.values() for word in above)
    relations = sentence.features.get("deprel")

    def rank(word: int) -> tuple[bool, int, int]:
        is_punctuation = relations is not None and relations[word] == "punct"
        return is_punctuation, len(ancestors[word]), -descendants[word]

    return min(roots, key=rank)


def _parent(cell: str) -> int | None:
    """The word that a cell of the head column names. The root's parent is -1."""
    return int(cell) - 1 if cell.isdecimal() and len(cell) < 10 else None


def _ancestors(column: Sequence[str], word: int) -> set[int]:
    found: set[int] = set()
    # A damaged tree may have a cycle.
    while (up := _parent(column[word])) is not None and 0 <= up < len(column) and up not in found:
        found.add(word := up)
    return found
