"""The files of a job, as one stream of items that can be taken up anywhere."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from advsrl.bulk.items import Item
from advsrl.bulk.reading import Reading, failure
from advsrl.documents.kinds import opened
from advsrl.errors import InputError
from advsrl.formats.files import find_files

STDIN = Path("/dev/stdin")


class Mark(NamedTuple):
    """How far the inputs have been read."""

    files: int = 0
    """How many are done."""
    items: int = 0
    """How many of the next file's are done."""
    bytes: int = 0


class Inputs:
    """`names` are files, folders, globs, or `-` for standard input."""

    def __init__(self, names: Sequence[str], reading: Reading) -> None:
        self.reading = reading
        self._missing: list[Item] = []
        found: dict[Path, Path] = {}
        for name in names:
            try:
                for file in [STDIN] if name == "-" else find_files(name):
                    found.setdefault(file.resolve(), file)
            except (InputError, OSError) as error:
                self._missing.append(_unreadable(name, error))
        if not found:
            raise InputError("; ".join(item.errors[0] for item in self._missing))
        self._files = self.paths = list(found.values())
        """All files that may be read."""
        if layout := reading.layout():
            self._files, self.paths = layout.select(self._files), layout.inputs(self._files)
        self.has_pipe = any(file == STDIN or _is_pipe(file) for file in self._files)
        """Whether some input comes at its own pace, and can be read only once."""

    def size(self) -> int | None:
        """In bytes, if that is known."""
        return None if self.has_pipe else sum(map(_size, self._files))

    def fingerprint(self) -> str:
        """Another one if any file has another name or content."""
        digest = hashlib.sha256(repr(self._missing).encode())
        for path in self.paths:
            digest.update(os.fsencode(path) + b"\0")
            try:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
            except OSError:
                digest.update(b"unreadable")
        return digest.hexdigest()

    def items(self, start: Mark) -> Iterator[tuple[Item, Mark]]:
        """The items after `start`, each with the mark that follows it."""
        # Names that match nothing come first, so that a long job tells of them at once.
        sources: list[Item | Path] = [*self._missing, *self._files]
        done = sum(_size(source) for source in sources[: start.files] if isinstance(source, Path))
        for index, source in islice(enumerate(sources), start.files, None):
            found = self._read(source) if isinstance(source, Path) else iter([(source, 0)])
            skipped = start.items if index == start.files else 0
            for count, (item, position) in islice(enumerate(found, 1), skipped, None):
                yield item, Mark(index, count, done + position)
            done += _size(source) if isinstance(source, Path) else 0

    def _read(self, path: Path) -> Iterator[tuple[Item, int]]:
        try:
            # Not `sys.stdin`: Python cannot shut down while a thread waits for that.
            with open(0, "rb", closefd=False) if path == STDIN else opened(path) as file:
                for item in self.reading.items(file, str(path)):
                    yield item, 0 if self.has_pipe else _position(file)
        except OSError as error:
            yield _unreadable(str(path), error), 0


def _unreadable(name: str, error: InputError | OSError) -> Item:
    if isinstance(error, OSError):
        error = InputError(f"cannot read it: {error.strerror or error}", error.filename or name)
    return failure(name, error)


def _is_pipe(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _position(file: IO[bytes]) -> int:
    """In the file on disk, even if that is compressed."""
    return os.lseek(file.fileno(), 0, os.SEEK_CUR)
