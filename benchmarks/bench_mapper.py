"""Mapper graphs of points near a torus, beside KeplerMapper and under a memory limit."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.harness import Side, compare, measure, needs, same_answer, target
from benchmarks.workloads import torus_surface, whole_command

Work = Callable[[], list[int]]
# KeplerMapper compares every two nodes, so eps must be wide enough that few rows are left alone.
COUNT, INTERVALS, OVERLAP, EPS = 500_000, 20, 0.3, 0.025


def near_torus(count: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    return torus_surface(rng, count) + rng.normal(0, 0.01, (count, 3))


def _warmed(graph: Callable[[np.ndarray], list[int]]) -> Work:
    points = near_torus(COUNT)
    graph(points[:300])
    return lambda: graph(points)


def ours() -> Work:
    import ductda

    def graph(points: np.ndarray) -> list[int]:
        rows = ductda.mapper(points, "x1,x2", intervals=INTERVALS, overlap=OVERLAP, eps=EPS)
        found = ductda.summary(rows)
        return [found["nodes"], found["links"], rows.num_rows]

    return _warmed(graph)


def kepler_mapper() -> Work:
    from kmapper import Cover, KeplerMapper
    from sklearn.cluster import DBSCAN

    def graph(points: np.ndarray) -> list[int]:
        cover, linkage = Cover(INTERVALS, OVERLAP), DBSCAN(EPS, min_samples=1)
        found = KeplerMapper().map(points[:, :2], points, clusterer=linkage, cover=cover)
        nodes, links = found["nodes"].values(), found["links"].values()
        return [len(nodes), sum(map(len, links)), sum(map(len, nodes))]

    return _warmed(graph)


def write_torus(count: int, path: str) -> Callable[[], None]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    return lambda: pq.write_table(
        pa.table(dict(zip("xyz", near_torus(count).T, strict=True))), path
    )


def case_torus() -> None:
    """500k points, a 20 x 20 cover, and the same single linkage on both sides"""
    needs("kmapper", "sklearn")
    compare(Side(ours), Side(kepler_mapper), at_most=0.33, rounds=1, repeats=1)


def _ten_million(*options: object) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "torus.parquet"
        Side(write_torus, 10_000_000, path).run(repeats=1)
        limits = ["--memory", "2GB", "-o", path.with_name("nodes.parquet")]
        side = Side(whole_command, "betti", "mapper", path, *options, *limits)
        [run] = measure(side, rounds=1, repeats=1)
    target("peak GB", run.peak_gb, at_most=2.2)
    return run.answer


def case_large() -> None:
    """10M rows with no options, Parquet to Parquet in 2 GB; one lens sees one loop of a torus"""
    same_answer(_ten_million(), [1, 1])


def case_large_exact() -> None:
    """10M rows, a 20 x 20 cover and exact single linkage, Parquet to Parquet in 2 GB"""
    cover = ["--lens", "x,y", "--intervals", INTERVALS, "--overlap", OVERLAP]
    same_answer(_ten_million(*cover, "--eps", 0.05), [1, 2])
