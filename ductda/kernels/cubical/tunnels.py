"""Dimension 1 of a volume: reduces the boundaries of the critical squares, along the gradient."""

from typing import NamedTuple

import numpy as np

from ductda.kernels.cubical.gradient import DROPPED, Gradient
from ductda.kernels.homology.graph import NONE
from ductda.kernels.homology.matrix import (
    Chains,
    Reduction,
    Vector,
    add,
    clear,
    eliminate,
    inverse,
    move_terms,
    new_vector,
)
from ductda.kernels.homology.rows import Rows, new_rows, with_room
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Ints, Job


class _Paths(NamedTuple):
    flow: Ints  # as in `Gradient`, and the row of each critical edge
    stride: Ints
    waiting: Ints  # [edge] -> how many paths into it have not arrived yet
    amount: Ints  # [edge] -> the coefficient that has arrived
    stack: Ints


def pair_tunnels(job: Job, gradient: Gradient, edges: Ints, squares: Ints, field: int) -> Ints:
    """For each square, the edge whose loop it fills. Both are critical cells, in their order.

    They must be just the edges that merge no components and the squares that close no void.
    """
    flow, count = gradient.flow, len(squares)
    flow[3 * edges[:, 1] + edges[:, 2]] = np.arange(len(edges))
    scratch = job.full(len(flow), 0, np.int8), job.full(len(flow), 0), job.empty(len(flow))
    paths = _Paths(flow, gradient.star.stride, *scratch)
    start, pivots = job.full(count + 1, 0, np.int64), job.full(count, NONE)
    owners, work = job.full(len(edges), NONE), new_vector(job, len(edges), field)
    unlisted = Chains(job.empty(0), start)
    unrecorded, position = new_vector(job, 0, field), np.zeros(1, np.int64)

    def resume(terms: Rows) -> None:
        reduction = Reduction(unlisted, pivots, owners, Chains(terms.data, start), work, job.stop)
        _reduce(reduction, paths, squares, unrecorded, position, terms)

    with_room(job, resume, new_rows(job, 2))
    return pivots


@kernel
def _reduce(
    reduction: Reduction,
    paths: _Paths,
    squares: Ints,
    unrecorded: Vector,
    position: Ints,
    terms: Rows,
) -> None:
    """Every column is stored as a changed one, since its coefficients may be any."""
    start, work = reduction.changed.start, reduction.work
    clear(work)
    terms.size[0] = start[position[0]]
    for column in range(position[0], len(squares)):
        poll(reduction.stop)
        position[0] = column
        _add_boundary(paths, squares[column, 1], squares[column, 2], work)
        pivot = eliminate(reduction, column, unrecorded)
        move_terms(work, terms)
        terms.data[start[column], 1] = inverse(terms.data[start[column], 1], work.field)
        start[column + 1] = terms.size[0]
        reduction.pivots[column], reduction.owners[pivot] = pivot, column


@helper
def _add_boundary(paths: _Paths, corner: int, across: int, work: Vector) -> None:
    """Paths branch and join again. A first pass counts those into each edge, so that the second
    leaves an edge only once, with their sum."""
    a, b = (across + 1) % 3, (across + 2) % 3
    stride, field = paths.stride, work.field
    for turn in range(2):
        size = _reach(paths, 3 * corner + a, 1, turn, 0, work)
        size = _reach(paths, 3 * (corner + stride[a]) + b, 1, turn, size, work)
        size = _reach(paths, 3 * (corner + stride[b]) + a, field - 1, turn, size, work)
        size = _reach(paths, 3 * corner + b, field - 1, turn, size, work)
        while size:
            size -= 1
            edge = paths.stack[size]
            vertex, axis, way = edge // 3, edge % 3, -2 - paths.flow[edge]
            amount, paths.amount[edge] = paths.amount[edge], 0
            # The edge gives way to the other three sides of its square.
            other, side = way >> 1, way & 1
            first = vertex if side else vertex - stride[other]
            out = amount if side else field - amount
            opposite = 3 * (first + side * stride[other]) + axis
            size = _reach(paths, 3 * first + other, out, turn, size, work)
            size = _reach(paths, opposite, amount, turn, size, work)
            size = _reach(paths, 3 * (first + stride[axis]) + other, field - out, turn, size, work)


@inline
def _reach(paths: _Paths, edge: int, amount: int, turn: int, size: int, work: Vector) -> int:
    """One path arrives at an edge. Returns the new size of the stack."""
    way = paths.flow[edge]
    if way >= DROPPED:
        if turn and way != DROPPED:
            add(work, way, amount)
        return size
    if turn:
        total = paths.amount[edge] + amount
        paths.amount[edge] = total - work.field if total >= work.field else total
    paths.waiting[edge] += 1 - 2 * turn
    if paths.waiting[edge] != 1 - turn:
        return size
    paths.stack[size] = edge
    return size + 1
