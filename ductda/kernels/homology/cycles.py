"""Representative cycles over Z/2 for chosen bars of dimensions 1 and 2.

A collapsed complex is at every moment a subcomplex of the given one with the same homology, so
its representatives are representatives there too.
"""

from collections.abc import Iterator

import numpy as np

from ductda.kernels.homology.boundaries import flag_cycles
from ductda.kernels.homology.cohomology import Pairs
from ductda.kernels.homology.graph import NONE, Graph
from ductda.kernels.homology.loops import short_loops
from ductda.kernels.homology.matrix import Chains
from ductda.kernels.homology.result import offsets
from ductda.kernels.job import Ints, Job

Cycles = tuple[Ints, Chains]  # some bars, and a cycle for each as rows of vertices


def loop_cycles(job: Job, graph: Graph, pairs: Pairs, bars: Ints, position: Ints) -> Cycles:
    """Cycles for `bars`, which are at `position` in the pairs of dimension 1."""
    deaths, columns = _deaths_needed(pairs, position)
    reduced = flag_cycles(job, graph, deaths, np.arange(len(deaths)), dying=True)
    order = np.argsort(columns, kind="stable")
    births = pairs.births[position[order], 0]
    return bars[order], short_loops(job, graph, reduced, births, columns[order])


def void_cycles(
    job: Job, graph: Graph, pairs: list[Pairs], bars: Ints, position: Ints
) -> Iterator[Cycles]:
    """Cycles for `bars`, which are at `position` in the pairs of dimension 2."""
    deaths, columns = _deaths_needed(pairs[1], position)
    dies = columns != NONE
    yield bars[dies], _triangles(graph, flag_cycles(job, graph, deaths, columns[dies], dying=True))
    if not dies.all():
        # A void that never dies is the chain that reduces the boundary of its birth to zero.
        births = pairs[1].births[position[~dies]]
        deaths, _ = _deaths_needed(pairs[0], np.arange(len(pairs[0].births)))
        deaths = deaths[deaths[:, 0] <= births[:, 0].max()]
        cells, chosen = np.concatenate([deaths, births]), len(deaths) + np.arange(len(births))
        yield bars[~dies], _triangles(graph, flag_cycles(job, graph, cells, chosen, dying=False))


def in_bar_order(job: Job, dim: Ints, found: list[Cycles]) -> tuple[Ints, Ints]:
    """The number of simplices in each bar's cycle, and all their vertices."""
    sizes = np.zeros(len(dim), np.int64)
    for bars, cycles in found:
        sizes[bars] = np.diff(cycles.start)
    start = offsets(sizes * (dim + 1))
    vertices = job.empty(start[-1])
    for bars, cycles in found:
        lengths = start[bars + 1] - start[bars]
        shift = np.repeat(start[bars] - offsets(lengths)[:-1], lengths)
        vertices[np.arange(len(shift)) + shift] = cycles.terms.ravel()
    return sizes, vertices


def _deaths_needed(pairs: Pairs, chosen: Ints) -> tuple[Ints, Ints]:
    """The deaths in order, up to the last chosen one, and where each chosen one is (or NONE)."""
    keys = pairs.deaths.keys
    order = np.lexsort(keys.T[::-1])
    order = order[keys[order, 0] != NONE]
    column = np.full(len(keys), NONE, np.int64)
    column[order] = np.arange(len(order))
    count = column[chosen].max(initial=NONE) + 1
    return keys[order[:count]], column[chosen]


def _triangles(graph: Graph, chains: Chains) -> Chains:
    """The same chains, with each key as its three vertices in ascending order."""
    vertices = np.column_stack([graph.ends[chains.terms[:, 0]], chains.terms[:, 1]])
    return Chains(np.sort(vertices, axis=1), chains.start)
