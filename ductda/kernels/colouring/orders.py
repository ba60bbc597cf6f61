"""Two good orders for first fit: smallest last (Matula and Beck), and DSATUR (Brélaz)."""

import numpy as np

from ductda.kernels.colouring.conflicts import NONE, Graph, look_ahead, wide
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Ints, Job

_MOST_SATURATION_WORDS = 8_000_000


def smallest_last(job: Job, graph: Graph) -> tuple[Ints, Ints]:
    """The order, and the core numbers. No vertex has more neighbours before it than its own."""
    count = len(graph.start) - 1
    degree, core, order = job.empty(count), job.full(count, NONE), job.empty(count)
    degree[:] = np.diff(graph.start)
    _peel(graph, degree, core, order, job.empty(count))
    order[:] = order[::-1]
    return order, core


def dsatur(job: Job, graph: Graph, colours: int) -> Ints | None:
    """Always colour the vertex that sees most colours. None if that takes over `colours`."""
    count, words = len(graph.start) - 1, colours // 32 + 1
    if count * words > _MOST_SATURATION_WORDS:
        return None
    # A tournament tree over keys, which hold the colours seen above the uncoloured neighbours.
    key = job.empty(count, np.int64)
    key[:] = np.diff(graph.start)
    colour, sees = job.full(count, NONE), job.full((count, words), 0, np.uint32)
    return colour if _saturate(graph, key, job.empty(2 * count), sees, colour, colours) else None


@kernel
def _peel(graph: Graph, degree: Ints, core: Ints, order: Ints, left: Ints) -> None:
    """Remove the vertices with at most 0 neighbours, then those with at most 1, and so on."""
    waiting, done, queued, level = len(order), 0, 0, 0
    while queued < len(order):
        kept = 0
        for i in range(waiting):
            v = left[i] if level else i
            if degree[v] > level:
                left[kept] = v
                kept += 1
            elif core[v] == NONE:
                order[queued], core[v] = v, level
                queued += 1
        while done < queued:
            poll(graph.stop)
            look_ahead(graph, order[:queued], done, degree)
            for at in range(graph.start[order[done]], graph.start[order[done] + 1]):
                u = graph.neighbours[at]
                degree[u] -= 1
                if degree[u] == level:
                    order[queued], core[u] = u, level
                    queued += 1
            done += 1
        waiting, level = kept, level + 1


@kernel
def _saturate(graph: Graph, key: Ints, tree: Ints, sees: Ints, colour: Ints, colours: int) -> bool:
    count = len(key)
    for node in range(2 * count - 1, 0, -1):
        tree[node] = node - count if node >= count else _winner(key, tree, node)
    for _ in range(count):
        poll(graph.stop)
        v, c = tree[1], 0
        while sees[v, c >> 5] >> (c & 31) & 1:
            c += 1
        if c >= colours:
            return False
        colour[v], key[v] = c, NONE
        _replay(key, tree, v)
        for at in range(graph.start[v], graph.start[v + 1]):
            u = graph.neighbours[at]
            if colour[u] == NONE:
                is_new = 1 - (sees[u, c >> 5] >> (c & 31) & 1)
                sees[u, c >> 5] |= 1 << (c & 31)
                key[u] += (is_new << 32) - 1
                _replay(key, tree, u)
    return True


@inline
def _winner(key: Ints, tree: Ints, node: int) -> int:
    left, right = tree[2 * node], tree[2 * node + 1]
    return wide(left if key[left] >= key[right] else right)


@inline
def _replay(key: Ints, tree: Ints, v: int) -> None:
    """Update the tournament tree from `v` upwards, until a winner stays the same."""
    node = (v + len(key)) >> 1
    while node:
        winner = _winner(key, tree, node)
        if winner == tree[node] and winner != v:
            break
        tree[node] = winner
        node >>= 1
