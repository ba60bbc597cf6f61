"""The points that a report analyses: all of them if they are few enough, else landmarks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from ductda.engine.base import Relation
from ductda.errors import InputError
from ductda.geometry.landmarks import (
    LandmarkOptions,
    choose_landmarks,
    matrix_landmarks,
    search_within,
)
from ductda.geometry.matrix import read_full_matrix
from ductda.geometry.preparing import read_space
from ductda.geometry.search.edges import EdgeSearch, plan_edges_in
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
    run: Run, data: Any, eps: float, homology: int, wanted: LandmarkOptions, reading: InputOptions
) -> Cloud:
    if reading.kind == "edges":
        raise InputError(
            "a report draws the points, so it needs their coordinates or a full --kind matrix; "
            "for an edge list, try `ductda barcode --kind edges --plot bars.png`"
        )
    if reading.gives_distances:
        matrix = read_full_matrix(run, data, reading, wanted.seed)
        count = wanted.landmarks or MOST_POINTS[homology]
        distances: Relation
        vertices, distances = matrix.vertices, matrix.edges
        if count < vertices.count:
            vertices, distances = matrix_landmarks(run, matrix, count, eps)
        return Cloud(matrix.vertices, search_within(run, vertices, distances, eps), None, distances)
    whole = read_space(run, data, reading)
    plan_whole = cache(partial(plan_edges_in, run, whole, eps))
    count = wanted.landmarks or _affordable_points(run, whole, eps, homology, plan_whole)
    if count >= whole.count:
        return Cloud(whole.vertices, plan_whole(), whole)
    space = choose_landmarks(run, whole, count, wanted.seed, eps, distinct=True)
    return Cloud(whole.vertices, plan_edges_in(run, space, eps), space)


def _affordable_points(
    run: Run, space: Space, eps: float, homology: int, plan: Callable[[], EdgeSearch]
) -> int:
    measurable = _MOST_TERMS / space.form.dimensions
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
