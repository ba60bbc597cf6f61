"""Finds close pairs by joining each point to the cells around it."""

import math
from itertools import pairwise

from ductda.analyses.vertices import Vertices
from ductda.engine.base import Engine, Query, Relation
from ductda.engine.grid import WIDENING, lay_out
from ductda.io.points import Points

# Beyond these, the square of a difference of coordinates may leave the range of a DOUBLE.
_TINY, _HUGE = 1e-120, 1e150
_HASH_BYTES_PER_POINT = 48
_SAMPLED_PER_SLICE = 200
# A sample this large tells the axes apart as well as all the points would.
_POINTS_FOR_AXES = 100_000


class GridJoin:
    def __init__(self, engine: Engine, points: Points, vertices: Vertices, eps: float) -> None:
        self._engine = engine
        self._eps = eps
        self._coordinates = points.coordinates
        self._extreme = points.least_magnitude < _TINY or any(
            high - low > _HUGE for low, high in points.ranges
        )
        sample = engine.sql("forecast/3_thin", points=vertices.table, share=_POINTS_FOR_AXES / vertices.count)
        values = engine.sql("rips/0_coordinates", points=sample, coordinates=self._coordinates
        )
        dispersion = engine.sql("rips/1_dispersion", coordinates=values, eps=eps)
        chosen = engine.rows(engine.sql("rips/2_axes", dispersion=dispersion))
        self.axes: list[int] = [row["axis"] - 1 for row in chosen]
        """The positions, from 0, of the coordinates that the grid uses."""

        # Different coordinates are never closer than the second term, so finer cells gain nothing.
        width = max(eps * WIDENING, points.least_magnitude * 1e-17, 1e-300)
        spans = {
            self._coordinates[axis]: points.ranges[axis][1] / width - points.ranges[axis][0] / width
            for axis in self.axes
        }
        self._grid = lay_out(
            {column: math.inf if math.isnan(span) else span for column, span in spans.items()},
            vertices.group_count,
        )
        self._cells = engine.store(
            "cells",
            engine.sql(
                "rips/3_cells",
                vertices=vertices.table,
                coordinates=self._coordinates,
                grid=self._grid,
                width=width,
            ),
        )
        self._bounds = self._slice_bounds()

    def edges(self) -> Query:
        slices = [self._pairs(*sides) for sides in self._slices(self._cells)]
        return Query(self._pairs(self._cells, self._cells).text, slices)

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
        return self._engine.sql("rips/4_grid_keys", cells=cells, grid=self._grid)

    def _pairs(self, emitting: Relation, reached: Relation) -> Query:
        return self._engine.sql(
            "rips/5_pairs",
            grid_keys=self._keys(emitting),
            cells=reached,
            coordinates=self._coordinates,
            extreme=self._extreme,
            fenced=True,
            eps=self._eps,
        )

    def _slice_bounds(self) -> list[int]:
        """Keys that cut the grid, between layers, into slices of about equally many points."""
        if math.isinf(self._engine.join_memory):
            return []
        point_bytes = _HASH_BYTES_PER_POINT + 8 * len(self._coordinates)
        per_slice = self._engine.join_memory / point_bytes
        if self._cells.rows <= per_slice:
            return []
        query = self._engine.sql(
            "rips/slice_bounds", cells=self._cells, share=_SAMPLED_PER_SLICE / per_slice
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
                "rips/slice_cells", cells=cells, start=start, stop=stop, wrapped_stop=wrapped_stop
            )

        return [
            (between(start, stop), between(start, min(stop + layer, end), layer * (stop == end)))
            for start, stop in pairwise(self._bounds)
        ]
