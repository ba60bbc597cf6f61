"""Spark ML vectors, which Parquet and Arrow hold as structs, as lists of numbers."""

from dataclasses import replace

import pyarrow as pa

from ductda.io.limits import check_coordinates
from ductda.io.source import Source

_FIELDS = ["type", "size", "indices", "values"]


def is_ml_vector(of: pa.DataType) -> bool:
    return pa.types.is_struct(of) and [field.name for field in of] == _FIELDS


def with_vectors_as_lists(source: Source) -> Source:
    """For a source on DuckDB."""
    engine = source.engine
    if all(column.kind != "other" for column in source.columns):
        return source
    schema = engine.schema(engine.sql("output/all_rows", rows=source.relation))
    vectors = [field.name for field in schema if is_ml_vector(field.type)]
    if not vectors:
        return source
    for name in vectors:
        longest = engine.sql("input/ml_vector_size", rows=source.relation, vector=name)
        check_coordinates(f"{source.name}, column {name!r}", source.rows(longest)[0]["size"])
    return replace(
        source,
        relation=engine.sql("input/ml_vectors", rows=source.relation, vectors=vectors),
        columns=[replace(c, kind="list") if c.name in vectors else c for c in source.columns],
    )
