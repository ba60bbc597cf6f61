"""List the simplices that are in no apparent pair. The others are visited but never stored.

The simplices whose longest edge is e are e joined with the cliques of its link: the vertices
that earlier edges join to both its ends. A clique is built from its greatest vertex down. It is
critical if its last vertex is not the least candidate and is joined to no lesser candidate.
"""

import numpy as np

from ductda.kernels.homology.graph import (
    NEVER,
    NONE,
    Graph,
    common_neighbours,
    for_one_thread,
    load_row,
    split_range,
    unload_row,
)
from ductda.kernels.homology.rows import Rows, drain, new_rows, push, with_room
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Ints, Job


def critical_simplices(job: Job, graph: Graph, dim: int) -> tuple[Ints, bool]:
    """The critical keys of a dimension from 2 up, ascending, and whether higher ones can exist."""

    def search(edges: tuple[int, int]) -> tuple[Ints, bool]:
        own = for_one_thread(job, graph)
        candidates = job.empty((dim, len(graph.found)))
        stack, key = job.empty((dim, 2)), job.empty(dim + 1)
        progress = np.array([edges[0], 0, False], np.int64)
        _, keys = with_room(
            job,
            lambda *buffers: _search(own, edges[1], candidates, stack, key, progress, *buffers),
            new_rows(job, dim + 1),
            new_rows(job, dim),
        )
        return keys.used, bool(progress[2])

    parts, reached = zip(*job.map(search, split_range(job, len(graph.ends))), strict=True)
    return np.concatenate(parts, out=job.empty((sum(map(len, parts)), dim))), any(reached)


@kernel
def _search(
    graph: Graph,
    end: int,
    candidates: Ints,
    stack: Ints,
    key: Ints,
    progress: Ints,
    sorter: Rows,
    keys: Rows,
) -> None:
    """Search each link depth first. `stack[depth]` is (candidates, candidates not yet tried).

    `progress` is the next edge, the keys before it, and whether a search got to the last level.
    """
    last = len(stack) - 2
    sorter.size[0], keys.size[0] = 0, progress[1]
    for rank in range(progress[0], end):
        progress[0], progress[1] = rank, keys.size[0]
        if rank % 256 == 0:
            graph.done[0] = rank / len(graph.ends)
        if graph.apex[rank] == NONE:
            continue
        key[0], key[-1] = rank, 1
        count = common_neighbours(graph, graph.ends[rank], rank)
        for i in range(count):
            candidates[0, i] = graph.found[i, 0]
        depth = 0
        while depth >= 0:
            poll(graph.stop)
            here, spare = candidates[depth, :count], candidates[depth + 1]
            # If the least candidate is joined to all, the cliques form a cone: all are paired.
            strays = _not_adjacent_to_least(graph, here, rank, spare)
            stack[depth, 0], stack[depth, 1] = count, count if strays and depth < last else 0
            if strays and depth == last:
                progress[2] = True
                for i in range(strays):
                    if not _has_lesser_neighbour(graph, spare[i], here, rank):
                        key[depth + 1] = spare[i]
                        push(sorter, key)
            while depth >= 0 and stack[depth, 1] == 0:
                depth -= 1
            if depth >= 0:
                stack[depth, 1] -= 1
                vertex = key[depth + 1] = candidates[depth, stack[depth, 1]]
                here = candidates[depth, : stack[depth, 0]]
                depth += 1
                count = _lesser_neighbours(graph, vertex, here, rank, candidates[depth])
        drain(sorter, key, keys)


@inline
def _not_adjacent_to_least(graph: Graph, candidates: Ints, bound: int, strays: Ints) -> int:
    if len(candidates) < 2:
        return 0
    least = NEVER
    for i in range(len(candidates)):
        least = min(least, candidates[i])
    row = load_row(graph, least, bound)
    count = 0
    for i in range(len(candidates)):
        w = strays[count] = candidates[i]
        count += (w != least) & (graph.ranks[row + w] >= bound)
    unload_row(graph, least, bound)
    return count


@inline
def _has_lesser_neighbour(graph: Graph, vertex: int, candidates: Ints, bound: int) -> bool:
    row = load_row(graph, vertex, bound)
    found = False
    for i in range(len(candidates)):
        if (candidates[i] < vertex) & (graph.ranks[row + candidates[i]] < bound):
            found = True
            break
    unload_row(graph, vertex, bound)
    return found


@inline
def _lesser_neighbours(graph: Graph, vertex: int, candidates: Ints, bound: int, kept: Ints) -> int:
    row = load_row(graph, vertex, bound)
    count = 0
    for i in range(len(candidates)):
        w = kept[count] = candidates[i]
        count += (w < vertex) & (graph.ranks[row + w] < bound)
    unload_row(graph, vertex, bound)
    return count
