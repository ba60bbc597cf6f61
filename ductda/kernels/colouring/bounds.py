"""Proofs that some number of colours is needed: a clique, or an odd cycle."""

from ductda.kernels.colouring.conflicts import NONE, Graph, Pairs
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Ints, Job


def two_colouring(job: Job, count: int, edges: Pairs) -> Ints | None:
    """A 2-colouring, or None if there is an odd cycle. The edges stream by, in any order."""
    above, side = job.full(count, NONE), job.full(count, 0)
    if not all(_join(one, other, above, side) for one, other in edges()):
        return None
    _settle(above, side)
    return side


def clique_size(job: Job, graph: Graph, order: Ints, core: Ints, enough: int, steps: int) -> int:
    """The largest clique that a greedy search finds, going by a smallest-last order."""
    count = len(core)
    links, candidates = job.full(count, NONE), job.empty(int(core.max()))
    return _grow_cliques(graph, order, core, job.full(count, 0), links, candidates, enough, steps)


@kernel
def _join(one: Ints, other: Ints, above: Ints, side: Ints) -> bool:
    """Union-find, in which `side` is 1 if a vertex differs from the lesser one `above` it."""
    for i in range(len(one)):
        a, side_of_a = _root(above, side, one[i])
        b, side_of_b = _root(above, side, other[i])
        if a != b:
            above[max(a, b)], side[max(a, b)] = min(a, b), 1 ^ side_of_a ^ side_of_b
        elif side_of_a == side_of_b:
            return False
    return True


@inline
def _root(above: Ints, side: Ints, v: int) -> tuple[int, int]:
    differs = 0
    while above[v] != NONE:
        if above[above[v]] != NONE:
            side[v] ^= side[above[v]]
            above[v] = above[above[v]]
        differs ^= side[v]
        v = above[v]
    return v, differs


@kernel
def _settle(above: Ints, side: Ints) -> None:
    for v in range(len(above)):
        if above[v] != NONE:
            side[v] ^= side[above[v]]


@kernel
def _grow_cliques(
    graph: Graph,
    order: Ints,
    core: Ints,
    passed: Ints,
    links: Ints,
    candidates: Ints,
    enough: int,
    steps: int,
) -> int:
    """From a vertex's earlier neighbours, drop the one with fewest `links` until a clique is left.

    `links` counts a candidate's neighbours among the candidates, and is NONE for other vertices.
    """
    start, neighbours, best = graph.start, graph.neighbours, 1
    for place in range(len(order)):
        poll(graph.stop)
        v, left = order[place], 0
        if core[v] < best or best >= enough or steps < 0:
            break
        passed[v] = 1
        for at in range(start[v], start[v + 1]):
            if passed[neighbours[at]]:
                candidates[left], links[neighbours[at]] = neighbours[at], 0
                left += 1
        for i in range(left if left >= best else 0):
            u = candidates[i]
            steps -= 2 * (start[u + 1] - start[u]) + left
            for at in range(start[u], start[u + 1]):
                links[u] += links[neighbours[at]] != NONE
        while left >= best:
            weakest = 0
            for i in range(left):
                if links[candidates[i]] < links[candidates[weakest]]:
                    weakest = i
            u = candidates[weakest]
            if links[u] == left - 1:
                best = left + 1
                break
            left -= 1
            candidates[weakest], links[u] = candidates[left], NONE
            for at in range(start[u], start[u + 1]):
                links[neighbours[at]] -= links[neighbours[at]] != NONE
        for i in range(left):
            links[candidates[i]] = NONE
    return best
