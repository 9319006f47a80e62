"""Plain text and Markdown, which the sentence splitter understands as they are."""

import io
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

from advsrl.documents.kinds import opened
from advsrl.errors import InputError
from advsrl.formats.files import decoded_lines


def read(file: IO[bytes], name: str, encoding: str) -> Iterator[str | InputError]:
    """A line that cannot be decoded is left blank, so that later offsets stay right."""
    with closing(_line_lengths(Path(name), encoding)) as lengths:
        for number, line in enumerate(decoded_lines(file, name, encoding), 1):
            yield line
            if isinstance(line, InputError):
                yield "\n".rjust(next((length for n, length in lengths if n == number), 1))


def _line_lengths(path: Path, encoding: str) -> Generator[tuple[int, int]]:
    if path.is_file():  # a pipe cannot be read twice
        with (
            suppress(UnicodeError, OSError, EOFError, zlib.error),
            io.TextIOWrapper(opened(path), encoding, errors="replace") as lines,
        ):
            yield from enumerate(map(len, lines), 1)
