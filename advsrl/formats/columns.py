"""Files with a token a line, a field a column and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, groupby, islice, takewhile
from operator import not_
from pathlib import Path
from typing import NamedTuple

from advsrl.annotation import MAX_WORDS, Predicate, Sentence
from advsrl.errors import InputError, quote
from advsrl.formats.files import read_lines

SPACES = r"\t-\r\x1c-\x20"
"""What `str.split` cuts ASCII at. In other text it would also cut a word at a no-break space."""
_CELL = re.compile(f"[^{SPACES}]+")

COMMENT = re.compile("#")
"""Starts a comment in a layout whose first column is never a word."""

Column = Sequence[str]


class Block(NamedTuple):
    """The columns of one sentence, and where they stand."""

    path: Path
    lines: Sequence[int]
    columns: Sequence[Column]
    comments: Sequence[str] = ()
    """The comment lines since the sentence before."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.lines[0]}"

    def error(self, cause: str, row: int = 0) -> InputError:
        return InputError(cause, self.path, self.lines[row])


def split_cells(line: str, tabs: bool = False) -> list[str]:
    """With `tabs`, a line that has tabs is cut at those alone, so its cells may have spaces."""
    if tabs and "\t" in line:
        if " " not in line:
            return list(filter(None, line.rstrip("\n").split("\t")))
        return [cell for part in line.split("\t") if (cell := part.strip(" \n"))]
    return line.split() if line.isascii() else _CELL.findall(line)


def read_blocks(
    path: Path,
    encoding: str = "utf-8",
    tabs: bool = False,
    comment: re.Pattern | None = None,
    skip: re.Pattern | None = None,
) -> Iterator[Block]:
    """The sentences of a file, without the lines that start as a `comment` or as `skip`."""
    first = 1
    comments: list[str] = []
    any_skip = re.compile(f"\n(?:{skip.pattern if skip else ''})")  # one search, not one a line
    for blank, group in groupby(read_lines(path, encoding), str.isspace):
        if blank:
            first += sum(1 for _ in group)
            continue
        lines = list(islice(group, MAX_WORDS + 1))
        if len(lines) > MAX_WORDS:
            cause = f"over {MAX_WORDS} lines without the blank line that ends a sentence"
            raise InputError(cause, path, first)
        numbers: Sequence[int] = range(first, first + len(lines))
        first += len(lines)
        if comment and comment.match(lines[0]):  # their usual place, and quick to cut off
            comments += (leading := list(takewhile(comment.match, lines)))
            numbers, lines = numbers[len(leading) :], lines[len(leading) :]
        text = "".join(lines)
        if skip and any_skip.search("\n" + text):
            numbers, lines = _without(skip, numbers, lines)
            text = "".join(lines)
        if comment and "#" in text:
            comments += filter(comment.match, lines)
            numbers, lines = _without(comment, numbers, lines)
            text = "".join(lines)
        if text.isascii() and not (tabs and " " in text):
            rows = list(map(str.split, lines))  # what `split_cells` comes to, and much faster
        else:
            rows = [split_cells(line, tabs) for line in lines]
        if rows:
            yield Block(path, numbers, _transpose(path, numbers, rows), comments)
            comments = []


def _without(
    start: re.Pattern, numbers: Sequence[int], lines: list[str]
) -> tuple[list[int], list[str]]:
    kept = list(map(not_, map(start.match, lines)))
    return list(compress(numbers, kept)), list(compress(lines, kept))


def _transpose(path: Path, lines: Sequence[int], rows: list[list[str]]) -> list[Column]:
    try:
        return list(zip(*rows, strict=True))
    except ValueError:
        [(usual, _)] = Counter(map(len, rows)).most_common(1)
        odd = next(n for n, row in enumerate(rows) if len(row) != usual)
        cause = (
            f"ragged columns: {quote(' '.join(rows[odd]))} has {len(rows[odd])}, "
            f"where other lines of the sentence have {usual}"
        )
        raise InputError(cause, path, lines[odd]) from None


def format_block(columns: Sequence[Column], tabs: bool = False) -> str:
    """The lines of one sentence, tab-separated, and the blank line after them."""
    rows = zip(*(check_cells(column, tabs) for column in columns), strict=True)
    return "".join("\t".join(row) + "\n" for row in rows) + "\n" * bool(columns[0])


def check_cells(cells: Column, tabs: bool = False) -> Column:
    """The `cells`, if `split_cells` would give them back."""
    if split_cells("\t".join(cells).replace("\r", "\t").replace("\n", "\t"), tabs) != list(cells):
        for cell in cells:
            if split_cells(cell.replace("\r", "\t").replace("\n", "\t") + "\t", tabs) != [cell]:
                raise ValueError(f"a column cannot hold {quote(cell)}: it is empty or has a space")
    return cells


def predicates_by_word(sentence: Sentence) -> dict[int, Predicate]:
    """The predicates in order, for a layout that marks each on a word of its own."""
    predicates = sorted(sentence.predicates or (), key=lambda predicate: predicate.position)
    by_word = {predicate.position: predicate for predicate in predicates}
    if len(by_word) < len(predicates):
        raise ValueError("this layout cannot hold two predicates on one word")
    return by_word
