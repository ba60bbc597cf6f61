"""From any input to numbered items and what conflicts among them."""

import re
from dataclasses import dataclass, field, fields
from typing import Annotated, Any

from ductda.engine.base import Relation, Table
from ductda.errors import InputError
from ductda.geometry.vertices import InputSummary, Vertices
from ductda.io.options import TextOptions
from ductda.options import Count, Option, changed, flag
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.colouring.holdings import (
    RESOURCE_NAME,
    is_database,
    read_foreign_keys,
    read_holdings,
)
from ductda.tools.graph.input import Graph, GraphOptions, read_graph

_DISTANCES = Count(metavar="1|2", least=1, most=2)


@dataclass(frozen=True, kw_only=True)
class ConflictOptions(GraphOptions):
    """What counts as a conflict."""

    distance: Annotated[
        int, Option("With 2, vertices that share a neighbour conflict too.", _DISTANCES)
    ] = 1
    resources: Annotated[
        bool, Option("The rows are items and resources; the holders of a resource conflict.")
    ] = False
    foreign_keys: Annotated[
        bool,
        Option(
            "The input is a DuckDB database; tables conflict through their foreign keys. The "
            "result avoids conflicts, and is not a load order."
        ),
    ] = False

    def refuse_all_but(self, source: str, allowed: set[str]) -> None:
        for name in changed(self):
            if name not in allowed:
                raise InputError(f"{flag(name)} does not apply to {source}; leave it out")


class ConflictDistance(Summary):
    distance: int


class NoLoadOrder(Summary):
    note: str = "this avoids conflicts and is not a load order; a table may precede its parent"


@dataclass(frozen=True)
class ConflictTables:
    vertices: Vertices
    links: Relation
    """src and dst, each row once: an edge, or a vertex and a resource that it holds."""
    described: Result = field(default_factory=Result)
    are_holdings: bool = False
    is_small_graph: bool = False
    """One graph that fits in a part. Its links may then still hold loops and repeats."""


def read_conflicts(run: Run, data: Any, options: ConflictOptions, part_size: int) -> ConflictTables:
    if options.foreign_keys or is_database(run, data):
        options.refuse_all_but("foreign keys", {"foreign_keys", "where"})
        with run.phase("read"):
            tables, holdings, described = read_foreign_keys(run, data, options.where)
        described = Result([NoLoadOrder()]) + described
        return ConflictTables(tables, holdings, described, are_holdings=True)
    if data is None:
        raise InputError("give the conflicts as INPUT, or a database with --foreign-keys")
    if options.resources:
        of_text = (each.name for each in fields(TextOptions))
        options.refuse_all_but("--resources", {"resources", "columns", "where", "by", *of_text})
        with run.phase("read"):
            return ConflictTables(*read_holdings(run, data, options, options.by), are_holdings=True)

    graph = read_graph(run, data, options)
    if options.kind is None and options.eps is None:
        _refuse_resources(*graph.read_as.section(InputSummary).columns or ())
    if options.distance == 1:
        return _neighbours(graph, part_size)
    around = {"arcs": graph.both_ways(), "vertices": graph.vertices.table}
    with run.phase("merge"):
        held = run.engine.store("holdings", run.engine.sql("colouring/2_neighbourhoods", **around))
    described = graph.described + Result([ConflictDistance(2)])
    return ConflictTables(graph.vertices, held, described, are_holdings=True)


def _neighbours(graph: Graph, part_size: int) -> ConflictTables:
    """The kernel merges repeated edges at no cost, so SQL does it only where it must."""
    engine, vertices = graph.engine, graph.vertices
    if vertices.group_count == 1:
        with graph.run.phase("read"):
            needs_joins = vertices.first_id is None
            listed = engine.store("numbered", graph.listed) if needs_joins else graph.listed
            count = engine.count(engine.sql("output/all_rows", rows=listed))
        if vertices.count + count <= part_size:
            return ConflictTables(vertices, listed, graph.described, is_small_graph=True)
        if isinstance(listed, Table):
            engine.drop(listed)
    return ConflictTables(vertices, graph.edges(), graph.described)


def _refuse_resources(one: str, other: str) -> None:
    """Read as edges, the holders of a resource would get the same round."""
    if bool(re.search(RESOURCE_NAME, one)) != bool(re.search(RESOURCE_NAME, other)):
        raise InputError(
            f"the columns {one!r} and {other!r} sound like items and resources; add --resources, "
            "or --kind edges if each row is a conflict"
        )
