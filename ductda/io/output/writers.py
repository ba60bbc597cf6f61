"""Writers that take a result batch by batch, so that it never has to be in memory whole."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, repeat
from typing import Any, BinaryIO, NamedTuple

import duckdb
import pyarrow as pa

from ductda.engine import sqlfiles
from ductda.engine.scratch import Scratch

# What a spreadsheet would run: text that starts like a formula and is not just a signed number.
FORMULA = r"^\s*[=+\-@]|^[\t\r]"
SIGNED_NUMBER = r"^\s*[+-]\d*\.?\d*$"


Write = Callable[[pa.RecordBatch], None]


class Sink(NamedTuple):
    file: BinaryIO
    schema: pa.Schema
    scratch: Scratch
    summary: dict[str, Any]
    """Where a writer notes what the user should know."""


Writer = Callable[[Sink], AbstractContextManager[Write]]


@contextmanager
def parquet_writer(sink: Sink) -> Iterator[Write]:
    import pyarrow.parquet as pq

    # Ids and distances seldom repeat enough for a dictionary to pay for its time.
    with pq.ParquetWriter(sink.file, sink.schema, use_dictionary=False) as writer:
        yield writer.write_batch


@contextmanager
def csv_writer(sink: Sink, *, defuses_formulas: bool = True) -> Iterator[Write]:
    """Lists become JSON arrays. Text that a spreadsheet would run gets an apostrophe before it."""
    columns, escaped = [], 0
    for field in sink.schema:
        is_formula = re.search(FORMULA, field.name) and not re.search(SIGNED_NUMBER, field.name)
        name = f"'{field.name}" if defuses_formulas and is_formula else field.name
        escaped += name != field.name
        defused = defuses_formulas and _is_text(field.type)
        columns.append({"name": name, "nested": pa.types.is_nested(field.type), "defused": defused})
    values = {"columns": columns, "formula": FORMULA, "signed_number": SIGNED_NUMBER}

    def write(batch: pa.RecordBatch, header: bool = False) -> None:
        nonlocal escaped
        if any(column["defused"] for column in columns):
            escaped += (
                _select(connection, "output/csv_formulas", batch, **values).fetchall()[0][0] or 0
            )
        _append(sink, _select(connection, "output/csv", batch, **values), header=header)

    with duckdb.connect(config={"threads": 1}) as connection:
        empty = [pa.nulls(0, field.type) for field in sink.schema]
        write(pa.RecordBatch.from_arrays(empty, schema=sink.schema), header=True)
        yield write
    if escaped:
        sink.summary["escaped_formulas"] = escaped


@contextmanager
def json_writer(sink: Sink, *, is_array: bool = True) -> Iterator[Write]:
    """An object on each line, and perhaps an array around them."""
    columns = [{"name": field.name, "real": _holds_reals(field.type)} for field in sink.schema]
    # In an array, a comma goes before every row but the first of the first batch.
    commas_from = chain([2], repeat(1)) if is_array else repeat(None)

    def write(batch: pa.RecordBatch) -> None:
        values = {"columns": columns, "comma_from": next(commas_from)}
        lines = _select(connection, "output/json", batch, **values)
        _append(sink, lines, header=False, quotechar="", sep="\t")

    sink.file.write(b"[\n" if is_array else b"")
    with duckdb.connect(config={"threads": 1}) as connection:
        yield write
    sink.file.write(b"]\n" if is_array else b"")


# A new output format is a function like those above, and a line here.
WRITERS: dict[str, Writer] = {
    ".parquet": parquet_writer,
    ".csv": csv_writer,
    ".json": json_writer,
    ".jsonl": partial(json_writer, is_array=False),
}


def _select(
    connection: duckdb.DuckDBPyConnection, sql_file: str, batch: pa.RecordBatch, **values: Any
) -> duckdb.DuckDBPyRelation:
    # By position, since the names of a query's columns may repeat.
    columns = [f"c{position}" for position in range(batch.num_columns)]
    connection.register("batch", pa.Table.from_batches([batch]).rename_columns(columns))
    return connection.sql(sqlfiles.render(sql_file, "duckdb", **values))


def _append(sink: Sink, rows: duckdb.DuckDBPyRelation, **options: Any) -> None:
    """DuckDB formats the rows into a small file, which is then appended to the output."""
    path = sink.scratch.path / f"piece-{id(sink)}"
    rows.write_csv(str(path), use_tmp_file=False, **options)
    with path.open("rb") as piece:
        shutil.copyfileobj(piece, sink.file)


def _holds_reals(arrow_type: pa.DataType) -> bool:
    items = getattr(arrow_type, "value_type", None)
    return bool(pa.types.is_floating(arrow_type)) if items is None else _holds_reals(items)


def _is_text(arrow_type: pa.DataType) -> bool:
    if pa.types.is_dictionary(arrow_type):
        return _is_text(arrow_type.value_type)
    return arrow_type in (pa.string(), pa.large_string(), pa.string_view())
