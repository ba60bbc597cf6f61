"""Vertex cuts: each edge goes to one part, and a vertex is copied to the parts of its edges."""

import math

from ductda.engine.base import Query
from ductda.tools.graph.input import Graph

STRATEGIES = ("random", "canonical", "1d", "2d")


def assigned(graph: Graph, strategy: str, parts: int) -> Query:
    """The edges, each with its `part`."""
    return graph.engine.sql(
        "graph/partition/1_assign",
        edges=graph.edges(),
        strategy=strategy,
        parts=parts,
        side=math.isqrt(parts - 1) + 1,
    )


def laid_out(graph: Graph, strategy: str, parts: int) -> Query:
    """The edges, in an order that makes a stored copy hold each part in one file."""
    edges = assigned(graph, strategy, parts)
    return graph.engine.sql(
        "graph/partition/3_lay_out", edges=edges, parts=parts, valued=graph.merge
    )
