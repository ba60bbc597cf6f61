"""Takes farthest-first centres of each part, in rounds until few enough are left."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import no_rows, numpy_values
from ductda.errors import LimitError
from ductda.geometry.space import Form, Space
from ductda.io.formats.arrays import arrow_values
from ductda.io.metric_options import NORMS
from ductda.kernels.diversity import cloud as clouds
from ductda.kernels.job import Floats, Ints, Job
from ductda.options import format_size
from ductda.runtime.run import Run

Result = TypeVar("Result")

_PART_ROWS, _PART_VALUES = 1 << 20, 1 << 23
# A part stops early once its radius is this share of the k-th centre's distance.
_FINE_ENOUGH = 1 / 16
_SLICE_VALUES = 1 << 18
_COMPILER_BYTES = 150_000_000
_GOLDEN = (math.sqrt(5) - 1) / 2
_ADVICE = "Try a smaller k, --coreset-size or --part-size, or more --memory"


@dataclass(frozen=True)
class Plan:
    k: int
    """A part stops early once its centres are fine enough for this many rows; 0 for never."""
    cap: int
    """The most centres of one part."""
    most: float
    """With more centres than this in all, another round follows."""
    part_size: int
    seed: int
    min_distance: float = 0


@dataclass(frozen=True)
class Centres:
    rows: pa.Table
    """Columns: part, place, distance, vertex and the coordinates; in the order of the first two."""
    radius: float
    """Every point is this near a centre of its part."""
    span: int
    """The vertex numbers in a part of the last round."""
    rounds: int
    is_prefix: bool
    """Whether they begin the farthest-first order of all the points."""


def default_part_size(form: Form) -> int:
    return max(1, min(_PART_ROWS, _PART_VALUES // form.dimensions))


def find_centres(run: Run, space: Space, plan: Plan) -> Centres:
    engine, form = run.engine, space.form
    check_room(run, "a part", min(space.count, plan.part_size), form)
    points: Relation = space.table
    span, radius, rounds = plan.part_size, 0.0, 1
    while span < space.count:
        points, part_radius = _one_round(run, form, plan, parts_of(engine, points, form, span))
        radius += part_radius
        if points.rows <= plan.most:
            return Centres(_fetched(run, form, points), radius, span, rounds, is_prefix=False)
        span, rounds = span * max(2, plan.part_size // plan.cap), rounds + 1
    whole = engine.fetch(parts_of(engine, points, form, span))
    rows = _centres_of_part(form, plan, run.options.quiet, whole, run.threads)
    return Centres(rows, radius + rows["radius"][0].as_py(), span, rounds, rounds == 1)


def centres_of_groups(run: Run, space: Space, plan: Plan) -> tuple[pa.Table, float]:
    """As the rows and the radius of `find_centres`, with each group as a part."""
    groups = parts_of(run.engine, space.table, space.form, None)
    centres, radius = _one_round(run, space.form, plan, groups)
    return _fetched(run, space.form, centres), radius


def parts_of(engine: Engine, points: Relation, form: Form, span: int | None) -> Query:
    return engine.sql("diversity/1_parts", points=points, form=form, span=span)


def cloud_of(form: Form, points: Floats) -> clouds.Cloud:
    if form.metric in NORMS:
        return clouds.flat(points, form.metric, form.periods)
    return clouds.on_sphere(points, "cosine" if form.metric == "cosine" else "arc", form.radius)


def start_of(seed: int, count: int) -> int:
    """Seed 0 starts at the first point; the next ones spread evenly over the rest."""
    return int(seed % 2**32 * _GOLDEN % 1 * count)


def compute(
    work: Callable[[Job], Result], quiet: bool, memory: int | None = None, threads: int | None = 1
) -> Result:
    job = Job(threads=threads, memory=memory, advice=_ADVICE, quiet=quiet)
    return job.run(lambda: work(job))


def check_room(run: Run, what: str, points: int, form: Form) -> None:
    size = _bytes_needed(points, form)
    if size > run.kernel_memory:
        raise LimitError(
            f"refused: {what} needs {format_size(size)}, more than the "
            f"{format_size(run.kernel_memory)} of memory that it may take. {_ADVICE}"
        )


def taken(rows: pa.Table, places: Ints) -> pa.Table:
    return rows.take(arrow_values(places))


def by_vertex(rows: pa.Table) -> pa.Table:
    vertices = numpy_values(rows["vertex"])
    if np.all(vertices[:-1] <= vertices[1:]):
        return rows
    return taken(rows, np.argsort(vertices, kind="stable"))


def _bytes_needed(points: int, form: Form) -> int:
    """For the rows, their matrix, its copy in a tree, and the kernel's own arrays."""
    return points * 8 * (3 * form.dimensions + 6)


def _one_round(run: Run, form: Form, plan: Plan, parted: Query) -> tuple[Table, float]:
    engine, traverse = run.engine, partial(_centres_of_part, form, plan, run.options.quiet)
    schema = _with_traversal(no_rows(engine.schema(parted)), np.zeros(0), 0.0).schema
    # DuckDB's sort must leave room for the kernel.
    memory = engine.local.memory
    left = max(memory // 3, memory - _bytes_needed(plan.part_size, form) - _COMPILER_BYTES)
    with run.database.settings(memory_limit=f"{left}B"):
        centres = engine.map_parts("centres", parted, "part", traverse, schema)
    return centres, engine.row(engine.sql("diversity/2_radius", parts=centres))["radius"]


def _fetched(run: Run, form: Form, centres: Table) -> pa.Table:
    check_room(run, "the core-set", centres.rows, form)
    rows = run.engine.fetch(run.engine.sql("output/all_rows", rows=centres))
    return taken(rows, np.lexsort([numpy_values(rows[key]) for key in ("place", "part")]))


def _centres_of_part(
    form: Form, plan: Plan, quiet: bool, part: pa.Table, threads: int | None = 1
) -> pa.Table:
    rows = np.argsort(numpy_values(part["vertex"]), kind="stable")

    def traverse(job: Job) -> clouds.Traversal:
        cloud = cloud_of(form, _matrix(job, form, part, rows))
        return cloud.farthest_first(
            job,
            plan.cap,
            [start_of(plan.seed, len(cloud))],
            min_distance=plan.min_distance,
            shrink=(plan.k if len(cloud) > plan.cap else 0, _FINE_ENOUGH),
        )

    order, distances, radius = compute(traverse, quiet, threads=threads)
    return _with_traversal(_few_taken(part, rows[order]), distances, radius)


def _matrix(job: Job, form: Form, part: pa.Table, rows: Ints) -> Floats:
    """The coordinates in the order of `rows`, by slices, so that a wide part is copied once."""
    places, points = np.empty_like(rows), np.empty((len(part), form.dimensions))
    places[rows] = np.arange(len(part))
    size = max(2048, _SLICE_VALUES // form.dimensions)

    def fill(start: int) -> None:
        points[places[start : start + size]] = form.matrix(part.slice(start, size))

    job.map(fill, range(0, len(part), size))
    return points


def _few_taken(rows: pa.Table, places: Ints) -> pa.Table:
    """As `taken`, but batch by batch: Arrow would first copy all the batches into one."""
    ascending, start, pieces = np.sort(places), 0, []
    for batch in rows.to_batches():
        low, high = np.searchsorted(ascending, [start, start + len(batch)])
        pieces.append(batch.take(arrow_values(ascending[low:high] - start)))
        start += len(batch)
    return taken(pa.Table.from_batches(pieces), np.searchsorted(ascending, places))


def _with_traversal(rows: pa.Table, distances: Floats, radius: float) -> pa.Table:
    count = len(distances)
    added = {"place": np.arange(count), "distance": distances, "radius": np.full(count, radius)}
    for name, values in added.items():
        rows = rows.append_column(name, arrow_values(values))
    return rows
