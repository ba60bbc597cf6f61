"""Distances, paths, betweenness and strong components, by kernel and in SQL, against networkx."""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from graph_cases import SEVEN, by_edge, by_id, least_ids, messy, peer

import ductda
from ductda import graph

directions = pytest.mark.parametrize("directed", [False, True])
weights = pytest.mark.parametrize("weighted", [False, True])
scored = pytest.mark.parametrize("of", ["edges", "vertices"])


@pytest.fixture
def in_sql(monkeypatch):
    for module in ("paths", "betweenness", "components"):
        monkeypatch.setattr(f"ductda.tools.graph.{module}.fits_in_kernel", lambda *_: False)


@pytest.fixture(params=["kernel", "sql"])
def both_ways(request):
    if request.param == "sql":
        request.getfixturevalue("in_sql")


def measured(weighted):
    return {"weighted": weighted, "hops": not weighted}


def with_text_ids(table):
    return pa.table(
        {end: table[end].cast(pa.string()) for end in ("src", "dst")} | {"w": table["w"]}
    )


def path(count):
    return {"src": np.arange(count - 1), "dst": np.arange(1, count)}


def scores(result):
    return by_id(result) if "id" in result.column_names else by_edge(result)


def peers_scores(arcs, of, weight=None):
    if of == "vertices":
        return nx.betweenness_centrality(arcs, normalized=False, weight=weight)
    found = nx.edge_betweenness_centrality(arcs, normalized=False, weight=weight)
    return {edge if arcs.is_directed() else tuple(sorted(edge)): v for edge, v in found.items()}


@directions
@weights
def test_distances_and_their_paths(both_ways, directed, weighted):
    table = messy(2, 30, 70) if weighted else with_text_ids(messy(3))
    arcs, sources = peer(table, directed), table["src"].to_pylist()[:3]
    weight = "w" if weighted else None
    found = graph.distances(table, sources, directed=directed, paths=True, **measured(weighted))
    distances, via = {}, {}
    for source in sources:
        reached = nx.shortest_path_length(arcs, source, weight=weight)
        for vertex in arcs:
            distances[source, vertex], via[source, vertex] = reached.get(vertex, math.inf), None
            if vertex in reached and vertex != source:
                routes = nx.all_shortest_paths(arcs, source, vertex, weight)
                via[source, vertex] = min((len(route), route[-2]) for route in routes)[1]
    assert found.column_names == ["source", "id", "distance", "via"]
    assert by_id(found, "distance", ("source", "id")) == distances
    assert by_id(found, "via", ("source", "id")) == via
    finite = [distance for distance in distances.values() if distance < math.inf]
    told = ductda.summary(found)
    assert (told["reached"], told["farthest"]) == (len(finite), max(finite))


def test_no_path_circles_on_edges_of_length_0(both_ways):
    edges = [(4, 3, 1.0), (3, 1, 0.0), (1, 2, 0.0), (2, 3, 0.0), (1, 0, 0.0), (5, 5, 1.0)]
    found = graph.distances(edges, [4], weighted=True, paths=True)
    assert by_id(found) == {0: 1, 1: 3, 2: 3, 3: 4, 4: None, 5: None}
    assert ductda.summary(found)["rounds"] == 4


def test_distances_in_batches_and_groups(monkeypatch):
    monkeypatch.setattr("ductda.tools.graph.paths._ROWS_PER_BATCH", 1)
    rows = {"g": [*"x" * 5, *"y" * 3], "src": [*range(5), 0, 1, 2], "dst": [*range(1, 6), 1, 2, 3]}
    found = graph.distances(rows, [0, 1, 2, 3], by="g", paths=True, threads=1)
    pairs = [(g, s, v) for g, size in (("x", 6), ("y", 4)) for s in range(4) for v in range(size)]
    assert sorted(tuple(row.values()) for row in found.to_pylist()) == [
        (g, s, v, abs(s - v), None if s == v else v + np.sign(s - v)) for g, s, v in pairs
    ]


def test_a_graph_past_the_kernels_memory_is_searched_in_rounds(monkeypatch):
    monkeypatch.setattr("ductda.runtime.memory._KERNEL_SHARE", 1e-6)
    small = {"memory": "100MB"}
    assert by_id(graph.distances(SEVEN, "A", **small))["F"] == 3
    assert by_edge(graph.betweenness(SEVEN, **small))["B", "D"] == 12
    assert set(graph.strong_components([*SEVEN, ("G", "A")], **small)["component"].to_pylist()) == {
        "A",
        "C",
    }
    with pytest.raises(ductda.LimitError, match=r"refused: betweenness on 9 edges.*hops=True"):
        graph.betweenness(SEVEN, multigraph=True, **small)


@pytest.mark.parametrize(
    ("command", "options"),
    [(graph.distances, {"sources": "A"}), (graph.betweenness, {}), (graph.strong_components, {})],
)
def test_unfinished_rounds_give_no_result(in_sql, command, options):
    with pytest.raises(ductda.LimitError, match=r"not finished after 1 round.*memory="):
        command([*SEVEN, ("G", "A")], max_iterations=1, **options)


def test_long_paths_take_no_round_for_each_hop():
    count = 30_000
    found = graph.distances(path(count), [0], paths=True).sort_by("id")
    assert found["distance"].to_pylist() == [*range(count)]
    assert found["via"].to_pylist() == [None, *range(count - 1)]
    # Every source sends as many paths across the middle edge.
    found = graph.betweenness(path(count), samples=2)
    assert by_edge(found)[count // 2 - 1, count // 2] == (count // 2) ** 2
    assert ductda.summary(graph.strong_components(path(count)))["components"] == count
    cycle = {"src": np.arange(count), "dst": np.roll(np.arange(count), 1)}
    assert set(graph.strong_components(cycle)["component"].to_pylist()) == {0}


@pytest.mark.parametrize("seed", range(2))
def test_strong_components(both_ways, seed):
    table = messy(seed, 100, 140)
    expected = least_ids(nx.strongly_connected_components(peer(table, True)))
    assert by_id(graph.strong_components(table)) == expected


def test_a_long_cycle_takes_few_rounds_of_sql(in_sql):
    ids = np.random.default_rng(0).permutation(3000)
    found = graph.strong_components({"src": ids, "dst": np.roll(ids, 1)}, max_iterations=100)
    assert set(found["component"].to_pylist()) == {0}


@directions
@scored
def test_betweenness_by_hops(both_ways, monkeypatch, directed, of):
    monkeypatch.setattr("ductda.tools.graph.betweenness._VISITS_PER_BATCH", 900)
    table = with_text_ids(messy(4, 30, 40))
    found = graph.betweenness(table, of=of, directed=directed, hops=True)
    assert scores(found) == pytest.approx(peers_scores(peer(table, directed), of))


def test_betweenness_along_a_path_of_more_levels_than_one_sum_takes(in_sql):
    assert by_edge(graph.betweenness(path(20))) == {
        (v, v + 1): (v + 1) * (19 - v) for v in range(19)
    }


@directions
@scored
@pytest.mark.parametrize(("least", "unit"), [(1, 10), (0, 3), (0, Fraction(1, 10**307))])
def test_betweenness_by_length_ties_as_exact_fractions_do(directed, of, least, unit):
    """A length of 0 counts as the limit of a small one. The longest lengths overflow a sum."""
    table = messy(least, 40, 130)
    steps = np.random.default_rng(0).integers(least, 6, table.num_rows).tolist()
    lengths = [Fraction(step) * (3 if unit < 1 else 1) / unit for step in steps]
    table = table.set_column(2, "w", [[float(length) for length in lengths]])
    arcs = peer(table.set_column(2, "w", [[1000 * step or 1 for step in steps]]), directed)
    found = graph.betweenness(table, of=of, directed=directed, weighted=True)
    assert scores(found) == pytest.approx(peers_scores(arcs, of, "w"))


@directions
@weights
def test_parallel_edges_multiply_the_paths(directed, weighted):
    random = np.random.default_rng(1)
    rows = [(*random.integers(9, size=2).tolist(), int(random.integers(1, 4))) for _ in range(30)]
    # A vertex in the middle of each edge makes a simple graph with the same paths.
    arcs = nx.DiGraph() if directed else nx.Graph()
    for at, (src, dst, length) in enumerate(rows):
        nx.add_path(arcs, [src, f"edge {at}", dst], w=length if weighted else 1)
    ends, crossed = {end for row in rows for end in row[:2]}, Counter()
    for source, target in ((s, t) for s in ends for t in ends if nx.has_path(arcs, s, t)):
        routes = list(nx.all_shortest_paths(arcs, source, target, "w"))
        for vertex in (vertex for route in routes for vertex in route[1:-1]):
            crossed[vertex] += (1 if directed else 0.5) / len(routes)
    options = {"directed": directed, "multigraph": True, **measured(weighted)}
    found = graph.betweenness(rows, of="vertices", **options)
    assert by_id(found) == pytest.approx({end: crossed[end] for end in ends})
    found = graph.betweenness(rows, **options).to_pylist()
    assert sorted(
        (r["src"], r["dst"], r.get("length"), round(r["betweenness"], 9)) for r in found
    ) == (
        sorted(
            (
                *(pair if directed else sorted(pair)),
                length if weighted else None,
                round(crossed[f"edge {at}"], 9),
            )
            for at, (*pair, length) in enumerate(rows)
        )
    )


def test_more_paths_than_a_float_can_count():
    doubled = [*pairwise(range(1100))] * 2
    found = graph.betweenness(doubled, of="vertices", multigraph=True)
    assert by_id(found) == pytest.approx({v: v * (1099 - v) for v in range(1100)})


@scored
def test_betweenness_is_the_same_to_the_bit_on_any_threads(monkeypatch, of):
    monkeypatch.setattr("ductda.kernels.graph.brandes._VISITS_PER_BLOCK", 10_000)
    table = messy(0, 200, 700)
    one = graph.betweenness(table, of=of, hops=True, threads=1)
    assert scores(one) == scores(graph.betweenness(table[::-1], of=of, hops=True, threads=3))
    assert scores(one) == pytest.approx(peers_scores(peer(table), of))


@scored
def test_sampled_betweenness_is_near_and_seeded(of):
    table = messy(0, 200, 700).select(["src", "dst"])
    exact = scores(graph.betweenness(table, of=of))
    one, again, other = (
        scores(graph.betweenness(table, of=of, samples=100, seed=seed)) for seed in (1, 1, 2)
    )
    assert one == again != other
    assert sum(one.values()) == pytest.approx(sum(exact.values()), rel=0.04)


def test_betweenness_asks_how_to_measure_edges_with_lengths():
    roads = [("a", "b", 1.0), ("b", "c", 1.0), ("a", "c", 5.0)]
    with pytest.raises(ductda.InputError, match=r"may be lengths.*weighted=True.*hops=True"):
        graph.betweenness(roads)
    with pytest.raises(ductda.InputError, match="leave one out"):
        graph.betweenness(roads, weighted=True, hops=True)
    assert by_id(graph.betweenness(roads, of="vertices", weighted=True))["b"] == 1
    assert by_id(graph.betweenness(roads, of="vertices", hops=True))["b"] == 0


def test_a_length_by_name_is_not_dropped_when_the_ends_are_named():
    roads = {"a": [1], "b": [2], "lanes": [4]}
    assert by_id(graph.distances(roads, [1], columns="a,b"))[2] == 1
    with pytest.raises(ductda.InputError, match="may be lengths"):
        graph.distances(roads | {"distance": [7.5]}, [1], columns="a,b")


@scored
def test_a_huge_whole_length_hides_no_small_ones(of):
    edges = [(0, 1, 10**12), (1, 2, 1), (2, 3, 1), (1, 3, 5), (3, 4, 2), (2, 4, 3)]
    arcs = nx.Graph()
    arcs.add_weighted_edges_from(edges)
    found = graph.betweenness(edges, of=of, weighted=True)
    assert scores(found) == pytest.approx(peers_scores(arcs, of, "weight"))


def test_repeats_and_loops_change_no_distance_and_no_component(both_ways):
    edges = [(1, 2, 5), (1, 2, 3), (2, 1, 1), (2, 2, 0), (2, 3, 1), (3, 3, 1), (4, 4, 1)]
    given = {"directed": True, "weighted": True, "paths": True, "multigraph": True}
    found = graph.distances(edges, [1], **given)
    assert by_id(found, "distance") == {1: 0, 2: 3, 3: 4, 4: math.inf}
    assert by_id(found, "via") == {1: None, 2: 1, 3: 2, 4: None}
    assert by_id(graph.strong_components(edges, multigraph=True)) == {1: 1, 2: 1, 3: 3, 4: 4}
    assert by_id(graph.components(edges, multigraph=True)) == {1: 1, 2: 1, 3: 1, 4: 4}
