import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import InputError
from advsrl.documents.tables import csv_rows, parquet_rows


def rows(data, column="body", keep=None):
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    found = csv_rows(file, "t.csv", "utf-8", column, keep)
    return [(number, row if isinstance(row, dict) else str(row)) for number, row in found]


_CELLS = st.text(' aé,;\t"\n', max_size=8).map(lambda cell: f"x{cell}")


@given(st.lists(st.tuples(_CELLS, _CELLS), max_size=4), st.sampled_from(",;\t"), st.booleans())
def test_it_reads_what_a_spreadsheet_saves(table, separator, has_title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [["Sales, by month", ""], []] * has_title + [["who, or what", "body"], *table, ["", ""]]
    )
    found = [row for _, row in rows("\ufeff" + text.getvalue())]
    assert found == [{"who, or what": who, "body": body} for who, body in table]


def test_a_bad_row_is_named_and_the_others_go_on():
    data = b'id,body\n1,"a\nb"\n2,caf\xe9\n3,one, two\n4,"a"b\n5\n6,"never closed\n7,c\n'
    found = rows(data)
    assert [number for number, _ in found] == [2, 4, 5, 6, 7, 8]
    assert found[0][1] == {"id": "1", "body": "a\nb"}
    assert found[1][1].startswith("t.csv:4: this is not UTF-8")
    assert found[2][1].startswith("t.csv:5: the row has 3 cells")
    assert found[3][1].startswith("t.csv:6: a quote is misplaced")
    assert found[4][1] == {"id": "5", "body": ""}
    assert "from line 8 to line 9" in found[5][1]


def test_columns_can_be_chosen_and_none_hides_another():
    data = "id,a,a,b,body\n1,2,3,4,We left.\n"
    assert rows(data)[0][1] == {"id": "1", "a": "2", "a.1": "3", "b": "4", "body": "We left."}
    assert rows(data, keep=["b"])[0][1] == {"id": "1", "b": "4", "body": "We left."}


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"column": None}, "--column"), ({"column": "x"}, "no column 'x'"), ({"keep": ["y"]}, "'y'")],
)
def test_a_missing_column_lists_those_that_are_there(options, cause):
    with pytest.raises(InputError, match=f"t.csv: .*{cause}.*its columns are 'id', 'body'"):
        rows("id;body\n1;a, b, c\n", **options)


def test_parquet_gives_values_that_json_can_hold():
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = {"body": ["We left.", None], "day": [datetime.date(2020, 1, 2)] * 2}
    pq.write_table(pa.table(table | {"x": [0.5, float("nan")]}), file := io.BytesIO())
    assert list(parquet_rows(file, "t", "body", None)) == [
        (1, {"body": "We left.", "day": "2020-01-02", "x": 0.5}),
        (2, {"body": None, "day": "2020-01-02", "x": None}),
    ]
    with pytest.raises(InputError, match="t: cannot read this as Parquet"):
        list(parquet_rows(io.BytesIO(file.getvalue()[:-9]), "t", "body", None))
