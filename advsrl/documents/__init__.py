"""The text of a user's files: documents, and a column of a table."""

from collections.abc import Iterator
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import IO

from advsrl.documents.kinds import DOCUMENTS, kind_of, opened
from advsrl.errors import InputError, one_of


def text_of(path: str | PathLike, encoding: str = "utf-8") -> str:
    """The text that `advsrl label` labels, and that its offsets point into.

    Raises `InputError` if any of the document cannot be read.
    """
    kind = one_of(kind_of(Path(path)) or Path(path).suffix, DOCUMENTS, "the kind of document")
    parts = []
    with opened(Path(path)) as file:
        for part in read(file, str(path), kind, encoding):
            if isinstance(part, InputError):
                raise part
            parts.append(part)
    return "".join(parts)


def read(file: IO[bytes], name: str, kind: str, encoding: str) -> Iterator[str | InputError]:
    """A document's text in parts, with an error for each part that cannot be read."""
    reader = import_module(f"{__name__}.{DOCUMENTS[kind]}")  # each library takes time to import
    try:
        yield from reader.read(file, name, encoding)
    except InputError as error:
        yield error
    except Exception as error:  # the libraries meet a damaged file with errors of every type
        yield InputError(
            f"cannot read this as {kind.upper()}: {error or type(error).__name__}", name
        )
