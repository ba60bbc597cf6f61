"""The options that several graph commands share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from ductda.engine.base import Query, Table
from ductda.errors import InputError
from ductda.options import Choice, Count, Option
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.graph.input import Graph, GraphOptions, read_graph
from ductda.tools.ids import find_ids, typed_ids

Directed = Annotated[bool, Option("Each edge leads from its first end to its second.")]
Multigraph = Annotated[bool, Option("Count repeated edges and loops.")]
Weight = Annotated[str | int | None, Option("The column of the edges' strengths.", "COLUMN")]
Weighted = Annotated[bool, Option("Use the edges' lengths.")]
Sources = Annotated[Any, Option("The ids of the vertices to start from.", "A,B,C")]
Iterations = Annotated[int | None, Option("Run this many rounds, finished or not.", Count())]
MaxIterations = Annotated[int, Option("Fail if unfinished after this many rounds.", Count(least=1))]

MOST_ROUNDS = 10_000
STRATEGIES = ("random", "canonical", "1d", "2d")
PARTS = Count(least=1, most=2**20)
HASH_MODULUS = 2**31 - 1
"""The SQL takes seeds below this."""
# A graph that is directed, or has values on its edges, cannot come from points.
ONLY_FOR_POINTS = ("eps", "metric", "period", "standardize", "plan", "absolute")


class PartitionLayout(Summary):
    partition: str
    parts: int


@dataclass(frozen=True, kw_only=True)
class AnalysisOptions(GraphOptions):
    """Layout on Spark."""

    partition: Annotated[
        str | None,
        Option("Lay out the edges by random, canonical, 1d or 2d.", Choice("STRATEGY", STRATEGIES)),
    ] = None
    parts: Annotated[int, Option("The number of parts for --partition.", PARTS)] = 16

    def read(self, run: Run, data: Any, **meaning: Any) -> Graph:
        graph = read_graph(run, data, self, **meaning)
        if self.partition is None:
            return graph
        # In this order, a stored copy holds each part in one file.
        values = {"edges": edges_in_parts(graph, self.partition, self.parts), "parts": self.parts}
        carried = [*(["value"] if graph.merge else []), *graph.properties]
        listed = run.engine.sql("graph/partition/3_lay_out", carried=carried, **values)
        read_as = graph.read_as + Result([PartitionLayout(self.partition, self.parts)])
        return replace(graph, listed=listed, read_as=read_as, is_merged=True, is_laid_out=True)


def edges_in_parts(graph: Graph, strategy: str, parts: int) -> Query:
    """The edges, each with its `part`. A vertex is copied to the parts of its edges."""
    grid = {"strategy": strategy, "parts": parts, "side": math.isqrt(parts - 1) + 1}
    return graph.engine.sql("graph/partition/1_assign", edges=graph.edges(), **grid)


def find_sources(graph: Graph, sources: Any, *, in_each_group: bool = False) -> Table:
    """The vertex and the group_number of each id in a list, or in text such as `a,b`."""
    if isinstance(sources, Mapping):
        raise InputError("--sources takes no weights, and all count equally; give a list of ids")
    if not (ids := sorted(set(typed_ids(sources)))):
        raise InputError("--sources is empty; give the id of at least one vertex")
    engine, vertices = graph.engine, graph.vertices
    found = engine.store("sources", find_ids(engine, vertices, ids))
    check = engine.row(engine.sql("graph/input/8_check_sources", sources=found))
    if check["unknown_id"] is not None:
        raise InputError(f"the graph has no vertex {check['unknown_id']!r}; correct --sources")
    if in_each_group and check["group_count"] < vertices.group_count:
        raise InputError(
            f"only {check['group_count']:,} of the {vertices.group_count:,} groups hold one of the "
            "--sources; add sources, or leave the other groups out with --where"
        )
    return found
