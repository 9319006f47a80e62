"""Files with a token a line, a field a column and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from advsrl_plugin.annotation import MAX_WORDS
from advsrl_plugin.errors import InputError, quote
from advsrl_plugin.formats.files import read_lines

_CELL = re.compile(r"[^ \t\r\n]+")  # str.split would also cut a word at a no-break space

Column = Sequence[str]


@dataclass(frozen=True)
class Block:
    """The columns of one sentence, and where they stand."""

    path: Path
    lines: Sequence[int]
    columns: Sequence[Column]

    @property
    def place(self) -> str:
        return f"{self.path}:{self.lines[0]}"

    def error(self, cause: str, row: int = 0) -> InputError:
        return InputError(cause, self.path, self.lines[row])


def read_blocks(path: Path) -> Iterator[Block]:
    """The sentences of a file whose fields are separated by spaces or tabs."""
    lines: list[int] = []
    rows: list[list[str]] = []
    for number, line in read_lines(path):
        cells = line.split() if line.isascii() else _CELL.findall(line)
        if cells:
            lines.append(number)
            rows.append(cells)
            if len(rows) > MAX_WORDS:
                cause = f"over {MAX_WORDS} lines without the blank line that ends a sentence"
                raise InputError(cause, path, lines[0])
        elif rows:
            yield _transpose(path, lines, rows)
            lines, rows = [], []
    if rows:
        yield _transpose(path, lines, rows)


def _transpose(path: Path, lines: list[int], rows: list[list[str]]) -> Block:
    try:
        return Block(path, lines, list(zip(*rows, strict=True)))
    except ValueError:
        [(usual, _)] = Counter(map(len, rows)).most_common(1)
        odd = next(n for n, row in enumerate(rows) if len(row) != usual)
        cause = (
            f"ragged columns: {quote(' '.join(rows[odd]))} has {len(rows[odd])}, "
            f"where other lines of the sentence have {usual}"
        )
        raise InputError(cause, path, lines[odd]) from None


def format_block(columns: Sequence[Column]) -> str:
    """The lines of one sentence, tab-separated, and the blank line after them."""
    for column in columns:
        for cell in column:
            if not _CELL.fullmatch(cell):
                raise ValueError(f"a column cannot hold {quote(cell)}: it is empty or has a space")
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"
