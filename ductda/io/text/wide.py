"""The rows of a wide text file, split in Python so that DuckDB need not know its columns."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from ductda.io.formats.arrays import ArrowStream, arrow_values
from ductda.io.limits import long_csv
from ductda.io.source import ROW
from ductda.io.text.delimiters import WHITESPACE, split_row
from ductda.io.text.layout import TextLayout

_SCHEMA = pa.schema({ROW: pa.int64(), "line": pa.large_string()})
_BATCH_BYTES = 1 << 20
# Every carriage return became a newline when the file was read, so no cell holds one.
_SEPARATOR = "\r"

Refuse = Callable[[int, int | None], Exception]
"""The error for a line, from 0, that has so many values; None if it is badly quoted."""


def split_rows(copy: Path, layout: TextLayout, refuse: Refuse) -> tuple[ArrowStream, list[int]]:
    """The rows as `input/text_unpack.sql` reads them, and the line, from 0, where each starts."""
    path = str(copy.with_suffix(".arrows"))
    starts: list[int] = []
    with pa.ipc.new_stream(path, _SCHEMA) as writer:
        held, size = [], 0
        for start, cells in _rows(copy, layout, refuse):
            starts.append(start)
            held.append(_SEPARATOR.join(cells).encode())
            size += len(held[-1])
            if size > _BATCH_BYTES:
                writer.write_batch(_batch(held, len(starts)))
                held, size = [], 0
        writer.write_batch(_batch(held, len(starts)))

    def batches() -> Iterator[pa.RecordBatch]:
        with pa.OSFile(path) as file:
            yield from pa.ipc.open_stream(file)

    return ArrowStream(_SCHEMA, batches), starts


def _rows(copy: Path, layout: TextLayout, refuse: Refuse) -> Iterator[tuple[int, list[str]]]:
    delimiter, width = layout.delimiter, len(layout.names)
    blanks = " \t".replace(delimiter, "") if layout.trim and delimiter != WHITESPACE else ""
    with copy.open(encoding="utf-8", newline="\n") as text:
        numbered = enumerate(text)
        for start, line in numbered:
            if delimiter != WHITESPACE and line.count('"') % 2:  # A cell may go on below.
                lines = chain([line], (later for _, later in numbered))
                try:
                    cells = next(long_csv.reader(lines, delimiter=delimiter, strict=True))
                except long_csv.Error as error:
                    raise refuse(start, None) from error
            else:
                cells = split_row(line.removesuffix("\n"), delimiter)
            if any(blank in line for blank in blanks):
                cells = [cell.strip(blanks) for cell in cells]
            if not any(map(str.strip, cells)):
                continue
            if layout.comments.includes(cells, width, line.startswith('"')):
                continue
            while len(cells) > width and (layout.ignores_extra_cells or not cells[-1].strip()):
                cells.pop()
            if len(cells) != width:
                raise refuse(start, len(cells))
            yield start, cells


def _batch(lines: list[bytes], end: int) -> pa.RecordBatch:
    offsets = np.cumsum([0, *map(len, lines)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(lines))]
    texts = pa.Array.from_buffers(pa.large_string(), len(lines), buffers)
    rows = arrow_values(np.arange(end - len(lines), end))
    return pa.RecordBatch.from_arrays([rows, texts], schema=_SCHEMA)
