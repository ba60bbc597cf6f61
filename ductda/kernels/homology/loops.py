"""Short representatives in dimension 1, in walking order.

An edge's loop is the edge with a shortest path of earlier edges between its ends. The loop of a
birth edge can outlive its bar, by winding around an older hole as well. So a bar's reduced
boundary is rewritten as a sum of such loops, modulo what is a boundary before the bar's death.
Mostly the sum has one term. Where it grows longer than the reduced boundary, that is used instead.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.homology.boundaries import Chains, Reduced, push_chain, push_facets
from ductda.kernels.homology.graph import NONE, Graph
from ductda.kernels.homology.rows import (
    TWO,
    Rows,
    drain,
    look_up,
    new_rows,
    pop_pivot,
    push,
    with_room,
)
from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Ints, Job


class _Search(NamedTuple):
    births: Ints  # the ranks of the bars' birth edges
    columns: Ints  # the bars' columns among the reduced boundaries; NONE if they never die
    bar_of: Ints  # [column] -> its bar, or NONE
    start: Ints  # [bar] -> where its edges begin in the result
    next_bar: Ints  # one cell: where to resume after a buffer was enlarged
    reached_by: Ints  # [vertex] -> the rank of the edge by which a search got there, or NONE
    queue: Ints
    pivot: Ints  # scratch: a term
    term: Ints  # scratch: a term
    triangle: Ints  # scratch: a key
    vertices: Ints  # scratch: a triangle's


def short_loops(job: Job, graph: Graph, reduced: Reduced, births: Ints, columns: Ints) -> Chains:
    """A cycle for each bar, as rows of (from, to) that form one or more closed walks.

    The bars come in ascending order of `columns`.
    """
    vertex_count = len(graph.extent)
    bar_of = job.full(len(reduced.pivots.keys), NONE)
    bar_of[columns[columns != NONE]] = np.flatnonzero(columns != NONE)
    search = _Search(
        births=births,
        columns=columns,
        bar_of=bar_of,
        start=job.full(len(births) + 1, 0, np.int64),
        next_bar=np.zeros(1, np.int64),
        reached_by=job.full(vertex_count, NONE),
        queue=job.empty(vertex_count),
        pivot=job.empty(2),
        term=job.empty(2),
        triangle=job.empty(2),
        vertices=job.empty(3),
    )

    def resume(*buffers: Rows) -> None:
        search.reached_by.fill(NONE)
        _sum_loops(graph, reduced, search, *buffers)

    *_, terms = with_room(job, resume, *(new_rows(job, 2) for _ in range(3)))
    return in_walking_order(job, Chains(graph.ends[~terms.used[:, 0]], search.start), vertex_count)


def in_walking_order(job: Job, cycles: Chains, vertex_count: int) -> Chains:
    """The same edges as rows of (from, to) that form closed walks. `cycles` is used up."""
    steps = job.empty(cycles.terms.shape)
    following = job.empty(2 * np.diff(cycles.start).max(initial=0))
    _walk(cycles.terms, cycles.start, job.full(vertex_count, NONE), following, steps)
    return Chains(steps, cycles.start)


@kernel
def _sum_loops(
    graph: Graph, reduced: Reduced, search: _Search, rest: Rows, loops: Rows, result: Rows
) -> None:
    """For each bar, move loops from `rest`, its reduced boundary, to `loops` until none is left."""
    pivot, triangle, boundary_start = search.pivot, search.triangle, reduced.boundaries.start
    for bar in range(search.next_bar[0], len(search.births)):
        search.next_bar[0] = bar
        result.size[0] = search.start[bar]
        rest.size[0] = loops.size[0] = 0
        column = search.columns[bar]
        _push_loop(graph, search, search.births[bar], rest, loops)
        if column != NONE:
            push_chain(rest, reduced.boundaries, column)
        while column != NONE and pop_pivot(rest, TWO, pivot):
            push(rest, pivot)
            triangle[0] = ~pivot[0]
            triangle[1] = graph.apex[triangle[0]]
            if triangle[1] != NONE:
                push_facets(graph, triangle, search.vertices, search.term, rest)
                continue
            owner = look_up(reduced.pivots, pivot)
            if owner == NONE or owner >= column:
                _push_loop(graph, search, triangle[0], rest, loops)
                if loops.size[0] > boundary_start[column + 1] - boundary_start[column]:
                    rest.size[0] = loops.size[0] = 0
                    push_chain(loops, reduced.boundaries, column)
            elif search.bar_of[owner] == NONE:
                push_chain(rest, reduced.boundaries, owner)
            else:  # the same class, but short, which keeps the work local
                push_chain(rest, Chains(result.data, search.start), search.bar_of[owner])
        drain(loops, pivot, result)
        search.start[bar + 1] = result.size[0]


@helper
def _push_loop(graph: Graph, search: _Search, rank: int, rest: Rows, loops: Rows) -> None:
    """Find an edge's loop by breadth-first search, and add it to both heaps."""
    reached_by, queue, term = search.reached_by, search.queue, search.term
    source, target = graph.ends[rank, 0], graph.ends[rank, 1]
    reached_by[source], queue[0] = rank, source
    head, tail = 0, 1
    while reached_by[target] == NONE:
        poll(graph.stop)
        for arc in range(graph.extent[queue[head], 0], graph.extent[queue[head], 1]):
            neighbour, by = graph.arcs[arc, 0], graph.arcs[arc, 1]
            if by >= rank:
                break
            if reached_by[neighbour] == NONE:
                reached_by[neighbour], queue[tail] = by, neighbour
                tail += 1
        head += 1
    vertex, by = target, NONE
    while by != rank:
        by = reached_by[vertex]
        term[0], term[1] = ~by, 1
        push(rest, term)
        push(loops, term)
        vertex ^= graph.ends[by, 0] ^ graph.ends[by, 1]
    for i in range(tail):
        reached_by[queue[i]] = NONE


@kernel
def _walk(edges: Ints, start: Ints, first: Ints, following: Ints, steps: Ints) -> None:
    """Order each cycle's edges into closed walks, which use `edges` up.

    Half-edge 2i + s leaves end s of edge i. `first` (all NONE) and `following` link those that
    leave one vertex. Every degree is even, so a walk can only get stuck where it began.
    """
    step = 0
    for bar in range(len(start) - 1):
        cycle = edges[start[bar] : start[bar + 1]]
        for half in range(2 * len(cycle)):
            vertex = cycle[half >> 1, half & 1]
            following[half], first[vertex] = first[vertex], half
        for i in range(len(cycle)):
            vertex = cycle[i, 0]
            while vertex != NONE and first[vertex] != NONE:
                half = first[vertex]
                first[vertex] = following[half]
                other = cycle[half >> 1, 1 - (half & 1)]
                if other != NONE:
                    cycle[half >> 1, 0] = cycle[half >> 1, 1] = NONE
                    steps[step, 0], steps[step, 1] = vertex, other
                    step += 1
                    vertex = other
        for i in range(start[bar], step):
            first[steps[i, 0]] = NONE
