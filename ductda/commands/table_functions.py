"""Every command as a table function in the user's SQL.

DuckDB has no table functions in Python. So each call runs first, into a temporary table, and the
statement then reads that table in its place.
"""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import count
from typing import Any

import duckdb

from ductda.commands import macros
from ductda.commands.declaring import COMMANDS, Command
from ductda.commands.keywords import SQL, respelled
from ductda.engine import sqlfiles
from ductda.engine.database import Database
from ductda.engine.macros import users_macros
from ductda.engine.statements import (
    Call,
    Cte,
    Tokens,
    alias_place,
    in_scope,
    is_same_name,
    statements_of,
    table_function_calls,
    visible_ctes,
)
from ductda.errors import Error, InputError
from ductda.io.opening import is_file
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
    names: dict[str, str] = field(default_factory=dict)
    """What an error calls each temporary table."""

    def with_calls_run(self, statement: Tokens, parameters: Any) -> tuple[str, Any]:
        """The statement that is left to run, and its parameters."""
        while plainer := self._with_plainer_input(statement):
            statement = plainer
        if not self._next_call(statement):
            return statement.sql(), parameters
        statement = self._with_named_parameters(statement, parameters)
        while call := self._next_call(statement):
            if statement.defines:
                raise InputError(
                    f"{call.name}() runs once, so a {statement.defines} would keep "
                    "today's rows when its input changes; use CREATE TABLE ... AS"
                )
            if cte := self._shared_cte(statement, call):
                statement = self._with_cte_stored(statement, cte)
            else:
                statement = self._with_call_run(statement, call)
        return statement.sql(), self._parameters_of(statement)

    @cached_property
    def _users_macros(self) -> set[str]:
        return users_macros(self.database.connection)

    def _calls(self, statement: Tokens) -> Iterator[Call]:
        calls = table_function_calls(statement, table_functions())
        return (call for call in calls if call.name not in self._users_macros)

    def _next_call(self, statement: Tokens) -> Call | None:
        for call in self._calls(statement):
            if call.repeated:
                raise InputError(f"{call.name} is given {call.repeated[0]} twice; give it once")
            if not _suits_macro(call) or self._lacks_macros_columns(statement, call):
                return call
        return None

    def _lacks_macros_columns(self, statement: Tokens, call: Call) -> bool:
        """A graph macro needs the columns src and dst, but its command finds others."""
        if statement.defines or not (call.name.startswith("graph_") and call.positional):
            return False
        source = f"SELECT src, dst FROM query_table({call.positional[0].sql()})"
        query = in_scope(_readable_ctes(statement, call.start), source)
        if any(token.word in ("?", "$") for token in query):  # With values, it would run.
            return False
        try:
            self.database.connection.sql(query.sql())
        except duckdb.BinderException:
            return True
        return False

    def _with_plainer_input(self, statement: Tokens) -> Tokens | None:
        """Makes a subquery of one table function, or a string of one name that a macro gets."""
        for call in self._calls(statement):
            command = table_functions()[call.name]
            given = dict(zip(command.parameters, call.positional, strict=False)) | call.named
            for tokens in filter(None, map(given.get, ("source", *command.inputs))):
                # In a user's macro, the name may be a parameter.
                if tokens.table_name and _suits_macro(call) and statement.defines != "macro":
                    sql = sqlfiles.literal(tokens.table_name)
                elif tokens.word(1) == "(" and self._gives_table(tokens.word(0)):
                    sql = f"(FROM {tokens.sql()})"
                else:
                    continue
                start = next(at for at, token in enumerate(statement) if token is tokens[0])
                return statement.replaced(start, start + len(tokens), sql)
        return None

    def _gives_table(self, function: str) -> bool:
        return function in table_functions() or bool(
            sqlfiles.run(self.database.connection, "store/is_table_function", name=function)
        )

    def _shared_cte(self, statement: Tokens, call: Call) -> Cte | None:
        """The first that both the call and something else may read.

        If each computed it for itself, they would get different rows of a sample, say.
        """
        read, shared = Tokens(statement[call.start + 1 : call.stop]), None
        for cte in reversed(visible_ctes(statement, call.start)):
            if read.mentions(cte.name):
                if not cte.body.is_query:
                    raise InputError(
                        f"{call.name}() cannot read {cte.name}, which changes a table; make that "
                        "change in an earlier statement"
                    )
                read.extend(cte.body)
                is_shared = statement.mentions(cte.name) - cte.tokens.mentions(cte.name) > 1
                if is_shared and cte.body.word(1) not in self.names:
                    shared = cte
        return shared

    def _with_cte_stored(self, statement: Tokens, cte: Cte) -> Tokens:
        name, ctes = sqlfiles.identifier(cte.name), _readable_ctes(statement, cte.start)
        table = self._stored(in_scope([*ctes, cte], f"FROM {name}"), cte.name)
        stop = cte.start + len(cte.tokens)
        return statement.replaced(cte.start, stop, f"{name} AS (FROM {table})")

    def _with_call_run(self, statement: Tokens, call: Call) -> Tokens:
        place = alias_place(statement, call)
        rows = f"query_table('{self._run(statement, call)}')"
        if place > call.stop:  # DuckDB ignores WITH ORDINALITY after query_table.
            rows = f"(SELECT *, row_number() OVER () AS ordinality FROM {rows})"
        before, after = statement.word(call.start - 1), statement.word(place)
        has_alias = before == ":" or after == "as" or _is_alias(after)
        return statement.replaced(call.start, place, rows if has_alias else f"{rows} {call.name}")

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
        ctes, table = _readable_ctes(statement, call.start), self._new_table(call.name)
        values = {
            name: self._input(name, tokens, ctes)
            if name in command.inputs
            else self._value(name, tokens, ctes)
            for name, tokens in (given | call.named).items()
        }
        try:
            command.run((), {**self.limits, **values, "db": self.database}, into=table)
        except Error as error:
            text = respelled(str(error), command.known_parameters, SQL)
            manual = {f"help(ductda.{command.python_name})": f"ductda {command.words} --help"}
            for ours, theirs in (self.names | manual).items():
                text = text.replace(ours, theirs)
            error.args = (text,)
            raise
        return table

    def _input(self, option: str, tokens: Tokens, ctes: list[Cte]) -> Any:
        """An input may also be a table's bare name, a common table expression or a subquery."""
        if tokens.is_query:
            return self._stored(in_scope(ctes, f"FROM ({tokens.sql()})"), "the subquery")
        value = tokens.table_name or self._value(option, tokens, ctes)
        if not isinstance(value, str):
            return value
        quoted = sqlfiles.identifier(value)
        for cte in reversed(ctes):
            if is_same_name(cte.name, value.strip('"')):
                if cte.body.word(1) in self.names:
                    return cte.body.word(1)
                query = f"FROM {sqlfiles.identifier(cte.name)}"
                return self._stored(in_scope(ctes, query), cte.name)
        # As anywhere in SQL, a name means a table before it means a file.
        is_both = is_file(value) and sqlfiles.run(
            self.database.connection, "input/find_table", name=value
        )
        return quoted if is_both else value

    def _value(self, option: str, tokens: Tokens, ctes: list[Cte]) -> Any:
        query = in_scope(ctes, f"SELECT {tokens.sql()}")
        try:
            found = self.database.connection.sql(query.sql(), params=self._parameters_of(query))
            rows = found.fetchall()
        except duckdb.BinderException as error:
            if tokens.is_query or "Referenced" not in str(error):
                raise
            raise InputError(
                f"{option} cannot refer to a column: put names and other text in single quotes, "
                "and use by := 'COLUMN' for one analysis of each group"
            ) from error
        if len(rows) != 1:
            raise InputError(f"{option} must be one value, and not {len(rows)} rows")
        return _plain(rows[0][0])

    def _stored(self, query: Tokens, name: str) -> str:
        table, values = self._new_table(name), self._parameters_of(query)
        self.database.connection.sql(f"CREATE TEMP TABLE {table} AS {query.sql()}", params=values)
        return table

    def _new_table(self, name: str) -> str:
        table = f"subquery_{uuid.uuid4().hex[:12]}"
        self.names[table] = name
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
        texts, numbers = [token.text for token in statement], count(1)
        for at, token in enumerate(statement):
            if token.word == "?":
                texts[at] = "$" if statement.word(at + 1).isdigit() else f"${next(numbers)} "
        statement = Tokens.of("".join(texts))
        used = self._parameters_of(statement) or {}
        if unused := [name for name in self.parameters if name not in used]:
            raise InputError(f"the statement has no place for parameter ${unused[0]}; leave it out")
        return statement

    def _parameters_of(self, tokens: Tokens) -> dict[str, Any] | None:
        used = {tokens.word(at + 1) for at, token in enumerate(tokens) if token.word == "$"}
        return {name: value for name, value in self.parameters.items() if name in used} or None


def _readable_ctes(statement: Tokens, place: int) -> list[Cte]:
    """Not one that changes a table: DuckDB runs that in every query that defines it."""
    return [cte for cte in visible_ctes(statement, place) if cte.body.is_query]


def _suits_macro(call: Call) -> bool:
    """A few macros have a command's name. They take the calls that have just their arguments."""
    parameters = macros.parameters().get(call.name)
    if parameters is None or len(call.positional) > len(parameters):
        return False
    given = {*list(parameters)[: len(call.positional)], *call.named}
    if any(is_required and name not in given for name, is_required in parameters.items()):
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
