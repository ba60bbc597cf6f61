"""Shortest paths, from a table of edges to the answer, loading included."""

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.harness import Side, compare, measure, needs, reference_file, same_answer, target

_TOP = 5
_PATH_VERTICES = 1_000_000


def _votes(path: str, weighted: bool) -> dict[str, np.ndarray]:
    """Each edge once, so that a peer need not simplify. The weighted graph is directed."""
    pairs = np.loadtxt(path, np.int64)
    src, dst = np.unique(pairs if weighted else np.sort(pairs, axis=1), axis=0).T
    lengths = np.random.default_rng(0).integers(1, 100, len(src)) / 10
    return {"src": src, "dst": dst} | ({"length": lengths} if weighted else {})


def _answer(ids: np.ndarray, scores: np.ndarray) -> list[Any]:
    return [ids[np.argsort(-scores)[:_TOP]].tolist(), round(scores.sum())]


def ductda_betweenness(path: str, weighted: bool) -> Callable[[], Any]:
    from ductda import graph

    edges = _votes(path, weighted)
    graph.betweenness([(1, 2)], of="vertices")

    def work() -> Any:
        found = graph.betweenness(edges, of="vertices", weighted=weighted, directed=weighted)
        return _answer(found["id"].to_numpy(), found["betweenness"].to_numpy())

    return work


def igraph_betweenness(path: str, weighted: bool) -> Callable[[], Any]:
    import igraph

    edges = _votes(path, weighted)

    def work() -> Any:
        pairs = list(zip(edges["src"].tolist(), edges["dst"].tolist(), strict=True))
        graph = igraph.Graph(pairs, directed=weighted)
        scores = graph.betweenness(weights=edges["length"].tolist() if weighted else None)
        return _answer(np.arange(len(scores)), np.array(scores))

    return work


def ductda_long_path(task: str) -> Callable[[], Any]:
    from ductda import graph, summary

    def run(count: int) -> Any:
        ids = np.random.default_rng(0).permutation(count)
        if task == "cycle":
            return summary(graph.strong_components({"src": ids, "dst": np.roll(ids, 1)}))["largest"]
        edges = {"src": ids[:-1], "dst": ids[1:], "length": np.full(count - 1, 0.5)}
        return summary(graph.distances(edges, [int(ids[0])], weighted=True, paths=True))["farthest"]

    run(10)
    return lambda: run(_PATH_VERTICES)


def _against_igraph(weighted: bool) -> None:
    needs("igraph")
    path = reference_file("graphs/Wiki-Vote.txt")
    ours, peer = (Side(side, path, weighted) for side in (ductda_betweenness, igraph_betweenness))
    compare(ours, peer, at_most=1.0, rounds=1, repeats=1)


def case_betweenness() -> None:
    """vertex betweenness of Wiki-Vote, undirected; the answer is the top five and the sum"""
    _against_igraph(weighted=False)


def case_weighted_betweenness() -> None:
    """the same, directed, with seeded lengths that often tie"""
    _against_igraph(weighted=True)


def case_long_paths() -> None:
    """weighted distances and routes on a path of 1M vertices; strong components of such a cycle"""
    sides = (Side(ductda_long_path, task) for task in ("path", "cycle"))
    path, cycle = measure(*sides, rounds=1, repeats=1)
    same_answer([path.answer, cycle.answer], [(_PATH_VERTICES - 1) / 2, _PATH_VERTICES])
    target("seconds for the distances", path.seconds, at_most=10)
    target("seconds for the strong components", cycle.seconds, at_most=10)
