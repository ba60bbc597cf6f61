"""Adjacency lists, in an order that does not depend on the order of the edges."""

from typing import NamedTuple

import numpy as np

from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job


class Adjacency(NamedTuple):
    """The arcs that leave `v` are those from `starts[v]` up to `starts[v + 1]`.

    They are sorted by neighbour, and parallel arcs by value. An undirected edge is two arcs, even
    if it is a loop.
    """

    starts: Ints
    neighbours: Ints
    values: Floats
    """Empty if the edges have none."""

    @property
    def vertex_count(self) -> int:
        return len(self.starts) - 1

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


def group_by_head(
    job: Job, vertex_count: int, src: Ints, dst: Ints, values: Floats, directed: bool
) -> Adjacency:
    """Each edge once, in the unsorted list of its second end; if undirected, of its greater end."""
    starts = job.full(vertex_count + 1, 0, np.int64)
    grouped = Adjacency(starts, job.empty(len(src)), job.empty(len(values), np.float64))
    _group(src, dst, values, directed, grouped, job.stop)
    return grouped


def sorted_lists(job: Job, by_head: Adjacency, directed: bool) -> Adjacency:
    """Reading the lists in order and turning each arc round sorts them in linear time."""
    copies = 1 if directed else 2
    arcs = Adjacency(
        job.full(len(by_head.starts), 0, np.int64),
        job.empty(copies * len(by_head.neighbours)),
        job.empty(copies * len(by_head.values), np.float64),
    )
    _turn_round(by_head, directed, arcs, job.empty(by_head.vertex_count, np.int64), job.stop)
    return arcs


@kernel
def _group(
    src: Ints, dst: Ints, values: Floats, directed: bool, grouped: Adjacency, stop: Flags
) -> None:
    starts = grouped.starts
    for edge in range(len(src)):
        starts[dst[edge] if directed else max(src[edge], dst[edge])] += 1
    for vertex in range(1, len(starts)):
        starts[vertex] += starts[vertex - 1]
    for edge in range(len(src)):
        poll(stop)
        tail, head = src[edge], dst[edge]
        if tail > head and not directed:
            tail, head = head, tail
        starts[head] -= 1
        grouped.neighbours[starts[head]] = tail
        if len(values):
            grouped.values[starts[head]] = values[edge]


@kernel
def _turn_round(
    by_head: Adjacency, directed: bool, arcs: Adjacency, free: Ints, stop: Flags
) -> None:
    """An undirected list has its lesser neighbours first, and they are filled in last."""
    starts, neighbours, values = arcs
    for tail in by_head.neighbours:
        starts[tail + 1] += 1
    for vertex in range(len(free)):
        lesser = 0 if directed else by_head.starts[vertex + 1] - by_head.starts[vertex]
        free[vertex] = starts[vertex] + lesser
        starts[vertex + 1] += free[vertex]
    for head in range(len(free)):
        poll(stop)
        for edge in range(by_head.starts[head], by_head.starts[head + 1]):
            tail = by_head.neighbours[edge]
            neighbours[free[tail]] = head
            if len(values):
                values[free[tail]] = by_head.values[edge]
            free[tail] += 1
    for vertex in range(len(free)):
        free[vertex] = starts[vertex]
    for tail in range(len(free)):
        poll(stop)
        if not directed:
            lesser = by_head.starts[tail + 1] - by_head.starts[tail]
            for arc in range(starts[tail] + lesser, starts[tail + 1]):
                head = neighbours[arc]
                neighbours[free[head]] = tail
                if len(values):
                    values[free[head]] = values[arc]
                free[head] += 1
        if len(values):
            _sort_parallel_arcs(arcs, starts[tail], starts[tail + 1])


@helper
def _sort_parallel_arcs(arcs: Adjacency, first: int, end: int) -> None:
    """Shell sort of the values in each run of equal neighbours."""
    values = arcs.values
    while first < end:
        after = first + 1
        while after < end and arcs.neighbours[after] == arcs.neighbours[first]:
            after += 1
        gap = after - first
        while gap > 1:
            gap = gap // 3 | 1
            for arc in range(first + gap, after):
                value, at = values[arc], arc
                while at - gap >= first and values[at - gap] > value:
                    values[at] = values[at - gap]
                    at -= gap
                values[at] = value
        first = after


class Edges(NamedTuple):
    src: Ints
    dst: Ints
    values: Floats
    sums: Floats


def sum_by_edge(job: Job, arcs: Adjacency, amounts: Floats, directed: bool) -> Edges:
    """Each edge, with the sum of the amounts of its arcs; src <= dst if undirected."""
    copies = 1 if directed else 2
    count = len(amounts) // copies
    values = job.empty(len(arcs.values) // copies, np.float64)
    edges = Edges(job.empty(count), job.empty(count), values, job.empty(count, np.float64))
    _list_edges(arcs, amounts, directed, edges, job.full(arcs.vertex_count, 0, np.int64))
    return edges


@kernel
def _list_edges(
    arcs: Adjacency, amounts: Floats, directed: bool, edges: Edges, taken: Ints
) -> None:
    """As the lists are sorted, an arc's reverse is the first one not yet taken at its head."""
    edge = 0
    for tail in range(len(taken)):
        arc = arcs.starts[tail] + taken[tail]
        while arc < arcs.starts[tail + 1]:
            head, total = arcs.neighbours[arc], amounts[arc]
            taken[tail] += 1
            if not directed:
                total += amounts[arcs.starts[head] + taken[head]]
                taken[head] += 1
            edges.src[edge], edges.dst[edge], edges.sums[edge] = tail, head, total
            if len(arcs.values):
                edges.values[edge] = arcs.values[arc]
            edge += 1
            arc = arcs.starts[tail] + taken[tail]
