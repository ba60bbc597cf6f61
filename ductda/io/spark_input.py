"""Input that Spark's executors scan: Parquet, and a session's DataFrames and tables."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ductda.engine.base import Engine
from ductda.engine.failures import blamed_on_input
from ductda.engine.spark.calls import Rejected
from ductda.engine.spark.engine import Frame, SparkEngine
from ductda.engine.spark.folder import name_order, url_of
from ductda.engine.spark.schemas import arrow_schema
from ductda.engine.spark.session import is_spark
from ductda.errors import Error, InputError
from ductda.io.files import Files, row_locator
from ductda.io.source import ROW, Source, distinct_names, typed_columns
from ductda.options import is_url


def read_from_cluster(engine: Engine, data: Any) -> Source | None:
    """A DataFrame, a table of the session or a URL; None for any other data."""
    if not isinstance(engine, SparkEngine):
        if is_url(data):
            raise InputError(f"only Spark reads a URL such as {data}; add --engine spark")
        return None
    if is_spark(data, "DataFrame"):
        return _read_frame(engine, "the DataFrame", lambda: data)
    if is_url(data):
        with blamed_on_input(f"cannot read {data} as Parquet"):
            return _read_url(engine, data)
    if isinstance(data, str) and not os.path.exists(data):  # noqa: PTH110 (any text may come)
        with suppress(Rejected):  # It is not even a table's name.
            if engine.call(lambda: engine.session.catalog.tableExists(data)):
                return _read_frame(engine, data, lambda: engine.session.table(data))
    return None


def scan_on_cluster(files: Files, local: Source) -> Source:
    """Hands Parquet files to Spark, provided that it sees the columns that DuckDB sees in them."""
    engine = files.engine
    # Spark passes over files with such names, with no error.
    if not isinstance(engine, SparkEngine) or any(
        path.name.startswith(("_", ".")) or ":" in path.name for path in files.paths
    ):
        return local

    def scan() -> Frame:
        reader = engine.session.read.options(mergeSchema="true", __globPaths__="false")
        if len(files.paths) > 1 and (base := _above_partitions(files.paths[0].absolute())):
            reader = reader.option("basePath", url_of(base))
        return reader.parquet(*map(url_of, files.paths))

    try:
        frame = engine.call(scan)
        columns = engine.call(lambda: typed_columns(arrow_schema(frame.schema)))
    except (Error, Rejected):  # It lacks a column's type, or the files' types differ.
        return local
    if set(columns) != set(local.columns):
        return local
    with blamed_on_input(files.name):
        relation, _ = engine.number_rows(frame, ROW, "BIGINT", unquote)
    return replace(local, engine=engine, relation=relation)


def _above_partitions(file: Path) -> Path | None:
    """The folder above the first one that is named like year=2020."""
    return next((up.parent for up in reversed(file.parents) if "=" in up.name), None)


def _read_url(engine: SparkEngine, url: str) -> Source:
    frame = engine.call(lambda: engine.session.read.option("mergeSchema", "true").parquet(url))
    relation, sizes = engine.number_rows(frame, ROW, "BIGINT", unquote)
    locate = row_locator([unquote(file) for file in sizes], list(sizes.values()))
    columns = typed_columns(engine.schema(relation))
    return Source(engine, relation, url, columns, locate=locate, files=len(sizes))


def _read_frame(engine: SparkEngine, name: str, get: Callable[[], Frame]) -> Source:
    """Written out once, since a query might give other rows, or another order, the next time."""

    def copy() -> Frame:
        frame = get()
        if frame.isStreaming:
            raise InputError(f"{name} is a stream; give one batch of it")
        return engine.read(engine.write(frame.toDF(*distinct_names(frame.columns))))

    with blamed_on_input(name):
        relation, _ = engine.number_rows(engine.call(copy), ROW, "BIGINT", name_order)
    return Source(engine, relation, name, typed_columns(engine.schema(relation)))
