"""Tabu search (Hertz and de Werra) for a colouring with given colours and class sizes."""

from typing import NamedTuple

import numpy as np

from ductda.kernels.colouring.conflicts import NONE, Graph, wide
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Ints, Job

MOST_CELLS = 4_000_000
"""The search keeps two tables of vertices by colours, and suits none larger than this."""


class Board(NamedTuple):
    colour: Ints
    size: Ints
    around: Ints
    """For each vertex and colour, the neighbours that have it."""
    barred: Ints
    """For each vertex and colour, the move until which it may not go back there."""
    lineup: Ints
    """All vertices, those in conflict first."""
    place: Ints


def repair(
    job: Job, graph: Graph, start: Ints, colours: int, capacity: int, steps: int, seed: int
) -> tuple[Ints | None, int]:
    """A valid colouring near `start`, if `steps` find one, and the steps taken.

    Vertices whose colour is not below `colours` begin where they clash least.
    """
    count = len(start)
    colour, lineup, place = job.empty(count), job.empty(count), job.empty(count)
    colour[:] = np.where(start < colours, start, NONE)
    lineup[:] = place[:] = np.arange(count)
    around, barred = job.full((count, colours), 0), job.full((count, colours), 0)
    board = Board(colour, job.full(colours, 0), around, barred, lineup, place)
    _set_up(graph, board, capacity)
    faults, left = _search(graph, board, capacity, steps, seed)
    return None if faults else colour, steps - left + around.size + len(graph.neighbours)


@kernel
def _set_up(graph: Graph, board: Board, capacity: int) -> None:
    colour, size, around = board.colour, board.size, board.around
    for is_new in (False, True):
        for v in range(len(colour)):
            if (colour[v] == NONE) == is_new:
                least = len(colour) + 1
                for c in range(len(size) if is_new else 0):
                    if around[v, c] + (size[c] >= capacity) < least:
                        colour[v], least = c, around[v, c] + (size[c] >= capacity)
                size[colour[v]] += 1
                for at in range(graph.start[v], graph.start[v + 1]):
                    around[graph.neighbours[at], colour[v]] += 1


@kernel
def _search(graph: Graph, board: Board, capacity: int, steps: int, random: int) -> tuple[int, int]:
    """A fault is an edge within a class, or a vertex by which a class exceeds `capacity`."""
    colour, size, around, barred = board.colour, board.size, board.around, board.barred
    clashing = faults = excess = move = wide(0)
    for v in range(len(colour)):
        faults += around[v, colour[v]]
        clashing = _line_up(board, wide(v), clashing)
    for c in range(len(size)):
        excess += max(0, size[c] - capacity)
    fewest = faults = faults // 2 + excess
    while faults and steps > 0:
        poll(graph.stop)
        move += 1
        chosen, target, least, ties, movable = NONE, NONE, 2 * len(colour), 0, 0
        for i in range(len(colour) if excess else clashing):
            v = board.lineup[i]
            gain = around[v, colour[v]] + (size[colour[v]] > capacity)
            movable += gain > 0
            for c in range(len(size) if gain else 0):
                change = around[v, c] + (size[c] >= capacity) - gain
                if change > least or c == colour[v]:
                    continue
                if barred[v, c] < move or faults + change < fewest:
                    ties = 1 if change < least else ties + 1
                    least, random = change, _next(random)
                    if _below(random, ties) == 0:
                        chosen, target = v, c
        steps -= movable * len(size) + (len(colour) if excess else 0) + 20
        if chosen == NONE:
            continue
        old, random = colour[chosen], _next(random)
        # Now and then the bar lasts longer, which breaks the cycles that short ones allow.
        barred[chosen, old] = move + _below(random, 10 if move & 0x700 else 50) + clashing * 3 // 5
        excess += wide(size[target] >= capacity) - wide(size[old] > capacity)
        size[old] -= 1
        size[target] += 1
        colour[chosen] = target
        clashing = _line_up(board, chosen, clashing)
        for at in range(graph.start[chosen], graph.start[chosen + 1]):
            u = wide(graph.neighbours[at])
            around[u, old] -= 1
            around[u, target] += 1
            clashing = _line_up(board, u, clashing)
        steps -= 2 * (graph.start[chosen + 1] - graph.start[chosen])
        faults += least
        fewest = min(fewest, faults)
    return faults, steps


@inline
def _line_up(board: Board, v: int, clashing: int) -> int:
    """Move `v` into or out of the `clashing` vertices at the front; return their new number."""
    clashes = board.around[v, board.colour[v]] > 0
    if clashes == (board.place[v] < clashing):
        return clashing
    border = clashing if clashes else clashing - 1
    other = board.lineup[border]
    board.lineup[board.place[v]], board.place[other] = other, board.place[v]
    board.lineup[border], board.place[v] = v, border
    return clashing + 1 if clashes else border


@inline
def _next(random: int) -> int:
    """Knuth's linear congruential generator, modulo 2 to the 64."""
    return random * 6364136223846793005 + 1442695040888963407


@inline
def _below(random: int, bound: int) -> int:
    return (random >> 33 & 0x7FFFFFFF) * bound >> 31
