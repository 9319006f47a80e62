"""From one file to items."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import IO

from advsrl import documents
from advsrl.bulk.items import Item
from advsrl.documents.kinds import DOCUMENTS, TABLES, kind_of
from advsrl.documents.tables import Row, csv_rows, parquet_rows
from advsrl.errors import InputError, quote
from advsrl.formats import FORMATS, srl_jsonl
from advsrl.formats.files import decoded_lines
from advsrl.formats.format import Format
from advsrl.formats.json_checks import Json, foreign_keys, parse_line
from advsrl.text.stretches import stretches

KINDS = (*DOCUMENTS, *TABLES, "jsonl", "lines")
"""What an input can be, apart from a corpus."""


@dataclass(frozen=True)
class Reading:
    """How the inputs are read."""

    kind: str | None = None
    """One of `KINDS`, or a corpus format. By default each file's suffix says."""
    encoding: str = "utf-8"
    column: str | None = None
    """The column or key that holds the text."""
    keep: Sequence[str] | None = None
    """The other columns to carry along, if not all."""
    corpus_options: Json = field(default_factory=dict)

    def layout(self) -> Format | None:
        """That of a corpus."""
        if self.kind not in FORMATS:
            return None
        encoding = {} if self.encoding == "utf-8" else {"encoding": self.encoding}
        return FORMATS[self.kind].with_options(**encoding | self.corpus_options)

    def items(self, file: IO[bytes], name: str) -> Iterator[Item]:
        """Those of `file`, with an item of errors in place of whatever cannot be read."""
        try:
            yield from self._items(file, name)
        except InputError as error:
            yield failure(name, error)
        except (OSError, EOFError, zlib.error) as error:
            yield failure(name, InputError(f"cannot read the file: {error}", name))

    def _items(self, file: IO[bytes], name: str) -> Iterator[Item]:
        if layout := self.layout():
            sentences = layout.read_file(Path(name))
            return (Item(s.place or name, srl_jsonl.to_json(s)) for s in sentences)
        match kind := self.kind or kind_of(Path(name)) or self._kind_without_suffix(file, name):
            case "jsonl" | "lines":
                return self._lines(decoded_lines(file, name, self.encoding), name, kind)
            case "csv" | "tsv":
                return self._rows(csv_rows(file, name, self.encoding, self.column, self.keep), name)
            case "parquet":
                return self._rows(parquet_rows(file, name, self.column, self.keep), name)
            case _:
                return _stretches(documents.read(file, name, kind, self.encoding), name)

    def _kind_without_suffix(self, file: IO[bytes], name: str) -> str:
        if Path(name.removesuffix(".gz")).suffix:
            cause = f"its suffix is none of {', '.join((*DOCUMENTS, *TABLES))} and jsonl"
            raise InputError(f"{cause}; if it is one of those, say which with --from", name)
        start = file.peek(64).removeprefix(b"\xef\xbb\xbf").lstrip()  # type: ignore[attr-defined]
        return "jsonl" if start.startswith(b"{") else "csv" if self.column else "txt"

    def _lines(self, lines: Iterable[str | InputError], name: str, kind: str) -> Iterator[Item]:
        for number, line in enumerate(lines, 1):
            place = f"{name}:{number}"
            if isinstance(line, InputError):
                yield Item(place, errors=(str(line),))
            elif (kind, number, line.strip()) == ("jsonl", 1, "["):
                raise InputError("this is a JSON list; expected a request on each line", name, 1)
            elif line.strip():
                yield (
                    self._request(line, place)
                    if kind == "jsonl"
                    else Item(place, {"text": line.removesuffix("\n")}, {"id": place})
                )

    def _request(self, line: str, place: str) -> Item:
        try:
            data = parse_line(line.strip())
        except ValueError as error:
            return Item(place, errors=(f"{place}: {error}",))
        return self._row(data, place) if self.column in data else Item(place, data)

    def _rows(self, rows: Iterable[Row], name: str) -> Iterator[Item]:
        for number, row in rows:
            place = f"{name}:{number}"
            yield (
                self._row(row, place) if isinstance(row, dict) else Item(place, errors=(str(row),))
            )

    def _row(self, row: Json, place: str) -> Item:
        text = row.pop(str(self.column))
        kept = (key for key in row if self.keep is None or key in ("id", *self.keep))
        carried = {"id": place} | {_answer_key(key): row[key] for key in kept}
        if not isinstance(text, str | None):
            cause = f"expected a text in {quote(self.column)}, found {quote(text)}"
            return Item(place, carried=carried, errors=(f"{place}: {cause}",))
        return Item(place, {"text": text or ""}, carried)


def failure(place: str, error: InputError) -> Item:
    return Item(place, carried={"id": place}, errors=(str(error),))


@lru_cache(maxsize=1024)
def _answer_key(column: str) -> str:
    """A column's name, with a prefix if an answer uses that name or one like it."""
    try:
        is_free = column == "id" or column in foreign_keys({column: None}, srl_jsonl.RESERVED_KEYS)
    except ValueError:
        is_free = False
    return column if is_free else f"input_{column}"


def _stretches(parts: Iterable[str | InputError], name: str) -> Iterator[Item]:
    errors: list[str] = []

    def texts() -> Iterator[str]:
        for part in parts:
            if isinstance(part, InputError):
                errors.append(str(part))
            else:
                yield part

    found = stretches(texts())
    first = next(found, (0, ""))
    for stretch, following in pairwise(chain([first], found, [None])):
        offset, text = stretch or first
        yield Item(name, {"text": text}, {"id": name}, tuple(errors), offset, following is None)
        errors.clear()
