"""The parts of the fenced region that no disc covers, from the sensors' Voronoi cells.

The fence itself is covered, so a gap lies wholly inside it, and its point farthest from all sensors
is a corner of a cell. Two such corners are in one gap if uncovered sides of cells connect them.
"""

import math
from typing import NamedTuple

import numpy as np

from ductda.kernels.coverage.network import NONE, wide
from ductda.kernels.homology.result import offsets
from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

# Discs that meet in one point leave no gap, however the last bits fall.
_REACH = 1 + 1e-9


class _Grid(NamedTuple):
    """Lengths are in cover radii, from a corner of a box around the fence."""

    points: Floats  # by column, then row
    start: Ints  # [column * rows + row] -> where its points begin
    side: float
    columns: int
    rows: int
    stop: Flags


def find_gaps(job: Job, points: Floats, fence: Floats, cover: float) -> Floats:
    """Rows of (x, y, distance): each gap's point farthest from any sensor, the widest first."""
    # A sensor farther than this from the fenced region is nearest to no point of it.
    low, high = fence.min(axis=0) - cover, fence.max(axis=0) + cover
    near = (points[((points >= low) & (points <= high)).all(axis=1)] - low) / cover
    grid = _grid(job, near, (high - low) / cover)

    cells = job.empty((2, 2 * len(grid.points) + 8, 3), np.float64)
    room = len(grid.points)
    while (count := _far_corners(grid, cells, corners := job.empty((room, 5), np.float64))) > room:
        room = count
    corners = corners[:count]
    names, sides = np.unique(corners[:, 3:].view(np.int64).ravel(), return_inverse=True)
    gap = np.arange(len(names))
    _connect(sides, gap)

    widest_first = np.argsort(-corners[:, 2], kind="stable")
    _, firsts = np.unique(gap[sides[::2]][widest_first], return_index=True)
    found = corners[widest_first[np.sort(firsts)], :3]
    inside = _winding_numbers((fence - low) / cover, found[:, 0], found[:, 1]) != 0
    return np.asarray(found[inside] * cover + [*low, 0])


def _grid(job: Job, points: Floats, size: Floats) -> _Grid:
    distinct = np.unique(points[:, 0] + 1j * points[:, 1])
    points = np.column_stack([distinct.real, distinct.imag])
    side = math.sqrt(2 * size.prod() / len(points))
    columns, rows = (int(length / side) + 1 for length in size)
    square = (points / side).astype(np.int64) @ [rows, 1]
    start = offsets(np.bincount(square, minlength=columns * rows))
    return _Grid(points[np.argsort(square, kind="stable")], start, side, columns, rows, job.stop)


def _winding_numbers(fence: Floats, x: Floats, y: Floats) -> Ints:
    by_height = np.argsort(y)
    below = np.searchsorted(y[by_height], fence[:, 1])
    winding = np.zeros(len(x), np.int64)
    for i in np.flatnonzero(below != np.roll(below, 1)):
        (ax, ay), (bx, by) = fence[i - 1], fence[i]
        level = by_height[min(below[i - 1], below[i]) : max(below[i - 1], below[i])]
        crossed = x[level] < ax + (y[level] - ay) / (by - ay) * (bx - ax)
        winding[level[crossed]] += 1 if by > ay else -1
    return winding


@kernel
def _far_corners(grid: _Grid, cells: Floats, corners: Floats) -> int:
    """Counts the uncovered corners. Writes x, y, distance, and the bits of two sides' names."""
    count, names = 0, corners.view(np.int64)
    for sensor in range(len(grid.points)):
        cell = cells[0]
        size = _voronoi_cell(grid, sensor, cell, cells[1])
        for i in range(size):
            x, y = cell[i, 0], cell[i, 1]
            distance = math.sqrt(x * x + y * y)
            if distance <= _REACH:
                continue
            if count < len(corners):
                corners[count, 0] = x + grid.points[sensor, 0]
                corners[count, 1] = y + grid.points[sensor, 1]
                corners[count, 2] = distance
                for k in range(2):
                    other = int(cell[(i + size - k) % size, 2])
                    names[count, 3 + k] = _side_name(grid.points, sensor, other, x, y)
            count += 1
    return count


@helper
def _side_name(points: Floats, sensor: int, other: int, x: float, y: float) -> int:
    """A name that both cells give their shared side; each half has one if the discs cut it."""
    if other == NONE:
        return ~sensor
    dx, dy = points[other, 0] - points[sensor, 0], points[other, 1] - points[sensor, 1]
    half: bool = dx * dx + dy * dy <= 4 * _REACH**2 and (dx * y > dy * x) == (sensor < other)
    return 2 * (min(sensor, other) * len(points) + max(sensor, other)) + half


@helper
def _voronoi_cell(grid: _Grid, sensor: int, cell: Floats, spare: Floats) -> int:
    """Cuts the box down by ever farther sensors. Returns the corners' number; 0 if all are covered.

    A corner is x and y from the sensor, and the sensor across the side that follows it.
    """
    x, y = grid.points[sensor, 0], grid.points[sensor, 1]
    for i in range(4):
        cell[i, 0] = (0 < i < 3) * grid.columns * grid.side - x
        cell[i, 1] = (i > 1) * grid.rows * grid.side - y
        cell[i, 2] = NONE
    size, reach, ring = wide(4), math.inf, 0
    column, row = int(x / grid.side), int(y / grid.side)
    while (ring - 1) * grid.side <= 2 * reach:
        poll(grid.stop)
        for c in range(max(column - ring, 0), min(column + ring + 1, grid.columns)):
            for r in range(row - ring, row + ring + 1, 1 if abs(c - column) == ring else 2 * ring):
                square = c * grid.rows + r
                if not 0 <= r < grid.rows or grid.start[square] == grid.start[square + 1]:
                    continue
                if not _may_cut(cell, size, c * grid.side - x, r * grid.side - y, grid.side):
                    continue
                for other in range(grid.start[square], grid.start[square + 1]):
                    dx, dy = grid.points[other, 0] - x, grid.points[other, 1] - y
                    size, reach = _cut(cell, size, dx, dy, other, spare)
                    if reach <= _REACH:
                        return 0
        ring += 1
    return int(size)


@helper
def _may_cut(cell: Floats, size: int, left: float, bottom: float, side: float) -> bool:
    """Whether a point of this square can be as near to a corner as the cell's own sensor is."""
    for i in range(size):
        x, y = cell[i, 0], cell[i, 1]
        dx, dy = max(left - x, x - left - side, 0.0), max(bottom - y, y - bottom - side, 0.0)
        if dx * dx + dy * dy <= x * x + y * y:
            return True
    return False


@helper
def _cut(
    cell: Floats, size: int, dx: float, dy: float, other: int, spare: Floats
) -> tuple[int, float]:
    """Keep what is no nearer to `other`. Returns the corners' number and greatest distance."""
    middle, kept = (dx * dx + dy * dy) / 2, 0
    for i in range(size):
        j = i + 1 if i + 1 < size else 0
        here = cell[i, 0] * dx + cell[i, 1] * dy - middle
        there = cell[j, 0] * dx + cell[j, 1] * dy - middle
        if here <= 0:
            for k in range(3):
                spare[kept, k] = cell[i, k]
            kept += 1
        if (here <= 0) != (there <= 0):
            for k in range(2):
                spare[kept, k] = cell[i, k] + here / (here - there) * (cell[j, k] - cell[i, k])
            spare[kept, 2] = other if here <= 0 else cell[i, 2]
            kept += 1
    farthest = 0.0
    for i in range(kept):
        for k in range(3):
            cell[i, k] = spare[i, k]
        farthest = max(farthest, cell[i, 0] ** 2 + cell[i, 1] ** 2)
    return kept, math.sqrt(farthest)


@kernel
def _connect(pairs: Ints, parent: Ints) -> None:
    """Join items 2i and 2i + 1 of `pairs`; `parent` ends as the least member of each class."""
    for i in range(0, len(pairs), 2):
        a, b = pairs[i], pairs[i + 1]
        while parent[a] != parent[b]:
            if parent[a] < parent[b]:
                a, b = b, a
            above = parent[a]
            parent[a], a = parent[b], above
    for i in range(len(parent)):
        parent[i] = parent[parent[i]]
