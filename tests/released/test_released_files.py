"""A database and a profile that ductda 0.2.0 wrote; see make.py."""

import json
import lzma
from pathlib import Path

import duckdb
import pytest
from make import contents

import ductda

HERE = Path(__file__).parent
VIEWS = json.loads(lzma.decompress((HERE / "views.json.xz").read_bytes()))


@pytest.fixture
def db(tmp_path):
    path = tmp_path / "results.duckdb"
    path.write_bytes(lzma.decompress((HERE / "results.duckdb.xz").read_bytes()))
    return path


def test_every_view_the_run_record_and_the_macros_are_whole(db):
    shown = ["points", "edges", "simplices", "barcode", "components", "diverse", "profile", "runs"]
    assert VIEWS.keys() >= {"ranks.pagerank", "jobs.schedule", *(f"ductda.{v}" for v in shown)}
    for view, rows in VIEWS.items():
        found = ductda.query(f"SELECT to_json(shown) AS j FROM {view} AS shown ORDER BY 1", db=db)
        assert found["j"].to_pylist() == rows
    with duckdb.connect(db) as connection:
        assert len(connection.sql("FROM rips_edges('ring', 1.1)").fetchall()) == 24


def test_it_can_be_extended_and_loses_nothing(db):
    with ductda.connect(db) as workspace:
        assert workspace.betti("ring", 1.1)["betti"].to_pylist() == [1, 1]
        assert workspace.graph.degrees("ductda")["degree"].to_pylist() == [4] * 12
        assert workspace.graph.degrees("links", name="ranks").num_rows == 4
        assert workspace.colour("locks", resources=True, name="jobs").num_rows == 3
    now = contents(db)
    for view, rows in VIEWS.items():
        assert set(rows) <= set(now[view]) if view.endswith(".runs") else rows == now[view], view
    with duckdb.connect(db) as connection:
        assert len(connection.sql("FROM rips_edges('ductda.points', 1.1)").fetchall()) == 24


@pytest.mark.parametrize("name", ["ductda", "ranks", "jobs"])
def test_another_input_needs_replace(db, name):
    with pytest.raises(ductda.InputError, match="replace=True"):
        ductda.edges([[0], [1]], 1, db=db, name=name)
    assert contents(db) == VIEWS
    ductda.edges([[0], [1]], 1, db=db, name=name, replace=True)
    assert len(contents(db)[f"{name}.edges"]) == 1


def test_its_own_inputs_do_not(db):
    assert "ductda.barcode" in ductda.summary(ductda.edges("ring", 0.6, db=db))["dropped"]
    assert ductda.graph.pagerank("links", weight="weight", damping=0.5, db=db, name="ranks")


def test_the_profile_gives_its_rows_and_merges_with_a_new_one(db, tmp_path):
    old = HERE / "ring.profile"
    stored = [json.loads(row) for row in VIEWS["ductda.profile"]]
    for found, expected in zip(ductda.merge_profiles(old).to_pylist(), stored, strict=True):
        assert found == pytest.approx(expected)
    ductda.profile("ring", 1.1, sample=0, db=db, save=tmp_path / "new.profile")
    merged = ductda.merge_profiles([old, tmp_path / "new.profile"])
    assert merged["count"].to_pylist() == [24, 24]
    assert merged["distinct_count"].to_pylist() == [row["distinct_count"] for row in stored]
