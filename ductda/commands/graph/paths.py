"""The commands that follow shortest paths."""

import math
from typing import Annotated

from ductda.commands.declaring import command
from ductda.commands.graph.options import (
    HASH_MODULUS,
    MOST_ROUNDS,
    AnalysisOptions,
    Directed,
    MaxIterations,
    Sources,
    Weighted,
    find_sources,
)
from ductda.commands.graph.results import EDGE, VERTEX, graph_result
from ductda.commands.shared import Data, Seed
from ductda.errors import InputError, LimitError
from ductda.options import Count, Option
from ductda.runtime.resources import refusal
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.graph import paths


class BetweennessSummary(Summary):
    sources: int
    exact: bool


@command(group="graph", example="ductda graph distances roads.csv --sources Oslo,Rome --weighted")
def distances(
    run: Run,
    data: Data,
    sources: Sources,
    *,
    directed: Directed = False,
    weighted: Weighted = False,
    hops: Annotated[bool, Option("Count the edges of a path, whatever their lengths.")] = False,
    max_iterations: MaxIterations = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> Result:
    """Measure the shortest path from each source to each vertex, in hops or by length.

    The result has the columns source, id and distance, which is infinite where there is no path.
    """
    if weighted and hops:
        raise InputError("a path is measured either by --weighted or by --hops; leave one out")
    graph = reading.read(run, data, directed=directed, lengths=weighted)
    if graph.has_lengths and not (weighted or hops):
        raise InputError(
            f"the edges of {graph.vertices.source} carry numbers that may be lengths; "
            "give --weighted to add those up along a path, or --hops to count its edges"
        )
    with run.phase("distances"):
        starts = find_sources(graph, sources)
        found, summary = paths.shortest_distances(graph, starts, max_iterations)
    ids = {"source": "source"} | VERTEX
    return graph_result(graph, "distances", found, ["distance"], summary, ids=ids)


@command(group="graph", example="ductda graph betweenness friends.csv --samples 100")
def betweenness(
    run: Run,
    data: Data,
    *,
    samples: Annotated[
        int | None, Option("Estimate from this many random sources. Default: all.", Count(least=1))
    ] = None,
    seed: Seed = 0,
    max_iterations: MaxIterations = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> Result:
    """Count the shortest paths, measured in hops, that cross each edge.

    The result has the columns src, dst and betweenness. Tied paths count as fractions of one.
    """
    graph = reading.read(run, data)
    edges, vertices = graph.edges(), graph.vertices
    if samples is None and vertices.count / vertices.group_count * edges.rows > paths.MOST_VISITS:
        work = f"exact betweenness on {vertices.count:,} vertices"
        excess = f"which visits {edges.rows:,} edges from each"
        raise refusal(work, excess, f"--samples 100; --samples {vertices.count} is exact")
    with run.phase("betweenness"):
        sources, per_group = paths.choose_sources(graph, samples, seed % HASH_MODULUS)
        scores, _ = paths.edge_betweenness(graph, edges, sources, per_group, max_iterations)
        if not math.isfinite(graph.statistics(scores, "betweenness")["mean"] or 0):
            raise LimitError("two vertices have more than 1e308 shortest paths; take a subgraph")
    summary = BetweennessSummary(sources.rows, sources.rows == vertices.count)
    name = "betweenness"
    return graph_result(graph, name, scores, [name], summary, ids=EDGE, ranked=True)
