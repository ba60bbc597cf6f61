"""Writers that take a result batch by batch, so that it never has to be in memory whole."""

import re
import shutil
from typing import Any, BinaryIO, Self

import duckdb
import pyarrow as pa

from ductda.engine import sqlfiles
from ductda.engine.scratch import Scratch

# What a spreadsheet would run: text that starts like a formula and is not just a signed number.
FORMULA = r"^\s*[=+\-@]|^[\t\r]"
SIGNED_NUMBER = r"^\s*[+-]\d*\.?\d*$"


class Writer:
    def __init__(self, file: BinaryIO, schema: pa.Schema, scratch: Scratch) -> None:
        self.summary: dict[str, Any] = {}
        self._file = file
        self._schema = schema
        self._scratch = scratch

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def write(self, batch: pa.RecordBatch) -> int:
        if batch.num_rows:
            self._write(batch)
        return int(batch.num_rows)

    def _write(self, batch: pa.RecordBatch) -> None:
        raise NotImplementedError


class ParquetWriter(Writer):
    def __enter__(self) -> Self:
        import pyarrow.parquet as pq

        # Ids and distances seldom repeat enough for a dictionary to pay for its time.
        self._writer = pq.ParquetWriter(self._file, self._schema, use_dictionary=False)
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.close()

    def _write(self, batch: pa.RecordBatch) -> None:
        self._writer.write_batch(batch)


class _TextWriter(Writer):
    """DuckDB formats each batch into a small file, which is then appended to the output."""

    def __enter__(self) -> Self:
        self._connection = duckdb.connect(config={"threads": 1})
        self._piece = self._scratch.path / f"piece-{id(self)}"
        self._started = False
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def _select(self, name: str, batch: pa.RecordBatch, **values: Any) -> duckdb.DuckDBPyRelation:
        # By position, since the names of a query's columns may repeat.
        columns = [f"c{position}" for position in range(batch.num_columns)]
        self._connection.register("batch", pa.Table.from_batches([batch]).rename_columns(columns))
        return self._connection.sql(sqlfiles.render(name, "duckdb", **values))

    def _append(self, rows: duckdb.DuckDBPyRelation, **options: Any) -> None:
        rows.write_csv(str(self._piece), use_tmp_file=False, **options)
        with self._piece.open("rb") as piece:
            shutil.copyfileobj(piece, self._file)
        self._started = True


class ExactCsvWriter(_TextWriter):
    """Lists are written as JSON arrays."""

    defuses_formulas = False

    def __enter__(self) -> Self:
        super().__enter__()
        self._write(
            pa.RecordBatch.from_arrays(
                [pa.nulls(0, f.type) for f in self._schema], schema=self._schema
            )
        )
        return self

    def _write(self, batch: pa.RecordBatch) -> None:
        columns = [
            {
                "name": self._heading(field.name),
                "nested": pa.types.is_nested(field.type),
                "defused": self.defuses_formulas and _is_text(field.type),
            }
            for field in self._schema
        ]
        patterns = {"columns": columns, "formula": FORMULA, "signed_number": SIGNED_NUMBER}
        if any(column["defused"] for column in columns):
            self._note_escaped(
                self._select("output/csv_formulas", batch, **patterns).fetchall()[0][0]
            )
        self._append(self._select("output/csv", batch, **patterns), header=not self._started)

    def _heading(self, name: str) -> str:
        if (
            self.defuses_formulas
            and re.search(FORMULA, name)
            and not re.search(SIGNED_NUMBER, name)
        ):
            self._note_escaped(not self._started)
            return f"'{name}"
        return name

    def _note_escaped(self, cells: int) -> None:
        if cells:
            self.summary["escaped_formulas"] = self.summary.get("escaped_formulas", 0) + cells


class CsvWriter(ExactCsvWriter):
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""

    defuses_formulas = True


class JsonLinesWriter(_TextWriter):
    def _write(self, batch: pa.RecordBatch) -> None:
        self._append_objects(batch, comma_from=None)

    def _append_objects(self, batch: pa.RecordBatch, comma_from: int | None) -> None:
        columns = [{"name": f.name, "real": _holds_reals(f.type)} for f in self._schema]
        lines = self._select("output/json", batch, columns=columns, comma_from=comma_from)
        self._append(lines, header=False, quotechar="", sep="\t")


class JsonWriter(JsonLinesWriter):
    """One array, with an object on each line."""

    def __enter__(self) -> Self:
        self._file.write(b"[\n")
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._file.write(b"]\n")

    def _write(self, batch: pa.RecordBatch) -> None:
        self._append_objects(batch, comma_from=1 if self._started else 2)


WRITERS: dict[str, type[Writer]] = {
    ".parquet": ParquetWriter,
    ".csv": CsvWriter,
    ".json": JsonWriter,
    ".jsonl": JsonLinesWriter,
}


def _holds_reals(arrow_type: pa.DataType) -> bool:
    items = getattr(arrow_type, "value_type", None)
    return bool(pa.types.is_floating(arrow_type)) if items is None else _holds_reals(items)


def _is_text(arrow_type: pa.DataType) -> bool:
    if pa.types.is_dictionary(arrow_type):
        return _is_text(arrow_type.value_type)
    return arrow_type in (pa.string(), pa.large_string(), pa.string_view())
