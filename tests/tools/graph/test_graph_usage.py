"""Inputs, stored results, refusals, the command line and the shell."""

import json
import re

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from graph_cases import SEVEN, by_id, messy
from scipy.cluster.hierarchy import fclusterdata

import ductda
from ductda import graph
from ductda.engine.duck import DuckDBEngine

COMMANDS = [
    (graph.degrees, {}),
    (graph.components, {}),
    (graph.strong_components, {}),
    (graph.triangles, {}),
    (graph.pagerank, {"sources": ["B"], "iterations": 2}),
    (graph.communities, {}),
    (graph.communities, {"method": "label-propagation", "iterations": 2}),
    (graph.distances, {"sources": "B"}),
    (graph.betweenness, {"samples": 3}),
]
commands = pytest.mark.parametrize(("command", "options"), COMMANDS)


def rounded(rows):
    return sorted(
        tuple(round(v, 9) if isinstance(v, float) else v for v in r.values()) for r in rows
    )


def test_repeats_count_once_and_loops_not_at_all():
    found = graph.degrees([("a", "b"), ("b", "a"), ("a", "a"), ("c", "c")], vertices={"id": ["z"]})
    assert by_id(found) == {"a": 1, "b": 1, "c": 0, "z": 0}


@pytest.mark.parametrize(("command", "options"), [*COMMANDS, (graph.partition, {})])
def test_a_graph_with_no_edge(command, options):
    found = command([("B", "B")], **options)
    assert found.num_rows == ("id" in found.column_names)


@commands
def test_each_group_is_a_graph_of_its_own(command, options):
    groups = {"x": SEVEN, "y": [("B", "C"), ("C", "Q"), ("Q", "B"), ("Q", "R")]}
    rows = [{"src": a, "dst": b, "g": g} for g, edges in groups.items() for a, b in edges]
    apart = [{"g": g} | row for g in groups for row in command(groups[g], **options).to_pylist()]
    assert rounded(command(rows, by="g", **options).to_pylist()) == rounded(apart)


def test_subgraphs():
    edges = {"src": [1, 2, 3, 4], "dst": [2, 3, 4, 5], "year": [1, 2, 2, 2]}
    people = {"id": [1, 2, 3, 4, 5], "first name": list("abcde")}
    found = graph.degrees(
        edges, vertices=people, where="year = 2", vertex_where="\"first name\" <> 'e'"
    )
    assert by_id(found) == {1: 0, 2: 1, 3: 2, 4: 1}


def test_points_and_stored_analyses_give_single_linkage_clusters(tmp_path):
    points = np.random.default_rng(0).random((80, 2))
    clusters = fclusterdata(points, 0.08, "distance").tolist()
    expected = {row: clusters.index(cluster) for row, cluster in enumerate(clusters)}
    db = tmp_path / "cloud.duckdb"
    ductda.rips(points, 0.08, db=db)
    assert by_id(graph.components(points, eps=0.08, db=db)) == expected
    assert by_id(graph.components(db)) == expected
    with ductda.connect(db) as workspace:
        assert by_id(workspace.graph.components("ductda.edges")) == expected
        assert by_id(workspace.sql("FROM ductda.components")) == expected
        assert workspace.sql("FROM ductda.simplices WHERE dim = 0").num_rows == 80


def test_a_subgraph_leaves_the_stored_analysis_whole():
    with ductda.connect() as workspace:
        workspace.graph.components({"x": [0.0, 1.0, 3.0, 9.0]}, eps=2)
        for _ in range(2):
            found = workspace.graph.components("ductda", where="distance < 2")
            assert by_id(found) == {0: 0, 1: 0, 2: 2, 3: 3}
        assert by_id(workspace.graph.degrees("ductda")) == {0: 1, 1: 2, 2: 1, 3: 0}


@pytest.mark.parametrize("file", ["cloud.duckdb", "ductda.duckdb"])
def test_results_go_with_the_stored_edges_that_they_rest_on(tmp_path, file):
    line = {"x": [0.0, 1.0, 3.0, 9.0]}
    with ductda.connect(tmp_path / file) as workspace:
        workspace.edges(line, 2)
        for _ in range(2):
            workspace.graph.components("ductda")
        workspace.colour("ductda")
        commands = workspace.sql("SELECT command FROM ductda.runs ORDER BY 1")["command"]
        assert commands.to_pylist() == ["colour", "edges", "graph components"]
        workspace.rips(line, 2)
        assert by_id(workspace.sql("FROM ductda.components")) == {0: 0, 1: 0, 2: 0, 3: 3}
        workspace.rips(line, 1)
        for view in ("components", "colours", "graph_edges"):
            with pytest.raises(ductda.InputError, match=view):
                workspace.sql(f"FROM ductda.{view}")


def test_results_of_one_graph_stay_together_and_go_with_it():
    with ductda.connect() as workspace:
        ranks = workspace.graph.pagerank(messy(0), weight="w", directed=True, iterations=2)
        workspace.graph.degrees(messy(0))
        joined = "SELECT id, pagerank FROM ductda.degrees JOIN ductda.pagerank USING (id)"
        assert by_id(workspace.sql(joined)) == by_id(ranks)
        fewer = workspace.graph.degrees(
            messy(0), where="w > 1 OR src = dst", vertices=ranks.select(["id"]), replace=True
        )
        assert by_id(workspace.sql("FROM ductda.degrees")) == by_id(fewer)
        with pytest.raises(ductda.InputError, match="pagerank"):
            workspace.sql(joined)


def test_old_rounds_are_dropped(monkeypatch):
    create, held = DuckDBEngine._create, []

    def counting(engine, *arguments):
        held.append(len(engine._stored))
        return create(engine, *arguments)

    monkeypatch.setattr(DuckDBEngine, "_create", counting)
    graph.pagerank(SEVEN, iterations=15)
    assert len(held) > 15
    assert max(held) < 8


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (graph.pagerank, {}),
        (graph.communities, {}),
        (graph.communities, {"method": "label-propagation"}),
        (graph.communities, {"method": "girvan-newman"}),
    ],
)
def test_an_unfinished_loop_gives_no_result(command, options):
    with pytest.raises(ductda.LimitError, match="not finished after 1 round"):
        command([*SEVEN, ("G", "A")], max_iterations=1, **options)


@pytest.mark.parametrize(
    ("command", "data", "options", "message"),
    [
        (graph.degrees, [(1, 2), (2, None)], {}, "row 1.*missing"),
        (graph.pagerank, [(1, 2, 1), (2, 3, -1)], {"weight": 3}, "row 1.*0 or more"),
        (graph.distances, [(1, 2, -1)], {"sources": 1, "weighted": True}, "row 0.*0 or more"),
        (graph.distances, SEVEN, {"sources": "A,it's"}, 'no vertex "it\'s"'),
        (graph.pagerank, [(1, 2, 1e308), (1, 3, 1e308)], {"weight": 3}, "rescale"),
        (graph.pagerank, SEVEN, {"sources": {"A": 0.9, "B": 0.1}}, "no weights"),
        (graph.degrees, nx.grid_2d_graph(2, 2), {}, "to_pandas_edgelist"),
        (graph.degrees, nx.path_graph(3).edges, {}, "to_pandas_edgelist"),
        (graph.pagerank, SEVEN, {"damping": 85}, "damping must be a number, 0 to 1"),
        (graph.pagerank, np.eye(2), {"eps": 1, "weight": "distance"}, "weight= is for an edge"),
        (graph.degrees, SEVEN, {"vertex_where": "age > 3"}, "vertex_where=.*age"),
        (graph.aggregate_messages, SEVEN, {"send": "src.age", "merge": "max(message)"}, "age"),
        (graph.aggregate_messages, SEVEN, {"send_back": "1", "merge": "1"}, "needs directed=True"),
    ],
)
def test_refusals(command, data, options, message):
    with pytest.raises(ductda.InputError, match=message):
        command(data, **options)


def test_hopeless_work_is_refused():
    path = {"src": np.arange(320_000), "dst": np.arange(320_000) + 1}
    with pytest.raises(ductda.LimitError, match="samples=100"):
        graph.betweenness(path)
    with pytest.raises(ductda.LimitError, match="louvain"):
        graph.communities(path, method="girvan-newman")


def test_the_command_line_shows_the_top_rows(cli, tmp_path):
    (tmp_path / "star.col").write_text(
        "p edge 13 11\n" + "".join(f"e 5 {v}\n" for v in range(1, 13) if v != 5)
    )
    shown = cli("graph", "degrees", "star.col").out.splitlines()
    assert shown[-11].split() == ["5", "11"]
    assert "10 of 13 rows" in shown[-1]
    told = json.loads(cli("graph", "components", "star.col", "--json").out)
    assert told["preview"] == [{"component": 1, "size": 12}, {"component": 13, "size": 1}]
    piped = cli("graph", "distances", "star.col", "--sources", "1,2", "-o", "-").out.splitlines()
    assert (piped[0], len(piped)) == ("source,id,distance", 27)


@pytest.mark.parametrize("text_ids", [False, True])
def test_the_macros_agree_with_the_commands(shell, tmp_path, text_ids):
    table = messy(4, 60, 90).select(["src", "dst"])
    table = table.cast(pa.schema({"src": pa.string(), "dst": pa.string()})) if text_ids else table
    pq.write_table(table, tmp_path / "links.parquet")
    calls = [
        (graph.degrees, {"directed": True}),
        (graph.components, {}),
        (graph.triangles, {"directed": text_ids}),
        (graph.pagerank, {"iterations": 3} if text_ids else {"directed": True, "damping": 0.5}),
    ]
    script = ductda.macros() + "CREATE TABLE edges AS FROM 'links.parquet';"
    for command, options in calls:
        named = "".join(f", {name} := {value}" for name, value in options.items())
        script += (
            f"COPY (FROM graph_{command.__name__}('edges'{named})) TO '{command.__name__}.parquet';"
        )
    done = shell(script)
    assert (done.returncode, done.stderr) == (0, "")
    for command, options in calls:
        found = pq.read_table(tmp_path / f"{command.__name__}.parquet")
        assert rounded(found.to_pylist()) == rounded(command(table, **options).to_pylist())


@pytest.mark.parametrize("text", ["id,x,y\n1,0,2\n2,3,1\n", "p,q\n0.5,2.5\n3.5,1.5\n"])
def test_points_without_eps_are_not_taken_for_edges(cli, tmp_path, text):
    (tmp_path / "points.csv").write_text(text)
    assert re.search(
        "give --(eps|kind points)", cli("graph", "degrees", "points.csv", status=2).err
    )


@pytest.mark.parametrize("by_file", [False, True])
def test_the_vertices_of_stored_landmarks_are_the_landmarks(project, tmp_path, by_file):
    db = tmp_path / "cloud.duckdb"
    ductda.rips(project / "fixtures/ring.csv", 0.6, landmarks=30, db=db)
    chosen = ductda.query("SELECT id FROM ductda.landmarks", db=db)["id"].to_pylist()
    found = graph.components(db) if by_file else graph.components("ductda", db=db)
    assert sorted(found["id"].to_pylist()) == sorted(chosen)
    assert len(set(found["component"].to_pylist())) == 1


def test_results_on_other_vertices_of_a_stored_analysis_are_dropped(project):
    with ductda.connect() as workspace:
        workspace.rips(project / "fixtures/ring.csv", 0.6, landmarks=30)
        assert workspace.graph.degrees("ductda", vertices="ductda.points").num_rows == 200
        workspace.graph.components("ductda")
        views = workspace.sql("SELECT view_name FROM duckdb_views()")["view_name"].to_pylist()
    assert {"components", "degrees", "simplices"} & set(views) == {"components", "simplices"}
