import csv
import datetime
import io
import sys
import tracemalloc

import pyarrow.parquet as pq
import pytest

import advsrl
from advsrl.events import COLUMNS, write_csv, write_parquet, writers
from tests.core.bracketed import SALE, answer

ROW = next(advsrl.events(answer(SALE, id="a")))


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(writers, "_ROWS_AT_ONCE", 2)


def through_csv(rows, encoding="utf-8"):
    file = io.TextIOWrapper(io.BytesIO(), encoding, newline="")
    write_csv(rows, file)
    file.flush()
    data = file.buffer.getvalue()
    assert data.startswith(b"\xef\xbb\xbf")
    return csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))


def through_parquet(rows):
    write_parquet(rows, file := io.BytesIO())
    return pq.read_table(file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_csv_keeps_text_and_a_column_that_comes_late(encoding):
    odd = 'Zo\u00eb said "a,b"\r\nand left'
    first, *_, last = through_csv([ROW] * 4 + [ROW | {"agent": odd, "tags": ["x"]}], encoding)
    assert (first["document"], first["negated"], first["place"]) == ("a", "False", "")
    assert (first["tags"], last["tags"], last["agent"]) == ("", '["x"]', odd)


@pytest.mark.parametrize("text", ["=1+1", "+a", "-1+2", "@SUM(A1)", "\t=1", " =1", "\uff1d1"])
def test_no_cell_becomes_a_formula(text):
    assert list(through_csv([{text: text}])) == [{f"'{text}": f"'{text}"}]


def test_negative_numbers_stay_numbers():
    (row,) = through_csv([{"a": -3, "b": "-2.5", "c": -1e-07}])
    assert list(map(float, row.values())) == [-3, -2.5, -1e-07]


def test_no_rows_still_give_the_columns():
    assert through_csv([]).fieldnames == through_parquet([]).column_names == list(COLUMNS)


def test_parquet_keeps_types_even_where_the_first_rows_lack_them():
    day = datetime.date(1987, 5, 1)
    early = ROW | {"day": None, "price": 1, "mixed": 1, "tags": ["x"], "huge": 2**70}
    late = ROW | {"day": day, "price": 1.5, "mixed": "b", "place": "here", "late": True}
    rows = through_parquet([early, early, late]).to_pylist()
    as_text = {"mixed": "1", "tags": '["x"]', "huge": str(2**70)}
    assert rows[0] == early | as_text | {"late": None}
    assert rows[2] == late | {"tags": None, "huge": None}


def test_without_pyarrow_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(advsrl.InputError, match=r"\[parquet\]"):
        write_parquet([], io.BytesIO())


@pytest.mark.parametrize(("write", "mode"), [(write_csv, "w"), (write_parquet, "wb")])
def test_memory_does_not_grow_with_the_rows(write, mode, tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "_ROWS_AT_ONCE", 50)

    def peak(count):
        tracemalloc.start()
        with open(tmp_path / "out", mode) as file:
            write((ROW | {"text": f"{n:2000}"} for n in range(count)), file)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(200) * 1.5 > peak(2000)
