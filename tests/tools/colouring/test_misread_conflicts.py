from pathlib import Path

import duckdb
import pytest

import ductda


def test_lists_of_resources_are_not_compared_as_wholes():
    with pytest.raises(ductda.InputError, match="unnest"):
        ductda.schedule({"job": ["a", "b"], "locks": [["x", "y"], ["y"]]}, resources=True)


def test_empty_text_is_no_resource():
    plan = ductda.schedule([("a", ""), ("b", ""), ("c", "disk")], resources=True)
    assert plan["round"].to_pylist() == [0, 0, 0]


def test_a_resource_called_x_makes_no_header(cli):
    Path("locks.csv").write_text("a,x\nb,x\n")
    assert sorted(ductda.schedule("locks.csv", resources=True)["round"].to_pylist()) == [0, 1]


def test_columns_may_name_the_header_of_a_text_file(cli):
    Path("locks.csv").write_text("job,lock,mode\na,disk,read\nb,disk,write\n")
    plan = ductda.schedule("locks.csv", resources=True, columns="job,lock")
    assert sorted(plan["id"].to_pylist()) == ["a", "b"]


def test_points_without_eps_are_not_edges(cli):
    Path("sensors.csv").write_text("id,x,y\ns1,0,0\ns2,1,0\ns3,9,9\n")
    assert "--eps" in cli("colour", "sensors.csv", status=2).err
    assert len(ductda.colour("sensors.csv", kind="edges")) == 3


def test_foreign_keys_need_a_database(cli):
    Path("edges.csv").write_text("src,dst\na,b\n")
    assert "not a DuckDB database" in cli("schedule", "edges.csv", "--foreign-keys", status=2).err


def test_colour_edges_names_a_missing_end():
    workspace = ductda.connect()
    workspace.sql("CREATE TABLE edges AS SELECT 1 AS src, NULL::INT AS dst")
    with pytest.raises((ductda.Error, duckdb.Error), match="lacks an end"):
        workspace.sql("CREATE TABLE colours AS FROM colour_edges('edges')")
