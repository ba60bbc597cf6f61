"""First fit: each vertex in turn takes the least colour that is free for it and not yet full."""

from typing import NamedTuple

import numpy as np

from ductda.kernels.colouring.conflicts import (
    NONE,
    POPULAR,
    Conflicts,
    Graph,
    Holdings,
    look_ahead,
    wide,
)
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Ints, Job

UNLIMITED = 2**31 - 1
# A holder that moves leaves its old colour behind, so it may fill two slots.
_SLOTS_PER_HOLDER = 3
_LOW_COLOURS = 63


class Taken(NamedTuple):
    """For each resource, a hash table from a colour that is taken to a later one to try."""

    start: Ints
    colour: Ints
    later: Ints


def first_fit(
    job: Job,
    conflicts: Conflicts,
    order: Ints,
    colour: Ints,
    capacity: int = UNLIMITED,
    limit: int = UNLIMITED,
    sizes: Ints | None = None,
) -> int:
    """Colour the vertices of `order` that have NONE, and move those whose class is too large.

    No class grows past `capacity`, and a vertex that fits no colour below `limit` stays as it is.
    `sizes` are those of the classes, if not as `colour` has them. Returns the steps taken.
    """
    graph, holdings = conflicts
    sizes = np.bincount(colour[colour != NONE]) if sizes is None else sizes
    size = job.full(min(len(sizes) + len(order), limit) + 2, 0)
    size[: len(sizes)] = sizes
    # A full class points to a later one, so that runs of them are passed at once.
    later = job.empty(len(size))
    np.add(np.arange(len(size), dtype=np.int32), size >= capacity, out=later)
    start = job.full(len(holdings.holders) + 1, 0, np.int64)
    np.cumsum(holdings.holders * np.int64(_SLOTS_PER_HOLDER), out=start[1:])
    taken = Taken(start, job.full(int(start[-1]), NONE), job.empty(int(start[-1])))
    resume, seen = job.full(len(holdings.kind), 0), job.full(len(size), NONE)
    order = np.ascontiguousarray(order, np.int32)
    hops = _fit(graph, holdings, taken, order, colour, size, later, seen, resume, capacity, limit)
    return conflicts.size + 8 * hops


def colour_in_order(job: Job, conflicts: Conflicts, order: Ints) -> Ints:
    colour = job.full(conflicts.vertex_count, NONE)
    first_fit(job, conflicts, order, colour)
    return colour


@kernel
def _fit(
    graph: Graph,
    holdings: Holdings,
    taken: Taken,
    order: Ints,
    colour: Ints,
    size: Ints,
    later: Ints,
    seen: Ints,
    resume: Ints,
    capacity: int,
    limit: int,
) -> int:
    holds, hops = len(holdings.kind) > 0, 0
    for v in range(len(holdings.kind)):
        if colour[v] != NONE:
            _take(holdings, taken, wide(v), wide(colour[v]))
    for i in range(len(order)):
        poll(graph.stop)
        v = wide(order[i])
        look_ahead(graph, order, i, colour)
        if colour[v] != NONE and size[colour[v]] <= capacity:
            continue
        # The first colours are bits of a word, as a write for each neighbour would stall the reads.
        low = 0
        for at in range(graph.start[v], graph.start[v + 1]):
            used = colour[graph.neighbours[at]]
            if used < _LOW_COLOURS:
                low |= 1 << (used & 63)  # NONE sets the last bit, which is spare.
            else:
                seen[used] = v
        first, last = (holdings.start[v], holdings.start[v + 1]) if holds else (0, 0)
        popular = first
        while popular < last and holdings.holders[holdings.resources[popular]] > POPULAR:
            popular += 1
        c = wide(resume[holdings.kind[v]] if holds else 0)
        for checked in (popular, last):
            tried = NONE
            while tried != c and c < limit:
                tried = c
                while later[c] != c:
                    later[c] = later[later[c]]
                    c = later[c]
                c += low >> c & 1 if c < _LOW_COLOURS else seen[c] == v
                for at in range(first, checked):
                    c = _next_free(taken, wide(holdings.resources[at]), c)
                hops += checked - first
            # What popular resources rule out, they also rule out for the next of this kind.
            if holds and checked == popular:
                resume[holdings.kind[v]] = c
        if c < limit:
            if colour[v] != NONE:
                size[colour[v]] -= 1
            colour[v] = c
            size[c] += 1
            later[c] += size[c] >= capacity
            if holds:
                _take(holdings, taken, v, c)
    return hops


@helper
def _take(holdings: Holdings, taken: Taken, v: int, c: int) -> None:
    for at in range(holdings.start[v], holdings.start[v + 1]):
        slot = _slot(taken, wide(holdings.resources[at]), c)
        taken.colour[slot], taken.later[slot] = c, c + 1


@inline
def _next_free(taken: Taken, resource: int, c: int) -> int:
    """The least colour from `c` on that no holder has. It halves the path that it walks."""
    slot = _slot(taken, resource, c)
    while taken.colour[slot] != NONE:
        c = wide(taken.later[slot])
        before, slot = slot, _slot(taken, resource, c)
        if taken.colour[slot] != NONE:
            taken.later[before] = taken.later[slot]
    return c


@inline
def _slot(taken: Taken, resource: int, c: int) -> int:
    first, last = taken.start[resource], taken.start[resource + 1]
    slot = first + ((c * 0x9E3779B1 & 0xFFFFFFFF) * (last - first) >> 32)
    while taken.colour[slot] != NONE and taken.colour[slot] != c:
        slot = slot + 1 if slot + 1 < last else first
    return wide(slot)
