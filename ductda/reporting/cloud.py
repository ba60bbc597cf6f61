"""The points that a report analyses: all of them if they are few enough, else landmarks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from ductda.engine.base import Relation
from ductda.errors import InputError
from ductda.geometry.distances import Distances, read_geometry
from ductda.geometry.landmarks import matrix_landmarks, point_landmarks, within
from ductda.geometry.matrix import load_matrix
from ductda.geometry.search.edges import EdgeSearch, plan_edges
from ductda.geometry.space import Space
from ductda.geometry.vertices import Vertices
from ductda.io.options import InputOptions
from ductda.runtime.run import Run
from ductda.topology.forecast import estimate_edges

# By the largest dimension of a hole: so many points take seconds with every pair as an edge.
MOST_POINTS = {1: 1500, 2: 250}
# A given eps allows more points, while they have so many edges, and so many neighbours each.
_MOST_EDGES = {1: 5_000_000, 2: 1_000_000}
_MOST_NEIGHBOURS = {1: 150, 2: 60}
_MOST_LANDMARKS = 50_000
# Edges times coordinates, which bounds the time to measure long vectors.
_MOST_TERMS = 400_000_000


@dataclass(frozen=True)
class Cloud:
    whole: Vertices
    """All the rows."""
    search: EdgeSearch
    """Among those that are analysed."""
    space: Space | None = None
    """Their coordinates, if they have any."""
    distances: Relation | None = None
    """Otherwise, the distances of all their pairs."""


def read_cloud(
    run: Run,
    data: Any,
    eps: float,
    homology: int,
    landmarks: int | None,
    seed: int,
    reading: InputOptions,
) -> Cloud:
    if reading.kind == "edges":
        raise InputError(
            "a report draws the points, so it needs their coordinates or a full --kind matrix; "
            "for an edge list, try `ductda barcode --kind edges --plot bars.png`"
        )
    whole = read_geometry(run, data, reading)
    if isinstance(whole, Distances):
        matrix, count = load_matrix(run, whole, seed), landmarks or MOST_POINTS[homology]
        given = replace(
            whole,
            edges=run.engine.sql("output/all_rows", rows=matrix.edges),
            described=matrix.described,
        )
        if count < whole.vertices.count:
            given = matrix_landmarks(run, whole, matrix, count, eps)
        search = plan_edges(run, within(run.engine, given, eps), eps)
        return Cloud(whole.vertices, search, None, given.edges)
    plan_whole = cache(partial(plan_edges, run, whole, eps))
    count = landmarks or _affordable_points(run, whole, eps, homology, plan_whole)
    if count >= whole.count:
        return Cloud(whole.vertices, plan_whole(), whole)
    space = point_landmarks(run, whole, count, seed, eps, distinct=True)
    return Cloud(whole.vertices, plan_edges(run, space, eps), space)


def _affordable_points(
    run: Run, space: Space, eps: float, homology: int, plan: Callable[[], EdgeSearch]
) -> int:
    measurable = _MOST_TERMS / space.metric.dimensions
    least = min(MOST_POINTS[homology], max(100, int(math.sqrt(2 * measurable)) // 100 * 100))
    if space.count <= least or eps >= space.diameter:
        return least
    search = plan()
    with run.phase("forecast"):
        edges = max(estimate_edges(run.engine, search), 1)
    share = min(
        math.sqrt(min(_MOST_EDGES[homology], measurable) / edges),
        _MOST_NEIGHBOURS[homology] * space.count / (2 * edges),
    )
    if share >= 1:
        return space.count
    # Rounded, so that the forecast's chance hardly moves it.
    return min(max(least, int(float(f"{share * space.count:.1g}"))), _MOST_LANDMARKS)
