"""An adjacency matrix as an edge list with the columns src, dst and weight."""

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.io.files import format_of
from ductda.io.formats.arrays import ArrowStream, arrow_values
from ductda.io.matrices.checks import bad_entry, checked_ids
from ductda.io.matrices.inputs import open_matrix
from ductda.io.matrices.shapes import GivenMatrix, Strip
from ductda.io.opening import open_source
from ductda.io.options import InputOptions
from ductda.io.source import Source


def open_adjacency(
    engine: Engine, data: Any, options: InputOptions, signed: bool, opened: ExitStack
) -> tuple[Source, Table, bool]:
    """The edges, the id of every row, and whether any weight is other than 1.

    `signed` allows negative weights.
    """
    name, matrix = open_matrix(engine, data, replace(options, where=None), opened)
    # A Matrix Market file numbers its rows from 1, as it does when it is read as an edge list.
    is_from_one = isinstance(data, str | os.PathLike) and format_of(Path(data)) == "mtx"
    ids = arrow_values(np.arange(1, matrix.size + 1) if is_from_one else checked_ids(name, matrix))
    is_weighted = False
    for rows, columns, weights, _ in _edges(matrix):
        for at in np.flatnonzero(~(weights >= (-math.inf if signed else 0)))[:1]:
            fault = "is missing or not a number" if np.isnan(weights[at]) else "is negative"
            raise bad_entry(
                name, matrix, rows[at], columns[at], f"{fault}; correct it (0 means no edge)"
            )
        is_weighted |= bool(((weights != 1) & (rows != columns)).any())
    schema = pa.schema([("src", ids.type), ("dst", ids.type), ("weight", pa.float64())])

    def batches() -> Iterator[pa.RecordBatch]:
        for rows, columns, weights, _ in _edges(matrix):
            ends = (ids.take(arrow_values(end)) for end in (rows, columns))
            yield pa.RecordBatch.from_arrays([*ends, arrow_values(weights)], schema=schema)

    edges = open_source(engine, ArrowStream(schema, batches), InputOptions(where=options.where))
    source = replace(opened.enter_context(edges), name=name)
    return source, engine.upload("ids", pa.Table.from_arrays([ids], names=["id"])), is_weighted


def _edges(matrix: GivenMatrix) -> Iterator[Strip]:
    """From row to column, wherever the entry is neither 0 nor inf. A triangle runs both ways."""
    for rows, columns, values, mirror in matrix.strips():
        back = np.where(rows == columns, 0, values if mirror is None else mirror)
        for src, dst, weights in ((rows, columns, values), (columns, rows, back)):
            kept = np.flatnonzero((weights != 0) & (weights != math.inf))
            if len(kept):
                yield Strip(src[kept], dst[kept], weights[kept].astype(float))
