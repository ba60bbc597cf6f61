"""Barcodes, from a NumPy array to the bars.

ripser.py works in float32 and so loses or gains very short bars. The answer that both sides must
agree on is therefore, for each dimension, the number of bars that never die and the total length
of the others, to three digits.
"""

import importlib.util
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness import (
    Side,
    Skipped,
    compare,
    gudhi_python,
    measure,
    needs,
    reference_file,
    same_answer,
    target,
)
from benchmarks.workloads import eps_for, torus_surface, tree_edges, uniform_cube, whole_command

Work = Callable[[], list[str]]
_GROUPS, _GROUP_POINTS = 5000, 100


def _answer(diagrams: Sequence[np.ndarray]) -> list[str]:
    lengths = [np.diff(np.reshape(bars, (-1, 2)).astype(float)) for bars in diagrams]
    return [f"{np.isinf(each).sum()} + {each[np.isfinite(each)].sum():.3g}" for each in lengths]


def _points(source: int | str) -> np.ndarray:
    """So many points in the cube; those of a shape, such as `ring 5000`; or those of a file."""
    if isinstance(source, int):
        return uniform_cube(source)[0]
    if Path(source).exists():
        return np.loadtxt(source)
    (shape, count), rng = source.split(), np.random.default_rng(0)
    if shape == "torus":
        return torus_surface(rng, int(count))
    normal = rng.normal(size=(int(count), 3))
    if shape == "sphere":
        return normal / np.linalg.norm(normal, axis=1)[:, np.newaxis]
    angle = rng.uniform(0, 2 * np.pi, int(count))
    return np.column_stack([np.cos(angle), np.sin(angle), 0 * angle]) + 0.1 * normal


def ductda_barcode(source: int | str, eps: float | None, homology: int) -> Work:
    import ductda

    points = _points(source)
    ductda.barcode(points[:250], eps, homology)  # Loads the kernels.
    return lambda: _answer(ductda.to_persim(ductda.barcode(points, eps, homology)))


def ripser_sparse(source: int | str, eps: float, homology: int) -> Work:
    from ripser import ripser
    from scipy.sparse import coo_matrix

    points = _points(source)

    def work() -> list[str]:
        pairs, distances = tree_edges(points, eps)
        matrix = coo_matrix((distances, pairs.T), shape=(len(points), len(points))).tocsr()
        return _answer(ripser(matrix, homology, eps, distance_matrix=True)["dgms"])

    return work


def redzed(source: int | str, eps: float | None, homology: int) -> Work:
    from redzed_tda import rips
    from scipy.spatial.distance import pdist

    points = _points(source)
    return lambda: _answer(rips(pdist(points), homology, eps or np.inf))


def perseus(source: int | str, eps: float | None, homology: int) -> Work:
    from perseus import rips

    points = _points(source)

    def work() -> list[str]:
        # Over Z/2 alone, as ours is. Its default, which covers every field, takes longer.
        found = rips(points=points, maxdim=homology, threshold=eps, coeff=2, classify=False)
        return _answer([found["barcode"][dim] for dim in range(homology + 1)])

    return work


def gudhi_collapsed(source: str, eps: float, homology: int) -> Work:
    import gudhi

    points = _points(source)

    def work() -> list[str]:
        pairs, distances = tree_edges(points, eps)
        tree = gudhi.SimplexTree()
        tree.insert_batch(np.arange(len(points))[np.newaxis], np.zeros(len(points)))
        tree.insert_batch(pairs.T, distances)
        tree.collapse_edges()
        tree.expansion(homology + 1)
        tree.compute_persistence(homology_coeff_field=2)
        return _answer([tree.persistence_intervals_in_dimension(d) for d in range(homology + 1)])

    return work


def ductda_groups() -> Work:
    import pyarrow as pa

    import ductda

    points = _points(_GROUPS * _GROUP_POINTS)
    table = pa.table([np.arange(len(points)) // _GROUP_POINTS, *points.T], ["cloud", *"xyz"])
    ductda.barcode(table[:500], by="cloud")  # Loads the kernels.
    return lambda: _answer(ductda.to_persim(ductda.barcode(table, by="cloud").drop("cloud")))


def ripser_loop() -> Work:
    from ripser import ripser

    clouds = _points(_GROUPS * _GROUP_POINTS).reshape(_GROUPS, _GROUP_POINTS, 3)

    def work() -> list[str]:
        diagrams = [ripser(cloud)["dgms"] for cloud in clouds]
        return _answer([np.concatenate(bars) for bars in zip(*diagrams, strict=True)])

    return work


def _beside_fastest(
    peers: Sequence[Callable[..., Work]], *arguments: object, at_most: float, repeats: int = 1
) -> None:
    """`repeats` is for the peers, some of which take half a minute."""
    for module, package in (("redzed_tda", "redzed-tda"), ("perseus", "perseus-tda")):
        if not importlib.util.find_spec(module):
            raise Skipped(f"needs {package}, which may build from source: pip install {package}")
    [ours] = measure(Side(ductda_barcode, *arguments), rounds=1, repeats=max(repeats, 3))
    others = measure(*(Side(peer, *arguments) for peer in peers), rounds=1, repeats=repeats)
    for other in others:
        same_answer(ours.answer, other.answer)
    target("time ratio", ours.seconds / min(other.seconds for other in others), at_most=at_most)


def _peak_gb(count: int, *options: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cube.npy"
        np.save(path, _points(count))
        arguments = "barcode", path, *options, "-o", path.with_suffix(".parquet")
        [run] = measure(Side(whole_command, "bars", *arguments), rounds=1, repeats=1)
    return run.peak_gb


def case_sparse() -> None:
    """H1 of 200k uniform points"""
    needs("ripser")
    sides = (Side(side, 200_000, eps_for(200_000), 1) for side in (ductda_barcode, ripser_sparse))
    compare(*sides, at_most=0.4, rounds=1, repeats=2)


def case_million() -> None:
    """H1 of 200k and of 1M uniform points"""
    sides = [Side(ductda_barcode, count, eps_for(count), 1) for count in (200_000, 1_000_000)]
    small, large = measure(*sides, rounds=1, repeats=2)
    target("time for five times the points", large.seconds / small.seconds, at_most=7)
    target("peak GB", large.peak_gb, at_most=2)


def case_clifford() -> None:
    """the Clifford torus, 50k points, to H2"""
    arguments = reference_file("points/clifford_torus_50000.points.txt"), 0.15, 2
    peer = Side(gudhi_collapsed, *arguments, python=gudhi_python())
    compare(Side(ductda_barcode, *arguments), peer, at_most=1.2, rounds=1, repeats=2)


def case_surface() -> None:
    """2,000 points on a torus, to H1 with no eps"""
    _beside_fastest([redzed], "torus 2000", None, 1, at_most=0.7, repeats=3)


def case_ring() -> None:
    """5,000 points on a ring with noise 0.1 in 3-D, to H1 with no eps"""
    _beside_fastest([redzed], "ring 5000", None, 1, at_most=0.5)


def case_cube() -> None:
    """2,000 uniform points, to H1 with no eps"""
    _beside_fastest([redzed, perseus], 2000, None, 1, at_most=1.2, repeats=5)


def case_sphere() -> None:
    """300 points on a sphere, to H2 with no eps"""
    _beside_fastest([redzed, perseus], "sphere 300", None, 2, at_most=1, repeats=3)


def case_larger_sphere() -> None:
    """600 points on a sphere, to H2 with no eps"""
    _beside_fastest([redzed, perseus], "sphere 600", None, 2, at_most=1)


def case_o3() -> None:
    """1,024 orthogonal matrices, to H3"""
    _beside_fastest([perseus], reference_file("points/o3_1024.txt"), 1.8, 3, at_most=2, repeats=9)


def case_dense_memory() -> None:
    """the whole command for H1 of 20,000 uniform points, with no eps and --memory 4GB"""
    target("peak GB", _peak_gb(20_000, "--memory", "4GB"), at_most=4)


def case_groups() -> None:
    """5,000 groups of 100 points, to H1 with no eps"""
    needs("ripser")
    compare(Side(ductda_groups), Side(ripser_loop), at_most=1, rounds=1, repeats=1)


def case_memory() -> None:
    """the whole command for H1 of 1M points, with --memory 1GB"""
    target("peak GB", _peak_gb(10**6, "--eps", eps_for(10**6), "--memory", "1GB"), at_most=1.15)
