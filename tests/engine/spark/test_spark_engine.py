"""What analyses may rely on from the engine."""

import os
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import ductda
from ductda.engine.base import Query
from ductda.engine.spark.engine import SparkEngine


def everything(engine, table):
    return engine.fetch(engine.sql("output/all_rows", rows=table))


def work_files(engine):
    return list(Path(engine.folder.removeprefix("file://")).iterdir())


def test_map_parts_gives_the_same_rows_from_other_processes(engine, spark_engine):
    part = np.random.default_rng(0).integers(-3, 9, 5000)
    rows = pa.table({"part": part, "value": np.arange(5000) / 7})
    schema = pa.schema({"part": pa.int32(), "least": pa.list_(pa.float64()), "pid": pa.int64()})

    def least_three(rows):
        least = np.sort(rows["value"].to_numpy())[:3]
        return pa.table({"least": [least], "part": rows["part"][:1], "pid": [os.getpid()]})

    here, there = (
        everything(e, e.map_parts("least", e.upload("rows", rows), "part", least_three, schema))
        for e in (engine, spark_engine)
    )
    assert there.schema == schema
    assert there.drop_columns("pid").sort_by("part") == here.drop_columns("pid").sort_by("part")
    assert len(there) == 12
    assert os.getpid() not in there["pid"].to_pylist()


def test_an_error_in_a_part_keeps_its_kind(spark_engine):
    def refuse(_):
        raise ductda.LimitError("too large; try less")

    rows = spark_engine.upload("rows", pa.table({"part": [1]}))
    with pytest.raises(ductda.LimitError, match=r"^too large; try less$"):
        spark_engine.map_parts("no", rows, "part", refuse, pa.schema({"a": pa.int8()}))


def test_a_loop_gives_the_same_rows_and_leaves_one_table(engine, spark_engine):
    results = []
    for each in (engine, spark_engine):
        table = each.upload("labels", pa.table({"v": range(50), "label": range(50)}))
        for _ in range(6):
            step = f"""SELECT a.v, least(a.label, b.label) AS label FROM {table} a
                       JOIN {table} b ON b.v = (a.v + 1) % 50"""
            previous, table = table, each.store("labels", Query(step))
            each.drop(previous)
        assert table.rows == 50
        if each is spark_engine:
            assert len(work_files(each)) == 1
        results.append(everything(each, table).sort_by("v"))
    assert results[0] == results[1]
    assert results[0]["label"].to_pylist() == [*range(44), *[0] * 6]


def test_ranking_uses_several_tasks_and_order_survives_fetching(spark_engine):
    keys = np.random.default_rng(0).permutation(9000) * 3
    rows = spark_engine.upload("rows", pa.table({"key": keys}))
    ranked = spark_engine.rank("ranked", rows, ["key"], "place")
    assert len(spark_engine.session.table(ranked.name).inputFiles()) > 1
    found = spark_engine.fetch(Query(f"SELECT * FROM {ranked} ORDER BY key"))
    assert found["place"].to_pylist() == list(range(9000))


def test_a_table_made_by_one_task_is_shared_out(spark_engine):
    table = spark_engine.store("few", Query("SELECT id FROM range(0, 5000, 1, 1)"))
    assert spark_engine.session.table(table.name).rdd.getNumPartitions() > 1


def test_an_overflow_is_one_line_not_a_wrong_number(spark_engine):
    query = Query("SELECT CAST(id AS INT) * 2000000000 AS product FROM range(0, 3, 1, 1)")
    with pytest.raises(OSError, match=r"^[^\n]*overflow[^\n]*$"):
        spark_engine.store("product", query)


def test_files_that_the_driver_cannot_see_are_noticed(spark_engine, monkeypatch):
    monkeypatch.setattr(spark_engine, "_master", "yarn")
    assert spark_engine.store("seen", Query("SELECT id FROM range(0, 9, 1, 2)")).rows == 9
    listed = spark_engine.storage.parquet_files
    monkeypatch.setattr(spark_engine.storage, "parquet_files", lambda folder: listed(folder)[1:])
    with pytest.raises(ductda.InputError, match="every machine shares"):
        spark_engine.store("unseen", Query("SELECT id FROM range(0, 8, 1, 2)"))


def test_ctrl_c_cancels_the_job_and_clears_its_files(spark, engine):
    tracker = spark.sparkContext.statusTracker()

    def interrupt():
        while not tracker.getActiveJobsIds():
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    endless = Query("SELECT id FROM range(0, 1000000000000, 1, 2) WHERE xxhash64(id) = 0")
    with pytest.raises(KeyboardInterrupt), SparkEngine(spark, engine) as running:
        threading.Thread(target=interrupt, daemon=True).start()
        running.store("endless", endless)
    assert spark.range(3).count() == 3  # The cores are free again.
    assert not tracker.getActiveJobsIds()
    assert not Path(running.folder.removeprefix("file://")).exists()
