"""Each point macro against its command, in the real DuckDB shell."""

import json

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import ductda
from ductda.io.metric_options import METRICS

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
EPS["correlation"] = 0.002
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


@pytest.mark.parametrize("metric", [metric for metric in METRICS if metric != "jaccard"])
def test_each_macro_gives_the_rows_of_its_command(shell, tmp_path, metric):
    """On a lattice, with copies and ties, in groups of 1 to 200 rows that share their ids."""
    random, count = np.random.default_rng(METRICS.index(metric)), 240
    groups = np.repeat(["a", "b", "c", "d"], [200, 36, 3, 1])
    lattice = random.integers(1, 9, (count, 3)) * random.choice([-1.0, 1.0], (count, 3))
    lattice[:12] = lattice[0]
    lattice[:, 0] += 0.5 if metric == "correlation" else 0  # No row is constant.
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


def test_sets_give_the_rows_of_the_command_in_each_form(shell, tmp_path):
    flags = np.random.default_rng(0).random((50, 9)) < 0.3
    flags[:2] = False
    items = [np.flatnonzero(row) for row in flags]
    forms = {
        "bits": ["".join(map(str, row)) for row in flags.astype(int)],
        "booleans": flags.tolist(),
        "floats": flags.astype(float).tolist(),
        "hashes": [row + 2**62 for row in items],
        "tags": [[f"it's [{item}], \\ NULL" for item in [*row, *row[:1]]] for row in items],
    }
    loose = {f"has_{at}": row if at % 2 else row * 1 for at, row in enumerate(flags.T)}
    keys = {"code": [f"{i * 7 % 50:02d}" for i in range(50)], "g": np.arange(50) // 35}
    pq.write_table(pa.table(keys | forms | loose), tmp_path / "all.parquet")
    pq.write_table(pa.table(loose), tmp_path / "flags.parquet")
    pa.csv.write_csv(pa.table({"name": ["a"] * 50, "fp": forms["bits"]}), tmp_path / "bits.csv")
    grouped = {"id": "code", "by": "g"}
    cases = [
        ("rips_edges", "flags.parquet", 0.5, {}),
        ("rips_edges", "bits.csv", 1, {}),
        ("rips_edges", "all.parquet", 2 / 3, grouped | {"columns": ["floats"]}),
        ("rips", "all.parquet", 0.6, grouped | {"columns": ["booleans"]}),
        ("point_components", "all.parquet", 0.4, grouped | {"columns": ["hashes"]}),
        ("nearest_neighbours", "all.parquet", 20, grouped | {"columns": ["tags"]}),
    ]
    cases = [(macro, tmp_path / f, size, o | {"metric": "jaccard"}) for macro, f, size, o in cases]
    script = [f"COPY ({call(*case)}) TO '{n}.parquet';" for n, case in enumerate(cases)]
    done = shell("\n".join([ductda.macros(), *script]))
    assert (done.returncode, done.stderr) == (0, "")
    for number, (macro, path, size, options) in enumerate(cases):
        expected = COMMANDS[macro](path, size, **options)
        assert len(expected) >= 50
        assert rows(pq.read_table(tmp_path / f"{number}.parquet")) == rows(expected), number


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
        ("id,x,y\n1,0,1\n2,3,3\n", {"metric": "correlation"}, "point 2 are all equal"),
        ("id,x,y\n1,0,1\n2,3,1\n", {"metric": "jaccard"}, "point 2 is not a row of 2 flags"),
        ("id,fp\n1,010\n2,011\n3,01\n", {"metric": "jaccard"}, "point 3 is not a row of 3"),
        ("id,fp,mass\n1,010,1\n2,011,5\n", {"metric": "jaccard"}, "any of fp, mass"),
        ('id,v\n1,"[0, 1]"\n2,"[1, 0]"\n', {"metric": "jaccard"}, "flags or items"),
        ('id,v\n1,"[3, 3]"\n2,"[1, 2]"\n', {"metric": "jaccard"}, "point 1 .* flags or counts"),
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
