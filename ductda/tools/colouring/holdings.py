"""Reads which item holds which resource, from a table or from a database's foreign keys."""

import re
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ductda.engine import store
from ductda.engine.base import Table
from ductda.engine.database import is_database_file
from ductda.errors import InputError
from ductda.geometry.vertices import (
    InputSummary,
    Vertices,
    describe_input,
    ids_view,
    number_vertices,
    renamed,
)
from ductda.io.opening import is_file, open_source
from ductda.io.options import InputOptions
from ductda.io.points import bare_vertices, no_rows
from ductda.io.source import ROW, Column, Pick, Source, listed
from ductda.io.text.first_row import check_first_row
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.tools.graph.stored import has_result, open_database

RESOURCE_NAME = r"(?i)(?<![a-z])(resource|lock)s?(?![a-z])"


class ItemInput(InputSummary):
    noun = "items"


def is_database(run: Run, data: Any) -> bool:
    """Whether `data` is a database that holds no edges from an earlier run, only tables."""
    if not is_database_file(data):
        return isinstance(data, duckdb.DuckDBPyConnection)
    with open_database(run, data) as connection:
        return not has_result(connection, run.options.name, "edges")


def read_foreign_keys(run: Run, data: Any, where: str | None) -> tuple[Vertices, Table, Result]:
    """As `read_holdings`, with the database's tables as the items."""
    is_open, is_path = isinstance(data, duckdb.DuckDBPyConnection), isinstance(data, str | Path)
    if not (is_open or data is None or (is_path and is_file(data))):
        named = data if is_path else f"a {type(data).__name__}"
        raise InputError(f"{named} is not a DuckDB database, which --foreign-keys needs")
    with nullcontext(data) if is_open else open_database(run, data) as connection:
        query = run.engine.local.sql("colouring/1_foreign_keys", own_schema=store.SCHEMA)
        rows = connection.sql(query.text).to_arrow_table()
    name = data if is_path else "the database"
    if not rows.num_rows:
        raise InputError(f"{name} has no tables; give a DuckDB database that has some")
    return read_holdings(run, rows, InputOptions(where=where), None, f"the foreign keys of {name}")


def read_holdings(
    run: Run, data: Any, options: InputOptions, by: str | int | None, name: str = ""
) -> tuple[Vertices, Table, Result]:
    """The items, and a table of src (a vertex) and dst (a resource). An item may hold nothing.

    A `name` stands for rows that ductda made, whose columns mean nothing to the user.
    """
    engine = run.engine
    with open_source(engine, data, options) as source:
        group = None if by is None else source.find(by, "by")
        item, resource = _roles(source, options, group)
        check_first_row(source, "edges", (item, resource), shared_ids=False)
        picks = {"id": Pick(item, "key"), "resource": Pick(resource, "exact")}
        picks |= {"grp": Pick(group, "exact")} if group else {}
        rows = _load(source, picks, options)
        rows = rows if source.engine is engine else engine.adopt(rows)
    rows = engine.keep_input("holdings", rows)

    def distinct(column: str) -> Table:
        query = engine.sql("colouring/1_distinct", listed=rows, wanted=column, grouped=group)
        return engine.store(column, query)

    grouping = {"grp": group.name} if group else {}
    ids, name_of_input = distinct("id"), name or source.name
    items = bare_vertices(engine, ids, name_of_input, item.has_text_keys, grouping.get("grp"))
    vertices = number_vertices(engine, items)
    vertices.check_group_column(("id", "resource"))
    order = [*grouping, "resource"]
    resources = engine.rank("resources", distinct("resource"), order, "resource_number")
    values = {"listed": rows, "vertices": vertices.table, "resources": resources, "grouped": group}
    holdings = engine.store("holdings", engine.sql("colouring/2_holdings", **values))

    held = renamed(engine, rows, vertices.key_names | {"resource": "resource"})
    views = {"points": ids_view(engine, vertices), "holdings": held}
    facts = {} if name else {"columns": [item.name, resource.name], "resources": resources.rows}
    return vertices, holdings, describe_input(run, vertices, views, ItemInput, **facts)


def _roles(source: Source, options: InputOptions, group: Column | None) -> list[Column]:
    if options.columns is not None:
        columns = source.find_all(options.columns, "columns")
    else:
        columns = [c for c in source.columns if c != group and not c.is_index]
        columns.sort(key=lambda column: bool(re.search(RESOURCE_NAME, column.name)))
    if len(columns) != 2:
        raise InputError(
            f"{source.name} has {listed(column.name for column in source.columns)}; --resources "
            "needs one item and one resource in each row: name them with --columns ITEM,RESOURCE"
        )
    for column in columns:
        held = source.engine.schema(source.select({"held": Pick(column, "value")}))
        if pa.types.is_nested(held.field("held").type):
            raise InputError(
                f"{source.name}, column {column.name!r} has several values in a cell; --resources "
                "needs one item and one resource in each row: unnest the column first"
            )
    return columns


def _load(source: Source, picks: dict[str, Pick], options: InputOptions) -> Table:
    engine = source.engine
    rows = source.store("listed", source.select(picks, options.where))
    if not rows.rows:
        raise no_rows(source, options.where)
    keys = [key for key in picks if key != "resource"]
    for fault in source.rows(engine.sql("input/first_fault", rows=rows, keys=keys, coordinates=[])):
        column = picks[fault["name"]].column
        raise source.bad_cell(fault[ROW], column, "an integer or text", "correct it")
    return rows
