"""The edges that a reduction starts from, found only if the reduction can hold them."""

import math
from dataclasses import dataclass

import numpy as np

from ductda.commands.complexes import edge_ids
from ductda.engine.base import Engine, Query, Relation, Table
from ductda.errors import LimitError
from ductda.geometry.search.edges import EdgeSearch
from ductda.geometry.vertices import Vertices
from ductda.kernels.homology import BYTES_PER_EDGE, BYTES_PER_VERTEX, MOST_EDGES
from ductda.kernels.job import Ints
from ductda.options import format_size
from ductda.runtime.run import Run
from ductda.topology.budget import Budget, SizeOptions
from ductda.topology.complex import find_edges

# A trial run on a share of the points tests about this many pairs.
_TRIAL_PAIRS = 2e6
# With fewer than this share of all pairs as edges, a centre is not worth looking for.
_DENSE_SHARE = 0.25


@dataclass(frozen=True)
class Graph:
    vertices: Vertices
    edges: Table
    """Columns: v0 < v1, filtration."""
    centres: Table | None
    """See `homology/3_centres.sql`."""
    group_points: Ints
    group_edges: Ints


def groups_of(engine: Engine, vertices: Vertices) -> Query:
    return engine.sql("homology/1_groups", vertices=vertices)


def find_graph(run: Run, search: EdgeSearch, advice: str) -> Graph:
    """`advice` says what to try if there are too many edges."""
    engine, vertices = run.engine, search.vertices
    if _bytes_needed(vertices.count, search.candidates) > run.kernel_memory:
        with run.phase("forecast"):
            share = min(1.0, math.sqrt(_TRIAL_PAIRS / max(search.candidates, 1)))
            points, sampled = group_sizes(engine, vertices, search.among(share))
            # A small group's sample can overshoot by far, but no group has more edges than pairs.
            expected = np.minimum(sampled / share**2, points * (points - 1.0) / 2)
            _check_fit(run, points, expected, advice, about=share < 1)
    budget = Budget(run, vertices, SizeOptions(), 1, None, advice, adjustable=False)
    edges = find_edges(run, search, budget)
    run.view("edges", edge_ids(engine, vertices, edges))
    run.summary["edges"] = edges.rows
    with run.phase("rank"):
        points, counts = group_sizes(engine, vertices, edges)
        _check_fit(run, points, counts, advice)
        centres = None
        if edges.rows >= _DENSE_SHARE * (points @ (points - 1)) / 2:
            groups = groups_of(engine, vertices)
            query = engine.sql("homology/3_centres", edges=edges, groups=groups, vertices=vertices)
            centres = engine.store("centres", query)
    return Graph(vertices, edges, centres, points, counts)


def group_sizes(engine: Engine, vertices: Vertices, edges: Relation) -> tuple[Ints, Ints]:
    if vertices.group_count == 1 and isinstance(edges, Table):
        return np.array([vertices.count]), np.array([edges.rows])
    groups = groups_of(engine, vertices)
    sizes = engine.fetch(
        engine.sql("homology/2_group_sizes", groups=groups, edges=edges, vertices=vertices)
    )
    return sizes["points"].to_numpy(), sizes["edges"].to_numpy()


def memory_excess(run: Run, kernel_bytes: float) -> str:
    """Forecasts the whole run: the kernel, and in proportion what DuckDB keeps beside it."""
    needed = kernel_bytes * run.room.memory / run.kernel_memory
    return (
        f"which need {format_size(needed)} for the reduction, more than --memory "
        f"({format_size(run.room.memory)})"
    )


def _bytes_needed(points: Ints | int, edges: np.ndarray | int) -> np.ndarray:
    return np.asarray(points * float(BYTES_PER_VERTEX) + edges * float(BYTES_PER_EDGE))


def _check_fit(run: Run, points: Ints, edges: np.ndarray, advice: str, about: bool = False) -> None:
    """Groups are reduced a few at a time, so only the largest has to fit."""
    needed = _bytes_needed(points, edges)
    largest = needed.argmax()
    if needed[largest] > run.kernel_memory:
        excess = memory_excess(run, needed[largest])
    elif edges[largest] > MOST_EDGES:
        excess = f"more than the {MOST_EDGES:,} that a reduction takes"
    else:
        return
    where = " in one group" * (len(points) > 1)
    raise LimitError(
        f"refused: {points[largest]:,} points and {'about ' * about}{edges[largest]:,.0f} edges"
        f"{where}, {excess}. Try {advice}"
    )
