"""Runs the examples of the 0.2.0 manual and notes what a program could see of their results.

To write examples.json, run this file with the code of commit 65d1d11 (0.2.0) on the path.
"""

import hashlib
import inspect
import io
import json
import shlex
import shutil
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from functools import partial
from pathlib import Path
from unittest.mock import patch

import duckdb
import numpy as np
import pyarrow.csv
import pyarrow.parquet
import typer.main

import ductda
from ductda import graph
from ductda.cli import app
from ductda.monoids import BloomFilter, HyperLogLog, Moments

RECORD = Path(__file__).with_suffix(".json")
FIXTURES = Path(__file__).parents[2] / "fixtures"
FIELD = "field.csv --fence fence.txt --broadcast 10 --cover 6"
# These depend on the machine, or measure the work and not its result.
ONLY_THE_KEY = {"seconds", "db", "candidates"}

# In order: some read what an earlier one wrote.
COMMAND_LINES = [
    "profile ring.csv",
    "profile torus.off --eps 0.25 --db shapes.duckdb --name overview",
    "profile ring.csv --where 'x < 0' --sample 0 --save left.profile",
    "profile ring.csv --where 'x >= 0' --sample 0 --save right.profile",
    "merge-profiles left.profile right.profile --save ring.profile",
    "rips torus.off --eps 0.25 --max-dim 3 --db torus.duckdb",
    "rips torus.off --eps 0.5 --max-dim 4 --dry-run",
    "rips ring.csv --eps 0.2 --max-dim all --count-only",
    "rips ring.csv --sparse 0.3",
    "cech torus.off --eps 0.25 --max-dim 3",
    "barcode ring.csv --cycles",
    "barcode ring.csv --longest 1 --plot ring.png --db loop.duckdb",
    "barcode ring.csv --complex cech --eps 1",
    "barcode torus.off --sparse 0.5",
    "barcode torus.off --landmarks 150 --db landmarks.duckdb",
    "barcode places.csv --metric haversine --longest 2 --db places.duckdb",
    "betti torus.off --eps 0.3 --homology 2 --db betti.duckdb",
    "report ring.csv -o report.html --db report.duckdb",
    f"coverage {FIELD} --db field.duckdb",
    f"coverage {FIELD} --where 'abs(x - 60) + abs(y - 40) > 12'",
    "diverse torus.off -k 20 --whole-rows -o sample.csv --db diverse.duckdb",
    "diverse torus.off -k 8 --measure clique --stream",
    "colour ring.csv --eps 0.1 --distance 2 -o channels.csv --db colours.duckdb",
    "schedule ring.csv --eps 0.1 --workers 16",
    "schedule shop.duckdb --foreign-keys --workers 2 -o plan.csv",
    "graph components ring.csv --eps 0.1",
    "edges ring.csv --eps 0.2 --db ring.duckdb",
    "graph triangles ring.duckdb --where 'distance < 0.15' -o triangles.csv",
    "edges places.csv --id 1 --columns 3,4 --where 'id < 30' --eps 1",
    "edges ring.csv --eps 0.1 --metric manhattan --period 2,inf",
]
QUERIES = [
    "FROM rips_edges('ring.csv', 0.25)",
    "FROM rips('ring.csv', 0.25, max_dim := 3)",
    "FROM dispersion('ring.csv', 0.25)",
    "FROM graph_degrees('near')",
    "FROM graph_components('near')",
    "FROM graph_triangles('near')",
    "FROM graph_pagerank('near', iterations := 5)",
    "FROM colour_edges('near')",
    "SELECT greedy_colouring(['a', 'b', 'c'], [['b'], ['c'], []]) AS colours",
    "SELECT unnest(farthest_first(list(i ORDER BY i), list([i, i % 7] ORDER BY i), 5),"
    " recursive := true) FROM range(100) AS numbers(i)",
]
SHOP = """
CREATE TABLE region (id INT PRIMARY KEY);
CREATE TABLE product (id INT PRIMARY KEY);
CREATE TABLE customer (id INT PRIMARY KEY, region INT REFERENCES region);
CREATE TABLE review (customer INT REFERENCES customer, product INT REFERENCES product)"""


def python_calls():
    """The manual's Python examples, and a call of each command that has none."""
    points = np.random.default_rng(0).random((1000, 3))
    yield "torus", partial(ductda.barcode, "torus.off", eps=0.5, homology=2)
    yield "array", partial(ductda.rips, points, eps=0.1, max_dim=3)
    yield "batches", partial(ductda.edges, points, eps=0.1, fetch="batches", memory="500MB")
    clouds = {"cloud": np.arange(90) % 3, "x": points[:90, 0], "y": points[:90, 1]}
    yield "groups", partial(ductda.barcode, clouds, by="cloud", standardize=True)
    roads = {"src": list("abcd"), "dst": list("bcda"), "distance": [1, 2, 1, 3]}
    yield "edge list", partial(ductda.betti, roads, kind="edges")
    yield "matrix", partial(ductda.barcode, [[0, 3, 4], [3, 0, 5], [4, 5, 0]], kind="matrix")
    heard = [tuple(pair) for pair in ["ab", "bc", "cd", "da", "ac", "ea"]]
    yield (
        "heard",
        partial(ductda.coverage, heard, list("abcd"), broadcast=10, cover=6, kind="edges"),
    )
    shops = {"x": [0, 1, 5, 6, 9.5], "kind": ["food", "toys", "food", "food", "food"]}
    yield "quota", partial(ductda.diverse, shops, category="kind", quota={"food": 2, "toys": 1})
    yield (
        "embeddings",
        partial(ductda.diverse, {"embedding": list(points - 0.5)}, 6, metric="angular"),
    )
    yield "conflicts", partial(ductda.schedule, [("A", "B"), ("A", "C"), ("B", "D"), ("C", "D")])
    locks = {"job": ["backup", "index", "index", "mail"], "lock": ["disk", "disk", "cpu", "net"]}
    yield "locks", partial(ductda.schedule, locks, resources=True, db="locks.duckdb")

    trips = [("Oslo", "Bern", 17), ("Bern", "Rome", 9), ("Oslo", "Rome", 30)]
    yield "distances", partial(graph.distances, trips, sources=["Oslo"], weighted=True)
    yield "hops", partial(graph.distances, trips, sources=["Oslo"])
    follows = [("bo", "ann"), ("cy", "ann"), ("ann", "di")]
    people = {"id": ["ann", "bo", "cy", "di"], "age": [50, 30, 20, 25]}
    given = {"vertices": people, "directed": True, "db": "people.duckdb"}
    mean_age = {"send": "src.age", "merge": "avg(message)"}
    yield "messages", partial(graph.aggregate_messages, follows, **mean_age, **given)
    oldest = {"send": "src.state", "merge": "max(message)", "update": "greatest(state, message)"}
    yield "pregel", partial(graph.pregel, follows, initial="age", **oldest, **given)
    yield "degrees", partial(graph.degrees, follows, **given)
    yield "strong components", partial(graph.strong_components, heard)
    yield "pagerank", partial(graph.pagerank, heard, iterations=3)
    yield "communities", partial(graph.communities, heard)
    yield "girvan-newman", partial(graph.communities, heard, method="girvan-newman", count=2)
    yield "betweenness", partial(graph.betweenness, heard)
    yield "partition", partial(graph.partition, heard, parts=4)
    yield "svdpp", partial(graph.svdpp, [*trips, ("Bern", "Oslo", 3)], iterations=2)


def observe():
    """Runs everything in the current folder. Returns what was seen, by example."""
    shutil.copytree(FIXTURES, ".", dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("places.csv"), ".")  # As it was in the release.
    with duckdb.connect("shop.duckdb") as shop:
        shop.sql(SHOP)
    seen = dict(_names())
    for line in COMMAND_LINES:
        seen[line] = _run(line)
    for name, call in python_calls():
        seen[f"python {name}"] = _attempt(call)
    with ductda.connect() as workspace:
        workspace.sql("CREATE TABLE near AS FROM rips_edges('ring.csv', 0.1)")
        for query in QUERIES:
            seen[query] = _table(workspace.sql(query))
        workspace.sql("CREATE TABLE ring AS FROM 'ring.csv'")
        seen["workspace edges"] = _result(workspace.edges("ring", eps=0.2))
        seen["workspace graph"] = _result(workspace.graph.degrees("ductda"))
    for path in sorted(Path().glob("*.duckdb")):
        seen.update(_views(path))
    diagrams = ductda.to_persim(ductda.barcode([[0], [1], [3], [7]]))
    seen["to_persim"] = {"diagrams": _plain([diagram.tolist() for diagram in diagrams])}
    parts = np.split(np.arange(1000.0), 4)
    seen["monoids"] = {
        "mean": Moments().fold(parts).mean,
        "distinct": HyperLogLog().fold(parts).distinct_count,
        "contains": 7 in BloomFilter(1000).fold(parts),
    }
    return json.loads(json.dumps(seen))


def _names():
    for owner in (ductda, graph, ductda.monoids):
        yield f"names {owner.__name__}", {"names": " ".join(sorted(owner.__all__))}
    with ductda.connect() as workspace:
        members = [name for name in dir(workspace) if not name.startswith("_")]
    yield "names Workspace", {"names": " ".join(members)}
    top = typer.main.get_command(app.make_app()).commands
    for owner, commands in ((ductda, top), (graph, top["graph"].commands)):
        for name, command in sorted(commands.items()):
            if name not in ("graph", "shell"):
                flags = [flag for p in command.params for flag in p.opts if flag.startswith("-")]
                keywords = inspect.signature(getattr(owner, name.replace("-", "_"))).parameters
                yield f"options {name}", {"names": " ".join([*sorted(flags), *sorted(keywords)])}


def _attempt(call):
    try:
        return _result(call())
    except ductda.Error:
        return {"refused": True}


def _run(line):
    words = shlex.split(line)
    if not {"-o", "--dry-run", "--count-only"} & {*words}:
        words += ["-o", "rows.parquet"]
    with patch.object(sys, "argv", ["ductda", *words, "--json"]), redirect_stdout(_text()) as out:
        try:
            app.run()
        except SystemExit as stopped:
            if stopped.code:
                return {"refused": True}
    out.seek(0)
    summary = json.load(out)
    if words[0] == "report":
        return {"summary": {"names": " ".join(sorted(summary))}}
    if "preview" in summary:
        summary["preview"] = {"names": " ".join(sorted(set().union(*summary["preview"])))}
    seen = {"summary": _plain(summary)}
    if "-o" in words:
        path = words[words.index("-o") + 1]
        read = pyarrow.csv.read_csv if path.endswith(".csv") else pyarrow.parquet.read_table
        seen |= _table(read(path))
    return seen


def _text():
    return io.TextIOWrapper(io.BytesIO(), encoding="utf-8")


def _result(result):
    summary = _plain(ductda.summary(result))
    rows = result.read_all() if isinstance(result, pyarrow.RecordBatchReader) else result
    return {"summary": summary, **_table(rows)}


def _views(path):
    with duckdb.connect(path) as connection:
        views = "SELECT schema_name || '.' || view_name FROM duckdb_views() WHERE NOT internal"
        for (view,) in connection.sql(f"{views} ORDER BY 1").fetchall():
            rows = connection.sql(f"FROM {view}").to_arrow_table()
            seen = _table(rows)
            if path.stem == "report" or view.endswith(".runs"):
                seen = {"columns": seen["columns"]}
            yield f"view {path.stem} {view}", seen


def _table(table):
    """The columns, and a digest of the rows in any order, with floats to about seven digits."""
    cells = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name == "cycle":  # Any of several cycles is right.
            cells.append(column.is_valid().to_pylist())
        elif pyarrow.types.is_floating(column.type):
            cells.append(column.to_numpy().round(10).astype("float32").tolist())
        else:
            cells.append(column.to_pylist())
    rows = "\n".join(sorted(map(repr, zip(*cells, strict=True))))
    return {
        "columns": ", ".join(f"{field.name} {field.type}" for field in table.schema),
        "rows": len(table),
        "digest": hashlib.sha256(rows.encode()).hexdigest()[:10],
    }


def _plain(value):
    if isinstance(value, dict):
        return {key: "any" if key in ONLY_THE_KEY else _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.7g}") if np.isfinite(value) else str(value)
    return value


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        lines = [f"{json.dumps(name)}: {json.dumps(seen)}" for name, seen in observe().items()]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
