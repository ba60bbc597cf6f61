"""From the user's data to the query for its edges. Every command that needs edges starts here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from ductda.analyses.rips.grid_join import GridJoin
from ductda.analyses.run import Run
from ductda.analyses.vertices import Vertices, number_vertices, points_as_given
from ductda.engine.base import Query
from ductda.errors import InputError
from ductda.io.options import InputOptions
from ductda.io.points import read_points
from ductda.options import Help, check_distance

Eps = Annotated[float | None, Help("Join points at most this far apart.", "DISTANCE", float)]


@dataclass(frozen=True)
class EdgeSearch:
    """The edges, planned but not yet found."""

    vertices: Vertices
    edges: Query
    """Columns: v0 < v1, filtration."""
    candidates: int
    """The pairs that the query will test, and so a bound on its rows."""
    among: Callable[[float], Query]
    """The edges among a fixed random share of the vertices."""


def plan_edges(
    run: Run, data: Any, eps: float | None, reading: InputOptions, by: str | int | None = None
) -> EdgeSearch:
    if eps is None:
        raise InputError(
            "eps is needed: give --eps, the largest distance at which points are joined"
        )
    eps = check_distance("eps", eps)
    engine = run.engine
    with run.phase("read"):
        points = read_points(engine, data, reading, by)
        vertices = number_vertices(engine, points)
    run.view("points", points_as_given(engine, points, vertices))
    with run.phase("grid"):
        join = GridJoin(engine, points, vertices, eps)
        search = EdgeSearch(vertices, join.edges(), join.count_candidates(), join.edges_among)
    run.summary.update(input=points.source, points=vertices.count, id=points.id_column)
    if by is not None:
        run.summary.update(by=vertices.group_column, groups=vertices.group_count)
    run.summary.update(
        columns=points.columns,
        left_out=points.left_out,
        eps=eps,
        axes=[points.columns[axis] for axis in join.axes],
        candidates=search.candidates,
    )
    return search
