"""Edge collapse (Glisse and Pritam, "Swap, Shift and Trim to Edge Collapse a Filtration").

An edge is dominated while one of its common neighbours is joined to all the others. The complex
without it is then a deformation retract, so the edge can wait until that ends, or for ever.
"""

import numpy as np

from ductda.kernels.homology.components import share_components
from ductda.kernels.homology.graph import (
    NEVER,
    NONE,
    Graph,
    common_neighbours,
    for_one_thread,
    load_row,
    unload_row,
)
from ductda.kernels.jit import inline, kernel, poll, prefetch
from ductda.kernels.job import Flags, Ints, Job


def collapse_edges(job: Job, graph: Graph) -> tuple[Ints, Ints]:
    """The ends of the edges that remain, in their new order, and the old ranks at which they enter.

    The graph's adjacency lists are used up.
    """
    entry = job.empty(len(graph.ends))
    # No link meets two components, so threads can share them out.
    thread = share_components(job, graph)

    def delay(turn: int) -> None:
        own = for_one_thread(job, graph)
        _delay_edges(own, thread == turn, entry, job.empty(graph.found.shape))

    job.map(delay, range(thread.max(initial=0) + 1))
    kept = np.flatnonzero(entry != NEVER)
    # Among edges that enter together, the one that was there first goes first.
    kept = kept[::-1][np.argsort(entry[kept[::-1]], kind="stable")]
    ends = np.take(graph.ends, kept, axis=0, out=job.empty((len(kept), 2)), mode="clip")
    return ends, entry[kept]


@kernel
def _delay_edges(graph: Graph, is_own: Flags, entry: Ints, candidates: Ints) -> None:
    link = graph.found
    for rank in range(len(graph.ends) - 1, -1, -1):
        if rank % 256 == 0:
            graph.done[0] = 1 - rank / len(graph.ends)
        if not is_own[graph.ends[rank, 0]]:
            continue
        for side in range(2):
            vertex = graph.ends[max(rank - 1, 0), side]
            for arc in range(graph.extent[vertex, 0], graph.extent[vertex, 1], 8):
                prefetch(graph.arcs, arc)
        count = common_neighbours(graph, graph.ends[rank], NEVER)
        now, present = rank, 0
        while now != NEVER:
            poll(graph.stop)
            # Keep the common neighbours that have arrived in front.
            for i in range(present, count):
                vertex, arrival = link[i, 0], link[i, 1]
                if arrival <= now:
                    link[i, 0], link[i, 1] = link[present, 0], link[present, 1]
                    link[present, 0], link[present, 1] = vertex, arrival
                    present += 1
            until = _dominated_until(graph, link[:count], present, now, candidates)
            if until == now:
                break
            now = until
        entry[rank] = now
        if now != rank:
            _move_edge(graph, rank, now)


@inline
def _dominated_until(graph: Graph, link: Ints, present: int, now: int, candidates: Ints) -> int:
    """When some vertex that dominates the edge now ceases to; `now` if there is no such vertex."""
    count = present
    for i in range(present):
        candidates[i, 0], candidates[i, 1] = link[i, 0], link[i, 1]
    while count:
        # The earliest common neighbour is the nearest to the edge's middle: the best guess.
        best = NEVER << 32
        for i in range(count):
            best = min(best, candidates[i, 1] << 32 | candidates[i, 0])
        guess = best & NEVER
        row = load_row(graph, guess, NEVER)
        witness, until = NONE, NEVER
        for i in range(present - 1, -1, -1):
            if graph.ranks[row + link[i, 0]] > now and link[i, 0] != guess:
                witness = link[i, 0]
                break
        if witness == NONE:
            for i in range(present, len(link)):
                late = graph.ranks[row + link[i, 0]] > link[i, 1]
                until = min(until, link[i, 1] if late else NEVER)
        unload_row(graph, guess, NEVER)
        if witness == NONE:
            return until
        # Whatever dominates must be joined to the vertex that the guess missed.
        row = load_row(graph, witness, NEVER)
        kept = 0
        for i in range(count):
            vertex = candidates[i, 0]
            candidates[kept, 0], candidates[kept, 1] = vertex, candidates[i, 1]
            kept += (graph.ranks[row + vertex] <= now) | (vertex == witness)
        count = kept
        unload_row(graph, witness, NEVER)
    return now


@inline
def _move_edge(graph: Graph, rank: int, entry: int) -> None:
    """Give an edge a later rank, or remove it. The lists do not stay sorted."""
    arcs = graph.arcs
    for side in range(2):
        vertex, neighbour = graph.ends[rank, side], graph.ends[rank, 1 - side]
        arc = last = graph.extent[vertex, 1] - 1
        while arcs[arc, 0] != neighbour:
            arc -= 1
        if entry == NEVER:
            arcs[arc, 0], arcs[arc, 1] = arcs[last, 0], arcs[last, 1]
            graph.extent[vertex, 1] = last
        else:
            arcs[arc, 1] = entry
        if graph.dense:
            graph.ranks[graph.row_start[vertex] + neighbour] = entry
