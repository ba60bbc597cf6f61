"""Graph analytics on an R-MAT graph, from a Parquet file to the answer, loading included."""

import atexit
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Side, measure, needs, same_answer, target
from benchmarks.workloads import whole_command

_VERTICES, _EDGES = 2**19, 8_000_000
# The chances of three of the adjacency matrix's quarters, as in the Graph 500.
_A, _B, _C = 0.57, 0.19, 0.19
_CHUNK = 1_000_000
_TOP = 5
_DIRECTED = "directed pagerank"


def _rmat_chunks(vertices: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(0)
    levels = (vertices - 1).bit_length()
    shuffled = random.permutation(2**levels) % vertices
    while True:
        src, dst = np.zeros((2, _CHUNK), np.int32)
        for _ in range(levels):
            draw = random.random(_CHUNK, np.float32)
            src = 2 * src + (draw >= _A + _B)
            dst = 2 * dst + ((draw >= _A) ^ (draw >= _A + _B) ^ (draw >= _A + _B + _C))
        yield shuffled[np.stack([src, dst])]


def write_rmat(scale: int, path: str) -> Callable[[], None]:
    """At scale 1 no pair repeats and no edge is a loop, so that a peer need not simplify."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def work() -> None:
        source = _rmat_chunks(scale * _VERTICES)
        chunks: Any = (next(source) for _ in range(scale * _EDGES // _CHUNK))
        if scale == 1:
            ends = np.hstack([*chunks, next(source), next(source)])
            ends = ends[:, ends[0] != ends[1]]
            _, first = np.unique(ends.min(axis=0) * _VERTICES + ends.max(axis=0), return_index=True)
            chunks = [ends[:, np.sort(first)[:_EDGES]]]
        with pq.ParquetWriter(path, pa.schema({"src": pa.int64(), "dst": pa.int64()})) as file:
            for src, dst in chunks:
                file.write_table(pa.table({"src": src, "dst": dst}), 125_000)

    return work


def _top(ids: np.ndarray, ranks: Any) -> list[int]:
    return ids[np.argsort(ranks)[: -_TOP - 1 : -1]].tolist()


def _ends(path: str) -> list[np.ndarray]:
    import pyarrow.parquet as pq

    return [column.to_numpy() for column in pq.read_table(path).columns]


def ductda_graph(task: str, path: str) -> Callable[[], Any]:
    from ductda import graph, summary

    def pagerank() -> list[int]:
        ranks = graph.pagerank(path, directed=task == _DIRECTED)
        return _top(ranks["id"].to_numpy(), ranks["pagerank"].to_numpy())

    return {
        "components": lambda: summary(graph.components(path))["largest"],
        "pagerank": pagerank,
        _DIRECTED: pagerank,
        "triangles": lambda: summary(graph.triangles(path))["triangles"],
    }[task]


def igraph_graph(task: str, path: str) -> Callable[[], Any]:
    import igraph

    def work() -> Any:
        # igraph loads these sooner than it does an array.
        edges = zip(*(ends.tolist() for ends in _ends(path)), strict=True)
        graph = igraph.Graph(n=_VERTICES, edges=edges, directed=task == _DIRECTED)
        if task == "components":
            return max(graph.connected_components().sizes())
        if task.endswith("pagerank"):
            return _top(np.arange(_VERTICES), graph.pagerank())
        return _triangles(graph.transitivity_local_undirected(mode="zero"), graph.degree())

    return work


def networkit_graph(task: str, path: str) -> Callable[[], Any]:
    import networkit as nk

    def work() -> Any:
        graph = nk.Graph(_VERTICES, directed=task == _DIRECTED)
        graph.addEdges(tuple(ends.astype(np.uint64) for ends in _ends(path)))
        if task == "components":
            return max(nk.components.ConnectedComponents(graph).run().getComponentSizes().values())
        if task.endswith("pagerank"):
            sinks = nk.centrality.SinkHandling.DistributeSinks
            ranks = nk.centrality.PageRank(graph, tol=1e-9, distributeSinks=sinks)
            ranks.norm = nk.centrality.Norm.L1_NORM
            return _top(np.arange(_VERTICES), ranks.run().scores())
        clustering = nk.centrality.LocalClusteringCoefficient(graph, turbo=True).run().scores()
        return _triangles(clustering, nk.centrality.DegreeCentrality(graph).run().scores())

    return work


def _triangles(clustering: Any, degrees: Any) -> int:
    degrees = np.array(degrees)
    return round(np.dot(clustering, degrees * (degrees - 1)) / 6)


def _rmat_file(scale: int, folder: str) -> Path:
    path = Path(folder) / "rmat.parquet"
    Side(write_rmat, scale, path).run(repeats=1)
    return path


@cache
def _shared_file() -> Path:
    """Made once for the cases that read it."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return _rmat_file(1, folder.name)


def _against_peers(task: str, at_most: float, rounds: int) -> None:
    needs("igraph", "networkit")
    path = _shared_file()
    sides = [Side(side, task, path) for side in (ductda_graph, igraph_graph, networkit_graph)]
    ours, igraph, networkit = measure(*sides, rounds=rounds, repeats=1)
    same_answer(ours.answer, igraph.answer)
    same_answer(ours.answer, networkit.answer)
    target("time ratio to igraph", ours.seconds / igraph.seconds, at_most=at_most)
    print(f"  time ratio to NetworKit: {ours.seconds / networkit.seconds:.2f}")


def case_components() -> None:
    """components of 8M edges on 2^19 vertices; the answer is the size of the largest"""
    _against_peers("components", at_most=0.3, rounds=2)


def case_pagerank() -> None:
    """PageRank of that graph, to convergence; the answer is the top five"""
    _against_peers("pagerank", at_most=0.8, rounds=2)


def case_directed_pagerank() -> None:
    """the same with each edge one way"""
    _against_peers(_DIRECTED, at_most=0.8, rounds=2)


def case_triangles() -> None:
    """triangles and clustering at each vertex of that graph; the answer is their number"""
    _against_peers("triangles", at_most=0.8, rounds=1)


def case_tenfold() -> None:
    """components, then PageRank, of 80M edges on ten times the vertices in 2 GB"""
    with tempfile.TemporaryDirectory() as folder:
        path = _rmat_file(10, folder)
        options = [path, "--memory", "2GB", "-o", path.with_name("result.parquet")]
        runs = measure(
            Side(whole_command, "largest", "graph", "components", *options),
            Side(whole_command, "rounds", "graph", "pagerank", "--directed", *options),
            rounds=1,
            repeats=1,
        )
    target("peak GB", max(run.peak_gb for run in runs), at_most=2.2)
