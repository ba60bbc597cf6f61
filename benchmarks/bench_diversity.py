"""Farthest-first against its peers, and the planted sphere in batch and streaming form."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.harness import Side, measure, needs, same_answer, target
from benchmarks.planted import PLANTED, planted_points, planted_rows
from benchmarks.workloads import uniform_cube, whole_command

_ROW_GROUP = 1 << 20


def embeddings(count: int) -> np.ndarray:
    """Random directions: the hardest case, since no bound prunes."""
    vectors = np.random.default_rng(0).standard_normal((count, 384), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def _least_distance(points: np.ndarray, order: np.ndarray) -> float:
    """In a farthest-first order, the last point is in the closest pair."""
    chosen = points[order].astype(float)
    return round(float(np.linalg.norm(chosen[:-1] - chosen[-1], axis=1).min()), 5)


def ductda_farthest_first(count: int, k: int, wide: bool) -> Callable[[], float]:
    import ductda

    points = embeddings(count) if wide else uniform_cube(count)[0]
    ductda.diverse(points[:10], 2)  # Loads the kernels.
    exact = {"part_size": count, "coreset_size": k, "effort": 0}
    return lambda: _least_distance(points, ductda.diverse(points, k, **exact)["id"].to_numpy())


def kernel_alone(count: int, k: int) -> Callable[[], float]:
    """From the same array as the NumPy loop, without loading and checking it in DuckDB."""
    from ductda.kernels.diversity.cloud import flat
    from ductda.kernels.job import Job

    points, job = embeddings(count), Job(threads=1, memory=None, advice="")
    flat(points[:10].astype(float)).farthest_first(job, 2)
    return lambda: _least_distance(points, flat(points.astype(float)).farthest_first(job, k).order)


def fpsample_kdline(count: int, k: int) -> Callable[[], float]:
    from fpsample import bucket_fps_kdline_sampling as sample

    points = uniform_cube(count)[0]
    # Of the heights 7 to 11, 9 was the quickest. It takes its start in its own order of points.
    return lambda: _least_distance(points, sample(points, k, h=9, start_idx=0))


def numpy_loop(count: int, k: int) -> Callable[[], float]:
    """One float32 product on all cores for each step, with no allocation."""
    points = embeddings(count)

    def work() -> float:
        order, closest, products = np.zeros(k, int), np.full(count, -2, "f4"), np.empty(count, "f4")
        for step in range(1, k):
            np.dot(points, points[order[step - 1]], out=products)
            order[step] = np.maximum(closest, products, out=closest).argmin()
        return _least_distance(points, order)

    return work


def write_planted(count: int, where: str, path: str) -> Callable[[], None]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def work() -> None:
        schema = pa.schema(dict.fromkeys("xyz", pa.float64()))
        with pq.ParquetWriter(path, schema, use_dictionary=False) as writer:
            for start in range(0, count, _ROW_GROUP):
                rows = planted_rows(start, min(start + _ROW_GROUP, count), count, where)
                writer.write_table(pa.table(list(rows.T), schema=schema))

    return work


def _planted_run(folder: str, count: int, where: str, *options: str) -> tuple[float, float]:
    """The seconds and the peak memory of the whole command."""
    path = Path(folder) / "planted.parquet"
    Side(write_planted, count, where, path).run(repeats=1)
    side = Side(whole_command, "value", "diverse", path, "-k", PLANTED, *options)
    [run] = measure(side, rounds=1, repeats=1)
    target("planted value over ours", planted_points()[1] / run.answer, at_most=1.11)
    return run.seconds, run.peak_gb


def case_cube() -> None:
    """10,000 exact farthest-first points of 1M in 3-D, against fpsample"""
    needs("fpsample")
    sizes = 1_000_000, 10_000
    ours, peer = measure(Side(ductda_farthest_first, *sizes, False), Side(fpsample_kdline, *sizes))
    target("time ratio", ours.seconds / peer.seconds, at_most=1.5)
    # The two start from different points, so their sets differ, but hardly their spacing.
    target("difference in spacing", abs(ours.answer / peer.answer - 1), at_most=0.01)


def case_embeddings() -> None:
    """2,000 exact farthest-first points of 200k in 384-D, against a NumPy loop"""
    sizes = 200_000, 2000
    sides = Side(ductda_farthest_first, *sizes, True), Side(kernel_alone, *sizes)
    *ours, peer = measure(*sides, Side(numpy_loop, *sizes), rounds=1, repeats=1)
    for what, run in zip(("whole call", "kernel"), ours, strict=True):
        same_answer(run.answer, peer.answer)
        target(f"time ratio of the {what}", run.seconds / peer.seconds, at_most=0.5)


def case_stream() -> None:
    """128 of 5M and of 20M planted-sphere points, streamed from Parquet by the whole command"""
    with tempfile.TemporaryDirectory() as folder:
        small, small_peak = _planted_run(folder, 5_000_000, "first", "--stream")
        large, large_peak = _planted_run(folder, 20_000_000, "last", "--stream")
    target("microseconds a point", large / 20, at_most=0.5)
    target("time for 4 times the points", large / small, at_most=4.4)
    target("memory for 4 times the points", large_peak / small_peak, at_most=1.2)


def case_hundred_million() -> None:
    """128 of 100M planted-sphere points from Parquet in 1 GB"""
    with tempfile.TemporaryDirectory() as folder:
        _, peak = _planted_run(folder, 100_000_000, "spread", "--memory", "1GB")
    target("peak GB", peak, at_most=1.5)
