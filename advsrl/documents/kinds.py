"""The kinds of input file, and opening one."""

import gzip
from pathlib import Path
from typing import IO, cast

DOCUMENTS = {"txt": "plain", "md": "plain", "html": "html", "pdf": "pdf", "docx": "docx"}
"""Each kind of document, and the module that reads it."""
TABLES = ("csv", "tsv", "parquet")

_KINDS = {f".{kind}": kind for kind in (*DOCUMENTS, *TABLES, "jsonl")} | {
    ".text": "txt",
    ".markdown": "md",
    ".htm": "html",
    ".xhtml": "html",
    ".ndjson": "jsonl",
}


def suffix_of(path: Path) -> str:
    """In lower case, and before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def kind_of(path: Path) -> str | None:
    """What the file's suffix says that it is."""
    return _KINDS.get(suffix_of(path))


def opened(path: Path, mode: str = "rb") -> IO[bytes]:
    if is_gzipped(path):  # without a time stamp, the same content gives the same file
        return cast(IO[bytes], gzip.GzipFile(path, mode, compresslevel=6, mtime=0))
    return path.open(mode)
