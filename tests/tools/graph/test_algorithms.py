"""Each algorithm against networkx or a direct calculation, on seeded graphs."""

import math
from collections import Counter
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from graph_cases import SEVEN, by_edge, by_id, least_ids, messy, peer, ratings

import ductda
from ductda import graph
from ductda.tools.graph import communities

seeds = pytest.mark.parametrize("seed", range(2))
directions = pytest.mark.parametrize("directed", [False, True])


def test_degrees():
    table = messy(0)
    assert by_id(graph.degrees(table)) == dict(peer(table).degree)
    found, expected = graph.degrees(table, directed=True), peer(table, True)
    for column in ("degree", "in_degree", "out_degree"):
        assert by_id(found, column) == dict(getattr(expected, column))


@seeds
def test_components(seed):
    table = messy(seed, 300, 200)
    assert by_id(graph.components(table)) == least_ids(nx.connected_components(peer(table)))
    table = messy(seed, 100, 140)
    expected = least_ids(nx.strongly_connected_components(peer(table, True)))
    assert by_id(graph.strong_components(table)) == expected


def test_a_long_path_takes_few_rounds():
    ids = np.random.default_rng(0).permutation(100_000)
    found = ductda.summary(graph.components({"src": ids[:-1], "dst": ids[1:]}))
    assert (found["components"], found["largest"]) == (1, 100_000)
    assert found["rounds"] <= 20


@pytest.mark.parametrize("edges_per_slice", [70, 1000])
def test_triangles(monkeypatch, edges_per_slice):
    monkeypatch.setattr("ductda.tools.graph.triangles._EDGES_PER_SLICE", edges_per_slice)
    table = messy(edges_per_slice, 40, 220)
    plain, arcs = peer(table), peer(table, True)
    found = graph.triangles(table)
    assert by_id(found, "triangles") == nx.triangles(plain)
    assert by_id(found) == pytest.approx(nx.clustering(plain))
    assert ductda.summary(found)["global_clustering"] == pytest.approx(nx.transitivity(plain))
    linked = {v: [arcs.has_edge(*pair) for pair in permutations(plain[v], 2)] for v in plain}
    expected = {v: np.mean(links or 0) for v, links in linked.items()}
    assert by_id(graph.triangles(table, directed=True)) == pytest.approx(expected)


@directions
@pytest.mark.parametrize("plain", [False, True])
def test_pagerank(directed, plain):
    table = messy(directed)
    sources, weight = (None, None) if plain else (table["src"].to_pylist()[:3], "w")
    found = graph.pagerank(table, directed=directed, sources=sources, weight=weight, damping=0.5)
    restarts = sources and dict.fromkeys(sources, 1)
    expected = nx.pagerank(peer(table, directed, sum), 0.5, restarts, tol=1e-14, weight=weight)
    assert by_id(found) == pytest.approx(expected, abs=1e-8)


def exact_ranks(weights, restart, damping):
    outflow = weights.sum(axis=0)
    walk = np.where(outflow > 0, weights / np.where(outflow > 0, outflow, 1), restart[:, None])
    return np.linalg.solve(np.eye(len(walk)) - damping * walk, (1 - damping) * restart)


@pytest.mark.parametrize(
    ("damping", "spread", "scale", "sources"),
    [(0.99, 0, 1, [0, 29]), (0.85, 8, 1, None), (0, 1, 1, [3]), (0.3, 0, 1e-308, None)],
)
def test_undirected_pagerank_solves_its_system(damping, spread, scale, sources):
    """In two groups, with isolated vertices, several components and weights of zero."""
    random, rows, expected = np.random.default_rng(0), [], []
    restart = np.isin(range(30), sources or range(30)) / len(sources or range(30))
    for group, density in enumerate((0.08, 0.3)):
        joined = np.triu(random.random((30, 30)) < density, 1) & (np.arange(30) < 27)
        weights = joined * 10 ** random.uniform(-spread, spread, (30, 30)) * (np.arange(30) != 20)
        rows += [(group, a, b, weights[a, b] * scale) for a, b in np.argwhere(joined).tolist()]
        expected += list(exact_ranks(weights + weights.T, restart, damping))
    found = graph.pagerank(
        dict(zip(("g", "src", "dst", "w"), map(list, zip(*rows, strict=True)), strict=True)),
        vertices={"g": [0] * 30 + [1] * 30, "id": [*range(30)] * 2},
        by="g",
        weight="w",
        sources=sources,
        damping=damping,
    )
    ranks = found.sort_by([("g", "ascending"), ("id", "ascending")])["pagerank"].to_numpy()
    assert np.abs(ranks - expected).sum() <= 2e-9 / (1 - damping)
    assert ranks.min() >= 0
    assert ductda.summary(found)["rounds"] < 60  # Plain rounds take over 1,000 at 0.99.


@pytest.mark.parametrize(("directed", "rounds"), [(False, 2), (True, 40), (True, 41)])
def test_label_propagation(directed, rounds):
    table = messy(1, 40, 40)
    arcs = peer(table, directed)
    labels = {v: v for v in arcs}
    for _ in range(rounds):
        votes = {v: Counter(labels[u] for u in nx.all_neighbors(arcs, v)) for v in arcs}
        labels = {v: max(sorted(c), key=c.get, default=labels[v]) for v, c in votes.items()}
    given = {"method": "label-propagation", "directed": directed, "iterations": rounds}
    assert by_id(graph.communities(table, **given)) == labels


def test_alternating_labels_are_reported_and_merged():
    found = graph.communities([(1, 2), (3, 4), (4, 5), (3, 5)], method="label-propagation")
    assert by_id(found) == {1: 1, 2: 1, 3: 3, 4: 3, 5: 3}
    assert (ductda.summary(found)["converged"], ductda.summary(found)["alternating"]) == (False, 2)


def test_girvan_newman():
    best = graph.communities(SEVEN, method="girvan-newman")
    assert by_id(best) == least_ids(["ABC", "DEFG"])
    modularity = nx.community.modularity(nx.Graph(SEVEN), [set("ABC"), set("DEFG")])
    assert ductda.summary(best)["modularity"] == pytest.approx(modularity)
    assert by_id(graph.communities(SEVEN, method="girvan-newman", iterations=1)) == by_id(best)
    families = nx.florentine_families_graph()
    found = graph.communities(list(families.edges), method="girvan-newman", count=2)
    assert by_id(found) == least_ids(next(nx.community.girvan_newman(families)))


@pytest.mark.parametrize("seed", range(4))
def test_no_split_has_a_modularity_above_the_ceiling(monkeypatch, seed):
    """With the search left to run to the last edge, each ceiling holds for all later splits."""
    ceilings, found = [], []
    ceiling, quality = communities._ceiling, communities.quality
    edges = list(nx.gnm_random_graph(8, 11, seed).edges)
    stopped_early = graph.communities(edges, method="girvan-newman")
    monkeypatch.setattr(communities, "_ceiling", lambda *of: ceilings.append(ceiling(*of)) or 1)
    monkeypatch.setattr(communities, "quality", lambda *of: found.append(quality(*of)) or found[-1])
    complete = graph.communities(edges, method="girvan-newman")
    assert by_id(stopped_early) == by_id(complete)
    assert ductda.summary(stopped_early)["rounds"] < ductda.summary(complete)["rounds"] == 11
    modularities = [row["modularity"] for row in found[:-1]]
    assert all(high >= max(modularities[at:]) - 1e-12 for at, high in enumerate(ceilings))


def test_girvan_newman_finds_the_karate_clubs_best_split_early():
    club = nx.Graph(nx.karate_club_graph().edges)
    found = graph.communities(list(club.edges), method="girvan-newman")
    splits = nx.community.girvan_newman(club)
    assert by_id(found) == least_ids(max(splits, key=lambda s: nx.community.modularity(club, s)))
    assert ductda.summary(found)["rounds"] < club.number_of_edges() / 2


def test_girvan_newman_seeks_components_only_after_a_split(monkeypatch):
    searches, search = [], communities.weak_components
    monkeypatch.setattr(
        communities, "weak_components", lambda *given: searches.append(1) or search(*given)
    )
    club = nx.Graph(nx.karate_club_graph().edges)
    found = graph.communities(list(club.edges), method="girvan-newman", count=2)
    assert by_id(found) == least_ids(next(nx.community.girvan_newman(club)))
    assert ductda.summary(found)["rounds"] > len(searches) == 2


def test_svdpp_beats_biases_alone():
    train, held = ratings(0)

    def design(table):
        return np.hstack([np.eye(200)[table["user"]], np.eye(80)[table["item"]]])

    mean, known, truth = np.mean(train["rating"]), design(train), held["rating"].to_numpy()
    biases = np.linalg.solve(known.T @ known + 3 * np.eye(280), known.T @ (train["rating"] - mean))
    baseline = mean + design(held) @ biases

    def predicted(**options):
        found = by_edge(graph.svdpp(train, predict=held, **options))
        return np.array([found[row["user"], row["item"]] for row in held.to_pylist()])

    assert predicted(factors=0, iterations=15) == pytest.approx(baseline, abs=0.05)
    assert np.linalg.norm(predicted() - truth) < 0.7 * np.linalg.norm(baseline - truth)


def test_svdpp_gives_strangers_the_mean():
    found = graph.svdpp([(1, 1, -2), (1, 2, 6)], predict=[("new", "unseen")], iterations=1)
    assert by_edge(found) == {("new", "unseen"): 2}


@pytest.mark.parametrize("strategy", ["random", "canonical", "1d", "2d"])
def test_partition(strategy):
    table = messy(0, 300, 9000)
    found = graph.partition(table, parts=14, strategy=strategy, directed=True)
    parts, told = by_edge(found), ductda.summary(found)
    assert parts.keys() == set(peer(table, True).edges)
    sizes = Counter(parts.values())
    copies = Counter(v for v, _ in {(v, part) for edge, part in parts.items() for v in edge})
    assert sizes.keys() == set(range(14))
    assert told["balance"] == pytest.approx(max(sizes.values()) * 14 / len(parts))
    assert told["balance"] < (1.15 if strategy in ("random", "canonical") else 2)
    assert told["replication"] == pytest.approx(np.mean(list(copies.values())))
    assert told["most_copies"] == max(copies.values())
    assert {
        "random": any(parts.get((b, a), part) != part for (a, b), part in parts.items()),
        "canonical": all(parts.get((b, a), part) == part for (a, b), part in parts.items()),
        "1d": len({(a, part) for (a, _), part in parts.items()}) == 300,
        "2d": told["most_copies"] <= 2 * math.sqrt(14),
    }[strategy]


def test_aggregate_messages():
    people = {"name": ["ann", "bo", "cy", "di"], "age": [50, 30, 20, 70], "state": list("WXYZ")}
    follows = [("bo", "ann", 1), ("cy", "ann", 3), ("ann", "cy", 5)]

    def gathered(**steps):
        return by_id(graph.aggregate_messages(follows, vertices=people, weight=3, **steps))

    younger = "CASE WHEN src.age < dst.age THEN src.age END"
    assert gathered(send=younger, merge="avg(message)", directed=True) == {"ann": 25}
    assert gathered(send_back="dst.vertex_state", merge="max(message)", directed=True) == {
        "ann": "Y",
        "bo": "W",
        "cy": "W",
    }
    assert gathered(send="edge.value", merge="sum(message)") == {"ann": 9, "bo": 1, "cy": 8}


def test_pregel_finds_shortest_paths():
    table = messy(3)
    source = table["src"][0].as_py()
    found = graph.pregel(
        table,
        weighted=True,
        initial=f"CASE WHEN id = {source} THEN 0.0 END",
        send="src.state + edge.value",
        merge="min(message)",
        update="least(state, message)",
    )
    reached = nx.shortest_path_length(peer(table), source, weight="w")
    assert by_id(found) == {vertex: reached.get(vertex) for vertex in peer(table)}


def test_in_pregel_only_changed_vertices_send():
    steps = {"initial": "0", "send": "1", "merge": "sum(message)", "update": "state + message"}
    found = graph.pregel([(1, 2), (2, 3), (3, 4)], directed=True, **steps)
    assert by_id(found) == {1: 0, 2: 1, 3: 2, 4: 3}
    assert str(found["state"].type) == "int64"
    assert not ductda.summary(graph.pregel([(1, 2)], iterations=2, **steps))["converged"]
    with pytest.raises(ductda.LimitError, match="not finished after 3 rounds"):
        graph.pregel([(1, 2)], max_iterations=3, **steps)
