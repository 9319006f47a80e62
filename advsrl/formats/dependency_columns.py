"""What CoNLL-2009 and CoNLL-U share: a roleset column, and a column of roles for each predicate."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from advsrl.annotation import MAX_WORDS, Argument, Sentence
from advsrl.bio import JOINER
from advsrl.errors import quote
from advsrl.formats.columns import Block, Column, predicates_by_word
from advsrl.lexicon import lemma_of

EMPTY = frozenset("_-")
_NUMBERS = tuple(map(str, range(MAX_WORDS + 1)))
# buy.01, have.LV, and Catalan's dir.a2
_is_roleset = lru_cache(maxsize=16384)(re.compile(r".+\.(\d+|\w\w?)").fullmatch)


def check_ids(block: Block, layout: str, column: int = 0, first: int = 1) -> None:
    """The `column` counts the words from `first`. A break is a lost line or a lost blank line."""
    ids = block.columns[column]
    if tuple(ids) != _NUMBERS[first : first + len(ids)]:
        row = next(row for row, cell in enumerate(ids) if cell != _NUMBERS[first + row])
        cause = f"{layout} expects word number {first + row}, found {quote(ids[row])}"
        raise block.error(cause, row)


def given_lemma(sense: str, features: Mapping[str, Column], row: int) -> str | None:
    """The word's lemma, if the sense is no roleset: Czech has `v-w123f1`, and Japanese a lemma.

    A roleset's lemma is part of the answer, so it is not given as the predicate's.
    """
    if _is_roleset(sense) or "lemma" not in features or features["lemma"][row] == "_":
        return None
    return features["lemma"][row]


def read_features(names: Iterable[str], columns: Iterable[Column]) -> dict[str, tuple[str, ...]]:
    """Those of the `columns` that are not blank throughout."""
    named = zip(names, columns, strict=False)
    return {name: tuple(c) for name, c in named if c[0] != "_" or c.count("_") < len(c)}


def with_blank_features(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    """In a file that has morphology or lemmas, a sentence without any has blank ones, not none."""
    first = list(islice(sentences, 50))
    names = {"morph", "lemma"} & {name for sentence in first for name in sentence.features}
    for sentence in chain(first, sentences):
        if missing := names.difference(sentence.features):
            blanks = dict.fromkeys(missing, ("_",) * len(sentence.words))
            sentence = replace(sentence, features={**sentence.features, **blanks})
        yield sentence


def read_roles(column: Column) -> tuple[Argument, ...]:
    roles: tuple[Argument, ...] = ()
    for row, cell in enumerate(column):
        if cell not in EMPTY:
            roles += _cell_roles(cell, row)
    return roles


@lru_cache(maxsize=8192)
def _cell_roles(cell: str, row: int) -> tuple[Argument, ...]:
    roles = dict.fromkeys(role.strip(" ") for role in cell.split(JOINER))
    return tuple(Argument(role, row, row + 1) for role in roles if role)


def format_rolesets(sentence: Sentence) -> list[str]:
    """A predicate without a sense is marked by its lemma or its word."""
    column = ["_"] * len(sentence.words)
    for row, predicate in predicates_by_word(sentence).items():
        name = predicate.sense or lemma_of(predicate) or sentence.words[row]
        column[row] = name + ".XX" if name in EMPTY else name
    return column


def format_roles(arguments: Sequence[Argument], length: int) -> list[str]:
    cells: list[list[str]] = [[] for _ in range(length)]
    for argument in arguments:
        if argument.end - argument.start > 1:
            raise ValueError(f"a dependency layout cannot hold {argument.role} on several words")
        cells[argument.start].append(argument.role)
    return [JOINER.join(roles) or "_" for roles in cells]


def word_ids(sentence: Sentence) -> Column:
    return _NUMBERS[1 : len(sentence.words) + 1]


def feature_column(sentence: Sentence, *names: str) -> Column:
    """The first of the features `names` that the sentence has, or blanks."""
    present = (sentence.features[name] for name in names if name in sentence.features)
    return next(present, ("_",) * len(sentence.words))
