"""Runs phases on DuckDB."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import duckdb
import pyarrow as pa

from ductda.engine import parts, sqlfiles
from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import no_rows
from ductda.engine.database import Database
from ductda.engine.journal import Journal
from ductda.engine.store import Store

# A file with this header line lists its joins with the streamed side first and the hashed side
# second. DuckDB cannot see that keys emitted in cell order are the side to stream.
_JOINS_AS_WRITTEN = "-- Joins: as written"
_JOIN_OPTIMIZERS = (
    "join_order,build_side_probe_side,join_filter_pushdown,compressed_materialization"
)
# DuckDB returns freed memory to the system only after freeing 512 MiB at once, whatever its limit.
# Until then a query that spills holds that on top of the limit; this makes it 1/16 of the limit.
_FREED_SHARE = 16
_LARGE_ROWS = 500_000
_BATCH_ROWS, _BATCH_CELLS = 122_880, 1_000_000
# Rows with long ids or with vectors come in smaller batches.
_BATCH_ID_BYTES, _BATCH_VECTORS = 8_000_000, 2048


class DuckDBEngine(Engine):
    dialect = "duckdb"

    def __init__(
        self,
        database: Database,
        journal: Journal,
        *,
        store: Store | None = None,
        memory: int | None = None,
        threads: int | None = None,
        temp_limit: int | None = None,
    ) -> None:
        super().__init__(journal)
        self.local = self
        self.database = database
        self.connection = database.connection
        self._store = store
        self._batch_rows = _BATCH_ROWS
        self._catalog = f"ductda_work_{uuid.uuid4().hex[:8]}"
        self._settings = {
            "memory_limit": memory and f"{memory}B",
            "allocator_bulk_deallocation_flush_threshold": memory and f"{memory // _FREED_SHARE}B",
            "threads": threads,
            "max_temp_directory_size": temp_limit and f"{temp_limit}B",
            "preserve_insertion_order": False,
            # On the user's connection these may differ, and would change what the SQL means.
            "default_order": "ASCENDING",
            "default_null_order": "NULLS_LAST",
            "default_collation": "",
            "integer_division": False,
            "ieee_floating_point_ops": True,
            "preserve_identifier_case": "preserve_case",
            "dialect_compatibility_mode": "NONE",
            "binary_as_string": False,
            "errors_as_json": False,
            "warnings_as_errors": False,
            "arrow_lossless_conversion": False,
            "arrow_large_buffer_size": False,
            "arrow_output_list_view": False,
            "arrow_output_version": "1.0",
            "max_expression_depth": 100_000,  # A sum over n coordinates nests n deep.
        }

    def _open(self, cleanup: ExitStack) -> None:
        self.database.check_ready()
        cleanup.enter_context(self.database.settings_of_run(**self._settings))
        cleanup.enter_context(self.database.tracking_progress(self.journal.shows_progress))
        self.connection.execute(f"ATTACH ':memory:' AS {self._catalog} (READ_WRITE)")
        cleanup.callback(self._detach)
        self.join_memory = self.memory / 3
        self.journal.percent_done = self.connection.query_progress

    @property
    def memory(self) -> int:
        """The bytes that DuckDB may use now."""
        return self.database.memory

    def expect_long_values(self, count: int, size: float) -> None:
        """For the rest of the run, makes room for a column of `count` values of `size` bytes."""
        self._batch_rows = min(self._batch_rows, 1 + int(_BATCH_ID_BYTES / max(size, 1)))
        # Each thread that sorts holds a row group, and its keys.
        threads = int(self.memory / max(2 * min(count, _BATCH_ROWS) * size, 1))
        if threads < self.database.get("threads"):
            self._cleanup.enter_context(self.database.settings(threads=max(1, threads)))

    def register(self, rows: Any) -> str:
        """A name under which SQL can scan an Arrow-compatible object until the run ends."""
        name = f"ductda_input_{uuid.uuid4().hex[:8]}"
        self.connection.register(name, rows)
        self._cleanup.callback(self._unregister, name)
        return name

    def keep(self, phase: str, query: Query) -> Table:
        if self._store is None:
            return self.store(phase, query)
        return self._keep(self._store, phase, query.text, query)

    def keep_input(self, phase: str, table: Table) -> Table:
        if self._store is None:
            return table
        contents = self._contents(table)
        if self.journal.notes_inputs:
            self.journal.inputs.add(self._name(phase, contents))
        kept = self._keep(self._store, phase, contents, self.sql("output/all_rows", rows=table))
        self.drop(table)
        return kept

    def note_input(self, phase: str, rows: Callable[[], str]) -> None:
        """Count rows as part of the input without keeping them. `rows` registers them."""
        if self.journal.notes_inputs:
            self.journal.inputs.add(self._name(phase, self._contents(rows())))

    @property
    def keeps_phases(self) -> bool:
        return self._store is not None

    def has_kept(self, phase: str, query: Query) -> bool:
        return self._store is not None and self._store.has(self._name(phase, query.text))

    def fetch(self, query: Query) -> pa.Table:
        tables = []
        for part in query.parts:
            with self._planned(part):
                tables.append(self.connection.sql(part.text).to_arrow_table())
        return pa.concat_tables(tables)

    def batches(self, query: Query) -> Iterator[pa.RecordBatch]:
        # On a cursor, because any other query on a connection ends its open stream.
        with self.connection.cursor() as cursor:
            cursor.sql(f"USE {sqlfiles.identifier(self.database.catalog)}")
            for part in query.parts:
                with self._planned(part):
                    rows = cursor.sql(part.text)
                    batch_rows = min(self._batch_rows, 1 + _BATCH_CELLS // len(rows.columns))
                    if "DOUBLE[]" in map(str, rows.types):
                        batch_rows = min(batch_rows, _BATCH_VECTORS)
                    reader = rows.to_arrow_reader(batch_rows)
                yield from reader

    def schema(self, query: Query) -> pa.Schema:
        return self.connection.sql(query.text).limit(0).to_arrow_table().schema

    def upload(self, phase: str, rows: pa.Table) -> Table:
        name = self.register(rows)
        try:
            return self.store(phase, self.sql("output/all_rows", rows=name))
        finally:
            self._unregister(name)

    def map_parts(
        self,
        phase: str,
        rows: Relation,
        part_column: str,
        function: parts.PartFunction,
        schema: pa.Schema,
    ) -> Table:
        result = self.upload(phase, no_rows(schema))
        in_order = self.batches(self.sql("output/by_part", rows=rows, part_column=part_column))
        made = (parts.apply(function, part, schema) for part in parts.split(in_order, part_column))
        count = 0
        for gathered in parts.gather(made):
            name = self.register(gathered)
            self.connection.sql(f"INSERT INTO {result} FROM {name}")
            self._unregister(name)
            count += gathered.num_rows
        return Table(result.name, count)

    def make_temporary(self, name: str, parts: Sequence[Query]) -> list[int]:
        """Makes a table that outlasts the run, and returns the number of rows of each part."""
        self.connection.sql(f"CREATE TEMP TABLE {name} AS FROM {parts[0]} LIMIT 0")
        return [self._fill(name, part, f"INSERT INTO {name}").rows for part in parts]

    def adopt(self, table: Table) -> Table:
        return table

    def localise(self, phase: str, query: Query) -> Query:
        return query

    def _name(self, phase: str, identity: str) -> str:
        # The work catalog's name differs from run to run; the names of phases must not.
        return super()._name(phase, identity.replace(self._catalog, ""))

    def _contents(self, rows: Table | str) -> str:
        schema = self.schema(self.sql("output/all_rows", rows=rows))
        return f"{schema}{self.row(self.sql('store/fingerprint', rows=rows))}"

    def _keep(self, store: Store, phase: str, identity: str, query: Query) -> Table:
        name = self._name(phase, identity)
        if store.has(name):
            table = store.use(name)
            self.journal.reused.append(phase)
            return Table(table, self.count(self.sql("output/all_rows", rows=table)))
        with store.adding(name) as table:
            return self._fill(table, query)

    def _create(self, name: str, query: Query) -> Table:
        return self._fill(f"{self._catalog}.{name}", query)

    def _fill(self, name: str, query: Query, statement: str = "") -> Table:
        rows, statement = 0, statement or f"CREATE OR REPLACE TABLE {name} AS"
        for part in query.parts:
            with self._planned(part):
                rows += self.connection.execute(f"{statement}\n{part.text}").fetchall()[0][0]
            statement = f"INSERT INTO {name}"
        if rows > _LARGE_ROWS:
            # Tasks that take turns all hold their memory at once. From here on, queries have tasks
            # for every thread, so Ctrl-C is noticed without the turns.
            self._cleanup.enter_context(self.database.settings(scheduler_process_partial=False))
        return Table(name, rows)

    def _drop(self, table: Table) -> None:
        self.connection.execute(f"DROP TABLE {table}")

    @contextmanager
    def _planned(self, query: Query) -> Iterator[None]:
        self.journal.running(query.text)
        disabled = _JOIN_OPTIMIZERS if _JOINS_AS_WRITTEN in query.text else None
        with self.database.settings(disabled_optimizers=disabled):
            yield

    def _unregister(self, name: str) -> None:
        with suppress(duckdb.Error):
            self.connection.unregister(name)

    def _detach(self) -> None:
        with suppress(duckdb.Error):  # A fatal error, or closing the connection, has dropped it.
            self.connection.execute(f"DETACH {self._catalog}")
