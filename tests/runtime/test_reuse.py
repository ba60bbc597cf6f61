"""Calls without a database share an idle one, and nothing of one call reaches the next."""

import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import duckdb
import numpy as np
import pytest

import ductda
from ductda.engine import idle
from ductda.engine.database import Database
from ductda.engine.duck import DuckDBEngine

LINE = np.arange(10.0)


def count_edges(eps=1, **options):
    return ductda.edges(LINE, eps, **options).num_rows


def idle_connection():
    return idle._idle[os.getpid()].connection


def state(connection):
    settings = dict(connection.sql("SELECT name, value FROM duckdb_settings()").fetchall())
    del settings["temp_directory"]  # Each run has its own, with a cap that follows the free disk.
    settings["max_temp_directory_size"] = "KiB" in settings["max_temp_directory_size"]
    listings = ("databases()", "tables()", "views() WHERE NOT internal")
    return settings, [connection.sql(f"FROM duckdb_{each}").fetchall() for each in listings]


@pytest.mark.parametrize("options", [{"memory": "200MB"}, {"threads": 1}, {"temp_limit": "1MB"}])
def test_a_call_leaves_no_table_setting_or_file(options, tmp_path):
    idle.close()
    count_edges()
    connection = idle_connection()
    before, _ = state(connection)
    assert count_edges(temp_dir=tmp_path, **options) == 9
    _, (databases, tables, views) = state(connection)
    assert (len(databases), tables, views, list(tmp_path.iterdir())) == (3, [], [], [])
    count_edges()
    assert idle_connection() is connection
    assert state(connection)[0] == before


def test_the_users_statements_reach_no_later_call():
    count_edges()
    ductda.query("CREATE TABLE kept AS SELECT 1 AS x; SET integer_division = true; FROM kept")
    with pytest.raises(ductda.InputError, match="no such table"):
        ductda.edges("kept", 1)
    assert ductda.query("SELECT 1 / 2 AS half")["half"].to_pylist() == [0.5]


@pytest.mark.parametrize("step", ["_create", "_detach"])
def test_an_interrupted_call_closes_its_database(monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    count_edges()
    connection = idle_connection()
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(DuckDBEngine, step, interrupt)
        count_edges()
    with pytest.raises(duckdb.ConnectionException):
        connection.sql("SELECT 1")
    assert count_edges() == 9


def test_an_open_reader_keeps_its_database_to_itself():
    count_edges()
    reader = ductda.edges(LINE, 2, fetch="batches")
    assert count_edges() == 9
    assert reader.read_all().num_rows == 17


def test_a_call_after_one_that_spilled():
    count_edges()
    database = Database(None, private=True)
    with database.settings(memory_limit="20MB", threads=1):
        database.connection.execute("CREATE TEMP TABLE big AS SELECT random() FROM range(4000000)")
        assert list(database.scratch.path.glob("spill/*"))
        database.connection.execute("DROP TABLE big")
    database.close(reuse=True)
    assert count_edges() == 9


def test_threads():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(count_edges, [1, 2, 3] * 3)) == [9, 17, 24] * 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork():
    count_edges()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(count_edges, [1, 2]).get(60) == [9, 17]
    assert count_edges() == 9
