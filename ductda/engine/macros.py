"""Defines macros in a database, and leaves the user's own alone."""

from collections.abc import Mapping

import duckdb

from ductda.engine import sqlfiles

MARK = "Made by ductda"


def users_macros(connection: duckdb.DuckDBPyConnection) -> set[str]:
    return {name for (name,) in sqlfiles.run(connection, "store/users_macros", mark=MARK)}


def install(connection: duckdb.DuckDBPyConnection, definitions: Mapping[str, str]) -> None:
    """Run each macro's statements, except where the user has one of the same name."""
    taken = users_macros(connection)
    for macro, statements in definitions.items():
        if macro not in taken:
            connection.sql(statements)
