"""From a table of items and the resources that they hold to numbered vertices and holdings."""

import re
from typing import Any

import pyarrow as pa

from ductda.engine.base import Table
from ductda.errors import InputError
from ductda.geometry.vertices import Vertices, describe_input, ids_view, number_vertices, renamed
from ductda.io.opening import open_source
from ductda.io.options import InputOptions
from ductda.io.points import bare_vertices
from ductda.io.source import ROW, Column, Pick, Source, listed
from ductda.io.text.first_row import check_first_row
from ductda.runtime.result import Result
from ductda.runtime.run import Run

RESOURCE_NAME = r"(?i)(?<![a-z])(resource|lock)s?(?![a-z])"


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
    items = bare_vertices(
        engine, distinct("id"), name or source.name, item.has_text_keys, grouping.get("grp")
    )
    vertices = number_vertices(engine, items)
    vertices.check_group_column(("id", "resource"))
    resources = engine.rank(
        "resources", distinct("resource"), [*grouping, "resource"], "resource_number"
    )
    values = {"listed": rows, "vertices": vertices.table, "resources": resources, "grouped": group}
    holdings = engine.store("holdings", engine.sql("colouring/2_holdings", **values))

    held = renamed(engine, rows, vertices.key_names | {"resource": "resource"})
    views = {"points": ids_view(engine, vertices), "holdings": held}
    facts = {} if name else {"columns": [item.name, resource.name], "resources": resources.rows}
    return vertices, holdings, describe_input(run, vertices, views, **facts)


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
        wanted = "rows" if options.where is None else f"row that meets --where {options.where!r}"
        raise InputError(f"{source.name} has no {wanted}; give at least one")
    keys = [key for key in picks if key != "resource"]
    for fault in source.rows(engine.sql("input/first_fault", rows=rows, keys=keys, coordinates=[])):
        column = picks[fault["name"]].column
        raise source.bad_cell(fault[ROW], column, "an integer or text", "correct it")
    return rows
