"""Takes samples out of the rows, and brings what was learnt from them back to all the rows.

Points and a matrix of distances each have a class here, with the same methods.
"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.engine.columns import numpy_values
from ductda.geometry.across import Submatrix
from ductda.geometry.centres import by_vertex, cloud_of, default_part_size, parts_of, with_traversal
from ductda.geometry.denoising import Frame
from ductda.geometry.distances import Distances
from ductda.geometry.landmarks import (
    distances_of_landmarks,
    matrix_landmarks,
    point_landmarks,
    space_of_landmarks,
)
from ductda.geometry.matrix import DistanceMatrix
from ductda.geometry.search.nearest import find_neighbours
from ductda.geometry.space import Metric, Space
from ductda.io.formats.arrays import arrow_values
from ductda.io.points import MOST_UNLISTED
from ductda.kernels.diversity.cloud import Cloud, Traversal
from ductda.kernels.job import Floats, Ints
from ductda.runtime.run import Run

# A sample has so many rows; of long vectors, so many values but no fewer rows than the least.
_MOST_ROWS, _MOST_VALUES, _LEAST_ROWS = 10_000, 2_000_000, 2000
# Of a matrix, so many: each preparation that is tried holds a copy of their distances.
_MATRIX_ROWS = 2500
_GROUP = pa.field("group_number", pa.int32())


def random_vertices(count: int, size: int, seed: int, draw: int = 0) -> Ints:
    """Ascending. Drawn here because the engines' hashes differ, and their samples must not."""
    return np.sort(np.random.default_rng([seed, draw]).choice(count, min(size, count), False))


def upload_vertices(engine: Engine, vertices: Ints) -> Table:
    return engine.upload("chosen", _vertex_rows(vertices))


def _vertex_rows(vertices: Ints) -> pa.Table:
    return pa.table({"vertex": arrow_values(vertices.astype(np.int32))})


def _distinct(vertices: Ints, cloud: Cloud) -> tuple[Ints, Cloud]:
    firsts = np.unique(cloud.originals)
    return (
        (vertices, cloud) if len(firsts) == len(cloud) else (vertices[firsts], cloud.take(firsts))
    )


@dataclass(frozen=True)
class PointRows:
    run: Run
    whole: Space
    seed: int

    @property
    def sample_size(self) -> int:
        return min(_MOST_ROWS, max(_LEAST_ROWS, _MOST_VALUES // self.whole.metric.dimensions))

    def sample(self, chosen: Ints) -> tuple[Ints, Cloud]:
        """The distinct ones among the chosen vertices, and their points."""
        subset = self.whole.subset(self.run.engine, upload_vertices(self.run.engine, chosen))
        return _distinct(chosen, self.cloud(subset))

    def cloud(self, space: Space | Distances) -> Cloud:
        assert isinstance(space, Space)
        engine, metric = self.run.engine, space.metric
        rows = engine.fetch(parts_of(engine, space.table, metric, self.whole.count))
        return cloud_of(metric, metric.matrix(by_vertex(rows)))

    def as_given(self, count: int, eps: float) -> Space:
        """All the rows, or `count` landmarks of them."""
        if count >= self.whole.count:
            return self.whole
        return point_landmarks(self.run, self.whole, count, self.seed, eps, distinct=True)

    def in_frame(self, frame: Frame) -> "PointRows":
        if frame.is_plain:
            return self
        engine, space = self.run.engine, self.whole
        corners = frame.apply(bounds := np.array(space.ranges).T)
        count = corners.shape[1]
        metric = replace(space.metric, dimensions=count, listed=count > MOST_UNLISTED)
        parts = parts_of(engine, space.table, space.metric, default_part_size(space.metric) // 4)
        schema = _point_rows(metric, np.arange(2), corners).schema
        move = partial(_part_in_frame, space.metric, metric, frame)
        table = engine.map_parts("framed", parts, "part", move, schema)
        names, ranges = space.names, [(low, high) for low, high in corners.T.tolist()]
        if frame.axes is not None:
            farthest = math.hypot(*np.ptp(replace(frame, axes=None).apply(bounds), axis=0))
            names, ranges = (
                [f"axis {at + 1}" for at in range(count)],
                [(-farthest, farthest)] * count,
            )
        framed = replace(space, table=table, metric=metric, names=names, ranges=ranges)
        return replace(self, whole=framed)

    def in_group_units(self, starts: Ints, scales: Floats) -> Space:
        """The groups, which begin at these vertices, each divided by its scales of at least 1."""
        engine, space, metric = self.run.engine, self.whole, self.whole.metric
        parts = parts_of(engine, space.table, metric, default_part_size(metric) // 4)
        schema = _point_rows(metric, np.arange(1), scales[:1]).schema.append(_GROUP)
        move = partial(_part_in_units, metric, starts, scales)
        table = engine.map_parts("framed", parts, "part", move, schema)
        ranges = [(min(low, 0), max(high, 0)) for low, high in space.ranges]
        return replace(space, table=table, ranges=ranges)

    def prepared(self, vertices: Ints, cloud: Cloud, landmarks: Traversal) -> Space:
        """The landmarks of a cloud of moved points, each under the id of the row that it was."""
        points = cloud.points[landmarks.order] * (1 if cloud.chord_to else cloud.unit)
        rows = _point_rows(self.whole.metric, vertices[landmarks.order], points)
        ranges = list(zip(points.min(axis=0).tolist(), points.max(axis=0).tolist(), strict=True))
        space = replace(self.whole, ranges=ranges)
        rows = with_traversal(rows, landmarks.distances, landmarks.radius)
        return space_of_landmarks(self.run, space, rows, landmarks.radius, is_bounded=False)

    def sparse(self, sampled: Ints, sparse: Ints, reach: float) -> Table:
        """The rows whose nearest sampled row is sparse, or is out of reach."""
        engine = self.run.engine
        sample = self.whole.subset(engine, upload_vertices(engine, sampled))
        nearest = find_neighbours(self.run, sample, 1, self.whole)
        tables = {"nearest": nearest, "sampled_sparse": upload_vertices(engine, sparse)}
        return engine.store("set_aside", engine.sql("denoise/1_set_aside", reach=reach, **tables))


def _part_in_frame(metric: Metric, framed: Metric, frame: Frame, part: pa.Table) -> pa.Table:
    return _point_rows(framed, numpy_values(part["vertex"]), frame.apply(metric.matrix(part)))


def _part_in_units(metric: Metric, starts: Ints, scales: Floats, part: pa.Table) -> pa.Table:
    vertices = numpy_values(part["vertex"])
    groups = np.searchsorted(starts, vertices, "right").astype(np.int32) - 1
    rows = _point_rows(metric, vertices, metric.matrix(part) / scales[groups])
    return rows.append_column(_GROUP, arrow_values(groups))


def _point_rows(metric: Metric, vertices: Ints, points: Floats) -> pa.Table:
    if metric.listed:
        starts = arrow_values(np.arange(0, points.size + 1, metric.dimensions, dtype=np.int32))
        columns = [pa.ListArray.from_arrays(starts, arrow_values(points.ravel()))]
    else:
        columns = list(map(arrow_values, points.T))
    return pa.table([*_vertex_rows(vertices).columns, *columns], ["vertex", *metric.columns])


@dataclass(frozen=True)
class MatrixRows:
    run: Run
    whole: Distances
    matrix: DistanceMatrix

    @property
    def sample_size(self) -> int:
        return _MATRIX_ROWS

    def sample(self, chosen: Ints) -> tuple[Ints, Cloud]:
        return _distinct(chosen, Submatrix.of(self.matrix.cloud, self._places[chosen]))

    def cloud(self, space: Space | Distances) -> Cloud:
        cloud, count = self.matrix.cloud, space.vertices.count
        compute = self.run.resources.detached.compute
        return Submatrix.of(cloud, compute(lambda job: cloud.farthest_first(job, count)).order)

    def as_given(self, count: int, eps: float) -> Distances:
        if count < self.whole.vertices.count:
            return matrix_landmarks(self.run, self.whole, self.matrix, count, eps)
        edges = self.run.engine.sql("output/all_rows", rows=self.matrix.edges)
        return replace(self.whole, edges=edges, described=self.matrix.described)

    def in_frame(self, frame: Frame) -> "MatrixRows":
        return self

    def prepared(self, vertices: Ints, cloud: Cloud, landmarks: Traversal) -> Distances:
        rows = _vertex_rows(vertices[landmarks.order])
        rows = with_traversal(rows, landmarks.distances, landmarks.radius)
        return distances_of_landmarks(self.run, self.whole, self.matrix, rows, is_bounded=False)

    def sparse(self, sampled: Ints, sparse: Ints, reach: float) -> Table:
        rows, columns = self._places, self._places[sampled]
        nearest = np.array([self.matrix.cloud.points[row, columns].argmin() for row in rows])
        is_far = self.matrix.cloud.points[rows, columns[nearest]] > reach
        is_sparse = is_far | np.isin(sampled[nearest], sparse)
        return upload_vertices(self.run.engine, np.flatnonzero(is_sparse))

    @property
    def _places(self) -> Ints:
        """Of each vertex, in the matrix."""
        return np.argsort(numpy_values(self.matrix.rows["vertex"]))
