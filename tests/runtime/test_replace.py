"""A stored result of another input goes only with `replace`."""

import json

import numpy as np
import pyarrow as pa
import pytest
from oracle import brute_edges, edges_of, uniform_cube

import ductda

POINTS, EPS = uniform_cube(30, neighbours=6)
OTHER = POINTS[::-1].copy()
REFUSED = r"another name= .* or replace=True"


def matrix_of(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


def path_with(*weights):
    return pa.table({"src": [0, 1, 2], "dst": [1, 2, 3], "weight": weights})


def contents(workspace):
    views = workspace.sql("SELECT view_name FROM duckdb_views() WHERE schema_name = 'ductda'")
    return {
        view: sorted(map(repr, workspace.sql(f"FROM ductda.{view}").to_pylist()))
        for view in views["view_name"].to_pylist()
    }


PATH = path_with(1.0, 2.0, 3.0)
STAR = pa.table({"src": [0, 0, 0], "dst": [1, 2, 3]})
LOCKS = pa.table({"job": ["a", "b", "c"], "resource": [1, 1, 2]})
CLASHES = {
    "another command": (
        lambda w: w.graph.pagerank(PATH),
        lambda w, **more: w.edges(POINTS, EPS, **more),
    ),
    "the same command": (
        lambda w: w.edges(POINTS, EPS),
        lambda w, **more: w.edges(OTHER, EPS, **more),
    ),
    "other edges on the same vertices": (
        lambda w: w.graph.pagerank(PATH),
        lambda w, **more: w.graph.degrees(STAR, **more),
    ),
    "other weights on the same edges": (
        lambda w: w.graph.pagerank(PATH, weight="weight"),
        lambda w, **more: w.graph.pagerank(path_with(3.0, 1.0, 1.0), weight="weight", **more),
    ),
    "another matrix of the same size": (
        lambda w: w.rips(matrix_of(POINTS), EPS, kind="matrix"),
        lambda w, **more: w.edges(matrix_of(OTHER), 0, kind="matrix", **more),
    ),
    "other holdings": (
        lambda w: w.schedule(LOCKS, resources=True),
        lambda w, **more: w.schedule(
            LOCKS.set_column(1, "resource", [[1, 2, 2]]), resources=True, **more
        ),
    ),
}


@pytest.mark.parametrize(("first", "second"), CLASHES.values(), ids=CLASHES)
def test_the_result_of_another_input_stays_unless_replaced(first, second):
    with ductda.connect() as workspace, ductda.connect() as fresh:
        first(workspace)
        before = contents(workspace)
        with pytest.raises(ductda.InputError, match=REFUSED):
            second(workspace)
        second(workspace, name="second")
        assert contents(workspace) == before
        second(workspace, replace=True)
        second(fresh)
        assert contents(workspace) | {"runs": None} == contents(fresh) | {"runs": None}


def test_a_changed_file_is_refused_before_any_edge_is_sought(cli, tmp_path):
    np.savetxt(tmp_path / "p.csv", POINTS, delimiter=",")
    cli("rips", "p.csv", "--eps", EPS, "--db", "f.duckdb")
    np.savetxt(tmp_path / "p.csv", OTHER, delimiter=",")
    again = ("edges", "p.csv", "--eps", EPS, "--db", "f.duckdb")
    assert "result of rips on p.csv" in cli(*again, status=2).err
    tables = ductda.query("SELECT table_name FROM duckdb_tables()", db="f.duckdb")["table_name"]
    assert sum(table.startswith("edges") for table in tables.to_pylist()) == 1
    assert json.loads(cli(*again, "--replace", "--json").out)["dropped"] == ["ductda.simplices"]
    assert edges_of(ductda.query("FROM ductda.edges", db="f.duckdb")) == brute_edges(OTHER, EPS)


@pytest.mark.parametrize(("data", "kind"), [(POINTS, None), (matrix_of(POINTS), "matrix")])
def test_a_rerun_on_the_same_input_names_the_views_that_it_outdates(data, kind):
    with ductda.connect() as workspace:
        workspace.rips(data, EPS, kind=kind)
        assert ductda.summary(workspace.graph.degrees("ductda"))["dropped"] == []
        dropped = ductda.summary(workspace.edges(data.copy(), EPS / 2, kind=kind))["dropped"]
        assert {"ductda.simplices", "ductda.degrees"} <= set(dropped)
        assert contents(workspace).keys() == {"points", "edges", "runs"}


def test_one_edge_list_may_be_read_with_and_without_its_weights():
    with ductda.connect() as workspace:
        workspace.graph.pagerank(PATH, weight="weight")
        workspace.graph.degrees(PATH)
        workspace.graph.pagerank(PATH)
        assert {"pagerank", "degrees"} <= contents(workspace).keys()


def test_a_merge_does_not_overwrite_the_profile_of_one_part(tmp_path):
    ductda.profile(OTHER * 2, sample=0, save=tmp_path / "a.profile")
    with ductda.connect() as workspace:
        workspace.profile(POINTS, sample=0, save=tmp_path / "b.profile")
        with pytest.raises(ductda.InputError, match=REFUSED):
            workspace.merge_profiles(tmp_path / "*.profile")


def test_a_file_renamed_after_its_schema_keeps_its_results(tmp_path):
    ductda.edges(POINTS, EPS, db=tmp_path / "first.duckdb")
    renamed = (tmp_path / "first.duckdb").rename(tmp_path / "ductda.duckdb")
    with pytest.raises(ductda.InputError, match=REFUSED):
        ductda.edges(OTHER, EPS, db=renamed)


def test_the_views_of_a_spark_session_are_kept_too(spark):
    with ductda.connect(spark) as workspace:
        workspace.rips(POINTS, EPS, fetch="none")
        with pytest.raises(ductda.InputError, match=REFUSED):
            workspace.edges(OTHER, EPS)
        assert ductda.summary(workspace.edges(POINTS, EPS))["dropped"] == ["ductda_simplices"]
        workspace.edges(OTHER, EPS, replace=True)
        assert edges_of(workspace.sql("SELECT * FROM ductda_edges")) == brute_edges(OTHER, EPS)


def test_both_engines_know_an_input_as_the_same(spark, tmp_path):
    db = tmp_path / "f.duckdb"
    ductda.rips(POINTS, EPS, db=db)
    with pytest.raises(ductda.InputError, match=REFUSED):
        ductda.edges(OTHER, EPS, db=db, engine="spark")
    assert ductda.summary(ductda.edges(POINTS, EPS, db=db, engine="spark"))["dropped"] == []
