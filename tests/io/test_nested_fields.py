"""A field of nested JSON or of a struct stands for a column, as if the table were flat."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ductda
from ductda import graph

ROWS = [
    {
        "user": {"id": 10 + n, "Home town": {"name": "ab"[n % 2]}},
        "to": {"id": 10 + n * n % 6},
        "at": {"x": n / 2, "y": n * n % 5, "both": [n / 2, 1.0], "t": 9 - n},
    }
    for n in range(6)
]
POINTS = {"id": "user.id", "columns": "at.x,at.y"}
ENDS = {"columns": "user.id,to.id"}
CALLS = [
    (ductda.edges, POINTS | {"eps": 3, "by": "user.Home town.name"}),
    (ductda.edges, {"eps": 1, "id": "USER.ID", "columns": "at.both"}),
    (ductda.barcode, POINTS | {"eps": 3, "value": "at.t"}),
    (
        ductda.delays,
        {"id": "user.id", "columns": "at.y", "order": "at.t", "dimension": 2, "delay": 1},
    ),
    (ductda.diverse, POINTS | {"k": 3}),
    (ductda.features, {"columns": "at.x,at.t", "by": "to.id"}),
    (graph.pagerank, ENDS | {"weight": "at.x"}),
]


def flat(row, prefix=""):
    cells = {}
    for key, value in row.items():
        cells |= (
            flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return cells


def rows_of(result):
    return sorted(map(str, result.to_pylist()))


def as_json(folder, rows):
    (path := folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.parametrize(("command", "options"), CALLS)
def test_fields_give_what_flat_columns_give(tmp_path, command, options):
    expected = rows_of(command([flat(row) for row in ROWS], **options))
    assert expected
    assert rows_of(command(ROWS, **options)) == expected
    assert rows_of(command(as_json(tmp_path, ROWS), **options)) == expected


def test_a_wide_table():
    wide = [row | {f"c{at}": at for at in range(300)} for row in ROWS]
    given = POINTS | {"eps": 3, "where": "user.id > 10"}
    assert rows_of(ductda.edges(wide, **given)) == rows_of(ductda.edges(ROWS, **given))


def test_the_fields_of_vertices_and_edges():
    given = {"vertices": ROWS, "id": "user.id", **ENDS}
    bars = ductda.barcode(ROWS, kind="edges", value="at.t", homology=0, **given)
    assert min(bars["birth"].to_pylist()) == 4
    sent = {"send": "edge.at.y + src.at.t", "merge": "sum(message)", "directed": True}
    found = graph.aggregate_messages(ROWS, **sent, **given)
    assert sorted(found["message"].to_pylist()) == [4, 11]


def test_nested_text_stays_as_written(tmp_path):
    for ids in (
        ["2021-01-01T08:00:00Z", "2021-01-02T08:00:00Z"],
        [f"{digit}0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11" for digit in "AB"],
        [7, "x"],
    ):
        path = as_json(tmp_path, [{"a DATE, b": {"DATE": key, "x JSON)": 0}} for key in ids])
        found = ductda.edges(path, 1, id="a DATE, b.DATE", columns=["a DATE, b.x JSON)"])
        assert [found["src"][0].as_py(), found["dst"][0].as_py()] == list(map(str, ids))


def test_a_struct_is_no_group_and_no_end_by_default():
    bars = [{"bar": {"from": 0.0, "to": death}} for death in (1.0, 2.0)]
    assert ductda.features(bars, columns="bar.from,bar.to").num_rows == 1
    with pytest.raises(ductda.InputError, match=r"two columns for the ends.*'user\.id'"):
        graph.degrees(ROWS)


def test_a_column_with_a_dot_comes_first():
    rows = [{"a": {"b": n}, "a.b": 5 * n} for n in range(2)]
    assert ductda.edges(rows, 9, columns="a.b")["distance"].to_pylist() == [5]


def test_errors_name_the_field(tmp_path):
    path = as_json(tmp_path, [*ROWS, {"user": {"id": 3}}])
    with pytest.raises(ductda.InputError, match=r"row 6.*'at\.x': the value is missing"):
        ductda.edges(path, 1, **POINTS)
    with pytest.raises(ductda.InputError, match=r"no column 'user\.key'.*'user\.id'"):
        ductda.edges(path, 1, id="user.key")


def test_spark_reads_the_same_fields(spark, tmp_path):
    pq.write_table(pa.Table.from_pylist(ROWS), path := tmp_path / "rows.parquet")
    options = CALLS[0][1]
    expected = rows_of(ductda.edges(ROWS, **options))
    assert rows_of(ductda.edges(path, **options, engine="spark")) == expected
