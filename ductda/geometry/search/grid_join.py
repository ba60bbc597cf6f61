"""Finds close pairs by joining each point to the cells around it."""

import math
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ductda.engine.base import Engine, Query, Relation
from ductda.geometry.search.grid import WIDENING, lay_out
from ductda.geometry.space import Space
from ductda.geometry.vertices import one_side

_HASH_BYTES_PER_POINT = 48
_SAMPLED_PER_SLICE = 200
# A sample this large tells the axes apart as well as all the points would.
_POINTS_FOR_AXES = 100_000
_VALUES_FOR_AXES = 1_000_000


def best_axes(engine: Engine, space: Space, eps: float) -> list[int]:
    """The positions, from 1, of the three coordinates that spread the points best."""
    metric = space.metric
    size = min(_POINTS_FOR_AXES, _VALUES_FOR_AXES / metric.dimensions)
    sample = engine.sql("forecast/3_thin", points=space.table, share=size / max(space.count, 1))
    file = "rips/cases/listed_coordinates" if metric.listed else "rips/0_coordinates"
    values = engine.sql(file, points=sample, columns=metric.columns)
    dispersion = engine.sql("rips/1_dispersion", coordinates=values, eps=metric.axis_reach(eps))
    chosen = engine.rows(engine.sql("rips/2_axes", dispersion=dispersion))
    return [row["axis"] for row in chosen] or [1]


@dataclass(frozen=True, kw_only=True)
class GridEdges(Query):
    join: "GridJoin"

    def for_raising(self) -> Query:
        """The same rows under the same name, in an order that makes raising them faster."""
        if self.join._engine.dialect != "duckdb":
            return self
        by_point = copy(self.join)
        by_point._keys_file = "rips/cases/grid_keys_by_point"
        return Query(self.text, by_point.edges().parts)


class GridJoin:
    _keys_file = "rips/4_grid_keys"

    def __init__(self, engine: Engine, space: Space, eps: float, axes: list[int]) -> None:
        self._engine = engine
        self._eps, self._vertices = eps, space.vertices
        self._metric = metric = space.metric
        width = max(metric.axis_reach(eps) * WIDENING, space.resolution)
        periods = {
            axis: period for axis, period in enumerate(metric.periods, 1) if math.isfinite(period)
        }
        spans = {}
        for axis in axes:
            low, high = (0, periods[axis]) if axis in periods else space.ranges[axis - 1]
            span = high / width - low / width
            spans[axis] = math.inf if math.isnan(span) else span
        self._grid = grid = lay_out(spans, space.vertices.group_count, periods)
        sql = partial(engine.sql, vertices=space.table, width=width)
        if space.grouped or periods or metric.listed:
            cells = sql("rips/cases/general_cells", metric=metric, grid=grid)
        else:
            cells = sql("rips/3_cells", columns=metric.columns, axes=grid.axes)
        self._cells = engine.store("cells", cells)
        self._bounds = self._slice_bounds()

    def edges(self) -> Query:
        sides = self._sides(self._cells)
        slices = [self._pairs(*cut) for side in sides for cut in self._slices(*side)]
        return GridEdges(self._all_pairs(self._cells).text, slices, join=self)

    def edges_among(self, share: float) -> Query:
        return self._all_pairs(self._engine.sql("forecast/3_thin", points=self._cells, share=share))

    def count_candidates(self) -> int:
        engine, sides = self._engine, self._sides(self._cells)
        counts = {
            cells: engine.store("cell_counts", engine.sql("forecast/1_cell_counts", cells=cells))
            for cells, _ in sides
        }
        count = partial(engine.sql, "forecast/2_candidates", same_points=len(sides) == 1)
        queries = [
            count(grid_keys=self._keys(emitting), cell_counts=reached)
            for one, other in sides
            for whole in [(counts[one], counts[other])]
            for emitting, reached in self._slices(*whole) or [whole]
        ]
        candidates = sum(int(engine.row(query)["candidates"]) for query in queries)
        for table in counts.values():
            engine.drop(table)
        return candidates

    def _sides(self, cells: Relation) -> list[tuple[Relation, Relation]]:
        """The points that emit keys, and those that they reach. Two tables emit to each other."""
        if not self._vertices.sides:
            return [(cells, cells)]
        first, second = (one_side(self._engine, self._vertices, cells, side) for side in (0, 1))
        return [(first, second), (second, first)]

    def _all_pairs(self, cells: Relation) -> Query:
        parts = [self._pairs(*side) for side in self._sides(cells)]
        return self._engine.sql("output/union", parts=parts) if parts[1:] else parts[0]

    def _keys(self, cells: Relation) -> Query:
        sql = partial(self._engine.sql, cells=cells, steps=self._grid.steps, mask=self._grid.mask)
        if periodic := [axis for axis in self._grid.axes if axis.wraps]:
            return sql("rips/cases/periodic_grid_keys", periodic_axes=periodic)
        return sql(self._keys_file)

    def _pairs(self, emitting: Relation, reached: Relation) -> Query:
        return self._engine.sql(
            "rips/5_pairs",
            grid_keys=self._keys(emitting),
            cells=reached,
            metric=self._metric,
            fenced=True,
            eps=self._eps,
        )

    def _slice_bounds(self) -> list[int]:
        """Keys that cut the grid, between layers, into slices of about equally many points."""
        if math.isinf(self._engine.join_memory):
            return []
        point_bytes = _HASH_BYTES_PER_POINT + 8 * self._metric.dimensions
        per_slice = self._engine.join_memory / point_bytes
        if self._cells.rows <= per_slice:
            return []
        query = self._engine.sql(
            "rips/cases/slice_bounds", cells=self._cells, share=_SAMPLED_PER_SLICE / per_slice
        )
        sample = self._engine.fetch(query)["cell"].to_pylist()
        cuts = {
            cell - cell % self._grid.layer
            for cell in sample[_SAMPLED_PER_SLICE::_SAMPLED_PER_SLICE]
        }
        return sorted(cuts | {0, self._grid.end})

    def _slices(self, emitting: Relation, reached: Relation) -> list[tuple[Relation, Relation]]:
        """For each slice, its emitting cells and the cells that they reach."""
        layer, end = self._grid.layer, self._grid.end

        def between(cells: Relation, start: int, stop: int, wrapped_stop: int = 0) -> Query:
            return self._engine.sql(
                "rips/cases/slice_cells",
                cells=cells,
                start=start,
                stop=stop,
                wrapped_stop=wrapped_stop,
            )

        return [
            (
                between(emitting, start, stop),
                between(reached, start, min(stop + layer, end), layer * (stop == end)),
            )
            for start, stop in pairwise(self._bounds)
        ]
