import hashlib
import json
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import numpy as np
import pytest
from oracle import brute_edges, brute_rips, edges_of, simplices_of, uniform_cube

import ductda
from ductda.engine import sqlfiles

POINTS, EPS = uniform_cube(60, neighbours=10)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "results.duckdb"


def read(db, sql):
    with duckdb.connect(db, read_only=True) as connection:
        return connection.sql(sql).to_arrow_table()


def views(db, schema="ductda"):
    found = read(db, f"SELECT view_name FROM duckdb_views() WHERE schema_name = '{schema}'")
    return set(found["view_name"].to_pylist())


def test_the_views_hold_the_result_wherever_the_file_moves(db, shell):
    ductda.rips(POINTS, EPS, 3, db=db)
    moved = db.rename(db.with_name("moved.duckdb"))
    assert simplices_of(read(moved, "FROM ductda.simplices")) == brute_rips(POINTS, EPS, 3)
    assert edges_of(read(moved, "FROM ductda.edges")) == brute_edges(POINTS, EPS)
    stored = read(moved, "FROM ductda.points ORDER BY id").drop_columns("id")
    assert np.array_equal(np.column_stack(stored.columns), POINTS)
    attached = shell(f"ATTACH '{moved}' AS other; SELECT count(*) AS n FROM other.ductda.edges")
    assert json.loads(attached.stdout) == [{"n": len(brute_edges(POINTS, EPS))}]


@pytest.mark.parametrize("file", ["ductda.duckdb", "my 'file'.duckdb"])
def test_a_plain_shell_finds_the_views_and_the_macros(tmp_path, shell, file):
    ductda.edges(POINTS, EPS, db=tmp_path / file)
    done = shell(
        f"SELECT count(*) AS n FROM ductda.edges JOIN rips_edges('ductda.points', {EPS:.17e}) "
        "USING (src, dst, distance);",
        database=file,
    )
    assert json.loads(done.stdout) == [{"n": len(brute_edges(POINTS, EPS))}], done.stderr


def test_a_file_renamed_after_its_schema_shows_one_analysis(db):
    ductda.rips(POINTS, EPS, db=db)
    renamed = db.rename(db.with_name("ductda.duckdb"))
    ductda.edges(POINTS, EPS / 2, db=renamed)
    assert edges_of(read(renamed, "FROM ductda.edges")) == brute_edges(POINTS, EPS / 2)
    assert views(renamed) == set()


def test_a_database_survives_export_and_import(db, shell):
    ductda.edges(POINTS, EPS, db=db)
    assert shell("EXPORT DATABASE 'backup';", database=db).returncode == 0
    assert shell("IMPORT DATABASE 'backup';", database="copy.duckdb").stderr == ""
    assert edges_of(read(db.with_name("copy.duckdb"), "FROM ductda.edges")) == brute_edges(
        POINTS, EPS
    )
    attached = shell(
        "ATTACH 'copy.duckdb' AS c; SELECT count(*) AS n FROM c.rips('c.ductda.points', 0);"
    )
    assert json.loads(attached.stdout) == [{"n": len(POINTS)}]


def test_the_run_record_names_the_options_and_the_sql(db):
    ductda.rips(POINTS, EPS, 3, db=db)
    [run] = read(db, "FROM ductda.runs").to_pylist()
    assert (run["command"], run["format_version"]) == ("rips", 1)
    assert json.loads(run["options"]).items() >= {"eps": EPS, "max_dim": 3}.items()
    files = {file["path"]: file for file in run["sql_files"]}
    assert files.keys() >= {"rips/5_pairs.sql", "rips/6_raise.sql", "expressions/distance.sql"}
    for path, file in files.items():
        text = (sqlfiles.SQL_FOLDER / path).read_text()
        assert file["sha256"] == hashlib.sha256(text.encode()).hexdigest()
        assert f"-- Version: {file['version']}\n" in text


def test_a_higher_dimension_reuses_the_lower_ones(db):
    ductda.rips(POINTS, EPS, 2, db=db)
    result = ductda.rips(POINTS, EPS, 3, db=db, memory="300MB")
    assert ductda.summary(result)["reused"] == ["points", "edges", "dim_2"]
    assert simplices_of(result) == brute_rips(POINTS, EPS, 3)


def test_changed_data_or_options_are_never_served_stale_rows(db):
    nudged = POINTS.copy()
    nudged[7, 1] = np.nextafter(nudged[7, 1], 1)
    for points, eps in [(POINTS, EPS), (nudged, EPS), (nudged[::-1], EPS), (nudged[::-1], EPS / 2)]:
        assert (
            "edges" not in ductda.summary(ductda.rips(points, eps, db=db, replace=True))["reused"]
        )
        assert simplices_of(read(db, "FROM ductda.simplices")) == brute_rips(points, eps, 2)
    assert read(db, "FROM duckdb_tables() WHERE table_name LIKE 'edges%'").num_rows == 1


def test_changed_sql_is_run_again(db, monkeypatch):
    ductda.rips(POINTS, EPS, db=db)
    render = sqlfiles.render
    monkeypatch.setattr(
        sqlfiles, "render", lambda *a, **v: render(*a, **v).replace("greatest(front", "least(front")
    )
    assert ductda.summary(ductda.rips(POINTS, EPS, db=db))["reused"] == ["points", "edges"]


def test_views_of_an_earlier_run_stay_only_while_they_agree(db):
    ductda.rips(POINTS, EPS, db=db)
    ductda.rips(POINTS, EPS, db=db, name='other "one"')
    ductda.edges(POINTS, EPS, db=db)
    assert views(db) == {"points", "edges", "simplices", "runs"}
    ductda.edges(POINTS, EPS / 2, db=db)
    assert views(db) == {"points", "edges", "runs"}
    assert read(db, "FROM ductda.runs")["command"].to_pylist() == ["edges"]
    assert simplices_of(read(db, 'FROM "other ""one""".simplices')) == brute_rips(POINTS, EPS, 2)


def test_a_counted_dimension_is_not_shown_as_a_complex(db):
    ductda.rips(POINTS, EPS, 3, db=db, count_only=True)
    assert views(db) == {"points", "edges", "runs"}


def test_the_users_objects_are_never_changed(db):
    with duckdb.connect(db) as connection:
        connection.sql("""
            CREATE SCHEMA ductda; CREATE TABLE ductda.Edges AS SELECT 1 AS mine;
            CREATE SCHEMA ductda_store; CREATE TABLE ductda_store.notes AS SELECT 2 AS mine;
            CREATE TABLE points AS SELECT 3 AS mine;
            CREATE MACRO rips(x) AS TABLE SELECT x AS mine""")
    with pytest.raises(ductda.InputError, match=r"ductda\.edges exists.*name="):
        ductda.rips(POINTS, EPS, db=db)
    ductda.rips(POINTS, EPS, db=db, name="mine")
    union = "FROM ductda.edges UNION FROM ductda_store.notes UNION FROM points UNION FROM rips(4)"
    assert sorted(read(db, union)["mine"].to_pylist()) == [1, 2, 3, 4]


def test_a_failed_run_leaves_earlier_results_whole(db):
    ductda.rips(POINTS, EPS, db=db)
    with pytest.raises(ductda.InputError):
        ductda.rips(np.array([[0, np.nan]]), EPS, db=db)
    with pytest.raises(ductda.LimitError):
        ductda.rips(POINTS, 2 * EPS, 4, db=db, max_simplices=2000)
    assert simplices_of(read(db, "FROM ductda.simplices")) == brute_rips(POINTS, EPS, 2)


def test_nothing_is_left_by_a_failure_or_a_dry_run(tmp_path, db):
    with pytest.raises(ductda.InputError):
        ductda.rips(POINTS, -1, db=db)
    ductda.rips(POINTS, EPS, db=db, dry_run=True, output=tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == []


def test_a_newer_format_is_refused(db):
    ductda.edges(POINTS, EPS, db=db)
    with duckdb.connect(db) as connection:
        connection.sql("UPDATE ductda_store.format SET version = 99")
    with pytest.raises(ductda.InputError, match="newer ductda, in format 99"):
        ductda.edges(POINTS, EPS, db=db)


@contextmanager
def open_elsewhere(db, read_only):
    hold = (
        f"import duckdb; c = duckdb.connect({str(db)!r}, {read_only}); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as holder:
        holder.stdout.readline()
        yield
        holder.communicate(b"\n")


@pytest.mark.parametrize("read_only", [False, True])
def test_a_locked_database_is_named_as_such(db, read_only):
    ductda.query("CREATE TABLE mine AS SELECT 1 AS one", db=db)
    with open_elsewhere(db, read_only):
        for write in (
            lambda: ductda.edges(POINTS, EPS, db=db),
            lambda: ductda.query("INSERT INTO mine VALUES (2); FROM mine", db=db),
            lambda: ductda.connect(db),
        ):
            with pytest.raises(ductda.InputError, match="open in another program"):
                write()
    assert ductda.query("INSERT INTO mine VALUES (2); FROM mine", db=db).num_rows == 2


def test_a_query_reads_a_database_beside_another_reader(db):
    ductda.edges(POINTS, EPS, db=db)
    with open_elsewhere(db, read_only=True):
        for sql in ("FROM ductda.edges", f"FROM rips_edges('ductda.points', {EPS:.17e})"):
            assert edges_of(ductda.query(sql, db=db)) == brute_edges(POINTS, EPS)


@pytest.mark.parametrize("name", ["farthest_first", "greedy_colouring"])
def test_a_users_macro_is_not_hidden_by_a_function(db, name):
    with duckdb.connect(db) as connection:
        connection.sql(f"CREATE MACRO {name}(a, b) AS a + b")
        connection.sql("CREATE TABLE pair AS SELECT 1 AS src, 2 AS dst")
    found = ductda.query(f"SELECT {name}(id, 10) AS n FROM colour_edges('pair') ORDER BY n", db=db)
    assert found["n"].to_pylist() == [11, 12]


@pytest.mark.parametrize("name", ["notes.duckdb", "points.csv"])
def test_a_file_that_is_no_database_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("x,y\n1,2\n")
    with pytest.raises(ductda.InputError, match=name):
        ductda.edges(POINTS, EPS, db=tmp_path / name)
    assert (tmp_path / name).read_text() == "x,y\n1,2\n"
