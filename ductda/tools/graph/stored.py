"""An analysis in a database, as the input of a graph command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb

from ductda.engine import sqlfiles
from ductda.engine.database import check_is_duckdb, is_database_file
from ductda.engine.failures import blamed_on_input
from ductda.engine.macros import MARK
from ductda.errors import InputError
from ductda.io.formats.tables import find_table
from ductda.runtime.run import Run

if TYPE_CHECKING:
    from ductda.tools.graph.input import GraphOptions


class Stored(NamedTuple):
    edges: Any
    points: Any
    group_column: str | None
    is_here: bool
    """Whether it is in the schema that this run writes to."""


@contextmanager
def stored_analysis(run: Run, data: Any, options: "GraphOptions") -> Iterator[Stored | None]:
    """The analysis that `data` names: a database file, or NAME or NAME.edges in the run's own."""
    if not isinstance(data, str | os.PathLike):
        yield None
        return
    name, is_file = os.fspath(data), os.path.isfile(data)  # noqa: PTH113 (takes any text)
    if not is_file:
        yield _checked(_in_own_database(run, name.removesuffix(".edges")), options)
    elif not is_database_file(name):
        yield None
    elif run.database.path and Path(name).samefile(run.database.path):
        if not (stored := _in_own_database(run, run.options.name)):
            raise InputError(f"{name} has no view {run.options.name}.edges; check --name")
        yield _checked(stored, options)
    else:
        with blamed_on_input(f"cannot read the analysis {run.options.name} of {name}"):
            check_is_duckdb(name)
            connection = duckdb.connect(name, read_only=True)
            view = f"{sqlfiles.identifier(run.options.name)}.edges"
            edges = connection.cursor().sql(sqlfiles.render("output/all_rows", "duckdb", rows=view))
            group = _group_column(edges.columns)
            points = _vertices(connection.cursor(), run.options.name, group)
        with connection:
            yield _checked(Stored(edges, points, group, False), options)


def _in_own_database(run: Run, name: str) -> Stored | None:
    edges, points, runs = (
        find_table(run.engine.local, f"{name}.{view}") for view in ("edges", "points", "runs")
    )
    if not (edges and points and runs):
        return None
    is_here = name.lower() == run.options.name.lower()
    if is_here:
        run.depends_on("points", "edges")
    group = _group_column([column.name for column in edges.columns])
    return Stored(f"{name}.edges", _vertices(run.database.connection, name, group), group, is_here)


def _vertices(connection: duckdb.DuckDBPyConnection, name: str, group: str | None) -> Any:
    points, landmarks = (
        sqlfiles.run(connection, "input/find_table", name=f"{name}.{view}")
        for view in ("points", "landmarks")
    )
    if not points:
        raise InputError(f"the analysis {name} has no view {name}.points; check --name")
    _, schema, _ = points[0]
    is_ours = ("landmarks", True) in sqlfiles.run(
        connection, "store/objects", schema=schema, mark=MARK
    )
    query = sqlfiles.render(
        "graph/input/0_stored_vertices",
        "duckdb",
        points=_quoted(points[0]),
        landmarks=_quoted(landmarks[0]) if landmarks and is_ours else None,
        group_column=group,
    )
    return connection.sql(query)


def _quoted(path: tuple[str, ...]) -> str:
    return ".".join(map(sqlfiles.identifier, path))


def _group_column(columns: list[str]) -> str | None:
    return None if columns[0] == "src" else columns[0]


def _checked(stored: Stored | None, options: "GraphOptions") -> Stored | None:
    if stored and options.eps is not None:
        raise InputError(
            "a stored analysis has its eps; take its shorter edges with --where 'distance <= ...'"
        )
    if stored and options.by not in (None, stored.group_column):
        raise InputError("a stored analysis has its groups; leave out --by")
    if stored and options.vertices is not None:
        return stored._replace(points=options.vertices)
    return stored
