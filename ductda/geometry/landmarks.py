"""A few points, farthest first, that stand for a whole cloud in a complex or a barcode."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.errors import InputError
from ductda.geometry.centres import (
    Plan,
    by_vertex,
    centres_of_groups,
    cloud_of,
    default_cap,
    default_part_size,
    find_centres,
    parts_of,
    taken,
)
from ductda.geometry.distances import Distances
from ductda.geometry.matrix import Matrix, load_matrix
from ductda.geometry.space import Metric, Space
from ductda.geometry.vertices import Vertices
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Floats
from ductda.runtime.resources import Resources
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run


class LandmarkSummary(Summary):
    landmarks: int
    covering_radius: float
    error_bound: float | None
    """None without the triangle inequality."""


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
    engine, metric = run.engine, space.metric
    # Taking most points through a core-set would cost more than taking them at once.
    part_size = max(default_part_size(metric), 8 * count)
    plan = Plan(0, count, part_size, part_size, seed)
    with run.phase("landmarks"):
        if space.vertices.group_column is not None:
            rows, radius = centres_of_groups(run, space, plan)
        elif space.count <= part_size:
            centres = find_centres(run, space, plan)
            rows, radius = centres.rows, centres.radius
        else:
            rows, radius = _from_parts(run, space, replace(plan, cap=default_cap(count)), count)
        if distinct:
            rows = taken(rows, np.flatnonzero(rows["distance"].to_numpy() > 0))
        rows = by_vertex(rows)
        vertices, _, order = _renumbered(run, space.vertices, rows)
        columns = {"vertex": arrow_values(np.arange(len(rows), dtype=np.int32))}
        columns |= dict.fromkeys(space.keys[1:], rows["part"])
        points = pa.table(columns | {x: rows[x] for x in metric.columns})
        table = engine.keep_input("landmarks", engine.upload("landmarks", points))
    described = space.described + _describe(run, vertices, order, radius, metric.is_metric, eps)
    return replace(space, vertices=vertices, table=table, count=len(rows), described=described)


def _from_parts(run: Run, space: Space, plan: Plan, count: int) -> tuple[pa.Table, float]:
    """The farthest-first order of the parts' centres, and its radius over all the points."""
    engine, metric, resources = run.engine, space.metric, run.resources.detached
    centres = find_centres(run, space, plan).rows.drop_columns(["place", "distance"])
    cloud = cloud_of(metric, metric.matrix(centres))
    order, distances, _ = resources.compute(lambda job: cloud.farthest_first(job, count))
    rows = _ranked(taken(centres, order), distances)
    measure = partial(_radius_of_part, metric, metric.matrix(rows), resources)
    parted = parts_of(engine, space.table, metric, plan.part_size)
    radii = engine.map_parts("radii", parted, "part", measure, pa.schema({"radius": pa.float64()}))
    return rows, engine.row(engine.sql("diversity/2_radius", parts=radii))["radius"]


def _radius_of_part(
    metric: Metric, landmarks: Floats, resources: Resources, part: pa.Table
) -> pa.Table:
    cloud, first = cloud_of(metric, np.vstack([landmarks, metric.matrix(part)])), len(landmarks)
    found = resources.compute(lambda job: cloud.farthest_first(job, first, np.arange(first)))
    return pa.table({"radius": arrow_values(np.array([found.radius]))})


def matrix_landmarks(
    run: Run, given: Distances, matrix: Matrix, count: int, eps: float
) -> Distances:
    """All the distances among the landmarks, also those past eps."""
    with run.phase("landmarks"):
        found = run.resources.detached.compute(lambda job: matrix.cloud.farthest_first(job, count))
        rows = by_vertex(_ranked(taken(matrix.rows, found.order), found.distances))
        vertices, places, order = _renumbered(run, given.vertices, rows)
    chosen = _describe(run, vertices, order, found.radius, matrix.is_metric, eps)
    edges = run.engine.sql("distances/5_renumber_edges", edges=matrix.edges, places=places)
    return Distances(vertices, edges, math.comb(vertices.count, 2), matrix.described + chosen)


def _ranked(rows: pa.Table, distances: Floats) -> pa.Table:
    rows = rows.append_column("place", arrow_values(np.arange(len(rows))))
    return rows.append_column("distance", arrow_values(distances))


def _renumbered(run: Run, vertices: Vertices, rows: pa.Table) -> tuple[Vertices, Table, Table]:
    """The vertices of `rows` numbered from 0; each new `place` by its vertex; and their order."""
    engine, numbers = run.engine, arrow_values(np.arange(len(rows), dtype=np.int32))

    def kept(phase: str, **columns: Any) -> Table:
        return engine.keep_input(phase, engine.upload(phase, pa.table(columns)))

    places = kept("places", place=numbers, vertex=rows["vertex"])
    order = kept("order", vertex=numbers, rank=rows["place"], distance=rows["distance"])
    query = engine.sql("distances/5_renumber_vertices", vertices=vertices, places=places)
    table = engine.keep("landmark_ids", query)
    return replace(vertices, table=table, count=len(rows), first_id=None), places, order


def _describe(
    run: Run, vertices: Vertices, order: Table, radius: float, is_metric: bool, eps: float
) -> Result:
    if eps < 2 * radius:
        raise InputError(
            f"eps = {eps:g} is below twice the covering radius of {vertices.count:,} landmarks "
            f"({radius:.4g}), so they would not join up and holes would vanish; give more "
            f"--landmarks, or an --eps of at least {2.002 * radius:.4g}"
        )
    view = run.engine.sql("diversity/9_landmarks", numbered=order, vertices=vertices)
    summary = LandmarkSummary(vertices.count, radius, 2 * radius if is_metric else None)
    return Result([summary], {"landmarks": view})
