"""One run of one command: its engine, its files, and what it leaves in the database."""

import json
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from typing import Any, Self, TypeVar

import pyarrow as pa

from ductda.engine.base import Engine, Query
from ductda.engine.database import Database
from ductda.engine.duck import DuckDBEngine
from ductda.engine.journal import Journal
from ductda.engine.lineage import possible_inputs
from ductda.engine.spark import session as spark_session
from ductda.engine.spark.engine import SparkEngine
from ductda.engine.spark.session import SessionOptions
from ductda.engine.spark.views import SessionViews
from ductda.engine.store import Store
from ductda.errors import InputError
from ductda.io.output.rows import Output, output_to
from ductda.io.output.spark import ClusterOutput, is_for_executors
from ductda.io.output.whole_file import WholeFile
from ductda.options import is_url, parse_size
from ductda.runtime.delivery import Delivery, OutputSummary
from ductda.runtime.memory import MemoryPlan
from ductda.runtime.options import RunOptions
from ductda.runtime.resources import Resources
from ductda.runtime.result import PREVIEW_KEY, SUMMARY_KEY, Lines, Result, Summary, strict_json

File = TypeVar("File", bound=WholeFile)
Value = TypeVar("Value")


class RowCount(Summary):
    is_detail = True
    rows: int | None


class StoredSummary(Summary):
    views: list[str]
    dropped: list[str]
    """Views of an earlier run on the same input, which this one has outdated."""
    db: str | None = None
    reused: list[str] | None = None

    def lines(self) -> Lines:
        yield "database", self.db
        yield from ((key, getattr(self, key)) for key in ("views", "dropped", "reused"))


class RunSummary(Summary):
    is_detail = True
    command: str
    seconds: dict[str, float]

    def lines(self) -> Lines:
        yield "time", f"{sum(self.seconds.values()):.2f} s"
        yield from ((f"  {phase}", f"{seconds:.2f} s") for phase, seconds in self.seconds.items())


class Run:
    """Until `finish` takes the command's result, nothing that a user can see has changed."""

    engine: Engine
    resources: Resources
    delivery: Delivery

    def __init__(
        self,
        command: str,
        options: RunOptions,
        inputs: Sequence[object] = (),
        *,
        stores: bool = True,
        into: str | None = None,
    ) -> None:
        """`inputs` are the arguments that may lead to files which the command reads.

        `into` names a temporary table that takes the rows.
        """
        self.options = options
        self.journal = Journal(show_sql=options.show_sql, quiet=options.quiet)
        self._command, self._inputs, self._into = command, inputs, into
        self._workspace = options.db if isinstance(options.db, SessionViews) else None
        self._session_views = self._workspace if stores else None
        self._stores = stores and options.db is not None and not self._workspace
        usual = "table" if options.output is None else "none"
        self._fetch = "temporary table" if into else options.fetch or usual
        self._closed_pipe: BrokenPipeError | None = None
        self._store: Store | None = None
        self._files: list[WholeFile] = []
        self._is_done = False

    def __enter__(self) -> Self:
        options, target = self.options, self.options.output
        if self._workspace and options.engine != "spark":
            raise InputError("a workspace on a Spark session runs on Spark; leave out --engine")
        temp_limit = parse_size("temp_limit", options.temp_limit)
        with ExitStack() as self._cleanup:
            by_executors = options.engine == "spark" and target and is_for_executors(target)
            output: Output | ClusterOutput | None
            output = None if target is None or by_executors else output_to(target)
            self.database = database = self._open_database()
            if self._stores and not database.read_only:
                self._store = Store(database, options.name, replace=options.replace)
            self.journal.notes_inputs = bool(self._store or self._session_views)
            plan = MemoryPlan(options, database, collects=self._fetch == "table")
            limits = {"memory": plan.duckdb, "threads": plan.threads, "temp_limit": temp_limit}
            local = DuckDBEngine(database, self.journal, store=self._store, **limits)
            self.engine, spark_free = self._cleanup.enter_context(local), None
            if options.engine == "spark":
                self.engine = spark = self._spark_engine(local, plan.total, temp_limit)
                spark_free = spark.free_bytes()
                output = ClusterOutput(target, spark) if target and by_executors else output
            self._output = output and self.also_writes(output)
            self.delivery = Delivery(self.engine, self._fetch, output, self._into)
            self.resources = Resources(
                threads=plan.threads,
                quiet=options.quiet,
                memory=plan.total,
                kernel_memory=plan.kernel,
                plan=plan,
                database=database,
                temp_limit=temp_limit,
                stored_in=database.path if self._store else None,
                output=output.path if output else None,
                collects=self._fetch == "table",
                takes_rows=self.wants_rows,
                spark_free=spark_free,
            )
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def wants_rows(self) -> bool:
        """False if the user wants only the summary and what is kept in the database."""
        return self._fetch != "none" or self.options.output is not None

    @property
    def keeps_result(self) -> bool:
        """Whether the result's rows will be read again later, and so should be in tables."""
        return bool(self._store or self._session_views) or self._fetch == "batches"

    def phase(self, name: str) -> AbstractContextManager[None]:
        return self.journal.phase(name)

    def also_writes(self, file: File) -> File:
        """Adds a file, which appears only at the end and may replace none that the run reads."""
        self._cleanup.callback(file.discard)
        self._check_is_no_input(file, (*self._inputs, self.database.path))
        if file.path and file.path in [other.path for other in self._files]:
            raise InputError(f"{file.path} is also the output; choose another name")
        self._files.append(file)
        return file

    def also_reads(self, given: object) -> None:
        """Adds an input that no argument shows, such as the statements in a file."""
        for file in self._files:
            self._check_is_no_input(file, [given])

    def hold(self, resource: AbstractContextManager[Value]) -> Value:
        """Keeps a resource open for as long as the run's rows can be read."""
        return self._cleanup.enter_context(resource)

    def input_is_read(self, views: Mapping[str, Query] | None = None) -> None:
        """Marks all that has been kept so far as the input.

        With `views`, it refuses now if showing them would drop the results of another input.
        """
        self.journal.notes_inputs = False
        name, inputs = self.options.name, self.journal.inputs
        if views is not None and self._store:
            self._store.check_replaceable(self._command, views, inputs)
        elif views is not None and self._session_views:
            self._session_views.check_replaceable(name, views, inputs, self.options.replace)

    def depends_on(self, *views: str) -> None:
        """The results come from these views of the run's own schema, and last only as they do."""
        if self._store:
            for view in views:
                self._store.depend_on(view, self.journal)
            self.input_is_read()

    def deliver(self, *parts: Query) -> list[int]:
        """Send the rows where the user wants them, and return the number in each part."""
        try:
            return self.delivery.send(parts)
        except BrokenPipeError as error:
            if not (self._store or self._files[1:]):
                raise
            self._closed_pipe = error  # The database and the other files are still wanted.
            return [self.engine.count(part) for part in parts]

    def finish(
        self, result: Result, arguments: dict[str, Any], macros: Mapping[str, str]
    ) -> tuple[pa.Table, Result]:
        """Publishes everything. Returns the caller's table, and the result with a whole summary."""
        self.input_is_read(result.views)
        with self.phase("output"):
            table = self._rows_of(result)
        written = [OutputSummary(**self._output.summary)] if self._output else []
        count = [RowCount(result.preview.total)] if result.preview and result.preview.total else []
        seconds = {name: round(value, 3) for name, value in self.journal.seconds.items()}
        result += Result([*written, *count, RunSummary(self._command, seconds)])
        result += Result(self._publish(result, arguments, macros))
        for file in self._files:
            file.reveal()
        if self._closed_pipe:
            raise self._closed_pipe
        metadata = {SUMMARY_KEY: json.dumps(strict_json(result.summary_dict()))}
        if self._fetch == "none":
            metadata[PREVIEW_KEY] = "true"
        table = table.replace_schema_metadata(metadata)
        if self._fetch == "batches":
            self._cleanup.enter_context(self.database.streaming())
            table = self.delivery.reader(table.schema, self._cleanup.pop_all())
        else:
            self._is_done = True
        return table, result

    def _check_is_no_input(self, file: WholeFile, inputs: Sequence[object]) -> None:
        if file.path and file.path.exists():
            for given in inputs:
                for source in possible_inputs(self.database.connection, given):
                    file.check_is_not(source)

    def _rows_of(self, result: Result) -> pa.Table:
        options = self.options
        if result.rows and self.wants_rows:
            self.deliver(result.rows)
        is_silent = options.quiet and (options.output or options.db) is not None
        if result.preview and options.fetch == "none" and not is_silent:
            return result.preview.fetch()
        return self.delivery.table

    def _publish(
        self, result: Result, arguments: dict[str, Any], macros: Mapping[str, str]
    ) -> list[Summary]:
        name, summary = self.options.name, result.summary_dict()
        if self._session_views and isinstance(self.engine, SparkEngine):
            shown = self._session_views.publish(self.engine, name, result.views, summary)
            return [StoredSummary(*shown)]
        if not self._store:
            return []
        views = {view: self.engine.localise(view, query) for view, query in result.views.items()}
        path, reused = str(self.database.path or ":memory:"), [*dict.fromkeys(self.journal.reused)]
        stored = StoredSummary([f"{name}.{view}" for view in views], [], path, reused)
        recorded = strict_json(arguments), strict_json(summary | stored.as_dict())
        dropped = self._store.publish(views, *recorded, self.journal, macros)
        return [replace(stored, dropped=dropped)]

    def _open_database(self) -> Database:
        options = self.options
        if isinstance(options.db, Database | SessionViews):
            if options.temp_dir is not None:
                raise InputError("a workspace has one temp_dir; give it to ductda.connect")
            return options.db if isinstance(options.db, Database) else options.db.database
        temp_dir = None if is_url(options.temp_dir) else options.temp_dir
        database = Database(options.db, temp_dir, private=options.db is None)

        @self._cleanup.push
        def close(failure: object, *_: object) -> None:
            database.close(discard_if_empty=True, reuse=self._is_done and not failure)

        return database

    def _spark_engine(
        self, local: DuckDBEngine, memory: float, temp_limit: int | None
    ) -> SparkEngine:
        with self.phase("start Spark"):
            if self._workspace:
                session, temp_dir = self._workspace.session, self._workspace.temp_dir
            else:
                temp_dir = self.options.temp_dir
                wanted = SessionOptions(self.options.master, self.options.threads, temp_dir)
                opened = spark_session.opened(wanted, memory, self.database.scratch.path)
                session = self._cleanup.enter_context(opened)
            return self._cleanup.enter_context(SparkEngine(session, local, temp_dir, temp_limit))
