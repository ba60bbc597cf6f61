"""From the user's data to the query for its edges. Every command that needs edges starts here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from ductda.analyses.rips.grid_join import GridJoin, best_axes
from ductda.analyses.run import Run
from ductda.analyses.space import Space, read_space
from ductda.analyses.vertices import Vertices
from ductda.engine.base import Query
from ductda.errors import InputError
from ductda.io.options import InputOptions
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
    return plan_edges_in(run, read_space(run, data, reading, by), eps)


def plan_edges_in(run: Run, space: Space, eps: float) -> EdgeSearch:
    """May be called for several eps or subsets of one space; the summary describes the last."""
    with run.phase("grid"):
        axes = best_axes(run.engine, space, eps)
        join = GridJoin(run.engine, space, eps, axes)
        search = EdgeSearch(space.vertices, join.edges(), join.count_candidates(), join.edges_among)
    names = [space.names[axis - 1] for axis in axes]
    run.summary.update(eps=eps, plan="grid", axes=names, candidates=search.candidates)
    return search
