"""PageRank as LDBC Graphalytics defines it, with strengths and sources."""

import math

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
