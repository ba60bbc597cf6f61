"""LDBC Graphalytics' validation set, SNAP's figures for Wiki-Vote, and a textbook example."""

import math

import pytest
from graph_cases import by_edge, by_id

import ductda
from ductda import graph

# The source, and the rounds of PageRank and of label propagation.
SETTINGS = {
    "dir": (1, 14, 5),
    "undir": (1, 26, 5),
    "example-directed": (1, 2, 2),
    "example-undirected": (2, 2, 2),
}


def ldbc_input(folder, algorithm, name):
    stem = folder / (f"example/{name}" if "example" in name else f"{algorithm}/{name}-input")
    if stem.with_suffix(".e").exists():
        return stem.with_suffix(".e"), stem.with_suffix(".v")
    lists = [list(map(int, line.split())) for line in stem.read_text().splitlines() if line.strip()]
    return [(src, dst) for src, *ends in lists for dst in ends], {"id": [row[0] for row in lists]}


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("algorithm", ["bfs", "cdlp", "lcc", "pr", "sssp", "wcc"])
def test_ldbc(reference, algorithm, name):
    folder = reference / "graphs/ldbc"
    source, rank_rounds, label_rounds = SETTINGS[name]
    direction = {"directed": "undir" not in name}
    command, options = {
        "bfs": (graph.distances, direction | {"sources": source, "hops": True}),
        "cdlp": (
            graph.communities,
            direction | {"method": "label-propagation", "iterations": label_rounds},
        ),
        "lcc": (graph.triangles, direction),
        "pr": (graph.pagerank, direction | {"iterations": rank_rounds}),
        "sssp": (graph.distances, direction | {"sources": source, "weighted": True}),
        "wcc": (graph.components, {}),
    }[algorithm]
    edges, vertices = ldbc_input(folder, algorithm, name)
    output = (
        f"example/{name}-{algorithm.upper()}" if "example" in name else f"{algorithm}/{name}-output"
    )
    lines = (folder / output).read_text().replace(str(2**63 - 1), str(math.inf)).splitlines()
    expected = {int(line.split()[0]): float(line.split()[1]) for line in lines if line.strip()}
    if algorithm in ("lcc", "pr", "sssp"):
        expected = pytest.approx(expected, rel=1e-4)
    assert by_id(command(edges, vertices=vertices, **options)) == expected


def test_wiki_vote(reference):
    path = reference / "graphs/Wiki-Vote.txt"
    strong = ductda.summary(graph.strong_components(path))
    assert (strong["points"], strong["edges"], strong["largest"]) == (7115, 103_689, 1300)
    assert ductda.summary(graph.components(path))["largest"] == 7066
    triangles = ductda.summary(graph.triangles(path))
    assert (triangles["triangles"], round(triangles["mean_clustering"], 4)) == (608_389, 0.1409)


def test_the_betweenness_of_seven_vertices(reference):
    path = reference / "graphs/fig10_1_betweenness.csv"
    rows = [line.split(",") for line in path.read_text().split()[1:]]
    assert by_edge(graph.betweenness(path, hops=True)) == {
        (a, b): float(value) for a, b, value in rows
    }
