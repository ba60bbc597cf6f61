"""Writes the fence as the boundary of a 2-chain, plus loops that bound nothing.

This is the usual reduction of the triangles' boundaries. Edges (a, b) and triangles (a, b, c), with
a > b > c, are taken in lexicographic order, and a cycle's pivot is its last edge.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.coverage.network import NONE, Link, Network, joined, load_link, new_link, wide
from ductda.kernels.homology.result import offsets
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Ints, Job

PRIME = 2**31 - 1
"""More than any winding number. Modulo 2, a fence would not see what it goes around twice."""
# The fields of a reduced column: its triangle, its terms, and 1 over its first coefficient.
_EDGE, _APEX, _BEGIN, _END, _INVERSE = range(5)


class Chain(NamedTuple):
    triangles: Ints  # rows of three vertices, whose order is the orientation
    coefficients: Ints


class _Matrix(NamedTuple):
    first_edge: Ints  # [vertex] -> where its edges to lesser vertices begin
    high: Ints  # [edge] -> its greater end
    low: Ints
    apex: Ints  # [edge] -> the third vertex of the first triangle with this pivot, or NONE
    column: Ints  # [edge] -> else the reduced column with this pivot, or NONE
    columns: Ints
    terms: Ints  # the columns' rows of (edge, coefficient), each from its pivot down
    weight: Ints  # [edge] -> how often the column with this pivot has been subtracted
    cycle: Ints  # [edge] -> its coefficient in the cycle being reduced, or NONE if not in `heap`
    heap: Ints  # cell 0 is its size
    stop: Flags


def fill(job: Job, network: Network, fence: Ints) -> Chain | None:
    """A chain whose boundary is the fence, if there is one."""
    matrix, count = _reduced(job, network)
    _add_walk(matrix, fence, 1)
    if _reduce(matrix, NONE) != NONE:
        return None
    _expand_columns(matrix, count)
    pivots = np.flatnonzero(matrix.weight)
    edges, apexes, column = pivots.copy(), matrix.apex[pivots], matrix.column[pivots]
    stored = column != NONE
    edges[stored], apexes[stored] = matrix.columns[column[stored], : _APEX + 1].T
    triangles = np.column_stack([matrix.high[edges], matrix.low[edges], apexes])
    signed = (matrix.weight[pivots].astype(np.int64) + PRIME // 2) % PRIME - PRIME // 2
    return Chain(network.name[triangles], signed)


def obstacles(job: Job, network: Network, fence: Ints) -> list[Ints]:
    """Short loops, independent in homology, of which the fence is a combination."""
    matrix, _ = _reduced(job, network)
    count = len(network.name)
    came_from, queue, walk = job.full(count, NONE), job.empty(count), job.empty(count)
    loops = []
    _add_walk(matrix, fence, 1)
    while (edge := _reduce(matrix, NONE)) != NONE:
        high, low = int(matrix.high[edge]), int(matrix.low[edge])
        loop = walk[: _shortest_loop(network, high, low, came_from, queue, walk)]
        _add_walk(matrix, loop, int(matrix.cycle[edge]))
        loops.append(network.name[loop])
    return loops


def _reduced(job: Job, network: Network) -> tuple[_Matrix, int]:
    """The reduced matrix, with no weights yet, and the number of its stored columns."""
    high = np.repeat(np.arange(len(network.name), dtype=np.int32), np.diff(network.start))
    down = network.neighbours < high
    edge_count = len(high) // 2
    high, low = (
        np.compress(down, ends, out=job.empty(edge_count)) for ends in (high, network.neighbours)
    )
    first_edge = offsets(np.bincount(high, minlength=len(network.name)))
    link, room = new_link(job, network), edge_count // 16 + 4
    while True:
        matrix = _Matrix(
            first_edge=first_edge,
            high=high,
            low=low,
            apex=job.full(edge_count, NONE),
            column=job.full(edge_count, NONE),
            columns=job.empty((room, _INVERSE + 1), np.int64),
            terms=job.empty((4 * room, 2)),
            weight=job.full(edge_count, 0),
            cycle=job.full(edge_count, NONE),
            heap=job.full(edge_count + 1, 0),
            stop=job.stop,
        )
        if (count := _reduce_triangles(network, link, matrix)) != NONE:
            matrix.weight.fill(0)
            return matrix, count
        del matrix
        room *= 4


@kernel
def _reduce_triangles(network: Network, link: Link, m: _Matrix) -> int:
    """Returns the number of columns stored, or NONE if they need more room."""
    stored = used = wide(0)
    for vertex in range(len(network.name)):
        first = m.first_edge[vertex]
        count = m.first_edge[vertex + 1] - first
        for i in range(count):
            link.members[i] = m.low[first + i]
        load_link(network, link, count)
        for i in range(count):
            poll(m.stop)
            for j in range(i):
                if not joined(link.rows, i, j) or _share_earlier(link.rows, i, j):
                    continue
                if m.apex[first + i] == NONE:
                    m.apex[first + i] = link.members[j]
                    continue
                _add_triangle(m, first + i, wide(link.members[j]), wide(1))
                pivot = _reduce(m, wide(NONE))
                if pivot == NONE:
                    continue
                if stored == len(m.columns) or used + m.heap[0] > len(m.terms):
                    return NONE
                column, m.column[pivot] = m.columns[stored], stored
                column[_EDGE], column[_APEX], column[_BEGIN] = first + i, link.members[j], used
                column[_INVERSE] = _inverse(m.cycle[pivot])
                while m.heap[0]:
                    m.terms[used, 0], m.terms[used, 1] = m.heap[1], m.cycle[m.heap[1]]
                    used += m.terms[used, 1] != 0
                    _pop(m)
                column[_END] = used
                stored += 1
    return int(stored)


@inline
def _share_earlier(rows: Ints, i: int, j: int) -> bool:
    """If so, the triangle is the last face of a tetrahedron, and its boundary is nothing new."""
    for word in range(j >> 6):
        if rows[i, word] & rows[j, word]:
            return True
    return bool(rows[i, j >> 6] & rows[j, j >> 6] & ~(-1 << (j & 63)))


@kernel
def _reduce(m: _Matrix, until: int) -> int:
    """Subtract columns until the cycle's pivot has none, or is `until`; NONE if nothing is left."""
    while m.heap[0]:
        poll(m.stop)
        pivot = wide(m.heap[1])
        factor = wide(m.cycle[pivot])
        if factor == 0:
            _pop(m)
            continue
        if m.apex[pivot] != NONE:
            _add_triangle(m, pivot, wide(m.apex[pivot]), PRIME - factor)
        elif m.column[pivot] == NONE or pivot == until:
            return int(pivot)
        else:
            column = m.columns[m.column[pivot]]
            factor = factor * column[_INVERSE] % PRIME
            for term in range(column[_BEGIN], column[_END]):
                _add(m, wide(m.terms[term, 0]), (PRIME - factor) * m.terms[term, 1])
        m.weight[pivot] = (m.weight[pivot] + factor) % PRIME
    return NONE


@kernel
def _expand_columns(m: _Matrix, count: int) -> None:
    """Turn weights of columns into weights of their triangles, by replaying the reductions."""
    for stored in range(count - 1, -1, -1):
        column = m.columns[stored]
        pivot = wide(m.terms[column[_BEGIN], 0])
        if m.weight[pivot]:
            _add_triangle(m, column[_EDGE], column[_APEX], PRIME - m.weight[pivot])
            _reduce(m, pivot)
            while m.heap[0]:
                _pop(m)


@kernel
def _add_walk(m: _Matrix, walk: Ints, factor: int) -> None:
    for i in range(len(walk)):
        a, b = walk[i - 1], walk[i]
        _add(m, _edge(m, max(a, b), min(a, b)), factor if a > b else PRIME - factor)


@kernel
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
def _add_triangle(m: _Matrix, edge: int, apex: int, factor: int) -> None:
    _add(m, edge, factor)
    _add(m, _edge(m, m.low[edge], apex), factor)
    _add(m, _edge(m, m.high[edge], apex), PRIME - factor)


@helper
def _edge(m: _Matrix, high: int, low: int) -> int:
    begin, end = m.first_edge[high], m.first_edge[high + 1]
    while end - begin > 1:
        middle = (begin + end) >> 1
        begin, end = (middle, end) if m.low[middle] <= low else (begin, middle)
    return int(begin)


@helper
def _add(m: _Matrix, edge: int, amount: int) -> None:
    if m.cycle[edge] == NONE:
        m.cycle[edge] = 0
        m.heap[0] += 1
        at = wide(m.heap[0])
        while at > 1 and m.heap[at >> 1] < edge:
            m.heap[at] = m.heap[at >> 1]
            at >>= 1
        m.heap[at] = edge
    m.cycle[edge] = (m.cycle[edge] + amount) % PRIME


@helper
def _pop(m: _Matrix) -> None:
    heap = m.heap
    m.cycle[heap[1]] = NONE
    last, at = heap[heap[0]], 1
    heap[0] -= 1
    while 2 * at <= heap[0]:
        child = 2 * at + (2 * at < heap[0] and heap[2 * at + 1] > heap[2 * at])
        if heap[child] < last:
            break
        heap[at], at = heap[child], child
    heap[at] = last


@helper
def _inverse(value: int) -> int:
    """By Fermat's little theorem."""
    result = 1
    for bit in range(30, -1, -1):
        result = result * result % PRIME * (value if (PRIME - 2) >> bit & 1 else 1) % PRIME
    return result
