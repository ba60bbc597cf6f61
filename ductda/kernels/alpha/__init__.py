"""The Delaunay-Čech filtration of points with up to three coordinates, and its barcode.

Its simplices are those of the Delaunay triangulation, and each enters at the diameter of its
smallest enclosing ball. It has the barcode of the whole Čech filtration (Bauer and Edelsbrunner).
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.homology.result import Bars
from ductda.kernels.job import Floats, Ints, Job

Result = TypeVar("Result")

# Groups are triangulated together until they have this many points.
_BATCH_POINTS = 20_000
# The peak for points that fill the plane or a volume, with the result, and the extra for cycles.
_BYTES_PER_POINT = {2: 330, 3: 1450}
_CYCLE_BYTES_PER_POINT = {2: 330, 3: 1000}
_BYTES_PER_GROUP = 1000  # for the cells outside its hull, while its batch is at work
_FIXED_BYTES = 2_000_000


class Barcode(NamedTuple):
    bars: Bars
    coefficients: Ints  # from 1 to field - 1, for each simplex of the cycles in turn


class Simplices(NamedTuple):
    """Those of one dimension, in an order that depends on the input alone."""

    vertices: Ints  # a row of ascending row numbers for each
    values: Floats


def forecast_bytes(count: int, columns: int, *, groups: int = 1, cycles: bool = False) -> int:
    """What a barcode or a listing of so many points takes from a job's budget, at most.

    `cycles` stands for a cycle for every bar. In space, points that lie exactly on a smooth surface
    can take two or three times as much, and points on a few curves without bound.
    """
    axes = max(2, columns)
    each = _BYTES_PER_POINT[axes] + (_CYCLE_BYTES_PER_POINT[axes] if cycles else 0)
    return _FIXED_BYTES + count * each + min(groups, 2 * _BATCH_POINTS) * _BYTES_PER_GROUP


def alpha_barcode(
    job: Job,
    points: Floats,
    bounds: Ints | None = None,
    *,
    eps: float = math.inf,
    homology: int = 2,
    field: int = 2,
    cycles: bool | int = False,
) -> Barcode:
    """The bars in dimensions 0 to `homology`, over Z/`field` for a prime below 2**31.

    Group i is the rows from `bounds[i]` to `bounds[i + 1]`, and vertices are row numbers. A bar
    that outlives `eps` never dies, and one no longer than rounding error is left out. `cycles`
    asks for a cycle for every bar above dimension 0 (True), or for so many of each group's longest.
    """
    # Imported here because numba is slow to import.
    from ductda.kernels.alpha.barcode import Options, batch_barcode

    options = Options(int(homology), int(field), math.inf if cycles is True else int(cycles))

    def of_batch(share: Job, rows: Floats, own: Ints, first: int) -> list[NDArray[Any]]:
        bars, coefficients = batch_barcode(share, rows, own, float(eps), options)
        for vertices in (bars.vertex, bars.cycle_vertices):
            vertices += first
        return [*bars, coefficients]

    *columns, coefficients = _in_batches(job, points, bounds, of_batch)
    return Barcode(Bars(*columns), coefficients)


def alpha_simplices(
    job: Job, points: Floats, bounds: Ints | None = None, *, eps: float = math.inf, max_dim: int = 3
) -> list[Simplices]:
    """The simplices up to `eps`, for each dimension from 1 to `max_dim` that the points can have.

    Every row is a vertex, at 0. One that repeats an earlier row has one edge, of length 0, to the
    first of them.
    """
    from ductda.kernels.alpha.listing import batch_simplices

    def of_batch(share: Job, rows: Floats, own: Ints, first: int) -> list[NDArray[Any]]:
        levels = batch_simplices(share, rows, own, eps, min(max_dim, points.shape[1]))
        for vertices, _ in levels:
            vertices += first
        return [part for level in levels for part in level]

    parts = _in_batches(job, points, bounds, of_batch)
    return list(map(Simplices, parts[::2], parts[1::2]))


def in_runs(bounds: Ints, size: int) -> list[Ints]:
    """The bounds of runs of groups with about `size` points. A larger group is alone."""
    is_large = np.diff(bounds) >= size
    cuts = np.flatnonzero((np.diff(bounds[:-1] // size) > 0) | is_large[1:]) + 1
    return [bounds[a : b + 1].astype(np.int64) for a, b in pairwise([0, *cuts, len(bounds) - 1])]


def _in_batches(
    job: Job,
    points: Floats,
    bounds: Ints | None,
    of_batch: Callable[[Job, Floats, Ints, int], Sequence[NDArray[Any]]],
) -> Sequence[NDArray[Any]]:
    """Run `of_batch` on runs of whole groups, and join each of the arrays that it returns."""
    batches = in_runs(np.array([0, len(points)]) if bounds is None else bounds, _BATCH_POINTS)
    sizes = sorted((int(batch[-1] - batch[0]) for batch in batches), reverse=True)
    # Batches run side by side only as far as the largest fit in memory together.
    needs = np.cumsum([forecast_bytes(size, min(3, points.shape[1])) for size in sizes])
    at_once = int(np.clip(np.searchsorted(needs, job.room), 1, job.threads))

    def run(batch: Ints) -> Sequence[NDArray[Any]]:
        first = int(batch[0])
        return of_batch(job.share(at_once), points[first : batch[-1]], batch - first, first)

    pool = job.share(1)
    pool.threads = at_once
    results = pool.map(run, batches)
    if len(results) == 1:
        return results[0]
    return [
        np.concatenate(p, out=job.empty((sum(map(len, p)), *p[0].shape[1:]), p[0].dtype))
        for p in zip(*results, strict=True)
    ]
