"""The exact nearest neighbours of a seeded sample of the points."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.errors import LimitError
from ductda.geometry.space import SUMS, Metric, Space
from ductda.kernels.job import Floats, Job
from ductda.runtime.resources import Resources
from ductda.runtime.run import Run

MOST_SAMPLED = 20_000
# By default the sample holds about this many coordinates, within these numbers of points.
_SAMPLED_VALUES, _LEAST_DEFAULT, _MOST_DEFAULT = 100_000, 100, 1000
# A part holds at most two to this power of coordinates, so that it stays in the cache.
_PART_BITS = 19
_PROPOSALS = {"origin": pa.int32(), "vertex": pa.int32(), "key": pa.float64()}


@dataclass(frozen=True)
class Neighbours:
    sampled: int
    duplicates: int
    """Of all the points, those that repeat an earlier one in their group."""
    nearest: Floats
    """For each sampled point that is not alone in its group; 0 if it has a copy."""
    distances: list[Floats]
    """For each distinct sampled point: to the nearest other distinct points, if any, ascending."""


def sample_neighbours(
    run: Run,
    resources: Resources,
    space: Space,
    wanted: int,
    sample: int | None = None,
    seed: int = 0,
) -> Neighbours:
    """A kernel proposes the `wanted` nearest in each part, and SQL measures the best of them.

    `space` must be a whole input, not a subset.
    """
    engine, metric, grouped = run.engine, space.metric, len(space.keys) > 1
    usual = min(max(_SAMPLED_VALUES // metric.dimensions, _LEAST_DEFAULT), _MOST_DEFAULT)
    size = min(sample or usual, space.count)
    if size > MOST_SAMPLED:
        raise LimitError(f"a sample of {size:,} points is too large; the most is {MOST_SAMPLED:,}")
    drawn = np.random.default_rng(seed).choice(space.count, size, replace=False)
    chosen = engine.upload("chosen", pa.table({"vertex": pa.array(drawn, pa.int32())}))
    queries = space.subset(engine, chosen).table
    part_bits = max(8, _PART_BITS - (metric.dimensions - 1).bit_length())
    places = engine.store(
        "places",
        engine.sql(
            "profile/nearest_1_places",
            points=space.table,
            metric=metric,
            grouped=grouped,
            part_bits=part_bits,
        ),
    )
    rows = engine.fetch(engine.sql("output/all_rows", rows=queries))
    propose = partial(_propose, metric, rows, wanted + 1, resources)
    schema = pa.schema(_PROPOSALS | (SUMS if metric.listed else {}))
    proposals = engine.map_parts("proposals", places, "part", propose, schema)
    found = engine.fetch(
        engine.sql(
            "profile/nearest_2_distances",
            proposals=proposals,
            places=places,
            queries=queries,
            metric=metric,
            wanted=wanted + 1,
        )
    ).sort_by([(name, "ascending") for name in ("origin", "distance", "vertex")])
    engine.drop(places)
    engine.drop(proposals)

    origin, vertex, copies, distance = (column.to_numpy() for column in found.columns)
    starts = np.unique(origin, return_index=True)[1]
    # The first of each point's rows is its own place.
    others = [measured[1:] for measured in np.split(distance, starts[1:])]
    nearest = [
        0.0 if repeats > 1 else measured[0]
        for repeats, measured in zip(copies[starts], others, strict=True)
        if repeats > 1 or measured.size
    ]
    by_place = dict(zip(vertex[starts].tolist(), others, strict=True))
    distances = [measured for measured in by_place.values() if measured.size]
    return Neighbours(size, space.count - places.rows, np.array(nearest), distances)


def _propose(
    metric: Metric, queries: pa.Table, wanted: int, resources: Resources, part: pa.Table
) -> pa.Table:
    return resources.compute(partial(_nearest_in_part, metric, queries, wanted, part))


def _nearest_in_part(
    metric: Metric, queries: pa.Table, wanted: int, part: pa.Table, job: Job
) -> pa.Table:
    from ductda.kernels.nearest import nearest

    grouped = "group_number" in queries.column_names
    points, origins = metric.matrix(part), metric.matrix(queries)
    # Haversine, cosine and angular distances grow with the Euclidean one between unit vectors.
    query, point, key = nearest(
        job,
        points,
        part["group_number"].to_numpy(),
        origins,
        queries["group_number"].to_numpy() if grouped else np.zeros(queries.num_rows, np.int32),
        wanted=wanted,
        norm=metric.name,
        periods=np.array(metric.periods or [math.inf] * metric.dimensions),
        extreme=metric.extreme,
    )
    origin = queries["vertex"].take(query)
    sums = metric.sums(job, origins, points, np.stack([query, point])) if metric.listed else {}
    return pa.table({"origin": origin, "vertex": part["vertex"].take(point), "key": key} | sums)
