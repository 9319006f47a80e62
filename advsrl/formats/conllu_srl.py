"""CoNLL-U with predicates: Universal Propositions 1.0 and 2.0, and other CoNLL-U Plus files."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from advsrl.annotation import Argument, Predicate, Sentence, shared_argument
from advsrl.bio import JOINER
from advsrl.errors import quote
from advsrl.formats.columns import Column, format_block, predicates_by_word
from advsrl.formats.conllu_columns import Table, read_tables
from advsrl.formats.coverage import with_coverage
from advsrl.formats.dependency_columns import (
    EMPTY,
    feature_column,
    format_roles,
    format_rolesets,
    given_lemma,
    read_features,
    read_roles,
    with_blank_features,
    word_ids,
)
from advsrl.formats.files import DataPath, find_files

_FEATURES = ("lemma", "upos", "pos", "morph", "head", "deprel", "deps", "misc")
_RENAMED = {"XPOS": "pos", "FEATS": "morph"}
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
_ARGUMENT = re.compile(r" *(\S+):([0-9]{1,9})(?:-([0-9]{1,9}))? *")


def read(
    path: Path,
    treebank: DataPath | None = None,
    partial: bool | None = None,
    encoding: str = "utf-8",
) -> Iterator[Sentence]:
    """Arguments are head words. A release without words needs its `treebank`."""
    return _read(read_tables(path, encoding, treebank), partial, spans=False)


def read_spans(
    path: Path,
    treebank: DataPath | None = None,
    partial: bool | None = None,
    encoding: str = "utf-8",
) -> Iterator[Sentence]:
    """As `read`, but arguments are the spans of ARGSPANS, with their heads from ARGHEADS."""
    return _read(read_tables(path, encoding, treebank), partial, spans=True)


def treebank_files(path: Path, treebank: DataPath | None = None) -> list[Path]:
    return [] if treebank is None else find_files(treebank)


def _read(tables: Iterable[Table], partial: bool | None, spans: bool) -> Iterator[Sentence]:
    count = 0

    def document_number(table: Table) -> int:
        nonlocal count
        count += any(map(_NEW_DOCUMENT.match, table.block.comments))
        return count

    documents = (
        with_coverage((_sentence(table, spans) for table in document), partial)
        for _, document in groupby(tables, document_number)
    )
    return with_blank_features(sentence for document in documents for sentence in document)


class _Layout(NamedTuple):
    """What the columns hold, by their names."""

    features: Mapping[str, str]
    senses: str
    heads: str
    spans: str


@lru_cache(maxsize=64)
def _layout(names: tuple[str, ...]) -> _Layout:
    """Of several annotations, such as `UP:PRED` and `GOLD:PRED`, the gold one or else the first."""
    prefixes = [name.removesuffix("PRED") for name in names if name.rpartition(":")[2] == "PRED"]
    prefix = "GOLD:" if "GOLD:" in prefixes else next(iter(prefixes), "")
    labels = [prefix + name for name in ("PRED", "ARGHEADS", "ARGSPANS")]
    others = (name for name in names if name not in ("ID", "FORM", "FILLPRED", *labels))
    return _Layout({_RENAMED.get(name, name.lower()): name for name in others}, *labels)


def _sentence(table: Table, spans: bool) -> Sentence:
    named = table.named
    layout = _layout(tuple(named))
    features = read_features(layout.features, [named[name] for name in layout.features.values()])
    predicates = _predicates(table, layout, features, spans) if layout.senses in named else None
    return Sentence(tuple(named["FORM"]), predicates, features=features, place=table.block.place)


def _predicates(
    table: Table, layout: _Layout, features: Mapping[str, Column], spans: bool
) -> tuple[Predicate, ...]:
    senses = table.named[layout.senses]
    rows = [row for row, sense in enumerate(senses) if sense not in EMPTY]
    predicates = []
    for row, parts in zip(rows, _arguments(table, layout, rows, spans), strict=True):
        make = Predicate.from_parts if "V" in [p.role for p in parts] else Predicate
        lemma = given_lemma(senses[row], features, row)
        predicates.append(make(((row, row + 1),), lemma, senses[row], parts))
    return tuple(predicates)


def _arguments(
    table: Table, layout: _Layout, rows: list[int], spans: bool
) -> Iterable[tuple[Argument, ...]]:
    """Those of the predicate in each of the `rows`."""
    block, named, roles = table
    if spans:
        if layout.spans not in named:
            raise block.error(f"the file has no column {layout.spans}; read it as conllu_srl")
        found = _listed(table, layout.spans, rows)
        if layout.heads not in named:
            return found
        return map(_with_heads, found, _listed(table, layout.heads, rows), strict=True)
    if layout.heads in named:
        return _listed(table, layout.heads, rows)
    if layout.spans in named:
        raise block.error(f"the file has no column {layout.heads}; read it as conllu_spans")
    if not rows and not any(map(read_roles, roles)):
        return ()
    if len(roles) != len(rows):
        marked = f"column {list(named).index(layout.senses) + 1} marks {len(rows)} predicates"
        raise block.error(f"{marked}, but {len(roles)} role columns follow")
    return map(read_roles, roles)


def _listed(table: Table, name: str, rows: list[int]) -> list[tuple[Argument, ...]]:
    """A predicate's own row lists its arguments: `A0:1|A1:4` as heads, `A0:1-2|A1:4-6` as spans."""
    block, column = table.block, table.named[name]
    are_heads = name.endswith("HEADS")
    found: dict[int, list[Argument]] = {row: [] for row in rows}
    for row, cell in enumerate(column):
        for item in () if cell in EMPTY else dict.fromkeys(cell.split(JOINER)):
            if row not in found:
                raise block.error(f"{name} has {quote(cell)} on a word that is no predicate", row)
            match = _ARGUMENT.fullmatch(item)
            first, last = (int(match[2]), int(match[3] or match[2])) if match else (0, 0)
            if not (match and 1 <= first <= last <= len(column)) or (are_heads and first < last):
                expected = "role:word" if are_heads else "role:first-last"
                cause = f"expected {expected} in {name}, counting {len(column)} words from 1"
                raise block.error(f"{cause}, found {quote(item)}", row)
            found[row].append(shared_argument(match[1], first - 1, last))
    return [tuple(sorted(parts, key=lambda a: (a.start, -a.end))) for parts in found.values()]


def _with_heads(spans: tuple[Argument, ...], heads: tuple[Argument, ...]) -> tuple[Argument, ...]:
    def head_of(span: Argument) -> int | None:
        words = (head.start for head in heads if head.role == span.role)
        return next((word for word in words if span.start <= word < span.end), None)

    return tuple(replace(span, head=head_of(span)) for span in spans)


def write(sentence: Sentence) -> str:
    """The English layout of UP 1.0. A sentence that is not annotated is plain CoNLL-U."""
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
