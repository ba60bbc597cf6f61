"""The distances from sources, and a tree of shortest paths for each."""

from typing import NamedTuple

import numpy as np

from ductda.kernels.graph.adjacency import Adjacency
from ductda.kernels.graph.dijkstra import Heap, empty_heap, settle
from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job


class Sources(NamedTuple):
    """Each source gets a row for each of the `size` vertices of its group, from `first` on."""

    vertex: Ints
    first: Ints
    size: Ints


class Rows(NamedTuple):
    source: Ints
    vertex: Ints
    distance: Floats
    via: Ints
    """The vertex before this one; -1 for the source, and where there is no path."""


class _Search(NamedTuple):
    """Between two searches, every distance is infinite and every count of hops is -1."""

    distances: Floats
    hops: Ints
    order: Ints


def find_distances(job: Job, arcs: Adjacency, sources: Sources, threads: int) -> tuple[Rows, int]:
    """The rows, and the most hops that a path has."""
    total, count = int(sources.size.sum()), arcs.vertex_count
    rows = Rows(job.empty(total), job.empty(total), job.empty(total, np.float64), job.empty(total))
    offsets = np.cumsum(sources.size) - sources.size

    def search_from(turn: int) -> int:
        search = _Search(job.empty(count, np.float64), job.full(count, -1), job.empty(count))
        search.distances.fill(np.inf)
        heap = empty_heap(job, arcs)
        return _search_all(arcs, sources, turn, threads, offsets, rows, search, heap, job.stop)

    return rows, max(job.map(search_from, range(min(threads, len(offsets)))))


@kernel
def _search_all(
    arcs: Adjacency,
    sources: Sources,
    turn: int,
    turns: int,
    offsets: Ints,
    rows: Rows,
    search: _Search,
    heap: Heap,
    stop: Flags,
) -> int:
    most_hops = 0
    for at in range(turn, len(offsets), turns):
        source, first = sources.vertex[at], sources.first[at]
        shift = offsets[at] - first
        if len(arcs.values):
            settle(arcs, source, search.distances, search.order, heap, stop)
        most_hops = max(most_hops, _grow_tree(arcs, source, search, rows.via, shift, stop))
        for vertex in range(first, first + sources.size[at]):
            row = vertex + shift
            rows.source[row], rows.vertex[row] = source, vertex
            rows.distance[row] = search.distances[vertex]
            if search.hops[vertex] <= 0:
                rows.via[row] = -1
            search.distances[vertex], search.hops[vertex] = np.inf, -1
    return most_hops


@helper
def _grow_tree(
    arcs: Adjacency, source: int, search: _Search, via: Ints, shift: int, stop: Flags
) -> int:
    """A breadth-first search along the arcs of shortest paths; with no lengths, along all arcs.

    A path thus has the fewest hops, and cannot circle on edges of length 0. Returns the most hops.
    """
    distances, hops, order = search
    weighted = len(arcs.values) > 0
    order[0], hops[source], at, reached = source, 0, 0, 1
    while at < reached:
        poll(stop)
        tail = order[at]
        at += 1
        if not weighted:
            distances[tail] = hops[tail]
        for arc in range(arcs.starts[tail], arcs.starts[tail + 1]):
            head = arcs.neighbours[arc]
            if weighted and not distances[tail] + arcs.values[arc] == distances[head] < np.inf:
                continue
            if hops[head] < 0:
                hops[head], via[head + shift], order[reached] = hops[tail] + 1, tail, head
                reached += 1
            elif hops[head] > hops[tail]:
                via[head + shift] = min(via[head + shift], tail)
    return hops[order[reached - 1]]  # type: ignore[no-any-return]
