"""A few points, chosen farthest first, that stand for a whole cloud in a complex or a barcode."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.errors import InputError
from ductda.geometry import centres
from ductda.geometry.distances import Distances
from ductda.geometry.matrix import DistanceMatrix, load_matrix
from ductda.geometry.space import Metric, Space
from ductda.geometry.vertices import Vertices
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.diversity.cloud import Cloud
from ductda.runtime.resources import Resources
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run


class LandmarkSummary(Summary):
    landmarks: int
    covering_radius: float
    error_bound: float | None
    """None without the triangle inequality, or for prepared points."""


def choose_landmarks(
    run: Run, space: Space | Distances, count: int, seed: int, eps: float
) -> Space | Distances:
    if isinstance(space, Space):
        return point_landmarks(run, space, count, seed, eps)
    if space.vertices.group_column is not None:
        raise InputError("with given distances, give --landmarks or --by, not both")
    chosen = matrix_landmarks(run, space, load_matrix(run, space, seed), count, eps)
    return within(run.engine, chosen, eps)


def within(engine: Engine, given: Distances, eps: float) -> Distances:
    return replace(given, edges=engine.sql("diversity/9_within", edges=given.edges, eps=eps))


def point_landmarks(
    run: Run, space: Space, count: int, seed: int, eps: float, *, distinct: bool = False
) -> Space:
    """At most `count` in each group, numbered afresh in the order of their ids.

    The farthest-first order is exact for a group, and for one part's points. With `distinct`, it
    ends once only copies of the landmarks are left.
    """
    metric, is_grouped = space.metric, space.vertices.group_column is not None
    # Taking most points through a core-set would cost more than taking them at once.
    part_size = max(centres.default_part_size(metric), 8 * count)
    settings = centres.CentreSettings(0, count, part_size, part_size, seed)
    with run.phase("landmarks"):
        if is_grouped or space.count <= part_size:
            find = centres.centres_of_groups if is_grouped else centres.find_centres
            found = find(run, space, settings)
            rows, radius = found.rows, found.radius
        else:
            rows, radius = _from_parts(run, space, settings, count)
        if distinct:
            rows = centres.take_rows(rows, np.flatnonzero(rows["distance"].to_numpy() > 0))
        return space_of_landmarks(run, space, rows, radius, metric.is_metric, eps)


def space_of_landmarks(
    run: Run, space: Space, rows: pa.Table, radius: float, is_bounded: bool, eps: float = math.inf
) -> Space:
    """`rows` has the columns vertex, place, distance, the coordinates, and part if grouped."""
    rows = centres.by_vertex(rows)
    vertices, _, chosen = _renumbered(run, space.vertices, rows, radius, is_bounded, eps)
    columns = {"vertex": arrow_values(np.arange(len(rows), dtype=np.int32))}
    if space.vertices.group_column is not None:
        columns["group_number"] = rows["part"]
    table = _keep(run, "landmarks", **columns, **{x: rows[x] for x in space.metric.columns})
    described = space.described + chosen
    return replace(space, vertices=vertices, table=table, count=len(rows), described=described)


def _from_parts(
    run: Run, space: Space, settings: centres.CentreSettings, count: int
) -> tuple[pa.Table, float]:
    """The farthest-first order of the parts' centres, and its radius over all the points."""
    engine, metric, resources = run.engine, space.metric, run.resources.detached
    found = centres.find_centres(run, space, replace(settings, cap=centres.default_cap(count)))
    rows = found.rows.select(["part", "vertex", *metric.columns])
    rows = _farthest_rows(run, rows, centres.cloud_of_rows(metric, rows), count)
    measure = partial(_radius_of_part, metric, rows, resources)
    parts = centres.parts_of(engine, space.table, metric, settings.part_size)
    radii = engine.map_parts("radii", parts, "part", measure, pa.schema({"radius": pa.float64()}))
    return rows, engine.row(engine.sql("diversity/2_radius", parts=radii))["radius"]


def _radius_of_part(
    metric: Metric, chosen: pa.Table, resources: Resources, part: pa.Table
) -> pa.Table:
    cloud, count = centres.cloud_of_rows(metric, chosen, part), len(chosen)
    found = resources.compute(lambda job: cloud.farthest_first(job, count, np.arange(count)))
    return pa.table({"radius": arrow_values(np.array([found.radius]))})


def matrix_landmarks(
    run: Run, given: Distances, matrix: DistanceMatrix, count: int, eps: float
) -> Distances:
    """All the distances among the landmarks, also those past eps."""
    with run.phase("landmarks"):
        rows = _farthest_rows(run, matrix.rows, matrix.cloud, count)
        return distances_of_landmarks(run, given, matrix, rows, matrix.is_metric, eps)


def distances_of_landmarks(
    run: Run,
    given: Distances,
    matrix: DistanceMatrix,
    rows: pa.Table,
    is_bounded: bool,
    eps: float = math.inf,
) -> Distances:
    """`rows` has the columns vertex, place, distance and radius."""
    rows, radius = centres.by_vertex(rows), rows["radius"][0].as_py()
    vertices, places, chosen = _renumbered(run, given.vertices, rows, radius, is_bounded, eps)
    edges = run.engine.sql("distances/5_renumber_edges", edges=matrix.edges, places=places)
    return Distances(vertices, edges, math.comb(vertices.count, 2), matrix.described + chosen)


def _farthest_rows(run: Run, rows: pa.Table, cloud: Cloud, count: int) -> pa.Table:
    found = run.resources.detached.compute(lambda job: cloud.farthest_first(job, count))
    rows = centres.take_rows(rows, found.order)
    return centres.with_traversal(rows, found.distances, found.radius)


def _keep(run: Run, phase: str, **columns: Any) -> Table:
    return run.engine.keep_input(phase, run.engine.upload(phase, pa.table(columns)))


def _renumbered(
    run: Run, vertices: Vertices, rows: pa.Table, radius: float, is_bounded: bool, eps: float
) -> tuple[Vertices, Table, Result]:
    """The landmarks numbered from 0; a table of each new `place` by its vertex; and a summary."""
    engine, count = run.engine, len(rows)
    if eps < 2 * radius:
        raise InputError(
            f"eps = {eps:g} is below twice the covering radius of {count:,} landmarks "
            f"({radius:.4g}), so they would not join up and holes would vanish; give more "
            f"--landmarks, or an --eps of at least {2.002 * radius:.4g}"
        )
    numbers = arrow_values(np.arange(count, dtype=np.int32))
    places = _keep(run, "places", place=numbers, vertex=rows["vertex"])
    order = _keep(run, "order", vertex=numbers, rank=rows["place"], distance=rows["distance"])
    query = engine.sql("distances/5_renumber_vertices", vertices=vertices, places=places)
    table = engine.keep("landmark_ids", query)
    vertices = replace(vertices, table=table, count=count, first_id=None)
    view = engine.sql("diversity/9_landmarks", numbered=order, vertices=vertices)
    summary = LandmarkSummary(count, radius, 2 * radius if is_bounded else None)
    return vertices, places, Result([summary], {"landmarks": view})
