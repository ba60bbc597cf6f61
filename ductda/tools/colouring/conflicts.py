"""From any input to numbered items and what conflicts among them."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any

from ductda.engine.base import Relation, Table
from ductda.errors import InputError
from ductda.geometry.vertices import InputSummary, Vertices
from ductda.io.options import InputOptions
from ductda.options import Count, Option, changed, flag
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.colouring.foreign_keys import foreign_key_holdings, is_database
from ductda.tools.colouring.holdings import RESOURCE_NAME, read_holdings
from ductda.tools.graph.input import Graph, GraphOptions, read_graph


@dataclass(frozen=True, kw_only=True)
class ConflictOptions(GraphOptions):
    """What counts as a conflict."""

    distance: Annotated[
        int,
        Option(
            "1: neighbours conflict; 2: so do those with a common neighbour.",
            Count(metavar="1|2", least=1, most=2),
        ),
    ] = 1
    resources: Annotated[
        bool, Option("The rows are items and resources; the holders of a resource conflict.")
    ] = False
    foreign_keys: Annotated[
        bool, Option("The input is a DuckDB database; tables conflict through their foreign keys.")
    ] = False

    def refuse_all_but(self, source: str, allowed: set[str]) -> None:
        for name in changed(self):
            if name not in allowed:
                raise InputError(f"{flag(name)} does not apply to {source}; leave it out")


class ConflictDistance(Summary):
    distance: int


@dataclass(frozen=True)
class Conflicts:
    vertices: Vertices
    links: Relation
    """src and dst, each row once: an edge, or a vertex and a resource that it holds."""
    are_holdings: bool
    described: Result = field(default_factory=Result)
    is_small_graph: bool = False
    """One graph that fits in a part. Its links may then still hold loops and repeats."""


def read_conflicts(run: Run, data: Any, options: ConflictOptions, part_size: int) -> Conflicts:
    if options.foreign_keys or is_database(run, data):
        options.refuse_all_but("foreign keys", {"foreign_keys", "where"})
        with run.phase("read"):
            name, rows = foreign_key_holdings(run, data)
            named = f"the foreign keys of {name}"
            vertices, links, described = read_holdings(
                run, rows, InputOptions(where=options.where), None, named
            )
        return Conflicts(vertices, links, True, described)
    if data is None:
        raise InputError("give the conflicts as INPUT, or a database with --foreign-keys")
    if options.resources:
        of_text = {"delimiter", "decimal", "header", "skip", "encoding", "sheet"}
        options.refuse_all_but("--resources", {"resources", "columns", "where", "by", *of_text})
        with run.phase("read"):
            vertices, links, described = read_holdings(run, data, options, options.by)
        return Conflicts(vertices, links, True, described)

    graph = read_graph(run, data, options)
    if options.kind is None and options.eps is None:
        _refuse_resources(*graph.read_as.section(InputSummary).columns or ())
    if options.distance == 1:
        return _neighbours(graph, part_size)
    around = run.engine.sql(
        "colouring/2_neighbourhoods", arcs=graph.both_ways(), vertices=graph.vertices.table
    )
    with run.phase("merge"):
        holdings = run.engine.store("holdings", around)
    return Conflicts(
        graph.vertices, holdings, True, graph.described + Result([ConflictDistance(2)])
    )


def _neighbours(graph: Graph, part_size: int) -> Conflicts:
    """The kernel merges repeated edges at no cost, so SQL does it only where it must."""
    engine, vertices = graph.engine, graph.vertices
    if vertices.group_count == 1:
        with graph.run.phase("read"):
            needs_joins = vertices.first_id is None
            listed = engine.store("numbered", graph.listed) if needs_joins else graph.listed
            count = engine.count(engine.sql("output/all_rows", rows=listed))
        if vertices.count + count <= part_size:
            return Conflicts(vertices, listed, False, graph.described, is_small_graph=True)
        if isinstance(listed, Table):
            engine.drop(listed)
    return Conflicts(vertices, graph.edges(), False, graph.described)


def _refuse_resources(one: str, other: str) -> None:
    """Read as edges, the holders of a resource would get the same round."""
    if bool(re.search(RESOURCE_NAME, one)) != bool(re.search(RESOURCE_NAME, other)):
        raise InputError(
            f"the columns {one!r} and {other!r} sound like items and resources; add --resources, "
            "or --kind edges if each row is a conflict"
        )
