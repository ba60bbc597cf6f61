"""Chooses cocycles that each wind once round one short cycle, and not round the others.

A bar's own cocycle may wind round other loops as well, as the sum of a torus's two angles does. So
the shortest cycles that span the homology are found, and the cocycles are made dual to them.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ductda.kernels.angles.classes import Classes
from ductda.kernels.angles.graph import NONE, Graph
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

# Cycles are sought through the place of each birth, and through so many other vertices.
_OTHER_ROOTS = 16
# With more classes, most go round small gaps. So the search starts with cycles of a few edges, and
# doubles their length for the classes that are left.
_FEW_CLASSES, _FIRST_EDGES = 64, 8


class _Tree(NamedTuple):
    """The shortest paths from a root."""

    distances: Floats
    reached_by: Ints  # [vertex] -> the last arc of its path
    sums: Ints  # [vertex] -> a cochain's sum along its path
    queue: Ints
    is_queued: Flags


def separate(job: Job, graph: Graph, classes: Classes) -> Ints:
    """For each short cycle, the shortest first, its cocycle's values on the generators.

    `classes` is used up.
    """
    basis, places = classes.basis.copy(), classes.places
    if len(basis) > 1:
        count, cycles = len(graph.start) - 1, []
        others = np.arange(0, count, -(-count // _OTHER_ROOTS))
        others = np.union1d(others, places[:: -(-len(places) // _FEW_CLASSES)])
        longest = _FIRST_EDGES * float(graph.lengths[-1])
        while len(classes.basis):
            longest = longest if len(classes.basis) > _FEW_CLASSES else math.inf
            roots = np.union1d(classes.places, others)
            cycles += classes.fill(_short_cycles(job, graph, classes.mixture(), roots, longest))
            longest *= 2
        windings = basis.astype(np.float64) @ np.array(cycles, np.float64).T
        dual = np.linalg.solve(windings, basis) * np.linalg.det(windings)
        basis = np.rint(dual).astype(np.int64)
    return np.asarray(basis // np.gcd.reduce(basis, axis=1, keepdims=True))


def _short_cycles(
    job: Job, graph: Graph, values: Ints, roots: Ints, longest: float
) -> Iterator[Ints]:
    """The arcs of the shortest cycle found in each class, the shortest first.

    The sum of `values` along a cycle tells its class.
    """
    count = len(graph.start) - 1
    tree = _Tree(
        job.empty(count, np.float64),
        job.empty(count),
        job.empty(count, np.int64),
        job.empty(count),
        job.full(count, False, np.bool_),
    )
    edges = len(graph.lengths)
    closing = job.empty(edges), job.empty(edges, np.int64), job.empty(edges, np.float64)
    shortest: dict[int, tuple[float, Ints]] = {}
    for root in roots.tolist():
        _grow(graph, values, root, longest / 2, tree)
        found = _close(graph, values, tree, *closing)
        arcs, kinds, lengths = (column[:found] for column in closing)
        order = np.argsort(lengths, kind="stable")
        order = order[lengths[order] <= longest]
        for at in order[np.unique(kinds[order], return_index=True)[1]]:
            if lengths[at] < shortest.get(kinds[at], (np.inf,))[0]:
                shortest[kinds[at]] = lengths[at], _cycle(graph, tree, arcs[at])
    return (cycle for _, cycle in sorted(shortest.values(), key=lambda found: found[0]))


def _cycle(graph: Graph, tree: _Tree, closing: int) -> Ints:
    arcs = [closing]
    for back in (0, 1):
        arc = closing ^ back
        while (arc := tree.reached_by[graph.tails[arc]]) != NONE:
            arcs.append(arc ^ back)
    return np.array(arcs)


@kernel
def _grow(graph: Graph, values: Ints, root: int, reach: float, tree: _Tree) -> None:
    """Bellman-Ford with a queue, which on a neighbourhood graph visits a vertex about twice."""
    count = len(tree.queue)
    for vertex in range(count):
        tree.distances[vertex], tree.reached_by[vertex] = np.inf, NONE
    tree.distances[root], tree.queue[0] = 0, root
    head, tail = 0, 1
    while head < tail:
        poll(graph.stop)
        vertex = tree.queue[head % count]
        tree.is_queued[vertex] = False
        head += 1
        for at in range(graph.start[vertex], graph.start[vertex + 1]):
            arc, other = graph.arcs[at], graph.heads[at]
            distance = tree.distances[vertex] + graph.lengths[arc >> 1]
            if distance <= reach and distance < tree.distances[other]:
                tree.distances[other], tree.reached_by[other] = distance, arc
                if not tree.is_queued[other]:
                    tree.queue[tail % count], tree.is_queued[other] = other, True
                    tail += 1
    for vertex in range(count):
        tree.sums[vertex], arc = 0, tree.reached_by[vertex]
        while arc != NONE:
            tree.sums[vertex] += values[arc]
            arc = tree.reached_by[graph.tails[arc]]


@kernel
def _close(
    graph: Graph, values: Ints, tree: _Tree, arcs: Ints, kinds: Ints, lengths: Floats
) -> int:
    """Lists the edges that close a cycle with the tree that is no boundary."""
    found = 0
    for arc in range(0, len(values), 2):
        a, b = graph.tails[arc], graph.tails[arc + 1]
        kind = tree.sums[a] + values[arc] - tree.sums[b]
        if kind and tree.distances[a] + tree.distances[b] < np.inf:
            arcs[found], kinds[found] = arc, abs(kind)
            lengths[found] = tree.distances[a] + graph.lengths[arc >> 1] + tree.distances[b]
            found += 1
    return found
