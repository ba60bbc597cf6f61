"""Farthest-first in many dimensions, where no box is far from anything.

A point's distance to the centres only falls, so an old value is an upper bound. Only the point with
the greatest bound is brought up to date, and only until another has a greater one. Distances to the
first few centres spare more work, by the triangle inequality.
"""

import math
from typing import NamedTuple

import numpy as np

from ductda.kernels.diversity.cloud import LOOKUP
from ductda.kernels.diversity.norms import Plan, any_wraps, distance, is_done
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.runtime import Floats, Ints, Job

_PIVOTS = 6


class Queue(NamedTuple):
    """The points not yet taken, in a heap by their bounds."""

    bounds: Floats
    points: Ints
    seen: Ints
    """By point: how many centres its bound allows for."""
    to_pivots: Floats
    """By point."""


def traverse(job: Job, points: Floats, norm: int, periods: Floats, plan: Plan) -> int:
    free = np.delete(np.arange(len(points)), plan.order[: plan.forced])
    # A matrix need not obey the triangle inequality.
    to_pivots = job.empty((len(points), 0 if norm == LOOKUP else _PIVOTS), np.float64)
    queue = Queue(np.full(len(free), math.inf), free, job.full(len(points), 0, np.int64), to_pivots)
    return _traverse(points, norm, periods, plan, queue)


@kernel
def _traverse(points: Floats, norm: int, periods: Floats, plan: Plan, queue: Queue) -> int:
    wraps, size, taken = any_wraps(periods), len(queue.points), 0
    while True:
        is_forced = taken < plan.forced
        point, bound = 0, 0.0
        if is_forced:
            point, bound = plan.order[taken], math.inf
        elif size:
            point, bound = queue.points[0], queue.bounds[0]
        if is_forced or size:
            poll(plan.stop)
            rival = -1.0
            for child in range(1, 1 if is_forced else min(3, size)):
                rival = max(rival, queue.bounds[child])
            was_current = queue.seen[point] == taken
            while queue.seen[point] < taken and (
                bound >= rival or queue.seen[point] < queue.to_pivots.shape[1]
            ):
                rank = queue.seen[point]
                queue.seen[point] += 1
                centre, is_pivot = plan.order[rank], rank < queue.to_pivots.shape[1]
                if is_pivot or not _is_beyond(queue.to_pivots, point, centre, bound):
                    found = distance(points, norm, periods, wraps, point, centre)
                    bound = min(bound, found)
                    if is_pivot:
                        queue.to_pivots[point, rank] = found
            if not (is_forced or was_current):
                _sink(queue, size, point, bound)
                continue
        if is_done(plan, taken, bound):
            return taken
        plan.order[taken] = point
        taken += 1
        if not is_forced:
            size -= 1
            _sink(queue, size, queue.points[size], queue.bounds[size])


@inline
def _is_beyond(to_pivots: Floats, point: int, centre: int, bound: float) -> bool:
    least = 0.0
    for pivot in range(to_pivots.shape[1]):
        a, b = to_pivots[point, pivot], to_pivots[centre, pivot]
        least = max(least, abs(a - b) - 1e-12 * a)
    return least > bound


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
