"""The communication graph, as sorted adjacency lists, and the links of its vertices."""

from typing import Any, NamedTuple

import numpy as np

from ductda.kernels.homology.result import offsets
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Ints, Job

NONE = -1
# numba compiles a function anew for each width of an argument, and for each literal.
wide: Any = np.int64


class Network(NamedTuple):
    start: Ints  # [vertex] -> where its list begins in `neighbours`; then where the last one ends
    neighbours: Ints
    name: Ints  # [vertex] -> its number in the input
    stop: Flags


class Link(NamedTuple):
    """Some neighbours of one vertex, and the edges among them."""

    members: Ints  # ascending
    place: Ints  # [vertex] -> its place among the members while they are loaded, else NONE
    rows: Ints  # [place] -> the set of the places that it is joined to, 64 to a word


def swept(job: Job, vertex_count: int, src: Ints, dst: Ints, first: int) -> Network:
    """The component of `first`, numbered breadth first: a front that sweeps across the field.

    The order of the edges does not matter.
    """
    as_src, as_dst = (np.bincount(ends, minlength=vertex_count) for ends in (src, dst))
    start = offsets(as_src + as_dst)
    every = np.arange(vertex_count, dtype=np.int32)
    network = Network(start, job.empty(2 * len(src)), every, job.stop)
    _insert(network, start.copy(), src, dst)
    network = among(job, network, every)
    order = job.empty(vertex_count)
    count = _breadth_first(network, first, job.full(vertex_count, False, np.bool_), order)
    return among(job, network, order[:count])


def among(job: Job, network: Network, chosen: Ints) -> Network:
    """The chosen vertices, numbered in that order, with the edges among them in sorted lists."""
    chosen = chosen.astype(np.int32, copy=False)
    number = job.full(len(network.name), NONE)
    number[chosen] = np.arange(len(chosen))
    degrees = job.empty(len(chosen), np.int64)
    _count_chosen(network, chosen, number, degrees)
    start = offsets(degrees)
    result = Network(start, job.empty(start[-1]), network.name[chosen], job.stop)
    _transpose(network, chosen, number, start.copy(), result.neighbours)
    return result


def new_link(job: Job, network: Network) -> Link:
    most = int(np.diff(network.start).max())
    rows = job.empty((most, most // 64 + 1), np.int64)
    return Link(job.empty(most), job.full(len(network.name), NONE), rows)


@helper
def load_link(network: Network, link: Link, count: int) -> int:
    """Fill the rows of the first `count` members; returns the number of words in each."""
    words = (count + 63) >> 6
    for i in range(count):
        link.place[link.members[i]] = i
        for word in range(words):
            link.rows[i, word] = 0
    for i in range(count):
        member = link.members[i]
        for arc in range(network.start[member], network.start[member + 1]):
            if network.neighbours[arc] > member:
                break
            j = link.place[network.neighbours[arc]]
            if j != NONE:
                flip(link.rows, i, j)
                flip(link.rows, j, i)
    for i in range(count):
        link.place[link.members[i]] = NONE
    return words


@inline
def joined(rows: Ints, i: int, j: int) -> bool:
    return bool(rows[i, j >> 6] >> (j & 63) & 1)


@inline
def flip(rows: Ints, i: int, j: int) -> None:
    rows[i, j >> 6] ^= 1 << (j & 63)


@kernel
def _insert(network: Network, free: Ints, src: Ints, dst: Ints) -> None:
    for edge in range(len(src)):
        a, b = src[edge], dst[edge]
        network.neighbours[free[a]], network.neighbours[free[b]] = b, a
        free[a] += 1
        free[b] += 1


@kernel
def _count_chosen(network: Network, chosen: Ints, number: Ints, degrees: Ints) -> None:
    for i in range(len(chosen)):
        degree = 0
        for arc in range(network.start[chosen[i]], network.start[chosen[i] + 1]):
            degree += number[network.neighbours[arc]] != NONE
        degrees[i] = degree


@kernel
def _transpose(network: Network, chosen: Ints, number: Ints, free: Ints, lists: Ints) -> None:
    """Each vertex in turn adds itself to its neighbours' lists, which therefore ascend."""
    for i in range(len(chosen)):
        poll(network.stop)
        for arc in range(network.start[chosen[i]], network.start[chosen[i] + 1]):
            j = number[network.neighbours[arc]]
            if j != NONE:
                lists[free[j]] = i
                free[j] += 1


@kernel
def _breadth_first(network: Network, first: int, seen: Flags, order: Ints) -> int:
    order[0], seen[first] = first, True
    head, count = 0, 1
    while head < count:
        for arc in range(network.start[order[head]], network.start[order[head] + 1]):
            neighbour = network.neighbours[arc]
            if not seen[neighbour]:
                order[count], seen[neighbour] = neighbour, True
                count += 1
        head += 1
    return count
