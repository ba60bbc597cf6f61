"""Dimension 1 in space: reduces the boundaries of the triangles that close no void.

Each of them ends a loop. Most are the first to have their longest edge as pivot, and are reduced as
they stand, so only the others are sorted and worked on. This is the one step that depends on the
field: a Möbius band winds its rim twice around its core.
"""

from typing import NamedTuple

import numpy as np

from ductda.errors import LimitError
from ductda.kernels.alpha.arrays import NONE, ascending, enlarged, take
from ductda.kernels.alpha.faces import EDGE_BETWEEN, Edges, facets_except
from ductda.kernels.alpha.values import Filtration
from ductda.kernels.delaunay import FACET_SLOTS, as_int
from ductda.kernels.jit import helper, inline, kernel, poll, prefetch
from ductda.kernels.job import Flags, Floats, Ints, Job

# [slot] -> the sides of the opposite facet, as in EDGE_BETWEEN
_SIDES = EDGE_BETWEEN[FACET_SLOTS[1], np.roll(FACET_SLOTS[1], -1, axis=1)]
_FIRST_CAPACITY = 4096
_DONE, _NEEDS_COLUMN, _NEEDS_LATER, _NEEDS_TERMS = range(4)
_LOW_HALF = (1 << 32) - 1
_MOST_TERMS = 2**31 - 2


class Reduction(NamedTuple):
    """A column's pivot is its longest edge, and numbers settle ties.

    A stored column is its triangle and a count, then so many pairs of an edge and a coefficient,
    each pair in one word. The pivot is left out, and its coefficient is 1.
    """

    field: int
    edges: Edges
    of_facet: Floats
    # [edge] -> the column that has it as pivot: NONE, a triangle for its plain boundary, or -2 less
    # its place in `terms`; then the edge's coefficient in the working column, NONE if it has none
    table: Ints
    terms: Ints
    stop: Flags


class _Heap(NamedTuple):
    """The greatest (key, item) is on top."""

    keys: Floats
    items: Ints


def claim_pivots(
    job: Job, filtration: Filtration, edges: Edges, closes: Flags
) -> tuple[Ints, Ints]:
    """The first triangle that has each edge as its longest (or NONE), and the other triangles."""
    owners, triangles = job.full(len(edges.ends), NONE), facets_except(job, filtration, closes)
    others = triangles[: _claim(filtration, edges, triangles, owners)]
    return owners, take(job, others, ascending(job, take(job, filtration.of_facet, others)))


def reduce_others(
    job: Job, filtration: Filtration, edges: Edges, owners: Ints, others: Ints, field: int
) -> Reduction:
    """Changes `owners`."""
    table = job.full((len(owners), 2), NONE)
    table[:, 0] = owners
    terms = job.empty(min(_FIRST_CAPACITY + 8 * len(others), _MOST_TERMS), np.int64)
    reduction = Reduction(field, edges, filtration.of_facet, table, terms, job.stop)
    del terms
    column, later, progress = _new_heap(job), _new_heap(job), np.zeros(3, np.int64)
    while need := _reduce(reduction, owners, others, column, later, progress):
        if need == _NEEDS_COLUMN:
            column = _Heap(*(enlarged(job, part) for part in column))
        elif need == _NEEDS_LATER:
            later = _Heap(*(enlarged(job, part) for part in later))
        elif len(reduction.terms) < _MOST_TERMS:
            reduction = reduction._replace(terms=enlarged(job, reduction.terms)[:_MOST_TERMS])
        else:
            raise LimitError(f"stopped: the loops have {_MOST_TERMS:,} edges. Try {job.advice}")
    return reduction


def _new_heap(job: Job) -> _Heap:
    return _Heap(job.empty(_FIRST_CAPACITY, np.float64), job.empty(_FIRST_CAPACITY))


@inline
def _side(of_cell: Ints, triangle: int, i: int) -> int:
    """Twice the edge, plus 1 if the triangle's boundary runs against it."""
    side = _SIDES[triangle & 3, i]
    return int(of_cell[triangle >> 2, side >> 1 & 7] ^ side & 1)


@kernel
def _claim(filtration: Filtration, edges: Edges, triangles: Ints, owners: Ints) -> int:
    of_facet, count = filtration.of_facet, 0
    for triangle in triangles:
        poll(filtration.stop)
        pivot, longest = 0, -1.0
        for i in range(3):
            edge = _side(edges.of_cell, triangle, i) >> 1
            own = edges.lengths[edge]
            longer = (own > longest) | (own == longest) & (edge > pivot)
            pivot, longest = (edge, own) if longer else (pivot, longest)
        other = owners[pivot]
        if other == NONE or of_facet[triangle] < of_facet[other]:
            owners[pivot], triangle = triangle, other
        if triangle != NONE:
            triangles[count] = triangle
            count += 1
    return count


@inline
def _above(key: float, item: int, other_key: float, other_item: int) -> bool:
    return (key > other_key) | (key == other_key) & (item > other_item)


@inline
def _push(keys: Floats, items: Ints, hole: int, key: float, item: int) -> None:
    """`hole` is the heap's size before."""
    while hole > 0:
        parent = hole - 1 >> 1
        if not _above(key, item, keys[parent], items[parent]):
            break
        keys[hole], items[hole], hole = keys[parent], items[parent], parent
    keys[hole], items[hole] = key, item


@inline
def _pop(keys: Floats, items: Ints, size: int) -> None:
    """`size` is the heap's size afterwards."""
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += _above(keys[child + 1], items[child + 1], keys[child], items[child])
        keys[hole], items[hole], hole = keys[child], items[child], child
    _push(keys, items, hole, keys[size], items[size])


@inline
def _add(reduction: Reduction, column: _Heap, size: int, edge: int, coefficient: int) -> int:
    """Add a term to the working column, whose heap has each edge once. Return its new size."""
    before = reduction.table[edge, 1]
    if before == NONE:
        reduction.table[edge, 1] = coefficient
        _push(column.keys, column.items, size, reduction.edges.lengths[edge], edge)
        return size + 1
    total = before + coefficient
    reduction.table[edge, 1] = total - reduction.field if total >= reduction.field else total
    return size


@inline
def _clear(table: Ints, edges: Ints) -> None:
    for edge in edges:
        table[edge, 1] = NONE


@helper
def _sweep(reduction: Reduction, column: _Heap, size: int, limit: float) -> int:
    """Reduce the working column by those up to a value. Return its size, with the pivot on top.

    If the heap is too small, the column is cleared and the size is NONE.
    """
    field, edges, of_facet, table, terms, stop = reduction
    while size:
        poll(stop)
        pivot = as_int(column.items[0])
        place, factor = table[pivot, 0], field - table[pivot, 1]
        count = 0
        if factor != field:
            if place == NONE or of_facet[place if place >= 0 else terms[-2 - place] >> 32] > limit:
                break
            count = 3 if place >= 0 else terms[-2 - place] & _LOW_HALF
        if size + count > len(column.keys):
            _clear(table, column.items[:size])
            return NONE
        size, table[pivot, 1] = size - 1, NONE
        _pop(column.keys, column.items, size)
        if count and place >= 0:
            a, b = _side(edges.of_cell, place, 0), _side(edges.of_cell, place, 1)
            c = _side(edges.of_cell, place, 2)
            a, b, c = (b, a, c) if b >> 1 == pivot else (c, b, a) if c >> 1 == pivot else (a, b, c)
            for side in (b, c):
                coefficient = field - factor if (side ^ a) & 1 else factor
                size = _add(reduction, column, size, side >> 1, coefficient)
        else:
            for term in terms[-1 - place : count - 1 - place]:
                coefficient = (term & _LOW_HALF) * factor
                coefficient = coefficient % field if coefficient >= field else coefficient
                size = _add(reduction, column, size, term >> 32, coefficient)
    return size


@helper
def _inverse(value: int, field: int) -> int:
    a, b, x, y = value, field, 1, 0
    while a > 1:
        a, b, x, y = b % a, a, y - b // a * x, x
    return x % field


@kernel
def _reduce(
    reduction: Reduction, owners: Ints, others: Ints, column: _Heap, later: _Heap, progress: Ints
) -> int:
    """A column may take its pivot from a later triangle, which then waits its turn in `later`.

    `progress` holds how many of `others` are done, of `later` wait, and of the terms are in use.
    """
    field, (_, lengths, of_cell), of_facet, table, terms, _ = reduction
    while progress[0] < len(others) or progress[1]:
        done, waiting, used = progress[0], progress[1], progress[2]
        if waiting == len(later.keys):
            return _NEEDS_LATER
        if done + 8 < len(others):
            prefetch(of_cell, others[done + 8] >> 2)
            prefetch(of_facet, others[done + 8])
            for i in range(3):
                prefetch(lengths, _side(of_cell, others[done + 4], i) >> 1)
                prefetch(table, _side(of_cell, others[done + 4], i) >> 1)
        waited = waiting > 0 and (done == len(others) or -later.keys[0] < of_facet[others[done]])
        triangle, size = later.items[0] if waited else others[done], as_int(0)
        for i in range(3):
            side = _side(of_cell, triangle, i)
            size = _add(reduction, column, size, side >> 1, field - 1 if side & 1 else 1)
        size = _sweep(reduction, column, size, of_facet[triangle])
        if size == NONE:
            return _NEEDS_COLUMN
        if used + size >= len(terms):
            _clear(table, column.items[:size])
            return _NEEDS_TERMS

        pivot, end = column.items[0], used + 1
        displaced, scale = table[pivot, 0], _inverse(as_int(table[pivot, 1]), field)
        for edge in column.items[1:size]:
            coefficient = table[edge, 1] if scale == 1 else table[edge, 1] * scale % field
            terms[end] = as_int(edge) << 32 | coefficient
            end += coefficient != 0
        _clear(table, column.items[:size])
        terms[used] = as_int(triangle) << 32 | end - used - 1
        table[pivot, 0], owners[pivot] = -2 - used, triangle
        if waited:
            waiting -= 1
            _pop(later.keys, later.items, waiting)
        if displaced != NONE:
            _push(later.keys, later.items, waiting, -of_facet[displaced], as_int(displaced))
            waiting += 1
        progress[0], progress[1], progress[2] = done + (not waited), waiting, end
    return _DONE


def are_boundaries(job: Job, reduction: Reduction, start: Ints, sides: Ints, at: Floats) -> Flags:
    """Whether each loop, given by its sides, is a boundary at its value in `at`."""
    verdicts, column, done = job.empty(len(at), np.bool_), _new_heap(job), 0
    while (done := _judge(reduction, column, start, sides, at, done, verdicts)) < len(at):
        column = _Heap(*(enlarged(job, part) for part in column))
    return verdicts


@kernel
def _judge(
    reduction: Reduction,
    column: _Heap,
    start: Ints,
    sides: Ints,
    at: Floats,
    done: int,
    verdicts: Flags,
) -> int:
    for loop in range(done, len(at)):
        if start[loop + 1] - start[loop] > len(column.keys):
            return loop
        size = as_int(0)
        for side in sides[start[loop] : start[loop + 1]]:
            size = _add(reduction, column, size, side >> 1, reduction.field - 1 if side & 1 else 1)
        size = _sweep(reduction, column, size, at[loop])
        if size == NONE:
            return loop
        verdicts[loop] = size == 0
        _clear(reduction.table, column.items[:size])
    return len(at)


def reduced_columns(job: Job, reduction: Reduction, pivots: Ints) -> tuple[Ints, Ints]:
    """Where each column begins, and their terms as rows of (from, to, coefficient)."""
    places, start = reduction.table[pivots, 0], job.full(len(pivots) + 1, 0, np.int64)
    counts = reduction.terms[np.maximum(-2 - places, 0)] & _LOW_HALF
    np.cumsum(np.where(places >= 0, 3, counts + 1), out=start[1:])
    steps = job.empty((int(start[-1]), 3))
    _write_columns(reduction, pivots, start, steps)
    return start, steps


@kernel
def _write_columns(reduction: Reduction, pivots: Ints, start: Ints, steps: Ints) -> None:
    field, (ends, _, of_cell), _, table, terms, _ = reduction
    for bar in range(len(pivots)):
        pivot, place = pivots[bar], table[pivots[bar], 0]
        for i in range(start[bar + 1] - start[bar]):
            if place >= 0:
                side, coefficient = _side(of_cell, place, i), 1
            else:
                term = terms[i - 2 - place] if i else as_int(pivot) << 32 | 1
                side, coefficient = term >> 32 << 1, term & _LOW_HALF
                if 2 * coefficient > field:
                    side, coefficient = side + 1, field - coefficient
            step = steps[start[bar] + i]
            step[0], step[1] = ends[side >> 1, side & 1], ends[side >> 1, ~side & 1]
            step[2] = coefficient
