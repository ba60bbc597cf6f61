"""Edges and complexes, from a NumPy array to the Arrow result."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.harness import (
    Side,
    compare,
    gudhi_python,
    measure,
    needs,
    reference_file,
    same_answer,
    target,
)
from benchmarks.workloads import tree_edges, uniform_cube, whole_command


def ductda_edges(count: int) -> Callable[[], int]:
    import ductda

    points, eps = uniform_cube(count)
    return lambda: ductda.edges(points, eps).num_rows


def ckdtree_edges(count: int) -> Callable[[], int]:
    points, eps = uniform_cube(count)
    return lambda: len(tree_edges(points, eps)[1])


def ductda_complex(count: int) -> Callable[[], int]:
    import ductda

    points, eps = uniform_cube(count)
    return lambda: ductda.rips(points, eps, max_dim=3).num_rows


def gudhi_complex(count: int) -> Callable[[], int]:
    import gudhi

    points, eps = uniform_cube(count)
    trees = []

    def work() -> int:
        pairs, distances = tree_edges(points, eps)
        tree = gudhi.SimplexTree()
        tree.insert_batch(np.arange(count)[np.newaxis], np.zeros(count))
        tree.insert_batch(pairs.T, distances)
        tree.expansion(3)
        trees[:] = [tree]  # The first run is thus not charged for freeing its tree.
        return tree.num_simplices()

    return work


def torus_command(path: str, folder: str) -> Callable[[], list[int]]:
    db = Path(folder) / "torus.duckdb"
    run = whole_command("simplices", "rips", path, "--eps", 0.25, "--max-dim", 3, "--db", db)

    def work() -> list[int]:
        db.unlink(missing_ok=True)
        return run()

    return work


def case_edges() -> None:
    """the edges of 1M points"""
    needs("scipy")
    compare(Side(ductda_edges, 1_000_000), Side(ckdtree_edges, 1_000_000), at_most=0.7)


def case_complex() -> None:
    """200k points to dimension 3"""
    peer = Side(gudhi_complex, 200_000, python=gudhi_python())
    compare(Side(ductda_complex, 200_000), peer, at_most=0.65)


def case_growth() -> None:
    """the edges of 500k and 5M points, then the complex of 100k and 1M"""
    for work, count in ((ductda_edges, 500_000), (ductda_complex, 100_000)):
        small, large = measure(Side(work, count), Side(work, 10 * count), rounds=1)
        target("time for ten times the points", large.seconds / small.seconds, at_most=13)


def case_torus() -> None:
    """the whole command on a torus of 1,307 points, into a new database"""
    with tempfile.TemporaryDirectory() as folder:
        [run] = measure(Side(torus_command, reference_file("points/tore3D_1307.off"), folder))
    same_answer(sum(run.answer), 177_838)
    target("seconds", run.seconds, at_most=1.2)
