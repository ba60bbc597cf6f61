"""The commands for the standard graph algorithms."""

from typing import Annotated

from ductda.commands.declaring import command
from ductda.commands.graph.options import (
    HASH_MODULUS,
    MOST_ROUNDS,
    ONLY_FOR_POINTS,
    PARTS,
    STRATEGIES,
    AnalysisOptions,
    Directed,
    Iterations,
    MaxIterations,
    Multigraph,
    Sources,
    Weight,
    edges_in_parts,
    find_sources,
)
from ductda.commands.graph.results import EDGE, classes_result, graph_result
from ductda.commands.shared import Data, Seed
from ductda.engine.base import Relation
from ductda.errors import InputError
from ductda.options import Choice, Count, Number, Option
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.graph import communities as finding
from ductda.tools.graph import components as connecting
from ductda.tools.graph.input import GraphOptions, read_graph
from ductda.tools.graph.loop import Rounds
from ductda.tools.graph.pagerank import rank_vertices
from ductda.tools.graph.triangles import count_degrees, count_triangles

_TOLERANCE = 1e-9
_METHODS = ("louvain", "label-propagation", "girvan-newman")

Tolerance = Annotated[
    float | None,
    Option("Stop at this total change per round. Default: 1e-9.", Number(least=1e-15, most=2)),
]
Method = Annotated[
    str, Option("louvain, label-propagation or girvan-newman.", Choice("NAME", _METHODS))
]
Strategy = Annotated[str, Option("random, canonical, 1d or 2d.", Choice("NAME", STRATEGIES))]


class DegreeSummary(Summary):
    degree: dict[str, float]


class TriangleSummary(Summary):
    triangles: int
    mean_clustering: float
    global_clustering: float


class CommunitySummary(Summary):
    modularity: float | None = None
    method: str | None = None


class PartitionSummary(Summary):
    balance: float
    replication: float
    most_copies: int
    strategy: str
    parts: int


@command(group="graph", example="ductda graph degrees follows.csv --directed")
def degrees(
    run: Run,
    data: Data,
    *,
    directed: Directed = False,
    multigraph: Multigraph = False,
    reading: AnalysisOptions,
) -> Result:
    """Count the edges at each vertex.

    The result has the columns id and degree; if directed, also in_degree and out_degree.
    """
    graph = reading.read(run, data, directed=directed, multigraph=multigraph)
    with run.phase("degrees"):
        counted = run.engine.store("degrees", count_degrees(graph, graph.edges()))
        summary = DegreeSummary(graph.statistics(counted, "degree"))
    columns = ["degree", "in_degree", "out_degree"] if directed else ["degree"]
    return graph_result(graph, "degrees", counted, columns, summary, ranked=True)


@command(group="graph", example="ductda graph components points.csv --eps 0.1 -o clusters.csv")
def components(
    run: Run, data: Data, *, multigraph: Multigraph = False, reading: AnalysisOptions
) -> Result:
    """Find the connected components, whatever the edges' directions.

    The result has the columns id and component. A component is named by its smallest id.
    """
    graph = reading.read(run, data, multigraph=multigraph)
    with run.phase("components"):
        edges = run.engine.store("merged", graph.listed)
        labels, rounds = connecting.weak_components(graph, edges)
    return classes_result(graph, "components", labels, Rounds(rounds))


@command(
    group="graph",
    example="ductda graph strong-components links.csv -o components.csv",
    without=ONLY_FOR_POINTS,
)
def strong_components(
    run: Run,
    data: Data,
    *,
    multigraph: Multigraph = False,
    max_iterations: MaxIterations = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> Result:
    """Find the sets of vertices that all reach each other along directed edges.

    The result has the columns id and component. A component is named by its smallest id.
    """
    graph = reading.read(run, data, directed=True, multigraph=multigraph)
    with run.phase("components"):
        labels, rounds = connecting.strong_components(graph, max_iterations)
    return classes_result(graph, "strong_components", labels, Rounds(rounds))


@command(group="graph", example="ductda graph triangles friends.csv")
def triangles(
    run: Run, data: Data, *, directed: Directed = False, reading: AnalysisOptions
) -> Result:
    """Count the triangles at each vertex, and how nearly its neighbours form a clique.

    The result has the columns id, triangles and clustering.
    """
    graph = reading.read(run, data, directed=directed)
    with run.phase("triangles"):
        counted = count_triangles(graph)
        totals = run.engine.row(run.engine.sql("graph/triangles/7_totals", rows=counted))
    columns, summary = ["triangles", "clustering"], TriangleSummary(**totals)
    return graph_result(graph, "triangles", counted, columns, summary, ranked=True)


@command(group="graph", example="ductda graph pagerank links.csv --directed -o ranks.csv")
def pagerank(
    run: Run,
    data: Data,
    *,
    directed: Directed = False,
    multigraph: Multigraph = False,
    damping: Annotated[float, Option("The chance of following an edge.", Number(most=1))] = 0.85,
    iterations: Iterations = None,
    tolerance: Tolerance = None,
    max_iterations: MaxIterations = MOST_ROUNDS,
    sources: Sources = None,
    weight: Weight = None,
    reading: AnalysisOptions,
) -> Result:
    """Rank the vertices by the time that a random walk spends at each.

    The result has the columns id and pagerank, which sums to 1.
    """
    if tolerance is not None and iterations is not None:
        raise InputError(
            "--iterations fixes the rounds; leave it out, or cap --tolerance with --max-iterations"
        )
    cap, tolerance = max_iterations if iterations is None else None, tolerance or _TOLERANCE
    graph = reading.read(run, data, directed=directed, strength=weight, multigraph=multigraph)
    with run.phase("pagerank"), graph.summing_by_vertex():
        starts: Relation = graph.members
        if sources is not None:
            starts = find_sources(graph, sources, in_each_group=True)
        ranks, rounds = rank_vertices(graph, starts, damping, tolerance, iterations, cap)
    return graph_result(graph, "pagerank", ranks, ["pagerank"], rounds, ranked=True)


@command(group="graph", example="ductda graph communities calls.csv --weight minutes")
def communities(
    run: Run,
    data: Data,
    *,
    directed: Directed = False,
    multigraph: Multigraph = False,
    method: Method = _METHODS[0],
    weight: Weight = None,
    seed: Seed = 0,
    iterations: Iterations = None,
    count: Annotated[
        int | None, Option("Girvan-Newman stops at this many communities.", Count(least=1))
    ] = None,
    max_iterations: MaxIterations = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> Result:
    """Find sets of vertices with more edges among them than to the rest.

    The result has the columns id and community. A community is named by one of the ids.
    """
    cap = max_iterations if iterations is None else None
    splits = method == "girvan-newman"
    if count is not None and not splits:
        raise InputError("--count needs --method girvan-newman")
    if iterations is not None and method == "louvain":
        raise InputError("--iterations needs --method label-propagation or --method girvan-newman")
    if weight is not None and method != "louvain":
        raise InputError("--weight needs --method louvain")
    graph = reading.read(run, data, directed=directed, multigraph=multigraph, strength=weight)
    if splits and (directed or graph.vertices.group_count > 1):
        raise InputError("Girvan-Newman splits one undirected graph; leave out --directed and --by")
    with run.phase("communities"):
        if method == "louvain":
            labels, rounds = finding.louvain(graph, seed % HASH_MODULUS, max_iterations)
        elif splits:
            labels, rounds = finding.girvan_newman(graph, count, iterations, cap)
        else:
            labels, rounds = finding.propagate_labels(graph, iterations, cap)
        is_one = graph.vertices.group_count == 1
        modularity = finding.quality(graph, labels)["modularity"] if is_one else None
    summary = CommunitySummary(modularity, method)
    return classes_result(graph, "communities", labels, summary, rounds)


@command(group="graph", example="ductda graph partition links.csv --parts 16 --strategy 2d")
def partition(
    run: Run,
    data: Data,
    *,
    parts: Annotated[int, Option("The number of parts.", PARTS)] = 16,
    strategy: Strategy = "2d",
    directed: Directed = False,
    multigraph: Multigraph = False,
    reading: GraphOptions,
) -> Result:
    """Divide the edges into parts, and report how even they are and how many vertices repeat.

    The result has the columns src, dst and part, from 0.
    """
    graph, engine = (
        read_graph(run, data, reading, directed=directed, multigraph=multigraph),
        run.engine,
    )
    with run.phase("partition"):
        edges = engine.store("parts", edges_in_parts(graph, strategy, parts))
        quality = engine.row(engine.sql("graph/partition/2_quality", edges=edges, parts=parts))
    summary = PartitionSummary(**quality, strategy=strategy, parts=parts)
    return graph_result(graph, "partition", edges, ["part"], summary, ids=EDGE)
