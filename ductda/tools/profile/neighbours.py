"""The exact nearest neighbours of a seeded sample of the points."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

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
    run: Run, space: Space, wanted: int, sample: int | None = None, seed: int = 0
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
    shape = {"metric": metric, "grouped": grouped, "part_bits": part_bits}
    distinct = engine.sql("profile/nearest_1_places", points=space.table, **shape)
    places = engine.store("places", distinct)
    rows = engine.fetch(engine.sql("output/all_rows", rows=queries))
    propose = partial(_propose, metric, rows, wanted + 1, run.resources.detached)
    schema = pa.schema(_PROPOSALS | (SUMS if metric.listed else {}))
    proposals = engine.map_parts("proposals", places, "part", propose, schema)
    tables = {"proposals": proposals, "places": places, "queries": queries}
    query = engine.sql("profile/nearest_2_distances", metric=metric, wanted=wanted + 1, **tables)
    order = [(name, "ascending") for name in ("origin", "distance", "vertex")]
    found = engine.fetch(query).sort_by(order)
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
    from ductda.kernels.nearest import nearest

    points, origins, groups = metric.matrix(part), metric.matrix(queries), part["group_number"]
    origin_groups = np.zeros(len(queries), np.int32)
    if "group_number" in queries.column_names:
        origin_groups = queries["group_number"].to_numpy()
    periods = np.array(metric.periods or [math.inf] * metric.dimensions)
    # Haversine, cosine and angular distances grow with the Euclidean one between unit vectors.
    norm: dict[str, Any] = {"norm": metric.name, "periods": periods, "extreme": metric.extreme}

    def work(job: Job) -> pa.Table:
        query, point, key = nearest(
            job, points, groups.to_numpy(), origins, origin_groups, wanted=wanted, **norm
        )
        ends = {"origin": queries["vertex"].take(query), "vertex": part["vertex"].take(point)}
        sums = metric.sums(job, origins, points, np.stack([query, point])) if metric.listed else {}
        return pa.table(ends | {"key": key} | sums)

    return resources.compute(work)
