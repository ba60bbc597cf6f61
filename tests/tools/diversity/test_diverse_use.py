"""Files, pipes, SQL, stored results and refusals."""

import json
import subprocess
import sys
from pathlib import Path

import diversity_oracle as oracle
import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ductda

SHOPS = """\
id,x,y,rank,tags,size
007,0,0,1,"['food', 'tea']",1.5
b,0.1,0,2,"[""food""]",2.5
c,5,0,3,[],3.5
d,4,0,4,[toys],4 kg
"""


@pytest.mark.parametrize("stream", [[], ["--stream"]])
def test_whole_rows_and_lists_of_categories_from_a_csv_file(cli, stream):
    Path("shops.csv").write_text(SHOPS)
    options = ["--columns", "x,y", "--category", "tags", "--include", "007", "--whole-rows"]
    cli("diverse", "shops.csv", "-k", 3, *options, *stream, "-o", "out.parquet")
    rows = pq.read_table("out.parquet").to_pydict()
    assert list(rows) == ["rank", "id", "x", "y", "rank_5", "tags", "size"]
    assert (rows["id"], rows["x"]) == (["007", "d", "b"], [0, 4, 0.1])
    assert rows["size"] == ["1.5", "4 kg", "2.5"]


def test_a_numeric_category_is_no_coordinate_and_the_result_is_stored():
    with ductda.connect() as workspace:
        workspace.sql("CREATE TABLE t AS SELECT i / 2 AS x, i % 3 AS label FROM range(30) r(i)")
        result = workspace.diverse("t", 3, category="label", where="x > 1")
        assert ductda.summary(result)["columns"] == ["x"]
        assert sorted(i % 3 for i in result["id"].to_pylist()) == [0, 1, 2]
        assert workspace.sql("FROM ductda.diverse").to_pylist() == result.to_pylist()


def test_a_file_a_pipe_and_a_reader_stream_alike(tmp_path):
    points = np.random.default_rng(0).random((5000, 3))
    table = pa.table({"embedding": list(points)})
    pq.write_table(table, tmp_path / "points.parquet", row_group_size=700)
    options = {"k": 5, "stream": True, "part_size": 600, "coreset_size": 40}
    expected = ductda.diverse(tmp_path / "points.parquet", **options)["id"].to_pylist()
    for size in (1, 4096):
        reader = pa.RecordBatchReader.from_batches(table.schema, iter(table.to_batches(size + 36)))
        assert ductda.diverse(reader, **options)["id"].to_pylist() == expected
    line = "diverse - -k 5 --stream --part-size 600 --coreset-size 40 --json"
    text = "".join(",".join(map(repr, row)) + "\n" for row in points.tolist())
    printed = subprocess.check_output(
        [sys.executable, "-m", "ductda", *line.split()], input=text, text=True
    )
    assert [row["id"] for row in json.loads(printed)["preview"]] == expected


@pytest.mark.parametrize(
    ("cell", "options", "message"),
    [
        ([1.0, np.nan], {}, r"row 2000 \(from 0\), column 'v\[2\]': .* finite number"),
        ([1.0, 2.0, 3.0], {}, "row 2000 .* a list of 2 numbers"),
        ([0.0, 0.0], {"metric": "angular"}, "row 2000 .* zero vector"),
        ([91.0, 0.0], {"metric": "haversine"}, "row 2000 .* latitude"),
    ],
)
def test_a_bad_row_late_in_a_stream_is_named(cell, options, message):
    reader = pa.table({"v": [[1.0, 2.0]] * 2000 + [cell]}).to_reader(100)
    with pytest.raises(ductda.InputError, match=message):
        ductda.diverse(reader, 2, stream=True, part_size=1500, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "k is needed"),
        ({"k": 0}, "k must be"),
        ({"k": 2, "measure": "sum"}, "measure must be one of"),
        ({"k": 2, "coreset_size": 1}, "coreset_size must be"),
        ({"k": 2, "quota": 1}, "needs category="),
        ({"k": 2, "category": "c", "measure": "star"}, "quotas work with"),
        ({"category": "c", "quota": "a:1"}, "quota= takes"),
        ({"category": "c", "quota": "a=1,bb=1"}, "no row has the category 'bb'"),
        ({"category": "c", "include": [0, 1]}, "no room for the included id '1'"),
        ({"include": [0, 9]}, "has the id '9'"),
        ({"include": [0, 0]}, "twice"),
        ({"k": 1, "include": [0, 1]}, "more than k"),
        ({"k": 1, "stream": True, "standardize": True}, "a pass of its own"),
        ({"k": 1, "stream": True, "where": "x > 9"}, "no row of"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.diverse({"x": [0.5, 1.5, 3.0], "c": ["a", "a", "b"]}, **options)


def test_farthest_first_in_sql():
    points = np.random.default_rng(3).uniform(-80, 80, (80, 2))
    with ductda.connect() as workspace, ductda.connect(workspace.connection):
        columns = {"i": np.arange(80), "x": points[:, 0], "y": points[:, 1]}
        workspace.connection.register("t", pa.table(columns))
        for metric, period in (("haversine", None), ("angular", None), ("manhattan", 30)):
            call = "farthest_first(list(i ORDER BY i), list([x, y] ORDER BY i), 6, metric := ?"
            groups = workspace.sql(
                f"SELECT {call}, period := ?) AS picks FROM t GROUP BY i % 2 ORDER BY i % 2",
                [metric, period],
            )
            for odd, picks in enumerate(groups["picks"].to_pylist()):
                distances = oracle.distances_of(points[odd::2], metric, period)
                order = oracle.farthest_first(distances, 6)
                assert [pick["id"] // 2 for pick in picks] == order
                assert picks[1]["distance"] == pytest.approx(distances[0].max())
    with pytest.raises(ductda.InputError, match="equally long lists"):
        ductda.query("SELECT farthest_first([1, 2], [[1], [2, 3]], 2)")


def test_the_function_takes_a_list_of_periods():
    call = "farthest_first([1, 2], [[0, 0], [0.75, 0]], 2, period := [1, 5])"
    assert ductda.query(f"SELECT {call}[2].distance AS d")["d"].to_pylist() == [0.25]


@pytest.mark.parametrize("ids", ["[1]", "[1, 2, 3]"])
def test_the_function_refuses_ids_that_do_not_match_the_points(ids):
    with pytest.raises(ductda.InputError, match="one id for each point"):
        ductda.query(f"SELECT farthest_first({ids}, [[1], [2]], 2)")


def test_an_included_row_with_no_category_is_told_to_get_one():
    with pytest.raises(ductda.InputError, match="give it a category"):
        ductda.diverse({"x": [0, 1], "kind": ["a", None]}, 1, category="kind", include=[1])


def test_a_macro_of_the_same_name_stays():
    with duckdb.connect() as connection:
        connection.sql("CREATE MACRO farthest_first(x) AS x + 1")
        assert ductda.connect(connection).sql("SELECT farthest_first(1) AS y")["y"][0].as_py() == 2


def test_loading_the_function_imports_nothing_slow():
    check = (
        "import ductda, sys; ductda.connect(); assert not {'numba', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


def test_spark_picks_the_same_rows(parity):
    random = np.random.default_rng(0)
    columns = {"x": random.random(400), "y": random.random(400)}
    table = pa.table(columns | {"tags": [["a", "b", "c"][i % 3 : i % 3 + 2] for i in range(400)]})
    options = {"coreset_size": 12, "part_size": 100, "whole_rows": True}
    parity(ductda.diverse, table, 5, category="tags", quota=2, include=[7], **options)
    twice = pa.concat_tables([table, table])
    parity(ductda.diverse, twice, category="tags", quota="a=3", coreset_size=12)
    parity(ductda.diverse, twice, 6, "star", columns="x,y", coreset_size=12)
    parity(ductda.rips, table, 1.0, 1, landmarks=8)


def test_a_wide_part_of_many_batches_keeps_its_rows_apart():
    points = np.random.default_rng(0).random((9000, 70))
    order, nearest = [0], np.full(len(points), np.inf)
    for _ in range(39):
        nearest = np.minimum(nearest, np.linalg.norm(points - points[order[-1]], axis=1))
        order.append(nearest.argmax())
    result = ductda.diverse(points, 40, effort=0)
    assert result["id"].to_pylist() == order
    assert ductda.summary(result)["value"] == pytest.approx(nearest.max())


def test_a_random_condition_is_drawn_once():
    """The assertions hold for any sample."""
    ids, sample = np.arange(200), {"where": "random() < 0.5"}
    tags = [[f"own {at}", f"pair {at // 2}"] for at in ids]
    table = pa.table({"id": ids, "x": ids + 0.5, "kind": ["a", "b"] * 100, "tags": tags})
    options = {"category": "kind", "quota": 15, "whole_rows": True, "effort": 0}
    result = ductda.diverse(table, 30, "edge", **options, **sample)
    assert result.drop_columns("rank").to_pylist() == table.take(result["id"]).to_pylist()
    assert ductda.summary(result)["coreset"] == ductda.summary(result)["points"]
    streamed = ductda.diverse(table, 40, "star", stream=True, effort=0, **sample)
    assert ductda.summary(streamed)["passes"] == 1
    pairs = ductda.edges(table, 1, columns="tags", metric="jaccard", **sample).to_pandas()
    assert ((pairs.distance < 1) == (pairs.src // 2 == pairs.dst // 2)).all()
    twice = pa.concat_tables([table, table.set_column(1, "x", [-ids - 0.5])])
    with pytest.raises(ductda.InputError, match="save the rows to a table first"):
        ductda.diverse(twice, 3, where="x > 0 AND random() < 0.5", whole_rows=True)
