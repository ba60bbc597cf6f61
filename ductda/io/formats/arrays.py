"""NumPy arrays and .npy and .npz files, streamed to DuckDB in blocks."""

import math
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ductda.engine.duck import DuckDBEngine
from ductda.errors import InputError
from ductda.io.files import Files, format_library, open_bytes, parsing, row_locator
from ductda.io.limits import check_columns, check_declared, check_holds
from ductda.io.packing import MOST_UNPACKED_COLUMNS, as_lists, unpack_lists
from ductda.io.precision import check_listed_integers
from ductda.io.source import ROW, Column, Source, distinct_names, listed, typed_columns

_BLOCK_VALUES = 1 << 18
_LEAST_BLOCK_ROWS = 2048
_TILE_VALUES = 1 << 15
_NPZ_FAULTS = (ValueError, TypeError, KeyError, zipfile.BadZipFile, zlib.error)

Load = Callable[[], NDArray[Any]]


def read_array(engine: DuckDBEngine, data: Any) -> Source:
    try:
        array = data if isinstance(data, np.ma.MaskedArray) else np.asarray(data)
    except ValueError as error:
        row = next((i for i, item in enumerate(data) if np.size(item) != np.size(data[0])), 0)
        raise uneven_rows(
            "the array", row, "give every point the same number of coordinates"
        ) from error
    if array.ndim == 0:
        raise InputError(f"data must be a path, an array or a table; got {type(data).__name__}")
    if isinstance(data, list | tuple) and array.dtype.kind == "f":
        check_listed_integers(data, array)
    return _source(engine, "the array", [lambda: array])


def uneven_rows(name: str, row: int, remedy: str) -> InputError:
    return InputError(f"{name}, row {row} (from 0): its length is not that of row 0; {remedy}")


def read_npy(files: Files) -> Source:
    return read_array_files(files, [npy_loader(path) for path in files.paths])


def read_npz(files: Files) -> Source:
    loads = []
    for number, path in enumerate(files.paths):
        if not (load := _npz_loader(path, files.folder / f"{number}.npy")):
            raise InputError(
                f"{path} holds a SciPy sparse matrix; give --kind matrix for distances, "
                "or --kind adjacency for a graph"
            )
        loads.append(load)
    return read_array_files(files, loads)


def load_npz(files: Files, path: Path) -> Any:
    """The file's one array, or the sparse matrix that SciPy saved in it."""
    if load := _npz_loader(path, files.folder / "matrix.npy"):
        return np.asarray(load())
    with parsing(path, ".npz", *_NPZ_FAULTS), open_bytes(path) as raw:
        arrays = np.load(raw)
        # Before SciPy unpacks an offset for each declared row.
        check_declared(files.engine, str(path), int(arrays["shape"].max()), arrays["data"].size)
        raw.seek(0)
        return format_library("scipy.sparse", path).load_npz(raw)


def read_array_files(files: Files, loads: Sequence[Load]) -> Source:
    source = _source(files.engine.local, files.name, loads)
    return replace(
        source, locate=row_locator(files.paths, [len(load()) for load in loads]), files=len(loads)
    )


def arrow_values(values: NDArray[Any]) -> pa.Array:
    """Numbers go by their buffer, because `pa.array` imports pandas."""
    if values.dtype.kind == "O":
        return pa.array([None if value is None else str(value) for value in values], pa.string())
    if values.dtype.kind not in "iuf" or isinstance(values, np.ma.MaskedArray):
        return pa.array(values)
    native = np.float64 if values.dtype.kind == "f" else values.dtype.newbyteorder("=")
    packed = np.ascontiguousarray(values, dtype=native)
    of = pa.from_numpy_dtype(packed.dtype)
    return pa.Array.from_buffers(of, len(packed), [None, pa.py_buffer(packed)])


class ArrowStream:
    """An Arrow stream that starts afresh for each scan."""

    def __init__(self, schema: pa.Schema, blocks: Callable[[], Iterator[pa.RecordBatch]]) -> None:
        self._schema = schema
        self._blocks = blocks

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self._schema, self._blocks()).__arrow_c_stream__()


def npy_loader(path: Path) -> Load:
    with parsing(path, ".npy", ValueError), open_bytes(path) as raw:
        _check_npy_size(path, raw)
        if path.suffix.lower() == ".gz":
            unzipped = np.lib.format.read_array(raw)
            return lambda: unzipped
        load = partial(np.lib.format.open_memmap, path, mode="r")
        load()  # A fault in the file shows now.
        return load


def _check_npy_size(path: Path, raw: Any) -> None:
    npy = np.lib.format
    is_first_version = npy.read_magic(raw) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(raw)
    if dtype.hasobject:
        raise InputError(f"{path} holds pickled Python objects; save an array of numbers")
    check_holds(path, raw, f"values in the shape {shape}", math.prod(shape) * dtype.itemsize)


def _npz_loader(path: Path, copy: Path) -> Load | None:
    """Unpacks the one array to `copy`, so that it can be mapped. None for a sparse matrix."""
    with parsing(path, ".npz", *_NPZ_FAULTS), open_bytes(path) as raw, zipfile.ZipFile(raw) as npz:
        names = [name.removesuffix(".npy") for name in npz.namelist()]
        if {"format", "shape", "data"} <= set(names):
            return None
        if len(names) != 1:
            raise InputError(
                f"{path} holds {len(names)} arrays ({listed(names)}); save the one to read "
                "in a file of its own"
            )
        with npz.open(npz.namelist()[0]) as packed, copy.open("w+b") as unpacked:
            shutil.copyfileobj(packed, unpacked)
            unpacked.seek(0)
            _check_npy_size(path, unpacked)
    return npy_loader(copy)


def _source(engine: DuckDBEngine, name: str, loads: Sequence[Load]) -> Source:
    """Each block loads its array again: pages of a mapped file then do not pile up in memory."""
    heads = [_checked(load(), name)[:0] for load in loads]
    if len({(head.shape, head.dtype) for head in heads}) > 1:
        raise InputError(f"the files of {name} differ in their columns or types; make them alike")
    fields = heads[0].dtype.names
    names = distinct_names(fields or [""] * len(_columns(heads[0])))
    is_wide = not fields and len(names) > MOST_UNPACKED_COLUMNS
    block_values = _BLOCK_VALUES * (8 if heads[0].dtype == np.uint8 else 1)
    step = max(1 if is_wide else _LEAST_BLOCK_ROWS, block_values // len(names))

    def block(part: NDArray[Any], first: int) -> pa.RecordBatch:
        rows = arrow_values(np.arange(first, first + len(part)))
        if is_wide:
            lists = as_lists(arrow_values(part.ravel()), len(names))
            return pa.RecordBatch.from_arrays([rows, lists], names=[ROW, "cells"])
        values = map(arrow_values, _columns(part))
        return pa.RecordBatch.from_arrays([rows, *values], names=[ROW, *names])

    def blocks() -> Iterator[pa.RecordBatch]:
        first = 0
        for load in loads:
            size = len(load())
            for start in range(0, size, step):
                yield block(load()[start : start + step], first + start)
            first += size

    schema = block(heads[0], 0).schema
    columns = typed_columns(schema)
    if is_wide:
        [cell] = typed_columns(pa.schema({"cell": schema.field("cells").type.value_type}))
        columns = [Column(column, cell.kind) for column in names]
    if not fields:  # Text or None among plain values is a fault to point at, not a label.
        columns = [c if c.is_numeric else replace(c, kind="number", text=c.name) for c in columns]
    relation = engine.register(ArrowStream(schema, blocks))
    size = sum(len(load()) for load in loads)
    unpack = unpack_lists(engine, {"cells": names}) if is_wide else None
    source = Source(engine, relation, name, columns, named=bool(fields), size=size, unpack=unpack)
    return replace(source, batches=blocks) if is_wide and heads[0].dtype.kind in "iuf" else source


def _checked(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.size == 0:
        raise InputError(f"{name} is empty; give at least one row and one column")
    check_columns(name, np.size(array[:1]))
    if array.ndim not in (1, 2) or any(column.ndim != 1 for column in _columns(array[:0])):
        raise InputError(f"{name} has the shape {array.shape}; reshape it to one row per point")
    if array.dtype.kind in "cmM":
        raise InputError(f"{name} holds {array.dtype} values; convert them to real numbers")
    return array


def _columns(array: NDArray[Any]) -> list[NDArray[Any]]:
    if array.dtype.names:
        return [array[name] for name in array.dtype.names]
    if array.ndim == 1:
        return [array]
    # Column by column, a wide array would miss the processor's cache at every value.
    columns = np.empty_like(array, order="F")
    step = max(16, _TILE_VALUES // array.shape[1])
    for start in range(0, len(array), step):
        columns[start : start + step] = array[start : start + step]
    return list(columns.T)
