"""From a data path to files, from a file to its lines, and writing a file safely."""

import codecs
import glob
import gzip
import io
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from math import inf
from pathlib import Path
from typing import IO, Any

from advsrl.errors import InputError, quote

DataPath = str | os.PathLike | Sequence[Any] | Mapping[str, Any]
"""A file, a folder, a glob, a list of those, or a map from domain names to any of them."""

MAX_LINE = 10_000_000
"""The most characters in a line."""

_MARK_BAD_BYTES = "advsrl.mark"
_BAD_BYTE = re.compile("[\udc00-\udcff]")
_UTF16 = re.compile("\udcff\udcfe|\udcfe\udcff|.{0,3}\0.\0")  # its byte order mark, or its zeros


def _mark_bad_bytes(error: Any) -> tuple[str, int]:
    """As `surrogateescape` does, but also for bytes below 128, which can be bad in UTF-16."""
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(_MARK_BAD_BYTES, _mark_bad_bytes)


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


def refuse_overwriting(output: str | os.PathLike, inputs: Iterable[str | os.PathLike]) -> None:
    """Raises `InputError` if `output` is one of the `inputs`, or a symbolic or hard link to one."""
    if os.path.isfile(output):  # a terminal may be both
        for file in inputs:
            if os.path.exists(file) and os.path.samefile(output, file):
                raise InputError(f"this is the input {file}, which would be overwritten", output)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Where to write a file or folder that becomes `path` if nothing goes wrong.

    A link, a pipe or a device stays what it is, and is written through.
    """
    target, stream = path.resolve(), _standard_stream(path)
    is_plain = not path.exists() or path.is_dir() or (path.is_file() and path.stat().st_nlink == 1)
    replacing = is_plain and stream is None
    if replacing and not target.parent.is_dir():
        raise InputError("expected a name in a folder that exists", path)
    # Hidden, so that it is not taken for input if `path` lies in the input's folder.
    with tempfile.TemporaryDirectory(
        prefix=".", dir=target.parent if replacing else None
    ) as folder:
        draft = Path(folder, path.name)
        yield draft
        if replacing:
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        else:
            with (
                draft.open("rb") as whole,
                open(os.dup(stream) if stream else path, "wb") as output,
            ):
                shutil.copyfileobj(whole, output)


def _standard_stream(path: Path) -> int | None:
    """1 if `path` is standard output, 2 if standard error. Opening it anew would undo a `>>`."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def check_encoding(encoding: str) -> str:
    """`encoding`, if Python knows a text encoding by that name."""
    try:
        "a".encode(encoding)
    except LookupError, TypeError, ValueError:
        examples = "such as utf-8, utf-16, cp1252 or latin-1"
        raise InputError(f"expected an encoding {examples}, found {quote(encoding)}") from None
    return encoding


def read_lines(path: Path, encoding: str = "utf-8", in_parts: bool = False) -> Iterator[str]:
    """The lines of a file, which may be gzipped. The first bad line raises `InputError`.

    With `in_parts` no line is too long: it comes as parts of over `MAX_LINE` characters that have
    no line end, and then its rest.
    """
    return chain.from_iterable(_read_chunks(path, encoding, in_parts))


def decoded_lines(
    file: IO[bytes], name: str | os.PathLike, encoding: str = "utf-8"
) -> Iterator[str | InputError]:
    """Each line of `file` as soon as it arrives, with an error in place of a bad one.

    A fault of the whole file, such as UTF-16 or a cut in gzip data, is one error and the last item.
    """
    for chunk in _decode(file, name, encoding, chunk_size=0):
        yield from [chunk] if isinstance(chunk, InputError) else chunk


def _read_chunks(path: Path, encoding: str, in_parts: bool) -> Iterator[list[str]]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rb") as file:
            for chunk in _decode(file, path, encoding, chunk_size=1 << 16, in_parts=in_parts):
                if isinstance(chunk, InputError):
                    raise chunk
                yield chunk
    except OSError as error:
        raise InputError(f"cannot read the file: {error}", path) from error


def _decode(
    file: IO[bytes], name: str | os.PathLike, encoding: str, chunk_size: int, in_parts: bool = False
) -> Iterator[list[str] | InputError]:
    """Runs of good lines, and errors. Checking many lines at once is what keeps readers fast."""
    stream = io.TextIOWrapper(file, check_encoding(encoding), errors=_MARK_BAD_BYTES)
    done = column = 0  # the lines before `text`, and the characters before it in its first line
    longest = inf if in_parts else MAX_LINE
    try:
        while text := stream.read(chunk_size) + stream.readline(MAX_LINE + 1):
            if not done and not column:
                if _UTF16.match(text):
                    advice = "give the encoding utf-16, or save the file as UTF-8"
                    cause = f"this is not {encoding.upper()} text: it looks like UTF-16; {advice}"
                    yield InputError(cause, name, 1)
                    return
                text = text.removeprefix("\ufeff")
            lines = io.StringIO(text, newline="\n").readlines()
            if len(text) <= longest and (text.isascii() or not _BAD_BYTE.search(text)):
                yield lines
            else:
                for n, line in enumerate(lines):
                    fault = bad_byte_in(line, encoding, 0 if n else column)
                    if len(line) > longest:
                        fault = f"the line has over {MAX_LINE:,} characters"
                    yield InputError(fault, name, done + n + 1) if fault else [line]
                while text and not text.endswith("\n"):  # the rest of a line that is too long
                    text = stream.readline(MAX_LINE)
            if text.endswith("\n") or not text:
                done, column = done + len(lines), 0
            else:
                done, column = done + len(lines) - 1, len(lines[-1]) + column * (len(lines) == 1)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        yield InputError(f"cannot read the file: {error}", name)
    finally:
        if not file.closed:
            stream.detach()  # or it would close the caller's file


def bad_byte_in(line: str, encoding: str = "utf-8", column: int = 0) -> str | None:
    """What to tell of a byte that `surrogateescape` has marked. `line` starts at `column`."""
    if bad := _BAD_BYTE.search(line):
        return (
            f"this is not {encoding.upper()} text: it has the byte 0x{ord(bad[0]) & 0xFF:02X} at "
            f"character {column + bad.start() + 1}; give the file's encoding, or save it as UTF-8"
        )
    return None
