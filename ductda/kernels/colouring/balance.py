"""Evens out the classes of a colouring, or holds them to a capacity."""

import numpy as np

from ductda.kernels.colouring.conflicts import Graph
from ductda.kernels.colouring.greedy import first_fit
from ductda.kernels.colouring.search import Search, colour_count, compact, hardest_first
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Ints

# However large the graph, this many pairs of classes may trade.
_LEAST_TRADES = 16
_STEPS_PER_TRADE = 20_000


def even_out(search: Search, colour: Ints, colours: int) -> Ints:
    """A colouring with at most `colours` classes, the largest as small as can be found."""
    order, ideal = hardest_first(search.conflicts), -(-len(colour) // colours)
    first_fit(search.job, search.conflicts, order, colour, len(colour) // colours, colours)
    least = capacity = ideal
    while least < _largest(colour):
        first_fit(search.job, search.conflicts, order, colour, capacity, colours)
        if _largest(colour) > capacity:
            least = capacity + 1
        capacity = (least + _largest(colour)) // 2
    if search.conflicts.is_graph:
        _trade(search, colour, colours)

    steps, capacity = search.steps // 2, ideal
    while _largest(colour) > ideal and steps > 0:
        found, spent = search.repair(colour, colours, capacity, min(steps, search.steps // 8))
        colour = colour if found is None else found
        steps, capacity = steps - max(spent, 1), _largest(colour) - 1
    return compact(colour)


def hold_to(search: Search, colour: Ints, capacity: int, bound: int) -> Ints:
    """Few classes of similar size, none above `capacity`. `bound` is a lower bound on them."""
    colour = even_out(search, colour, max(colour_count(colour), bound))
    if _largest(colour) <= capacity:
        return colour
    first_fit(search.job, search.conflicts, hardest_first(search.conflicts), colour, capacity)
    colour = search.improve(colour, bound, capacity)
    return even_out(search, colour, colour_count(colour))


def _largest(colour: Ints) -> int:
    return int(np.bincount(colour).max())


def _trade(search: Search, colour: Ints, colours: int) -> None:
    """Shrink the largest class by swaps with the smallest class that allows one, while any does."""
    trades = _LEAST_TRADES + search.steps // (search.conflicts.size + _STEPS_PER_TRADE)
    chain, visit = search.job.empty(len(colour)), search.job.full(len(colour), 0)
    refusals = 0
    for turn in range(1, trades + 1):
        sizes = np.bincount(colour, minlength=colours)
        large, small = int(sizes.argmax()), int(np.argsort(sizes, kind="stable")[refusals])
        gap = int(sizes[large] - sizes[small])
        if gap < 2:
            return
        narrowed = _swap_chains(
            search.conflicts.graph, colour, large, small, gap, chain, visit, turn
        )
        refusals = 0 if narrowed else refusals + 1


@kernel
def _swap_chains(
    graph: Graph,
    colour: Ints,
    large: int,
    small: int,
    gap: int,
    chain: Ints,
    visit: Ints,
    turn: int,
) -> bool:
    """Swap two colours on each Kempe chain where that brings the classes closer in size."""
    narrowed = False
    for root in range(len(colour)):
        if colour[root] != large or visit[root] == turn:
            continue
        chain[0], visit[root] = root, turn
        done, length, surplus = 0, 1, 0
        while done < length:
            poll(graph.stop)
            v = chain[done]
            done += 1
            surplus += 1 if colour[v] == large else -1
            for at in range(graph.start[v], graph.start[v + 1]):
                u = graph.neighbours[at]
                if colour[u] == large + small - colour[v] and visit[u] != turn:
                    chain[length], visit[u] = u, turn
                    length += 1
        if 0 < surplus < gap:
            gap, narrowed = gap - 2 * surplus, True
            for i in range(length):
                colour[chain[i]] = large + small - colour[chain[i]]
    return narrowed
