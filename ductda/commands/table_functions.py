"""Every command as a table function in the user's SQL.

DuckDB has no table functions in Python. So each call runs first, into a temporary table, and the
statement then reads that table in its place.
"""

import uuid
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any

import duckdb

from ductda.commands import macros
from ductda.commands.declaring import COMMANDS, Command
from ductda.commands.keywords import SQL, respelled
from ductda.engine.database import Database
from ductda.engine.macros import users_macros
from ductda.engine.statements import Call, Tokens, statements_of, table_function_calls, visible_ctes
from ductda.errors import Error, InputError
from ductda.runtime.options import RunOptions

LIMITS = ("memory", "threads", "temp_limit", "quiet", "show_sql")
"""The shared options that a call takes. The rest say where rows go, and the query decides that."""


def table_functions() -> dict[str, Command]:
    """By their names in SQL. `query` is DuckDB's own."""
    named = {command.python_name.replace(".", "_"): command for command in COMMANDS.values()}
    return {name: command for name, command in named.items() if name != "query"}


@contextmanager
def running(
    database: Database, script: str, limits: Mapping[str, Any], parameters: Any = None
) -> Iterator[duckdb.DuckDBPyRelation]:
    """Runs a script, and yields the rows of its last statement, which gets the `parameters`."""
    *earlier, last = statements_of(script) or [Tokens()]
    if not last:
        raise InputError("the query is empty")
    try:
        for statement in earlier:
            with ExitStack() as tables:
                sql, _ = _Statement(database, limits, tables).with_calls_run(statement, None)
                database.connection.execute(sql).fetchall()
        with ExitStack() as tables:
            sql, values = _Statement(database, limits, tables).with_calls_run(last, parameters)
            yield database.connection.sql(sql, params=values)
    except duckdb.Error as error:
        if "read-only mode" in str(error):
            database.check_not_shared()
        raise


@dataclass
class _Statement:
    database: Database
    limits: Mapping[str, Any]
    tables: ExitStack
    """Drops the temporary tables."""
    parameters: dict[str, Any] = field(default_factory=dict)

    def with_calls_run(self, statement: Tokens, parameters: Any) -> tuple[str, Any]:
        """The statement that is left to run, and its parameters."""
        if not self._next_call(statement):
            return statement.sql(), parameters
        statement = self._with_named_parameters(statement, parameters)
        while call := self._next_call(statement):
            if statement.is_stored_for_later:
                raise InputError(
                    f"{call.name}() runs once, so a view, macro or prepared statement would keep "
                    "today's rows when its input changes; use CREATE TABLE ... AS"
                )
            rows = f"query_table('{self._run(statement, call)}')"
            has_alias = statement.word(call.stop) == "as" or _is_alias(statement.word(call.stop))
            alias = "" if has_alias else f" AS {call.name} "
            statement = Tokens.of(
                statement.sql(0, call.start) + rows + alias + statement.sql(call.stop)
            )
        return statement.sql(), self._parameters_of(statement)

    @cached_property
    def _users_macros(self) -> set[str]:
        return users_macros(self.database.connection)

    def _next_call(self, statement: Tokens) -> Call | None:
        for call in table_function_calls(statement, table_functions()):
            if not (_suits_macro(call) or call.name in self._users_macros):
                return call
        return None

    def _run(self, statement: Tokens, call: Call) -> str:
        command = table_functions()[call.name]
        slots = [name for name, each in command.parameters.items() if not each.is_keyword_only]
        given = dict(zip(slots, call.positional, strict=False))
        if len(call.positional) > len(slots) or given.keys() & call.named.keys():
            raise InputError(
                f"{call.name} takes {', '.join(slots)} in this order, each once; name the other "
                "arguments, as in metric := 'cosine'"
            )
        if refused := (call.named.keys() & RunOptions.__dataclass_fields__.keys()) - {*LIMITS}:
            raise InputError(
                f"{call.name} has no option {min(refused)} in SQL; it runs on this database, and "
                "CREATE TABLE ... AS or COPY keeps its rows"
            )
        if sizing := call.named.keys() & {"dry_run", "count_only"}:
            raise InputError(f"{min(sizing)} gives no rows; use it outside SQL, or count(*) here")
        ctes, table = visible_ctes(statement, call.start), self._new_table()
        keyword = "WITH RECURSIVE" if any(t.word == "recursive" for t in statement) else "WITH"
        prefix = f"{keyword} {', '.join(ctes.values())}" if ctes else ""
        values = {
            name: self._value(tokens, ctes, prefix, name in command.inputs)
            for name, tokens in (given | call.named).items()
        }
        try:
            command.run((), {**self.limits, **values, "db": self.database}, into=table)
        except Error as error:
            error.args = (respelled(str(error), command.known_parameters, SQL),)
            raise
        return table

    def _value(self, tokens: Tokens, ctes: Container[str], prefix: str, is_input: bool) -> Any:
        """An input may also be a table's bare name, a common table expression or a subquery."""
        if is_input and tokens.is_query:
            return self._stored(Tokens.of(f"{prefix} FROM ({tokens.sql()})"))
        if (
            is_input
            and all(t.word == "." or t.word.isidentifier() for t in tokens)
            and tokens.word(0) != "null"
        ):
            value: Any = "".join(token.word for token in tokens)
        else:
            query = Tokens.of(f"{prefix} SELECT {tokens.sql()}")
            rows = self.database.connection.sql(query.sql(), params=self._parameters_of(query))
            value = _plain(rows.fetchall()[0][0])
        if is_input and isinstance(value, str) and value.lower() in ctes:
            return self._stored(Tokens.of(f"{prefix} FROM {value}"))
        return value

    def _stored(self, query: Tokens) -> str:
        table, values = self._new_table(), self._parameters_of(query)
        self.database.connection.sql(f"CREATE TEMP TABLE {table} AS {query.sql()}", params=values)
        return table

    def _new_table(self) -> str:
        table = f"subquery_{uuid.uuid4().hex[:12]}"
        self.tables.callback(self._drop, table)
        return table

    def _drop(self, table: str) -> None:
        with suppress(duckdb.Error):  # A closed connection or a rollback has dropped it.
            self.database.connection.sql(f"DROP TABLE IF EXISTS temp.{table}")

    def _with_named_parameters(self, statement: Tokens, parameters: Any) -> Tokens:
        """Numbers each `?`, so that it keeps its value when the statement is taken apart."""
        if isinstance(parameters, Sequence):
            parameters = dict(enumerate(parameters, start=1))
        self.parameters = {str(name).lower(): value for name, value in (parameters or {}).items()}
        numbers = iter(range(1, len(statement) + 1))
        return Tokens.of(
            "".join(f"${next(numbers)} " if t.word == "?" else t.text for t in statement)
        )

    def _parameters_of(self, tokens: Tokens) -> dict[str, Any] | None:
        used = {tokens.word(at + 1) for at, token in enumerate(tokens) if token.word == "$"}
        return {name: value for name, value in self.parameters.items() if name in used} or None


def _suits_macro(call: Call) -> bool:
    """A few macros have a command's name. They take the calls that have only their arguments."""
    parameters = macros.parameters().get(call.name)
    if parameters is None or (not call.positional and "source" not in call.named):
        return False
    has_subquery = any(argument.is_query for argument in call.positional[:1])
    return call.named.keys() <= {*parameters} and not has_subquery


def _is_alias(word: str) -> bool:
    """Whether a word after a table names it, as DuckDB's parser sees it."""
    try:
        return bool(word.strip(";,)") and duckdb.extract_statements(f"FROM f() {word}"))
    except duckdb.ParserException:
        return False


def _plain(value: Any) -> Any:
    """DuckDB reads 0.1 as a DECIMAL."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return float(value) if isinstance(value, Decimal) else value
