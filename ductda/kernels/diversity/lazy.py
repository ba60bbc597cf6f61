"""Farthest-first in many dimensions, where no box is far from anything.

A point's distance to the centres only falls, so an old value is an upper bound. Only the point with
the greatest bound is brought up to date, and only until another has a greater one. The triangle
inequality then spares most of the remaining distances: by way of the first few centres, and by way
of copies of the points that are rounded to one byte a coordinate.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.diversity.cloud import LOOKUP, SQUARES
from ductda.kernels.diversity.norms import Plan, any_wraps, distance, is_done
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.runtime import Floats, Ints, Job

_PIVOTS = 6
_SAMPLE = 1000
_MARGIN = 1 + 1e-9
# With more, a product of two rough points might not fit in 32 bits.
_MOST_ROUGH_AXES = 2**17


class Queue(NamedTuple):
    """The points not yet taken, in a heap by their bounds."""

    bounds: Floats
    points: Ints
    seen: Ints
    """By point: how many centres its bound allows for."""
    to_pivots: Floats
    """By point."""


class Rough(NamedTuple):
    """The points moved to a grid of 255 steps a side; no columns unless the norm is Euclidean."""

    points: NDArray[np.int8]
    squares: Floats
    """Their squared lengths."""
    errors: Floats
    """How far each has moved. As `squares`, in steps."""
    step: float


def traverse(job: Job, points: Floats, norm: int, periods: Floats, plan: Plan) -> int:
    free = np.delete(np.arange(len(points)), plan.order[: plan.forced])
    # A matrix need not obey the triangle inequality.
    to_pivots = job.empty((len(points), 0 if norm == LOOKUP else _PIVOTS), np.float64)
    queue = Queue(np.full(len(free), math.inf), free, job.full(len(points), 0, np.int64), to_pivots)
    is_euclidean = norm == SQUARES and np.isinf(periods).all()
    is_euclidean &= points.shape[1] <= _MOST_ROUGH_AXES
    rough = _roughened(job, points if is_euclidean else np.empty((len(points), 0)))
    return _traverse(points, norm, periods, plan, queue, rough)


def _roughened(job: Job, points: Floats) -> Rough:
    # A sample sets the grid. A point outside it only moves farther.
    sample = points[:: len(points) // _SAMPLE + 1]
    middle = sample.mean(axis=0)
    step = np.abs(sample - middle).max(initial=1e-20 * np.abs(sample).max(initial=1e-20)) / 127
    squares, errors = np.empty((2, len(points)))
    rough = Rough(job.empty(points.shape, np.int8), squares, errors, float(step))
    _round(points, middle, rough)
    return rough


@kernel
def _round(points: Floats, middle: Floats, rough: Rough) -> None:
    for point in range(len(points)):
        error = 0.0
        for axis in range(points.shape[1]):
            steps = (points[point, axis] - middle[axis]) / rough.step
            rough.points[point, axis] = rounded = np.rint(min(max(steps, -127.0), 127.0))
            error += (steps - rounded) ** 2
        rough.squares[point] = _product(rough.points, point, point)
        rough.errors[point] = math.sqrt(error) * _MARGIN + 1e-6


@kernel
def _traverse(
    points: Floats, norm: int, periods: Floats, plan: Plan, queue: Queue, rough: Rough
) -> int:
    wraps, size, taken = any_wraps(periods), len(queue.points), 0
    pivots = queue.to_pivots.shape[1]
    while True:
        poll(plan.stop)
        is_forced = taken < plan.forced
        if not (is_forced or size):
            plan.reach[taken] = 0.0
            return taken
        point, bound, rival = queue.points[0] if size else 0, math.inf, -1.0
        if is_forced:
            point = plan.order[taken]
        else:
            bound = queue.bounds[0]
            for child in range(1, min(3, size)):
                rival = max(rival, queue.bounds[child])
        was_current = queue.seen[point] == taken
        for rank in range(queue.seen[point], min(pivots, taken)):
            found = distance(points, norm, periods, wraps, point, plan.order[rank])
            queue.to_pivots[point, rank], bound = found, min(bound, found)
            queue.seen[point] += 1
        while queue.seen[point] < taken and bound >= rival:
            centre = plan.order[queue.seen[point]]
            queue.seen[point] += 1
            if not _is_beyond(queue.to_pivots, rough, point, centre, bound):
                bound = min(bound, distance(points, norm, periods, wraps, point, centre))
        if not (is_forced or was_current):
            _sink(queue, size, point, bound)
        elif is_done(plan, taken, bound):
            return taken
        else:
            plan.order[taken] = point
            taken += 1
            if not is_forced:
                size -= 1
                _sink(queue, size, queue.points[size], queue.bounds[size])


@inline
def _is_beyond(to_pivots: Floats, rough: Rough, point: int, centre: int, bound: float) -> bool:
    for pivot in range(to_pivots.shape[1]):
        a, b = to_pivots[point, pivot], to_pivots[centre, pivot]
        if abs(a - b) - 1e-12 * a > bound:
            return True
    apart = rough.squares[point] + rough.squares[centre] - 2 * _product(rough.points, point, centre)
    least = bound / rough.step * _MARGIN + rough.errors[point] + rough.errors[centre]
    return bool(apart > least * least)


@inline
def _product(rows: NDArray[np.int8], a: int, b: int) -> np.int32:
    total = np.int32(0)
    for axis in range(rows.shape[1]):
        total = np.int32(total + np.int32(rows[a, axis]) * np.int32(rows[b, axis]))
    return total


@helper
def _sink(queue: Queue, size: int, point: int, bound: float) -> None:
    """Puts a point in place of the heap's top."""
    slot = 0
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        if child + 1 < size and _precedes(
            queue, child + 1, queue.points[child], queue.bounds[child]
        ):
            child += 1
        if not _precedes(queue, child, point, bound):
            break
        queue.points[slot], queue.bounds[slot] = queue.points[child], queue.bounds[child]
        slot = child
    queue.points[slot], queue.bounds[slot] = point, bound


@inline
def _precedes(queue: Queue, slot: int, point: int, bound: float) -> bool:
    return bool(
        queue.bounds[slot] > bound or (queue.bounds[slot] == bound and queue.points[slot] < point)
    )
