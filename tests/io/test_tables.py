import datetime
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import ductda
from ductda.errors import InputError
from ductda.io.opening import open_source
from ductda.io.options import InputOptions
from ductda.io.source import ROW, Pick

GRID = [[1, 2], [3, 4]]
COLUMNS = {"name": ["p", "q"], "Id": ["007", "7"], "a": [1, 3], "b": [2.0, 4.0]}


@pytest.mark.parametrize(
    "array",
    [
        GRID,
        np.array(GRID, dtype=np.uint8),
        np.array(GRID, dtype=">f4"),
        np.array(GRID, dtype=np.float16),
        np.array(GRID, dtype=object),
        np.asfortranarray(GRID),
        np.ma.masked_array(GRID),
        np.array([(1, 2.0), (3, 4.0)], dtype=[("a", "i4"), ("b", "f8")]),
    ],
)
def test_arrays(read, array):
    assert read(array).rows == [(0, 1, 2), (1, 3, 4)]


def test_rows_as_lists_may_hold_text_ids(read):
    assert read([["b", 0.1], ["a", 2]], id=1).rows == [("a", 2), ("b", 0.1)]


def test_what_is_known_of_the_points(read):
    points = read(np.array([[12, -0.25, 0], [3, 8, 5]]), id=1)
    assert points.rows == [(3, 8, 5), (12, -0.25, 0)]
    assert (points.id_range, points.ranges) == ((3, 12), [(-0.25, 8), (0, 5)])
    assert (points.least_magnitude, read(np.zeros(3)).least_magnitude) == (0.25, 1)


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pa.table,
        pa.record_batch,
        pd.DataFrame,
        pl.DataFrame,
        pl.LazyFrame,
        lambda columns: pa.table(columns).to_reader(),
        lambda columns: pa.table(columns).to_pylist(),
        lambda columns: pd.DataFrame(columns).set_index("Id"),
        lambda columns: pd.DataFrame(columns, index=[9, 4]),
        lambda columns: duckdb.connect().from_arrow(pa.table(columns)),
    ],
)
def test_tables(read, make):
    points = read(make(COLUMNS))
    assert points.rows == [("007", 1, 2), ("7", 3, 4)]
    assert (points.columns, points.left_out, points.id_column) == (["a", "b"], ["name"], "Id")
    assert (points.id_range, points.id_length) == (None, 2)


def test_tables_of_the_database(engine, read, refusal):
    engine.connection.sql("""
        CREATE SCHEMA "my schema";
        CREATE TABLE "my schema"."it's.odd" AS SELECT 5::SMALLINT AS id, 1.5 AS x;
        CREATE VIEW "select" AS FROM "my schema"."it's.odd"
    """)
    own = engine.connection.sql('FROM "select"')
    for data in ["my schema.it's.odd", '"my schema"."it\'s.odd"', "SELECT", "memory.select", own]:
        assert read(data).rows == [(5, 1.5)]
    assert "no such file, and no such table" in refusal("it's.odd")


def test_groups_keep_their_type_and_may_share_ids(read):
    days = [datetime.date(2024, 1, day) for day in (1, 2)]
    points = read({"day": days, "id": [1, 1], "grp": [5, 6], "x1": [7, 8]}, by="day")
    assert points.rows == [(1, days[0], 5, 7), (1, days[1], 6, 8)]


def test_rows_that_where_removes_need_not_be_valid(read):
    rows = {"id": [None, 1, 1], "x": [None, np.nan, 2.0], "keep": [False, False, True]}
    assert read(rows, where="keep").rows == [(1, 2)]


@pytest.mark.parametrize("size", [-1, 384])
def test_a_list_column_holds_the_coordinates(read, size):
    values = np.random.default_rng(0).normal(size=(5, 384)).astype(np.float16)
    points = read({"embedding": pa.array(list(values)).cast(pa.list_(pa.float16(), size))})
    assert np.array_equal(np.array(points.rows)[:, 1:], values)
    assert points.columns[-1] == "embedding[384]"


@pytest.mark.parametrize(
    ("data", "options", "expected"),
    [
        ([[1, 2], [3, np.nan]], {}, "row 1 (from 0), column 'x2': 'nan'"),
        ([[1, 2], [-np.inf, 4]], {}, "row 1 (from 0), column 'x1'"),
        ([[1, 2], [3, "a"]], {}, "row 1 (from 0), column 'x2': 'a'"),
        (np.ma.masked_equal(GRID, 3), {}, "row 1 (from 0), column 'x1': the value is missing"),
        ([[1, 2], [3]], {}, "row 1"),
        ([], {}, "empty"),
        (np.zeros((2, 2, 2, 2)), {}, "shape (2, 2, 2, 2)"),
        (np.array([1j]), {}, "complex"),
        (None, {}, "got NoneType"),
        ([[0.5, 1]], {"id": 1}, "'0.5' is not an integer or text"),
        ({"a": ["p"]}, {}, "no numeric column"),
        ({"a": pa.array([], pa.float64())}, {}, "no rows"),
        (pd.DataFrame({"a": [1, "b"]}), {}, "column a"),
        ({"id": [4, 5, 4], "x": [1, 2, 3]}, {}, "row 2 (from 0), column 'id': duplicate id 4"),
        ({"g": ["a", None], "x": [1, 2]}, {"by": "g"}, "row 1 (from 0), column 'g'"),
        ({"v": [[1, 2], [3], [4, 5]]}, {}, "row 1 (from 0), column 'v': the list has 1"),
        ({"v": [[1, 2], None]}, {}, "row 1 (from 0), column 'v': the value is missing"),
        ({"v": [[1, 2], [3, None]]}, {}, "row 1 (from 0), column 'v[2]'"),
        ({"v": [[1, 2]], "label": [5]}, {}, "--columns"),
        (COLUMNS, {"columns": "a,c"}, "no column 'c'"),
        (COLUMNS, {"columns": [0]}, "no column 0"),
        (COLUMNS, {"columns": ["a", 3]}, "each once"),
        (COLUMNS, {"columns": "name"}, "'p' is not a finite number"),
        (COLUMNS, {"where": "x1 > 0"}, "--where 'x1 > 0'"),
        (COLUMNS, {"where": "a >"}, "--where 'a >'"),
        (COLUMNS, {"where": "a > 9"}, "no row of the table"),
    ],
)
def test_faults_are_named(refusal, data, options, expected):
    assert expected in refusal(data, **options)


@pytest.mark.parametrize(
    "option", [{"delimiter": "ab"}, {"decimal": ";"}, {"skip": -1}, {"header": "?"}, {"where": ""}]
)
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option))):
        ductda.edges([[0.0]], 1, **option)


def test_a_source_serves_other_readers(engine, file):
    path = file("# Nodes: 3\n# From\tTo\n007\t2\n# more\n7\t3\n", "edges.txt")
    with open_source(engine, path, InputOptions()) as source:
        picks = {c.name: Pick(c, "key") for c in source.columns}
        assert source.rows(source.select(picks, '"To" = 3')) == [{ROW: 1, "From": "7", "To": 3}]
        assert source.place(1) == f"{path}, line 5"
    assert not list(engine.database.scratch.path.rglob("*.txt"))


def test_no_needless_library_is_imported(file):
    path = str(file("x,y\n1,2\n"))
    script = f"""
import sys, numpy, ductda
for data in numpy.eye(3), {path!r}:
    ductda.edges(data, eps=1)
print(*{{"pandas", "plyfile", "python_calamine"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
