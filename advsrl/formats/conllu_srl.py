"""Universal Propositions 1.0: CoNLL-U with a roleset column and a column of roles a predicate."""

import re
from collections.abc import Iterator
from pathlib import Path

from advsrl.annotation import Predicate, Sentence
from advsrl.errors import quote
from advsrl.formats.columns import Block, format_block, predicates_by_word, read_blocks
from advsrl.formats.dependency_columns import (
    EMPTY,
    check_ids,
    feature_column,
    format_roles,
    format_rolesets,
    read_features,
    read_roles,
    with_blank_features,
    word_ids,
)
from advsrl.formats.files import read_lines

_FEATURES = ("lemma", "upos", "pos", "morph", "head", "deprel", "deps", "misc")
_FILLPRED = re.compile(r"\d+\t(?:[^\t]*\t){7}Y\t|\d+ +(?:\S+ +){7}Y ")
_NOT_A_WORD = re.compile(r"#|\d+[-.]\d+\s")  # comments, multi-word tokens and empty nodes


def read(path: Path) -> Iterator[Sentence]:
    """English has the roleset after CoNLL-U's 10 columns. The other languages have FILLPRED and the
    roleset in place of the last two.
    """
    return with_blank_features(_read(path))


def _read(path: Path) -> Iterator[Sentence]:
    # Without FILLPRED marks anywhere, a sentence of 10 columns is plain CoNLL-U: not annotated.
    short = any(map(_FILLPRED.match, (line for line in read_lines(path) if "Y" in line)))
    for block in read_blocks(path, tabs=True, skip=_NOT_A_WORD):
        if len(block.columns) < 10:
            row = quote(" ".join(column[0] for column in block.columns))
            raise block.error(f"not a CoNLL-U file: expected 10 columns or more, found {row}")
        check_ids(block, "CoNLL-U")
        rolesets = 9 if short else 10
        features = read_features(_FEATURES, block.columns[2 : 8 if short else 10])
        predicates = _predicates(block, rolesets) if len(block.columns) > rolesets else None
        yield Sentence(tuple(block.columns[1]), predicates, features=features, place=block.place)


def _predicates(block: Block, column: int) -> tuple[Predicate, ...]:
    senses, *roles = block.columns[column:]
    rows = [row for row, sense in enumerate(senses) if sense not in EMPTY]
    if not rows and not any(map(read_roles, roles)):
        return ()
    if len(roles) != len(rows):
        marked = f"column {column + 1} marks {len(rows)} predicates"
        raise block.error(f"{marked}, but {len(roles)} role columns follow")
    predicates = []
    for row, parts in zip(rows, map(read_roles, roles), strict=True):
        make = Predicate.from_parts if any(p.role == "V" for p in parts) else Predicate
        predicates.append(make(((row, row + 1),), None, senses[row], parts))
    return tuple(predicates)


def write(sentence: Sentence) -> str:
    """The English layout. A sentence that is not annotated is plain CoNLL-U."""
    columns = [
        word_ids(sentence),
        sentence.words,
        *(feature_column(sentence, f) for f in _FEATURES),
    ]
    if sentence.predicates is not None:
        predicates = predicates_by_word(sentence).values()
        roles = (format_roles(p.parts(), len(sentence.words)) for p in predicates)
        columns += [format_rolesets(sentence), *roles]
    return format_block(columns, tabs=True)
