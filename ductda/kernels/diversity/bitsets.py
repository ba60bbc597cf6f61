"""Farthest-first for sets that are stored as bits, where a distance costs less than a bound.

A point's distance to the centres only falls, so an old value is an upper bound. Each round sets a
level. All threads then measure the points above it until each falls below or is up to date, and
centres are taken from those that are left, for as long as any stays above.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.diversity.stopping import TraversalState, is_done
from ductda.kernels.jit import VECTOR_WORDS, inline, kernel, poll, prefetch, shared_bits
from ductda.kernels.job import Flags, Floats, Ints, Job

_TAKEN = -1.0
# A round should leave about so many points above its level, since one thread follows them.
_LEFT = 256
_TASK_POINTS = 2048
_MARGIN = 1 + 1e-15


class Bits(NamedTuple):
    words: NDArray[np.uint64]
    sizes: Floats


class Bounds(NamedTuple):
    distances: Floats
    seen: Ints
    """How many centres each distance accounts for."""


def traverse(job: Job, points: Floats, state: TraversalState) -> int:
    count, sets = len(points), _as_bits(job, points)
    # By rank, so that they lie together in the cache.
    centres = Bits(
        job.empty((len(state.order), sets.words.shape[1]), np.uint64), np.empty(len(state.order))
    )
    bounds = Bounds(np.full(count, math.inf), job.full(count, 0, np.int64))
    taken = _take_forced(sets, centres, bounds, state)
    woken = 4 * _LEFT
    while taken < count:
        sample = bounds.distances[:: (step := 1 + woken // 64)]
        place = max(0, len(sample) - 1 - woken // step)
        level = max(0.0, float(np.partition(sample, place)[place]))
        above = np.flatnonzero(bounds.distances >= level)
        lower = partial(_lower_all, sets, centres, bounds, taken, level, state.stop)
        job.map(lower, np.array_split(above, min(1 + len(above) // _TASK_POINTS, 4 * job.threads)))
        above = above[bounds.distances[above] >= level]
        woken = min(count, 2 * woken) if len(above) < _LEFT else max(_LEFT, woken // 2)
        taken, has_ended = _take_above(sets, centres, bounds, state, above, taken, level)
        if has_ended:
            return taken
    state.distances[taken] = 0.0
    return taken


def _as_bits(job: Job, points: Floats) -> Bits:
    """Without the gaps that words of 48 bits have as DOUBLEs, and padded to whole vectors."""
    used = 48 * (points.shape[1] - 2) + max(1, int(points[:, -1].max()).bit_length())
    words = job.empty((len(points), -(-used // (64 * VECTOR_WORDS)) * VECTOR_WORDS), np.uint64)
    starts = range(0, len(points), 8 * _TASK_POINTS)
    job.map(partial(_close_gaps, points, words.view(np.uint16)), starts)
    return Bits(words, points[:, 0].copy())


@kernel
def _close_gaps(points: Floats, quarters: NDArray[np.uint16], start: int) -> None:
    for point in range(start, min(start + 8 * _TASK_POINTS, len(points))):
        words, row = points[point, 1:], quarters[point]
        for at in range(len(row)):
            row[at] = np.int64(words[at // 3]) >> 16 * (at % 3) if at < 3 * len(words) else 0


@kernel
def _take_forced(sets: Bits, centres: Bits, bounds: Bounds, state: TraversalState) -> int:
    for rank in range(state.forced):
        poll(state.stop)
        state.distances[rank] = _lowered(sets, centres, bounds, state.order[rank], rank, 0.0)
        _take(sets, centres, bounds, state.order[rank], rank)
    return state.forced


@kernel
def _lower_all(
    sets: Bits, centres: Bits, bounds: Bounds, taken: int, level: float, stop: Flags, points: Ints
) -> None:
    for at in range(len(points)):
        poll(stop)
        ahead = sets.words[points[min(at + 4, len(points) - 1)]]
        for word in range(0, len(ahead), 8):
            prefetch(ahead, word)
        _lowered(sets, centres, bounds, points[at], taken, level)


@kernel
def _take_above(
    sets: Bits,
    centres: Bits,
    bounds: Bounds,
    state: TraversalState,
    points: Ints,
    taken: int,
    level: float,
) -> tuple[int, bool]:
    """`points` ascend. Returns the number of centres, and whether that is the end."""
    left = len(points)
    while True:
        poll(state.stop)
        kept, best, farthest = 0, 0, _TAKEN
        for point in points[:left]:
            found = _lowered(sets, centres, bounds, point, taken, level)
            points[kept] = point
            kept += found >= level
            if found > farthest:
                best, farthest = point, found
        if not kept or is_done(state, taken, farthest):
            return taken, kept > 0
        state.order[taken] = best
        _take(sets, centres, bounds, best, taken)
        taken, left = taken + 1, kept


@inline
def _take(sets: Bits, centres: Bits, bounds: Bounds, point: int, rank: int) -> None:
    bounds.distances[point], centres.sizes[rank] = _TAKEN, sets.sizes[point]
    for at in range(sets.words.shape[1]):
        centres.words[rank, at] = sets.words[point, at]


@inline
def _lowered(
    sets: Bits, centres: Bits, bounds: Bounds, point: int, taken: int, level: float
) -> float:
    """A point's bound once it is below `level`, or accounts for all the centres."""
    words, size = sets.words[point], sets.sizes[point]
    bound, seen = bounds.distances[point], bounds.seen[point]
    while seen < taken and bound >= level:
        shared, other = 0, centres.words[seen]
        for at in range(len(words) // VECTOR_WORDS):
            shared += shared_bits(words, other, at * VECTOR_WORDS)
        either = size + centres.sizes[seen] - shared
        if not either - shared > bound * _MARGIN * either:  # Spares most divisions.
            bound = min(bound, (either - shared) / max(either, 1.0))
        seen += 1
    bounds.distances[point], bounds.seen[point] = bound, seen
    return float(bound)
