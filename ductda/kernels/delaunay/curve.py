"""Orders each group along a Hilbert curve, and finds the repeated points.

A run of points is sorted by the boxes of a grid over its own bounds, and a crowded box is a run
again. So far outliers and tight clusters are ordered as well as anything else.
"""

import functools

import numpy as np

from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_FEW = 12  # a run of so many points is left as it is
_MOST_KEY_BITS = 18


def along_curve(job: Job, points: Floats, bounds: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in the curve's order, and for each row the first that equals it."""
    count = len(points)
    order, first = job.empty(count), job.empty(count)
    runs = job.empty((count // _FEW + 2, 2))
    boxes = job.empty(min(count, 1 << _MOST_KEY_BITS) + 1)
    work = job.empty((2, count)), runs, boxes, np.empty((2, 3))
    _sort(points, bounds, _turns(points.shape[1]), order, first, *work, job.stop)
    del work
    distinct = first[order] == order
    return np.compress(distinct, order, out=job.empty(int(distinct.sum()))), first


@functools.cache
def _turns(axes: int) -> Ints:
    """[state * 8 + octant] -> next state * 8 + the octant's place on the curve (Hamilton)."""
    corners = 1 << axes
    table = np.zeros(corners * axes * 8, np.int32)

    def rotated(bits: int, by: int) -> int:
        return (bits << by % axes | bits >> axes - by % axes) % corners

    for entry, direction, place in np.ndindex(corners, axes, corners):
        octant = rotated(place ^ place >> 1, direction + 1) ^ entry
        even, odd = max(0, place - 1) & ~1, (place - 1) | 1
        turn = (odd ^ odd + 1).bit_length() - 1 if place else 0
        next_entry = entry ^ rotated(even ^ even >> 1, direction + 1)
        state = next_entry * axes + (direction + turn + 1) % axes
        table[(entry * axes + direction) * 8 + octant] = state * 8 + place
    return table


@kernel
def _sort(
    points: Floats,
    bounds: Ints,
    turns: Ints,
    order: Ints,
    first: Ints,
    spare: Ints,
    runs: Ints,
    boxes: Ints,
    corners: Floats,
    stop: Flags,
) -> None:
    axes, keys, rows = points.shape[1], spare[0], spare[1]
    for row in range(len(order)):
        order[row] = first[row] = row
    for group in range(len(bounds) - 1):
        runs[0, 0], runs[0, 1], waiting = bounds[group], bounds[group + 1], 1
        while waiting:
            poll(stop)
            waiting -= 1
            begin, end = runs[waiting, 0], runs[waiting, 1]
            if end - begin <= _FEW:
                _find_repeats(points, order[begin:end], first)
                continue
            width = _bound(points, order[begin:end], corners)
            if width == 0:
                for i in range(begin, end):
                    first[order[i]] = order[begin]
                continue
            bits = 1
            while 1 << (bits + 1) * axes < min(end - begin, len(boxes)):
                bits += 1
            for box in range((1 << bits * axes) + 1):
                boxes[box] = 0
            for i in range(begin, end):
                row, spread = order[i], 0
                for axis in range(axes):
                    share = (points[row, axis] - corners[0, axis]) / width
                    spread |= min(int(share * (1 << bits)), (1 << bits) - 1) << 16 * axis
                key = state = 0
                for bit in range(bits - 1, -1, -1):
                    at = spread >> bit
                    turn = turns[state + (at & 1 | at >> 15 & 2 | at >> 30 & 4)]
                    key, state = key << axes | turn & 7, turn & ~7
                keys[i], rows[i] = key, row
                boxes[key + 1] += 1
            boxes[0] = begin
            for box in range(1 << bits * axes):
                boxes[box + 1] += boxes[box]
            for i in range(begin, end):
                order[boxes[keys[i]]] = rows[i]
                boxes[keys[i]] += 1
            for box in range(1 << bits * axes):
                if boxes[box] - begin > _FEW:
                    runs[waiting, 0], runs[waiting, 1] = begin, boxes[box]
                    waiting += 1
                else:
                    _find_repeats(points, order[begin : boxes[box]], first)
                begin = boxes[box]


@helper
def _bound(points: Floats, rows: Ints, corners: Floats) -> float:
    """Write the least and the greatest coordinates, and return the greatest width."""
    for axis in range(points.shape[1]):
        corners[0, axis], corners[1, axis] = np.inf, -np.inf
    for row in rows:
        for axis in range(points.shape[1]):
            corners[0, axis] = min(corners[0, axis], points[row, axis])
            corners[1, axis] = max(corners[1, axis], points[row, axis])
    width = 0.0
    for axis in range(points.shape[1]):
        width = max(width, corners[1, axis] - corners[0, axis])
    return width


@helper
def _find_repeats(points: Floats, rows: Ints, first: Ints) -> None:
    """The sort is stable, so `rows` ascend."""
    last = points.shape[1] - 1
    for i in range(1, len(rows)):
        for j in range(i):
            a, b = points[rows[i]], points[rows[j]]
            if a[0] == b[0] and a[1] == b[1] and a[last] == b[last]:
                first[rows[i]] = rows[j]
                break
