"""Reads points or a graph whose vertices each have a value."""

import math
import sys
from dataclasses import dataclass, replace
from typing import Any

from ductda.engine.base import Table
from ductda.errors import InputError
from ductda.geometry.distances import Distances, describe_edges, number_edges
from ductda.geometry.preparing import read_space
from ductda.geometry.space import Space
from ductda.io.edge_lists import read_edge_list
from ductda.io.options import InputOptions
from ductda.io.points import open_points
from ductda.io.precision import EXACT_INTEGERS, check_digits
from ductda.io.roles import assign_roles
from ductda.io.source import ROW, Pick, listed
from ductda.runtime.run import Run


@dataclass(frozen=True)
class Valued:
    space: Space | Distances
    values: Table
    """Columns: vertex, id, value (never NaN), and group_number if there are groups."""
    name: str
    """Of the user's column."""


def read_values(
    run: Run,
    data: Any,
    reading: InputOptions,
    by: str | int | None,
    value: str | int,
    listing: Any,
    eps: float,
) -> Valued:
    """`value` is a column of the points or, for a graph, of `listing`, its table of vertices."""
    if reading.kind in ("edges", "adjacency"):
        if listing is None:
            raise InputError("the values of a graph are in its table of vertices; add --vertices")
        return _of_graph(run, data, reading, by, value, listing, eps)
    if reading.gives_distances:
        raise InputError(
            f"--value needs points or a graph, not --kind {reading.kind}; "
            "`ductda edges` makes an edge list of it"
        )
    if listing is not None:
        raise InputError("--vertices describes the vertices of a graph; add --kind edges")
    return _of_points(run, data, reading, by, value)


def _of_points(
    run: Run, data: Any, reading: InputOptions, by: str | int | None, value: str | int
) -> Valued:
    engine = run.engine
    with open_points(engine, data, reading) as given:
        column = given.find(value, "value")
        source = replace(given, reserved=[*given.reserved, column])
        roles = assign_roles(source, reading, by)
        space = read_space(run, source, reading, by)
        keys = {"id": Pick(roles.id, "key")} if roles.id else {}
        if roles.group:
            keys["grp"] = Pick(roles.group, "exact")
        picked = source.select(keys | {"value": Pick(column, "number")}, reading.where)
        rows = source.store("picked", picked)
        for fault in source.rows(
            source.engine.sql("values/2_first_missing", rows=rows, sort_key=ROW)
        ):
            remedy = "correct it, or leave the row out with --where"
            raise source.bad_cell(fault[ROW], column, "a number", remedy)
        span = source.engine.sql("space/2_ranges", points=rows, coordinates=["value"], keys=[])
        ends = source.engine.row(span)
        ranges = [(ends["low_value"], ends["high_value"])]
        check_digits(source, [Pick(column, "number")], ranges, reading.where)
        rows = rows if source.engine is engine else engine.adopt(rows)
    query = engine.sql("values/1_of_points", rows=rows, vertices=space.vertices.table, keys=keys)
    values = engine.store("values", query)
    engine.drop(rows)
    return Valued(space, values, column.name)


def _of_graph(
    run: Run,
    data: Any,
    reading: InputOptions,
    by: str | int | None,
    value: str | int,
    listing: Any,
    eps: float,
) -> Valued:
    """Edges need lengths only if eps is finite."""
    engine, has_lengths = run.engine, eps < math.inf
    with run.phase("read"):
        given = read_edge_list(
            engine, data, reading, by, lengths=has_lengths, vertices=listing, attribute=str(value)
        )
        vertices, numbered = number_edges(engine, given)
    names = [name.strip().lower() for name in given.attributes]
    if (wanted := str(value).strip().lower()) not in names:
        raise InputError(
            f"the table of vertices has no column {value!r} beside its ids"
            + (f"; give --value one of {listed(given.attributes)}" if names else "")
        )
    shape = {"attribute": f"a{names.index(wanted) + 1}", "grouped": by is not None}
    query = engine.sql("values/1_of_vertices", vertices=vertices.table, **shape)
    values = engine.store("values", query)
    for fault in engine.rows(engine.sql("values/2_first_missing", rows=values, sort_key="vertex")):
        group = f" of group {fault['grp']!r}" if "grp" in fault else ""
        raise InputError(
            f"vertex {fault['id']!r}{group} has no number as its {value!r}; give it one in the "
            "table of vertices, or inf to leave it out (-inf with --superlevel)"
        )
    large = engine.sql("values/2_large", vertices=vertices.table, least=EXACT_INTEGERS, **shape)
    if engine.row(engine.sql("input/first_rounded", rows=large))["first_row"] is not None:
        raise InputError(
            f"the table of vertices has integers as its {value!r} that float64 cannot hold; "
            "subtract a common offset, or save them as floats to accept the rounding"
        )
    if not has_lengths:
        numbered = engine.sql("values/1_unit_lengths", edges=numbered)
    edges = engine.sql("distances/1_merge", edges=numbered, longest=min(eps, sys.float_info.max))
    described = describe_edges(run, vertices, given)
    return Valued(Distances(vertices, edges, given.table.rows, described), values, str(value))
