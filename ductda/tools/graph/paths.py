"""Shortest paths: distances from sources, and the edges that most paths cross."""

import math

from ductda.engine.base import Table
from ductda.runtime.resources import Needs
from ductda.runtime.result import Summary
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import Loop

MOST_VISITS = 1e10
"""Of edges, in one command. Exact betweenness visits every edge from every vertex."""
# A batch of sources visits about this many edges. It is fixed, so that sums are too.
_VISITS_PER_BATCH = 10_000_000
_LEVELS_PER_SUM = 16


class PathSummary(Summary):
    reached: int
    farthest: float
    sources: int
    rounds: int


def shortest_distances(graph: Graph, sources: Table, cap: int | None) -> tuple[Table, PathSummary]:
    """Columns: source, vertex, distance."""
    vertices = graph.vertices
    rows = sources.rows * vertices.count / vertices.group_count
    needs = Needs(
        tables=rows * 50,
        arrow=rows * (2 * vertices.id_bytes + 8),
        parquet=rows * 16,
        text=rows * (2 * vertices.id_length + 20),
    )
    graph.run.resources.require(needs, f"about {rows:,.0f} distances", "fewer --sources")
    loop, arcs, weighted = Loop(graph, "distances", cap), graph.arcs(), graph.merge is not None
    reached = loop.pregel(
        loop.store("1_start", sources=sources),
        lambda states: loop.sql("2_relax", states=states, arcs=arcs, weighted=weighted),
    )
    farthest = graph.statistics(reached, "distance")["greatest"]
    found = loop.store("3_all", sources=sources, members=graph.members, states=reached)
    return found, PathSummary(reached.rows, farthest, sources.rows, loop.rounds)


def choose_sources(graph: Graph, samples: int | None, seed: int) -> tuple[Table, int]:
    """The sources for betweenness, and the most that one group has."""
    engine, count = graph.engine, graph.vertices.count
    draw = {"members": graph.members, "samples": min(samples or count, count), "seed": seed}
    sources = engine.store("sources", engine.sql("graph/betweenness/1_sources", **draw))
    if graph.vertices.group_count == 1:
        return sources, sources.rows
    return sources, graph.statistics(sources, "place")["greatest"] + 1


def edge_betweenness(
    graph: Graph, edges: Table, sources: Table, per_group: int, cap: int | None
) -> tuple[Table, int]:
    """Brandes's algorithm, for a batch of sources at a time.

    Returns the rows of src < dst and betweenness, and how many vertices the sources reach in all.
    """
    arcs = graph.engine.sql("graph/input/5_both_ways", edges=edges, valued=False)
    back = Loop(graph, "betweenness")
    scores, reached = edges, 0
    size = math.ceil(_VISITS_PER_BATCH / max(edges.rows, 1))
    for start in range(0, per_group, size):
        out = Loop(graph, "betweenness", cap)
        levels = [out.store("2_first_level", sources=sources, start=start, size=size)]
        while levels[-1].rows:
            out.next_round(*levels)
            levels.append(out.store("3_next_level", arcs=arcs, levels=levels[-2:]))
        levels.pop()
        reached += sum(level.rows for level in levels)
        onward = None
        flows: list[Table] = []
        while len(levels) > 1:
            back.next_round(scores, onward, *flows)
            step = {"farther": levels.pop(), "nearer": levels[-1]}
            onward = back.store("4_flows", arcs=arcs, onward=onward, **step)
            flows.append(onward)
            if len(flows) == _LEVELS_PER_SUM or len(levels) == 1:
                scores = back.store("5_add", scores=scores, flows=flows, bare=scores is edges)
                flows = []
        out.free()
    if scores is edges:
        scores = back.store("5_add", scores=edges, flows=[], bare=True)
    back.free(scores)
    return scores, reached
