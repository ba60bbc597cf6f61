"""The top dimension: loops in the plane, voids in space.

By Alexander duality these are the components of what the complex has not yet filled. So time runs
backwards, and a union-find joins cells across their facets. Most cells join a neighbour across
their own latest facet, which needs no sort. That leaves basins, and only the passes between basins
are sorted.
"""

import math

import numpy as np

from ductda.kernels.alpha.arrays import NONE, ascending, root, take
from ductda.kernels.alpha.faces import mirror
from ductda.kernels.alpha.values import Filtration
from ductda.kernels.delaunay import as_int
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Flags, Ints, Job

_RECENT_PASSES = 4096


def pair_cells(job: Job, filtration: Filtration, axes: int) -> tuple[Ints, Flags]:
    """[cell] -> the facet that closes the hollow it fills, or NONE; [link] -> is it such a one."""
    count = len(filtration.cells)
    births, closes = job.empty(count), job.full(4 * count, False, np.bool_)
    basin, summits = job.empty(count), job.empty(count + 1)
    basins = _find_basins(filtration, axes, births, closes, basin, summits)
    passes, recent = job.empty(2 * count), job.full((_RECENT_PASSES, 2), NONE, np.int64)
    passes = passes[: _find_passes(filtration, axes, basin, recent, passes)]
    order = ascending(job, take(job, filtration.of_facet, passes))
    sides, parent = job.empty((len(passes), 2)), job.empty(basins)
    _join_basins(filtration, basin, summits, passes, order, sides, parent, births, closes)
    return births, closes


@inline
def _latest_facet(filtration: Filtration, axes: int, cell: int) -> int:
    """The link from the cell's side. Names settle ties, so that both sides agree."""
    latest, value, name = 0, -1.0, 0
    for link in range(4 * cell, 4 * cell + axes + 1):
        own, own_name = filtration.of_facet[link], min(link, mirror(filtration.cells, link))
        later = (own > value) | (own == value) & (own_name > name)
        latest, value, name = (link, own, own_name) if later else (latest, value, name)
    return latest


@kernel
def _find_basins(
    filtration: Filtration, axes: int, births: Ints, closes: Flags, basin: Ints, summits: Ints
) -> int:
    """Basin 0 is the outside. A summit is the latest cell of another basin."""
    cells, of_cell, _, stop = filtration
    for cell in range(len(cells)):
        births[cell] = _latest_facet(filtration, axes, cell)
    # Until a cell has its basin, it has the complement of the cell that it joins.
    count = 1
    for cell in range(len(cells)):
        poll(stop)
        if of_cell[cell] == math.inf:
            basin[cell] = 0
            continue
        back = mirror(cells, births[cell])
        other = back >> 2
        yields = (cell < other) | (births[other] != back)
        if (of_cell[cell] < of_cell[other]) | (of_cell[cell] == of_cell[other]) & yields:
            basin[cell] = ~other
        else:
            basin[cell], summits[count] = count, cell
            count += 1
    for cell in range(len(cells)):
        if basin[cell] >= 0:
            births[cell] = NONE
        else:
            births[cell] = min(births[cell], mirror(cells, births[cell]))
            closes[births[cell]] = True
    for cell in range(len(cells)):
        found = basin[cell]
        while found < 0:
            found = basin[~found]
        step = ~cell
        while step < 0:
            following = basin[~step]
            basin[~step], step = found, following
    return count


@kernel
def _find_passes(filtration: Filtration, axes: int, basin: Ints, recent: Ints, passes: Ints) -> int:
    """List the facets between basins. Of those seen lately between the same two, one is enough."""
    cells, _, of_facet, stop = filtration
    count = 0
    for cell in range(len(cells)):
        poll(stop)
        a = as_int(basin[cell])
        for link in range(4 * cell, 4 * cell + axes + 1 if a else 0):
            back = mirror(cells, link)
            b = as_int(basin[back >> 2])
            if a <= b:
                continue
            key, name = a << 32 | b, min(link, back)
            entry = recent[key * 0x2545F4914F6CDD1D >> 40 & _RECENT_PASSES - 1]
            if entry[0] != key:
                entry[0], entry[1], passes[count] = key, count, name
                count += 1
            elif of_facet[link] > of_facet[passes[entry[1]]]:
                passes[entry[1]] = name
    return count


@kernel
def _join_basins(
    filtration: Filtration,
    basin: Ints,
    summits: Ints,
    passes: Ints,
    order: Ints,
    sides: Ints,
    parent: Ints,
    births: Ints,
    closes: Flags,
) -> None:
    cells, of_cell, _, stop = filtration
    for i in range(len(passes)):
        sides[i, 0], sides[i, 1] = basin[passes[i] >> 2], basin[mirror(cells, passes[i]) >> 2]
    for i in range(len(parent)):
        parent[i] = i
    for step in range(len(order) - 1, -1, -1):
        poll(stop)
        i = order[step]
        a, b = root(parent, sides[i, 0]), root(parent, sides[i, 1])
        if a != b:
            elder, younger = min(a, b), max(a, b)
            if elder and of_cell[summits[younger]] > of_cell[summits[elder]]:
                elder, younger = younger, elder
            parent[younger], births[summits[younger]], closes[passes[i]] = elder, passes[i], True
