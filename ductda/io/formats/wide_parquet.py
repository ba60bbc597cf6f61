"""Parquet files with so many columns that pyarrow reads them, to be packed into lists."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

import pyarrow as pa

from ductda.io.files import Files, as_pattern, parsing
from ductda.io.formats.tables import numbered_batches, numbered_table
from ductda.io.packing import MOST_SCANNED_COLUMNS, packed_source
from ductda.io.source import Source

# pyarrow takes about 12 KB for each column that it is reading.
_COLUMNS_AT_ONCE = 500


def wide_schema(files: Files) -> pa.Schema | None:
    """The columns of all the files, if the first has too many for DuckDB to scan."""
    engine = files.engine.local
    width = engine.sql("input/parquet_width", file=as_pattern(files.paths[0]))
    if engine.row(width)["width"] <= MOST_SCANNED_COLUMNS:
        return None
    import pyarrow.parquet as pq

    def schema_of(path: Path) -> pa.Schema:
        with parsing(path, "Parquet", pa.ArrowException):
            return pq.read_schema(path).remove_metadata()

    with parsing(Path(files.name), "Parquet", pa.ArrowException):
        return pa.unify_schemas(list(map(schema_of, files.paths)), promote_options="permissive")


def read_wide_parquet(
    files: Files,
    schema: pa.Schema,
    labels: Mapping[str, Sequence[str | None]],
    ranges: Mapping[str, Sequence[range | None]],
) -> Source:
    """`labels` and `ranges` are further columns, with a value or a range of them for each file."""
    import pyarrow.parquet as pq

    added = {**dict.fromkeys(labels, pa.string()), **dict.fromkeys(ranges, pa.int64())}
    empty = pa.Table.from_batches([], pa.schema([*schema, *added.items()]))

    def tables(number: int, path: Path) -> Iterator[pa.Table]:
        values = {name: repeat(each[number]) for name, each in labels.items()}
        indexes = {name: iter(each[number] or repeat(None)) for name, each in ranges.items()}
        with parsing(path, "Parquet", pa.ArrowException), pq.ParquetFile(path) as file:
            for group in range(file.num_row_groups):
                table = _row_group(file, group)
                for name, cells in {**values, **indexes}.items():
                    table = table.append_column(name, pa.array(cells, added[name], size=len(table)))
                if table.schema != empty.schema:
                    table = pa.concat_tables([empty, table], promote_options="permissive")
                yield table

    batches = numbered_batches(table for part in enumerate(files.paths) for table in tables(*part))
    return packed_source(files.engine.local, files.name, numbered_table(empty).schema, batches)


def _row_group(file: Any, group: int) -> pa.Table:
    schema, leaves = file.schema_arrow, range(file.metadata.num_columns)
    # The parts of a struct must be read together.
    step = _COLUMNS_AT_ONCE if len(schema) == len(leaves) else len(leaves)
    pieces = (
        file.reader.read_row_group(group, leaves[start : start + step], use_threads=False)
        for start in leaves[::step]
    )
    return pa.Table.from_arrays([c for piece in pieces for c in piece.columns], schema.names)
