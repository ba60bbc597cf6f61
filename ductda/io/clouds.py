"""A list or dict of point clouds, or a 3-D array, as one table with a group column."""

import json
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.errors import InputError
from ductda.io.formats.arrays import arrow_values
from ductda.io.formats.tables import is_a

CLOUD = "cloud"
_EMPTY_KEY = b"ductda.empty_clouds"

Name = int | str


def are_clouds(data: Any) -> bool:
    if isinstance(data, np.ndarray) and data.dtype != object:
        return data.ndim == 3 and len(data) > 0
    if isinstance(data, Mapping):  # With lists as its values, it is a table of list columns.
        held = [cloud for cloud in data.values() if not _is_blank(cloud)]
        return bool(held) and all(len(getattr(cloud, "shape", ())) == 2 for cloud in held)
    is_list = isinstance(data, list | tuple) or is_a(data, "pandas", "Series")
    if not (is_list or (isinstance(data, np.ndarray) and data.ndim == 1)):
        return False
    try:
        return np.ndim(next((cloud for cloud in data if not _is_blank(cloud)), 0)) == 2
    except ValueError:
        return False


def is_empty(cloud: Any) -> bool:
    return _is_blank(cloud) or getattr(cloud, "shape", ())[:1] == (0,)


def _is_blank(cloud: Any) -> bool:
    """Empty, with nothing to show that it would hold points."""
    return not cloud if isinstance(cloud, list | tuple) else getattr(cloud, "shape", ()) == (0,)


def with_clouds_as_table(given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a command that takes `by`, where many clouds have become one table."""
    takes_points = "by" in given and given.get("kind") in (None, "points")
    if not (takes_points and are_clouds(given.get("data"))):
        return dict(given)
    if given["by"] not in (None, CLOUD):
        raise InputError(
            f"many clouds are grouped by their position or key, as {CLOUD}; leave out --by"
        )
    named = _by_name(given["data"])
    clouds = {name: cloud for name, cloud in named.items() if not is_empty(cloud)}
    if not clouds:
        raise InputError("every cloud is empty; give at least one point")
    defaults: dict[str, Any] = {"id": "id"}
    if all(map(_has_names, clouds.values())):
        table = _stacked_frames(clouds)
    else:
        table = _stacked_arrays(clouds)
        # Unless told, the reader might take a coordinate of whole numbers for a key.
        defaults["columns"] = table.column_names[:-1]
    places = np.repeat(np.arange(len(clouds)), list(map(len, clouds.values())))
    table = table.append_column(CLOUD, pa.array(list(clouds)).take(arrow_values(places)))
    empty = json.dumps([name for name in named if name not in clouds])
    table = table.replace_schema_metadata({_EMPTY_KEY: empty})
    chosen = {name: value for name, value in defaults.items() if given.get(name, "") is None}
    return {**given, **chosen, "data": table, "by": CLOUD}


def empty_clouds(data: Any) -> list[Name]:
    """Those that left no row in a table that `with_clouds_as_table` made."""
    metadata = (data.schema.metadata or {}) if isinstance(data, pa.Table) else {}
    return list(json.loads(metadata.get(_EMPTY_KEY, "[]")))


def _by_name(clouds: Any) -> dict[Name, Any]:
    if not isinstance(clouds, Mapping):
        return dict(enumerate(clouds))
    if all(isinstance(key, Integral) and abs(int(key)) < 2**63 for key in clouds):
        return {int(key): cloud for key, cloud in clouds.items()}
    if all(isinstance(key, str) for key in clouds):
        return {str(key): cloud for key, cloud in clouds.items()}
    raise InputError("the keys of a dict of clouds name its groups; make all text, or all integers")


def _stacked_arrays(clouds: Mapping[Name, Any]) -> pa.Table:
    """Columns: x1, x2, ..., id (the row's position in its cloud, from 0)."""
    arrays = [_points(name, cloud) for name, cloud in clouds.items()]
    for name, points in zip(clouds, arrays, strict=True):
        if points.shape[1] != arrays[0].shape[1]:
            raise InputError(
                f"{_called(name)} has {points.shape[1]} coordinates, and cloud "
                f"{next(iter(clouds))!r} has {arrays[0].shape[1]}; give every point the same number"
            )
    columns = {f"x{at}": values for at, values in enumerate(np.concatenate(arrays).T, start=1)}
    columns["id"] = np.concatenate([np.arange(len(points)) for points in arrays])
    return pa.table({name: arrow_values(values) for name, values in columns.items()})


def _called(name: Name) -> str:
    return f"cloud {name!r}" if isinstance(name, str) else f"cloud {name} (from 0)"


def _has_names(cloud: Any) -> bool:
    names = getattr(cloud, "column_names", getattr(cloud, "columns", [0]))
    return all(isinstance(name, str) for name in names)


def _stacked_frames(frames: Mapping[Name, Any]) -> pa.Table:
    """The columns keep their names, so that a key or a label is no coordinate, as in one frame."""
    tables = []
    try:
        for key, frame in frames.items():
            is_pandas = is_a(frame, "pandas", "DataFrame")
            table = pa.table(frame.reset_index(drop=True) if is_pandas else frame)
            names = [name.lower() for name in table.column_names]
            table = table.select([at for at, name in enumerate(names) if name != CLOUD])
            if "id" not in names:
                table = table.append_column("id", arrow_values(np.arange(len(table))))
            tables.append(table)
            if set(tables[-1].column_names) != set(tables[0].column_names):
                raise InputError(
                    f"{_called(key)} has other columns than cloud {next(iter(frames))!r}; "
                    "name them alike"
                )
        return pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"the clouds: {error}; give each column one type") from None


def _points(key: Name, cloud: Any) -> np.ndarray:
    name = _called(key)
    try:
        points = (
            np.ma.filled(cloud.astype(float), np.nan) if np.ma.isMA(cloud) else np.asarray(cloud)
        )
        points = points.astype(float) if points.dtype.kind in "bO" else points
    except (TypeError, ValueError):
        raise InputError(f"{name} is not an array of numbers; give one row per point") from None
    if points.ndim != 2 or not points.size:
        raise InputError(f"{name} has the shape {points.shape}; give it one row for each point")
    if points.dtype.kind not in "iuf":
        raise InputError(f"{name} holds {points.dtype} values; convert them to real numbers")
    if not (is_finite := np.isfinite(points).all(axis=1)).all():
        raise InputError(
            f"{name}, row {is_finite.argmin()}: a coordinate is missing or infinite; "
            "correct it, or leave the row out"
        )
    return points
