"""Louvain's method (Blondel et al. 2008), with each community split into its connected parts.

A level moves whole blocks of vertices between communities, and the connected parts of those are the
blocks of the next level. A block is only a run of `members`, so no coarser graph is ever built.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.graph.adjacency import Adjacency
from ductda.kernels.jit import helper, inline, kernel, poll, prefetch
from ductda.kernels.job import Flags, Floats, Ints, Job

# A level ends with a sweep, and the search with a pass, that gains less modularity than this.
_LEAST_SWEEP_GAIN, _LEAST_PASS_GAIN = 1e-6, 1e-3
# The order of the vertices moves the modularity by a few per cent, so a small graph tries several.
_MOST_STARTS, _ARCS_FOR_RESTARTS = 5, 1_000_000
_MOVING = -1


class _State(NamedTuple):
    """A community is named by a vertex, which indexes `volume` and `pull`."""

    community: Ints
    order: Ints
    """The vertices of one graph, shuffled."""
    members: Ints
    bounds: Ints
    """Block `b` is `members[bounds[b]:bounds[b + 1]]`."""
    touched: Ints
    """The communities whose `pull` is not 0."""
    degree: Floats
    volume: Floats
    """The sum of the degrees in each community."""
    pull: Floats
    """The weight of the edges from the moving block to each community."""
    is_due: Flags
    """Whether a neighbour has moved since the vertex was last visited."""


def louvain(job: Job, arcs: Adjacency, ends: Ints, seed: int, cap: int) -> tuple[Ints, int]:
    """The least vertex of each vertex's community, and the most sweeps that one start took.

    Each of `ends` closes a range of vertices that is a graph of its own. A start is left unfinished
    once its sweeps exceed `cap`. The arcs' values are overwritten.
    """
    count = arcs.vertex_count
    state = _State(
        community=job.empty(count),
        order=job.empty(count),
        members=job.full(count, 0),
        bounds=job.empty(count + 1),
        touched=job.empty(count),
        degree=job.empty(count, np.float64),
        volume=job.empty(count, np.float64),
        pull=job.full(count, 0, np.float64),
        is_due=job.empty(count, np.bool_),
    )
    labels, firsts = job.empty(count), np.append(0, ends).astype(np.int64)
    return labels, _search(arcs, firsts, seed, cap, state, labels, job.stop)


@kernel
def _search(
    arcs: Adjacency, firsts: Ints, seed: int, cap: int, state: _State, labels: Ints, stop: Flags
) -> int:
    most = 0
    for number in range(len(firsts) - 1):
        first, end = firsts[number], firsts[number + 1]
        total = _weigh_vertices(arcs, first, end, state)
        size = arcs.starts[end] - arcs.starts[first]
        random, highest = np.uint64(seed), -np.inf
        for _ in range(min(_MOST_STARTS, 1 + _ARCS_FOR_RESTARTS // (size + 1))):
            random = _start(first, end, random, state)
            if total:
                most = max(most, _climb(arcs, first, end, total, cap, state, stop))
            modularity = _modularity(arcs, first, end, total, state) if total else 0.0
            if modularity > highest:
                highest = modularity
                for vertex in range(first, end):
                    labels[vertex] = state.community[vertex]
    return most


@helper
def _climb(
    arcs: Adjacency, first: int, end: int, total: float, cap: int, state: _State, stop: Flags
) -> int:
    """Runs passes through all the levels, and returns the number of sweeps."""
    sweeps, pass_gain = 0, 1.0
    # Each further pass frees single vertices from the blocks that the last one put them in.
    while pass_gain >= _LEAST_PASS_GAIN:
        state.bounds[0] = 0
        for at in range(end - first):
            state.members[at], state.bounds[at + 1] = state.order[at], at + 1
        blocks, before, pass_gain = end - first, end - first + 1, 0.0
        while blocks < before:
            _weigh_communities(first, end, state)
            gain = 1.0
            while gain >= _LEAST_SWEEP_GAIN:
                sweeps += 1
                if sweeps > cap:
                    return sweeps
                gain = _sweep(arcs, blocks, total, state, stop)
                pass_gain += gain
            before, blocks = blocks, _split(arcs, first, end, state, stop)
    return sweeps


@inline
def _weight(arcs: Adjacency, arc: int) -> float:
    return arcs.values[arc] if len(arcs.values) else 1.0


@inline
def _look_ahead(arcs: Adjacency, members: Ints, at: int) -> None:
    """Vertices come in a random order, so their lists are fetched before their turn."""
    if at + 8 < len(members):
        prefetch(arcs.starts, members[at + 8])
        prefetch(arcs.neighbours, arcs.starts[members[at + 4]])


@helper
def _weigh_vertices(arcs: Adjacency, first: int, end: int, state: _State) -> float:
    """Fills `degree`, and returns its sum."""
    values, greatest = arcs.values[arcs.starts[first] : arcs.starts[end]], 1e-300
    for value in values:
        greatest = max(greatest, value)
    for arc in range(len(values)):
        # The last digits of a sum of repeats depend on the engine, and must not decide a tie.
        values[arc] = np.float32(values[arc] / greatest)
    total = 0.0
    for vertex in range(first, end):
        state.degree[vertex] = 0
        for arc in range(arcs.starts[vertex], arcs.starts[vertex + 1]):
            state.degree[vertex] += _weight(arcs, arc)
        total += state.degree[vertex]
    return total


@helper
def _start(first: int, end: int, random: np.uint64, state: _State) -> np.uint64:
    """Makes each vertex a community, and shuffles them. Returns the generator's next state."""
    for vertex in range(first, end):
        state.community[vertex] = vertex
        # Knuth's linear congruential generator, whose high bits are the good ones.
        random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        place = np.int64(random >> np.uint64(33)) * (vertex - first + 1) >> 31
        state.order[vertex - first] = state.order[place]
        state.order[place] = vertex
    return random


@helper
def _modularity(arcs: Adjacency, first: int, end: int, total: float, state: _State) -> float:
    _weigh_communities(first, end, state)
    surplus = 0.0
    for vertex in range(first, end):
        surplus -= state.volume[vertex] ** 2 / total
        for arc in range(arcs.starts[vertex], arcs.starts[vertex + 1]):
            if state.community[arcs.neighbours[arc]] == state.community[vertex]:
                surplus += _weight(arcs, arc)
    return surplus / total


@helper
def _weigh_communities(first: int, end: int, state: _State) -> None:
    for vertex in range(first, end):
        state.volume[vertex], state.is_due[vertex] = 0, True
    for vertex in range(first, end):
        state.volume[state.community[vertex]] += state.degree[vertex]


@helper
def _sweep(arcs: Adjacency, blocks: int, total: float, state: _State, stop: Flags) -> float:
    """Moves each block that is due to its best community. Returns the modularity gained."""
    community, volume, pull = state.community, state.volume, state.pull
    gained = 0.0
    for block in range(blocks):
        poll(stop)
        members = state.members[state.bounds[block] : state.bounds[block + 1]]
        is_due = False
        for vertex in members:
            is_due |= state.is_due[vertex]
        if not is_due:
            continue
        home, degree = community[members[0]], 0.0
        for vertex in members:
            community[vertex], state.is_due[vertex] = _MOVING, False
            degree += state.degree[vertex]
        touched = _gather_pulls(arcs, block, state)
        volume[home] -= degree
        share = degree / total
        at_home = pull[home] - share * volume[home]
        best, highest = home, at_home
        for other in state.touched[:touched]:
            score = pull[other] - share * volume[other]
            pull[other] = 0
            if score > highest:
                best, highest = other, score
        volume[best] += degree
        for vertex in members:
            community[vertex] = best
        if best != home:
            gained += highest - at_home
            for vertex in members:
                for neighbour in arcs.neighbours[arcs.starts[vertex] : arcs.starts[vertex + 1]]:
                    state.is_due[neighbour] |= community[neighbour] != best
    return 2 * gained / total


@inline
def _gather_pulls(arcs: Adjacency, block: int, state: _State) -> int:
    """Fills `pull` and `touched`, and returns the number of communities touched."""
    touched = 0
    for at in range(state.bounds[block], state.bounds[block + 1]):
        vertex = state.members[at]
        _look_ahead(arcs, state.members, at)
        for arc in range(arcs.starts[vertex], arcs.starts[vertex + 1]):
            other, weight = state.community[arcs.neighbours[arc]], _weight(arcs, arc)
            if other != _MOVING and weight > 0:
                if state.pull[other] == 0:
                    state.touched[touched] = other
                    touched += 1
                state.pull[other] += weight
    return touched


@helper
def _split(arcs: Adjacency, first: int, end: int, state: _State, stop: Flags) -> int:
    """Makes a block and a community of each connected part, which never lowers the modularity."""
    community, members, is_unseen = state.community, state.members, state.is_due
    for vertex in range(first, end):
        is_unseen[vertex] = True
    blocks = found = 0
    for root in state.order[: end - first]:
        if not is_unseen[root]:
            continue
        members[found], is_unseen[root] = root, False
        at, least, name = found, root, community[root]
        found += 1
        while at < found:
            poll(stop)
            vertex = members[at]
            _look_ahead(arcs, members[:found], at)
            at, least = at + 1, min(least, vertex)
            for arc in range(arcs.starts[vertex], arcs.starts[vertex + 1]):
                other = arcs.neighbours[arc]
                if is_unseen[other] and community[other] == name and _weight(arcs, arc) > 0:
                    members[found], is_unseen[other] = other, False
                    found += 1
        for vertex in members[state.bounds[blocks] : found]:
            community[vertex] = least
        blocks += 1
        state.bounds[blocks] = found
    return blocks
