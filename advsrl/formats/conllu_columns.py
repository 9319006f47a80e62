"""The columns of a CoNLL-U file by name: as it declares them, or as UP 1.0 has them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from advsrl.errors import quote
from advsrl.formats.columns import COMMENT, Block, Column, read_blocks
from advsrl.formats.dependency_columns import check_ids
from advsrl.formats.files import DataPath, find_files

_PLAIN = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_ENGLISH = (*_PLAIN, "PRED")
_OTHER_LANGUAGES = (*_PLAIN[:8], "FILLPRED", "PRED")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+\s")  # multi-word tokens and empty nodes


class Table(NamedTuple):
    """One sentence."""

    block: Block
    named: Mapping[str, Column]
    roles: Sequence[Column]
    """The columns after the named ones: one for each predicate."""


def read_tables(path: Path, encoding: str, treebank: DataPath | None = None) -> Iterator[Table]:
    """A file without words takes them, and their syntax, from the `treebank` by `sent_id`."""
    trees: dict[str | None, Table] = {}
    for table in _tables(path, encoding):
        if "FORM" not in table.named:
            if treebank is None:
                raise table.block.error(
                    "this file has no words (no FORM column): it must be joined to its Universal "
                    "Dependencies treebank by sent_id, which is release 2.9 for Universal "
                    "Propositions 2.0. Name the treebank's files with the option 'treebank'"
                )
            trees = trees or _by_id(treebank, encoding)
            table = _joined(table, trees)
        yield table


def comment(block: Block, key: str) -> str | None:
    """The value in the sentence's `# key = value`."""
    for line in block.comments:
        if key in line and (pair := line[1:].partition("="))[0].strip() == key:
            return pair[2].strip()
    return None


def _tables(path: Path, encoding: str) -> Iterator[Table]:
    blocks = read_blocks(path, encoding, tabs=True, comment=COMMENT, skip=_NOT_A_WORD)
    # Sentences without predicates do not show UP 1.0's layout, so they wait for one that does.
    waiting = []
    names: Sequence[str] = _ENGLISH
    for block in blocks:
        waiting.append(block)
        if len(block.columns) > 8 and "Y" in block.columns[8]:
            names = _OTHER_LANGUAGES
            break
        if len(block.columns) != len(_PLAIN) or _declared(block):
            break
    declared: tuple[str, ...] | None = None
    for block in chain(waiting, blocks):
        declared = _declared(block) or declared
        if declared:
            yield _table(block, declared, len(declared), "as global.columns declares")
        else:
            yield _table(block, names, len(_PLAIN), "or more")


def _declared(block: Block) -> tuple[str, ...] | None:
    """The names in `# global.columns`. A file may declare the plain ones, and have UP 1.0's."""
    if not (line := comment(block, "global.columns")):
        return None
    names = tuple(line.upper().split())
    if len(set(names)) < len(names):
        raise block.error(f"global.columns has a name twice: {quote(' '.join(names))}")
    return names if names != _PLAIN else None


def _table(block: Block, names: Sequence[str], least: int, why: str) -> Table:
    columns = block.columns
    if len(columns) < least or (len(columns) > len(names) and not names[-1].endswith("PRED")):
        row = quote(" ".join(column[0] for column in columns))
        raise block.error(f"not a CoNLL-U file: expected {least} columns {why}, found {row}")
    if "ID" in names:
        check_ids(block, "CoNLL-U", names.index("ID"))
    named = dict(zip(names, columns, strict=False))
    if names is _ENGLISH and len(columns) == len(_PLAIN):
        _check_deps(block, named["DEPS"])
    return Table(block, named, columns[len(names) :])


def _check_deps(block: Block, deps: Column) -> None:
    """A part that was cut from a CoNLL-U Plus file would pass for a file that is not annotated."""
    for row, cell in enumerate(deps):
        if cell != "_" and ":" not in cell:
            advice = "if it holds predicates, name the columns in a line '# global.columns = ...'"
            raise block.error(f"expected DEPS in column 9, found {quote(cell)}; {advice}", row)


def _by_id(treebank: DataPath, encoding: str) -> dict[str | None, Table]:
    files = find_files(treebank)
    files = [file for file in files if ".conllu" in file.suffixes] or files
    tables = (table for file in files for table in read_tables(file, encoding))
    return {comment(table.block, "sent_id"): table for table in tables}


def _joined(table: Table, trees: Mapping[str | None, Table]) -> Table:
    block = table.block
    if (name := comment(block, "sent_id")) is None:
        raise block.error("the sentence has no '# sent_id' by which to find its words")
    if (tree := trees.get(name)) is None:
        raise block.error(f"the treebank has no sentence with the sent_id {quote(name)}")
    if len(tree.block.lines) != len(block.lines):
        raise block.error(
            f"the sentence has {len(block.lines)} words, and {len(tree.block.lines)} at "
            f"{tree.block.place}: is that the right release of the treebank?"
        )
    syntax = {name: column for name, column in tree.named.items() if name in _PLAIN}
    return table._replace(
        block=block._replace(comments=tree.block.comments), named={**syntax, **table.named}
    )
