"""The rows of a CSV or Parquet file that has a column of text."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from advsrl.errors import InputError, quote
from advsrl.formats.files import MAX_LINE, decoded_lines

Row = tuple[int, dict[str, Any] | InputError]
"""A row's line in a CSV file or its number in a Parquet file, and its cells or its fault."""

_LINES_FOR_HEADER = 20
"""How far down the header may stand, under a title."""


def csv_rows(
    file: IO[bytes], name: str, encoding: str, column: str | None, keep: Sequence[str] | None
) -> Iterator[Row]:
    """The separator is a comma, a semicolon or a tab: the one with which the header has `column`.

    `keep` names the other columns that are wanted, if not all are.
    """
    csv.field_size_limit(MAX_LINE)
    lines = decoded_lines(file, name, encoding)
    skipped, dialect, header = _find_header(lines, name, column)
    header = _as_asked(header, column, keep)
    wanted = _wanted(header, name, column, keep)
    faults: list[InputError] = []
    rows = csv.reader(_checked(lines, faults), strict=True, **dialect)
    while True:
        number = skipped + rows.line_num + 1
        try:
            cells = next(rows, None)
        except csv.Error as error:
            lost = f"line {number} to line {skipped + rows.line_num}"
            cells = []
            faults.append(InputError(f"a quote is misplaced from {lost}: {error}", name, number))
        if cells is None:
            return
        if any(cell.strip() for cell in cells[len(header) :]):
            cause = f"the row has {len(cells)} cells, and the header has {len(header)}"
            faults.append(InputError(f"{cause}; is a text not in quotes?", name, number))
        if faults:
            yield number, faults[0]
            faults.clear()
        elif any(cell.strip() for cell in cells):
            row = dict(zip(header, cells, strict=False))
            yield number, {key: row.get(key, "") for key in wanted}


def _checked(lines: Iterable[str | InputError], faults: list[InputError]) -> Iterator[str]:
    for line in lines:
        if isinstance(line, InputError):
            faults.append(line)
        yield line if isinstance(line, str) else "\n"


def _find_header(
    lines: Iterator[str | InputError], name: str, column: str | None
) -> tuple[int, dict[str, Any], list[str]]:
    """The header's line number, how its cells are separated, and its names."""
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _LINES_FOR_HEADER), 1):
        if isinstance(line, InputError):
            raise line
        readings = {s: _names(line, s) for s in ",;\t"}
        for separator, names in sorted(readings.items(), key=lambda pair: -len(pair[1])):
            if column in _as_asked(names, column, None):
                # After "id, body", a space before a cell is no part of it, and a quote may follow.
                is_spaced = separator in line and line.count(separator) == line.count(
                    f"{separator} "
                )
                dialect = {"delimiter": separator, "skipinitialspace": is_spaced}
                return number, dialect, _distinct(names)
        if number == 1 or len(widest) < 2:
            widest = max(widest, *readings.values(), key=len)
    raise _no_column(column, widest, name)


def _names(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _as_asked(names: Sequence[str], column: str | None, keep: Sequence[str] | None) -> list[str]:
    """A name that is asked for may stand in another case, unless several do."""
    spelt = list(names)
    for asked in filter(None, (column, *(keep or ()), "id")):
        alike = [n for n, name in enumerate(names) if name.casefold() == asked.casefold()]
        if len(alike) == 1 and (asked != "id" or spelt[alike[0]] not in (column, *(keep or ()))):
            spelt[alike[0]] = asked
    return spelt


def _distinct(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number, as in pandas, so that no column hides another."""
    distinct: dict[str, None] = {}
    for name in names:
        numbered = (f"{name}.{n}" for n in range(1, len(distinct) + 2))
        distinct[next(new for new in chain([name], numbered) if new not in distinct)] = None
    return list(distinct)


def parquet_rows(
    file: IO[bytes], name: str, column: str | None, keep: Sequence[str] | None
) -> Iterator[Row]:
    """Values that JSON lacks, such as dates, become text."""
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise InputError("Parquet needs the [parquet] extra; install that", name) from None
    try:
        table = parquet.ParquetFile(
            file if file.seekable() else io.BytesIO(file.read()),
            pre_buffer=False,
            buffer_size=1 << 20,
        )
        stored = table.schema_arrow.names
        names = dict(zip(_as_asked(stored, column, keep), stored, strict=True))
        wanted = _wanted(list(names), name, column, keep)
        batches = table.iter_batches(256, columns=[names[key] for key in wanted], use_threads=False)
        for number, row in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            cells = {key: row[names[key]] for key in wanted}
            yield number, json.loads(json.dumps(cells, default=str), parse_constant=lambda _: None)
    except InputError:
        raise
    except (ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"cannot read this as Parquet: {error}", name) from None


def _wanted(
    names: Sequence[str], name: str, column: str | None, keep: Sequence[str] | None
) -> list[str]:
    for needed in (column, *(keep or ())):
        if needed not in names:
            raise _no_column(needed, names, name)
    return [key for key in names if key and (keep is None or key in (column, "id", *keep))]


def _no_column(column: str | None, names: Sequence[str], name: str) -> InputError:
    cause = f"it has no column {quote(column)}" if column else "say with --column which is the text"
    return InputError(
        f"{cause}; its columns are {', '.join(map(quote, names[:50])) or 'none'}", name
    )
