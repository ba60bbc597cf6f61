"""Takes farthest-first centres of each part, in rounds until few enough are left."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import no_rows, numpy_values
from ductda.geometry.space import Metric, Space
from ductda.io.formats.arrays import arrow_values
from ductda.io.metric_options import NORMS
from ductda.kernels.diversity import cloud as clouds
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.resources import Needs, Resources
from ductda.runtime.run import Run

_PART_ROWS, _PART_VALUES = 1 << 20, 1 << 23
# A part stops early once its radius is this share of the k-th centre's distance.
_FINE_ENOUGH = 1 / 16
_SLICE_VALUES = 1 << 18
_GOLDEN = (math.sqrt(5) - 1) / 2
ADVICE = "a smaller -k, --coreset-size or --part-size, or more --memory"


@dataclass(frozen=True)
class CentreSettings:
    """How many centres to take, and from how many rows at a time."""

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
    rounds: int = 1
    is_prefix: bool = False
    """Whether they begin the farthest-first order of all the points."""


def default_cap(k: int, of_sets: bool = False) -> int:
    """Among sets, further centres hardly shrink the radius, and each costs more than the last."""
    return max(256, min(8 * k, k + (256 if of_sets else 1024)))


def default_part_size(metric: Metric) -> int:
    return max(1, min(_PART_ROWS, _PART_VALUES // metric.dimensions))


def find_centres(run: Run, space: Space, settings: CentreSettings) -> Centres:
    engine, metric = run.engine, space.metric
    require_memory(run, "a part", min(space.count, settings.part_size), metric)
    points: Relation = space.table
    span, radius, rounds = settings.part_size, 0.0, 1
    while span < space.count:
        parts = parts_of(engine, points, metric, span)
        points, part_radius = _one_round(run, metric, settings, parts)
        radius += part_radius
        if points.rows <= settings.most:
            return Centres(_fetched(run, metric, points), radius, span, rounds)
        span, rounds = span * max(2, settings.part_size // settings.cap), rounds + 1
    whole = engine.fetch(parts_of(engine, points, metric, span))
    rows = _centres_of_part(metric, settings, run.resources.detached, whole)
    return Centres(rows, radius + rows["radius"][0].as_py(), span, rounds, rounds == 1)


def centres_of_groups(run: Run, space: Space, settings: CentreSettings) -> Centres:
    """As `find_centres`, with each group as a part."""
    groups = parts_of(run.engine, space.table, space.metric, None)
    table, radius = _one_round(run, space.metric, settings, groups)
    return Centres(_fetched(run, space.metric, table), radius, space.count)


def parts_of(engine: Engine, points: Relation, metric: Metric, span: int | None) -> Query:
    return engine.sql("diversity/1_parts", points=points, metric=metric, span=span)


def cloud_of(metric: Metric, points: Floats) -> clouds.Cloud:
    if metric.name in NORMS or metric.of_sets:
        return clouds.flat(points, metric.name, metric.periods)
    return clouds.on_sphere(points, "cosine" if metric.name == "cosine" else "arc", metric.radius)


def cloud_of_rows(metric: Metric, *tables: pa.Table) -> clouds.Cloud:
    """The points of the tables, one table after another."""
    points = [metric.matrix(rows) for rows in tables if len(rows)]
    return cloud_of(metric, points[0] if len(points) == 1 else np.vstack(points))


def start_of(seed: int, count: int) -> int:
    """Seed 0 starts at the first point; the next ones spread evenly over the rest."""
    return int(seed % 2**32 * _GOLDEN % 1 * count)


def require_memory(run: Run, what: str, points: int, metric: Metric) -> None:
    needs = Needs(kernel=_bytes_needed(points, metric))
    run.resources.require(needs, f"{what} has {points:,} points", ADVICE)


def take_rows(rows: pa.Table, places: Ints) -> pa.Table:
    return rows.take(arrow_values(places))


def find_rows(rows: pa.Table, column: str, wanted: Ints) -> pa.Table:
    """For each wanted value in turn, the one row that has it in the column."""
    values = numpy_values(rows[column])
    order = np.argsort(values, kind="stable")
    return take_rows(rows, order[np.searchsorted(values, wanted, sorter=order)])


def by_vertex(rows: pa.Table) -> pa.Table:
    vertices = numpy_values(rows["vertex"])
    if np.all(vertices[:-1] <= vertices[1:]):
        return rows
    return take_rows(rows, np.argsort(vertices, kind="stable"))


def _bytes_needed(points: int, metric: Metric) -> int:
    """For the rows, their matrix, its copy in a tree, and the kernel's own arrays."""
    return points * 8 * (3 * metric.dimensions + 6)


def _one_round(
    run: Run, metric: Metric, settings: CentreSettings, parted: Query
) -> tuple[Table, float]:
    engine = run.engine
    schema = with_traversal(no_rows(engine.schema(parted)), np.zeros(0), 0.0).schema
    with run.resources.beside_queries(_bytes_needed(settings.part_size, metric)) as resources:
        traverse = partial(_centres_of_part, metric, settings, replace(resources, threads=1))
        centres = engine.map_parts("centres", parted, "part", traverse, schema)
    return centres, engine.row(engine.sql("diversity/2_radius", parts=centres))["radius"]


def _fetched(run: Run, metric: Metric, centres: Table) -> pa.Table:
    require_memory(run, "the core-set", centres.rows, metric)
    rows = run.engine.fetch(run.engine.sql("output/all_rows", rows=centres))
    return take_rows(rows, np.lexsort([numpy_values(rows[key]) for key in ("place", "part")]))


def _centres_of_part(
    metric: Metric, settings: CentreSettings, resources: Resources, part: pa.Table
) -> pa.Table:
    rows = np.argsort(numpy_values(part["vertex"]), kind="stable")

    def traverse(job: Job) -> clouds.Traversal:
        cloud = cloud_of(metric, _matrix(job, metric, part, rows))
        first = [start_of(settings.seed, len(cloud))]
        shrink = settings.k if len(cloud) > settings.cap else 0, _FINE_ENOUGH
        return cloud.farthest_first(
            job, settings.cap, first, min_distance=settings.min_distance, shrink=shrink
        )

    order, distances, radius = resources.compute(traverse, ADVICE)
    return with_traversal(_take_few_rows(part, rows[order]), distances, radius)


def _matrix(job: Job, metric: Metric, part: pa.Table, rows: Ints) -> Floats:
    """The coordinates in the order of `rows`, by slices, so that a wide part is copied once."""
    places, points = np.empty_like(rows), np.empty((len(part), metric.dimensions))
    places[rows] = np.arange(len(part))
    size = max(2048, _SLICE_VALUES // metric.dimensions)

    def fill(start: int) -> None:
        points[places[start : start + size]] = metric.matrix(part.slice(start, size))

    job.map(fill, range(0, len(part), size))
    return points


def _take_few_rows(rows: pa.Table, places: Ints) -> pa.Table:
    """As `take_rows`, but batch by batch: Arrow would first copy all the batches into one."""
    ascending, start, pieces = np.sort(places), 0, []
    for batch in rows.to_batches():
        low, high = np.searchsorted(ascending, [start, start + len(batch)])
        pieces.append(batch.take(arrow_values(ascending[low:high] - start)))
        start += len(batch)
    return take_rows(pa.Table.from_batches(pieces), np.searchsorted(ascending, places))


def with_traversal(rows: pa.Table, distances: Floats, radius: float) -> pa.Table:
    """Adds the columns place, distance and radius to rows that are in farthest-first order."""
    count = len(distances)
    added = {"place": np.arange(count), "distance": distances, "radius": np.full(count, radius)}
    for name, values in added.items():
        rows = rows.append_column(name, arrow_values(values))
    return rows
