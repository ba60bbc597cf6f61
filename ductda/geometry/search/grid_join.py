"""Finds close pairs by joining each point to the cells around it."""

import math
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ductda.engine.base import Engine, Query, Relation
from ductda.geometry.search.grid import WIDENING, lay_out
from ductda.geometry.space import Space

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
        self._eps = eps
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
        slices = [self._pairs(*sides) for sides in self._slices(self._cells)]
        return GridEdges(self._pairs(self._cells, self._cells).text, slices, join=self)

    def edges_among(self, share: float) -> Query:
        thinned = self._engine.sql("forecast/3_thin", points=self._cells, share=share)
        return self._pairs(thinned, thinned)

    def count_candidates(self) -> int:
        engine = self._engine
        counts = engine.store(
            "cell_counts", engine.sql("forecast/1_cell_counts", cells=self._cells)
        )
        queries = [
            engine.sql("forecast/2_candidates", grid_keys=self._keys(emitting), cell_counts=reached)
            for emitting, reached in self._slices(counts) or [(counts, counts)]
        ]
        candidates = sum(int(engine.row(query)["candidates"]) for query in queries)
        engine.drop(counts)
        return candidates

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

    def _slices(self, cells: Relation) -> list[tuple[Relation, Relation]]:
        """For each slice, its cells and the cells that they reach."""
        layer, end = self._grid.layer, self._grid.end

        def between(start: int, stop: int, wrapped_stop: int = 0) -> Query:
            return self._engine.sql(
                "rips/cases/slice_cells",
                cells=cells,
                start=start,
                stop=stop,
                wrapped_stop=wrapped_stop,
            )

        return [
            (between(start, stop), between(start, min(stop + layer, end), layer * (stop == end)))
            for start, stop in pairwise(self._bounds)
        ]
