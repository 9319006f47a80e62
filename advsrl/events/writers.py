"""Rows as a CSV or Parquet file.

A file names its columns first, but any row may bring a new one: a frame's element, or a key of the
user's. So the rows wait in a temporary file until the last has come.
"""

import csv
import json
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from typing import IO, Any

from advsrl.errors import InputError
from advsrl.events.rows import COLUMNS
from advsrl.formats.json_checks import Json

_ROWS_AT_ONCE = 5000

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")


class _Table:
    """Rows in a file, which can be read more than once."""

    def __init__(self, rows: Iterable[Json], file: IO[bytes]) -> None:
        self._file, self._batches = file, 0
        columns: dict[str, None] = {}
        for batch in batched(rows, _ROWS_AT_ONCE, strict=False):
            columns |= dict.fromkeys(key for row in batch for key in row)
            pickle.dump(batch, file)
            self._batches += 1
        self.columns = list(columns or COLUMNS)

    def batches(self) -> Iterator[tuple[Json, ...]]:
        self._file.seek(0)
        for _ in range(self._batches):
            yield pickle.load(self._file)


@contextmanager
def _table(rows: Iterable[Json]) -> Iterator[_Table]:
    with tempfile.TemporaryFile() as file:
        yield _Table(rows, file)


def write_csv(rows: Iterable[Json], file: IO[str]) -> None:
    """For a spreadsheet, in which no cell becomes a formula. Open `file` with `newline=""`."""
    with _table(rows) as table:
        if getattr(file, "encoding", None) != "utf-8-sig":
            file.write("\ufeff")  # without it, Excel does not read UTF-8
        writer = csv.writer(file)
        writer.writerow(map(_cell, table.columns))
        for batch in table.batches():
            writer.writerows([_cell(row.get(name)) for name in table.columns] for row in batch)


def _cell(value: Any) -> str | None:
    text = _as_text(value)
    if text and _FORMULA.match(text) and not isinstance(value, float):
        return text if _NUMBER.fullmatch(text) else f"'{text}"
    return text


def _as_text(value: Any) -> str | None:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value)


def write_parquet(rows: Iterable[Json], file: IO[bytes]) -> None:
    """A column of the user's keeps its type. If it mixes types, or nests them, it becomes text."""
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ModuleNotFoundError:
        raise InputError("Parquet needs pyarrow: install the extra [parquet]") from None

    with _table(rows) as table:
        types = _arrow_types(table)
        schema = pa.schema((name, types.get(name, pa.string())) for name in table.columns)
        with pq.ParquetWriter(file, schema, compression="zstd") as writer:
            for batch in table.batches():
                columns = {name: [row.get(name) for row in batch] for name in table.columns}
                for name in columns.keys() - types.keys():
                    columns[name] = list(map(_as_text, columns[name]))
                writer.write_table(pa.table(columns, schema))


def _arrow_types(table: _Table) -> dict[str, Any]:
    """Of the columns that need not be turned into text."""
    import pyarrow as pa

    ours = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}
    fixed = {name: ours[kind] for name, kind in COLUMNS.items() if kind in ours}
    found = {name: pa.schema([(name, pa.null())]) for name in table.columns if name not in fixed}
    for batch in table.batches():
        for name, schema in list(found.items()):
            try:
                of_batch = pa.table({name: [row.get(name) for row in batch]}).schema
                found[name] = pa.unify_schemas([schema, of_batch], promote_options="permissive")
            except pa.ArrowException, OverflowError:
                del found[name]
    kinds = {name: schema.types[0] for name, schema in found.items()}
    return fixed | {n: x for n, x in kinds.items() if x != pa.null() and not pa.types.is_nested(x)}
