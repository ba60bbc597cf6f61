"""Graph analytics on an edge list, the neighbour graph of points, or a stored analysis."""

from ductda.commands.graph.algorithms import (
    communities,
    components,
    degrees,
    pagerank,
    partition,
    strong_components,
    triangles,
)
from ductda.commands.graph.messages import aggregate_messages, pregel
from ductda.commands.graph.paths import betweenness, distances
from ductda.commands.graph.ratings import svdpp

__all__ = [
    "aggregate_messages",
    "betweenness",
    "communities",
    "components",
    "degrees",
    "distances",
    "pagerank",
    "partition",
    "pregel",
    "strong_components",
    "svdpp",
    "triangles",
]
