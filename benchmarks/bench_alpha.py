"""Whole barcodes in 2-D and 3-D, from a NumPy array to the bars.

Beside GUDHI, the answer is the total length of the finite bars in each dimension, to five digits.
GeoPH's Delaunay-Rips filtration has other loops and voids, so only dimension 0 must agree with it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.harness import Measured, Side, compare, gudhi_python, needs, target
from benchmarks.workloads import torus_surface

Work = Callable[[], list[str]]
_GROUPS = 1000


def _points(shape: str, count: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    if shape == "lattice":
        return np.indices((round(count ** (1 / 3)),) * 3, float).reshape(3, -1).T.copy()
    if shape == "surface":
        return torus_surface(rng, count) + rng.normal(0, 0.01, (count, 3))
    return rng.random((count, {"square": 2, "cube": 3}[shape]))


def _answer(diagrams: Sequence[np.ndarray]) -> list[str]:
    lengths = [np.diff(np.reshape(bars, (-1, 2))) for bars in diagrams]
    return [f"{each[np.isfinite(each)].sum():.5g}" for each in lengths]


def _table_answer(table, dimensions: int) -> list[str]:
    dim, birth, death = (table[name].to_numpy() for name in ("dim", "birth", "death"))
    return [
        f"{np.sum(death - birth, where=(dim == d) & (death < np.inf)):.5g}"
        for d in range(dimensions)
    ]


def ductda_alpha(shape: str, count: int, compared: int) -> Work:
    import ductda

    points = _points(shape, count)
    ductda.barcode(points[:: count // 50 + 1], complex="alpha", homology=2)  # Loads the kernels.
    return lambda: _table_answer(ductda.barcode(points, complex="alpha", homology=2), compared)


def ductda_alpha_groups(count: int) -> Work:
    import pyarrow as pa

    import ductda

    columns = [np.arange(count) // (count // _GROUPS), *_points("square", count).T]
    table, options = pa.table(columns, ["cloud", *"xy"]), {"complex": "alpha", "homology": 2}
    ductda.barcode(table[:2000], by="cloud", **options)  # Loads the kernels.
    return lambda: _table_answer(ductda.barcode(table, by="cloud", **options), 2)


def geoph_delaunay_rips(shape: str, count: int) -> Work:
    import geoph

    points = _points(shape, count)
    return lambda: _answer(geoph.delaunayRipsPersistenceDiagram(points)[:1])


def gudhi_alpha(shape: str, count: int, groups: int) -> Work:
    import gudhi

    clouds = np.split(_points(shape, count), groups)

    def diagrams(points: np.ndarray) -> list[np.ndarray]:
        tree = gudhi.AlphaComplex(points=points).create_simplex_tree()
        tree.compute_persistence(homology_coeff_field=2)
        squares = map(tree.persistence_intervals_in_dimension, range(points.shape[1]))
        return [2 * np.sqrt(bars).reshape(-1, 2) for bars in squares]

    return lambda: _answer(list(map(np.concatenate, zip(*map(diagrams, clouds), strict=True))))


def _beside_geoph(shape: str, count: int, at_most: float) -> Measured:
    needs("geoph")
    sides = Side(ductda_alpha, shape, count, 1), Side(geoph_delaunay_rips, shape, count)
    return compare(*sides, at_most=at_most, rounds=1, repeats=2)[0]


def _beside_gudhi(ours: Side, shape: str, count: int, groups: int, at_most: float) -> None:
    peer = Side(gudhi_alpha, shape, count, groups, python=gudhi_python())
    compare(ours, peer, at_most=at_most, rounds=1, repeats=1)


def case_cube() -> None:
    """every bar of 200k uniform points in 3-D"""
    _beside_geoph("cube", 200_000, 0.7)


def case_million() -> None:
    """every bar of 1M uniform points in 3-D"""
    target("peak GB", _beside_geoph("cube", 1_000_000, 0.6).peak_gb, at_most=2)


def case_square() -> None:
    """every bar of 1M uniform points in 2-D"""
    _beside_geoph("square", 1_000_000, 1.0)


def case_surface() -> None:
    """every bar of 200k points near a torus"""
    _beside_gudhi(Side(ductda_alpha, "surface", 200_000, 3), "surface", 200_000, 1, 0.15)


def case_lattice() -> None:
    """every bar of a lattice of 60 x 60 x 60 points"""
    _beside_gudhi(Side(ductda_alpha, "lattice", 60**3, 3), "lattice", 60**3, 1, 0.15)


def case_groups() -> None:
    """every bar of 1,000 groups of 1,000 points in 2-D"""
    _beside_gudhi(Side(ductda_alpha_groups, 1_000_000), "square", 1_000_000, _GROUPS, 0.33)
