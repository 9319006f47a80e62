"""The CoNLL-2012 (OntoNotes) layout: 11 columns, one for each proposition, and coreference."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from advsrl.annotation import VERB_ROLES, Argument, Predicate, Sentence
from advsrl.errors import quote
from advsrl.formats.brackets import (
    format_brackets,
    format_targets,
    read_brackets,
    read_target,
)
from advsrl.formats.columns import Block, format_block, predicates_by_word, read_blocks

_COMMENT = re.compile("#")
_WORD, _LEMMA, _SENSE, _FIRST_PROPOSITION = 3, 6, 7, 11
_FEATURES = {
    **{"document": 0, "part": 1, "pos": 4, "parse": 5},
    **{"word_sense": 8, "speaker": 9, "ne": 10, "coreference": -1},
}
_PLACEHOLDERS = {"document": "document", "part": "0", "pos": "XX", "ne": "*"}


def select(files: Sequence[Path]) -> list[Path]:
    """The release keeps skeleton and automatic files beside the gold ones."""
    return [file for file in files if "gold_conll" in file.name] or list(files)


def read(path: Path) -> Iterator[Sentence]:
    for block in read_blocks(path, skip=_COMMENT):
        columns = block.columns
        if not _is_conll2012([column[0] for column in columns]):
            raise block.error(
                "not a CoNLL-2012 file: expected entities in column 11 and coreference in the "
                f"last, found {quote(' '.join(column[0] for column in columns))}"
            )
        length = len(block.lines)
        features = {
            name: tuple(columns[n])
            for name, n in _FEATURES.items()
            if tuple(columns[n]) != _placeholder(name, length)
        }
        yield Sentence(
            tuple(columns[_WORD]), _predicates(block), features=features, place=block.place
        )


def _is_conll2012(row: Sequence[str]) -> bool:
    if len(row) <= _FIRST_PROPOSITION:
        return False
    entity = row[_FEATURES["ne"]]  # one of a single word has no star: (GPE)
    return ("*" in entity or entity[0] == "(") and "*" not in row[_SENSE] + row[-1]


def _predicates(block: Block) -> tuple[Predicate, ...]:
    lemmas, senses = block.columns[_LEMMA], block.columns[_SENSE]
    columns = range(_FIRST_PROPOSITION, len(block.columns) - 1)
    propositions = [read_brackets(block, column) for column in columns]
    # Nouns have lemmas here too, and not every copy of the corpus has senses.
    for marks in (senses, lemmas):
        if len(rows := [row for row, cell in enumerate(marks) if cell != "-"]) == len(columns):
            break
    else:
        rows = [_verb_row(block, *pair) for pair in zip(columns, propositions, strict=True)]
    return tuple(
        Predicate.from_parts(
            ((row, row + 1),),
            *read_target(lemmas[row], senses[row]),
            parts,
        )
        for row, parts in zip(rows, propositions, strict=True)
    )


def _verb_row(block: Block, column: int, parts: Sequence[Argument]) -> int:
    rows = [row for p in parts if p.role in VERB_ROLES for row in range(p.start, p.end)]
    if not rows:
        raise block.error(f"column {column + 1} has no (V* to mark its predicate")
    return next((row for row in rows if block.columns[_SENSE][row] != "-"), rows[0])


@lru_cache(maxsize=2048)
def _placeholder(feature: str, length: int) -> tuple[str, ...]:
    if feature == "parse":
        return tuple(format_brackets([Argument("TOP", 0, length)], length))
    return (_PLACEHOLDERS.get(feature, "-"),) * length


def write(sentence: Sentence) -> str:
    length = len(sentence.words)
    document, part, pos, parse, *others, coreference = (
        sentence.features.get(name) or _placeholder(name, length) for name in _FEATURES
    )
    numbers = [str(number) for number in range(length)]
    senses, lemmas = format_targets(sentence)
    roles = (format_brackets(p.parts(), length) for p in predicates_by_word(sentence).values())
    first = [document, part, numbers, sentence.words, pos, parse, lemmas, senses]
    return format_block([*first, *others, *roles, coreference])
