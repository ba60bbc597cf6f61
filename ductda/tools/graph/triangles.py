"""Triangles and clustering: orient the edges by degree, then intersect their ends' neighbours."""

import math

from ductda.engine.base import Query, Relation, Table
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import Loop

# A slice hashes the masks of about this many edges, twice. Tables this small stay in the cache.
_EDGES_PER_SLICE = 200_000
# Each slice scans the edges.
_MOST_SLICES = 256


def count_degrees(graph: Graph, edges: Relation) -> Query:
    return graph.engine.sql("graph/degrees/1_count", edges=edges, members=graph.members)


def count_triangles(graph: Graph) -> Table:
    """Columns: vertex, degree, triangles, clustering."""
    engine, phases = graph.engine, Loop(graph, "triangles")
    pairs = phases.store("1_pairs", edges=graph.edges()) if graph.directed else graph.edges()
    with graph.summing_by_vertex():
        places = engine.rank("places", count_degrees(graph, pairs), ["degree", "vertex"], "place")
    edges = phases.store("2_orient", pairs=pairs, places=places, directed=graph.directed)
    phases.free(edges)

    def counted(low: int, high: int) -> Query:
        masks = phases.sql("4_masks", edges=edges, low=low, high=high)
        return phases.sql("5_count", edges=edges, masks=masks, high=high, directed=graph.directed)

    slices = []
    if edges.rows > _EDGES_PER_SLICE and math.isfinite(engine.join_memory):
        size = max(_EDGES_PER_SLICE, edges.rows // _MOST_SLICES)
        bounds = engine.rows(phases.sql("3_slices", edges=edges, size=size))
        slices = [counted(**ends) for ends in bounds]
    # The slices' rows are not those of the whole, but they have the same sums.
    counts = engine.store("counts", Query(counted(0, graph.vertices.count).text, slices))
    return phases.store("6_clustering", places=places, counts=counts)
