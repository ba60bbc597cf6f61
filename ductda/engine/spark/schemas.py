"""Arrow's types and Spark's."""

from typing import Any

import pyarrow as pa

# Spark has no unsigned integers.
_WIDER = {
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
}


def storable(schema: pa.Schema) -> pa.Schema:
    """The nearest types that Spark has. As in DuckDB's results, any value may be null."""
    return pa.schema({field.name: _storable(field.type) for field in schema})


def spark_schema(schema: pa.Schema) -> Any:
    from pyspark.sql.pandas.types import from_arrow_schema

    return from_arrow_schema(schema, prefer_timestamp_ntz=True)


def arrow_schema(schema: Any) -> pa.Schema:
    from pyspark.sql.pandas.types import to_arrow_schema

    return storable(to_arrow_schema(schema, timezone="UTC"))


def _storable(of: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(of):
        return _storable(of.value_type)
    if pa.types.is_list(of) or pa.types.is_large_list(of) or pa.types.is_fixed_size_list(of):
        return pa.list_(_storable(of.value_type))
    if pa.types.is_timestamp(of):
        return pa.timestamp("us", of.tz)
    if pa.types.is_large_string(of) or pa.types.is_string_view(of):
        return pa.string()
    return _WIDER.get(of, of)
