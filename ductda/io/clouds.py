"""A list of point clouds, or a 3-D array, as one table with a group column."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.errors import InputError
from ductda.io.formats.arrays import arrow_values
from ductda.io.formats.tables import is_a

CLOUD = "cloud"


def are_clouds(data: Any) -> bool:
    if isinstance(data, np.ndarray) and data.dtype != object:
        return data.ndim == 3 and len(data) > 0
    is_list = isinstance(data, list | tuple) or is_a(data, "pandas", "Series")
    if not (is_list or (isinstance(data, np.ndarray) and data.ndim == 1)):
        return False
    try:
        return np.ndim(next(iter(data), 0)) == 2
    except ValueError:
        return False


def with_clouds_as_table(given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a command that takes `by`, where many clouds have become one table."""
    takes_points = "by" in given and given.get("kind") in (None, "points")
    if not (takes_points and are_clouds(given.get("data"))):
        return dict(given)
    if given["by"] not in (None, CLOUD):
        raise InputError(f"many clouds are grouped by their position, as {CLOUD}; leave out --by")
    defaults: dict[str, Any] = {"id": "id"}
    if all(map(_has_names, given["data"])):
        table = _stacked_frames(given["data"])
    else:
        table = cloud_table(given["data"])
        # Unless told, the reader might take a coordinate of whole numbers for a key.
        defaults["columns"] = table.column_names[:-2]
    chosen = {name: value for name, value in defaults.items() if given.get(name, "") is None}
    return {**given, **chosen, "data": table, "by": CLOUD}


def cloud_table(clouds: Any) -> pa.Table:
    """Columns: x1, x2, ..., id (the row's position in its cloud) and cloud, both from 0."""
    arrays = [_points(number, cloud) for number, cloud in enumerate(clouds)]
    for number, points in enumerate(arrays):
        if points.shape[1] != arrays[0].shape[1]:
            raise InputError(
                f"cloud {number} (from 0) has {points.shape[1]} coordinates, and cloud 0 has "
                f"{arrays[0].shape[1]}; give every point the same number"
            )
    sizes = list(map(len, arrays))
    columns = {f"x{at}": values for at, values in enumerate(np.concatenate(arrays).T, start=1)}
    columns["id"] = np.concatenate(list(map(np.arange, sizes)))
    columns[CLOUD] = np.repeat(np.arange(len(sizes)), sizes)
    return pa.table({name: arrow_values(values) for name, values in columns.items()})


def _has_names(cloud: Any) -> bool:
    names = getattr(cloud, "column_names", getattr(cloud, "columns", [0]))
    return all(isinstance(name, str) for name in names)


def _stacked_frames(frames: Any) -> pa.Table:
    """The columns keep their names, so that a key or a label is no coordinate, as in one frame."""
    tables = []
    try:
        for number, frame in enumerate(frames):
            is_pandas = is_a(frame, "pandas", "DataFrame")
            table = pa.table(frame.reset_index(drop=True) if is_pandas else frame)
            if not len(table):
                raise InputError(f"cloud {number} (from 0) has no rows; give it one or more points")
            names = [name.lower() for name in table.column_names]
            table = table.select([at for at, name in enumerate(names) if name != CLOUD])
            if "id" not in names:
                table = table.append_column("id", arrow_values(np.arange(len(table))))
            tables.append(table.append_column(CLOUD, arrow_values(np.full(len(table), number))))
            if set(tables[-1].column_names) != set(tables[0].column_names):
                raise InputError(
                    f"cloud {number} (from 0) has other columns than cloud 0; name them alike"
                )
        return pa.concat_tables(tables, promote_options="permissive").replace_schema_metadata()
    except pa.ArrowException as error:
        raise InputError(f"the clouds: {error}; give each column one type") from None


def _points(number: int, cloud: Any) -> np.ndarray:
    name = f"cloud {number} (from 0)"
    try:
        points = (
            np.ma.filled(cloud.astype(float), np.nan) if np.ma.isMA(cloud) else np.asarray(cloud)
        )
        points = points.astype(float) if points.dtype.kind in "bO" else points
    except (TypeError, ValueError):
        raise InputError(f"{name} is not an array of numbers; give one row per point") from None
    if points.ndim != 2 or not points.size:
        raise InputError(f"{name} has the shape {points.shape}; give it one or more rows of points")
    if points.dtype.kind not in "iuf":
        raise InputError(f"{name} holds {points.dtype} values; convert them to real numbers")
    if not (is_finite := np.isfinite(points).all(axis=1)).all():
        raise InputError(
            f"{name}, row {is_finite.argmin()}: a coordinate is missing or infinite; "
            "correct it, or leave the row out"
        )
    return points
