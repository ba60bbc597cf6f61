"""From the user's data to a checked series, image or volume."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ductda.engine.base import Engine
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.io.files import Files, format_of, open_bytes, parsing
from ductda.io.formats.arrays import load_npz, npy_loader
from ductda.io.opening import IMAGE_ENDINGS, open_files, open_source
from ductda.io.options import InputOptions
from ductda.io.packing import packed_if_wide
from ductda.io.points import no_rows, select_points, stored_columns
from ductda.io.precision import check_array_digits, check_digits, check_listed_integers
from ductda.io.roles import assign_roles
from ductda.io.source import ROW, Pick, Source, listed

CheckShape = Callable[[tuple[int, ...]], None]


@dataclass(frozen=True)
class Grid:
    name: str
    values: NDArray[Any]
    """Real numbers, none of them NaN, on one to three axes."""


def read_grid(engine: Engine, data: Any, options: InputOptions, check_fit: CheckShape) -> Grid:
    """`check_fit` may refuse a shape before so many values are loaded."""
    is_path = isinstance(data, str | os.PathLike)
    if is_path and format_of(Path(data)) in ("npy", "npz", *IMAGE_ENDINGS.split()):
        options.refuse_unless_points("grid")
        with ExitStack() as opened:
            files = open_files(engine, data, options, opened, IMAGE_ENDINGS)
            name, values = files.name, _from_files(files, check_fit)
    elif isinstance(data, list | tuple) or hasattr(data, "__array_interface__"):
        options.refuse_unless_points("grid")
        name, values = "the array", _from_memory(data)
    else:
        options.refuse_unless_points("grid", ["columns"])
        with open_source(engine, data, options) as source:
            name, values = source.name, _from_table(packed_if_wide(source), options, check_fit)
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name} holds {values.dtype} values; convert them to real numbers")
    if not (1 <= values.ndim <= 3 and values.size):
        raise InputError(f"{name} has the shape {values.shape}; a grid has values on 1 to 3 axes")
    check_fit(values.shape)
    if np.ma.is_masked(values) or np.isnan(values.min()):
        missing = np.ma.filled(np.isnan(values), True)
        place = [int(index) for index in np.unravel_index(missing.argmax(), values.shape)]
        raise InputError(
            f"{name} has no number at {place} (from 0); fill it in, or write inf for a cell "
            "that never enters (-inf with --superlevel)"
        )
    check_array_digits(name, np.asarray(values))
    return Grid(name, np.asarray(values))


def _from_memory(data: Any) -> NDArray[Any]:
    if hasattr(data, "getbands"):
        return _brightness(data)
    try:
        array: NDArray[Any] = np.asanyarray(data)
    except ValueError:
        raise InputError("the rows of the array differ in length; make them alike") from None
    if isinstance(data, list | tuple) and array.dtype.kind == "f":
        check_listed_integers(data, np.where(np.isfinite(array), array, 0))
    return array


def _from_files(files: Files, check_fit: CheckShape) -> NDArray[Any]:
    """Several files, or the pages of one, are the layers of a grid with one more axis."""
    from PIL import Image, ImageSequence

    layers: list[NDArray[Any]] = []

    def admit(path: Path, shape: tuple[int, ...]) -> None:
        if layers and shape != layers[0].shape:
            raise InputError(
                f"{path} has the shape {shape} after layers of {layers[0].shape}; make them alike"
            )
        if len(shape) + bool(layers) <= 3:
            check_fit((len(layers) + 1, *shape))

    for path in files.paths:
        if format_of(path) in ("npy", "npz"):
            is_zipped = format_of(path) == "npz"
            array = np.asarray(load_npz(files, path) if is_zipped else npy_loader(path)())
            admit(path, array.shape)
            layers.append(array)
            continue
        with (
            parsing(path, "image", OSError, Image.DecompressionBombError),
            open_bytes(path) as raw,
            Image.open(raw) as image,
        ):
            # A camera's JPEG may hold previews after the picture.
            for page in [image] if image.format == "MPO" else ImageSequence.Iterator(image):
                admit(path, (page.height, page.width))
                layers.append(_brightness(page))
    return layers[0] if len(layers) == 1 else np.stack(layers)


def _brightness(image: Any) -> NDArray[Any]:
    is_grey = len(image.getbands()) == 1 and image.mode != "P"
    return np.asarray(image if is_grey else image.convert("RGBA").convert("L"))


def _from_table(source: Source, options: InputOptions, check_fit: CheckShape) -> NDArray[Any]:
    """One column is a series, and several are the columns of an image."""
    if source.size == 0:
        raise no_rows(source, None)
    columns = assign_roles(source, options).coordinates
    is_numbered = all(column.name[-1].isdigit() for column in columns)
    if options.columns is None and len(columns) > 1 and not is_numbered:
        raise InputError(
            f"{source.name} has the columns {listed(column.name for column in columns)}; name the "
            "series with --columns, or list them all if they form an image"
        )
    engine, stored = source.engine, stored_columns(len(columns))
    numbers = [Pick(column, "number") for column in columns]
    picked = select_points(source, {}, numbers, None)
    table = source.store("grid", picked)
    if not table.rows:
        raise no_rows(source, None)
    check_fit((table.rows, len(columns)))
    rows = engine.fetch(engine.sql("output/by_part", rows=table, part_column=ROW))
    engine.drop(table)
    if stored == ["xs"]:
        values = numpy_values(rows["xs"].combine_chunks().flatten()).reshape(table.rows, -1)
    else:
        values = np.column_stack([numpy_values(rows[name]) for name in stored])
    ranges = zip(np.fmin.reduce(values).tolist(), np.fmax.reduce(values).tolist(), strict=True)
    check_digits(source, numbers, list(ranges), None)
    return values if len(columns) > 1 else values[:, 0]
