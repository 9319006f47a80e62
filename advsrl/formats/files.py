"""From a data path to files, and from a file to numbered lines."""

import glob
import gzip
import io
import os
import re
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from advsrl.errors import InputError, quote

DataPath = str | os.PathLike | Sequence[Any] | Mapping[str, Any]
"""A file, a folder, a glob, a list of those, or a map from domain names to any of them."""

MAX_LINE = 10_000_000
"""The most characters in a line."""

_UNDECODED = re.compile("[\udc80-\udcff]")


def find_files(path: DataPath) -> list[Path]:
    """The files that `path` names, each once. Folders are searched to any depth, in name order."""
    if isinstance(path, list | tuple) and path:
        found = [file for part in path for file in find_files(part)]
    elif not isinstance(path, str | os.PathLike) or not os.fspath(path).strip():
        raise InputError(f"expected a file, a folder or a glob as data path, found {quote(path)}")
    else:
        name = os.path.expanduser(path)
        matches = [name] if os.path.exists(name) else sorted(glob.glob(name, recursive=True))
        if not matches:
            raise InputError("no such file or folder", path)
        found = [file for match in matches for file in _visible_files(Path(match))]
        if not found:
            raise InputError("the folder holds no files", path)
    return list({file.resolve(): file for file in found}.values())


def _visible_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    children = (child for child in sorted(path.iterdir()) if not child.name.startswith("."))
    return [file for child in children for file in _visible_files(child)]


def stem(path: Path) -> str:
    """The file's name without `.gz` and its extension."""
    return Path(path.name.removesuffix(".gz")).stem


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Where to write a file or folder that becomes `path` if nothing goes wrong."""
    # Hidden, so that it is not taken for input if `path` lies in the input's folder.
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        os.replace(draft, path)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, which may be gzipped."""
    return chain.from_iterable(_read_chunks(path))


def _read_chunks(path: Path) -> Iterator[list[str]]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    done = 0
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
            while text := file.read(1 << 16) + file.readline(MAX_LINE + 1):
                lines = io.StringIO(text, newline="\n").readlines()
                if not text.isascii() and (undecoded := _UNDECODED.search(text)):
                    number = done + text.count("\n", 0, undecoded.start()) + 1
                    raise InputError("this is not UTF-8 text; save it as UTF-8", path, number)
                done += len(lines)
                if len(lines[-1]) > MAX_LINE:
                    raise InputError(f"the line has over {MAX_LINE:,} characters", path, done)
                yield lines
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read the file: {error}", path) from error
