"""From a matrix of distances or correlations to a checked table of distances."""

import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.errors import InputError
from ductda.io.formats.arrays import ArrowStream, arrow_values
from ductda.io.matrices.checks import check_entries, checked_ids
from ductda.io.matrices.inputs import open_matrix
from ductda.io.matrices.shapes import Array, GivenMatrix, Strip
from ductda.io.options import InputOptions
from ductda.io.points import Points, bare_vertices

_ENTRIES = pa.schema([("v0", pa.int32()), ("v1", pa.int32()), ("filtration", pa.float64())])


@dataclass(frozen=True)
class MatrixDistances:
    table: Table
    """Columns: v0 < v1, the places from 0 of two ids in ascending order; filtration."""
    vertices: Points
    """No coordinates."""
    layout: str
    is_labelled: bool


def read_matrix(
    engine: Engine,
    data: Any,
    options: InputOptions,
    eps: float = math.inf,
    *,
    stop_at_enclosing_radius: bool = False,
) -> MatrixDistances:
    """The finite entries up to eps.

    The enclosing radius is the least at which one point is joined to all the others.
    """
    if options.kind == "adjacency":
        raise InputError(
            "this needs distances, which --kind adjacency lacks; give --kind matrix, with inf "
            "for no edge, or an edge list with --kind edges"
        )
    options.refuse_unless_points(str(options.kind))
    local = engine.local
    with ExitStack() as opened:
        name, matrix = open_matrix(engine, data, options, opened)
        ids = checked_ids(name, matrix)
        check_entries(name, matrix, options)
        if stop_at_enclosing_radius and matrix.layout != "sparse":
            eps = min(eps, _enclosing_radius(matrix.size, _distances(matrix, options)))
        places = None if matrix.labels is None else np.argsort(np.argsort(ids)).astype(np.int32)

        def entries(reading: InputOptions, longest: float) -> str:
            return local.register(
                ArrowStream(
                    _ENTRIES, lambda: _entries(_distances(matrix, reading), places, longest)
                )
            )

        local.note_input("entries", lambda: entries(replace(options, absolute=False), math.inf))
        table = local.store("entries", local.sql("output/all_rows", rows=entries(options, eps)))
    listed = engine.upload("ids", pa.Table.from_arrays([arrow_values(ids)], names=["id"]))
    return MatrixDistances(
        table if engine is local else engine.adopt(table),
        bare_vertices(engine, listed, name, text_ids=ids.dtype.kind == "O"),
        matrix.layout,
        matrix.labels is not None,
    )


def _distances(matrix: GivenMatrix, options: InputOptions) -> Iterator[Strip]:
    """Where rounding made the halves differ, the smaller distance counts."""

    def as_distances(entries: Array) -> Array:
        numbers: Array = entries.astype(float)
        if options.kind == "correlation":
            numbers = 1 - np.clip(np.abs(numbers) if options.absolute else numbers, -1, 1)
        return numbers

    for rows, columns, values, mirror in matrix.strips():
        lengths = as_distances(values)
        if mirror is not None:
            lengths = np.minimum(lengths, as_distances(mirror))
        lengths[(lengths <= 0) | (rows == columns)] = 0  # This includes -0.0.
        yield Strip(rows, columns, lengths)


def _enclosing_radius(size: int, distances: Iterable[Strip]) -> float:
    """Each strip of a matrix that is not sparse lies in one row."""
    reach = np.zeros(size)
    for rows, columns, lengths, _ in distances:
        reach[columns] = np.maximum(reach[columns], lengths)
        reach[rows[0]] = max(reach[rows[0]], lengths.max())
    return float(reach.min())


def _entries(
    distances: Iterable[Strip], places: Array | None, eps: float
) -> Iterator[pa.RecordBatch]:
    for rows, columns, lengths, _ in distances:
        kept = np.flatnonzero((lengths <= eps) & (lengths < np.inf) & (rows != columns))
        if not len(kept):
            continue
        ends = [end[kept].astype(np.int32) for end in (rows, columns)]
        if places is not None:
            ends = [places[end] for end in ends]
        found = [np.minimum(*ends), np.maximum(*ends), lengths[kept]]
        yield pa.RecordBatch.from_arrays(list(map(arrow_values, found)), schema=_ENTRIES)
