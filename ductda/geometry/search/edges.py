"""Plans the query for the edges of a space. Every command that needs edges comes here."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from ductda.engine.base import Query
from ductda.geometry.distances import Distances
from ductda.geometry.search.block_join import BlockJoin
from ductda.geometry.search.choice import choose_plan
from ductda.geometry.search.grid_join import GridJoin, best_axes
from ductda.geometry.search.principal_join import PrincipalJoin
from ductda.geometry.space import Space
from ductda.geometry.vertices import Vertices
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run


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
    described: Result = field(default_factory=Result)


class EpsSummary(Summary):
    eps: float

    def lines(self) -> Lines:
        yield "eps", "no limit" if self.eps == math.inf else self.eps


class SearchSummary(Summary):
    is_detail = True
    candidates: int
    plan: str | None = None
    axes: list[str] | None = None

    def lines(self) -> Lines:
        yield from (
            ("plan", self.plan),
            ("grid axes", self.axes),
            ("pairs tested", self.candidates),
        )


def plan_edges(run: Run, space: Space | Distances, eps: float) -> EdgeSearch:
    """Given distances must already stop at eps."""
    engine, described = run.engine, space.described + Result([EpsSummary(eps)])
    if isinstance(space, Distances):
        edges = space.edges

        def among(share: float) -> Query:
            return engine.sql("distances/2_among", edges=edges, share=share)

        return EdgeSearch(space.vertices, edges, space.most_edges, among, described)
    join: GridJoin | PrincipalJoin | BlockJoin
    with run.phase("grid"):
        plan = choose_plan(engine, space, eps)
        names = [f"principal {axis + 1}" for axis in range(plan.grid_axes)]
        if plan.name == "blocks":
            join = BlockJoin(engine, space, eps, plan.projection, run.resources.detached)
        elif plan.projection is not None:
            join = PrincipalJoin(engine, space, eps, plan.projection, plan.grid_axes)
        else:
            axes = best_axes(engine, space, eps)
            names = [space.names[axis - 1] for axis in axes]
            join = GridJoin(engine, space, eps, axes)
        edges, candidates = join.edges(), join.count_candidates()
    described += Result([SearchSummary(candidates, plan.name, names)])
    return EdgeSearch(space.vertices, edges, candidates, join.edges_among, described)
