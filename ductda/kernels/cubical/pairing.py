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
    order = _in_order(job, values, edges)
    ending = ending_edges(job, values[lows[:, 0]], *ends.take(order, axis=0).T)
    deaths = np.append(edges[:, 0][order], np.int32(0))[ending]
    return _Merged(lows[:, 0], deaths, edges, np.delete(order, ending[ending >= 0]))


def _voids(job: Job, gradient: Gradient, values: Floats) -> _Merged:
    """By Alexander duality they are the components of what has not entered, beside the outside."""
    stride = gradient.star.stride
    walls = critical_cells(job, gradient, len(stride) - 1)
    highs = np.append(np.int32(0), critical_cells(job, gradient, len(stride))[::-1, 0])
    # In an image a wall is an edge, which is listed with the axis along it.
    sides = _roots(job, gradient.up, highs, walls, -(stride[::-1] if len(stride) == 2 else stride))
    order = _in_order(job, values, walls)[::-1]
    depths = -values[highs]
    depths[0] = -np.inf
    ending = ending_edges(job, depths, *sides.take(order, axis=0).T)[1:]
    return _Merged(walls[:, 0][order[ending]], highs[1:], walls, np.delete(order, ending)[::-1])


def _in_order(job: Job, values: Floats, cells: Ints) -> Ints:
    """The order in which the cells enter: a stable argsort of their pixels' values, but quicker.

    A plain sort of the leading bits, with the index in the others, leaves the argsort little to do.
    """
    keys, own = job.empty(len(cells), np.int64), job.empty(len(cells), np.float64)
    index_bits = 2 ** len(cells).bit_length() - 1
    _pack(values, cells, index_bits, own, own.view(np.int64), keys)
    keys.sort()
    keys &= index_bits
    own = own.take(keys)
    return keys if (own[1:] >= own[:-1]).all() else keys.take(np.argsort(own, kind="stable"))


@kernel
def _pack(
    values: Floats, cells: Ints, index_bits: int, own: Floats, bits: Ints, keys: Ints
) -> None:
    """`bits` is a view of `own`, which gets the cells' values."""
    for cell in range(len(cells)):
        own[cell] = values[cells[cell, 0]]
    for cell in range(len(cells)):
        # A float is a sign and a magnitude.
        magnitude = bits[cell] & (2**63 - 1)
        keys[cell] = (-magnitude if bits[cell] < 0 else magnitude) & ~index_bits | cell


def _roots(job: Job, forest: Ints, roots: Ints, cells: Ints, steps: Ints) -> Ints:
    """For each cell, the places among `roots` to which its two sides lead."""
    forest[roots] = -1 - np.arange(len(roots), dtype=np.int32)
    found = job.empty((len(cells), 2))
    _follow(forest, cells, steps, found, job.stop)
    return found


@kernel
def _follow(forest: Ints, cells: Ints, steps: Ints, found: Ints, stop: Flags) -> None:
    for cell in range(len(cells)):
        poll(stop)
        for side in range(2):
            root = find_root(forest, cells[cell, 1] + side * steps[cells[cell, 2]])
            found[cell, side] = -1 - forest[root]
