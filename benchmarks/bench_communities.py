"""Louvain's method against igraph's, from a file to the modularity, loading included."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Side, measure, needs, reference_file, target

_VERTICES, _EDGES, _BLOCKS = 2**19, 8_000_000, 256
_SHARE_BETWEEN_BLOCKS = 0.3


def _write_simple(path: Path, ends: np.ndarray, most: int | None = None) -> None:
    """With no repeat and no loop, so that the peer need not simplify."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    ends = ends[:, ends[0] != ends[1]]
    _, first = np.unique(ends.min(axis=0) * _VERTICES + ends.max(axis=0), return_index=True)
    src, dst = ends[:, np.sort(first)[:most]]
    pq.write_table(pa.table({"src": src, "dst": dst}), path, 125_000)


def write_planted(path: str) -> Callable[[], None]:
    def work() -> None:
        random, size = np.random.default_rng(0), _VERTICES // _BLOCKS
        src, anywhere = random.integers(_VERTICES, size=(2, _EDGES + _EDGES // 20))
        near = src - src % size + anywhere % size
        dst = np.where(random.random(len(src)) < _SHARE_BETWEEN_BLOCKS, anywhere, near)
        _write_simple(Path(path), random.permutation(_VERTICES)[np.stack([src, dst])], _EDGES)

    return work


def ductda_louvain(path: str, seeds: int) -> Callable[[], Any]:
    from ductda import graph, summary

    graph.communities([(0, 1)], quiet=True)
    return lambda: np.mean(
        [summary(graph.communities(path, seed=seed))["modularity"] for seed in range(seeds)]
    )


def igraph_louvain(path: str, seeds: int) -> Callable[[], Any]:
    import random

    import igraph
    import pyarrow.parquet as pq

    def modularity(seed: int) -> float:
        random.seed(seed)
        # igraph loads these sooner than it does an array.
        ends = (column.to_numpy().tolist() for column in pq.read_table(path).columns)
        return igraph.Graph(edges=zip(*ends, strict=True)).community_multilevel().modularity

    return lambda: np.mean([modularity(seed) for seed in range(seeds)])


def _time_ratio(path: Path, seeds: int) -> float:
    """Also holds the modularity to its target."""
    sides = (Side(side, path, seeds) for side in (ductda_louvain, igraph_louvain))
    ours, igraph = measure(*sides, rounds=1, repeats=1)
    lost = 1 - ours.answer / igraph.answer
    target("share of igraph's modularity lost", lost, at_most=0.02)
    return ours.seconds / igraph.seconds


def case_wiki_vote() -> None:
    """communities of Wiki-Vote; the answer is the mean modularity of five seeds"""
    needs("igraph")
    ends = np.loadtxt(reference_file("graphs/Wiki-Vote.txt"), np.int64).T
    with tempfile.TemporaryDirectory() as folder:
        _write_simple(path := Path(folder) / "votes.parquet", ends)
        print(f"  time ratio: {_time_ratio(path, seeds=5):.2f}")


def case_planted() -> None:
    """communities of 8M edges on 2^19 vertices in 256 blocks; the answer is the modularity"""
    needs("igraph")
    with tempfile.TemporaryDirectory() as folder:
        Side(write_planted, path := Path(folder) / "planted.parquet").run(repeats=1)
        target("time ratio", _time_ratio(path, seeds=1), at_most=1.0)
