"""A DuckDB database as input: how to open it, and the graph that an earlier command left in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import duckdb

from ductda.engine import sqlfiles
from ductda.engine.attaching import split_table_name
from ductda.engine.database import check_is_duckdb, is_database_file
from ductda.engine.failures import blamed_on_input
from ductda.engine.macros import MARK
from ductda.errors import InputError
from ductda.io.formats.tables import find_table
from ductda.io.opening import is_file
from ductda.runtime.run import Run


class StoredGraph(NamedTuple):
    edges: Any
    points: Any
    group_column: str | None
    is_here: bool
    """Whether it is in the schema that this run writes to."""


@contextmanager
def open_database(run: Run, path: Any) -> Iterator[duckdb.DuckDBPyConnection]:
    """The run's own database if `path` is None or names it; any other is opened read-only."""
    if path is None or _is_own(run, path):
        yield run.database.connection
        return
    with blamed_on_input(f"cannot open the database {path}"):
        check_is_duckdb(path)
        connection = duckdb.connect(path, read_only=True)
    with connection:
        yield connection


def has_result(connection: duckdb.DuckDBPyConnection, schema: str, view: str) -> bool:
    """Whether the schema has this view from ductda, and not one of the user's."""
    return (view, True) in sqlfiles.run(connection, "store/objects", schema=schema, mark=MARK)


@contextmanager
def stored_graph(run: Run, data: Any) -> Iterator[StoredGraph | None]:
    """The graph that `data` names: a database file, or NAME or NAME.edges in the run's own."""
    name = run.options.name
    if not is_database_file(data):
        is_name = isinstance(data, str) and not is_file(data) and not split_table_name(data)
        yield _in_own_database(run, data.removesuffix(".edges")) if is_name else None
    elif _is_own(run, data):
        if not (stored := _in_own_database(run, name)):
            raise InputError(f"{data} has no view {name}.edges; check --name")
        yield stored
    else:
        with open_database(run, data) as connection:
            with blamed_on_input(f"cannot read the analysis {name} of {data}"):
                query = run.engine.local.sql("output/all_rows", rows=_quoted([name, "edges"]))
                edges = connection.cursor().sql(query.text)
                points, group = _vertices(connection.cursor(), name, edges.columns[0])
            yield StoredGraph(edges, points, group, is_here=False)


def _is_own(run: Run, path: Any) -> bool:
    return run.database.path is not None and run.database.path.samefile(path)


def _in_own_database(run: Run, name: str) -> StoredGraph | None:
    views = [find_table(run.engine.local, f"{name}.{view}") for view in ("edges", "points", "runs")]
    if not (views[0] and all(views)):
        return None
    if is_here := name.lower() == run.options.name.lower():
        run.depends_on("points", "edges")
    points, group = _vertices(run.database.connection, name, views[0].columns[0].name)
    return StoredGraph(f"{name}.edges", points, group, is_here)


def _vertices(
    connection: duckdb.DuckDBPyConnection, name: str, first_column: str
) -> tuple[Any, str | None]:
    """The vertices, and the group column. If there is one, it comes first in the edges."""
    found = sqlfiles.run(connection, "input/find_table", name=f"{name}.points")
    if not found:
        raise InputError(f"the analysis {name} has no view {name}.points; check --name")
    (database, schema, _), group = found[0], None if first_column == "src" else first_column
    has_landmarks = has_result(connection, schema, "landmarks")
    landmarks = _quoted([database, schema, "landmarks"]) if has_landmarks else None
    values = {"points": _quoted(found[0]), "landmarks": landmarks, "group_column": group}
    query = sqlfiles.render("graph/input/0_stored_vertices", "duckdb", **values)
    return connection.sql(query), group


def _quoted(path: Sequence[str]) -> str:
    return ".".join(map(sqlfiles.identifier, path))
