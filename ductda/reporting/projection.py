"""The axes along which a page can draw its points."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine
from ductda.geometry.centres import cloud_of
from ductda.geometry.distances import Distances
from ductda.geometry.space import Metric, Space
from ductda.io.points import MOST_UNLISTED
from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.job import Floats
from ductda.kernels.principal import principal_axes
from ductda.reporting.page.content import MOST_NAMES, Axis
from ductda.runtime.resources import Resources

_DRAWN_AT_ONCE = 3
_PRINCIPAL_AXES = 6
_PIVOTS = 100


def axes_of(
    engine: Engine, rows: Space | Distances, points: pa.Table, summary: dict[str, Any]
) -> list[Axis]:
    """`points` has the column vertex, ascending."""
    if isinstance(rows, Distances):
        return _unnamed(_principal(_from_distances(engine, rows, points)))
    chosen, names = engine.upload("chosen", points.select(["vertex"])), rows.column_names

    def coordinates(space: Space) -> Floats:
        subset = engine.fetch(engine.sql("space/subset", points=space.table, chosen=chosen))
        return space.metric.matrix(subset.sort_by("vertex"))

    if rows.metric.of_sets:
        return _unnamed(_principal(_from_sets(cloud_of(rows.metric, coordinates(rows)))))
    as_read = Metric("euclidean", len(names), listed=len(names) > MOST_UNLISTED)
    given = coordinates(replace(rows, table=rows.vertices.table, metric=as_read))
    is_rescaled = "evened" in summary or "standardized" in summary
    units = _spreads(given) if is_rescaled else np.ones(len(names))
    periods = rows.metric.periods or [math.inf] * len(names)
    columns = [
        Axis(name, given[:, at].copy(), True, float(units[at]), periods[at])
        for at, name in enumerate(names[:MOST_NAMES])
    ]
    # A mixture of periodic columns would have no period, and so would tear loops apart.
    if len(names) <= _DRAWN_AT_ONCE or rows.metric.periods:
        return columns
    return _principal(given / units if "evened" in summary else coordinates(rows)) + columns


def _spreads(coordinates: Floats) -> Floats:
    """Of each column, without its few wild values."""
    low, high = np.quantile(coordinates, [0.05, 0.95], axis=0)
    spreads = np.where(high > low, high - low, np.ptp(coordinates, axis=0))
    return np.where(spreads > 0, spreads, 1.0)


def _from_distances(engine: Engine, rows: Distances, points: pa.Table) -> Floats:
    """Pivot scaling: squared distances to a few points, less their mean, are linear in position."""
    count = rows.vertices.count
    step = math.ceil(count / _PIVOTS)
    found = engine.fetch(engine.sql("report/6_to_pivots", distances=rows.edges, step=step))
    vertex, pivot, distance = (column.to_numpy() for column in found.columns)
    squares = np.zeros((count, math.ceil(count / step)))
    squares[vertex, pivot // step] = (distance / (distance.max(initial=0) or 1)) ** 2
    centred = squares - squares.mean(axis=1, keepdims=True)
    return np.asarray(centred[points["vertex"].to_numpy()])


def _from_sets(sets: Cloud) -> Floats:
    """As `_from_distances`."""
    every = np.arange(len(sets))
    pivots = every[:: math.ceil(len(sets) / _PIVOTS)].copy()
    squares = Resources().compute(lambda job: sets.between(job, every, pivots)) ** 2
    return np.asarray(squares - squares.mean(axis=1, keepdims=True))


def _unnamed(axes: list[Axis]) -> list[Axis]:
    """Without their shares, which mean little for pivots."""
    return [replace(axis, name=f"axis {at}") for at, axis in enumerate(axes, start=1)]


def _principal(coordinates: Floats) -> list[Axis]:
    size = np.abs(coordinates).max() or 1.0  # Keeps the squares in range.
    centred = coordinates / size - (coordinates / size).mean(axis=0)
    projected = centred @ principal_axes(centred, _PRINCIPAL_AXES).T
    shares = (projected**2).sum(axis=0) / ((centred**2).sum() or 1.0)
    return [
        Axis(f"axis {at + 1} ({share:.0%})", projected[:, at] * size, False)
        for at, share in enumerate(shares)
    ]
