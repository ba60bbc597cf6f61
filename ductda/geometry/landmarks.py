"""A few points, farthest first, that stand for a whole cloud in a complex or a barcode."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Query, Relation, Table
from ductda.errors import InputError
from ductda.geometry.centres import (
    Plan,
    by_vertex,
    centres_of_groups,
    cloud_of,
    compute,
    default_part_size,
    find_centres,
    parts_of,
    taken,
)
from ductda.geometry.matrix import Matrix, read_full_matrix
from ductda.geometry.preparing import read_space
from ductda.geometry.search.edges import (
    EdgeSearch,
    needed_eps,
    plan_edges,
    plan_edges_in,
    search_of,
)
from ductda.geometry.space import Form, Space
from ductda.geometry.vertices import Vertices
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.kernels.job import Floats
from ductda.options import Help, check_count, check_distance
from ductda.runtime.run import Run
from ductda.tools.diversity.batch import default_cap
from ductda.tools.diversity.request import Seed


@dataclass(frozen=True, kw_only=True)
class LandmarkOptions:
    landmarks: Annotated[
        int | None, Help("Use only this many points, spread farthest first.", "N", int)
    ] = None
    seed: Seed = 0

    def __post_init__(self) -> None:
        check_count("seed", self.seed, least=0)
        if self.landmarks is not None:
            check_count("landmarks", self.landmarks, least=1)


def plan_landmark_edges(
    run: Run,
    data: Any,
    eps: float | None,
    reading: InputOptions,
    by: str | int | None,
    wanted: LandmarkOptions,
    *,
    until_cone: bool = False,
) -> EdgeSearch:
    """As `plan_edges`, but among the landmarks if any are wanted."""
    if wanted.landmarks is None:
        return plan_edges(run, data, eps, reading, by, until_cone=until_cone)
    if reading.gives_distances:
        if by is not None:
            raise InputError(f"with --kind {reading.kind}, give --landmarks or --by, not both")
        eps = math.inf if eps is None else check_distance("eps", eps)
        matrix = read_full_matrix(run, data, reading, wanted.seed)
        return search_within(run, *matrix_landmarks(run, matrix, wanted.landmarks, eps), eps)
    eps = needed_eps(eps)
    space = read_space(run, data, reading, by)
    return plan_edges_in(run, choose_landmarks(run, space, wanted.landmarks, wanted.seed, eps), eps)


def choose_landmarks(
    run: Run, space: Space, count: int, seed: int, eps: float, *, distinct: bool = False
) -> Space:
    """At most `count` in each group, numbered afresh in the order of their ids.

    The farthest-first order is exact for a group, and for one part's points. With `distinct`, it
    ends once only copies of the landmarks are left.
    """
    engine, form = run.engine, space.form
    # Taking most points through a core-set would cost more than taking them at once.
    part_size = max(default_part_size(form), 8 * count)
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
        points = pa.table(columns | {x: rows[x] for x in form.columns})
        table = engine.keep_input("landmarks", engine.upload("landmarks", points))
    _announce(run, vertices, order, radius, form.is_metric, eps)
    return replace(space, vertices=vertices, table=table, count=len(rows))


def _from_parts(run: Run, space: Space, plan: Plan, count: int) -> tuple[pa.Table, float]:
    """The farthest-first order of the parts' centres, and its radius over all the points."""
    engine, form, quiet = run.engine, space.form, run.options.quiet
    centres = find_centres(run, space, plan).rows.drop_columns(["place", "distance"])
    cloud = cloud_of(form, form.matrix(centres))
    order, distances, _ = compute(lambda job: cloud.farthest_first(job, count), quiet)
    rows = _ranked(taken(centres, order), distances)
    measure = partial(_radius_of_part, form, form.matrix(rows), quiet)
    parted = parts_of(engine, space.table, form, plan.part_size)
    radii = engine.map_parts("radii", parted, "part", measure, pa.schema({"radius": pa.float64()}))
    return rows, engine.row(engine.sql("diversity/2_radius", parts=radii))["radius"]


def _radius_of_part(form: Form, landmarks: Floats, quiet: bool, part: pa.Table) -> pa.Table:
    cloud, first = cloud_of(form, np.vstack([landmarks, form.matrix(part)])), len(landmarks)
    found = compute(lambda job: cloud.farthest_first(job, first, np.arange(first)), quiet)
    return pa.table({"radius": arrow_values(np.array([found.radius]))})


def matrix_landmarks(run: Run, matrix: Matrix, count: int, eps: float) -> tuple[Vertices, Query]:
    """The landmarks, and all the distances among them."""
    with run.phase("landmarks"):
        found = compute(lambda job: matrix.cloud.farthest_first(job, count), run.options.quiet)
        rows = by_vertex(_ranked(taken(matrix.rows, found.order), found.distances))
        vertices, places, order = _renumbered(run, matrix.vertices, rows)
    _announce(run, vertices, order, found.radius, matrix.is_metric, eps)
    return vertices, run.engine.sql("distances/5_renumber_edges", edges=matrix.edges, places=places)


def search_within(run: Run, vertices: Vertices, distances: Relation, eps: float) -> EdgeSearch:
    """The edges up to eps, from the distances of all pairs."""
    run.summary["eps"] = eps
    edges = run.engine.sql("diversity/9_within", edges=distances, eps=eps)
    return search_of(run.engine, vertices, edges, math.comb(vertices.count, 2))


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


def _announce(
    run: Run, vertices: Vertices, order: Table, radius: float, is_metric: bool, eps: float
) -> None:
    if eps < 2 * radius:
        raise InputError(
            f"eps = {eps:g} is below twice the covering radius of {vertices.count:,} landmarks "
            f"({radius:.4g}), so they would not join up and holes would vanish; give more "
            f"--landmarks, or an --eps of at least {2.002 * radius:.4g}"
        )
    run.view(
        "landmarks", run.engine.sql("diversity/9_landmarks", numbered=order, vertices=vertices)
    )
    run.summary.update(
        landmarks=vertices.count,
        covering_radius=radius,
        error_bound=2 * radius if is_metric else None,
    )
