"""A few coordinates for each drawn point, of which the page shows two at a time."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine
from ductda.kernels.job import Floats
from ductda.kernels.principal import principal_axes
from ductda.reporting.cloud import Cloud
from ductda.reporting.page.content import Projection

_MOST_OWN_AXES = 3
_MOST_AXES = 6
_PIVOTS = 100


def project(engine: Engine, cloud: Cloud, points: pa.Table, summary: dict[str, Any]) -> Projection:
    """`points` has the column vertex, ascending, and the first coordinates as they were given."""
    if cloud.space is None:
        return _principal(_from_distances(engine, cloud, points), "distances")
    names, metric = summary["columns"], cloud.space.metric
    if len(names) > _MOST_OWN_AXES:
        chosen = engine.upload("chosen", points.select(["vertex"]))
        rows = engine.fetch(engine.sql("space/subset", points=cloud.space.table, chosen=chosen))
        return _principal(metric.matrix(rows.sort_by("vertex")), "principal")
    given = np.column_stack([points[f"x{at}"].to_numpy() for at in range(1, len(names) + 1)])
    if metric.name == "haversine":
        narrowing = max(math.cos(math.radians(given[:, 0].mean())), 0.1)
        return Projection(given[:, ::-1], names[::-1], "own", [360.0, math.inf], narrowing)
    periods = list(metric.periods or [math.inf] * len(names))
    return Projection(given, names, "own", periods, None if "standardized" in summary else 1.0)


def _from_distances(engine: Engine, cloud: Cloud, points: pa.Table) -> Floats:
    """Pivot scaling: squared distances to a few points, less their mean, are linear in position."""
    count = cloud.vertices.count
    step = math.ceil(count / _PIVOTS)
    rows = engine.fetch(engine.sql("report/6_to_pivots", distances=cloud.distances, step=step))
    vertex, pivot, distance = (column.to_numpy() for column in rows.columns)
    squares = np.zeros((count, math.ceil(count / step)))
    squares[vertex, pivot // step] = (distance / (distance.max(initial=0) or 1)) ** 2
    centred = squares - squares.mean(axis=1, keepdims=True)
    return np.asarray(centred[points["vertex"].to_numpy()])


def _principal(coordinates: Floats, source: str) -> Projection:
    size = np.abs(coordinates).max() or 1.0  # Keeps the squares in range.
    centred = coordinates / size - (coordinates / size).mean(axis=0)
    projected = centred @ principal_axes(centred, _MOST_AXES).T
    total = (centred**2).sum() or 1.0
    names = [
        f"axis {at} ({share:.0%} of the spread)" if source == "principal" else f"axis {at}"
        for at, share in enumerate((projected**2).sum(axis=0) / total, start=1)
    ]
    return Projection(projected * size, names, source, [math.inf] * len(names))
