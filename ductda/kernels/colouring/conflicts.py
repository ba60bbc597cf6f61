"""What may not share a colour: neighbours in a graph, and the holders of a resource."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, cast

import numpy as np

from ductda.kernels.jit import inline, kernel, prefetch
from ductda.kernels.job import Flags, Ints, Job

NONE = -1
wide = cast(Callable[[int], int], np.int64)
"""Makes an integer 64 bits wide, so that numba compiles a helper for one type only."""
Pairs = Callable[[], Iterable[tuple[Ints, Ints]]]
"""Gives pairs of INT32 columns, a batch at a time, as often as it is called."""

# A resource with more holders than this is popular, and is never expanded into pairs.
POPULAR = 200
_MOST_EXPANDED_PAIRS = 4_000_000
_VERTICES_PER_BATCH = 4096
_SHORT_ROW = 64
_AHEAD = 16


class Graph(NamedTuple):
    """The neighbours of `v` are `neighbours[start[v]:start[v + 1]]`, ascending."""

    start: Ints
    neighbours: Ints
    stop: Flags


class Holdings(NamedTuple):
    """The resources of `v` are `resources[start[v]:start[v + 1]]`, the most popular first."""

    start: Ints
    resources: Ints
    holders: Ints
    """How many hold each resource."""
    kind: Ints
    """The same for vertices that hold the same popular resources; empty if nothing is held."""


class Conflicts(NamedTuple):
    graph: Graph
    holdings: Holdings

    @property
    def vertex_count(self) -> int:
        return len(self.graph.start) - 1

    @property
    def is_graph(self) -> bool:
        return not len(self.holdings.resources)

    @property
    def size(self) -> int:
        """The steps of one pass over everything."""
        return self.vertex_count + len(self.graph.neighbours) + 8 * len(self.holdings.resources)

    def edges(self) -> Iterator[tuple[Ints, Ints]]:
        """Each edge in both directions, as `Pairs`."""
        for first in range(0, self.vertex_count, _VERTICES_PER_BATCH):
            start = self.graph.start[first : first + _VERTICES_PER_BATCH + 1]
            vertices = np.arange(first, first + len(start) - 1, dtype=np.int32)
            yield vertices.repeat(np.diff(start)), self.graph.neighbours[start[0] : start[-1]]


def from_edges(job: Job, count: int, edges: Pairs) -> Conflicts:
    """Build adjacency lists. Self-loops, repeats and the order of the edges make no difference."""
    start = job.full(count + 1, 0, np.int64)
    for one, other in edges():
        _count_ends(one, other, start)
    np.cumsum(start, out=start)
    neighbours = job.empty(int(start[-1]))
    for one, other in edges():
        _place_ends(one, other, start, neighbours)
    for v in np.flatnonzero(np.diff(start) > _SHORT_ROW):
        neighbours[start[v] : start[v + 1]].sort()
    _tidy_rows(start, neighbours, job.empty(_SHORT_ROW))
    graph = Graph(start, neighbours[: start[-1]], job.stop)
    nothing = np.zeros(0, np.int32)
    return Conflicts(graph, Holdings(np.zeros(0, np.int64), nothing, nothing, nothing))


def from_holdings(job: Job, count: int, vertex: Ints, resource: Ints) -> Conflicts:
    """From distinct (vertex, resource) rows. If few pairs conflict, the result is a graph."""
    _, resource, holders = np.unique(resource, return_inverse=True, return_counts=True)
    pairs = int((holders * (holders - 1) // 2).sum())
    if holders.max(initial=0) <= POPULAR and pairs <= max(_MOST_EXPANDED_PAIRS, len(vertex)):
        resource, vertex = _sorted_pairs(resource, vertex)
        return from_edges(job, count, lambda: _all_pairs(vertex, resource))

    by_popularity = np.argsort(-holders, kind="stable")
    holders, resource = holders[by_popularity], np.argsort(by_popularity)[resource]
    start = job.full(count + 1, 0, np.int64)
    np.cumsum(np.bincount(vertex, minlength=count), out=start[1:])
    resources = job.empty(len(vertex))
    resources[:] = _sorted_pairs(vertex, resource)[1]
    # Two kinds that drew the same sum would still get valid colours, if not the least.
    draws = np.random.default_rng(0).integers(2**63, size=len(holders)) * (holders > POPULAR)
    sums = np.zeros(count, np.int64)
    np.add.at(sums, vertex, draws[resource])
    kind = np.unique(sums, return_inverse=True)[1].astype(np.int32)
    holdings = Holdings(start, resources, holders.astype(np.int32), kind)
    return Conflicts(from_edges(job, count, list).graph, holdings)


def induced(job: Job, conflicts: Conflicts, members: Ints) -> Conflicts:
    """The graph among these ascending vertices, numbered from 0."""
    graph = conflicts.graph
    number = job.full(conflicts.vertex_count, NONE)
    number[members] = np.arange(len(members))
    start = job.full(len(members) + 1, 0, np.int64)
    _select(graph, members, number, start, job.empty(0))
    neighbours = job.empty(int(start[-1]))
    _select(graph, members, number, start, neighbours)
    return conflicts._replace(graph=Graph(start, neighbours, job.stop))


@inline
def look_ahead(graph: Graph, order: Ints, place: int, values: Ints) -> None:
    """Fetch, in stages, the `values` of the neighbours of the vertices soon to come in `order`."""
    if place + _AHEAD < len(order):
        prefetch(graph.start, order[place + _AHEAD])
        prefetch(graph.neighbours, graph.start[order[place + _AHEAD // 2]])
        prefetch(graph.neighbours, graph.start[order[place + _AHEAD // 2] + 1] - 1)
        v = order[place + 2]
        for at in range(graph.start[v], graph.start[v + 1]):
            prefetch(values, graph.neighbours[at])


def _all_pairs(vertex: Ints, resource: Ints) -> Iterator[tuple[Ints, Ints]]:
    """With the holdings sorted by resource, each meets the next one, the one after, and so on."""
    first = np.arange(len(vertex))
    for gap in range(1, POPULAR):
        first = first[first + gap < len(vertex)]
        first = first[resource[first] == resource[first + gap]]
        if not len(first):
            return
        yield vertex[first], vertex[first + gap]


def _sorted_pairs(major: Ints, minor: Ints) -> tuple[Ints, Ints]:
    keys = major.astype(np.int64) << 32 | minor
    keys.sort()
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


@kernel
def _count_ends(one: Ints, other: Ints, degree: Ints) -> None:
    for i in range(len(one)):
        degree[one[i]] += 1
        degree[other[i]] += 1


@kernel
def _place_ends(one: Ints, other: Ints, cursor: Ints, neighbours: Ints) -> None:
    """Fill each row from its end, which leaves `cursor` at its start."""
    for i in range(len(one)):
        ahead = min(i + _AHEAD, len(one) - 1)
        prefetch(neighbours, cursor[one[ahead]] - 1)
        prefetch(neighbours, cursor[other[ahead]] - 1)
        cursor[one[i]] -= 1
        neighbours[cursor[one[i]]] = other[i]
        cursor[other[i]] -= 1
        neighbours[cursor[other[i]]] = one[i]


@kernel
def _tidy_rows(start: Ints, neighbours: Ints, spare: Ints) -> None:
    """Sort the short rows, and close the gaps that loops and repeats leave."""
    filled = 0
    for v in range(len(start) - 1):
        row = neighbours[start[v] : start[v + 1]]
        if len(row) <= len(spare):
            # Counting the lesser items has no branch to mispredict.
            for i in range(len(row)):
                spare[i] = v
            for i in range(len(row)):
                lesser = np.int32(0)
                for j in range(len(row)):
                    lesser = np.int32(lesser + (row[j] < row[i]))
                spare[lesser] = row[i]
            row = spare[: len(row)]
        start[v], last = filled, NONE
        for i in range(len(row)):
            if row[i] != v and row[i] != last:
                neighbours[filled] = last = row[i]
                filled += 1
    start[-1] = filled


@kernel
def _select(graph: Graph, members: Ints, number: Ints, start: Ints, neighbours: Ints) -> None:
    """With no room in `neighbours`, only count."""
    filled = 0
    for i in range(len(members)):
        for at in range(graph.start[members[i]], graph.start[members[i] + 1]):
            if number[graph.neighbours[at]] != NONE:
                if len(neighbours):
                    neighbours[filled] = number[graph.neighbours[at]]
                filled += 1
        start[i + 1] = filled
