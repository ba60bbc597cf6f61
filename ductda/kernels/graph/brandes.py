"""Brandes's algorithm: how many shortest paths cross each vertex or arc.

A search from a source lists the arcs of its shortest paths, so that no arc comes before one that
leads to it. One pass along that list counts the paths, and one pass back shares them out.
"""

import math
from typing import NamedTuple

import numpy as np

from ductda.kernels.graph.adjacency import Adjacency
from ductda.kernels.graph.dijkstra import Heap, empty_heap, pop, push, settle
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

# Lengths that differ by this share are tied, so that 0.1 + 0.2 is as long as 0.3.
_TIED = 1e-10
# Past this number, paths are counted by their logarithm. A grid of 500 by 500 has more.
_MOST_PATHS = 1e280
_HUGE_LENGTH, _SHRINK = 1e290, 2.0**-64
_VISITS_PER_BLOCK, _MOST_BLOCKS = 5_000_000, 128
_UNREACHED = 2**31 - 1


class _Search(NamedTuple):
    """Between two searches, every distance is infinite and every level is _UNREACHED."""

    distances: Floats
    levels: Ints
    """The hops from the source; if arcs have lengths, only the hops of length 0."""
    order: Ints
    """The vertices reached. The arcs from `order[i]` are `used[ends[i] : ends[i + 1]]`."""
    ends: Ints
    used: Ints
    paths: Floats
    flows: Floats


def betweenness(
    job: Job, arcs: Adjacency, sources: Ints, scales: Floats, of_arcs: bool, edge_count: int
) -> tuple[Floats, int]:
    """The scores, and how many vertices the sources reach in all.

    The paths from a source count `scales` times. The blocks of sources depend on the input alone
    and are added up in order, so the rounding is the same for any number of threads.
    """
    slack = 0.0 if _add_up_exactly(arcs.values) else _TIED
    if arcs.values.max(initial=0) > _HUGE_LENGTH:
        arcs.values[:] *= _SHRINK
    shortest = float(arcs.values.min(initial=np.inf))
    visits = len(sources) * (len(arcs.neighbours) + arcs.vertex_count)
    blocks = min(math.ceil(visits / _VISITS_PER_BLOCK), len(sources), _MOST_BLOCKS)
    total = job.full(len(arcs.neighbours) if of_arcs else arcs.vertex_count, 0, np.float64)

    def workspace() -> tuple[_Search, Heap, Floats]:
        return _search(job, arcs, edge_count), empty_heap(job, arcs), job.empty(len(total), float)

    spaces = [workspace()]
    size = sum(array.nbytes for array in (*spaces[0][0], *spaces[0][1], total))
    while len(spaces) < min(job.threads, blocks) and job.room >= size:
        spaces.append(workspace())

    def score(block: int) -> int:
        search, heap, scores = spaces[block % len(spaces)]
        scores.fill(0)
        drawn = sources[block::blocks].copy(), scales[block::blocks].copy()
        return _score_block(arcs, *drawn, shortest, slack, of_arcs, scores, search, heap, job.stop)

    reached = 0
    for first in range(0, blocks, len(spaces)):
        wave = range(first, min(first + len(spaces), blocks))
        reached += sum(job.map(score, wave))
        for *_, scores in spaces[: len(wave)]:
            total += scores
    return total, reached


@kernel
def _add_up_exactly(lengths: Floats) -> bool:
    """Then a tie needs no slack, which beyond one huge length would hide all the small ones."""
    total = 0.0
    for length in lengths:
        if length != np.floor(length):
            return False
        total += length
    return total < 2.0**53


def _search(job: Job, arcs: Adjacency, edge_count: int) -> _Search:
    count = arcs.vertex_count
    distances = job.empty(count if len(arcs.values) else 0, np.float64)
    distances.fill(np.inf)
    return _Search(
        distances,
        job.full(count, _UNREACHED),
        job.empty(count),
        job.full(count + 1, 0, np.int64),
        job.empty(edge_count + 1, np.int64),
        job.empty(count, np.float64),
        job.empty(count, np.float64),
    )


@kernel
def _score_block(
    arcs: Adjacency,
    sources: Ints,
    scales: Floats,
    shortest: float,
    slack: float,
    of_arcs: bool,
    scores: Floats,
    search: _Search,
    heap: Heap,
    stop: Flags,
) -> int:
    weighted, reached_in_all = len(arcs.values) > 0, 0
    for at in range(len(sources)):
        if weighted:
            reached = _list_by_length(arcs, sources[at], shortest, slack, search, heap, stop)
        else:
            reached = _list_by_hops(arcs, sources[at], search, stop)
        in_logs = not _count_paths(arcs, reached, search)
        if in_logs:
            _count_paths_in_logs(arcs, reached, search)
        _share_out(arcs, reached, scales[at], in_logs, of_arcs, scores, search)
        for vertex in search.order[:reached]:
            search.levels[vertex] = _UNREACHED
            if weighted:
                search.distances[vertex] = np.inf
        reached_in_all += reached
    return reached_in_all


@helper
def _list_by_hops(arcs: Adjacency, source: int, search: _Search, stop: Flags) -> int:
    """Unsigned indexes spare the inner loop numba's test for negative ones."""
    levels, order = search.levels, search.order
    order[0], levels[source], at, reached, listed = source, 0, 0, 1, np.uint64(0)
    while at < reached:
        poll(stop)
        tail = order[at]
        level = levels[tail] + 1
        for arc in range(np.uint64(arcs.starts[tail]), np.uint64(arcs.starts[tail + 1])):
            head = np.uint32(arcs.neighbours[arc])
            found = levels[head]
            # Written always and kept by the count, since a branch here would be unpredictable.
            search.used[listed] = arc
            listed += np.uint64(found >= level)
            if found == _UNREACHED:
                levels[head], order[reached] = level, head
                reached += 1
        at += 1
        search.ends[at] = listed
    return reached


@inline
def _is_within(length: float, limit: float, slack: float) -> bool:
    return length <= limit * (1 + slack)


@helper
def _list_by_length(
    arcs: Adjacency,
    source: int,
    shortest: float,
    slack: float,
    search: _Search,
    heap: Heap,
    stop: Flags,
) -> int:
    distances, levels, order = search.distances, search.levels, search.order
    reached = settle(arcs, source, distances, order, heap, stop)
    if shortest <= 4 * slack * distances[order[reached - 1]]:
        _order_by_zero_hops(arcs, reached, slack, search, heap, stop)
    else:
        for vertex in order[:reached]:
            levels[vertex] = 0
    listed = 0
    for at in range(reached):
        tail = order[at]
        distance = distances[tail]
        for arc in range(np.uint64(arcs.starts[tail]), np.uint64(arcs.starts[tail + 1])):
            head = np.uint32(arcs.neighbours[arc])
            if _is_within(distance + arcs.values[arc], distances[head], slack) and (
                levels[head] == levels[tail] + _is_within(distances[head], distance, slack)
            ):
                search.used[listed] = arc
                listed += 1
        search.ends[at + 1] = listed
    return reached


@helper
def _order_by_zero_hops(
    arcs: Adjacency, reached: int, slack: float, search: _Search, heap: Heap, stop: Flags
) -> None:
    """Finds the fewest hops of length 0 on a shortest path to each vertex, and sorts by those.

    Only such paths count, or they could circle for ever. This is Dijkstra's algorithm again, along
    the arcs of shortest paths; among equals, the earlier order stays.
    """
    distances, levels, order, ranks = search.distances, search.levels, search.order, search.flows
    for at in range(reached):
        ranks[order[at]] = at
    levels[order[0]] = 0
    size = push(heap, 0, order[0], 0.0)
    for at in range(reached):
        poll(stop)
        tail, size = pop(heap, size)
        order[at] = tail
        for arc in range(arcs.starts[tail], arcs.starts[tail + 1]):
            head = arcs.neighbours[arc]
            if _is_within(distances[tail] + arcs.values[arc], distances[head], slack):
                level = levels[tail] + _is_within(distances[head], distances[tail], slack)
                if level < levels[head]:
                    levels[head] = level
                    size = push(heap, size, head, level * reached + ranks[head])


@helper
def _count_paths(arcs: Adjacency, reached: int, search: _Search) -> bool:
    """False if there are too many."""
    paths = search.paths
    for vertex in search.order[:reached]:
        paths[vertex] = 0.0
    paths[search.order[0]] = 1.0
    for at in range(reached):
        count = paths[search.order[at]]
        if count > _MOST_PATHS:
            return False
        for arc in search.used[search.ends[at] : search.ends[at + 1]]:
            paths[np.uint32(arcs.neighbours[np.uint64(arc)])] += count
    return True


@helper
def _count_paths_in_logs(arcs: Adjacency, reached: int, search: _Search) -> None:
    paths = search.paths
    for vertex in search.order[:reached]:
        paths[vertex] = -np.inf
    paths[search.order[0]] = 0.0
    for at in range(reached):
        for arc in search.used[search.ends[at] : search.ends[at + 1]]:
            head = arcs.neighbours[arc]
            paths[head] = np.logaddexp(paths[head], paths[search.order[at]])


@helper
def _share_out(
    arcs: Adjacency,
    reached: int,
    scale: float,
    in_logs: bool,
    of_arcs: bool,
    scores: Floats,
    search: _Search,
) -> None:
    """A vertex's flow is its own `scale` and all it passes on: per path to it, unless `in_logs`."""
    paths, flows = search.paths, search.flows
    for at in range(reached - 1, -1, -1):
        tail = search.order[at]
        count, onward = paths[tail], 0.0
        for arc in search.used[search.ends[at] : search.ends[at + 1]]:
            head = np.uint32(arcs.neighbours[np.uint64(arc)])
            flow = flows[head] * (math.exp(count - paths[head]) if in_logs else count)
            onward += flow
            if of_arcs:
                scores[arc] += flow
        flows[tail] = scale + onward if in_logs else (scale + onward) / count
        if at and not of_arcs:
            scores[tail] += onward
