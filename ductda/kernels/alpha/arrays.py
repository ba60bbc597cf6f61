"""Steps on plain arrays, within a job's budget."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.jit import inline, kernel
from ductda.kernels.job import Floats, Ints, Job

NONE = -1


def take(job: Job, array: NDArray[Any], places: Ints) -> NDArray[Any]:
    taken = job.empty((len(places), *array.shape[1:]), array.dtype)
    # The default mode would fill a copy first.
    return np.take(array, places, axis=0, out=taken, mode="clip")


def enlarged(job: Job, array: NDArray[Any]) -> NDArray[Any]:
    larger = job.empty((2 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def ascending(job: Job, values: Floats) -> Ints:
    """The stable order of values that are not negative.

    NumPy sorts integers several times faster than it finds an order. So each value's place is
    written over its last bits, and the few values that only those bits tell apart are sorted again.
    """
    place_bits = len(values).bit_length()
    keys = job.empty(len(values), np.int64)
    _pack(values.view(np.int64), place_bits, keys)
    keys.sort()
    if _unpack(values, place_bits, keys):
        return keys
    return take(job, keys, np.argsort(take(job, values, keys), kind="stable"))


@kernel
def _pack(bits: Ints, place_bits: int, keys: Ints) -> None:
    for i in range(len(bits)):
        keys[i] = bits[i] >> place_bits << place_bits | i


@kernel
def _unpack(values: Floats, place_bits: int, keys: Ints) -> bool:
    """Leave only the places, and sort each tie by insertion. False if that takes too long."""
    moves, begin, tie = 4 * len(keys), 0, -1
    for i in range(len(keys)):
        if keys[i] >> place_bits != tie:
            begin, tie = i, keys[i] >> place_bits
        place, hole = keys[i] & (1 << place_bits) - 1, i
        while hole > begin and moves and values[keys[hole - 1]] > values[place]:
            keys[hole] = keys[hole - 1]
            hole, moves = hole - 1, moves - 1
        keys[hole] = place
    return moves > 0


@inline
def root(parent: Ints, node: int) -> int:
    """In a union-find forest, whose roots are their own parents."""
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node
