"""Questions about the link of an edge, in a graph whose neighbourhoods are bit sets.

A set of vertices is an array of 64-bit words. `adjacent[v]` is v with its neighbours.
"""

from typing import NamedTuple, cast

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from ductda.kernels.homology.graph import NONE
from ductda.kernels.jit import helper, inline, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

# For a literal argument, numba would compile a function a second time.
YES, NO, NO_CENTRE = cast(bool, np.True_), cast(bool, np.False_), cast(int, np.int64(NONE))


class Links(NamedTuple):
    adjacent: Ints
    link: Ints  # the common neighbours of an edge's ends, written by `load_link`
    core: Ints  # written by `find_core`
    hubs: Ints  # a list of vertices, written by `find_hubs`
    near: Ints  # scratch set
    unseen: Ints  # scratch set
    stop: Flags
    done: Floats


def new_links(job: Job, vertex_count: int) -> Links:
    """For a graph with no edges yet."""
    words, every = (vertex_count + 63) // 64, np.arange(vertex_count)
    adjacent = job.full((vertex_count, words), 0, np.int64)
    adjacent[every, every >> 6] = 1 << (every & 63)
    # The padding keeps two threads from writing to one cache line.
    link, core, near, unseen = job.empty((4, words + 16), np.int64)[:, 8:-8]
    hubs = job.empty(vertex_count + 16)[16:]
    return Links(adjacent, link, core, hubs, near, unseen, job.stop, job.done)


@inline
def contains(members: Ints, vertex: int) -> bool:
    return bool(members[vertex >> 6] >> (vertex & 63) & 1)


@inline
def toggle(members: Ints, vertex: int) -> None:
    members[vertex >> 6] ^= 1 << (vertex & 63)


@inline
def intersect(one: Ints, other: Ints, result: Ints) -> None:
    for word in range(len(result)):
        result[word] = one[word] & other[word]


@inline
def first_common(one: Ints, other: Ints) -> int:
    """The least vertex in both sets, or NONE."""
    for word in range(len(one)):
        if one[word] & other[word]:
            return int(64 * word + trailing_zeros(one[word] & other[word]))
    return NONE


@inline
def next_member(members: Ints, after: int) -> int:
    """The least member greater than `after`, or NONE."""
    mask = -1 << ((after + 1) & 63)
    for word in range((after + 1) >> 6, len(members)):
        if members[word] & mask:
            return int(64 * word + trailing_zeros(members[word] & mask))
        mask = -1
    return NONE


@inline
def _first_outside(one: Ints, other: Ints, excluded: Ints) -> int:
    """The least vertex in both sets that is not excluded, or NONE."""
    for word in range(len(one)):
        bits = one[word] & other[word] & ~excluded[word]
        if bits:
            return int(64 * word + trailing_zeros(bits))
    return NONE


@helper
def find_hubs(links: Links, members: Ints, only_connected: bool) -> int:
    """List a connected dominating set of each component: every member is a hub or next to one.

    Return the number of hubs; with `only_connected`, 0 if there are several components.
    """
    adjacent, unseen = links.adjacent, links.unseen
    hub, count, source = first_common(members, members), 0, members
    while hub != NONE:
        links.hubs[count], row, left = hub, adjacent[hub], 0
        count += 1
        for word in range(len(unseen)):
            unseen[word] = source[word] & ~row[word]
            left |= unseen[word]
        if not left:
            break
        hub, source = NONE, unseen
        vertex = first = first_common(unseen, unseen)
        while hub == NONE and vertex != NONE:
            hub = _first_outside(adjacent[vertex], members, unseen)
            if hub == NONE:
                vertex = next_member(unseen, vertex)
        if hub == NONE:
            if only_connected:
                return 0
            hub = first
    return count


@helper
def is_simply_connected(links: Links) -> bool:
    """True only if `links.link` is connected and has no loop. It may be False in spite of that."""
    adjacent, link, candidates = links.adjacent, links.link, links.near
    # Look for a vertex that is next to all others. The last guess is at least a central one.
    intersect(link, link, candidates)
    centre = guess = first_common(link, link)
    while guess != NONE:
        centre, missed = guess, _first_outside(link, link, adjacent[guess])
        if missed == NONE:
            return True
        intersect(candidates, adjacent[missed], candidates)
        guess = first_common(candidates, candidates)
    return centre != NONE and (find_core(links, centre) == 0 or find_core(links, NO_CENTRE) == 1)


@helper
def find_core(links: Links, centre: int) -> int:
    """Remove from the link, the greatest first, each vertex whose neighbours there are connected.

    What remains, `links.core`, still has every component and loop. A `centre` and its neighbours
    are left alone. Return the number of other vertices that remain.
    """
    adjacent, core = links.adjacent, links.core
    intersect(links.link, links.link, core)
    remaining = removed = 1
    while remaining and removed:
        remaining = removed = 0
        for word in range(len(core) - 1, -1, -1):
            poll(links.stop)
            bits = core[word] if centre == NONE else core[word] & ~adjacent[centre, word]
            while bits:
                vertex = 64 * word + 63 - leading_zeros(bits)
                bits ^= 1 << (vertex & 63)
                toggle(core, vertex)
                intersect(core, adjacent[vertex], links.near)
                if find_hubs(links, links.near, YES):
                    removed += 1
                else:
                    toggle(core, vertex)
                    remaining += 1
    return remaining
