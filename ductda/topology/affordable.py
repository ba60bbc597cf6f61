"""How many points a barcode can take in seconds, when nobody has said how many it should."""

import math

from ductda.geometry.distances import Distances
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.space import Space
from ductda.runtime.run import Run
from ductda.topology.forecast import estimate_edges

MOST_POINTS = {1: 1500, 2: 2500}
"""By the dimension of the holes. Loops take every pair as an edge, and voids only the near ones."""
# A given eps allows more points, while they have so many edges, and so many neighbours each.
_MOST_EDGES = {1: 5_000_000, 2: 1_000_000}
_MOST_NEIGHBOURS = {1: 150, 2: 60}
_MOST_LANDMARKS = 50_000
# Edges times coordinates, which bounds the time to measure long vectors.
_MOST_TERMS = 400_000_000


def affordable_points(run: Run, space: Space | Distances, eps: float, dim: int) -> int:
    if isinstance(space, Distances):
        return MOST_POINTS[dim]
    measurable = _MOST_TERMS / space.metric.dimensions
    least = min(MOST_POINTS[dim], max(100, int(math.sqrt(2 * measurable)) // 100 * 100))
    if space.count <= least or eps >= space.diameter:
        return least
    search = plan_edges(run, space, eps)
    with run.phase("forecast"):
        edges = max(estimate_edges(run.engine, search), 1)
    share = min(
        math.sqrt(min(_MOST_EDGES[dim], measurable) / edges),
        _MOST_NEIGHBOURS[dim] * space.count / (2 * edges),
    )
    if share >= 1:
        return space.count
    # Rounded, so that the forecast's chance hardly moves it.
    return min(max(least, int(float(f"{share * space.count:.1g}"))), _MOST_LANDMARKS)
