"""From the user's data to the query for its edges. Every command that needs edges starts here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.errors import InputError
from ductda.geometry.distances import read_given
from ductda.geometry.preparing import read_space
from ductda.geometry.search.block_join import BlockJoin
from ductda.geometry.search.choice import choose_plan
from ductda.geometry.search.grid_join import GridJoin, best_axes
from ductda.geometry.search.principal_join import PrincipalJoin
from ductda.geometry.space import Space
from ductda.geometry.vertices import Vertices
from ductda.io.options import InputOptions
from ductda.options import Help, check_distance
from ductda.runtime.run import Run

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
    narrow: Callable[[Query, Sequence[Table]], Relation] | None = None
    """Unless every clique is a simplex: those of the raised ones that are, given the dimensions
    from 1 to the one below."""


def plan_edges(
    run: Run,
    data: Any,
    eps: float | None,
    reading: InputOptions,
    by: str | int | None = None,
    *,
    until_cone: bool = False,
) -> EdgeSearch:
    """`until_cone` allows leaving out the edges past the enclosing radius, which change no bar."""
    if reading.gives_distances:
        return search_of(run.engine, *read_given(run, data, eps, reading, by, until_cone))
    eps = needed_eps(eps)
    return plan_edges_in(run, read_space(run, data, reading, by), eps)


def needed_eps(eps: float | None) -> float:
    if eps is None:
        raise InputError(
            "eps is needed: give --eps, the largest distance at which points are joined; "
            "`ductda profile` suggests values"
        )
    return check_distance("eps", eps)


def search_of(engine: Engine, vertices: Vertices, edges: Query, at_most: int) -> EdgeSearch:
    """For edges that need no search, because their lengths were given."""

    def among(share: float) -> Query:
        return engine.sql("distances/2_among", edges=edges, share=share)

    return EdgeSearch(vertices, edges, at_most, among)


def plan_edges_in(run: Run, space: Space, eps: float) -> EdgeSearch:
    """May be called for several eps or subsets of one space; the summary describes the last."""
    engine = run.engine
    join: GridJoin | PrincipalJoin | BlockJoin
    with run.phase("grid"):
        plan = choose_plan(engine, space, eps)
        names = [f"principal {axis + 1}" for axis in range(plan.grid_axes)]
        if plan.name == "blocks":
            join = BlockJoin(engine, space, eps, plan.projection, run.threads)
        elif plan.projection is not None:
            join = PrincipalJoin(engine, space, eps, plan.projection, plan.grid_axes)
        else:
            axes = best_axes(engine, space, eps)
            names = [space.names[axis - 1] for axis in axes]
            join = GridJoin(engine, space, eps, axes)
        search = EdgeSearch(space.vertices, join.edges(), join.count_candidates(), join.edges_among)
    run.summary.update(eps=eps, plan=plan.name, axes=names, candidates=search.candidates)
    return search
