"""The same rows, and the same complaints, from both engines."""

import itertools

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ductda
from ductda.io.options import InputOptions
from ductda.io.points import read_points

ODD_NAME = "g`${env:HOME}\\'\"{0}"


def cloud(count, seed=0):
    x, y = np.random.default_rng(seed).random((2, count))
    return pa.table({"x": x, "y": y})


def test_ties_in_a_lattice(parity):
    lattice = np.array(list(itertools.product(range(13), repeat=3))) * 0.1
    result = parity(ductda.rips, lattice, float(np.sqrt(0.1**2 + 0.1**2)), max_dim=3)
    assert all(ductda.summary(result)["simplices"])


def test_high_dimensions_join_on_packed_keys(parity):
    result = parity(ductda.rips, np.eye(6), 1.5, max_dim=4)
    assert np.bincount(result["dim"]).tolist() == [6, 15, 20, 15, 6]


def test_extreme_coordinates_and_scattered_ids(parity):
    x = [-1e-20, 0.1, 0.0, 5e-324, 1e-200, 1.7e308, 1.7e308, -1.7e308, 1e19, 1e19]
    y = [0.0, 0.0, -0.0, 1e-310, 3e-200, 0.0, 0.05, 0.0, 1.0, 1.1]
    ids = [2**63 - 1, -(2**63), 7, 5, 3, 0, -1, 2**40, 2**31, 11]
    assert parity(ductda.edges, pa.table({"id": ids, "x": x, "y": y}), 0.1).num_rows >= 11


def test_text_ids_in_groups(parity, tmp_path):
    odd = ["007", "7", "", "a\\b", "it's", "${x}", "é", "Z", "\uffee", "😀"]
    ids = [f"{odd[i % 10]}{'.' * (i >= 30)}{i // 30 or ''}" for i in range(3000)]
    groups = [["β", "B", "b"][i % 3] for i in range(3000)]
    points = cloud(3000).append_column("id", [ids]).append_column(ODD_NAME, [groups])
    pq.write_table(points, tmp_path / "a [1] {b}%20.parquet")
    where = "\"x\" < 0.9 AND id <> '${x}'"
    result = parity(ductda.rips, tmp_path / "a [1] {b}%20.parquet", 0.02, by=ODD_NAME, where=where)
    assert ductda.summary(result)["groups"] == 3


def test_row_numbers_run_through_a_folder(parity, tmp_path, capfd):
    for number, name in enumerate(["year=9/b", "year=10/b", "year=10/a b", "year=10/a!"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        rows = cloud([300, 0, 200, 100][number], number)
        pq.write_table(rows, tmp_path / f"{name}.parquet", row_group_size=64)
    where = "year = '9' OR x > 0.5"
    assert parity(ductda.edges, tmp_path, 0.05, where=where, show_sql=True).num_rows
    assert "ductda_place" in capfd.readouterr().err  # Spark scanned the files itself.


def test_files_that_spark_would_misread_are_read_by_duckdb(spark_engine, tmp_path):
    pq.write_table(pa.table({"x": [1, 2]}), tmp_path / "1.parquet")
    pq.write_table(pa.table({"x": [2.5]}), tmp_path / "2.parquet")
    pq.write_table(pa.table({"x": [7.0]}), tmp_path / "_3.parquet")
    for pattern, expected in [("[12].parquet", [1, 2, 2.5]), ("[2_]*", [2.5, 7])]:
        points = read_points(spark_engine, tmp_path / pattern, InputOptions())
        rows = spark_engine.rows(spark_engine.sql("output/all_rows", rows=points.table))
        assert {row["id"]: row["x1"] for row in rows} == dict(enumerate(expected))


@pytest.mark.parametrize(
    ("ids", "x", "fault"),
    [([3, 4], [1.0, None], "2.parquet, row 1 .* missing"), ([3, 1], [1.0, 2.0], "duplicate id 1")],
)
def test_faults_are_pointed_at_alike(spark, tmp_path, ids, x, fault):
    pq.write_table(pa.table({"id": [1, 2], "x": [0.5, 0.7]}), tmp_path / "1.parquet")
    pq.write_table(pa.table({"id": ids, "x": x}), tmp_path / "2.parquet")
    messages = set()
    for engine in ("duckdb", "spark"):
        with pytest.raises(ductda.InputError, match=fault) as raised:
            ductda.edges(tmp_path / "*.parquet", 1, engine=engine)
        messages.add(str(raised.value).partition("where=")[0])  # Each advises its own SQL.
    assert len(messages) == 1


def test_a_database_follows_the_data(spark, tmp_path):
    path, file = tmp_path / "results.duckdb", tmp_path / "points.parquet"
    for seed in (0, 1):
        pq.write_table(cloud(100, seed), file)
        ductda.edges(file, 0.1, db=path, replace=True, engine="spark", fetch="none")
        with duckdb.connect(path) as connection:
            stored = connection.sql("FROM ductda.edges").fetchall()
        assert set(stored) == {tuple(row.values()) for row in ductda.edges(file, 0.1).to_pylist()}
