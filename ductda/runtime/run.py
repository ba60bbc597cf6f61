"""One run of one command: its engine, where its rows go, and what it leaves in the database."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from typing import Any, Self, TypeVar

import pyarrow as pa

from ductda.engine.base import Engine, Query
from ductda.engine.columns import no_rows
from ductda.engine.database import Database
from ductda.engine.duck import DuckDBEngine
from ductda.engine.failures import explained_failures
from ductda.engine.journal import Journal
from ductda.engine.lineage import possible_inputs
from ductda.engine.spark import session as spark_session
from ductda.engine.spark.engine import SparkEngine
from ductda.engine.spark.views import SessionViews
from ductda.engine.store import Store
from ductda.errors import InputError
from ductda.io.output.rows import Output
from ductda.io.output.spark import ClusterOutput, is_for_executors
from ductda.io.output.whole_file import WholeFile
from ductda.options import RunOptions, is_url, parse_size
from ductda.runtime.memory import MemoryPlan
from ductda.runtime.resources import Room

PREVIEW_ROWS = 40
PREVIEW_KEY = b"ductda.preview"
"""In the metadata of a table that holds only some of a result's rows, or none."""
_SUMMARY_KEY = b"ductda"

File = TypeVar("File", bound=WholeFile)


def summary(result: pa.Table | pa.RecordBatchReader) -> dict[str, Any]:
    """What the command that made this result would print, as a dict."""
    metadata = getattr(getattr(result, "schema", None), "metadata", None) or {}
    if _SUMMARY_KEY not in metadata:
        raise InputError("this is not the result of a ductda command, so it has no summary")
    return dict(json.loads(metadata[_SUMMARY_KEY]))


class Run:
    """An analysis fills `summary`, names its views and delivers its rows; `finish` does the rest.

    Until `finish`, nothing that a user can see has changed.
    """

    engine: Engine
    room: Room
    threads: int
    """The most cores that the options, the machine and the memory allow."""

    def __init__(self, command: str, options: RunOptions, *, stores: bool = True) -> None:
        self.options = options
        self.summary: dict[str, Any] = {"command": command}
        self.journal = Journal(show_sql=options.show_sql, quiet=options.quiet)
        self._workspace = options.db if isinstance(options.db, SessionViews) else None
        self._session_views = self._workspace if stores else None
        self._stores = stores and options.db is not None and not self._workspace
        self._fetch = options.fetch or ("table" if options.output is None else "none")
        self._closed_pipe: BrokenPipeError | None = None
        self._store: Store | None = None
        self._views: dict[str, Query] = {}
        self._result = no_rows(pa.schema([]))
        self._streams: Sequence[Iterable[pa.RecordBatch]] = ()
        self._other_files: list[WholeFile] = []
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        options = self.options
        temp_limit = parse_size("temp_limit", options.temp_limit)
        with ExitStack() as resources:
            target = options.output
            by_executors = options.engine == "spark" and target and is_for_executors(target)
            self.output = None if target is None or by_executors else Output(target)
            self.database = self._open_database(resources)
            if self._stores and not self.database.read_only:
                self._store = Store(self.database, options.name, replace=options.replace)
            self.journal.notes_inputs = bool(self._store or self._session_views)
            self._memory = MemoryPlan(options, self.database, collects=self._fetch == "table")
            self.threads = self._memory.threads
            local = resources.enter_context(self._local_engine(temp_limit))
            self.engine = local
            all_memory, spark_free = self._memory.total, None
            if self._workspace and options.engine != "spark":
                raise InputError("a workspace on a Spark session runs on Spark; leave out engine")
            if options.engine == "spark":
                self.engine = spark = self._spark_engine(resources, local, all_memory, temp_limit)
                spark_free = spark.free_bytes()
                if target and by_executors:
                    self.output = ClusterOutput(target, spark)
            if self.output and self.database.path:
                self.output.check_is_not(self.database.path)
            self.room = Room(
                memory=all_memory,
                spark_free=spark_free,
                temp_folder=self.database.scratch.path.parent,
                temp_limit=temp_limit,
                database=self.database.path if self._store else None,
                output=self.output.path if self.output else None,
                collects=self._fetch == "table",
                takes_rows=self.wants_rows,
            )
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def wants_rows(self) -> bool:
        """False if the user wants only the summary and what is kept in the database."""
        return self._fetch != "none" or self.output is not None

    @property
    def keeps_result(self) -> bool:
        """Whether the result's rows will be read again later, and so should be in tables."""
        return bool(self._store or self._session_views) or self._fetch == "batches"

    @property
    def kernel_memory(self) -> int:
        """The bytes that a kernel and its input may take, within `making_room`."""
        return self._memory.kernel

    def making_room(self) -> AbstractContextManager[None]:
        """Has DuckDB move its tables to disk while a kernel runs."""
        return self.database.settings(memory_limit=f"{self._memory.duckdb_beside_kernel}B")

    def protect(self, file: WholeFile, *inputs: object) -> None:
        """Refuse a file that would replace one of the inputs, or what a view among them reads."""
        if file.path and file.path.exists():
            for given in inputs:
                for source in possible_inputs(self.database.connection, given):
                    file.check_is_not(source)

    def also_writes(self, file: File, *inputs: object) -> File:
        """A further file, which like the output replaces no input and appears only at the end."""
        self._resources.callback(file.discard)
        self.protect(file, *inputs, self.database.path)
        others = [self.database.path, self.output and self.output.path]
        if file.path in [path.resolve() for path in others if path]:
            raise InputError(f"{file.path} is also the output or the database; choose another name")
        self._other_files.append(file)
        return file

    def phase(self, name: str) -> AbstractContextManager[None]:
        return self.journal.phase(name)

    def view(self, name: str, query: Query) -> None:
        """Show these rows in the database, if there is one. They must come from kept tables."""
        if self._store:
            self._store.check_free(name)
            self._views[name] = query
        elif self._session_views:
            self._session_views.check_free(self.options.name, name)
            self._views[name] = query
        if name == "points":
            self.input_is_read()
            self._check_replaceable()

    def input_is_read(self) -> None:
        """What has been kept so far is the input. Naming the view `points` says so too."""
        self.journal.notes_inputs = False

    def rest_on(self, *views: str) -> None:
        """The results come from these views of the run's own schema, and last only as they do."""
        if self._store:
            for view in views:
                self._store.rest_on(view, self.journal)
            self.input_is_read()

    def deliver(self, *parts: Query) -> list[int]:
        """Send the result where the user wants it, and return the number of rows of each part."""
        engine = self.engine
        if self._fetch == "table":
            tables = [engine.fetch(part) for part in parts]
            self._result = pa.concat_tables(tables)
            return [table.num_rows for table in tables]
        self._result = no_rows(engine.schema(parts[0]))
        if isinstance(self.output, ClusterOutput):
            self._resources.callback(self.output.discard)
            self.summary.update(self.output.summary)
            return self.output.write(parts)
        streams = [engine.batches(part) for part in parts]
        if self.output:
            try:
                return self._write(self.output, streams)
            except BrokenPipeError as error:
                if not (self._store or self._other_files):
                    raise
                self._closed_pipe = error  # The database and the other files are still wanted.
        if self._fetch == "batches":
            self._streams = streams
        return [engine.count(part) for part in parts]

    def deliver_stream(self, reader: pa.RecordBatchReader) -> int | None:
        """As `deliver`, for rows that can be read only once; their number may not be known yet."""
        self._result = no_rows(reader.schema)
        if isinstance(self.output, ClusterOutput):
            uploaded = self.engine.upload("result", reader.read_all())
            return self.deliver(self.engine.sql("output/all_rows", rows=uploaded))[0]
        if self.output:
            return self._write(self.output, [reader])[0]
        if self._fetch == "batches":
            self._streams = [reader]
            return None
        rows, kept = 0, []
        for batch in reader:
            kept.append(batch if self._fetch == "table" else batch[: max(0, PREVIEW_ROWS - rows)])
            rows += batch.num_rows
            if not kept[-1].num_rows:
                kept.pop()
        self._result = pa.Table.from_batches(kept, reader.schema)
        return rows

    def preview(self, rows: pa.Table) -> None:
        """The few rows to return, and for the command line to show, in place of the result."""
        self._result = rows

    def finish(self, arguments: dict[str, Any]) -> pa.Table | pa.RecordBatchReader:
        store = self._store
        self.input_is_read()
        self._check_replaceable()
        if store:
            views = {name: self.engine.localise(name, view) for name, view in self._views.items()}
            self.summary.update(
                db=str(self.database.path or ":memory:"),
                views=[f"{self.options.name}.{name}" for name in views],
                dropped=[],
                reused=list(dict.fromkeys(self.journal.reused)),
            )
        if self._session_views and isinstance(self.engine, SparkEngine):
            self._session_views.publish(self.engine, self.options.name, self._views, self.summary)
        self.summary["seconds"] = {name: round(s, 3) for name, s in self.journal.seconds.items()}
        self.summary = _strict_json(self.summary)
        if store:
            store.publish(views, _strict_json(arguments), self.summary, self.journal)
        for file in filter(None, [self.output, *self._other_files]):
            file.reveal()
        if self._closed_pipe:
            raise self._closed_pipe
        metadata = {_SUMMARY_KEY: json.dumps(self.summary)}
        if self._fetch == "none":
            metadata[PREVIEW_KEY] = "true"
        result = self._result.replace_schema_metadata(metadata)
        if self._fetch != "batches":
            return result
        self._resources.enter_context(self.database.streaming())
        batches = self._stream(result, self._resources.pop_all())
        next(batches)
        return pa.RecordBatchReader.from_batches(result.schema, batches)

    def _check_replaceable(self) -> None:
        inputs = self.journal.inputs
        if self._store:
            self._store.check_replaceable(self.summary["command"], self._views, inputs)
        elif self._session_views and not self.options.replace:
            self._session_views.check_replaceable(self.options.name, inputs)

    def _stream(self, rows: pa.Table, resources: ExitStack) -> Iterator[pa.RecordBatch]:
        with resources, explained_failures():
            yield None  # Started at once, so that a reader dropped unread still frees the run.
            yield from rows.to_batches()
            for stream in self._streams:
                yield from stream

    def _write(self, output: Output, streams: Sequence[Iterable[pa.RecordBatch]]) -> list[int]:
        self._resources.callback(output.discard)
        with output.writing(self._result.schema, self.database.scratch) as write:
            counts = [sum(map(write, stream)) for stream in streams]
        self.summary.update(output.summary)
        return counts

    def _open_database(self, resources: ExitStack) -> Database:
        options = self.options
        if isinstance(options.db, Database | SessionViews):
            if options.temp_dir is not None:
                raise InputError("a workspace has one temp_dir; give it to ductda.connect")
            return options.db if isinstance(options.db, Database) else options.db.database
        database = Database(options.db, None if is_url(options.temp_dir) else options.temp_dir)
        resources.callback(database.close, discard_if_empty=True)
        return database

    def _spark_engine(
        self, resources: ExitStack, local: DuckDBEngine, memory: float, temp_limit: int | None
    ) -> SparkEngine:
        with self.phase("start Spark"):
            if self._workspace:
                session, temp_dir = self._workspace.session, self._workspace.temp_dir
            else:
                opened = spark_session.opened(self.options, memory, self.database.scratch.path)
                session, temp_dir = resources.enter_context(opened), self.options.temp_dir
            return resources.enter_context(SparkEngine(session, local, temp_dir, temp_limit))

    def _local_engine(self, temp_limit: int | None) -> DuckDBEngine:
        return DuckDBEngine(
            self.database,
            self.journal,
            store=self._store,
            memory=self._memory.duckdb,
            threads=self.threads,
            temp_limit=temp_limit,
        )


def _strict_json(value: Any) -> Any:
    """JSON has no infinity; null stands for it."""
    if isinstance(value, dict):
        return {key: _strict_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
