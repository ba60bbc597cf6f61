"""Writes the fence as the boundary of a 2-chain, plus loops that bound nothing.

This is the usual reduction of the triangles' boundaries. Edges (a, b) and triangles (a, b, c), with
a > b > c, are taken in lexicographic order, and a cycle's pivot is its last edge.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.coverage.network import NONE, Link, Network, joined, load_link, new_link, wide
from ductda.kernels.homology import matrix
from ductda.kernels.homology.matrix import Chains, Reduction, Vector, add_terms, eliminate
from ductda.kernels.homology.result import offsets
from ductda.kernels.homology.rows import Rows, add_row, new_rows, with_room
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Ints, Job

PRIME = 2**31 - 1
"""More than any winding number. Modulo 2, a fence would not see what it goes around twice."""


class Chain(NamedTuple):
    triangles: Ints  # rows of three vertices, whose order is the orientation
    coefficients: Ints


class _Edges(NamedTuple):
    first: Ints  # [vertex] -> where its edges to lesser vertices begin
    high: Ints  # [edge] -> its greater end
    low: Ints


def fill(job: Job, network: Network, fence: Ints) -> Chain | None:
    """A chain whose boundary is the fence, if there is one."""
    edges, reduction = _reduced(job, network, fence)
    if reduction.pivots[-1] != NONE:
        return None
    last = np.array([len(reduction.pivots) - 1])
    # The fence plus the boundaries of these triangles is zero.
    columns, factors = matrix.reduced_columns(job, reduction, last, sources=True).terms[:0:-1].T
    ab, ac = (reduction.matrix.terms[3 * columns + side] >> 1 for side in (0, 1))
    triangles = np.column_stack([edges.high[ab], edges.low[ab], edges.low[ac]])
    signed = (PRIME // 2 - factors.astype(np.int64)) % PRIME - PRIME // 2
    return Chain(network.name[triangles], signed)


def obstacles(job: Job, network: Network, fence: Ints) -> list[Ints]:
    """Short loops, independent in homology, of which the fence is a combination."""
    edges, reduction = _reduced(job, network, fence)
    count, unrecorded = len(network.name), matrix.new_vector(job, 0, PRIME)
    came_from, queue, walk = job.full(count, NONE), job.empty(count), job.empty(count)
    loops, length, walk[: len(fence)] = [], len(fence), fence
    while length := _next_loop(
        network, edges, reduction, unrecorded, came_from, queue, walk, length
    ):
        loops.append(network.name[walk[:length]])
    return loops


def _reduced(job: Job, network: Network, fence: Ints) -> tuple[_Edges, Reduction]:
    """The reduced boundaries of the triangles that matter, then the fence as a last column."""
    high = np.repeat(np.arange(len(network.name), dtype=np.int32), np.diff(network.start))
    down = network.neighbours < high
    count = len(high) // 2
    high, low = (np.compress(down, end, out=job.empty(count)) for end in (high, network.neighbours))
    edges = _Edges(offsets(np.bincount(high, minlength=len(network.name))), high, low)
    link, position = new_link(job, network), np.zeros(2, np.int64)
    (triangles,) = with_room(
        job,
        lambda triangles: _list_triangles(network, link, edges, position, triangles),
        new_rows(job, 3, count),
    )
    size = triangles.used.size
    terms = job.empty(size + len(fence))
    terms[:size] = triangles.used.ravel()
    del triangles
    _walk_terms(edges, fence, terms[size:])
    terms[size:][::-1].sort()
    start = np.append(np.arange(0, size + 1, 3), len(terms))
    return edges, matrix.reduce_matrix(job, Chains(terms, start), count, PRIME)


@kernel
def _list_triangles(
    network: Network, link: Link, edges: _Edges, position: Ints, triangles: Rows
) -> None:
    """Write each triangle's boundary. `position` is the vertex and the row at which to resume."""
    triangles.size[0] = position[1]
    for vertex in range(position[0], len(network.name)):
        position[0], position[1], first = vertex, triangles.size[0], edges.first[vertex]
        count = edges.first[vertex + 1] - first
        for i in range(count):
            link.members[i] = edges.low[first + i]
        load_link(network, link, count)
        for i in range(count):
            poll(network.stop)
            for j in range(i):
                if joined(link.rows, i, j) and not _share_earlier(link.rows, i, j):
                    terms = triangles.data[add_row(triangles)]
                    terms[0], terms[1] = 2 * (first + i), 2 * (first + j) + 1
                    terms[2] = 2 * _edge(edges, link.members[i], link.members[j])


@inline
def _share_earlier(rows: Ints, i: int, j: int) -> bool:
    """If so, the triangle is the last face of a tetrahedron, and its boundary is nothing new."""
    for word in range(j >> 6):
        if rows[i, word] & rows[j, word]:
            return True
    return bool(rows[i, j >> 6] & rows[j, j >> 6] & ~(-1 << (j & 63)))


@kernel
def _walk_terms(edges: _Edges, walk: Ints, terms: Ints) -> None:
    for i in range(len(walk)):
        a, b = walk[i - 1], walk[i]
        terms[i] = 2 * _edge(edges, max(a, b), min(a, b)) + (a < b)


@kernel
def _next_loop(
    network: Network,
    edges: _Edges,
    reduction: Reduction,
    unrecorded: Vector,
    came_from: Ints,
    queue: Ints,
    walk: Ints,
    length: int,
) -> int:
    """Cancel the pivot of what remains of the fence with the loop in `walk`, or begin with that
    walk if there is no pivot. Write the next pivot's loop, and return its length or 0."""
    work = reduction.work
    _walk_terms(edges, walk[:length], queue)
    add_terms(work, queue[:length], wide(work.coefficient[work.heap[1]] if work.heap[0] else 1))
    edge = eliminate(reduction, len(reduction.pivots) - 1, unrecorded)
    if edge == NONE:
        return 0
    return _shortest_loop(network, edges.high[edge], edges.low[edge], came_from, queue, walk)


@helper
def _shortest_loop(
    network: Network, high: int, low: int, came_from: Ints, queue: Ints, walk: Ints
) -> int:
    """Walk from `high` to `low` by earlier edges; the step back cancels the edge in a cycle."""
    queue[0] = came_from[high] = high
    head, tail = 0, 1
    while came_from[low] == NONE:
        vertex = queue[head]
        head += 1
        for arc in range(network.start[vertex], network.start[vertex + 1]):
            neighbour = network.neighbours[arc]
            if neighbour < (low if vertex == high else high) and came_from[neighbour] == NONE:
                came_from[neighbour], queue[tail] = vertex, neighbour
                tail += 1
    length, vertex = 1, low
    while vertex != high:
        length, vertex = length + 1, came_from[vertex]
    vertex = low
    for i in range(length - 1, -1, -1):
        walk[i], vertex = vertex, came_from[vertex]
    for i in range(tail):
        came_from[queue[i]] = NONE
    return length


@helper
def _edge(edges: _Edges, high: int, low: int) -> int:
    begin, count = edges.first[high], edges.first[high + 1] - edges.first[high]
    while count > 1:
        begin += (count >> 1) * (edges.low[begin + (count >> 1)] <= low)
        count -= count >> 1
    return int(begin)
