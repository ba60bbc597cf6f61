"""Spark ML vectors, which Parquet and Arrow hold as structs, as lists of numbers."""

from dataclasses import replace

import pyarrow as pa

from ductda.io.limits import check_coordinates
from ductda.io.source import Source

_FIELDS = ["type", "size", "indices", "values"]


def with_vectors_as_lists(source: Source) -> Source:
    """For a source on DuckDB."""
    engine = source.engine
    if all(column.kind != "other" for column in source.columns):
        return source
    schema = engine.schema(engine.sql("output/all_rows", rows=source.relation))
    vectors = [c.name for c in schema if pa.types.is_struct(c.type) and c.type.names == _FIELDS]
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
