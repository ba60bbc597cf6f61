"""The standard column reduction of a sparse matrix over Z/p, for cells that are listed.

A column's pivot is its greatest row. From left to right, multiples of earlier columns are
subtracted from each column until its pivot is new or nothing is left.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.homology.graph import NONE
from ductda.kernels.homology.rows import Rows, add_row, copy_row, new_rows, with_room
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Ints, Job


class Chains(NamedTuple):
    """Chain i is `terms[start[i] : start[i + 1]]`."""

    terms: Ints
    start: Ints


class Vector(NamedTuple):
    """A sparse vector that gives up its entries from the greatest index down."""

    field: int
    coefficient: Ints  # [index] -> its coefficient, or NONE if it is not in the heap
    heap: Ints  # a binary heap of indices; cell 0 is its size


class Reduction(NamedTuple):
    # A term is twice its row, plus 1 if its coefficient is -1. A column's pivot comes first.
    matrix: Chains
    pivots: Ints  # [column] -> the pivot of its reduced form, or NONE if that is zero
    owners: Ints  # [row] -> the column that has it as pivot, or NONE
    # The columns that changed, as (row, coefficient). A pivot's coefficient is stored inverted.
    changed: Chains
    work: Vector  # the column being reduced
    stop: Flags


def new_vector(job: Job, length: int, field: int) -> Vector:
    heap = job.empty(length + 1)
    heap[0] = 0
    return Vector(field, job.full(length, NONE), heap)


def reduce_matrix(job: Job, matrix: Chains, row_count: int, field: int) -> Reduction:
    count = len(matrix.start) - 1
    reduction = Reduction(
        matrix,
        job.full(count, NONE),
        job.full(row_count, NONE),
        Chains(job.empty((0, 2)), job.full(count + 1, 0, np.int64)),
        new_vector(job, row_count, field),
        job.stop,
    )

    def holding(terms: Rows) -> Reduction:
        return reduction._replace(changed=Chains(terms.data, reduction.changed.start))

    unrecorded, position = new_vector(job, 0, field), np.zeros(1, np.int64)
    (terms,) = with_room(
        job, lambda terms: _reduce(holding(terms), unrecorded, position, terms), new_rows(job, 2)
    )
    return holding(terms)


def reduced_columns(job: Job, reduction: Reduction, columns: Ints, sources: bool = False) -> Chains:
    """These reduced columns as (row, coefficient), from the pivot down. With `sources`, instead
    the (column, coefficient) of the given columns whose sum each of them is."""
    start, position = job.full(len(columns) + 1, 0, np.int64), np.zeros(1, np.int64)
    used = new_vector(job, len(reduction.pivots) if sources else 0, reduction.work.field)
    chosen = columns.astype(np.int64)
    (terms,) = with_room(
        job,
        lambda terms: _collect(reduction, chosen, used, start, position, terms),
        new_rows(job, 2),
    )
    return Chains(terms.used, start)


@kernel
def _reduce(reduction: Reduction, unrecorded: Vector, position: Ints, terms: Rows) -> None:
    """`position` holds the column at which to resume after `terms` was enlarged."""
    matrix, start, work = reduction.matrix, reduction.changed.start, reduction.work
    clear(work)
    terms.size[0] = start[position[0]]
    for column in range(position[0], len(reduction.pivots)):
        position[0], first = column, matrix.start[column]
        pivot = matrix.terms[first] >> 1 if first < matrix.start[column + 1] else NONE
        # Most columns are reduced as they stand, so their other rows are never looked at.
        if pivot != NONE and reduction.owners[pivot] != NONE:
            add_terms(work, matrix.terms[first : matrix.start[column + 1]], 1)
            pivot = eliminate(reduction, column, unrecorded)
            move_terms(work, terms)
            if pivot != NONE:
                terms.data[start[column], 1] = inverse(terms.data[start[column], 1], work.field)
        start[column + 1] = terms.size[0]
        if pivot != NONE:
            reduction.pivots[column], reduction.owners[pivot] = pivot, column


@kernel
def _collect(
    reduction: Reduction, columns: Ints, used: Vector, start: Ints, position: Ints, terms: Rows
) -> None:
    """Sources are found by repeating the reductions that led to a column, the latest first."""
    matrix, changed, work = reduction.matrix, reduction.changed, reduction.work
    clear(used)
    clear(work)
    terms.size[0] = start[position[0]]
    for i in range(position[0], len(columns)):
        position[0], column = i, columns[i]
        if len(used.coefficient):
            add(used, column, 1)
        elif changed.start[column] < changed.start[column + 1]:
            for k in range(changed.start[column], changed.start[column + 1]):
                copy_row(changed.terms[k], terms.data[add_row(terms)])
            terms.data[start[i], 1] = inverse(terms.data[start[i], 1], work.field)
        elif reduction.pivots[column] != NONE:
            add_terms(work, matrix.terms[matrix.start[column] : matrix.start[column + 1]], 1)
            move_terms(work, terms)
        while greatest(used) != NONE:
            column = used.heap[1]
            factor = _move_greatest(used, terms)
            vanished = reduction.pivots[column] == NONE
            if vanished or changed.start[column] < changed.start[column + 1]:
                add_terms(
                    work, matrix.terms[matrix.start[column] : matrix.start[column + 1]], factor
                )
                eliminate(reduction, column, used)
                clear(work)
        start[i + 1] = terms.size[0]


@helper
def eliminate(reduction: Reduction, before: int, used: Vector) -> int:
    """Cancel the pivots of `reduction.work` with the columns up to `before`; return the pivot that
    remains, or NONE. Unless `used` has length 0, it receives the multiples that were added."""
    matrix, changed, work = reduction.matrix, reduction.changed, reduction.work
    while greatest(work) != NONE:
        poll(reduction.stop)
        pivot = work.heap[1]
        owner = reduction.owners[pivot]
        if owner == NONE or owner >= before:
            return int(pivot)
        factor = work.field - pop(work)
        begin, end = changed.start[owner], changed.start[owner + 1]
        if begin < end:
            factor = factor * changed.terms[begin, 1] % work.field
            for i in range(begin + 1, end):
                add(work, changed.terms[i, 0], factor * changed.terms[i, 1] % work.field)
        else:
            begin, end = matrix.start[owner], matrix.start[owner + 1]
            factor = work.field - factor if matrix.terms[begin] & 1 else factor
            add_terms(work, matrix.terms[begin + 1 : end], factor)
        if len(used.coefficient):
            add(used, owner, factor)
    return NONE


@inline
def add_terms(vector: Vector, terms: Ints, factor: int) -> None:
    """Add a multiple of some terms that are written as the matrix's are."""
    for i in range(len(terms)):
        add(vector, terms[i] >> 1, vector.field - factor if terms[i] & 1 else factor)


@inline
def add(vector: Vector, index: int, amount: int) -> None:
    """`amount` is from 0 to the field's prime."""
    heap, total = vector.heap, vector.coefficient[index] + amount
    if vector.coefficient[index] == NONE:
        total = amount
        hole = heap[0] = heap[0] + 1
        while hole > 1 and heap[hole >> 1] < index:
            heap[hole] = heap[hole >> 1]
            hole >>= 1
        heap[hole] = index
    vector.coefficient[index] = total - vector.field if total >= vector.field else total


@inline
def greatest(vector: Vector) -> int:
    """The greatest index whose coefficient is not zero, or NONE."""
    while vector.heap[0] and vector.coefficient[vector.heap[1]] == 0:
        pop(vector)
    return vector.heap[1] if vector.heap[0] else NONE


@helper
def pop(vector: Vector) -> int:
    """Remove the top of the heap, and return its coefficient."""
    heap = vector.heap
    coefficient, vector.coefficient[heap[1]] = vector.coefficient[heap[1]], NONE
    last, size, hole = heap[heap[0]], heap[0] - 1, 1
    while 2 * hole <= size:
        child = 2 * hole + (heap[2 * hole + 1] > heap[2 * hole])
        if heap[child] <= last:
            break
        heap[hole], hole = heap[child], child
    heap[hole], heap[0] = last, size
    return int(coefficient)


@inline
def clear(vector: Vector) -> None:
    for i in range(vector.heap[0]):
        vector.coefficient[vector.heap[i + 1]] = NONE
    vector.heap[0] = 0


@helper
def move_terms(vector: Vector, terms: Rows) -> None:
    """Empty the vector into rows of (index, coefficient)."""
    while greatest(vector) != NONE:
        _move_greatest(vector, terms)


@inline
def _move_greatest(vector: Vector, terms: Rows) -> int:
    term = terms.data[add_row(terms)]
    term[0] = vector.heap[1]
    term[1] = pop(vector)
    return int(term[1])


@inline
def inverse(value: int, prime: int) -> int:
    """value ** (prime - 2), by Fermat's little theorem. Products of two residues fit 64 bits."""
    result, exponent = 1, prime - 2
    while exponent and value != 1:
        if exponent & 1:
            result = result * value % prime
        value = value * value % prime
        exponent >>= 1
    return result
