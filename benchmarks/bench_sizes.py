"""Wide tables, long ids and files past a limit, each under a cap on time and memory."""

import gzip
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Side, compare, measure, needs, same_answer, target
from benchmarks.workloads import tree_pairs, whole_command


def _normal(rows: int, columns: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(rows, columns)).round(4)


def write_wide(rows: int, columns: int, path: str) -> Callable[[], None]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    values, names = _normal(rows, columns), [f"gene{at}" for at in range(columns)]
    if path.endswith(".csv"):
        return lambda: np.savetxt(path, values, "%.4f", ",", header=",".join(names), comments="")
    return lambda: pq.write_table(pa.table(list(values.T), names), path)


def _plane(count: int) -> np.ndarray:
    return np.random.default_rng(0).random((count, 2))


def write_long_ids(count: int, length: int, path: str) -> Callable[[], None]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rng = np.random.default_rng(1)
    ids = [rng.bytes(length // 2).hex() for _ in range(count)]
    x, y = _plane(count).T
    return lambda: pq.write_table(pa.table({"id": ids, "x": x, "y": y}), path)


def refusal(path: str) -> Callable[[], list[Any]]:
    """The exit status, and whether the message is short."""

    def work() -> list[Any]:
        command = [sys.executable, "-m", "ductda", "edges", path, "--eps", "1"]
        done = subprocess.run(command, capture_output=True)
        return [done.returncode, len(done.stderr) < 300]

    return work


def long_vector_barcode() -> Callable[[], int]:
    import ductda

    points = _normal(700, 1000)
    return lambda: len(ductda.barcode(points))


def pdist_and_ripser() -> Callable[[], int]:
    from ripser import ripser
    from scipy.spatial.distance import pdist, squareform

    points = _normal(700, 1000)
    return lambda: sum(map(len, ripser(squareform(pdist(points)), distance_matrix=True)["dgms"]))


def many_calls(library: str) -> Callable[[], int]:
    """The answer is the number of bars in all."""
    clouds = np.random.default_rng(0).random((100, 50, 3))
    if library == "ripser":
        from ripser import ripser

        return lambda: sum(len(bars) for cloud in clouds for bars in ripser(cloud)["dgms"])
    import ductda

    return lambda: sum(len(ductda.barcode(cloud)) for cloud in clouds)


def _capped(side: Side, answer: Any, seconds: float, gigabytes: float) -> None:
    [run] = measure(side, rounds=2, repeats=1)
    same_answer(run.answer, answer)
    target("seconds", run.seconds, at_most=seconds)
    target("peak GB", run.peak_gb, at_most=gigabytes)


def _all_edges(name: str, rows: int, columns: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        Side(write_wide, rows, columns, path).run(repeats=1)
        side = Side(whole_command, "simplices", "edges", path, "--eps", 1e6)
        _capped(side, [rows, rows * (rows - 1) // 2], seconds=10, gigabytes=0.6)


def case_wide_csv() -> None:
    """all edges of CSV files of 3 x 5,000, 3 x 50,000 and 200 x 20,000"""
    for rows, columns in ((3, 5000), (3, 50_000), (200, 20_000)):
        _all_edges("wide.csv", rows, columns)


def case_wide_parquet() -> None:
    """all edges of a Parquet file of 200 x 20,000"""
    _all_edges("wide.parquet", 200, 20_000)


def case_wide_profile() -> None:
    """the profile of a Parquet file of 300 x 5,000 in 500 MB"""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "wide.parquet"
        Side(write_wide, 300, 5000, path).run(repeats=1)
        side = Side(whole_command, "rows", "profile", path, "--memory", "500MB")
        _capped(side, 5000, seconds=10, gigabytes=0.65)


def case_long_ids() -> None:
    """the Rips complex of 200,000 points with ids of 2,000 characters, to Parquet in 500 MB"""
    needs("scipy")
    count, eps = 200_000, 0.001
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ids.parquet"
        Side(write_long_ids, count, 2000, path).run(repeats=1)
        options = ["--max-dim", 1, "--memory", "500MB", "-o", path.with_name("rips.parquet")]
        side = Side(whole_command, "simplices", "rips", path, "--eps", eps, *options)
        _capped(side, [count, len(tree_pairs(_plane(count), eps))], seconds=20, gigabytes=0.65)


def case_refusals() -> None:
    """a CSV and a JSON file that unpack to one line of 3.2 GB, and an id of 100 MB"""
    endless = gzip.compress(b"1," * 5_000_000) * 320
    long_id = gzip.compress(b"id,x\n") + gzip.compress(b"a" * 10_000_000) * 10
    contents = {"line.csv.gz": endless, "line.json.gz": endless, "id.csv.gz": long_id}
    with tempfile.TemporaryDirectory() as folder:
        for name, content in contents.items():
            (path := Path(folder) / name).write_bytes(content)
            _capped(Side(refusal, path), [3, True], seconds=5, gigabytes=0.3)


def case_small_calls() -> None:
    """100 calls, each for the barcode of 50 points in a cube, against ripser.py"""
    needs("ripser")
    compare(Side(many_calls, "ductda"), Side(many_calls, "ripser"), at_most=25)


def case_long_vectors() -> None:
    """the barcode of 700 points with 1,000 coordinates"""
    needs("scipy", "ripser")
    ours, peer = measure(Side(long_vector_barcode), Side(pdist_and_ripser))
    # The peer rounds to float32, in which a few of the shortest bars vanish.
    same_answer(abs(ours.answer - peer.answer) <= peer.answer / 100, True)
    target("time ratio", ours.seconds / peer.seconds, at_most=2)
