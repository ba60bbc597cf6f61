import itertools
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from conflict_oracle import (
    all_shapes,
    by_id,
    check_schedule,
    edge_table,
    holders_of,
    letters,
    random_edges,
)

import ductda

SCHOOL = """
CREATE TABLE student (id INT PRIMARY KEY);
CREATE TABLE course (id INT PRIMARY KEY, after INT REFERENCES course (id));
CREATE TABLE enrol (student INT REFERENCES STUDENT (id), course INT REFERENCES course (id));
CREATE TABLE "it's alone" (id INT);
CREATE SCHEMA old;
CREATE TABLE old.student (id INT PRIMARY KEY);
CREATE TABLE old.mark (student INT REFERENCES old.student (id));
CREATE VIEW names AS FROM student;
"""
TABLES = ["student", "course", "enrol", "it's alone", "old.student", "old.mark"]
RELATED = [TABLES[:3], TABLES[4:]]


def test_a_square_takes_two_rounds_of_two_workers(cli):
    Path("square.csv").write_text("A,B\nA,C\nB,D\nC,D\n")
    lines = [line.split() for line in cli("schedule", "square.csv").out.splitlines()]
    assert ["rounds", "2"] in lines and ["workers", "2"] in lines
    assert lines[-3] == ["round", "0", "round", "1"]
    assert [line[:2] for line in lines[-2:]] == [["worker", "0"], ["worker", "1"]]
    assert set(zip(lines[-2][2:], lines[-1][2:], strict=True)) == {("A", "D"), ("B", "C")}


def test_ten_tables_take_three_rounds():
    edges = letters("AB AC AD BD CD DE EF EH EJ FG GH HI")
    summary = check_schedule(ductda.schedule(edges), edges, "ABCDEFGHIJ")
    assert (summary["rounds"], summary["workers"], summary["optimal"]) == (3, 4, True)


@pytest.mark.parametrize("workers", [None, 1, 2, 3])
def test_small_schedules_match_exhaustive_search(workers):
    rng = np.random.default_rng(workers or 0)
    graphs = [random_edges(rng, 8, rng.uniform(0.1, 0.8)) for _ in range(40)]
    tables = [edge_table(edges, 8) for edges in graphs]
    rows = pa.concat_tables(t.append_column("g", [[g] * len(t)]) for g, t in enumerate(tables))
    result = ductda.schedule(rows, workers, by="g").to_pylist()
    for g, edges in enumerate(graphs):
        slot = {row["id"]: (row["round"], row["worker"]) for row in result if row["g"] == g}
        assert len(set(slot.values())) == 8
        assert all(slot[a][0] != slot[b][0] for a, b in edges)
        shape = tuple(np.max(list(slot.values()), axis=0) + 1)
        assert shape == min(s for s in all_shapes(8, edges) if s[1] <= (workers or 8))


@pytest.mark.parametrize("part_size", [10_000, 1200])
@pytest.mark.parametrize("workers", [None, 2, 13, 10**12])
def test_larger_schedules_are_valid_and_tight(workers, part_size):
    edges = random_edges(np.random.default_rng(0), 150, 0.1)
    result = ductda.schedule(edge_table(edges, 150), workers, part_size=part_size, effort=10**6)
    summary = check_schedule(result, edges, range(150), workers)
    assert summary["workers"] <= -(-150 // summary["rounds"]) + 2
    if workers in (2, 13):
        assert summary["rounds"] - 1 <= summary["lower_bound"] == -(-150 // workers)


@pytest.mark.parametrize("part_size", [10**6, 12_000])
@pytest.mark.parametrize("workers", [None, 3])
@pytest.mark.parametrize("skew", [1, 4])
def test_holders_of_a_resource_get_different_rounds(skew, workers, part_size):
    rng = np.random.default_rng(skew)
    items, resources = rng.integers(1500, size=4000), (rng.random(4000) ** skew * 300).astype(int)
    table = {"job": items, "lock": resources}
    result = ductda.schedule(table, workers, resources=True, part_size=part_size, effort=10**7)
    holders = holders_of(items, resources)
    summary = check_schedule(result, holders, set(items.tolist()), workers)
    assert max(map(len, holders)) <= summary["lower_bound"]
    assert summary["rounds"] <= 1.15 * summary["lower_bound"]


def test_popular_resources_are_not_expanded():
    """Each job holds two of three locks and one of its own: 1.8 billion pairs, all in conflict."""
    jobs = np.arange(60_000)
    table = {"job": np.tile(jobs, 3), "lock": np.r_[jobs % 3, (jobs + 1) % 3, jobs + 3]}
    result = ductda.schedule(table, resources=True, memory="300MB", effort="low")
    assert check_schedule(result, [jobs.tolist()], jobs.tolist())["workers"] == 1


@pytest.mark.parametrize("part_size", [10**6, 40_000])
def test_equally_popular_resources_pack_tightly(part_size):
    items, resources = np.arange(8000).repeat(2), np.random.default_rng(0).integers(10, size=16_000)
    table = {"job": items, "lock": resources}
    result = ductda.schedule(table, resources=True, effort="low", part_size=part_size)
    summary = check_schedule(result, holders_of(items, resources), range(8000))
    assert summary["rounds"] <= 1.05 * summary["lower_bound"]


def test_items_and_resources_have_names_of_their_own():
    table = {"resource": ["2", "2", None, "1", "1"], "job": [1, 2, 3, 4, 4], "site": list("aaaab")}
    result = ductda.schedule(table, resources=True, columns="job,resource")
    summary = check_schedule(result, [(1, 2)], [1, 2, 3, 4])
    assert (summary["rounds"], summary["workers"], summary["resources"]) == (2, 2, 2)
    grouped = ductda.schedule(table, resources=True, by="site")
    assert sorted(grouped["id"].to_pylist()) == [1, 2, 3, 4, 4]


def test_a_table_of_resources_is_not_misread(cli):
    Path("locks.csv").write_text("item,resource\na,disk\nb,disk\n")
    assert "--resources" in cli("schedule", "locks.csv", status=2).err
    Path("locks.csv").write_text("item,resource\na,disk\nb,disk\nc,\n")
    rows = cli("schedule", "locks.csv", "--resources", "-o", "-").out.splitlines()
    rounds = dict(row.split(",")[:2] for row in rows[1:])
    assert rounds.keys() == set("abc") and rounds["a"] != rounds["b"]
    Path("exams.csv").write_text("exam,pupil\nart,ann\nlaw,ann\n")
    assert "--header" in cli("schedule", "exams.csv", "--resources", status=2).err
    Path("gap.csv").write_text("item,resource\na,disk\n,disk\n")
    assert "line 3" in cli("schedule", "gap.csv", "--resources", status=2).err
    assert "workers must be" in cli("schedule", "gap.csv", "--workers", 0, status=2).err
    assert "INPUT" in cli("schedule", status=2).err


def test_foreign_keys_of_a_file(tmp_path):
    path = tmp_path / "school.duckdb"
    with duckdb.connect(path) as connection:
        connection.sql(SCHOOL)
    before = path.read_bytes()
    summary = check_schedule(ductda.schedule(path), RELATED, TABLES)
    assert (summary["rounds"], summary["workers"]) == (3, 2)
    assert "not a load order" in summary["note"]
    assert path.read_bytes() == before
    for _ in range(2):  # What the first run stores is no table of the user's.
        check_schedule(ductda.schedule(path, db=path), RELATED, TABLES)


def test_the_output_and_the_help_say_that_rounds_are_no_load_order(cli):
    with duckdb.connect("school.duckdb") as connection:
        connection.sql(SCHOOL)
    assert "not a load order" in cli("schedule", "school.duckdb", "--foreign-keys").out
    assert "not a load order" in " ".join(cli("schedule", "--help").out.split())


def test_foreign_keys_of_a_connection():
    with duckdb.connect() as connection:
        with pytest.raises(ductda.InputError, match="no tables"):
            ductda.schedule(connection)
        connection.sql(SCHOOL)
        result = ductda.schedule(connection, where="item IN ('student', 'course')")
        assert sorted(by_id(result, "round").values()) == [0, 1]
        with ductda.connect(connection) as workspace:
            check_schedule(workspace.schedule(foreign_keys=True), RELATED, TABLES)
            assert workspace.sql("FROM ductda.schedule").num_rows == len(TABLES)


def test_a_long_plan_is_cut_short(cli):
    pairs = itertools.pairwise(range(100))
    Path("path.txt").write_text("".join(f"{a} {b}\n" for a, b in pairs))
    printed = cli("schedule", "path.txt", "--workers", 2).out
    assert "round 31" in printed and "round 32" not in printed
    assert "64 of 100 rows" in printed


def test_spark_gives_the_same_schedule(parity):
    rng = np.random.default_rng(0)
    table = {"job": rng.integers(30, size=60).astype(str), "lock": rng.integers(12, size=60)}
    parity(ductda.schedule, table, 4, resources=True)
