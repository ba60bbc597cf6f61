"""The graph commands, but for the primitives and SVD++."""

import math
from typing import Annotated

from ductda.commands.declaring import command
from ductda.commands.graph.options import (
    MOST_ROUNDS,
    AnalysisOptions,
    Directed,
    Iterations,
    MaxIterations,
    Seed,
    Sources,
    Weight,
    Weighted,
    check_number,
    checked_seed,
    find_sources,
    round_limits,
)
from ductda.commands.graph.results import EDGE, VERTEX, deliver, deliver_classes, statistics
from ductda.errors import InputError, LimitError
from ductda.io.options import Data
from ductda.options import Help, check_choice, check_count
from ductda.runtime.run import Run
from ductda.tools.graph import communities as finding
from ductda.tools.graph import components as connecting
from ductda.tools.graph import paths
from ductda.tools.graph.input import GraphOptions, read_graph
from ductda.tools.graph.pagerank import rank_vertices
from ductda.tools.graph.partition import STRATEGIES, assigned
from ductda.tools.graph.triangles import count_degrees, count_triangles

_TOLERANCE = 1e-9
_METHODS = ("label-propagation", "girvan-newman")
_MOST_PARTS = 2**20


@command(group="graph", example="ductda graph degrees follows.csv --directed")
def degrees(run: Run, data: Data, *, directed: Directed = False, reading: AnalysisOptions) -> None:
    """Count the edges at each vertex.

    The result has the columns id and degree; if directed, also in_degree and out_degree.
    """
    graph = reading.read(run, data, directed=directed)
    with run.phase("degrees"):
        counted = run.engine.store("degrees", count_degrees(graph, graph.edges()))
        run.summary["degree"] = statistics(graph, counted, "degree")
    columns = ["degree", "in_degree", "out_degree"] if directed else ["degree"]
    deliver(graph, "degrees", counted, VERTEX, columns, "degree")


@command(group="graph", example="ductda graph components points.csv --eps 0.1 -o clusters.csv")
def components(run: Run, data: Data, *, reading: AnalysisOptions) -> None:
    """Find the connected components, whatever the edges' directions.

    The result has the columns id and component, which is the least id in it.
    """
    graph = reading.read(run, data)
    with run.phase("components"):
        edges = run.engine.store("merged", graph.listed)
        labels, run.summary["rounds"] = connecting.weak_components(graph, edges)
    deliver_classes(graph, "components", labels, "component", "components")


@command(group="graph", example="ductda graph strong-components links.csv -o components.csv")
def strong_components(
    run: Run, data: Data, *, max_iterations: MaxIterations = MOST_ROUNDS, reading: AnalysisOptions
) -> None:
    """Find the sets of vertices that all reach each other along directed edges.

    The result has the columns id and component, which is the least id in it.
    """
    _, cap = round_limits(None, max_iterations)
    graph = reading.read(run, data, directed=True)
    with run.phase("components"):
        labels, run.summary["rounds"] = connecting.strong_components(graph, cap)
    deliver_classes(graph, "strong_components", labels, "component", "components")


@command(group="graph", example="ductda graph triangles friends.csv")
def triangles(
    run: Run, data: Data, *, directed: Directed = False, reading: AnalysisOptions
) -> None:
    """Count the triangles at each vertex, and how nearly its neighbours form a clique.

    The result has the columns id, triangles and clustering.
    """
    graph = reading.read(run, data, directed=directed)
    with run.phase("triangles"):
        counted = count_triangles(graph)
        run.summary |= run.engine.row(run.engine.sql("graph/triangles/7_totals", rows=counted))
    deliver(graph, "triangles", counted, VERTEX, ["triangles", "clustering"], "triangles")


@command(group="graph", example="ductda graph pagerank links.csv --directed -o ranks.csv")
def pagerank(
    run: Run,
    data: Data,
    *,
    directed: Directed = False,
    damping: Annotated[float, Help("The chance of following an edge.", "X", float)] = 0.85,
    iterations: Iterations = None,
    tolerance: Annotated[
        float | None,
        Help("Stop once a round moves the ranks this little in all. Default: 1e-9.", "X", float),
    ] = None,
    max_iterations: MaxIterations = MOST_ROUNDS,
    sources: Sources = None,
    weight: Weight = None,
    reading: AnalysisOptions,
) -> None:
    """Rank the vertices by the time that a random walk spends at each.

    The result has the columns id and pagerank, which sums to 1.
    """
    damping = check_number("damping", damping, 0, 1)
    iterations, cap = round_limits(iterations, max_iterations)
    if tolerance is not None and iterations is not None:
        raise InputError(
            "--iterations fixes the rounds; leave it out, or cap --tolerance with --max-iterations"
        )
    tolerance = check_number("tolerance", _TOLERANCE if tolerance is None else tolerance, 1e-15, 2)
    graph = reading.read(run, data, directed=directed, strength=weight)
    with run.phase("pagerank"):
        restarts = (
            graph.members if sources is None else find_sources(graph, sources, in_each_group=True)
        )
        ranks = rank_vertices(graph, restarts, damping, tolerance, iterations, cap)
    deliver(graph, "pagerank", ranks, VERTEX, ["pagerank"], "pagerank")


@command(group="graph", example="ductda graph communities friends.csv --method girvan-newman")
def communities(
    run: Run,
    data: Data,
    *,
    directed: Directed = False,
    method: Annotated[str, Help("label-propagation or girvan-newman.", "NAME")] = _METHODS[0],
    iterations: Iterations = None,
    count: Annotated[
        int | None, Help("Girvan-Newman stops at this many communities.", "N", int)
    ] = None,
    max_iterations: MaxIterations = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> None:
    """Find sets of vertices with more edges among them than to the rest.

    The result has the columns id and community, which is an id too.
    """
    method = str(method).replace("_", "-")
    check_choice("method", method, _METHODS)
    iterations, cap = round_limits(iterations, max_iterations)
    splits = method == "girvan-newman"
    if count is not None and not splits:
        raise InputError("--count needs --method girvan-newman")
    count = None if count is None else check_count("count", count, least=1)
    graph = reading.read(run, data, directed=directed)
    if splits and (directed or graph.vertices.group_count > 1):
        raise InputError("Girvan-Newman splits one undirected graph; leave out --directed and --by")
    run.summary["method"] = method
    with run.phase("communities"):
        if splits:
            labels = finding.girvan_newman(graph, count, iterations, cap)
        else:
            labels = finding.propagate_labels(graph, iterations, cap)
        if graph.vertices.group_count == 1:
            run.summary["modularity"] = finding.quality(graph, labels)["modularity"]
    deliver_classes(graph, "communities", labels, "community", "communities")


@command(group="graph", example="ductda graph distances roads.csv --sources Oslo,Rome --weighted")
def distances(
    run: Run,
    data: Data,
    sources: Sources,
    *,
    directed: Directed = False,
    weighted: Weighted = False,
    hops: Annotated[bool, Help("Count the edges of a path, whatever their lengths.")] = False,
    max_iterations: MaxIterations = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> None:
    """Measure the shortest path from each source to each vertex, in hops or by length.

    The result has the columns source, id and distance, which is infinite where there is no path.
    """
    _, cap = round_limits(None, max_iterations)
    if weighted and hops:
        raise InputError("a path is measured either by --weighted or by --hops; leave one out")
    graph = reading.read(run, data, directed=directed, lengths=weighted)
    if graph.has_lengths and not (weighted or hops):
        raise InputError(
            f"the edges of {run.summary['input']} carry numbers that may be lengths; "
            "give --weighted to add those up along a path, or --hops to count its edges"
        )
    with run.phase("distances"):
        found = paths.shortest_distances(graph, find_sources(graph, sources), cap)
    deliver(graph, "distances", found, {"source": "source"} | VERTEX, ["distance"])


@command(group="graph", example="ductda graph betweenness friends.csv --samples 100")
def betweenness(
    run: Run,
    data: Data,
    *,
    samples: Annotated[
        int | None, Help("Estimate from this many random sources. Default: all.", "N", int)
    ] = None,
    seed: Seed = 0,
    max_iterations: MaxIterations = MOST_ROUNDS,
    reading: AnalysisOptions,
) -> None:
    """Count the pairs of vertices whose paths of fewest hops cross each edge; ties share a pair.

    The result has the columns src, dst and betweenness.
    """
    samples = None if samples is None else check_count("samples", samples, least=1)
    seed, (_, cap) = checked_seed(seed), round_limits(None, max_iterations)
    graph = reading.read(run, data)
    edges, vertices = graph.edges(), graph.vertices
    if samples is None and vertices.count / vertices.group_count * edges.rows > paths.MOST_VISITS:
        raise LimitError(
            f"refused: exact betweenness would visit {edges.rows:,} edges from each of "
            f"{vertices.count:,} vertices. Try --samples 100; --samples {vertices.count} is exact"
        )
    with run.phase("betweenness"):
        sources, per_group = paths.choose_sources(graph, samples, seed)
        scores, _ = paths.edge_betweenness(graph, edges, sources, per_group, cap)
        if not math.isfinite(statistics(graph, scores, "betweenness")["mean"] or 0):
            raise LimitError("two vertices have more than 1e308 shortest paths; take a subgraph")
    run.summary.update(sources=sources.rows, exact=sources.rows == vertices.count)
    deliver(graph, "betweenness", scores, EDGE, ["betweenness"], "betweenness")


@command(group="graph", example="ductda graph partition links.csv --parts 16 --strategy 2d")
def partition(
    run: Run,
    data: Data,
    *,
    parts: Annotated[int, Help("The number of parts.", "N", int)] = 16,
    strategy: Annotated[str, Help("random, canonical, 1d or 2d.", "NAME")] = "2d",
    directed: Directed = False,
    reading: GraphOptions,
) -> None:
    """Share the edges among parts, and report the balance and the copies of vertices.

    The result has the columns src, dst and part, from 0.
    """
    check_choice("strategy", strategy, STRATEGIES)
    if (parts := check_count("parts", parts, least=1)) > _MOST_PARTS:
        raise InputError(f"parts must be at most {_MOST_PARTS:,}; got {parts:,}")
    graph, engine = read_graph(run, data, reading, directed=directed), run.engine
    with run.phase("partition"):
        edges = engine.store("parts", assigned(graph, strategy, parts))
        quality = engine.row(engine.sql("graph/partition/2_quality", edges=edges, parts=parts))
    run.summary.update(strategy=strategy, parts=parts, **quality)
    deliver(graph, "partition", edges, EDGE, ["part"])
