"""The CoNLL-2012 (OntoNotes) layout: 11 columns, one for each proposition, and coreference.

The files of propbank-release have the same first 8 columns, and then the propositions.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from advsrl.annotation import VERB_ROLES, Argument, Predicate, Sentence
from advsrl.errors import quote
from advsrl.formats.brackets import (
    format_brackets,
    format_targets,
    is_bracket_tag,
    read_brackets,
    read_target,
)
from advsrl.formats.columns import (
    COMMENT,
    Block,
    Column,
    format_block,
    predicates_by_word,
    read_blocks,
)
from advsrl.formats.coverage import with_coverage
from advsrl.formats.dependency_columns import check_ids

_NUMBER, _WORD, _PARSE, _LEMMA, _SENSE, _ENTITY, _FIRST_PROPOSITION = 2, 3, 5, 6, 7, 10, 11
_FEATURES = {
    **{"document": 0, "part": 1, "pos": 4, "parse": _PARSE},
    **{"word_sense": 8, "speaker": 9, "ne": _ENTITY, "coreference": -1},
}
_WITHOUT_COREFERENCE = {name: n for name, n in _FEATURES.items() if name != "coreference"}
_RELEASE_FEATURES = {name: _FEATURES[name] for name in ("document", "pos", "parse")}
_COREFERENCE = re.compile(r"(?!\([A-Z])[^*]+")
_NO_WORD = "[WORD]"
_PLACEHOLDERS = {"document": "document", "part": "0", "pos": "XX", "ne": "*"}


def select(files: Sequence[Path]) -> list[Path]:
    """The release keeps skeleton and automatic files beside the gold ones."""
    return [file for file in files if "gold_conll" in file.name] or list(files)


def read(path: Path, partial: bool | None = None, encoding: str = "utf-8") -> Iterator[Sentence]:
    """`partial` says that unmarked words may be predicates too. By default each document shows."""
    sentences = map(_sentence, read_blocks(path, encoding, comment=COMMENT))
    for _, document in groupby(sentences, _document):
        yield from with_coverage(document, partial)


def _document(sentence: Sentence) -> tuple[Column, Column]:
    """The parts of a long document were annotated apart, so each counts as one."""
    return sentence.features.get("document", ())[:1], sentence.features.get("part", ())[:1]


def _sentence(block: Block) -> Sentence:
    columns, length = block.columns, len(block.lines)
    named, propositions = _layout(block)
    words = tuple(columns[_WORD])
    if words.count(_NO_WORD) == length:
        raise block.error(
            f"this skeleton file has {_NO_WORD} for every word: it must be joined to the treebank "
            "that it annotates, by the script of its release. For the English Web Treebank, "
            "`allennlp srl-corpus ewt` does that"
        )
    if tuple(columns[_NUMBER][:2]) == ("0", "1"):  # some copies do not number their words
        check_ids(block, "CoNLL-2012", _NUMBER, first=0)
    blank = _placeholders(length)
    features = {name: tuple(columns[n]) for name, n in named.items() if columns[n] != blank[name]}
    return Sentence(words, _predicates(block, propositions), features=features, place=block.place)


def _layout(block: Block) -> tuple[Mapping[str, int], range]:
    """The column of each feature, and the columns of the propositions."""
    row = [column[0] for column in block.columns]
    if len(row) > _SENSE and "*" not in row[_SENSE]:
        has_entities = len(row) > _ENTITY and is_bracket_tag(row[_ENTITY])
        if has_entities and len(row) > _FIRST_PROPOSITION and _COREFERENCE.fullmatch(row[-1]):
            return _FEATURES, range(_FIRST_PROPOSITION, len(row) - 1)
        if "*" in row[_PARSE] and all(map(is_bracket_tag, row[_SENSE + 1 :])):
            return _RELEASE_FEATURES, range(_SENSE + 1, len(row))
        if has_entities:
            return _WITHOUT_COREFERENCE, range(_FIRST_PROPOSITION, len(row))
    raise block.error(
        "not a CoNLL-2012 file: expected entities in column 11, or propbank-release's parse in "
        f"column 6 and propositions from column 9, found {quote(' '.join(row))}"
    )


def _predicates(block: Block, columns: range) -> tuple[Predicate, ...]:
    lemmas, senses = block.columns[_LEMMA], block.columns[_SENSE]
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


@lru_cache(maxsize=256)
def _placeholders(length: int) -> Mapping[str, tuple[str, ...]]:
    """The column that says nothing, for each feature."""
    parse = tuple(format_brackets([Argument("TOP", 0, length)], length))
    return {name: (_PLACEHOLDERS.get(name, "-"),) * length for name in _FEATURES} | {"parse": parse}


def write(sentence: Sentence) -> str:
    length = len(sentence.words)
    document, part, pos, parse, *others, coreference = (
        sentence.features.get(name) or _placeholders(length)[name] for name in _FEATURES
    )
    numbers = [str(number) for number in range(length)]
    senses, lemmas = format_targets(sentence)
    roles = (format_brackets(p.parts(), length) for p in predicates_by_word(sentence).values())
    first = [document, part, numbers, sentence.words, pos, parse, lemmas, senses]
    return format_block([*first, *others, *roles, coreference])
