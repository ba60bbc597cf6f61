"""Pairs the critical cells of a grid: components by a union-find, voids by one run backwards."""

from typing import NamedTuple

import numpy as np

from ductda.kernels.cubical.gradient import Gradient, critical_cells, find_gradient
from ductda.kernels.cubical.tunnels import pair_tunnels
from ductda.kernels.forest import find_root
from ductda.kernels.homology.elder import ending_edges
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job


class _Merged(NamedTuple):
    births: Ints
    deaths: Ints
    cells: Ints  # the critical cells that could merge two
    unused: Ints  # the places of those that did not, in their order of entry


def pixel_pairs(job: Job, padded: Floats, homology: int, field: int) -> list[tuple[Ints, Ints]]:
    """By dimension, the pixels at which bars begin and end. One that never ends has the pixel 0."""
    gradient, values = find_gradient(job, padded), padded.ravel()
    ways = [_components, _voids] if homology and padded.ndim > 1 else [_components]
    merged = job.map(lambda way: way(job, gradient, values), ways)
    pairs = [(each.births, each.deaths) for each in merged]
    if homology and padded.ndim == 3:
        edges, squares = (each.cells[each.unused] for each in merged)
        filled = pair_tunnels(job, gradient, edges, squares, field)
        pairs.insert(1, (edges[filled, 0], squares[:, 0]))
    return pairs[: homology + 1]


def _components(job: Job, gradient: Gradient, values: Floats) -> _Merged:
    lows, edges = critical_cells(job, gradient, 0), critical_cells(job, gradient, 1)
    ends = _roots(job, gradient.down, lows[:, 1], edges, gradient.star.stride)
    order = np.argsort(values[edges[:, 0]], kind="stable")
    ending = ending_edges(job, values[lows[:, 0]], ends[0][order], ends[1][order])
    deaths = np.append(edges[:, 0][order], np.int32(0))[ending]
    return _Merged(lows[:, 0], deaths, edges, np.delete(order, ending[ending >= 0]))


def _voids(job: Job, gradient: Gradient, values: Floats) -> _Merged:
    """By Alexander duality they are the components of what has not entered, beside the outside."""
    stride = gradient.star.stride
    walls = critical_cells(job, gradient, len(stride) - 1)
    highs = np.append(np.int32(0), critical_cells(job, gradient, len(stride))[::-1, 0])
    # In an image a wall is an edge, which is listed with the axis along it.
    sides = _roots(job, gradient.up, highs, walls, -(stride[::-1] if len(stride) == 2 else stride))
    order = np.argsort(values[walls[:, 0]], kind="stable")[::-1]
    depths = -values[highs]
    depths[0] = -np.inf
    ending = ending_edges(job, depths, sides[0][order], sides[1][order])[1:]
    return _Merged(walls[:, 0][order[ending]], highs[1:], walls, np.delete(order, ending)[::-1])


def _roots(job: Job, forest: Ints, roots: Ints, cells: Ints, steps: Ints) -> Ints:
    """Two rows: the places among `roots` to which the two sides of each cell lead."""
    forest[roots] = -1 - np.arange(len(roots), dtype=np.int32)
    found = job.empty((2, len(cells)))
    _follow(forest, cells, steps, found, job.stop)
    return found


@kernel
def _follow(forest: Ints, cells: Ints, steps: Ints, found: Ints, stop: Flags) -> None:
    for cell in range(len(cells)):
        poll(stop)
        for side in range(2):
            root = find_root(forest, cells[cell, 1] + side * steps[cells[cell, 2]])
            found[side, cell] = -1 - forest[root]
