"""What ductda keeps in a database: finished phases, the views over them, and the run record.

Every object carries a comment that marks it as ours. One without the mark is the user's, and is
never replaced or dropped.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from ductda.engine import macros, sqlfiles
from ductda.engine.base import Query, digest
from ductda.engine.database import Database
from ductda.engine.journal import Journal
from ductda.engine.macros import MARK
from ductda.engine.replacing import Record
from ductda.engine.sqlfiles import identifier, literal
from ductda.errors import InputError
from ductda.version import __version__

SCHEMA = "ductda_store"
_MIGRATIONS = sqlfiles.names_in("schema")
FORMAT_VERSION = len(_MIGRATIONS)


class Store:
    """The stored side of one run, whose results go under `name`."""

    def __init__(self, database: Database, name: str, *, replace: bool = False) -> None:
        if not isinstance(name, str) or not name.strip() or "\0" in name:
            raise InputError(f"name must be a schema name; got {name!r}")
        if name.lower() in (SCHEMA, "information_schema", "pg_catalog", "system", "temp"):
            raise InputError(f"the name {name} is reserved; choose another --name")
        if database.catalog.lower() == SCHEMA:
            raise InputError(f"a database may not be called {SCHEMA}; rename the file")
        try:
            database.check_not_shared()
        except InputError as error:
            raise InputError(
                f"{error}; to only read it, leave out --db and give the input as "
                f"{database.path}:TABLE"
            ) from error
        self._database = database
        self._connection = database.connection
        self._name = name
        self._replace = replace
        # DuckDB finds `x.edges` ambiguous when x is both the file and a schema. With no such schema
        # it looks in the file's main schema, so that is where the views go.
        self.schema = "main" if name.lower() == database.catalog.lower() else name.lower()
        self._used: set[str] = set()
        self._depends_on: dict[str, str] = {}
        is_new = not self._stored_format()
        self._earlier = [] if is_new else self._records(self.schema)
        # If the file has been renamed after a schema of ours, that schema's name is now ambiguous.
        is_renamed = not is_new and self.schema != name.lower()
        self._stranded = self._records(name.lower()) if is_renamed else []

    def has(self, phase: str) -> bool:
        return phase in self._objects(SCHEMA)

    def use(self, phase: str) -> str:
        """The name of a kept phase, which now stays for as long as this run's results do."""
        self._used.add(phase)
        return f"{SCHEMA}.{phase}"

    def depend_on(self, view: str, journal: Journal) -> None:
        """Take over an earlier run's view and its input. This run's results go with that view."""
        for record in self._earlier:
            if view in record.views:
                self._depends_on[view] = record.views[view]
                journal.inputs = set(record.inputs)
        for (phase,) in self._run("store/view_phases", schema=self.schema, view=view):
            self.use(phase)

    @contextmanager
    def adding(self, phase: str) -> Iterator[str]:
        """Yields the name of a table to make. It is kept whole or not at all."""
        with self._database.transaction():
            self._upgrade()
            yield f"{SCHEMA}.{phase}"
            self._connection.sql(f"COMMENT ON TABLE {SCHEMA}.{phase} IS {literal(MARK)}")
        self.use(phase)

    def check_free(self, view: str) -> None:
        if not self._objects(self.schema).get(view, True):
            raise InputError(
                f"{self._name}.{view} exists in the database without the comment {MARK!r}, "
                "so it is left alone; choose another --name"
            )

    def check_replaceable(self, command: str, views: Mapping[str, Query], inputs: set[str]) -> None:
        """Refuse a run that would outdate the results of another input, given its views so far."""
        for view in views:
            self.check_free(view)
        versions = self._versions(views)
        clashing = [
            record
            for record in self._earlier
            if record.command == command or self._differing(record, versions)
        ]
        for record in [] if self._replace else clashing + self._stranded:
            record.check_replaceable(self._name, inputs)

    def publish(
        self,
        views: Mapping[str, Query],
        options: dict[str, Any],
        summary: dict[str, Any],
        journal: Journal,
        macro_definitions: Mapping[str, str],
    ) -> list[str]:
        """Show the results and record the run, all at one moment. Returns the views it dropped."""
        versions = self._versions(views)
        runs = Query(sqlfiles.render("store/runs", "duckdb", schema=self.schema))
        with self._database.transaction():
            self._upgrade()
            if self.schema == self._name.lower():
                self._connection.sql(f"CREATE SCHEMA IF NOT EXISTS {identifier(self.schema)}")
            dropped = self._retire_stranded() | self._retire_outdated(views, journal.inputs)
            gone = [f"{self._name}.{v}" for v in sorted(dropped - versions.keys())]
            for view, query in {**views, "runs": runs}.items():
                self.check_free(view)
                self._connection.sql(f"CREATE OR REPLACE VIEW {self._qualified(view)} AS {query}")
                self._connection.sql(f"COMMENT ON VIEW {self._qualified(view)} IS {literal(MARK)}")
            files = sorted(journal.sql_files, key=lambda file: file.path)
            self._run(
                "store/record_run",
                schema=self.schema,
                command=summary["command"],
                options=json.dumps(
                    options | {"input_checksums": sorted(journal.inputs)}, default=str
                ),
                summary=json.dumps(summary | {"dropped": gone}),
                sql_files=json.dumps(
                    [{"path": f.path, "version": f.version, "sha256": f.sha256} for f in files]
                ),
                ductda_version=__version__,
                views=json.dumps(versions),
                phases=json.dumps(sorted(self._used)),
            )
            streaming = self._database.open_streams
            for (phase,) in () if streaming else self._run("store/unused_phases", mark=MARK):
                self._connection.sql(f"DROP TABLE {SCHEMA}.{identifier(phase)}")
            macros.install(self._connection, macro_definitions)
        return gone

    def _retire_outdated(self, views: Mapping[str, Query], inputs: set[str]) -> set[str]:
        """An earlier run's other views stay only if the views it shares with this one agree."""
        versions = self._versions(views)
        # Another engine or another version of ductda words the same view differently.
        agrees = cache(lambda view: view not in views or self._shows(view, views[view]))
        outdated: set[str] = set()
        current = set(versions)
        for record in self._earlier:
            shown = record.views.keys()
            is_current = all(map(agrees, self._differing(record, versions)))
            if not (is_current or self._replace):
                record.check_replaceable(self._name, inputs)
            # A run that only made what this one depends on stays too: its record tells how.
            is_basis = bool(shown) and shown <= self._depends_on.keys()
            if is_current and (is_basis or shown - versions.keys()):
                current |= shown
            else:
                outdated |= shown
                self._run("store/forget_run", run=record.run)
        dropped = set(filter(self._objects(self.schema).get, outdated - current))
        for view in dropped:
            self._connection.sql(f"DROP VIEW {self._qualified(view)}")
        return dropped

    def _retire_stranded(self) -> set[str]:
        if not self._stranded:
            return set()
        schema = self._name.lower()
        qualified = f"{identifier(self._database.catalog)}.{identifier(schema)}"
        for record in self._stranded:
            self._run("store/forget_run", run=record.run)
        objects = self._objects(schema)
        dropped = set(filter(objects.get, objects))
        for view in dropped:
            self._connection.sql(f"DROP VIEW {qualified}.{identifier(view)}")
        if all(objects.values()):
            self._connection.sql(f"DROP SCHEMA {identifier(schema)}")
        return dropped - {"runs"}

    def _records(self, schema: str) -> list[Record]:
        rows = self._run("store/runs_views", schema=schema)
        return [
            Record(command, json.loads(views), frozenset(inputs), source, str(run))
            for run, command, views, inputs, source in rows
        ]

    def _versions(self, views: Mapping[str, Query]) -> dict[str, str]:
        return self._depends_on | {view: digest(query.text) for view, query in views.items()}

    @staticmethod
    def _differing(record: Record, versions: dict[str, str]) -> list[str]:
        return [view for view, old in record.views.items() if versions.get(view, old) != old]

    def _shows(self, view: str, query: Query) -> bool:
        """Whether a stored view has this query's columns and rows."""
        if not self._objects(self.schema).get(view):
            return False
        stored, new = (
            (
                self._connection.sql(f"FROM {rows}").columns,
                self._run("store/fingerprint", rows=rows),
            )
            for rows in (self._qualified(view), str(query))
        )
        return stored == new

    def _stored_format(self) -> int:
        objects = self._objects(SCHEMA)
        if "format" not in objects:
            return 0
        version: int = self._run("store/format_version")[0][0]
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self._database.path or 'the database'} was written by a newer ductda, in format "
                f"{version}; this one reads formats up to {FORMAT_VERSION}, so upgrade ductda"
            )
        return version

    def _upgrade(self) -> None:
        for migration in _MIGRATIONS[self._stored_format() :]:
            self._run(migration)

    def _objects(self, schema: str) -> dict[str, bool]:
        """The tables and views of a schema, each with whether it is ours."""
        return dict(self._run("store/objects", schema=schema, mark=MARK))

    def _qualified(self, view: str) -> str:
        return ".".join(map(identifier, (self._database.catalog, self.schema, view)))

    def _run(self, name: str, /, **values: str) -> list[Any]:
        return sqlfiles.run(self._connection, name, **values)
