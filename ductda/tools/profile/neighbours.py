"""The exact nearest neighbours of a seeded sample of the points."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from ductda.errors import LimitError
from ductda.geometry.search.nearest import distinct_points, find_neighbours
from ductda.geometry.space import Space
from ductda.kernels.job import Floats
from ductda.runtime.run import Run

MOST_SAMPLED = 20_000
# By default the sample holds about this many coordinates, within these numbers of points.
_SAMPLED_VALUES, _LEAST_DEFAULT, _MOST_DEFAULT = 100_000, 100, 1000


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
    """`space` must be a whole input, not a subset."""
    engine = run.engine
    usual = min(max(_SAMPLED_VALUES // space.metric.dimensions, _LEAST_DEFAULT), _MOST_DEFAULT)
    size = min(sample or usual, space.count)
    if size > MOST_SAMPLED:
        raise LimitError(f"a sample of {size:,} points is too large; the most is {MOST_SAMPLED:,}")
    drawn = np.random.default_rng(seed).choice(space.count, size, replace=False)
    chosen = engine.upload("chosen", pa.table({"vertex": pa.array(drawn, pa.int32())}))
    with run.phase("neighbours"):
        queries, places = space.subset(engine, chosen), distinct_points(engine, space)
    searched = replace(space, table=places, count=places.rows)
    nearest_places = find_neighbours(run, searched, wanted + 1, queries)
    found = engine.fetch(engine.sql("profile/nearest", found=nearest_places, places=places))
    engine.drop(places)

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
