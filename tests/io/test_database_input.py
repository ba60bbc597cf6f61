"""A table of a database file as the input, a folder as the output, and dbt's connection."""

import subprocess
import sysconfig
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

import ductda
from ductda.io.output import rows as output_rows

POINTS = "FROM (VALUES ('a', 0.0), ('b', 0.5), ('c', 7.0), ('d', 3.0)) v(id, x)"
EDGES = [{"src": "a", "dst": "b", "distance": 0.5}]


@pytest.fixture
def shop(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as connection:
        connection.sql(f"""
            CREATE TABLE points AS {POINTS};
            CREATE SCHEMA survey;
            CREATE VIEW survey.seen AS FROM points;
            CREATE VIEW in_full AS FROM shop.main.points;
            CREATE TABLE links AS SELECT 1 AS src, 2 AS dst;
            COPY points TO '{tmp_path}/p.parquet';
            CREATE VIEW outside AS FROM '{tmp_path}/p.parquet'""")
    return path


def test_a_table_is_read_while_a_read_only_shell_holds_its_file(shop):
    before = shop.read_bytes()
    program = [Path(sysconfig.get_path("scripts")) / "duckdb", "-readonly", "-csv", shop]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        shell.stdin.write(b"SELECT 1;\n")
        shell.stdin.flush()
        assert shell.stdout.readline()
        for table in ("points", "survey.seen", "In_Full"):
            assert ductda.edges(f"{shop}:{table}", 1).to_pylist() == EDGES
        assert len(ductda.graph.degrees(f"{shop}:links")) == 2
        assert len(ductda.edges(f"{shop}:points", 0, against=f"{shop}:outside")) == 4
        with pytest.raises(ductda.InputError, match=r"give the input as .*shop.duckdb:TABLE"):
            ductda.edges("points", 1, db=shop)
    assert shop.read_bytes() == before


def test_the_file_may_also_be_the_one_that_keeps_the_results(shop):
    assert ductda.edges(f"{shop}:points", 1, db=shop).to_pylist() == EDGES


def test_a_file_that_this_process_can_write_to_is_not_opened_twice(shop):
    with duckdb.connect(shop) as connection:
        with pytest.raises(ductda.InputError, match=r"ductda\.connect"):
            ductda.edges(f"{shop}:points", 1)
        assert ductda.connect(connection).edges(f"{shop}:points", 1).to_pylist() == EDGES


def test_a_wrong_table_name_is_answered_with_the_right_ones(shop):
    with pytest.raises(ductda.InputError, match=r"no table or view 'pts'; it has .*points"):
        ductda.edges(f"{shop}:pts", 1)


def test_the_file_behind_a_view_is_not_overwritten(shop):
    with pytest.raises(ductda.InputError, match="also an input"):
        ductda.edges(f"{shop}:outside", 1, output=shop.with_name("p.parquet"))


@pytest.mark.parametrize(("eps", "parts"), [(-0.0, 1), (1e9, 3)])
def test_a_folder_holds_all_the_rows(tmp_path, monkeypatch, eps, parts):
    monkeypatch.setattr(output_rows, "_PART_BYTES", 1)
    points, folder = [[float(x)] for x in range(750)], tmp_path / "pairs"
    ductda.edges(points, eps, output=f"{folder}/")
    found, expected = pq.read_table(folder), ductda.edges(points, eps)
    order = [("src", "ascending"), ("dst", "ascending")]
    assert found.sort_by(order).equals(expected.sort_by(order))
    assert len(list(folder.glob("part-*.parquet"))) == len(list(folder.iterdir())) >= parts
    with pytest.raises(ductda.InputError, match="exists"):
        ductda.edges(points, eps, output=f"{folder}/")


def test_a_folder_is_not_left_half_written(tmp_path):
    late_error = "SELECT if(i < 900000, i, error('late')) FROM range(1000000) t(i)"
    with pytest.raises(ductda.Error, match="late"):
        ductda.query(late_error, output=f"{tmp_path}/rows/")
    assert list(tmp_path.iterdir()) == []


class DbtSession:
    """As dbt-duckdb's DuckDBCursorWrapper, which a Python model gets inside a transaction."""

    def __init__(self, cursor):
        self._cursor = cursor
        cursor.execute("BEGIN")

    def __getattr__(self, name):
        return getattr(self._cursor, name)


def test_a_dbt_model_reads_its_references_and_stores_nothing(shop):
    with duckdb.connect(shop) as connection:
        session = DbtSession(connection.cursor())
        session.execute("USE survey")
        with ductda.connect(session) as workspace:
            assert workspace.edges(session.query("FROM shop.main.points"), 1).to_pylist() == EDGES
            assert workspace.edges("seen", 1).to_pylist() == EDGES
            assert workspace.sql("FROM edges(seen, 1)").to_pylist() == EDGES
        session.execute("COMMIT")
        assert not connection.sql("FROM duckdb_schemas() WHERE schema_name ^@ 'ductda'").fetchall()


@pytest.mark.parametrize("text", ["rank,id\n0,d\n1,b\n", "site_id,x\nd,3\nb,1\n", "id\nd\nb\n"])
def test_the_ids_to_include_may_be_a_file(shop, file, text):
    chosen = ductda.diverse(shop.with_name("p.parquet"), 3, include=str(path := file(text)))
    assert chosen["id"].to_pylist() == ["d", "b", "c"]
    with pytest.raises(ductda.InputError, match="also an input"):
        ductda.diverse(shop.with_name("p.parquet"), 3, include=path, output=path)


def test_the_ids_to_include_may_be_a_table_or_bare_numbers(shop, file):
    with ductda.connect(shop) as workspace:
        workspace.sql("CREATE TABLE kept AS SELECT 'd' AS code")
        assert workspace.diverse("points", 2, include="kept")["id"].to_pylist() == ["d", "c"]
    chosen = ductda.diverse([[0.0], [1.0], [5.0]], include=file("2\n1\n"))
    assert chosen["id"].to_pylist() == [2, 1]
    assert ductda.diverse(f"{shop}:points", include=file("d\nb\n"))["id"].to_pylist() == ["d", "b"]
    with pytest.raises(ductda.InputError, match="give it a header"):
        ductda.diverse(f"{shop}:points", include=file("a,b\n1,2\n"))
