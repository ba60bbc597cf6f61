"""`farthest_first` for the user's own SQL."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.functions import SqlFunction
from ductda.errors import InputError
from ductda.geometry.centres import cloud_of
from ductda.geometry.space import Metric
from ductda.io.formats.arrays import arrow_values
from ductda.io.metric_options import METRIC, NORMS, MetricOptions
from ductda.io.packing import as_lists
from ductda.io.sets import Sets
from ductda.kernels.job import Floats
from ductda.options import Count
from ductda.runtime.resources import Resources

_RESULT = pa.list_(pa.struct({"position": pa.int64(), "distance": pa.float64()}))


def _farthest_first(clouds: Any, counts: Any, metrics: Any, periods: Any) -> pa.Array:
    settings = (column.to_pylist() for column in (counts, metrics, periods))
    return pa.array([_order(*row) for row in zip(clouds, *settings, strict=True)], _RESULT)


def _order(
    cloud: pa.ListScalar, k: int, metric: str, period: list[float] | None
) -> list[tuple[int, float]]:
    k, metric = Count(least=1).check("k", k), METRIC.check("metric", metric)
    sides = MetricOptions(metric=metric, period=period).periods
    if not cloud.is_valid or not len(cloud):
        return []
    lengths = cloud.values.value_lengths().fill_null(0).to_numpy()
    values = cloud.values.flatten().to_numpy(zero_copy_only=False)
    if not lengths[0] or np.any(lengths != lengths[0]) or not np.isfinite(values).all():
        raise InputError("farthest_first needs points as equally long lists of finite numbers")
    points = _placed(values.reshape(len(lengths), -1), metric)
    width = points.shape[1]
    if len(sides) not in (0, 1, width):
        raise InputError(f"farthest_first needs one period, or {width}; got {len(sides)}")
    periods = tuple(sides * width if len(sides) == 1 else sides)
    measured = cloud_of(
        Metric(metric.replace("correlation", "cosine"), width, periods=periods), points
    )
    order, distances, _ = Resources().compute(lambda job: measured.farthest_first(job, k))
    return list(zip((order + 1).tolist(), distances.tolist(), strict=True))


def _placed(points: Floats, metric: str) -> Floats:
    """The coordinates that the metric reads: for some, a unit vector."""
    if metric in NORMS:
        return points
    if metric == "haversine":
        if points.shape[1] != 2 or np.abs(points[:, 0]).max() > 90:
            raise InputError("haversine needs points that are [latitude, longitude] in degrees")
        latitude, longitude = (points * (math.pi / 180)).T
        ring = np.cos(latitude)
        return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], 1)
    if metric == "jaccard":
        flags = as_lists(arrow_values(points.ravel()), points.shape[1])
        packed = (sets := Sets("list", points.shape[1])).pack(pa.table({"cells": flags}))
        if any(packed["is_faulty"].to_pylist()):
            raise InputError("for jaccard, farthest_first needs lists of flags, each 0 or 1")
        return Metric(metric, sets.dimensions, listed=True).matrix(packed)
    if metric == "correlation":
        points = points / 2 - points[:, :1] / 2
        if not points.any(axis=1).all():
            raise InputError("a point whose values are all equal has no correlation; leave it out")
        points = points / np.abs(points).max(axis=1, keepdims=True)
        points = points - points.mean(axis=1, keepdims=True)
    largest = np.abs(points).max(axis=1, keepdims=True)
    if not largest.all():
        raise InputError(f"a zero vector has no direction, so no {metric} distance; leave it out")
    scaled = points / largest
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True))


FARTHEST_FIRST = SqlFunction(
    "ductda_farthest_first",
    _farthest_first,
    ["DOUBLE[][]", "BIGINT", "VARCHAR", "DOUBLE[]"],
    "STRUCT(position BIGINT, distance DOUBLE)[]",
    ["diversity/farthest_first"],
    takes_nulls=True,
)
