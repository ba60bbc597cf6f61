"""Farthest-first in many dimensions, where a k-d tree rules nothing out.

A point's distance to the centres only falls, so an old value is an upper bound. Only the point with
the greatest bound is brought up to date, and only until another has a greater one. The triangle
inequality then spares most of the remaining distances: by way of the first few centres, and by way
of copies of the points that are rounded to one byte a coordinate.

Every few steps, all threads sweep the bounds that the next steps are likely to need.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.distances import EUCLIDEAN, MATRIX, distance
from ductda.kernels.diversity.stopping import TraversalState, is_done
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Floats, Ints, Job

_PIVOTS = 6
_SAMPLE = 1000
# The usual steps between sweeps, and the points of one task.
_STRETCH, _BLOCK = 32, 8192
_MARGIN = 1 + 1e-9
# With more, a product of two grid points might not fit in 32 bits.
_MOST_GRID_AXES = 2**17


class Queue(NamedTuple):
    """The points not yet taken, in a heap by their bounds."""

    bounds: Floats
    points: Ints
    seen: Ints
    """By point: how many centres its bound accounts for."""
    to_pivots: Floats
    """By point."""


class RoundedPoints(NamedTuple):
    """The points moved to a grid of 255 steps a side; no columns unless the norm is Euclidean."""

    points: NDArray[np.int8]
    squares: Floats
    """Their squared lengths."""
    errors: Floats
    """How far each has moved. As `squares`, in steps."""
    step: float


class PointData(NamedTuple):
    points: Floats
    norm: int
    periods: Floats
    wraps: bool
    grid: RoundedPoints
    grid_centres: RoundedPoints
    """By rank, so that they lie together in the cache."""


def traverse(job: Job, points: Floats, norm: int, periods: Floats, state: TraversalState) -> int:
    free = np.delete(np.arange(len(points)), state.order[: state.forced])
    # A matrix need not obey the triangle inequality.
    to_pivots = job.empty((len(points), 0 if norm == MATRIX else _PIVOTS), np.float64)
    queue = Queue(np.full(len(free), math.inf), free, job.full(len(points), 0, np.int64), to_pivots)
    is_euclidean = norm == EUCLIDEAN and np.isinf(periods).all()
    is_euclidean &= points.shape[1] <= _MOST_GRID_AXES
    grid = _on_grid(job, points if is_euclidean else np.empty((len(points), 0)))
    rows = job.empty((len(state.order), grid.points.shape[1]), np.int8)
    centres = RoundedPoints(rows, np.empty(len(rows)), np.empty(len(rows)), grid.step)
    data = PointData(points, norm, periods, bool(np.isfinite(periods).any()), grid, centres)
    taken, until = 0, state.forced
    while (taken := _traverse(data, state, queue, taken, until)) == until:
        until += max(min(taken, _STRETCH), taken // _STRETCH, 1)
        level = _forecast(
            state.distances[state.forced : taken], min(until, len(state.order)) - taken
        )
        if level > 0 and len(free) > _BLOCK:
            job.map(partial(_sweep, data, state, queue, taken, level), range(0, len(free), _BLOCK))
    return taken


def _forecast(distances: Floats, steps: int) -> float:
    """Guesses the next point's distance after more steps. A wrong guess costs only time."""
    lag = min(_STRETCH, len(distances) - 1) // 2
    if lag < 1:
        return math.inf
    oldest, middle, latest = distances[-1 - 2 * lag :: lag].tolist()
    # Use the gentler slope: a sharp drop between clusters does not continue.
    return float(latest - min(oldest - middle, middle - latest) * steps / lag)


def _on_grid(job: Job, points: Floats) -> RoundedPoints:
    # A sample sets the grid. A point outside it only moves farther.
    sample = points[:: len(points) // _SAMPLE + 1]
    middle = sample.mean(axis=0)
    step = np.abs(sample - middle).max(initial=1e-20 * np.abs(sample).max(initial=1e-20)) / 127
    squares, errors = np.empty((2, len(points)))
    grid = RoundedPoints(job.empty(points.shape, np.int8), squares, errors, float(step))
    job.map(partial(_round, points, middle, grid), range(0, len(points), _BLOCK))
    return grid


@kernel
def _round(points: Floats, middle: Floats, grid: RoundedPoints, start: int) -> None:
    for point in range(start, min(start + _BLOCK, len(points))):
        square = error = 0.0
        for axis in range(points.shape[1]):
            steps = (points[point, axis] - middle[axis]) / grid.step
            grid.points[point, axis] = rounded = np.rint(min(max(steps, -127.0), 127.0))
            error += (steps - rounded) ** 2
            square += rounded * rounded
        grid.squares[point] = square
        grid.errors[point] = math.sqrt(error) * _MARGIN + 1e-6


@kernel
def _traverse(data: PointData, state: TraversalState, queue: Queue, taken: int, until: int) -> int:
    """Takes points until there are `until`, or fewer if `is_done`; returns their number."""
    size = len(queue.points) - max(0, taken - state.forced)
    for slot in range(size // 2 - 1, -1, -1):
        _sink(queue, size, slot, queue.points[slot], queue.bounds[slot])
    while taken < until:
        poll(state.stop)
        is_forced = taken < state.forced
        if not (is_forced or size):
            state.distances[taken] = 0.0
            break
        point, bound, rival = queue.points[0] if size else 0, math.inf, -1.0
        if is_forced:
            point = state.order[taken]
        else:
            bound = queue.bounds[0]
            for child in range(1, min(3, size)):
                rival = max(rival, queue.bounds[child])
        was_current = queue.seen[point] == taken
        bound = _lowered(data, state.order[:taken], queue, point, bound, rival)
        if not (is_forced or was_current):
            _sink(queue, size, 0, point, bound)
        elif is_done(state, taken, bound):
            break
        else:
            state.order[taken] = point
            _note_centre(data, taken, point)
            taken += 1
            if not is_forced:
                size -= 1
                _sink(queue, size, 0, queue.points[size], queue.bounds[size])
    return taken


@kernel
def _sweep(
    data: PointData, state: TraversalState, queue: Queue, taken: int, level: float, start: int
) -> None:
    """Lowers the bounds in one block of the heap, which is then out of order."""
    size = len(queue.points) - (taken - state.forced)
    for slot in range(start, min(start + _BLOCK, size)):
        poll(state.stop)
        point, bound = queue.points[slot], queue.bounds[slot]
        if bound >= level:
            queue.bounds[slot] = _lowered(data, state.order[:taken], queue, point, bound, level)


@inline
def _lowered(
    data: PointData, centres: Ints, queue: Queue, point: int, bound: float, level: float
) -> float:
    """A point's bound once it is below `level`, or accounts for all the centres."""
    points, norm, periods, wraps, grid, grid_centres = data
    seen, per_step = queue.seen[point], _MARGIN / grid.step
    while seen < min(queue.to_pivots.shape[1], len(centres)):
        found = distance(points, point, points, centres[seen], norm, periods, wraps)
        queue.to_pivots[point, seen], bound = found, min(bound, found)
        seen += 1
    while seen < len(centres) and bound >= level:
        product = _product(grid.points, point, grid_centres.points, seen)
        apart = grid.squares[point] + grid_centres.squares[seen] - 2 * product
        least = bound * per_step + grid.errors[point] + grid_centres.errors[seen]
        if apart <= least * least and not _is_beyond(queue, point, centres[seen], bound):
            found = distance(points, point, points, centres[seen], norm, periods, wraps)
            bound = min(bound, found)
        seen += 1
    queue.seen[point] = seen
    return bound


@inline
def _is_beyond(queue: Queue, point: int, centre: int, bound: float) -> bool:
    for pivot in range(queue.to_pivots.shape[1]):
        a, b = queue.to_pivots[point, pivot], queue.to_pivots[centre, pivot]
        if abs(a - b) - 1e-12 * a > bound:
            return True
    return False


@inline
def _product(rows: NDArray[np.int8], a: int, others: NDArray[np.int8], b: int) -> np.int32:
    total = np.int32(0)
    for axis in range(rows.shape[1]):
        total = np.int32(total + np.int32(rows[a, axis]) * np.int32(others[b, axis]))
    return total


@inline
def _note_centre(data: PointData, rank: int, point: int) -> None:
    grid, centres = data.grid, data.grid_centres
    centres.squares[rank], centres.errors[rank] = grid.squares[point], grid.errors[point]
    for axis in range(grid.points.shape[1]):
        centres.points[rank, axis] = grid.points[point, axis]


@helper
def _sink(queue: Queue, size: int, slot: int, point: int, bound: float) -> None:
    """Puts a point in place of the one in `slot`, or as far below as it belongs."""
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        right = child + 1
        if right < size and _precedes(queue, right, queue.points[child], queue.bounds[child]):
            child = right
        if not _precedes(queue, child, point, bound):
            break
        queue.points[slot], queue.bounds[slot] = queue.points[child], queue.bounds[child]
        slot = child
    queue.points[slot], queue.bounds[slot] = point, bound


@inline
def _precedes(queue: Queue, slot: int, point: int, bound: float) -> bool:
    own = queue.bounds[slot]
    return bool(own > bound or (own == bound and queue.points[slot] < point))
