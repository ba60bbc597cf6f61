"""Finds close pairs with a grid on principal axes. Projection never lengthens a distance."""

from dataclasses import replace

from ductda.engine.base import Engine, Query, Relation
from ductda.geometry.search.grid_join import GridJoin
from ductda.geometry.space import ROUNDING, Metric, Space
from ductda.kernels.principal import Projection


def projected_reach(space: Space, eps: float, projection: Projection | None) -> float:
    """No edge is longer than this in a straight line, after the projection if there is one."""
    # The second term covers differences whose squares vanish.
    reach = space.metric.straight_reach(eps) * ROUNDING + space.resolution
    return reach if projection is None else projection.reach(reach, space.radius) * ROUNDING


def measure(
    engine: Engine, metric: Metric, eps: float, pairs: Relation, firsts: Relation, seconds: Relation
) -> Query:
    return engine.sql(
        "plans/4_measure", pairs=pairs, firsts=firsts, seconds=seconds, metric=metric, eps=eps
    )


class PrincipalJoin:
    """The grid takes the first `grid_axes` of the projection, and a prefilter all of them."""

    def __init__(
        self, engine: Engine, space: Space, eps: float, projection: Projection, grid_axes: int
    ) -> None:
        self._engine, self._space, self._eps = engine, space, eps
        count = len(projection.weights)
        query = engine.sql(
            "plans/2_project",
            points=space.table,
            keys=space.keys,
            metric=space.metric,
            axes=projection.weights.tolist(),
        )
        table = engine.store("projected", query)
        shadow = replace(
            space,
            table=table,
            metric=Metric("euclidean", count),
            ranges=[(-space.radius, space.radius)] * count,
        )
        reach = projected_reach(space, eps, projection)
        self._grid = GridJoin(engine, shadow, reach, list(range(1, grid_axes + 1)))
        engine.drop(table)

    def edges(self) -> Query:
        return self._measured(self._grid.edges(), self._space.table)

    def edges_among(self, share: float) -> Query:
        thinned = self._engine.sql("forecast/3_thin", points=self._space.table, share=share)
        return self._measured(self._grid.edges_among(share), thinned)

    def count_candidates(self) -> int:
        return self._grid.count_candidates()

    def _measured(self, pairs: Query, points: Relation) -> Query:
        engine, metric = self._engine, self._space.metric
        return engine.for_each_row(
            pairs, lambda part: measure(engine, metric, self._eps, part, points, points)
        )
