"""Chooses the reader for a matrix."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ductda.engine.base import Engine
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.io.edge_roles import has_edge_names
from ductda.io.files import Files, format_of, parsing
from ductda.io.formats.arrays import load_npz, npy_loader
from ductda.io.formats.matrix_market import load_matrix_market
from ductda.io.formats.spreadsheets import read_spreadsheet, sheet_as_csv
from ductda.io.formats.tables import is_a
from ductda.io.limits import check_declared
from ductda.io.matrices.shapes import GivenMatrix, from_array, from_rows, from_sparse, is_sparse
from ductda.io.matrices.text_files import labels_of, read_matrix_text
from ductda.io.opening import is_file, open_files, open_source, usual_reader
from ductda.io.options import InputOptions
from ductda.io.points import select_points
from ductda.io.source import ROW, Pick, Source, counted
from ductda.io.text.reader import read_text

# A DIPHA file starts with three 64-bit integers: this mark, its type, and the number of points.
_DIPHA_MARK, _DIPHA_DISTANCES, _DIPHA_HEADER_BYTES = 8067171840, 7, 24


def open_matrix(
    engine: Engine, data: Any, options: InputOptions, opened: ExitStack
) -> tuple[str, GivenMatrix]:
    """What to call the input, and the matrix, whose strips can be read until `opened` closes."""
    if isinstance(data, str | os.PathLike) and is_file(data):
        files = open_files(engine, data, options, opened)
        with blamed_on_input(files.name):
            if matrix := _from_file(files, files.paths[0]):
                return files.name, matrix
    elif is_sparse(data):
        check_declared(engine, "the matrix", max(data.shape), data.nnz)
        return "the matrix", from_sparse("the matrix", data, options)
    elif isinstance(data, np.ndarray | list | tuple):
        return "the matrix", _from_values("the matrix", data, options)
    elif is_a(data, "pandas", "DataFrame") and len(set(data.shape)) == 1:
        return "the table", _from_frame("the table", data, options)
    with open_source(engine, data, options) as source:
        return source.name, _from_table(source, options)


def _from_file(files: Files, path: Path) -> GivenMatrix | None:
    """None for the formats that hold a table."""
    name, options, reader = files.name, files.options, usual_reader(files)
    match format_of(path):
        case "npy":
            return from_array(name, np.asarray(npy_loader(path)()), options)
        case "npz" | "mtx" as ending:
            needs_values = options.kind != "adjacency"
            found = (
                load_npz(files, path)
                if ending == "npz"
                else load_matrix_market(files, needs_values)
            )
            return (from_sparse if is_sparse(found) else from_array)(name, found, options)
        case "dipha" | "bin" | "complex":
            return from_array(name, _map_dipha(path), options)
    if reader is read_spreadsheet:
        with sheet_as_csv(files, path) as (as_csv, text):
            return read_matrix_text(as_csv, path, text)
    if reader is read_text:
        with files.text(path, long_lines=True) as text:
            return read_matrix_text(files, path, text)
    return None


def _map_dipha(path: Path) -> np.ndarray:
    with parsing(path, "DIPHA distance matrix", ValueError):
        mark, kind, size = np.fromfile(path, "<i8", 3).tolist()
        if (mark, kind) != (_DIPHA_MARK, _DIPHA_DISTANCES):
            raise ValueError("it starts otherwise")
        values = np.memmap(path, "<f8", mode="r", offset=_DIPHA_HEADER_BYTES)
        return np.asarray(values).reshape(size, size)


def _from_values(name: str, data: Any, options: InputOptions) -> GivenMatrix:
    try:
        if isinstance(data, np.ma.MaskedArray):
            data = np.ma.filled(data.astype(float), np.nan)
        if isinstance(data, np.ndarray) and data.dtype.kind != "O":
            return from_array(name, np.asarray(data), options)
        if len({np.shape(row) for row in data}) < 2:
            return from_array(name, np.array(data, dtype=float), options)
        rows = [np.array(row, dtype=float).ravel() for row in data]
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}; give only numbers") from error
    filled = np.flatnonzero([len(row) for row in rows])
    widths = np.array([len(rows[i]) for i in filled])
    has_empty_row = len(filled) < len(rows)
    is_one_entry = has_empty_row and widths.sum() == 1
    return from_rows(
        name,
        np.concatenate(rows),
        widths,
        replace(options, layout=options.layout or ("lower" if is_one_entry else None)),
        lambda row: f"{name}, row {filled[row]} (from 0)",
        may_have_diagonal=not has_empty_row,
    )


def _from_frame(name: str, frame: Any, options: InputOptions) -> GivenMatrix:
    """A square pandas table, which may be too wide to pass through DuckDB quickly."""
    matrix = _from_values(name, frame.to_numpy(na_value=np.nan), options)
    rows, columns = _texts(frame.index), _texts(frame.columns)
    is_labelled = rows != _texts(range(matrix.size))
    return replace(matrix, labels=labels_of(name, rows if is_labelled else None, columns))


def _from_table(source: Source, options: InputOptions) -> GivenMatrix:
    """Columns of entries, or one of lists, and perhaps one of labels."""
    engine, name, columns = source.engine, source.name, source.columns
    if has_edge_names(source):
        raise InputError(f"{name} has the column names of an edge list; give --kind edges")
    size = engine.count(source.select({}))
    label = next((c for c in columns if c.is_index or c.kind == "text"), None)
    if label is None and len(columns) in (size + 1, 1 + (columns[-1].kind == "list")):
        label = columns[0] if len(columns) > 1 else None
    numeric = [column for column in columns if column != label]
    if len(numeric) not in (1, size) or not size:
        raise InputError(
            f"{name} has {counted(size, 'row')} and {counted(len(numeric), 'column')} of "
            "entries, and a matrix is square; for rows of src, dst and distance give --kind edges"
        )
    picks = {"label": Pick(label, "key")} if label else {}
    has_lists = len(numeric) == 1 and numeric[0].kind == "list"
    if has_lists:
        rows = source.select(picks | {"xs": Pick(numeric[0], "value")})
    else:
        rows = select_points(source, picks, [Pick(column, "number") for column in numeric], None)
    with blamed_on_input(name):
        table = engine.fetch(rows).sort_by(ROW)
    labels = _texts(table["label"].to_pylist()) if label else None
    entries = [column.to_numpy() for column in table.drop_columns([ROW, *picks]).columns]
    if not has_lists and len(numeric) != size:
        return from_rows(name, entries[0], np.ones(size, dtype=np.int64), options, source.place)
    is_listed = "xs" in table.column_names
    matrix = _from_values(name, list(entries[0]) if is_listed else np.stack(entries, 1), options)
    if not has_lists:
        labels = labels_of(name, labels, [column.name for column in numeric], source.named)
    return replace(matrix, labels=labels)


def _texts(labels: Sequence[object]) -> list[str]:
    return ["" if label is None else str(label) for label in labels]
