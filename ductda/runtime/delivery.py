"""Sends a result's rows where the user wants them: to a table, a reader or a file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack

import pyarrow as pa

from ductda.engine.base import Engine, Query
from ductda.engine.columns import no_rows
from ductda.engine.failures import explained_failures
from ductda.io.output.rows import Output
from ductda.io.output.spark import ClusterOutput
from ductda.runtime.result import PREVIEW_ROWS, Lines, Summary


class OutputSummary(Summary):
    output: str
    escaped_formulas: int | None = None

    def lines(self) -> Lines:
        yield "output", self.output
        if cells := self.escaped_formulas:
            yield "escaped", f"{cells:,} cells start with ' so that no spreadsheet runs them"


class Delivery:
    def __init__(
        self, engine: Engine, fetch: str, output: Output | ClusterOutput | None, into: str | None
    ) -> None:
        self._engine, self._fetch, self._output, self._into = engine, fetch, output, into
        self._streams: Sequence[Iterable[pa.RecordBatch]] = ()
        self.table = no_rows(pa.schema([]))
        """What the caller gets: all the rows, a few, or only their columns."""

    def send(self, parts: Sequence[Query]) -> list[int]:
        """Returns the number of rows of each part."""
        engine = self._engine
        if self._into:
            return engine.local.make_temporary(self._into, parts)
        if self._fetch == "table":
            tables = [engine.fetch(part) for part in parts]
            self.table = pa.concat_tables(tables)
            return [table.num_rows for table in tables]
        self.table = no_rows(engine.schema(parts[0]))
        if isinstance(self._output, ClusterOutput):
            return self._output.write(parts)
        streams = [engine.batches(part) for part in parts]
        if self._output:
            return self._write(self._output, streams)
        self._streams = streams
        return [engine.count(part) for part in parts]

    def send_once(self, reader: pa.RecordBatchReader) -> int | None:
        """As `send`, for rows that can be read only once; their number may not be known yet."""
        self.table = no_rows(reader.schema)
        if isinstance(self._output, Output):
            return self._write(self._output, [reader])[0]
        if self._fetch == "batches":
            self._streams = [reader]
            return None
        rows, kept = 0, []
        for batch in reader:
            if self._fetch == "table" or rows < PREVIEW_ROWS:
                kept.append(batch if self._fetch == "table" else batch[: PREVIEW_ROWS - rows])
            rows += batch.num_rows
        self.table = pa.Table.from_batches(kept, reader.schema)
        return rows

    def reader(self, schema: pa.Schema, resources: ExitStack) -> pa.RecordBatchReader:
        """The rows in batches. It frees `resources` when it is read to its end or dropped."""

        def batches() -> Iterator[pa.RecordBatch]:
            with resources, explained_failures():
                yield None  # Started at once, so that a reader dropped unread still frees them.
                for stream in self._streams:
                    yield from stream

        next(started := batches())
        return pa.RecordBatchReader.from_batches(schema, started)

    def _write(self, output: Output, streams: Sequence[Iterable[pa.RecordBatch]]) -> list[int]:
        with output.writing(self.table.schema, self._engine.local.database.scratch) as write:
            return [sum(map(write, stream)) for stream in streams]
