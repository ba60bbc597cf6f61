"""Lists, heaps and hash tables of integer rows, in arrays that Python enlarges on demand.

A term of a chain is a row: a simplex's key, then its coefficient. Keys compare lexicographically.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from ductda.kernels.homology.graph import NONE
from ductda.kernels.jit import helper, inline, poll
from ductda.kernels.job import Flags, Ints, Job

# The field Z/2. For a literal 2, numba would compile `pop_pivot` a second time.
TWO = cast(int, np.int64(2))
_FIRST_CAPACITY = 4096


class Full(Exception):
    """A kernel has run out of room in some `Rows`."""


class Rows(NamedTuple):
    data: Ints
    size: Ints  # one cell, so that kernels can change it
    stop: Flags

    @property
    def used(self) -> Ints:
        return self.data[: self.size[0]]


def new_rows(job: Job, width: int, expected: int = 0) -> Rows:
    return Rows(job.empty((_FIRST_CAPACITY + expected, width)), np.zeros(1, np.int64), job.stop)


def with_room(job: Job, resume: Callable[..., None], *buffers: Rows) -> list[Rows]:
    """Call `resume(*buffers)` until it finishes, enlarging the buffers that it fills."""
    current = list(buffers)
    del buffers
    while True:
        try:
            resume(*current)
        except Full:
            current = [_enlarged(job, r) if r.size[0] == len(r.data) else r for r in current]
        else:
            return current


def _enlarged(job: Job, rows: Rows) -> Rows:
    capacity, width = rows.data.shape
    factor = min(4, max(1.5, job.room / 2 / rows.data.nbytes))
    data = job.empty((int(capacity * factor), width))
    data[:capacity] = rows.data
    return rows._replace(data=data)


@inline
def copy_row(source: Ints, target: Ints) -> None:
    """Copy as many cells as `target` has."""
    for i in range(len(target)):
        target[i] = source[i]


@inline
def compare(a: Ints, b: Ints, width: int) -> int:
    """Negative, zero or positive as the first `width` cells of a precede, equal or follow b's."""
    for i in range(width):
        if a[i] != b[i]:
            return int(a[i] - b[i])
    return 0


@inline
def add_row(rows: Rows) -> int:
    """Lengthen the list by one unwritten row, and return its index."""
    index = int(rows.size[0])
    if index == len(rows.data):
        raise Full
    rows.size[0] = index + 1
    return index


@inline
def append(rows: Rows, row: Ints) -> None:
    copy_row(row, rows.data[add_row(rows)])


@helper
def push(heap: Rows, term: Ints) -> None:
    """Add a term to a binary heap that has its least key on top."""
    data, width = heap.data, len(term) - 1
    hole = add_row(heap)
    while hole > 0:
        parent = (hole - 1) >> 1
        if compare(term, data[parent], width) >= 0:
            break
        copy_row(data[parent], data[hole])
        hole = parent
    copy_row(term, data[hole])


@inline
def _drop_top(heap: Rows) -> None:
    data, width = heap.data, heap.data.shape[1] - 1
    heap.size[0] -= 1
    last = heap.size[0]
    hole = 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        child += compare(data[child + 1], data[child], width) < 0
        if compare(data[last], data[child], width) <= 0:
            break
        copy_row(data[child], data[hole])
        hole = child
    copy_row(data[last], data[hole])


@helper
def pop_pivot(heap: Rows, field: int, pivot: Ints) -> bool:
    """Move the least term whose coefficients do not cancel to `pivot`; False if there is none."""
    width = len(pivot) - 1
    while heap.size[0]:
        poll(heap.stop)
        copy_row(heap.data[0], pivot)
        total = 0
        while heap.size[0] and compare(heap.data[0], pivot, width) == 0:
            total += heap.data[0, width]
            _drop_top(heap)
        pivot[width] = total % field
        if pivot[width]:
            return True
    return False


@inline
def drain(heap: Rows, term: Ints, rows: Rows) -> None:
    """Move the terms that do not cancel over Z/2 from the heap to `rows`. `term` is scratch."""
    while pop_pivot(heap, TWO, term):
        append(rows, term)


class Index(NamedTuple):
    """A hash table that finds a key's position in `keys`."""

    keys: Ints
    slots: Ints  # positions in `keys`, or NONE


def new_index(job: Job, count: int, width: int) -> Index:
    """An empty table with room for `count` keys, which read as NONE until they are entered."""
    return Index(job.full((count, width), NONE), job.full(2 << count.bit_length(), NONE))


@inline
def _slot(index: Index, key: Ints) -> int:
    width, mask = index.keys.shape[1], len(index.slots) - 1
    mixed = 0
    for i in range(width):
        mixed = (mixed + key[i]) * 0x2545F4914F6CDD1D
        mixed ^= mixed >> 32
    slot = mixed & mask
    while index.slots[slot] != NONE and compare(index.keys[index.slots[slot]], key, width):
        slot = (slot + 1) & mask
    return slot


@helper
def look_up(index: Index, key: Ints) -> int:
    return int(index.slots[_slot(index, key)])


@helper
def enter(index: Index, key: Ints, position: int) -> None:
    copy_row(key, index.keys[position])
    index.slots[_slot(index, key)] = position
