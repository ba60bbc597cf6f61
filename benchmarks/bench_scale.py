"""The command line under a memory limit."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.harness import Side, compare, measure, needs, reference_file, same_answer, target
from benchmarks.workloads import eps_for, tree_pairs, uniform_cube, whole_command


def write_cube(count: int, path: str) -> Callable[[], None]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pa.table(dict(zip("xyz", uniform_cube(count)[0].T, strict=True)))
    return lambda: pq.write_table(table, path)


def ckdtree_pairs(path: str, eps: float) -> Callable[[], list[int]]:
    import pyarrow.parquet as pq

    def work() -> list[int]:
        points = np.column_stack(pq.read_table(path).columns)
        return [len(points), len(tree_pairs(points, eps))]

    return work


def refused_command(path: str) -> Callable[[], int]:
    command = [sys.executable, "-m", "ductda", "rips", path, "--eps", "100"]
    return lambda: subprocess.run(command, stderr=subprocess.DEVNULL).returncode


def write_triangle(count: int, path: str) -> Callable[[], None]:
    """The distances of points in a cube as a lower triangle, all on one line."""
    points = uniform_cube(count)[0]

    def work() -> None:
        with Path(path).open("w") as text:
            for row in range(1, count):
                np.linalg.norm(points[:row] - points[row], axis=1).tofile(text, ",", "%.9f")
                text.write(",")

    return work


def _cube_file(folder: str, count: int) -> Path:
    path = Path(folder) / "cube.parquet"
    Side(write_cube, count, path).run(repeats=1)
    return path


def case_edges() -> None:
    """10M points, Parquet to Parquet in 1 GB; the peer has no limit, no distances and no output"""
    needs("scipy")
    eps = eps_for(10_000_000)
    with tempfile.TemporaryDirectory() as folder:
        path = _cube_file(folder, 10_000_000)
        options = ["--eps", eps, "--memory", "1GB", "-o", path.with_name("edges.parquet")]
        ours = Side(whole_command, "simplices", "edges", path, *options)
        mine, _ = compare(ours, Side(ckdtree_pairs, path, eps), at_most=1.2, repeats=1)
    target("peak GB", mine.peak_gb, at_most=1.5)


def case_clifford() -> None:
    """counting the Clifford torus to dimension 3 in 2 GB"""
    path = reference_file("points/clifford_torus_50000.points.txt")
    options = ["--eps", 0.15, "--max-dim", 3, "--count-only", "--memory", "2GB"]
    [run] = measure(Side(whole_command, "simplices", "rips", path, *options), rounds=1, repeats=1)
    same_answer(sum(run.answer), 454_608_895)
    target("peak GB", run.peak_gb, at_most=2.2)


def case_triangle() -> None:
    """a lower triangle of 7,000 points on one line of text, in 500 MB"""
    needs("scipy")
    count, eps = 7000, 0.05
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cube.lower_distance_matrix"
        Side(write_triangle, count, path).run(repeats=1)
        options = ["--kind", "matrix", "--eps", eps, "--memory", "500MB"]
        ours = Side(whole_command, "simplices", "edges", path, *options)
        [run] = measure(ours, rounds=1, repeats=1)
    same_answer(run.answer, [count, len(tree_pairs(uniform_cube(count)[0], eps))])
    target("peak GB", run.peak_gb, at_most=0.5)
    target("seconds", run.seconds, at_most=30)


def case_refusal() -> None:
    """refusing 100,000 points with a huge eps"""
    with tempfile.TemporaryDirectory() as folder:
        [run] = measure(Side(refused_command, _cube_file(folder, 100_000)), rounds=1)
    same_answer(run.answer, 3)
    target("seconds", run.seconds, at_most=10)
