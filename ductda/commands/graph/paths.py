"""The commands that follow shortest paths."""

from typing import Annotated

from ductda.commands.declaring import command
from ductda.commands.graph.options import (
    HASH_MODULUS,
    MOST_ROUNDS,
    AnalysisOptions,
    Directed,
    Multigraph,
    Sources,
    Weighted,
    find_sources,
)
from ductda.commands.graph.results import EDGE, VERTEX, graph_result
from ductda.commands.shared import Data, Seed
from ductda.errors import InputError
from ductda.options import Choice, Count, Option
from ductda.runtime.resources import refusal
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.graph.betweenness import MOST_VISITS, choose_sources, count_crossings
from ductda.tools.graph.input import Graph
from ductda.tools.graph.paths import shortest_distances

Hops = Annotated[bool, Option("Count the edges of a path, whatever their lengths.")]
MostRounds = Annotated[
    int, Option("For a graph too large for memory: fail after this many rounds.", Count(least=1))
]
Of = Annotated[
    str, Option("Score the edges or the vertices.", Choice("WHAT", ("edges", "vertices")))
]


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
    multigraph: Multigraph = False,
    weighted: Weighted = False,
    hops: Hops = False,
    paths: Annotated[bool, Option("Add via: the vertex before each on its path.")] = False,
    max_iterations: MostRounds = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> Result:
    """Measure the shortest path from each source to each vertex, in hops or by length.

    The result has the columns source, id and distance, which is infinite where there is no path.
    With paths, it also has via.
    """
    meaning = {"directed": directed, "multigraph": multigraph}
    graph = _read_measured(run, data, reading, weighted, hops, **meaning)
    with run.phase("distances"):
        found, summary = shortest_distances(
            graph, find_sources(graph, sources), paths, max_iterations
        )
    ids, values = {"source": "source"} | VERTEX, ["distance", "via"] if paths else ["distance"]
    return graph_result(graph, "distances", found, values, summary, ids=ids)


@command(group="graph", example="ductda graph betweenness friends.csv --of vertices")
def betweenness(
    run: Run,
    data: Data,
    *,
    of: Of = "edges",
    directed: Directed = False,
    multigraph: Multigraph = False,
    weighted: Weighted = False,
    hops: Hops = False,
    samples: Annotated[
        int | None, Option("Estimate from this many random sources. Default: all.", Count(least=1))
    ] = None,
    seed: Seed = 0,
    max_iterations: MostRounds = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> Result:
    """Count the shortest paths that cross each edge or vertex, in hops or by length.

    The result has the columns src, dst and betweenness; for vertices, id and betweenness. Tied
    paths count as fractions of one.
    """
    meaning = {"directed": directed, "multigraph": multigraph}
    graph, of_edges = _read_measured(run, data, reading, weighted, hops, **meaning), of == "edges"
    edges, vertices = graph.edges(), graph.vertices
    # Each group has its share of the vertices, so each edge is visited from that many.
    if samples is None and vertices.count / vertices.group_count * edges.rows > MOST_VISITS:
        work = f"exact betweenness on {vertices.count:,} vertices"
        excess = f"which visits {edges.rows:,} edges from each"
        raise refusal(work, excess, f"--samples 100; --samples {vertices.count} is exact")
    with run.phase("betweenness"):
        sources = choose_sources(graph, samples, seed % HASH_MODULUS)
        scores, _ = count_crossings(graph, edges, sources, of_edges=of_edges, cap=max_iterations)
    summary = BetweennessSummary(sources.rows, sources.rows == vertices.count)
    # Only their lengths tell parallel edges apart.
    values = ["betweenness", "length"] if of_edges and weighted and multigraph else ["betweenness"]
    ids = EDGE if of_edges else VERTEX
    return graph_result(graph, "betweenness", scores, values, summary, ids=ids, ranked=True)


def _read_measured(
    run: Run, data: Data, reading: AnalysisOptions, weighted: bool, hops: bool, **meaning: bool
) -> Graph:
    """The graph, if it is clear how to measure a path in it."""
    if weighted and hops:
        raise InputError("a path is measured either by --weighted or by --hops; leave one out")
    graph = reading.read(run, data, lengths=weighted, **meaning)
    if graph.has_lengths and not (weighted or hops):
        raise InputError(
            f"the edges of {graph.vertices.source} carry numbers that may be lengths; "
            "give --weighted to add those up along a path, or --hops to count its edges"
        )
    return graph
