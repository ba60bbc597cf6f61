"""Compiled distances, and the rule by which both farthest-first kernels stop."""

import math
from typing import NamedTuple

import numba

from ductda.kernels.diversity.cloud import LOOKUP, SQUARES, SUM
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.runtime import Flags, Floats, Ints

TAKEN = -1.0
"""Stands for the distance of a point that has been taken, so that it loses even to a duplicate."""


class Plan(NamedTuple):
    order: Ints
    reach: Floats
    """The distance at which each point was taken, and then that of the next."""
    forced: int
    """How many of `order` are given."""
    floor: float
    least: int
    share: float
    stop: Flags


@inline
def is_done(plan: Plan, taken: int, farthest: float) -> bool:
    """Notes the distance of the next point, and says whether to stop before it."""
    poll(plan.stop)
    plan.reach[taken] = max(farthest, 0.0)
    if taken < plan.forced:
        return False
    if taken == len(plan.order) or farthest < plan.floor:
        return True
    return bool(1 < plan.least <= taken and farthest <= plan.share * plan.reach[plan.least - 1])


@inline
def add_axis(total: float, gap: float, norm: int) -> float:
    if norm == SQUARES:
        return total + gap * gap
    return total + gap if norm == SUM else max(total, gap)


@inline
def root(total: float, norm: int) -> float:
    return math.sqrt(total) if norm == SQUARES and total > 0 else total


# Leave to reorder the sum, so that it runs on vectors.
@numba.njit(fastmath={"reassoc", "contract"}, no_cpython_wrapper=True, _nrt=False)  # type: ignore[untyped-decorator]
def distance(points: Floats, norm: int, periods: Floats, wraps: bool, a: int, b: int) -> float:
    if norm == LOOKUP:
        return float(points[a, b])
    total = 0.0
    if norm == SQUARES and not wraps:
        for axis in range(points.shape[1]):
            gap = points[a, axis] - points[b, axis]
            total += gap * gap
    else:
        for axis in range(points.shape[1]):
            gap = abs(points[a, axis] - points[b, axis])
            total = add_axis(total, min(gap, periods[axis] - gap), norm)
    return root(total, norm)


@inline
def any_wraps(periods: Floats) -> bool:
    least = math.inf
    for axis in range(len(periods)):
        least = min(least, periods[axis])
    return least < math.inf


@kernel
def fill_distances(
    points: Floats, norm: int, periods: Floats, rows: Ints, columns: Ints, out: Floats, stop: Flags
) -> None:
    wraps = any_wraps(periods)
    for i in range(len(rows)):
        poll(stop)
        for j in range(len(columns)):
            out[i, j] = distance(points, norm, periods, wraps, rows[i], columns[j])


@kernel
def obeys_triangles(matrix: Floats, stop: Flags) -> bool:
    """Whether no way round is shorter than the direct one by more than rounding explains."""
    for a in range(len(matrix)):
        poll(stop)
        for b in range(a):
            shorter, direct = 0, matrix[a, b] * (1 - 1e-12)
            for via in range(len(matrix)):
                shorter += matrix[a, via] + matrix[b, via] < direct
            if shorter:
                return False
    return True
