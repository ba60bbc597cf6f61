"""Runs phases on Spark. A stored phase is a folder of Parquet files behind a temporary view."""

import functools
import math
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import accumulate, count
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import pyarrow as pa

from ductda.engine import parts
from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.duck import DuckDBEngine
from ductda.engine.spark.calls import Caller
from ductda.engine.spark.folder import (
    Storage,
    is_mounted,
    name_order,
    read_folder,
    url_of,
    work_folder,
)
from ductda.engine.spark.schemas import arrow_schema, spark_schema, storable
from ductda.engine.spark.session import Session, is_local
from ductda.engine.spark.settings import Settings
from ductda.errors import Error, InputError, LimitError
from ductda.options import PathLike, format_size

Frame = Any
"""A `pyspark.sql.DataFrame`."""
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_BATCH_ROWS = 122_880
# A task reads whole row groups, so a table of a few large ones would leave cores idle.
_WRITE_OPTIONS = {
    "parquet.block.size": 16 << 20,
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
}
_ROWS_IN_MANY_GROUPS = 4_000_000


@dataclass(frozen=True)
class Written:
    folder: str
    schema: Any
    rows: int


def in_spark(
    method: Callable[Concatenate["SparkEngine", Arguments], Result],
) -> Callable[Concatenate["SparkEngine", Arguments], Result]:
    @functools.wraps(method)
    def called(self: "SparkEngine", /, *args: Arguments.args, **named: Arguments.kwargs) -> Result:
        return self.call(lambda: method(self, *args, **named))

    return called


class SparkEngine(Engine):
    dialect = "spark"
    join_memory = math.inf  # Spark cuts its joins into partitions itself.

    def __init__(
        self,
        session: Session,
        local: DuckDBEngine,
        temp_dir: PathLike | None = None,
        temp_limit: int | None = None,
    ) -> None:
        super().__init__(local.journal)
        self.local = local
        self._users_session = session
        self._master: str = session.sparkContext.master
        self._scratch = local.database.scratch.path
        self.folder = work_folder(temp_dir, self._scratch)
        self._temp_limit = temp_limit
        self._numbers = count()
        self._folders: dict[str, str] = {}
        self._sizes: dict[str, int] = {}

    def _open(self, cleanup: ExitStack) -> None:
        context = self._users_session.sparkContext
        if context._jsc is None:
            raise InputError("the Spark session has been stopped; connect to a new one")
        self.call = Caller(context)
        cleanup.callback(self.call.close)
        self._settings = self.call(lambda: Settings(self._users_session))
        self.session = self._settings.session
        self.storage = self.call(lambda: Storage(self.session))
        try:
            self.call(lambda: self.storage.make_folder(self.folder))
        except Error as error:
            raise InputError(f"{error}; choose another --temp-dir") from error
        cleanup.callback(self._clear)

    @in_spark
    def free_bytes(self) -> int:
        return self.storage.free_bytes(self.folder)

    @in_spark
    def rows(self, query: Query) -> list[dict[str, Any]]:
        return list(self.frame(query).toArrow().to_pylist())

    def fetch(self, query: Query) -> pa.Table:
        # By way of files, since Spark would gather the whole result in Java's heap first.
        return self._reader(query).read_all()

    def batches(self, query: Query) -> Iterator[pa.RecordBatch]:
        yield from self._read(self._write_query(query))

    @in_spark
    def schema(self, query: Query) -> pa.Schema:
        return arrow_schema(self.session.sql(query.text).schema)

    def upload(self, phase: str, rows: pa.Table) -> Table:
        return self._receive(phase, rows.to_batches(), rows.schema, rows.num_rows)

    def adopt(self, table: Table) -> Table:
        rows = self.local.sql("output/all_rows", rows=table)
        adopted = self._receive(
            "adopted", self.local.batches(rows), self.local.schema(rows), table.rows
        )
        self.local.drop(table)
        return adopted

    def keep_input(self, phase: str, table: Table) -> Table:
        local, rows = self.local, self.sql("output/all_rows", rows=table)
        if local.keeps_phases:  # DuckDB's checksum, so that both engines know one input as such.
            local.note_input(phase, lambda: local.register(self._reader(rows)))
        elif self.journal.notes_inputs:
            contents = self.row(self.sql("spark/fingerprint", rows=table))
            self.journal.inputs.add(self._name(phase, str(contents)))
        return table

    def localise(self, phase: str, query: Query) -> Query:
        local = self.local
        copied = local.sql("output/all_rows", rows=local.register(self._reader(query)))
        return local.sql(
            "output/all_rows", rows=local.keep_input(phase, local.store(phase, copied))
        )

    @in_spark
    def map_parts(
        self,
        phase: str,
        rows: Relation,
        part_column: str,
        function: parts.PartFunction,
        schema: pa.Schema,
    ) -> Table:
        schema = storable(schema)
        grouped = self.frame(self.sql("output/all_rows", rows=rows)).groupBy(part_column)
        made = grouped.applyInArrow(
            lambda part: parts.apply(function, part, schema), spark_schema(schema)
        )
        return self._own(self._table(self._new_name(phase), self.write(made)))

    @in_spark
    def rank(self, phase: str, rows: Relation, order: Sequence[str], column: str) -> Table:
        """Sorts across the cluster and counts each file. A window would run in one task."""
        query = self.sql("spark/sorted", rows=rows, sort_keys=order)
        in_order = self._write_query(query)
        numbered, _ = self.number_rows(self.read(in_order), column, "INT", name_order)
        ranked = self.store(phase, numbered)
        self.storage.remove(in_order.folder)
        return ranked

    @in_spark
    def number_rows(
        self, files: Frame, column: str, sql_type: str, file_order: Callable[[str], Any]
    ) -> tuple[Query, dict[str, int]]:
        """The rows of Parquet files, numbered from 0; and each file's URL with its row count."""
        view = self._new_name("files")
        place = files.metadataColumn("_metadata")
        files.select(
            "*", place["file_path"].alias("ductda_file"), place["row_index"].alias("ductda_place")
        ).createTempView(view)
        found = self.rows(self.sql("spark/file_sizes", files=view))
        found.sort(key=lambda row: file_order(row["file"]))
        sizes = {row["file"]: row["size"] for row in found}
        self._sizes[view] = sum(sizes.values())
        starts = None
        if len(sizes) > 1:
            firsts = [0, *accumulate(sizes.values())][:-1]
            starts = self.upload("starts", pa.table({"file": list(sizes), "first_row": firsts}))
        values = {"number_column": column, "sql_type": sql_type, "names": files.columns}
        return self.sql("spark/number_rows", files=view, starts=starts, **values), sizes

    @in_spark
    def frame(self, query: Query) -> Frame:
        self.journal.running(query.text)
        names = set(re.findall(r"\w+", query.text))
        self._settings.expect(max((self._sizes.get(name, 0) for name in names), default=0))
        return self.session.sql(query.text)

    @in_spark
    def write(self, frame: Frame) -> Written:
        """Have the executors write these rows to a new folder."""
        from pyspark.sql import Observation, functions

        folder, counter = self._new_folder(), Observation()
        # Executors that each write to a disk of their own would lose rows with no error.
        may_lose_rows = is_mounted(folder) and not is_local(self._master)
        counted = (
            frame.observe(counter, functions.count("*").alias("n")) if may_lose_rows else frame
        )
        counted.write.options(**_WRITE_OPTIONS).parquet(folder)
        written = Written(folder, frame.schema, self.storage.count_rows(folder))
        if may_lose_rows and counter.get["n"] != written.rows:
            raise InputError(
                f"what the executors wrote to {self.folder} is not all there; "
                "give --temp-dir a folder that every machine shares"
            )
        if self._temp_limit is not None and self.storage.size(self.folder) > self._temp_limit:
            raise LimitError(
                f"the temporary files passed their cap of {format_size(self._temp_limit)}; "
                "raise --temp-limit"
            )
        return written

    def read(self, written: Written) -> Frame:
        return read_folder(self.session, written.folder, written.schema)

    @in_spark
    def _create(self, name: str, query: Query) -> Table:
        return self._table(name, self._write_query(query))

    @in_spark
    def _drop(self, table: Table) -> None:
        self.session.catalog.dropTempView(table.name)
        self.storage.remove(self._folders.pop(table.name))

    @in_spark
    def _write_query(self, query: Query) -> Written:
        return self.write(self.frame(query))

    def _table(self, name: str, written: Written) -> Table:
        # One small file is one task, however many rows a join then makes of it.
        tasks = self._settings.tasks_for(written.rows)
        if tasks > 1:
            files = len(self.storage.parquet_files(written.folder))
            if 2 * files <= tasks and written.rows < files * _ROWS_IN_MANY_GROUPS:
                crowded, written = written, self.write(self.read(written).repartition(tasks))
                self.storage.remove(crowded.folder)
        self.read(written).createOrReplaceTempView(name)
        self._folders[name], self._sizes[name] = written.folder, written.rows
        return Table(name, written.rows)

    def _receive(
        self, phase: str, batches: Iterable[pa.RecordBatch], schema: pa.Schema, rows: int
    ) -> Table:
        import pyarrow.parquet as pq

        folder, piece, schema = self._new_folder(), self._scratch / "piece", storable(schema)
        self.call(lambda: self.storage.make_folder(folder))
        rows_per_file = max(1, math.ceil(rows / self.call(lambda: self._settings.tasks_for(rows))))
        for table in parts.gather(pa.Table.from_batches([batch]) for batch in batches):
            for start in range(0, table.num_rows, rows_per_file):
                pq.write_table(table.slice(start, rows_per_file).cast(schema), piece)
                target = f"{folder}/{next(self._numbers)}.parquet"
                self.call(functools.partial(self.storage.move, url_of(piece), target))
        written = Written(folder, spark_schema(schema), rows)
        return self._own(self.call(lambda: self._table(self._new_name(phase), written)))

    def _reader(self, query: Query) -> pa.RecordBatchReader:
        written = self._write_query(query)
        return pa.RecordBatchReader.from_batches(arrow_schema(written.schema), self._read(written))

    def _read(self, written: Written) -> Iterator[pa.RecordBatch]:
        """Uses up the files, one at a time and in the order of their rows."""
        import pyarrow.parquet as pq

        schema = arrow_schema(written.schema)
        piece = Path(self._scratch, self._new_name("piece"))
        for file in self.call(lambda: self.storage.parquet_files(written.folder)):
            self.call(functools.partial(self.storage.move, file, url_of(piece)))
            with pq.ParquetFile(piece) as opened:
                for batch in opened.iter_batches(_BATCH_ROWS):
                    yield batch.cast(schema)
            piece.unlink()

    def _own(self, table: Table) -> Table:
        self._stored[table.name] = table
        return table

    def _new_name(self, phase: str) -> str:
        return self._name(phase, uuid.uuid4().hex)

    def _new_folder(self) -> str:
        return f"{self.folder}/{next(self._numbers)}"

    def _clear(self) -> None:
        self.call.await_tasks()
        with suppress(Error):  # If Java has died, that has been reported.
            self.call(lambda: self.storage.remove(self.folder))
