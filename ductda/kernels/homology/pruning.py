"""Prunes a dense graph to a small subgraph with the same bars up to dimension 1 or 2.

An edge enters with its link: the flag complex on the common neighbours that its ends have by then.
It can begin a bar of dimension d, or end one of dimension d - 1, only if the link has reduced
homology in dimension d - 2. So up to dimension 1, only the edges with an empty or disconnected
link matter; up to dimension 2, also those whose link has a loop. Call them critical.

A subgraph has the same bars if it holds the critical edges, and enough of the link of each of its
edges: a vertex of every component; for dimension 2 also every loop, and paths that keep each
component connected. Taking the least vertices that serve, in a shuffled order, makes many links
share them, and the subgraph has some tens of edges for each vertex.
"""

from collections.abc import Iterator

import numpy as np

from ductda.kernels.homology.graph import NONE
from ductda.kernels.homology.links import (
    NO,
    NO_CENTRE,
    YES,
    Links,
    contains,
    find_core,
    find_hubs,
    first_common,
    intersect,
    is_simply_connected,
    new_links,
    next_member,
    toggle,
)
from ductda.kernels.homology.result import HomologyOptions
from ductda.kernels.jit import helper, inline, kernel, poll, prefetch
from ductda.kernels.job import Flags, Ints, Job

# Threads take turns at blocks of this many edges.
_BLOCK = 1024
_PREFETCHED = 8  # edges
_MOST_SAMPLED_WORDS = 16
# Each stage is longer than the last by a quarter, and at least by this many edges for each vertex.
_LEAST_STEP = 32
# Shortcuts make loops shorter, so with cycles the first edges all stay: this many for each vertex.
_SHORTCUTS = 32


def pruned_stages(
    job: Job, ends: Ints, vertex_count: int, options: HomologyOptions
) -> Iterator[Ints]:
    """The ranks of the edges to keep, for ever longer beginnings of the filtration.

    Each stage holds all births, so the caller can stop at the first in which every bar has ended.
    That spares most edges the costlier test, for deaths.
    """
    # RandomState's numbers are the same in every version of NumPy, and so are the cycles.
    label = np.random.RandomState(0).permutation(vertex_count)
    critical, dim = job.full(len(ends), False, np.bool_), options.homology
    # Each thread has its own copy of the graph, and `_keep_links` needs two more.
    threads = int(max(1, min(job.threads, job.room / 2 / (vertex_count**2 / 8) - 2)))

    def mark(graphs: list[Links], begin: int, end: int, dim: int) -> int:
        """The rank after the last critical edge in this range, or 0."""

        def take_turns(turn: int) -> None:
            _mark_critical(graphs[turn], label, ends, begin, end, dim, turn, threads, critical)

        job.map(take_turns, range(threads))
        return _after_last(critical, begin, end)

    def new_graphs() -> list[Links]:
        return [new_links(job, vertex_count) for _ in range(threads)]

    end = len(ends)
    if dim < 2:
        words = min(vertex_count // 512 + 4, _MOST_SAMPLED_WORDS)
        end = _empty_links_end(job.full((vertex_count, words), 0, np.int64), label, ends, job.stop)
    births_end = mark(new_graphs(), 0, end, max(dim - 1, 0))
    if dim == 0:
        yield np.flatnonzero(critical)
        return
    graphs, begin, end = new_graphs(), 0, births_end
    while begin < len(ends):
        end = min(end + max(end // 4, _LEAST_STEP * vertex_count), len(ends))
        if count := mark(graphs, begin, end, dim):
            keep = job.empty(count, np.bool_)
            keep[:] = critical[:count]
            keep[: min(births_end, _SHORTCUTS * vertex_count) if options.cycles else 0] = True
            links, kept = new_links(job, vertex_count), new_links(job, vertex_count).adjacent
            _keep_links(links, label, ends[:count], dim, critical, keep, kept)
            ranks = np.flatnonzero(keep)
            del links, kept, keep
            yield ranks
        begin = end


@kernel
def _after_last(flags: Flags, begin: int, end: int) -> int:
    while end > begin and not flags[end - 1]:
        end -= 1
    return end if end > begin else 0


@kernel
def _empty_links_end(sample: Ints, label: Ints, ends: Ints, stop: Flags) -> int:
    """A rank from which on no link is empty. `sample` holds only the neighbours with the least
    labels, so it stays in the cache; the link of a long edge nearly always has one of them."""
    size, end = 64 * sample.shape[1], 0
    for rank in range(len(ends)):
        poll(stop)
        a, b = label[ends[rank, 0]], label[ends[rank, 1]]
        if not (sample[a, 0] & sample[b, 0] | sample[a, 1] & sample[b, 1]):
            end = rank + 1 if first_common(sample[a], sample[b]) == NONE else end
        if min(a, b) < size:
            toggle(sample[max(a, b)], min(a, b))
            if max(a, b) < size:
                toggle(sample[min(a, b)], max(a, b))
    return end


@inline
def _prefetch_edge(adjacent: Ints, label: Ints, edge: Ints) -> None:
    a, b = label[edge[0]], label[edge[1]]
    prefetch(adjacent[a], b >> 6)
    prefetch(adjacent[b], a >> 6)
    prefetch(adjacent, a)
    prefetch(adjacent, b)


@inline
def _toggle_edge(adjacent: Ints, a: int, b: int) -> None:
    toggle(adjacent[a], b)
    toggle(adjacent[b], a)


@kernel
def _mark_critical(
    links: Links,
    label: Ints,
    ends: Ints,
    begin: int,
    end: int,
    dim: int,
    turn: int,
    turns: int,
    critical: Flags,
) -> None:
    """Add these edges to the graph. In this thread's blocks, mark those critical up to `dim`."""
    adjacent = links.adjacent
    for first in range(begin, end, _BLOCK):
        poll(links.stop)
        is_own, links.done[0] = first // _BLOCK % turns == turn, first / len(ends)
        for rank in range(first, min(first + _BLOCK, end)):
            _prefetch_edge(adjacent, label, ends[min(rank + _PREFETCHED, end - 1)])
            a, b = label[ends[rank, 0]], label[ends[rank, 1]]
            if is_own and not critical[rank]:
                if dim == 0:
                    matters = first_common(adjacent[a], adjacent[b]) == NONE
                else:
                    intersect(adjacent[a], adjacent[b], links.link)
                    if dim == 1:
                        matters = find_hubs(links, links.link, YES) == 0
                    else:
                        matters = not is_simply_connected(links)
                critical[rank] = matters
            _toggle_edge(adjacent, a, b)


@kernel
def _keep_links(
    links: Links, label: Ints, ends: Ints, dim: int, critical: Flags, keep: Flags, kept: Ints
) -> None:
    """Add to `keep`, and to the graph `kept`, the earlier edges that each kept edge needs.

    In dimension 2 they can bring new vertices into the links of later edges, so the sweep from the
    last edge to the first is repeated until it adds nothing.
    """
    adjacent, link, is_first, added = links.adjacent, links.link, True, 1
    while is_first or (added and dim == 2):
        added = 0
        for rank in range(len(ends)):
            poll(links.stop)
            _toggle_edge(adjacent, label[ends[rank, 0]], label[ends[rank, 1]])
        for rank in range(len(ends) - 1, -1, -1):
            poll(links.stop)
            a, b = label[ends[rank, 0]], label[ends[rank, 1]]
            _toggle_edge(adjacent, a, b)
            if not (keep[rank] or contains(kept[a], b)):
                continue
            keep[rank] = True
            added += _keep(kept, a, b)
            if dim == 1 and not critical[rank]:
                apex = first_common(adjacent[a], adjacent[b])
                added += _keep(kept, a, apex) + _keep(kept, b, apex)
                continue
            intersect(adjacent[a], adjacent[b], link)
            if dim == 2 and critical[rank] and is_first:
                _keep_core(links, kept, a, b)
            count = find_hubs(links, link, NO)
            for i in range(count):
                added += _keep(kept, a, links.hubs[i]) + _keep(kept, b, links.hubs[i])
            if dim == 2:
                added += _join_to_hubs(links, kept, a, b, count)
        is_first = False


@inline
def _keep(kept: Ints, a: int, b: int) -> int:
    """Add an edge, and return 1 if it is new."""
    if contains(kept[a], b):
        return 0
    _toggle_edge(kept, a, b)
    return 1


@helper
def _keep_core(links: Links, kept: Ints, a: int, b: int) -> None:
    """Keep the core of the link of ab, and the edges that join it to a and b."""
    find_core(links, NO_CENTRE)
    toggle(links.core, a)
    toggle(links.core, b)
    vertex = next_member(links.core, NONE)
    while vertex != NONE:
        for word in range(len(links.core)):
            kept[vertex, word] |= links.core[word] & links.adjacent[vertex, word]
        vertex = next_member(links.core, vertex)


@helper
def _join_to_hubs(links: Links, kept: Ints, a: int, b: int, hub_count: int) -> int:
    """Join each vertex in the kept link of ab to the first hub next to it; count the new edges."""
    unjoined, joined, added = links.unseen, links.near, 0
    intersect(kept[a], kept[b], unjoined)
    intersect(unjoined, links.link, unjoined)
    for i in range(hub_count):
        hub = links.hubs[i]
        for word in range(len(joined)):
            reached = unjoined[word] & links.adjacent[hub, word]
            joined[word] = reached & ~kept[hub, word]
            unjoined[word] ^= reached
        vertex = next_member(joined, NONE)
        while vertex != NONE:
            added += _keep(kept, hub, vertex)
            vertex = next_member(joined, vertex)
    return added
