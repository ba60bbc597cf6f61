"""The Delaunay triangulation of points with up to three coordinates, with exact predicates."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from ductda.errors import InputError
from ductda.kernels.job import Floats, Ints, Job

# For kernels: widens a number, and keeps numba from compiling a helper again for each constant.
as_int = cast(Callable[[Any], int], np.int64)

# Beyond this many binary orders of magnitude from 1, the floating-point tests would soon overflow.
_SAFE_EXPONENT = 60
# [axes - 2, slot] -> the other slots, in the order that the slot's vertex completes to a positive
# cell when it comes last.
FACET_SLOTS = np.array(
    [[[1, 2, 3], [2, 0, 3], [0, 1, 3], [0, 0, 0]], [[2, 1, 3], [0, 2, 3], [1, 0, 3], [0, 1, 2]]]
)


class Triangulation(NamedTuple):
    """The triangulations of some groups of points, in one array.

    A row of `cells` has four vertices (a triangle uses three, then 0) and as many links. The link
    at 4 + i leads across the facet opposite vertex i: it is 4 * cell + slot of the vertex opposite
    that facet on its other side. Cells are positively oriented.

    A cell with a vertex of `len(points)` or more is outside the hull. The triangulation of a flat
    group consists of the faces of such cells that have no such vertex.
    """

    points: Floats  # [vertex] -> two or three coordinates; vertices are distinct
    rows: Ints  # [vertex] -> the first row of the input at that place
    first: Ints  # [row] -> the first row of its group that equals it
    cells: Ints


def triangulate(job: Job, points: Floats, bounds: Ints) -> Triangulation:
    """Group i is the rows from `bounds[i]` to `bounds[i + 1]`. Call it in one of the job's threads.

    Columns that never change are dropped, or added, to leave two where that is enough.
    """
    # Imported here because numba is slow to import.
    from ductda.kernels.delaunay.curve import along_curve
    from ductda.kernels.delaunay.insertion import insert_all

    points = _varying_columns(job, points)
    rows, first = along_curve(job, points, bounds)
    count, axes = len(rows), points.shape[1]
    # `rows` is not sorted, but it is partitioned at each group's first row.
    vertex_bounds = np.searchsorted(rows, bounds.astype(rows.dtype))
    placed = job.empty((count + axes * (len(bounds) - 1), axes), np.float64)
    vertices = np.take(points, rows, axis=0, out=placed[:count], mode="clip")
    del points
    shift = _helpful_shift(vertices)
    if shift:
        np.ldexp(vertices, shift, out=vertices)
    cells = insert_all(job, placed, vertex_bounds)
    if shift:
        np.ldexp(vertices, -shift, out=vertices)
    return Triangulation(vertices, rows, first, cells)


def _varying_columns(job: Job, points: Floats) -> Floats:
    if points.shape[1] > 3:
        raise InputError(
            f"an alpha complex needs at most 3 coordinates, and the points have {points.shape[1]}"
        )
    widths = [float(x.max()) - float(x.min()) if len(x) else 0.0 for x in points.T]
    if not math.isfinite(2 * math.hypot(*widths)):
        raise InputError("the coordinates, and the distances between points, must be finite")
    varying = np.flatnonzero(widths)
    kept = job.empty((len(points), max(2, len(varying))), np.float64)
    kept[:, len(varying) :] = 0
    for place, column in enumerate(varying):
        kept[:, place] = points[:, column]
    return kept


def _helpful_shift(points: Floats) -> int:
    """The power of two that brings typical coordinates near 1, if it is needed and is exact."""
    sample = np.sort(np.abs(points[:: len(points) // 64 + 1]).max(axis=1))
    shift = -math.frexp(sample[len(sample) // 2])[1] if len(sample) else 0
    if abs(shift) < _SAFE_EXPONENT:
        return 0
    with np.errstate(all="ignore"):
        exact = np.array_equal(np.ldexp(np.ldexp(points, shift), -shift), points)
    return shift if exact else 0
