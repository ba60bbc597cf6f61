"""A database that stays open from one command to the next."""

import functools
import inspect
from contextlib import ExitStack
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Self

import duckdb
import pyarrow as pa

from ductda.commands import macros
from ductda.commands.declaring import COMMANDS, Command, PublicFunction
from ductda.commands.table_functions import LIMITS, running
from ductda.engine import sqlfiles
from ductda.engine.database import Database
from ductda.engine.failures import blamed_on_input, explained_failures
from ductda.engine.spark.session import Session, is_spark
from ductda.engine.spark.views import SessionViews
from ductda.errors import InputError
from ductda.options import PathLike, is_url
from ductda.runtime.options import RunOptions

if TYPE_CHECKING:  # The stub gives each method its command's signature.
    from ductda import api

    _Commands = api._Commands
else:
    _Commands = object


class Workspace(_Commands):
    """Has every command as a method; each keeps its results here, as `db=` would."""

    def __init__(self, home: Database | SessionViews, defaults: dict[str, Any]) -> None:
        self._home = home
        self._database = home if isinstance(home, Database) else home.database
        self._defaults = defaults
        for words, command in COMMANDS.items():
            *group, name = words.replace("-", "_").split()
            owner = vars(self).setdefault(group[0], SimpleNamespace()) if group else self
            setattr(owner, name, self._method(command))

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        return self._database.connection

    def sql(self, sql: str, parameters: Any = None) -> pa.Table:
        """The rows of a query. On DuckDB it may call any command as a table function."""
        with blamed_on_input("the query"):
            if isinstance(self._home, SessionViews):
                return self._home.sql(sql, parameters)
            limits = {name: value for name, value in self._defaults.items() if name in LIMITS}
            with running(self._home, sql, limits, parameters) as rows:
                return rows.to_arrow_table()

    def close(self) -> None:
        """Close the database, unless it came as an open connection: that stays the caller's."""
        self._home.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _method(self, command: Command) -> PublicFunction:
        defaults = {name: v for name, v in self._defaults.items() if name in command.parameters}
        method = functools.partial(command.function, db=self._home, **defaults)
        return functools.wraps(command.function)(method)


def connect(
    path: PathLike | duckdb.DuckDBPyConnection | Session | None = None,
    *,
    temp_dir: PathLike | None = None,
    **defaults: Any,
) -> Workspace:
    """Open a workspace: on a database file, on an open DuckDB connection, or in memory.

    On the session of a dbt Python model, commands read its tables and store nothing.

    On a Spark session, commands run there and leave their results as its temporary views.

    Options such as `memory`, `threads` or `name` become the defaults of its commands.
    """
    unknown = defaults.keys() - (inspect.signature(RunOptions).parameters.keys() - {"db"})
    if unknown:
        raise InputError(f"connect has no option {min(unknown)}")
    if is_spark(path, "SparkSession"):
        if defaults.get("engine", "spark") != "spark" or "master" in defaults:
            raise InputError("a Spark session has its engine and its master; leave them out")
        return Workspace(SessionViews(path, temp_dir), defaults | {"engine": "spark"})
    if is_url(temp_dir):
        raise InputError("only a workspace on a Spark session takes a URL as temp_dir")
    with explained_failures(), ExitStack() as on_failure:
        # dbt wraps its connection, and has a transaction open on it. A cursor has its own.
        is_wrapped = hasattr(path, "cursor") and not isinstance(path, duckdb.DuckDBPyConnection)
        database = Database(_cursor_of(path) if is_wrapped else path, temp_dir)
        on_failure.callback(database.close)
        database.read_only |= is_wrapped  # dbt stores what the model returns.
        database.check_not_shared()
        macros.load(database.connection)
        on_failure.pop_all()
    return Workspace(database, defaults)


def _cursor_of(wrapper: Any) -> duckdb.DuckDBPyConnection:
    """A new connection to the same database, which looks for tables in the same schema."""
    cursor = wrapper.cursor()
    if not isinstance(cursor, duckdb.DuckDBPyConnection):
        raise InputError(f"connect takes a connection to DuckDB, not a {type(wrapper).__name__}")
    [place] = sqlfiles.run(wrapper, "store/current_schema")
    cursor.sql(f"USE {'.'.join(map(sqlfiles.identifier, place))}")
    return cursor
