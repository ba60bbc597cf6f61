"""Tables in Python's memory or in the database."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from ductda.engine.attaching import attached, split_table_name
from ductda.engine.base import Query
from ductda.engine.duck import DuckDBEngine
from ductda.engine.failures import blamed_on_input
from ductda.engine.sqlfiles import identifier
from ductda.errors import InputError
from ductda.io.formats.arrays import arrow_values, read_array
from ductda.io.formats.pandas_index import saved_index, with_index, with_range_as_column
from ductda.io.packing import MOST_UNPACKED_COLUMNS, packed_source
from ductda.io.source import ROW, Source, distinct_names, is_index_name, listed, typed_columns

_NAME = "the table"
# DuckDB's threads share out an Arrow table by its batches.
_BATCH_ROWS = 65_536


def read_object(engine: DuckDBEngine, data: Any) -> Source:
    try:
        with blamed_on_input(_NAME):
            return _read_object(engine, data)
    except (pa.ArrowException, OverflowError, ValueError) as error:
        reason = "; ".join(map(str, error.args))
        raise InputError(
            f"{_NAME}: {reason}; give each column its own name and one type"
        ) from error


def find_table(engine: DuckDBEngine, name: str) -> Source | None:
    """The table or view of the database with this name, if there is one."""
    found = engine.rows(engine.sql("input/find_table", name=name))
    if not found:
        return None
    table = ".".join(map(identifier, found[0].values()))
    with blamed_on_input(name):
        return typed_source(engine, name, engine.sql("input/numbered", rows=table))


def find_named_table(engine: DuckDBEngine, name: str, opened: ExitStack) -> Source | None:
    """As `find_table`, but the table may also be in another file, as in `shop.duckdb:points`."""
    if not (in_file := split_table_name(name)):
        return find_table(engine, name)
    path, table = in_file
    catalog = opened.enter_context(attached(engine.connection, path))
    held = engine.rows(engine.sql("input/catalog_tables", catalog=catalog))
    wanted = table.lower().replace('"', "").removeprefix("main.")
    found = next((row for row in held if row["name"].lower() == wanted), None)
    if found is None:
        names = listed(row["name"] for row in held) or "none"
        raise InputError(f"{path} has no table or view {table!r}; it has {names}")
    rows = ".".join(map(identifier, [catalog, found["table_schema"], found["table_name"]]))
    with blamed_on_input(name):
        if not found["is_view"]:
            return typed_source(engine, name, engine.sql("input/numbered", rows=rows))
        # A view finds the tables that it names only from within its own database.
        with engine.connection.cursor() as cursor:
            cursor.sql(f"USE {identifier(catalog)}")
            view = cursor.sql(engine.sql("output/all_rows", rows=rows).text)
            return replace(_read_object(engine, view.to_arrow_reader()), name=name)


def typed_source(engine: DuckDBEngine, name: str, relation: Query) -> Source:
    return Source(engine, relation, name, typed_columns(engine.schema(relation)))


def numbered_table(table: pa.Table, first: int = 0) -> pa.Table:
    return pa.Table.from_arrays(
        [arrow_values(np.arange(first, first + table.num_rows)), *map(_widened, table.columns)],
        names=[ROW, *distinct_names(table.column_names)],
    )


def numbered_batches(tables: Iterable[pa.Table]) -> Iterator[pa.RecordBatch]:
    count = 0
    for table in tables:
        yield from numbered_table(table, count).to_batches()
        count += len(table)


def read_arrow_table(engine: DuckDBEngine, name: str, table: pa.Table) -> Source:
    numbered = numbered_table(table)
    batches = numbered.to_batches(_BATCH_ROWS)
    if table.num_columns > MOST_UNPACKED_COLUMNS:
        source = packed_source(engine, name, numbered.schema, batches)
    else:
        rows = engine.register(pa.Table.from_batches(batches, numbered.schema))
        source = typed_source(engine, name, engine.sql("output/all_rows", rows=rows))
    saved = saved_index((table.schema.metadata or {}).get(b"pandas"), table.num_rows)
    columns = [
        replace(column, is_index=is_index_name(given))
        for column, given in zip(source.columns, table.column_names, strict=True)
    ]
    distinct = dict(zip(table.column_names, (column.name for column in columns), strict=True))
    index = [distinct[given] for given in saved.columns if given in distinct]
    return with_index(replace(source, columns=columns, size=table.num_rows), index)


def _read_object(engine: DuckDBEngine, data: Any) -> Source:
    if is_a(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_a(data, "pandas", "Series") or is_a(data, "polars", "Series"):
        data = data.to_frame()
    if isinstance(data, pa.Array | pa.ChunkedArray):
        data = pa.Table.from_arrays([data], names=["x"])
    if is_a(data, "pandas", "DataFrame"):
        is_named = any(name is not None for name in data.index.names)
        data = pa.Table.from_pandas(data, preserve_index=is_named)
    if isinstance(data, list) and data and isinstance(data[0], Mapping):
        data = pa.Table.from_pylist(data)
    if isinstance(data, Mapping):
        data = dict(data)
    if isinstance(data, dict | pa.RecordBatch) or is_a(data, "polars", "DataFrame"):
        data = pa.table(data)
    if isinstance(data, pa.Table):
        return read_arrow_table(engine, _NAME, with_range_as_column(data))
    if isinstance(data, duckdb.DuckDBPyRelation):
        # One of our own connection cannot be streamed to it; one of another can only be streamed.
        try:
            return _read_once(engine, engine.register(data))
        except duckdb.InvalidInputException as error:
            if "replacement scan" not in str(error):
                raise
    if hasattr(data, "__arrow_c_stream__"):
        return _read_once(engine, engine.register(pa.RecordBatchReader.from_stream(data)))
    return read_array(engine, data)


def _widened(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """DuckDB has no 16-bit floats."""
    if values.type == pa.float16():
        return values.cast(pa.float32())
    if getattr(values.type, "value_type", None) == pa.float16():
        return values.cast(pa.large_list(pa.float32()))
    return values


def _read_once(engine: DuckDBEngine, rows: str) -> Source:
    """A stream cannot be scanned again, and a query might give other rows the next time."""
    stored = engine.store("source", engine.sql("input/numbered", rows=rows))
    source = typed_source(engine, _NAME, engine.sql("output/all_rows", rows=stored))
    return replace(source, relation=stored)


def is_a(data: Any, module: str, kind: str) -> bool:
    """As isinstance, without importing the module."""
    return isinstance(data, getattr(sys.modules.get(module), kind, ()))
