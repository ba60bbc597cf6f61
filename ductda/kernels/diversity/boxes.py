"""Farthest-first in few dimensions: a new centre updates only the buckets of points near it.

The buckets are the leaves of a k-d tree. Node `i` has the children `2i` and `2i + 1`.
"""

import math
from typing import NamedTuple

import numpy as np

from ductda.kernels.distances import add_axis, axis_gap, root
from ductda.kernels.diversity.stopping import TraversalState, is_done
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_BUCKET = 64
_SAMPLE = 15
# The distance of a point that has been taken, so that even a copy of it counts as farther.
_TAKEN = -1.0


class Tree(NamedTuple):
    axes: Floats
    """One row for each axis; the points in the order of the buckets."""
    source: Ints
    """Where each point was in the input."""
    spans: Ints
    lows: Floats
    highs: Floats
    """With `spans` and `lows`: each node's points, and their box."""
    nearest: Floats
    """From each point to the centres, before the root is taken."""
    farthest: Floats
    holder: Ints
    """With `farthest`: the greatest `nearest` in each node, and the point that has it."""
    work: Floats


def traverse(job: Job, points: Floats, norm: int, periods: Floats, state: TraversalState) -> int:
    count, width = points.shape
    nodes = 2 << (count // _BUCKET).bit_length()
    tree = Tree(
        job.empty((width, count), np.float64),
        np.arange(count),
        job.empty((nodes, 2), np.int64),
        job.empty((nodes, width), np.float64),
        job.empty((nodes, width), np.float64),
        job.empty(count, np.float64),
        np.full(nodes, math.inf),
        job.empty(nodes, np.int64),
        job.empty(count + _SAMPLE, np.float64),
    )
    tree.axes[:] = points.T
    tree.nearest.fill(math.inf)
    tree.spans[1] = 0, count
    _build(tree, state.stop)
    position = job.empty(count, np.int64)
    position[tree.source] = np.arange(count)
    return _traverse(tree, norm, periods, state, position, job.empty(nodes, np.int64))


@kernel
def _build(tree: Tree, stop: Flags) -> None:
    leaves = len(tree.spans) // 2
    for node in range(1, leaves):
        poll(stop)
        start, end = tree.spans[node, 0], tree.spans[node, 1]
        middle = _split(tree, start, end) if end - start > 1 else start
        tree.spans[2 * node, 0], tree.spans[2 * node, 1] = start, middle
        tree.spans[2 * node + 1, 0], tree.spans[2 * node + 1, 1] = middle, end
    for node in range(2 * leaves - 1, 0, -1):
        for axis in range(len(tree.axes)):
            low, high = math.inf, -math.inf
            if node < leaves:
                low = min(tree.lows[2 * node, axis], tree.lows[2 * node + 1, axis])
                high = max(tree.highs[2 * node, axis], tree.highs[2 * node + 1, axis])
            else:
                for i in range(tree.spans[node, 0], tree.spans[node, 1]):
                    low, high = min(low, tree.axes[axis, i]), max(high, tree.axes[axis, i])
            tree.lows[node, axis], tree.highs[node, axis] = low, high
        if tree.spans[node, 0] == tree.spans[node, 1]:
            tree.farthest[node] = _TAKEN
        tree.holder[node] = 0


@helper
def _split(tree: Tree, start: int, end: int) -> int:
    """Splits the points at the median of a sample, along the axis where that is widest."""
    sample, widest, along, pivot = tree.work, -1.0, 0, 0.0
    for axis in range(len(tree.axes)):
        for i in range(_SAMPLE):
            value, slot = tree.axes[axis, start + (end - start) * i // _SAMPLE], i
            while slot and sample[slot - 1] > value:
                sample[slot] = sample[slot - 1]
                slot -= 1
            sample[slot] = value
        if sample[_SAMPLE - 1] - sample[0] > widest:
            widest, along, pivot = sample[_SAMPLE - 1] - sample[0], axis, sample[_SAMPLE // 2]
    keys = tree.axes[along, start:end]
    for axis in range(len(tree.axes)):
        if axis != along:
            _gather_lesser(tree.axes[axis, start:end], keys, pivot)
    _gather_lesser(tree.source[start:end], keys, pivot)
    middle = _gather_lesser(keys, keys, pivot)
    return start + (middle or (end - start) // 2)


@inline
def _gather_lesser(values: Floats | Ints, keys: Floats, pivot: float) -> int:
    """Moves the values with keys below the pivot to the front, without an unpredictable branch."""
    lesser = np.uint64(0)
    for i in range(len(keys)):
        is_lesser = keys[i] < pivot
        values[i], values[lesser] = values[lesser], values[i]
        lesser += np.uint64(is_lesser)
    return np.int64(lesser)  # type: ignore[return-value]


@kernel
def _traverse(
    tree: Tree, norm: int, periods: Floats, state: TraversalState, position: Ints, visited: Ints
) -> int:
    leaves, taken = len(tree.spans) // 2, 0
    while not is_done(state, taken, root(tree.farthest[1], norm)):
        if taken >= state.forced:
            state.order[taken] = tree.holder[1]
        centre = position[state.order[taken]]
        if taken < state.forced:
            state.distances[taken] = root(tree.nearest[centre], norm)
        tree.nearest[centre] = _TAKEN
        taken += 1
        visited[0], seen, queued = 1, 0, 1
        while seen < queued:
            node = visited[seen]
            seen += 1
            if node >= leaves:
                _update_bucket(tree, norm, periods, node, centre)
                continue
            for child in range(2 * node, 2 * node + 2):
                if _is_affected(tree, norm, periods, child, centre):
                    visited[queued] = child
                    queued += 1
        for i in range(queued - 1, -1, -1):
            node = visited[i]
            if node < leaves:
                left, right = 2 * node, 2 * node + 1
                is_tied = tree.farthest[left] == tree.farthest[right]
                if tree.farthest[left] > tree.farthest[right] or (
                    is_tied and tree.holder[left] < tree.holder[right]
                ):
                    right = left
                tree.farthest[node], tree.holder[node] = tree.farthest[right], tree.holder[right]
    return taken


@inline
def _is_affected(tree: Tree, norm: int, periods: Floats, node: int, centre: int) -> bool:
    if tree.spans[node, 0] <= centre < tree.spans[node, 1]:
        return True
    total = 0.0
    for axis in range(len(tree.axes)):
        below = tree.lows[node, axis] - tree.axes[axis, centre]
        above = tree.axes[axis, centre] - tree.highs[node, axis]
        gap = min(max(below, above), periods[axis] + min(below, above))
        total = add_axis(total, max(gap, 0.0), norm)
    return bool(total < tree.farthest[node])


@inline
def _update_bucket(tree: Tree, norm: int, periods: Floats, node: int, centre: int) -> None:
    start, end = tree.spans[node, 0], tree.spans[node, 1]
    totals, nearest, source = tree.work, tree.nearest[start:end], tree.source[start:end]
    for i in range(end - start):
        totals[i] = 0.0
    for axis in range(len(tree.axes)):
        values, at, period = tree.axes[axis, start:end], tree.axes[axis, centre], periods[axis]
        for i in range(end - start):
            totals[i] = add_axis(totals[i], axis_gap(values[i], at, period), norm)
    for i in range(end - start):
        nearest[i] = min(nearest[i], totals[i])
    farthest, holder = _TAKEN, 0
    for i in range(end - start):
        if nearest[i] >= farthest and (nearest[i] > farthest or source[i] < holder):
            farthest, holder = nearest[i], source[i]
    tree.farthest[node], tree.holder[node] = farthest, holder
