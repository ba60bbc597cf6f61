"""Input that is read in one pass, in blocks of a fixed size."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any

import pyarrow as pa

from ductda.engine.base import Query
from ductda.engine.columns import no_rows
from ductda.engine.duck import DuckDBEngine
from ductda.engine.parts import PartFunction
from ductda.io.formats.arrays import ArrowStream
from ductda.io.formats.tables import numbered_batches, numbered_table
from ductda.io.options import InputOptions
from ductda.io.packing import Packing
from ductda.io.points import open_points
from ductda.io.source import Source

_HEAD_ROWS = 1000
_BATCH_ROWS = 16_384


@contextmanager
def open_stream(
    engine: DuckDBEngine, data: Any, options: InputOptions
) -> Iterator[tuple[Source, Source]]:
    """The first rows or more, to look at freely; and all the rows, to be scanned only once."""
    if not isinstance(data, pa.RecordBatchReader):
        data = "/dev/stdin" if isinstance(data, str) and data == "-" else data
        with open_points(engine, data, options) as source:
            yield source, source
        return
    pieces = _cut(data, data.schema, _HEAD_ROWS, exactly=False)
    first = next(pieces, pa.Table.from_batches([], data.schema))

    def numbered() -> Iterator[pa.RecordBatch]:
        return numbered_batches(chain([first], pieces))

    with open_points(engine, first, options) as head:
        schema = numbered_table(first).schema
        blocks = ArrowStream(schema, numbered)
        if head.unpack:
            packing = Packing(schema)
            blocks = ArrowStream(packing.schema, lambda: packing.pack(numbered()))
        rows = engine.register(blocks)
        yield head, replace(head, relation=rows, name="the stream")


def in_blocks(
    engine: DuckDBEngine, query: Query, size: int, shrink: PartFunction = lambda rows: rows
) -> Iterator[pa.Table]:
    """The query's rows in their order. No other query may run on the engine meanwhile.

    Each batch passes through `shrink` before it is held.
    """
    engine.journal.running(query.text)
    # DuckDB would keep what it has read of a file, up to its memory limit.
    with (
        engine.database.settings(preserve_insertion_order=True, enable_external_file_cache=False),
        engine.connection.sql(query.text).to_arrow_reader(min(size, _BATCH_ROWS)) as reader,
    ):
        tables = (shrink(pa.Table.from_batches([batch])) for batch in reader)
        batches = chain.from_iterable(table.to_batches() for table in tables)
        yield from _cut(batches, shrink(no_rows(reader.schema)).schema, size, exactly=True)


def _cut(
    batches: Iterator[pa.RecordBatch], schema: pa.Schema, size: int, *, exactly: bool
) -> Iterator[pa.Table]:
    """Tables of at least `size` rows, the last apart."""
    held, count = [], 0
    for batch in batches:
        held.append(batch)
        count += len(batch)
        while count >= size:
            rows, end = pa.Table.from_batches(held, schema), size if exactly else count
            yield rows[:end]
            held, count = rows[end:].to_batches(), count - end
    if count:
        yield pa.Table.from_batches(held, schema)
