"""An assumed layout for CALOR-Frame: token columns, then a BIO column for each trigger.

No copy or description of the corpus's files could be found, so this has not met the real corpus.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from advsrl.annotation import Argument, Predicate, Sentence, runs, tokens_of
from advsrl.bio import JOINER, StrayTag, flatten, to_parts
from advsrl.errors import InputError, quote
from advsrl.formats.columns import COMMENT, Block, format_block, read_blocks
from advsrl.formats.dependency_columns import (
    check_ids,
    feature_column,
    read_features,
    word_ids,
)
from advsrl.formats.fitting import map_predicates

COLUMNS = ("id", "word", "lemma", "pos", "head", "deprel")

_TAG = re.compile(r"([BI]):([^:\s][^:]*):(TARGET|FE):(\S.*)")
_BLANK = "_"


def read(
    path: Path, columns: Sequence[str] = COLUMNS, encoding: str = "utf-8"
) -> Iterator[Sentence]:
    """`columns` names the token columns: `word`, optionally `id`, and any features."""
    _check_columns(columns)
    comment = COMMENT if columns[0] == "id" else None
    for block in read_blocks(path, encoding, tabs=True, comment=comment):
        named = dict(zip(columns, block.columns, strict=False))
        swallowed = ":TARGET:" in "".join(block.columns[: len(columns)][-1])
        if len(named) < len(columns) or swallowed:
            raise block.error(
                f"expected the token columns {' '.join(columns)} before any trigger's; "
                "the option 'columns' names others"
            )
        if columns[0] == "id":
            check_ids(block, "CALOR")
        words = tuple(named.pop("word"))
        named.pop("id", None)
        predicates = tuple(_predicate(block, n) for n in range(len(columns), len(block.columns)))
        features = read_features(named, named.values())
        yield Sentence(words, predicates, partial=True, features=features, place=block.place)


def _check_columns(columns: Sequence[str]) -> None:
    are_names = isinstance(columns, list | tuple) and all(isinstance(c, str) for c in columns)
    if not are_names or "word" not in columns or len(set(columns)) < len(columns):
        raise InputError(f"columns must have distinct names, one of them 'word': {quote(columns)}")


class _Cell(NamedTuple):
    tag: str
    frame: str | None = None
    unit: str | None = None


@lru_cache(maxsize=16384)
def _parse(cell: str) -> _Cell | None:
    if match := _TAG.fullmatch(cell):
        kind, frame, part, name = match.groups()
        if part == "TARGET":
            return _Cell("O", frame, name)
        return _Cell(f"{kind}-{name}", frame) if all(map(str.strip, name.split(JOINER))) else None
    return _Cell("O") if cell in (_BLANK, "O") else None


def _predicate(block: Block, column: int) -> Predicate:
    where, cells = f"in column {column + 1}", block.columns[column]
    tags, frames, units, target = {}, set(), set(), []
    for cell in dict.fromkeys(cells):
        if (parsed := _parse(cell)) is None:
            cause = f"expected a tag such as B:Frame:FE:Element {where}, found {quote(cell)}"
            raise block.error(cause, cells.index(cell))
        tags[cell] = parsed.tag
        if parsed.frame:
            frames.add(parsed.frame)
        if parsed.unit:
            units.add(parsed.unit)
            row = -1
            target += [row := cells.index(cell, row + 1) for _ in range(cells.count(cell))]
    if len(frames) != 1 or len(units) != 1:
        raise block.error(f"expected one frame and one target {where}, found {frames} and {units}")
    try:
        elements = tuple(to_parts(map(tags.__getitem__, cells)))
    except StrayTag as stray:
        raise block.error(f"the I: tag {where} continues no element", stray.position) from None
    unit, frame = (None if name == _BLANK else name for name in (*units, *frames))
    return Predicate(runs(sorted(target)), unit, frame, elements if frame else None)


def write(sentence: Sentence, columns: Sequence[str] = COLUMNS) -> str:
    _check_columns(columns)
    known = {"id": word_ids(sentence), "word": sentence.words}
    tokens = (known.get(name) or feature_column(sentence, name) for name in columns)
    triggers = (_column(predicate, len(sentence.words)) for predicate in sentence.predicates or ())
    return format_block([*tokens, *triggers], tabs=True)


def _column(predicate: Predicate, length: int) -> list[str]:
    if _holdable(predicate) != _in_order(predicate) or ":" in (predicate.sense or ""):
        raise ValueError("CALOR cannot hold elements that overlap, or a colon in a frame")
    spans = [(*span, f"TARGET:{predicate.lemma or _BLANK}") for span in predicate.target]
    spans += [(a.start, a.end, f"FE:{a.role}") for a in predicate.arguments or ()]
    cells = [_BLANK] * length
    for start, end, label in spans:
        for row in range(start, end):
            cells[row] = f"{'B' if row == start else 'I'}:{predicate.sense or _BLANK}:{label}"
    return cells


def fit(sentence: Sentence) -> Sentence:
    """Without the elements that overlap the target or each other."""
    return map_predicates(sentence, lambda p: replace(p, arguments=tuple(_holdable(p))))


def _in_order(predicate: Predicate) -> list[Argument]:
    return sorted(predicate.arguments or (), key=lambda a: (a.start, -a.end))


def _holdable(predicate: Predicate) -> list[Argument]:
    target = tokens_of(predicate.target)
    apart = [a for a in _in_order(predicate) if not any(a.start <= t < a.end for t in target)]
    return flatten(apart, join=False)
