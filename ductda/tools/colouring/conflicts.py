"""From any input to numbered items and what conflicts among them."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from ductda.engine.base import Relation, Table
from ductda.errors import InputError
from ductda.geometry.vertices import Vertices
from ductda.io.options import InputOptions
from ductda.options import Help, changed, check_count, flag
from ductda.runtime.run import Run
from ductda.tools.colouring.foreign_keys import foreign_key_holdings, is_database
from ductda.tools.colouring.holdings import RESOURCE_NAME, read_holdings
from ductda.tools.graph.input import Graph, GraphOptions, read_graph


@dataclass(frozen=True, kw_only=True)
class ConflictOptions(GraphOptions):
    """What counts as a conflict."""

    distance: Annotated[
        int, Help("1: neighbours conflict; 2: so do those with a common neighbour.", "1|2", int)
    ] = 1
    resources: Annotated[
        bool, Help("The rows are items and resources; the holders of a resource conflict.")
    ] = False
    foreign_keys: Annotated[
        bool, Help("The input is a DuckDB database; tables conflict through their foreign keys.")
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if check_count("distance", self.distance, least=1) > 2:
            raise InputError(f"distance must be 1 or 2 steps in the graph; got {self.distance!r}")

    def refuse_all_but(self, source: str, allowed: set[str]) -> None:
        for name in changed(self):
            if name not in allowed:
                raise InputError(f"{flag(name)} does not apply to {source}; leave it out")


@dataclass(frozen=True)
class Conflicts:
    vertices: Vertices
    links: Relation
    """src and dst, each row once: an edge, or a vertex and a resource that it holds."""
    are_holdings: bool
    is_small_graph: bool = False
    """One graph that fits in a part. Its links may then still hold loops and repeats."""


def read_conflicts(run: Run, data: Any, options: ConflictOptions, part_size: int) -> Conflicts:
    if options.foreign_keys or is_database(run, data):
        options.refuse_all_but("foreign keys", {"foreign_keys", "where"})
        with run.phase("read"):
            name, rows = foreign_key_holdings(run, data)
            vertices, links = read_holdings(run, rows, InputOptions(where=options.where), None)
        run.summary.update(input=f"the foreign keys of {name}", columns=None, resources=None)
        return Conflicts(vertices, links, are_holdings=True)
    if data is None:
        raise InputError("give the conflicts as INPUT, or a database with --foreign-keys")
    if options.resources:
        of_text = {"delimiter", "decimal", "header", "skip", "encoding", "sheet"}
        options.refuse_all_but("--resources", {"resources", "columns", "where", "by", *of_text})
        with run.phase("read"):
            return Conflicts(*read_holdings(run, data, options, options.by), are_holdings=True)

    graph = read_graph(run, data, options)
    if options.kind is None and options.eps is None:
        _refuse_resources(*run.summary["columns"])
    if options.distance == 1:
        return _neighbours(graph, part_size)
    run.summary["distance"] = 2
    around = run.engine.sql(
        "colouring/2_neighbourhoods", arcs=graph.both_ways(), vertices=graph.vertices.table
    )
    with run.phase("merge"):
        return Conflicts(graph.vertices, run.engine.store("holdings", around), are_holdings=True)


def _neighbours(graph: Graph, part_size: int) -> Conflicts:
    """The kernel merges repeated edges at no cost, so SQL does it only where it must."""
    engine, vertices = graph.engine, graph.vertices
    if vertices.group_count == 1:
        with graph.run.phase("read"):
            needs_joins = vertices.first_id is None
            listed = engine.store("numbered", graph.listed) if needs_joins else graph.listed
            count = engine.count(engine.sql("output/all_rows", rows=listed))
        if vertices.count + count <= part_size:
            return Conflicts(vertices, listed, are_holdings=False, is_small_graph=True)
        if isinstance(listed, Table):
            engine.drop(listed)
    return Conflicts(vertices, graph.edges(), are_holdings=False)


def _refuse_resources(one: str, other: str) -> None:
    """Read as edges, the holders of a resource would get the same round."""
    if bool(re.search(RESOURCE_NAME, one)) != bool(re.search(RESOURCE_NAME, other)):
        raise InputError(
            f"the columns {one!r} and {other!r} sound like items and resources; add --resources, "
            "or --kind edges if each row is a conflict"
        )
