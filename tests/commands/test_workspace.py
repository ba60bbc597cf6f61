import inspect
import tempfile

import duckdb
import pytest
from oracle import brute_edges, brute_rips, edges_of, simplices_of, uniform_cube

import ductda

POINTS, EPS = uniform_cube(60, neighbours=10)
SQUARE = "FROM (VALUES ('a', 0, 0), ('b', 1, 0), ('c', 1, 1), ('d', 0, 1)) AS t(id, x, y)"
SIDES = dict.fromkeys([("a", "b"), ("b", "c"), ("c", "d"), ("a", "d")], 1.0)
# The one left out follows the memory limit, which DuckDB tells only to a tenth of its unit.
SETTINGS = (
    "SELECT name, value FROM duckdb_settings() WHERE name NOT LIKE 'write_buf%' ORDER BY name"
)


def test_commands_sql_and_macros_share_the_tables():
    with ductda.connect() as workspace:
        workspace.sql(f"CREATE TABLE square AS {SQUARE}")
        assert edges_of(workspace.edges("square", eps=1)) == SIDES
        assert edges_of(workspace.sql("FROM ductda.edges")) == SIDES
        assert edges_of(workspace.sql("FROM rips_edges('square', 1)")) == SIDES
        assert edges_of(workspace.query("FROM rips_edges('ductda.points', 1)")) == SIDES


def test_a_users_connection_stays_open_and_as_it_was():
    connection = duckdb.connect()
    connection.sql(f"SET threads = 1; CREATE TEMP TABLE square AS {SQUARE}")
    before = connection.sql(SETTINGS).fetchall(), connection.sql("SHOW DATABASES").fetchall()
    with ductda.connect(connection, memory="400MB", temp_limit="1GB") as workspace:
        assert workspace.connection is connection
        assert edges_of(workspace.edges("square", eps=1, threads=2)) == SIDES
    assert (
        connection.sql(SETTINGS).fetchall(),
        connection.sql("SHOW DATABASES").fetchall(),
    ) == before


def results_on(connection):
    connection.register("square", duckdb.sql(SQUARE).to_arrow_table())
    workspace = ductda.connect(connection)
    results = [
        workspace.rips("square", 2),
        workspace.barcode("square", cycles=True),
        workspace.profile("square", sample=0),
        workspace.graph.pagerank("square", eps=1),
        workspace.edges("square", 1, fetch="batches").read_all(),
    ]
    return [(result.schema, sorted(map(repr, result.to_pylist()))) for result in results]


@pytest.mark.parametrize(
    "settings",
    [
        "default_order = 'desc'; SET integer_division = true; SET default_collation = 'nocase'",
        "arrow_lossless_conversion = true; SET arrow_large_buffer_size = true",
        "arrow_output_version = '1.5'; SET arrow_output_list_view = true",
        "ieee_floating_point_ops = false; SET preserve_identifier_case = 'uppercase'",
        "memory_limit = '2GB'; SET enable_logging = true; SET warnings_as_errors = true",
    ],
)
def test_the_users_settings_do_not_change_the_result_and_stay(settings):
    connection = duckdb.connect()
    connection.sql(f"SET {settings}")
    before = connection.sql(SETTINGS).fetchall()
    assert results_on(connection) == results_on(duckdb.connect())
    assert connection.sql(SETTINGS).fetchall() == before


def test_another_current_database_is_not_written_to():
    with ductda.connect() as workspace:
        workspace.sql("ATTACH ':memory:' AS other; USE other")
        with pytest.raises(ductda.InputError, match='run USE "memory"'):
            workspace.edges(POINTS, EPS)


def test_a_reader_outlasts_the_next_command():
    with ductda.connect() as workspace:
        reader = workspace.edges(POINTS, EPS, fetch="batches")
        workspace.edges(POINTS / 2, EPS, replace=True)
        assert edges_of(reader.read_all()) == brute_edges(POINTS, EPS)


def test_an_open_transaction_is_neither_committed_nor_lost():
    connection = duckdb.connect()
    workspace = ductda.connect(connection)
    connection.sql(f"BEGIN; CREATE TABLE square AS {SQUARE}")
    with pytest.raises(ductda.InputError, match="open transaction"):
        workspace.edges("square", eps=1)
    connection.commit()
    assert edges_of(workspace.edges("square", eps=1)) == SIDES


def test_a_read_only_connection_still_gives_results(tmp_path):
    with duckdb.connect(tmp_path / "r.duckdb") as connection:
        connection.sql(f"CREATE TABLE square AS {SQUARE}")
    with duckdb.connect(tmp_path / "r.duckdb", read_only=True) as connection:
        assert edges_of(ductda.connect(connection).edges("square", eps=1)) == SIDES


def test_batches_stream_the_same_rows_and_clean_up(tmp_path):
    reader = ductda.rips(POINTS, EPS, 3, fetch="batches", temp_dir=tmp_path)
    expected = brute_rips(POINTS, EPS, 3)
    assert sum(ductda.summary(reader)["simplices"]) == len(expected)
    assert simplices_of(reader.read_all()) == expected
    ductda.rips(POINTS, EPS, fetch="batches", temp_dir=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_workspace_answers_queries_while_it_streams():
    points, eps = uniform_cube(40_000)
    with ductda.connect() as workspace:
        rows = 0
        for batch in workspace.edges(points, eps, fetch="batches"):
            rows += batch.num_rows
            stored = workspace.sql("SELECT count(*) AS n FROM ductda.edges")["n"][0].as_py()
    assert rows == stored > 250_000


def test_without_a_database_nothing_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert edges_of(ductda.edges(POINTS, EPS)) == brute_edges(POINTS, EPS)
    assert list(tmp_path.iterdir()) == []


def test_shared_options_show_in_the_signature():
    assert {"eps", "max_dim", "id", "db", "memory"} <= inspect.signature(
        ductda.rips
    ).parameters.keys()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"eps": None}, "eps= is needed"),
        ({"eps": float("nan")}, "eps must be"),
        ({"eps": "1"}, "eps must be"),
        ({"max_dim": -1}, "max_dim must be"),
        ({"max_dim": 1.5}, "max_dim must be"),
        ({"memory": "lots"}, "memory must be a size"),
        ({"memory": "1MB"}, "memory must be at least"),
        ({"threads": 0}, "threads must be"),
        ({"engine": "flink"}, "engine must be"),
        ({"epsilon": 1}, "epsilon"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.rips(POINTS, **{"eps": 0.1, **options})


def test_only_a_result_has_a_summary():
    with pytest.raises(ductda.InputError, match="no summary"):
        ductda.summary(POINTS)
