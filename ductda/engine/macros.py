"""The SQL macros for a plain DuckDB shell, built from the same files as the phases."""

from functools import cache, partial

import duckdb

from ductda.engine import sqlfiles
from ductda.version import __version__

MARK = "Made by ductda"


def _phase(name: str, /, **values: object) -> str:
    return sqlfiles.render(name, "duckdb", **values)


@cache
def _definitions(temporary: bool) -> dict[str, str]:
    """Each macro's statements by its name, in the order in which they depend on each other."""
    render = partial(_phase, phase=_phase, create=f"CREATE OR REPLACE{' TEMP' * temporary} MACRO")
    definitions = {}
    for file in sqlfiles.names_in("macros"):
        macro = file.split("_", 1)[1]
        comment = f"COMMENT ON MACRO TABLE {macro} IS {sqlfiles.literal(MARK)};"
        definitions[macro] = f"{render(file)}\n{comment}\n"
    return definitions


def script() -> str:
    title = f"-- The macros of ductda {__version__}. In a DuckDB shell: .read ductda.sql\n"
    return "\n".join([title, *_definitions(False).values()])


def install(connection: duckdb.DuckDBPyConnection, *, temporary: bool) -> None:
    """Define the macros, except where the user has one of the same name."""
    taken = connection.sql(_phase("store/users_macros"), params={"mark": MARK}).fetchall()
    for macro, statements in _definitions(temporary).items():
        if (macro,) not in taken:
            connection.sql(statements)
