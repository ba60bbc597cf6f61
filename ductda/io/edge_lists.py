"""From the user's data to a checked list of edges and its vertices."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.errors import InputError
from ductda.io.codes import value_or_code
from ductda.io.edge_roles import EdgeRoles, assign_edge_roles
from ductda.io.formats.arrays import uneven_rows
from ductda.io.formats.graph_files import GraphFile
from ductda.io.lookalikes import check_is_no_adjacency, check_is_not_sparse
from ductda.io.matrices.adjacency import open_adjacency
from ductda.io.opening import open_source
from ductda.io.options import InputOptions
from ductda.io.points import Points, bare_vertices, check_unique, no_rows
from ductda.io.roles import find_id, id_spelling
from ductda.io.source import ROW, Column, Pick, Source
from ductda.io.text.first_row import check_first_row, check_first_vertex

_ENDS = ("src", "dst")
_SIGNED_TYPES = {pa.int32(): "INT", pa.int64(): "BIGINT"}


@dataclass(frozen=True)
class EdgeList:
    """The rows as given: with their direction, repeats and loops. There may be none."""

    table: Table
    """Columns: src and dst, of the ids' type; grp if grouped; a DOUBLE `value` if asked for."""
    vertices: Points
    """Every end and every listed vertex once. No coordinates; attributes are a1, a2, ..."""
    columns: list[str]
    """The user's names for src, dst and value."""
    left_out: list[str]
    attributes: list[str]
    """The user's names for a1, a2, ... They are NULL for an end that the vertex table lacks."""
    has_lengths: bool
    """Whether the input gives what may be lengths, even if they were not asked for."""
    is_matrix: bool
    """Whether an edge and its reverse are the two halves of a matrix, which do not add up."""
    properties: dict[str, str]
    """The user's name for each further column of `table`: e1, e2, ..."""


def read_edge_list(
    engine: Engine,
    data: Any,
    options: InputOptions,
    by: str | int | None = None,
    *,
    lengths: bool = False,
    strength: str | int | None = None,
    vertices: Any = None,
    attribute: str = "",
    signed: bool = False,
    is_property: Callable[[str], bool] | None = None,
) -> EdgeList:
    """`value` is each edge's length if `lengths` is set, or else the column `strength`.

    Values are finite and not negative, except that a length may be infinite and that `signed`
    allows negative ones. `vertices` is a table of further vertices and of attributes, whose ids
    are in the column `options.id`; `attribute` may name a nested field as one more. `options.where`
    selects edges. The columns whose names `is_property` accepts stay with their edges.
    """
    has_listing = vertices is not None
    is_adjacency = options.kind == "adjacency"
    allowed = {"where": True, "columns": not is_adjacency, "id": has_listing}
    options.refuse_unless_points(options.kind or "edges", [*filter(allowed.get, allowed)])
    if lengths and strength is not None:
        raise InputError("an edge has either a length or a strength; leave one of them out")
    header, labels = GraphFile(), None
    with ExitStack() as opened:
        if is_adjacency:
            if by is not None:
                raise InputError("--by does not apply to --kind adjacency; leave it out")
            signed = signed or (not lengths and strength is None)
            source, labels, is_weighted = open_adjacency(engine, data, options, signed, opened)
        else:
            check_is_not_sparse(data, "adjacency")
            source = opened.enter_context(open_source(engine, _by_column(data), options, header))
            if source.size == 0 and not has_listing and header.ids is None:
                raise no_rows(source, None)
            check_is_no_adjacency(source, options)
        roles = assign_edge_roles(source, options, by, lengths, strength)
        listing = None
        if has_listing:
            plain = InputOptions(encoding=options.encoding, id=options.id)
            listing = opened.enter_context(open_source(engine, vertices, plain))
        identity = listing and (find_id(listing, options.id) or listing.columns[0])
        keys = [(source, roles.src), (source, roles.dst)]
        id_type = _id_type(keys + ([(listing, identity)] if listing and identity else []), roles)
        check_first_row(source, "edges", (roles.src, roles.dst))

        bounds = (-sys.float_info.max if signed else 0.0, np.inf if lengths else sys.float_info.max)
        wanted = _properties(source, is_property) if is_property else []
        properties = {f"e{at}": column for at, column in enumerate(wanted, start=1)}
        edges = _load_edges(source, roles, properties, options.where, id_type, header, bounds)
        edges = edges if source.engine is engine else engine.adopt(edges)
        listed = None
        attributes: list[str] = []
        if listing and identity:
            check_first_vertex(listing, identity, source, (roles.src, roles.dst))
            listed, attributes = _load_listing(listing, identity, roles.group, id_type, attribute)
            listed = listed if listing.engine is engine else engine.adopt(listed)
            if not edges.rows:
                carried = [*(["value"] if roles.value else []), *properties]
                shape = {"edges": edges, "grouped": roles.group is not None, "carried": carried}
                edges = engine.store(
                    "edge_list", engine.sql("edge_list/2_no_rows", listed=listed, **shape)
                )

    group = roles.group.name if roles.group else None
    ends = engine.schema(engine.sql("output/all_rows", rows=edges))
    found = engine.sql(
        "edge_list/4_vertices",
        edges=edges,
        listed=listed,
        declared=header.ids,
        labels=labels,
        id_type=id_type,
        signed_type=_SIGNED_TYPES.get(ends.field("src").type),
        grouped=group is not None,
        attributes=len(attributes),
    )
    table = engine.store("ends", found)
    if table.rows == 0:
        raise no_rows(source, options.where)
    used = [column for column in (roles.src, roles.dst, roles.value) if column]
    return EdgeList(
        edges,
        bare_vertices(engine, table, source.name, id_type == "STRING", group),
        [column.name for column in used],
        [column.name for column in source.columns if column not in (*used, roles.group, *wanted)],
        attributes,
        has_lengths=is_weighted if is_adjacency else roles.has_lengths,
        is_matrix=is_adjacency or header.is_symmetric,
        properties={alias: column.name for alias, column in properties.items()},
    )


def _properties(source: Source, is_property: Callable[[str], bool]) -> list[Column]:
    """A column whose own name has a dot comes before a nested field."""
    by_name = {column.name: column for column in (*source.fields, *source.columns)}
    return [column for name, column in by_name.items() if is_property(name)]


def _by_column(data: Any) -> Any:
    """Rows such as ("a", "b", 0.5), which as one array would all become text."""
    if isinstance(data, np.ndarray) and data.dtype.kind in "UO" and data.ndim == 2:
        data = data.tolist()
    if not (isinstance(data, list | tuple) and data and isinstance(data[0], list | tuple)):
        return data
    for number, row in enumerate(data):
        if not isinstance(row, list | tuple) or len(row) != len(data[0]):
            raise uneven_rows("the list", number, "give every edge the same number of values")
    return {f"x{at}": list(cells) for at, cells in enumerate(zip(*data, strict=True), start=1)}


def _id_type(keys: list[tuple[Source, Column]], roles: EdgeRoles) -> str | None:
    """The SQL type that all these columns of ids are to share; None if they have one already."""
    types = set()
    for source, column in keys:
        if source.size == 0 or (
            column.kind == "number" and column.text and _has_whole_numbers(source, column, roles)
        ):
            types.add(pa.null())
        elif column.has_text_keys:
            return "STRING"
        else:
            types.add(source.engine.schema(source.select({"id": Pick(column, "key")}))[1].type)
    return None if len(types) == 1 and pa.null() not in types else "BIGINT"


def _has_whole_numbers(source: Source, column: Column, roles: EdgeRoles) -> bool:
    """NumPy and pandas write 7 as 7.0, which must be the same vertex; 007 is another."""
    found = id_spelling(source, column)
    if roles.by_position and column in (roles.src, roles.dst) and found["fraction"] is not None:
        remedy = "name the ends with --columns, or give --kind points if the rows are points"
        raise source.bad_cell(found["fraction"], replace(column, text=None), "an id", remedy)
    return not found["others"]


def _key(column: Column, id_type: str | None) -> Pick:
    is_spelt_as_float = id_type == "BIGINT" and column.kind == "number"
    return Pick(replace(column, text=None) if is_spelt_as_float else column, "key")


def _load_edges(
    source: Source,
    roles: EdgeRoles,
    properties: dict[str, Column],
    where: str | None,
    id_type: str | None,
    header: GraphFile,
    bounds: tuple[float, float],
) -> Table:
    """One pass to load and one to check; only a fault is looked up in the source again."""
    engine = source.engine
    if header.ids is not None and roles.group:
        raise InputError(f"{source.name} is one graph; leave out --by")
    picks = {"src": _key(roles.src, id_type), "dst": _key(roles.dst, id_type)}
    if roles.group:
        picks["grp"] = Pick(roles.group, "exact")
    if roles.value:
        picks["value"] = Pick(roles.value, "number")
    for alias, kept in properties.items():
        is_end = kept in (roles.src, roles.dst)
        picks[alias] = _key(kept, id_type) if is_end else value_or_code(source, kept)
    picked = source.select(picks, where)

    def typed(rows: Relation, others: list[str], mirrored: bool = False) -> Query:
        values = {"keys": _ENDS, "others": others, "id_type": id_type, "mirrored": mirrored}
        return engine.sql("edge_list/2_rows", rows=rows, **values)

    def faults(rows: Relation, numbered: bool) -> list[dict[str, Any]]:
        values = {"columns": list(picks), "declared": header.ids, "bounds": bounds}
        return source.rows(engine.sql("edge_list/3_fault", rows=rows, numbered=numbered, **values))

    others = list(picks)[2:]
    table = source.store("edge_list", typed(picked, others, header.is_symmetric))
    if faults(table, numbered=False):
        fault = faults(typed(picked, [*others, ROW]), numbered=True)[0]
        column = {"src": roles.src, "dst": roles.dst, "grp": roles.group}.get(fault["name"])
        expected = "an integer or text"
        if header.ids is not None:
            expected = f"one of the vertices {header.ids.start} to {header.ids.stop - 1}"
        if column is None:
            column = picks["value"].column
            expected = "a finite number" if bounds[0] else "a number, 0 or more"
        remedy = "correct it, or leave the row out with --where"
        raise source.bad_cell(fault[ROW], column, expected, remedy)
    return table


def _load_listing(
    source: Source, identity: Column, group: Column | None, id_type: str | None, attribute: str
) -> tuple[Table, list[str]]:
    """The vertex table as id, grp, a1, a2, ...; and the names of the attributes."""
    engine = source.engine
    keys = {"id": _key(identity, id_type)}
    if group:
        keys["grp"] = Pick(source.find(group.name, "by"), "exact")
    taken = {identity.name, *(pick.column.name for pick in keys.values())}
    columns = [column for column in source.columns if column.name not in taken]
    columns += [field for field in source.fields if field.name.lower() == attribute.strip().lower()]
    attributes = {f"a{at}": Pick(column, "value") for at, column in enumerate(columns, start=1)}
    picked = source.select(keys | attributes)
    for fault in source.ask("input/first_fault", keys, keys=keys, coordinates=[]):
        column = identity if fault["name"] == "id" else keys["grp"].column
        raise source.bad_cell(fault[ROW], column, "an integer or text", "correct it, or set --id")
    others = list(keys | attributes)[1:]
    values = {"keys": ["id"], "others": others, "id_type": id_type, "mirrored": False}
    table = source.store("listed", engine.sql("edge_list/2_rows", rows=picked, **values))
    check_unique(source, table, keys, None)
    return table, [column.name for column in columns]
