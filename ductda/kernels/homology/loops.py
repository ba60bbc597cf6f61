"""Short representatives in dimension 1, in walking order.

An edge's loop is the edge with a shortest path of earlier edges between its ends. The loop of a
birth edge can outlive its bar, by winding around an older hole as well. So a bar's reduced
boundary is rewritten as a sum of such loops, modulo what is a boundary before the bar's death.
Mostly the sum has one term. Where it grows longer than the reduced boundary, that is used instead.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.homology.graph import NONE, Graph, edge_rank
from ductda.kernels.homology.matrix import (
    Chains,
    Vector,
    add,
    clear,
    greatest,
    move_terms,
    new_vector,
    pop,
)
from ductda.kernels.homology.rows import Rows, new_rows, with_room
from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Ints, Job


class _Search(NamedTuple):
    births: Ints  # the ranks of the bars' birth edges
    columns: Ints  # the bars' columns among the reduced boundaries; NONE if they never die
    owners: Ints  # [rank] -> the column that has it as pivot, or NONE
    bar_of: Ints  # [column] -> its bar, or NONE
    start: Ints  # [bar] -> where its edges begin in the result
    next_bar: Ints  # one cell: where to resume after a buffer was enlarged
    reached_by: Ints  # [vertex] -> the rank of the edge by which a search got there, or NONE
    queue: Ints
    rest: Vector  # what remains of the reduced boundary
    loops: Vector  # the sum of the loops taken from it


def short_loops(job: Job, graph: Graph, reduced: Chains, births: Ints, columns: Ints) -> Chains:
    """A cycle for each bar, as rows of (from, to) that form one or more closed walks.

    `reduced` holds the reduced boundaries. The bars come in ascending order of `columns`.
    """
    vertex_count, pivots = len(graph.extent), reduced.terms[reduced.start[:-1], 0]
    edge_count = max(pivots.max(initial=0), births.max()) + 1
    search = _Search(
        births=births,
        columns=columns,
        owners=job.full(edge_count, NONE),
        bar_of=job.full(len(pivots), NONE),
        start=job.full(len(births) + 1, 0, np.int64),
        next_bar=np.zeros(1, np.int64),
        reached_by=job.full(vertex_count, NONE),
        queue=job.empty(vertex_count),
        rest=new_vector(job, edge_count, 2),
        loops=new_vector(job, edge_count, 2),
    )
    search.owners[pivots] = np.arange(len(pivots))
    search.bar_of[columns[columns != NONE]] = np.flatnonzero(columns != NONE)
    (terms,) = with_room(job, lambda out: _sum_loops(graph, reduced, search, out), new_rows(job, 2))
    return in_walking_order(job, Chains(graph.ends[terms.used[:, 0]], search.start), vertex_count)


def in_walking_order(job: Job, cycles: Chains, vertex_count: int) -> Chains:
    """The same edges as rows of (from, to) that form closed walks. `cycles` is used up."""
    steps = job.empty(cycles.terms.shape)
    following = job.empty(2 * np.diff(cycles.start).max(initial=0))
    _walk(cycles.terms, cycles.start, job.full(vertex_count, NONE), following, steps)
    return Chains(steps, cycles.start)


@kernel
def _sum_loops(graph: Graph, reduced: Chains, search: _Search, result: Rows) -> None:
    """For each bar, move loops from its reduced boundary to their sum until none is left."""
    rest, loops = search.rest, search.loops
    for bar in range(search.next_bar[0], len(search.births)):
        search.next_bar[0], result.size[0], column = bar, search.start[bar], search.columns[bar]
        clear(rest)
        clear(loops)
        _add_loop(graph, search, search.births[bar])
        if column != NONE:
            _add_chain(rest, reduced, column)
        while column != NONE and greatest(rest) != NONE:
            rank = rest.heap[1]
            poll(graph.stop)
            owner = search.owners[rank]
            if graph.apex[rank] != NONE:
                pop(rest)
                for side in range(2):
                    add(rest, edge_rank(graph, graph.ends[rank, side], graph.apex[rank]), 1)
            elif owner == NONE or owner >= column:
                _add_loop(graph, search, rank)
                if loops.heap[0] > reduced.start[column + 1] - reduced.start[column]:
                    clear(rest)
                    clear(loops)
                    _add_chain(loops, reduced, column)
            elif search.bar_of[owner] == NONE:
                _add_chain(rest, reduced, owner)
            else:  # the same class, but short, which keeps the work local
                _add_chain(rest, Chains(result.data, search.start), search.bar_of[owner])
        move_terms(loops, result)
        search.start[bar + 1] = result.size[0]


@helper
def _add_chain(vector: Vector, chains: Chains, index: int) -> None:
    for i in range(chains.start[index], chains.start[index + 1]):
        add(vector, chains.terms[i, 0], 1)


@helper
def _add_loop(graph: Graph, search: _Search, rank: int) -> None:
    """Find an edge's loop by breadth-first search, and add it to both vectors."""
    reached_by, queue = search.reached_by, search.queue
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
        add(search.rest, by, 1)
        add(search.loops, by, 1)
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
