"""Input that Spark's executors scan: Parquet, and a session's DataFrames and tables."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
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
from ductda.io.formats.pandas_index import saved_index, with_index
from ductda.io.formats.parquet_folders import refuse_logged_table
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


def scan_on_cluster(files: Files, local: Source, *, reads_folder_names: bool) -> Source:
    """Hands Parquet files to Spark, provided that it sees the columns that DuckDB sees in them."""
    engine = files.engine
    # Spark passes over files with such names, with no error.
    if not isinstance(engine, SparkEngine) or any(
        path.name.startswith(("_", ".")) or ":" in path.name for path in files.paths
    ):
        return local

    def scan() -> Frame:
        reader = engine.session.read.options(mergeSchema="true", __globPaths__="false")
        if reads_folder_names:
            reader = reader.option("basePath", url_of(files.base))
        else:
            reader = reader.option("recursiveFileLookup", "true")
        return _with_vectors_as_lists(reader.parquet(*map(url_of, files.paths)))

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


def _read_url(engine: SparkEngine, url: str) -> Source:
    index: list[str] = []

    def scan() -> Frame:
        refuse_logged_table(url, lambda log: engine.storage.matches(f"{url.rstrip('/')}/{log}"))
        frame = _without_overwriting(engine, url)
        parts = frame.inputFiles()
        saved = saved_index(*engine.storage.pandas_note(parts[0]))
        index.extend(saved.columns)
        for name, labels in saved.ranges.items():
            if name.lower() in map(str.lower, frame.columns):
                continue
            if len(parts) > 1:
                raise InputError(
                    f"the files of {url} hold their pandas index {name!r} only as metadata; "
                    "save them with index=True"
                )
            place = frame.metadataColumn("_metadata")["row_index"]
            frame = frame.withColumn(name, place * labels.step + labels.start)
            index.append(name)
        return _with_vectors_as_lists(frame)

    relation, sizes = engine.number_rows(engine.call(scan), ROW, "BIGINT", unquote)
    locate = row_locator([unquote(file) for file in sizes], list(sizes.values()))
    columns = typed_columns(engine.schema(relation))
    return with_index(Source(engine, relation, url, columns, locate, files=len(sizes)), index)


def _without_overwriting(engine: SparkEngine, url: str) -> Frame:
    """Spark would let a folder named z=0.5 overwrite a column z of the files."""
    frame = engine.session.read.options(mergeSchema="true").parquet(url)
    if not any("=" in unquote(file) for file in frame.inputFiles()):
        return frame
    stored = engine.session.read.options(mergeSchema="true", recursiveFileLookup="true").parquet(
        url
    )
    if len(frame.columns) == len(stored.columns):
        return stored
    below = unquote(frame.inputFiles()[0]).split(url.split("://")[1].rstrip("/"))[-1].lower()
    for name in stored.columns:
        if f"/{name.lower()}=" in below:
            raise InputError(
                f"{url} has {name!r} both as a column and in the names of its folders; "
                "rename one of them"
            )
    return frame


def _with_vectors_as_lists(frame: Frame) -> Frame:
    for field in frame.schema:
        if type(field.dataType).__name__ == "VectorUDT":
            from pyspark.ml.functions import vector_to_array
            from pyspark.sql.functions import when

            vector = frame["`" + field.name.replace("`", "``") + "`"]
            frame = frame.withColumn(field.name, when(vector.isNotNull(), vector_to_array(vector)))
    return frame


def _read_frame(engine: SparkEngine, name: str, get: Callable[[], Frame]) -> Source:
    """Written out once, since a query might give other rows, or another order, the next time."""

    def copy() -> Frame:
        frame = get()
        if frame.isStreaming:
            raise InputError(f"{name} is a stream; give one batch of it")
        named = frame.toDF(*distinct_names(frame.columns))
        return engine.read(engine.write(_with_vectors_as_lists(named)))

    with blamed_on_input(name):
        relation, _ = engine.number_rows(engine.call(copy), ROW, "BIGINT", name_order)
    return Source(engine, relation, name, typed_columns(engine.schema(relation)))
