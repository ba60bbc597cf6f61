"""Each point macro against its command, in the real DuckDB shell."""

import json

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ductda
from ductda.commands.macros import METRICS

COMMANDS = {
    "rips_edges": ductda.edges,
    "rips": ductda.rips,
    "point_components": lambda data, eps, **options: ductda.graph.components(
        data, eps=eps, **options
    ),
    "nearest_neighbours": ductda.neighbours,
}
ARGUMENTS = {"id": "id_column", "columns": "coordinates", "metric": "metric", "by": "group_column"}
EPS = {"euclidean": 2, "manhattan": 3, "chebyshev": 1, "cosine": 0.05, "angular": 0.3}
XY = {"x": [0.0, 0.5, 9.0], "y": [0.25, 0.25, 7.5]}


def call(macro, source, size, options):
    named = "".join(f", {ARGUMENTS[name]} := {value!r}" for name, value in options.items())
    return f"FROM {macro}('{source}', {size}{named})"


def rows(table):
    return sorted(map(repr, table.to_pylist()))


@pytest.fixture(scope="module")
def workspace():
    with ductda.connect() as opened:
        yield opened


@pytest.mark.parametrize("metric", METRICS)
def test_each_macro_gives_the_rows_of_its_command(shell, tmp_path, metric):
    """On a lattice, with copies and ties, in groups of 1 to 200 rows that share their ids."""
    random, count = np.random.default_rng(METRICS.index(metric)), 240
    groups = np.repeat(["a", "b", "c", "d"], [200, 36, 3, 1])
    lattice = random.integers(1, 9, (count, 3)) * random.choice([-1.0, 1.0], (count, 3))
    lattice[:12] = lattice[0]
    embedding = lattice @ random.normal(size=(3, 20)) / 5 + random.normal(size=(count, 20)) / 50
    columns = {
        "the group": groups,
        "code": [f"{i % 200:03d}" for i in reversed(range(count))],
        **{"lon": lattice[:, 0] * 22.5, "lat": lattice[:, 1] * 11.25},
        **dict(zip("uvw", lattice.T, strict=True)),
        "embedding": pa.FixedSizeListArray.from_arrays(embedding.astype("f4").ravel(), 20),
    }
    pq.write_table(pa.table(columns), path := tmp_path / "p.parquet")
    grouped = {"metric": metric, "id": "code", "by": "the group"}
    ways = [grouped | {"columns": ["w", "U", "v"]}, {"metric": metric, "columns": ["embedding"]}]
    if metric == "haversine":
        ways = [grouped, {"metric": metric}]
    cases = [
        (macro, 4 if macro == "nearest_neighbours" else EPS.get(metric, 1500), options)
        for macro in COMMANDS
        for options in ways
    ]
    script = [
        f"COPY ({call(m, path, *case)}) TO '{n}.parquet';" for n, (m, *case) in enumerate(cases)
    ]
    script.append(f"COPY ({call('dispersion', path, 2, ways[0])}) TO 'spread.parquet';")
    done = shell("\n".join([ductda.macros(), *script]))
    assert (done.returncode, done.stderr) == (0, "")
    for number, (macro, size, options) in enumerate(cases):
        expected = COMMANDS[macro](path, size, **options)
        assert len(expected) > 50
        assert rows(pq.read_table(tmp_path / f"{number}.parquet")) == rows(expected), (
            macro,
            options,
        )
    shared = ["the group", "name", "non_dispersion"]
    profile = ductda.profile(path, eps=2, sample=0, **ways[0]).select(shared)
    assert rows(pq.read_table(tmp_path / "spread.parquet", columns=shared)) == rows(profile)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (XY, {}),
        ({"id": [7, 8, 9], **XY}, {"id": "none"}),
        ({"row": [1, 2, 3], **XY}, {}),
        ({"t": [1, 2, 3], **XY}, {"columns": ["x", "y"]}),
        ({"stamp": [2**60 + 1, 2**60 + 2, 5], **XY}, {"columns": ["y"]}),
        ({"year": [2020, 2020, 2021], **XY}, {"columns": ["x"]}),
        ({"site_id": [5, 6, 5], "day_id": [7, 7, 8], **XY}, {"by": "day_id"}),
        ({"pipe_id": [0.5, 0.7, 0.5], **XY}, {"columns": ["pipe_id", "x"]}),
        ({"name": ["a", "b", "c"], "v": [[0, 1], [0, 2], [5, 5]]}, {}),
        ({"v": [[0, 1], [0, 1], [5, 5]], **XY}, {"columns": ["x", "v"]}),
    ],
)
def test_the_rule_gives_columns_the_same_roles(workspace, tmp_path, columns, options):
    pq.write_table(pa.table(columns), path := tmp_path / "p.parquet")
    expected = rows(ductda.edges(path, 1, **options))
    assert expected
    assert rows(workspace.sql(call("rips_edges", path, 1, options))) == expected


def test_a_csv_file_may_hold_lists(workspace, file):
    path = file('name,v\na,"[0, 1]"\nb,"[0.5, 1]"\nc,"[9, 9]"\n')
    assert rows(workspace.sql(call("rips_edges", path, 1, {}))) == rows(ductda.edges(path, 1))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id;x;y\n1;0;0,5\n2;0;9,5\n", {}, "column y .* decimal_separator"),
        ("id,x,y\n1,0,007\n2,0,010\n", {}, "column y"),
        ("id,x,y\n1,0,5\n" + "".join(f"{i},0,NA\n" for i in range(2, 9)), {}, "column y"),
        ("id,v\n1,[1 2]\n2,[3 4]\n", {}, "column v"),
        ("0.5,1\n0.5,2\n3,4\n", {}, "no header"),
        ("id,x\n1,0\n#2,0\n3,0\n", {}, "comments"),
        ("id,x\n1.1,0\n1.20,0\n", {}, "id or a coordinate"),
        ("id,x\n1,0\n", {"columns": ["x", "z"]}, "z twice, or there is no such column"),
        ("id,x\n1,0\n", {"id": "code"}, "code"),
        ("id,x\n1,0\n", {"metric": "taxi"}, "metric must be one of"),
        ("id,x\n1,0\n", {"metric": "cosine"}, "zero vector"),
        ("id,src,x\n1,a,0\n", {"by": "src"}, "its own column src"),
        ("id,x,y\n1,0,0\n", {"metric": "haversine"}, "latitude first"),
        ("lat,lon\n5,0\n", {"metric": "haversine", "columns": ["lon", "lat"]}, "latitude first"),
        ("lat,lon\n95,0\n", {"metric": "haversine"}, "outside -90 to 90"),
    ],
)
def test_what_a_macro_would_misread_is_an_error(workspace, file, text, options, message):
    with pytest.raises(ductda.InputError, match=message):
        workspace.sql(call("rips_edges", file(text), 1, options))


def test_temporary_macros_load_into_a_read_only_shell(cli, shell, tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        connection.sql("CREATE TABLE t AS FROM (VALUES (0.5), (1.0), (7.0)) v(x)")
    script = cli("macros", "--temporary").out + "FROM point_components('t', 1) ORDER BY id;"
    done = shell(script, "shop.duckdb", "-readonly")
    assert [row["component"] for row in json.loads(done.stdout)] == [0, 0, 2], done.stderr
