"""PageRank as LDBC Graphalytics defines it, with strengths and sources."""

import math
from typing import Any

from ductda.engine.base import Relation, Table
from ductda.errors import InputError
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import Loop, Rounds


def rank_vertices(
    graph: Graph,
    sources: Relation,
    damping: float,
    tolerance: float,
    iterations: int | None,
    cap: int | None,
) -> tuple[Table, Rounds]:
    """Runs `iterations` rounds, or else until one moves the ranks by `tolerance` or less in all."""
    loop, arcs = Loop(graph, "pagerank", cap), graph.arcs()
    if not graph.is_laid_out:  # Sorting would undo a layout that the user chose.
        arcs = loop.store("1_arcs", arcs=arcs)
    walk = {"arcs": arcs, "weighted": graph.merge is not None}
    ranks = loop.store("2_start", members=graph.members, sources=sources, **walk)
    if iterations is None and not graph.directed and damping < 1:
        ranks = _by_conjugate_gradients(graph, loop, ranks, walk, damping, tolerance)

    def is_settled() -> bool:
        moved = graph.engine.row(loop.sql("4_change", ranks=ranks))
        if not math.isclose(moved["total"], 1, rel_tol=1e-6):
            raise InputError("the weights are too large or too small to divide by; rescale them")
        return bool(moved["change"] <= tolerance)

    while loop.rounds != iterations:
        loop.next_round(arcs, ranks)
        ranks = loop.store("3_round", ranks=ranks, damping=damping, **walk)
        if iterations is None and is_settled():
            break
    rounds = Rounds(loop.rounds, iterations is None or is_settled())
    loop.free(ranks)
    return ranks, rounds


def _by_conjugate_gradients(
    graph: Graph, loop: Loop, ranks: Table, walk: dict[str, Any], damping: float, tolerance: float
) -> Table:
    """Ranks that the next plain round should find settled. That round has the last word.

    Weights so extreme that the products fail leave `ranks` as they are.
    """

    def step(states: Relation, turn: float, stride: float) -> tuple[Table, dict[str, float]]:
        loop.next_round(walk["arcs"], ranks, states)
        moves = {"turn": turn, "stride": stride, "damping": damping}
        moved = loop.store("gradients/2_step", states=states, **moves, **walk)
        return moved, graph.engine.row(loop.sql("gradients/3_products", states=moved))

    states, _ = step(loop.sql("gradients/1_start", ranks=ranks), 0.0, 0.0)
    # This stride gives each component its exact total, which later steps keep.
    states, found = step(states, 0.0, 1 / (1 - damping))
    last_square, stride = math.inf, 1.0
    while not damping * found["change"] <= tolerance:
        square, turn = found["square"], found["square"] / last_square
        curvature = found["energy"] - turn * square / stride
        if not (0 < square < math.inf and 0 < curvature < math.inf):
            return ranks
        last_square, stride = square, square / curvature
        states, found = step(states, turn, stride)
    return loop.store("gradients/4_ranks", states=states, ranks=ranks)
