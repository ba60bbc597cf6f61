"""Spark as users meet it: the command line, their own session, URLs and output."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ductda

POINTS = pa.table(dict(zip("xy", np.random.default_rng(0).random((2, 2500)), strict=True)))
EPS = 0.02


def rows_of(table):
    return sorted(map(repr, table.to_pylist()))


@pytest.fixture
def points_file(tmp_path):
    pq.write_table(POINTS, tmp_path / "points.parquet")
    return tmp_path / "points.parquet"


def test_a_users_session_gets_views_and_is_then_as_before(spark, tmp_path):
    def state():
        return spark.conf.getAll, [table.name for table in spark.catalog.listTables()]

    frame = spark.range(0, 40, 1, 3).selectExpr("CAST(id * id AS DOUBLE) AS x")
    frame.createOrReplaceTempView("mine_points")
    before = state()
    with ductda.connect(spark, temp_dir=tmp_path) as workspace:
        workspace.edges(frame, 5, fetch="none")
        edges = spark.table("ductda_edges")
        assert sorted(map(tuple, edges.collect())) == [(0, 1, 1), (0, 2, 4), (1, 2, 3), (2, 3, 5)]
        assert workspace.edges("ductda_points", 1).to_pylist() == [
            {"src": 0, "dst": 1, "distance": 1}
        ]
        assert workspace.sql("SELECT count(*) AS n FROM ductda_edges")["n"].to_pylist() == [1]
        assert edges.count() == 4
        with pytest.raises(ductda.InputError, match="mine_points exists"):
            workspace.edges(frame, 5, name="mine")
        with pytest.raises(ductda.InputError, match=r"^cannot use where=[^\n]*`height`[^\n]*$"):
            workspace.edges("mine_points", 5, where="height > 0")
    assert state() == before
    assert not list(tmp_path.iterdir())
    spark.catalog.dropTempView("mine_points")


def test_input_work_and_parts_on_another_file_system(spark, tmp_path, points_file):
    # Hadoop's viewfs shows a folder of this machine under a URL that only Hadoop can open.
    mount = "fs.viewfs.mounttable.cluster.link./data"
    spark.conf.set(mount, tmp_path.as_uri())
    root = "viewfs://cluster/data"
    options = {"engine": "spark", "temp_dir": f"{root}/work", "output": f"{root}/edges/"}
    try:
        ductda.edges(f"{root}/point*.parquet", EPS, **options)
        with pytest.raises(ductda.InputError, match="edges/ exists"):
            ductda.edges(POINTS, EPS, **options)
    finally:
        spark.conf.unset(mount)
    assert rows_of(pq.read_table(tmp_path / "edges")) == rows_of(ductda.edges(POINTS, EPS))
    assert {path.name for path in tmp_path.iterdir()} == {"edges", "points.parquet", "work"}
    assert not list((tmp_path / "work").iterdir())


def test_a_refusal_leaves_the_old_output_and_no_files(spark, tmp_path):
    output = tmp_path / "out.parquet"
    output.write_text("old")
    options = {"engine": "spark", "output": output, "temp_dir": tmp_path, "temp_limit": "5MB"}
    with pytest.raises(ductda.LimitError, match="Spark's work folder"):
        ductda.rips(POINTS[:150], 2, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_command_line_starts_spark_quietly_and_leaves_one_file(
    needs_spark, tmp_path, points_file, monkeypatch
):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    line = f"rips points.parquet --eps {EPS} --engine spark --threads 2 --memory 1GB -o out.parquet"
    done = subprocess.run(
        [sys.executable, "-m", "ductda", *line.split()], cwd=tmp_path, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert {path.name for path in tmp_path.iterdir()} == {"points.parquet", "out.parquet"}
    expected, found = ductda.rips(POINTS, EPS), pq.read_table(tmp_path / "out.parquet")
    assert found.schema == expected.schema
    assert rows_of(found) == rows_of(expected)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--engine spark --master yarn", "give --temp-dir"),
        ("--engine spark --master cluster", "master must be"),
        ("--temp-dir hdfs:///tmp", "add --engine spark"),
        ("-o hdfs:///parts/", "only Spark"),
    ],
)
def test_options_that_cannot_work_are_refused_at_once(cli, points_file, options, advice):
    assert advice in cli("edges", points_file, "--eps", 1, *options.split(), status=2).err


def test_missing_software_is_named(cli, points_file, tmp_path, monkeypatch):
    line = ("edges", points_file, "--eps", 1, "--engine", "spark")
    monkeypatch.delitem(sys.modules, "pyspark", raising=False)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setattr("importlib.util.find_spec", lambda name: name)
    assert "install Java" in cli(*line, status=2).err
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert "pip install pyspark" in cli(*line, status=2).err
