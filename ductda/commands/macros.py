"""The SQL macros for a plain DuckDB shell, built from the same files as the phases."""

import math
import re
from collections.abc import Sequence
from functools import cache

import duckdb

from ductda.engine import functions, sqlfiles
from ductda.engine.macros import MARK, install
from ductda.geometry.search.grid import WIDENING, lay_out
from ductda.geometry.space import EARTH_RADIUS, Metric
from ductda.io import column_names, set_columns
from ductda.io.metric_options import METRICS, NORMS
from ductda.tools.colouring.function import FIRST_FIT
from ductda.tools.diversity.function import FARTHEST_FIRST
from ductda.version import __version__

_HELPER = "ductda_"
_AXES = 3
# Correlation is measured as cosine, and sets have queries of their own.
_FORMULAS = (*NORMS, "haversine", "cosine", "angular")


def _phase(name: str, /, **values: object) -> str:
    return sqlfiles.render(name, "duckdb", **values)


def _metric(
    name: str,
    dimensions: int | None = None,
    among: Sequence[str] = _FORMULAS,
    otherwise: str = "NULL",
) -> dict[str, object]:
    """The metric that the SQL expression `name` chooses, on so many columns or on a list.

    For a name that is not `among` the choices, the distance is the expression `otherwise`.
    """
    choices = [Metric(one, dimensions or 0, not dimensions, extreme=True) for one in among]
    return {"name": name, "choices": choices, "periods": (), "otherwise": otherwise}


@cache
def definitions(temporary: bool) -> dict[str, str]:
    """Each macro's statements by its name."""
    grid = lay_out(dict.fromkeys(range(1, _AXES + 1), math.inf))
    values = {"phase": _phase, "metric_named": _metric, "metrics": METRICS, "radius": EARTH_RADIUS}
    values |= {"set_patterns": set_columns.WRITTEN, "set_rows": set_columns.SAMPLED_ROWS}
    statements, kind = {}, "TEMP MACRO" if temporary else "MACRO"
    bodies: dict[str, tuple[list[str], str]] = {}
    for file in sqlfiles.names_in("macros"):
        body = _phase(file, **values, grid=grid, widening=WIDENING, patterns=column_names)
        [(macro, parameters)] = re.findall(r"^-- Macro: (\w+)(.*)$", body, re.MULTILINE)
        body = _with_calls_inlined(body, bodies)
        bodies[macro] = re.findall(r"[(,] ?(\w+)", parameters), re.sub(r"(?m)^--.*\n", "", body)
        if macro.startswith(_HELPER):
            continue
        statements[macro] = (
            f"CREATE OR REPLACE {kind} {macro}{parameters} AS TABLE\n{body};\n"
            f"COMMENT ON MACRO TABLE {macro} IS {sqlfiles.literal(MARK)};\n"
        )
    return statements


def _with_calls_inlined(body: str, earlier: dict[str, tuple[list[str], str]]) -> str:
    """A macro that calls another fails through ATTACH, and makes IMPORT DATABASE fail."""

    def inline(call: re.Match[str]) -> str:
        if call[1] not in earlier:
            return call[0]
        parameters, text = earlier[call[1]]
        for parameter, argument in zip(parameters, call[2].split(", "), strict=True):
            text = re.sub(rf"\b{parameter}\b", argument, text)
        return f"FROM (\n{text}\n)"

    return re.sub(r"FROM (\w+)\(([\w', ]*)\)", inline, body)


def macros(temporary: bool = False) -> str:
    """The SQL that defines ductda's macros in a plain DuckDB shell.

    `temporary` macros last for one session, and so also load into a read-only database.
    """
    title = f"-- The macros of ductda {__version__}. In a DuckDB shell: .read ductda.sql\n"
    return "\n".join([title, *definitions(temporary).values()])


def load(connection: duckdb.DuckDBPyConnection) -> None:
    """Give a connection the macros and the functions, for as long as it is open."""
    install(connection, definitions(True))
    functions.install(connection, [FARTHEST_FIRST, FIRST_FIT])


@cache
def parameters() -> dict[str, dict[str, bool]]:
    """For each macro, its parameters in order, and whether each is required."""
    sources = "".join(sqlfiles.load(file).source for file in sqlfiles.names_in("macros"))
    return {
        macro: {name: not mark for name, mark in re.findall(r"[(,] ?(\w+)( :=)?", written)}
        for macro, written in re.findall(r"^-- Macro: (\w+)(.*)$", sources, re.MULTILINE)
    }
