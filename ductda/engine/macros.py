"""The SQL macros for a plain DuckDB shell, built from the same files as the phases."""

import math
import re
from functools import cache

import duckdb

import ductda.io.column_names as column_names
from ductda.engine import sqlfiles
from ductda.geometry.search.grid import WIDENING, lay_out
from ductda.version import __version__

MARK = "Made by ductda"
_HELPER = "ductda_"
_AXES = ["x1", "x2", "x3"]


def _phase(name: str, /, **values: object) -> str:
    return sqlfiles.render(name, "duckdb", **values)


@cache
def _definitions(temporary: bool) -> dict[str, str]:
    """Each macro's statements by its name."""
    grid = lay_out(dict.fromkeys(range(1, len(_AXES) + 1), math.inf))
    definitions = {}
    bodies: dict[str, tuple[list[str], str]] = {}
    for file in sqlfiles.names_in("macros"):
        body = _phase(
            file, phase=_phase, axes=_AXES, grid=grid, widening=WIDENING, patterns=column_names
        )
        [(macro, parameters)] = re.findall(r"^-- Macro: (\w+)(.*)$", body, re.MULTILINE)
        body = _with_calls_inlined(body, bodies)
        bodies[macro] = re.findall(r"[(,] ?(\w+)", parameters), re.sub(r"(?m)^--.*\n", "", body)
        if macro.startswith(_HELPER):
            continue
        definitions[macro] = (
            f"CREATE OR REPLACE {'TEMP ' * temporary}MACRO {macro}{parameters} AS TABLE\n{body};\n"
            f"COMMENT ON MACRO TABLE {macro} IS {sqlfiles.literal(MARK)};\n"
        )
    return definitions


def _with_calls_inlined(body: str, earlier: dict[str, tuple[list[str], str]]) -> str:
    """A macro that calls another fails through ATTACH, and makes IMPORT DATABASE fail."""

    def inline(call: re.Match[str]) -> str:
        if call[1] not in earlier:
            return call[0]
        parameters, text = earlier[call[1]]
        for parameter, argument in zip(parameters, call[2].split(", "), strict=True):
            text = re.sub(rf"\b{parameter}\b", argument, text)
        return f"FROM (\n{text}\n)"

    return re.sub(r"FROM (\w+)\(([\w, ]*)\)", inline, body)


def script() -> str:
    title = f"-- The macros of ductda {__version__}. In a DuckDB shell: .read ductda.sql\n"
    return "\n".join([title, *_definitions(False).values()])


def users_macros(connection: duckdb.DuckDBPyConnection) -> set[str]:
    return {name for (name,) in sqlfiles.run(connection, "store/users_macros", mark=MARK)}


def install(connection: duckdb.DuckDBPyConnection, *, temporary: bool) -> None:
    """Define the macros, except where the user has one of the same name."""
    taken = users_macros(connection)
    for macro, statements in _definitions(temporary).items():
        if macro not in taken:
            connection.sql(statements)
