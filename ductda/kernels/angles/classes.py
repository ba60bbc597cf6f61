"""The cohomology of a flag complex in dimension 1, over the integers.

A cocycle may be taken to be 0 on a spanning forest, and its values on two sides of a triangle give
the third. Where no triangle helps, the shortest unknown edge becomes a generator, whose value is
free. The triangles that were not used may then tie some generators to others.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ductda.kernels.angles.graph import NONE, Graph
from ductda.kernels.forest import find_root
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Flags, Ints, Job

_IN_FOREST, _GENERATOR = -1, -2


class _Derivation(NamedTuple):
    steps: Ints  # rows of an arc and the two arcs that it is the sum of, which come earlier
    is_known: Flags  # [edge]
    unknown: Ints  # [vertex] -> how many of its edges are not known
    parent: Ints  # a union-find forest, which ends as each vertex's root
    arc_to: Ints  # [vertex] -> the arc to it from the vertex at hand, if there is one


class Classes:
    """A basis of the cocycles, one for each class."""

    def __init__(self, job: Job, graph: Graph) -> None:
        count, edges = len(graph.start) - 1, len(graph.lengths)
        self._job, self._graph = job, graph
        derivation = _Derivation(
            steps=job.empty((edges, 3)),
            is_known=job.full(edges, False, np.bool_),
            unknown=np.diff(graph.start),
            parent=job.full(count, NONE),
            arc_to=job.full(count, 0),
        )
        _derive(graph, derivation)
        self._steps, self.components = derivation.steps, derivation.parent
        self._generators = self._steps[self._steps[:, 1] == _GENERATOR, 0]
        self.basis = job.full((len(self._generators),) * 2, 0, np.int64)
        """For each class, its values on the generators."""
        np.fill_diagonal(self.basis, 1)
        self.places = graph.tails[self._generators]
        """For each class, a vertex at which it was born."""
        self._fill_triangles()

    def cochain(self, on_generators: Ints) -> Ints:
        values = self._job.full(len(self._graph.tails), 0, np.int64)
        values[self._generators], values[self._generators ^ 1] = on_generators, -on_generators
        _extend(self._steps, values)
        return values

    def mixture(self) -> Ints:
        """A random sum of the classes modulo 2**64, whose value on a cycle tells its class."""
        weights = np.random.default_rng(0).integers(2**62, size=len(self.basis))
        return self.cochain(weights @ self.basis)

    def in_generators(self, cycle: Ints) -> Ints:
        """How often a cycle, given by its arcs, runs along each generator."""
        counts = np.bincount(cycle, minlength=len(self._graph.tails))
        _retract(self._steps, counts)
        return np.asarray(counts[self._generators] - counts[self._generators ^ 1])

    def fill(self, cycles: Iterable[Ints]) -> list[Ints]:
        """Keeps the classes that are 0 on some cycles, given by their arcs.

        Returns, in generators, those of the cycles that each ended a class.
        """
        basis, ending = self.basis, []
        for cycle in map(self.in_generators, cycles):
            used = np.flatnonzero(cycle)
            values = basis[:, used] @ cycle[used]
            if not values.any():
                continue
            values //= np.gcd.reduce(values)
            rows = np.flatnonzero(values)[::-1]
            dying = rows[np.abs(values[rows]).argmin()]  # The youngest of those with the least.
            basis[rows] = values[dying] * basis[rows] - np.outer(values[rows], basis[dying])
            ending.append(cycle)
            if len(ending) == len(basis):
                break
        is_left = basis.any(axis=1)
        self.basis, self.places = basis[is_left], self.places[is_left]
        return ending

    def _fill_triangles(self) -> None:
        triangles = self._job.empty((len(self._steps), 3))
        arc_to = self._job.full(len(self.components), NONE)
        while len(self.basis):
            values = self.mixture()
            broken = triangles[: _find_broken(self._graph, values, arc_to, triangles)]
            if not len(broken):
                return
            firsts = np.unique(np.abs(values[broken].sum(axis=1)), return_index=True)[1]
            self.fill(broken[firsts])


@kernel
def _derive(graph: Graph, state: _Derivation) -> None:
    tails, parent, edges = graph.tails, state.parent, len(graph.lengths)
    known = 0
    for edge in range(edges):
        one, other = find_root(parent, tails[2 * edge]), find_root(parent, tails[2 * edge + 1])
        if one != other:
            parent[max(one, other)] = min(one, other)
            known = _learn(graph, state, known, 2 * edge, _IN_FOREST, _IN_FOREST)
    for vertex in range(len(parent)):  # A parent is less than its children.
        parent[vertex] = vertex if parent[vertex] < 0 else parent[parent[vertex]]
    used = shortest = 0
    while known < edges:
        poll(graph.stop)
        if used == known:
            while state.is_known[shortest]:
                shortest += 1
            known = _learn(graph, state, known, 2 * shortest, _GENERATOR, _GENERATOR)
        a_b = state.steps[used, 0]
        a, b = tails[a_b], tails[a_b ^ 1]
        used += 1
        if not (state.unknown[a] or state.unknown[b]):
            continue
        for at in range(graph.start[a], graph.start[a + 1]):
            state.arc_to[graph.heads[at]] = graph.arcs[at]
        for at in range(graph.start[b], graph.start[b + 1]):
            b_c, a_c = graph.arcs[at], state.arc_to[graph.heads[at]]
            if tails[a_c] != a or tails[a_c ^ 1] != graph.heads[at]:
                continue
            if state.is_known[a_c >> 1] and not state.is_known[b_c >> 1]:
                known = _learn(graph, state, known, b_c, a_b ^ 1, a_c)
            elif state.is_known[b_c >> 1] and not state.is_known[a_c >> 1]:
                known = _learn(graph, state, known, a_c, a_b, b_c)


@inline
def _learn(graph: Graph, state: _Derivation, known: int, arc: int, first: int, second: int) -> int:
    state.steps[known, 0], state.steps[known, 1], state.steps[known, 2] = arc, first, second
    state.is_known[arc >> 1] = True
    state.unknown[graph.tails[arc]] -= 1
    state.unknown[graph.tails[arc ^ 1]] -= 1
    return known + 1


@kernel
def _extend(steps: Ints, values: Ints) -> None:
    for at in range(len(steps)):
        if steps[at, 1] >= 0:
            value = values[steps[at, 1]] + values[steps[at, 2]]
            values[steps[at, 0]], values[steps[at, 0] ^ 1] = value, -value


@kernel
def _retract(steps: Ints, counts: Ints) -> None:
    """Replaces each derived arc by its two sides, from the last to the first."""
    for at in range(len(steps) - 1, -1, -1):
        count = counts[steps[at, 0]] - counts[steps[at, 0] ^ 1]
        if count and steps[at, 1] >= 0:
            counts[steps[at, 1]] += count
            counts[steps[at, 2]] += count


@kernel
def _find_broken(graph: Graph, values: Ints, arc_to: Ints, triangles: Ints) -> int:
    """Lists triangles round which the values do not sum to 0, at most one for each edge."""
    found = 0
    for a in range(len(arc_to)):
        poll(graph.stop)
        first, end = graph.start[a], graph.start[a + 1]
        for at in range(first, end):
            arc_to[graph.heads[at]] = graph.arcs[at]
        for to_b in range(first, end):
            a_b, b = graph.arcs[to_b], graph.heads[to_b]
            at = graph.start[b + 1] - 1
            while b > a and at >= graph.start[b] and graph.heads[at] > b:
                b_c, a_c = graph.arcs[at], arc_to[graph.heads[at]]
                if a_c != NONE and values[a_b] + values[b_c] != values[a_c]:
                    triangles[found, 0], triangles[found, 1] = a_b, b_c
                    triangles[found, 2] = a_c ^ 1
                    found += 1
                    break
                at -= 1
        for at in range(first, end):
            arc_to[graph.heads[at]] = NONE
    return found
