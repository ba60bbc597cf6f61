"""The compiled distances that all kernels share. Importing this module imports numba.

Haversine, angular and cosine distances grow with the Euclidean distance between unit vectors, so
kernels need only the norms below and Jaccard's distance.
`periods` is infinite for an axis that does not wrap; on one that does, coordinates lie between 0
and the period.
"""

import math

import numba
import numpy as np
from numpy.typing import NDArray

from ductda.kernels.jit import inline, kernel, poll, popcount
from ductda.kernels.job import Flags, Floats, Ints

EUCLIDEAN, MANHATTAN, CHEBYSHEV, MATRIX, HYPOT, JACCARD = range(6)
"""With MATRIX, the points are rows of a distance matrix. HYPOT is Euclidean without overflow."""
NORMS = {"euclidean": EUCLIDEAN, "manhattan": MANHATTAN, "chebyshev": CHEBYSHEV, "matrix": MATRIX}
NORMS["jaccard"] = JACCARD


@inline
def axis_gap(a: float, b: float, period: float) -> float:
    gap = abs(a - b)
    return min(gap, period - gap)


@inline
def add_axis(total: float, gap: float, norm: int) -> float:
    """Adds one axis to a running total, which `root` turns into the distance."""
    if norm == EUCLIDEAN:
        return total + gap * gap
    return total + gap if norm == MANHATTAN else max(total, gap)


@inline
def root(total: float, norm: int) -> float:
    return math.sqrt(total) if norm == EUCLIDEAN and total > 0 else total


@inline
def jaccard(a: Floats, b: Floats) -> float:
    """Between sets as io/sets.py packs them: a size, then words of bits or negative numbers."""
    shared = 0
    if a[1] >= 0 and b[1] >= 0:
        ours, theirs = a[1:], b[1:]
        for at in range(len(ours)):
            shared += popcount(np.int64(ours[at]) & np.int64(theirs[at]))
    else:
        i = j = 1
        while i < len(a) and j < len(b) and a[i] < 0 and b[j] < 0:
            one, other = a[i], b[j]
            shared, i, j = shared + (one == other), i + (one <= other), j + (other <= one)
    either = a[0] + b[0] - shared
    return float((either - shared) / max(either, 1.0))


@kernel
def mark_near_sets(sets: Floats, others: Floats, reach: float, out: NDArray[np.bool_]) -> None:
    for i in range(len(sets)):
        for j in range(len(others)):
            a, b = sets[i], others[j]
            are_alike_in_size = abs(a[0] - b[0]) / max(a[0], b[0], 1.0) <= reach
            out[i, j] = are_alike_in_size and jaccard(a, b) <= reach


# The compiler may reorder the sum, so that it can use vector instructions.
@numba.njit(fastmath={"reassoc", "contract"}, forceinline=True, no_cpython_wrapper=True, _nrt=False)  # type: ignore[untyped-decorator]
def distance(
    points: Floats, a: int, others: Floats, b: int, norm: int, periods: Floats, wraps: bool
) -> float:
    """From `points[a]` to `others[b]`. `wraps` says whether any period is finite."""
    total = 0.0
    if norm == EUCLIDEAN and not wraps:
        for axis in range(points.shape[1]):
            gap = points[a, axis] - others[b, axis]
            total += gap * gap
        return math.sqrt(total)
    if norm == MATRIX:
        return float(points[a, b])
    if norm == JACCARD:
        return jaccard(points[a], others[b])
    for axis in range(points.shape[1]):
        gap = abs(points[a, axis] - others[b, axis])
        if wraps:
            gap = axis_gap(points[a, axis], others[b, axis], periods[axis])
        total = math.hypot(total, gap) if norm == HYPOT else add_axis(total, gap, norm)
    return root(total, norm)


@kernel
def fill_distances(
    points: Floats,
    rows: Ints,
    columns: Ints,
    norm: int,
    periods: Floats,
    wraps: bool,
    out: Floats,
    stop: Flags,
) -> None:
    for i in range(len(rows)):
        poll(stop)
        for j in range(len(columns)):
            out[i, j] = distance(points, rows[i], points, columns[j], norm, periods, wraps)


@kernel
def obeys_triangles(matrix: Floats, stop: Flags) -> bool:
    """Whether the triangle inequality holds, up to rounding."""
    for a in range(len(matrix)):
        poll(stop)
        for b in range(a):
            shorter, direct = 0, matrix[a, b] * (1 - 1e-12)
            for via in range(len(matrix)):
                shorter += matrix[a, via] + matrix[b, via] < direct
            if shorter:
                return False
    return True
