import json
import math
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from oracle import awkward_cloud, brute_edges, brute_rips, edges_of, simplices_of

import ductda


@pytest.fixture
def with_macros(cli, shell, tmp_path):
    (tmp_path / "ductda.sql").write_text(cli("macros").out)
    return lambda sql: shell(f".read ductda.sql\n{sql}")


def write_points(path, points, ids):
    columns = {f"c {i}": column for i, column in enumerate(np.asarray(points, dtype=float).T)}
    pq.write_table(pa.table({"label": ["1"] * len(ids), "Id": ids, **columns}), path)


@pytest.mark.parametrize(("seed", "dimensions"), list(enumerate([1, 2, 3, 5, 70, 2])))
def test_shell_cli_and_python_agree_with_brute_force(with_macros, cli, tmp_path, seed, dimensions):
    points, eps = awkward_cloud(seed, dimensions)
    ids = [f"{i:03d}" if seed % 2 else 5 * i for i in reversed(range(len(points)))]
    write_points(tmp_path / "p.parquet", points, ids)
    done = with_macros(f"""
        COPY (FROM rips('p.parquet', {eps:.17e}, max_dim := 3)) TO 'shell.parquet';
        COPY (FROM rips_edges('p.parquet', {eps:.17e})) TO 'edges.parquet';""")
    assert done.returncode == 0, done.stderr
    cli("rips", "p.parquet", "--eps", repr(eps), "--max-dim", 3, "-o", "cli.parquet")
    expected = brute_rips(points, eps, 3, ids)
    assert simplices_of(pq.read_table("shell.parquet")) == expected
    assert simplices_of(pq.read_table("cli.parquet")) == expected
    assert simplices_of(ductda.rips("p.parquet", eps, 3)) == expected
    assert edges_of(pq.read_table("edges.parquet")) == brute_edges(points, eps, ids)


@pytest.mark.parametrize(
    ("points", "eps"),
    [
        ([[-1e-20], [0.1]], 0.1),
        ([[1, 2], [1, 2], [1, 3]], 0.0),
        ([[0, 0], [0, 1e-12], [1e18, -1e300]], 1e-12),
        ([[0, 0], [3e200, 4e200], [1e-200, 0]], 6e200),
    ],
)
def test_extreme_inputs_agree_with_python(tmp_path, points, eps):
    path = tmp_path / "p.parquet"
    write_points(path, points, list(range(len(points))))
    expected = edges_of(ductda.edges(path, eps))
    assert expected
    with ductda.connect() as workspace:
        assert edges_of(workspace.sql("FROM rips_edges(?, ?)", [str(path), eps])) == expected


@pytest.mark.parametrize("table", ["points", "edges", "cells", "candidates", "source", "steps"])
def test_a_table_may_have_the_name_of_a_phase(with_macros, table):
    done = with_macros(f"""
        CREATE TABLE {table} AS
        FROM (VALUES (1, 0, 0), (2, 1, 0), (3, 1, 1), (4, 0, 1)) t(id, eps, y);
        SELECT
            (SELECT count(*) FROM rips('{table}', 1.5)) AS default_dim,
            (SELECT count(*) FROM rips('{table}', 1.5, max_dim := NULL)) AS all_dims,
            (SELECT count(*) FROM rips('{table}', 1.5, max_dim := 0)) AS vertices,
            (SELECT count(*) FROM rips_edges('{table}', 1)) AS sides;""")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [
        {"default_dim": 14, "all_dims": 15, "vertices": 4, "sides": 4}
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,x,y\n1,0,0\n2,0,oops\n3,0,50\n", "the column y mixes numbers and text"),
        ("id,x\n1,0\n2,0\n3,0\n4,0\n5,0,0\n", "Error"),
        (
            "id,x,name\n" + "".join(f"{i},{5 * i},a\n" for i in range(30_000)) + "-1,0.25,b\n",
            "0.25",
        ),
    ],
    ids=["stray word", "ragged", "late decimal"],
)
def test_a_csv_file_is_not_misread(with_macros, tmp_path, text, expected):
    (tmp_path / "it's.csv").write_text(text)
    done = with_macros("FROM rips_edges('it''s.csv', 1);")
    assert expected in done.stdout + done.stderr


def test_dispersion_is_the_sum_of_squared_interval_counts(with_macros, tmp_path):
    points = np.random.default_rng(0).integers(-8, 8, (200, 4)) * [0.25, 0.1, 0, 0.03]
    write_points(tmp_path / "p.parquet", points, list(range(200)))
    rows = json.loads(with_macros("FROM dispersion('p.parquet', 0.25);").stdout)
    assert {row["name"]: row["non_dispersion"] for row in rows} == {
        f"c {i}": sum(n * n for n in Counter(math.floor(x / 0.25) for x in column).values())
        for i, column in enumerate(points.T)
    }


@pytest.mark.parametrize(
    ("rows", "eps", "message"),
    [
        ("(1, 0e0), (2, 'nan'::DOUBLE)", "1", "the point 2 has a missing, NaN or infinite"),
        ("(1, 0), (2, NULL)", "1", "the point 2 has a missing"),
        ("(1, 0), (1, 2)", "1", "the id 1 is used more than once"),
        ("(1, 0), (NULL, 2)", "1", "a row has no id"),
        ("(1, [0.5]), (2, [1, 2])", "1", "have from 1 to 2 numbers"),
        ("(1, 'a'), (2, 'b')", "1", "no numeric column"),
        ("(1, 0), (2, 1)", "-1", "eps must be"),
        ("(1, 0), (2, 1)", "'nan'::DOUBLE", "eps must be"),
        ("(1, 0), (2, 1)", "NULL", "eps must be"),
    ],
)
@pytest.mark.parametrize("macro", ["rips_edges", "rips"])
def test_bad_input_is_an_error_not_an_answer(macro, rows, eps, message):
    with ductda.connect() as workspace, pytest.raises(ductda.InputError, match=message):
        workspace.sql(f"CREATE TABLE p AS FROM (VALUES {rows}) t(id, x); FROM {macro}('p', {eps})")
