"""The vertices and edges that most shortest paths cross: by a kernel, or else in rounds of SQL."""

import math
from typing import Any

import numpy as np

from ductda.engine.base import Relation, Table
from ductda.engine.columns import numpy_values
from ductda.errors import LimitError
from ductda.tools.graph.adjacency import (
    adjacency_needs,
    arc_count,
    fits_in_kernel,
    read_adjacency,
    upload_arrays,
)
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import MEMORY_ADVICE, Loop

MOST_VISITS = 1e11
"""Of edges, in one command. Exact betweenness visits every edge from every vertex."""
# Bytes for a vertex in one search, and what lengths add to that.
_SEARCH_BYTES, _HEAP_BYTES = 32, 24
# In SQL, a batch of sources visits about this many edges. It is fixed, so that sums are too.
_VISITS_PER_BATCH = 10_000_000
_LEVELS_PER_SUM = 16


def choose_sources(graph: Graph, samples: int | None, seed: int) -> Table:
    engine, count = graph.engine, graph.vertices.count
    draw = {"members": graph.members, "samples": min(samples or count, count), "seed": seed}
    return engine.store("sources", engine.sql("graph/betweenness/1_sources", **draw))


def count_crossings(
    graph: Graph, edges: Table, sources: Table, *, of_edges: bool = True, cap: int | None = None
) -> tuple[Table, int]:
    """The scores, and how many vertices the sources reach in all. `cap` limits the rounds of SQL.

    The columns are vertex and betweenness; or src, dst, betweenness and, if there is one, length.
    """
    count, weighted = graph.vertices.count, graph.merge is not None
    scores = 8 * (arc_count(graph, edges) if of_edges else count)
    search = count * (_SEARCH_BYTES + (_HEAP_BYTES if weighted else 0)) + 8 * edges.rows
    listing = edges.rows * (24 if weighted else 16) + 8 * count if of_edges else 0
    work_bytes = 12 * sources.rows + scores + max(search + scores, listing)
    if weighted or graph.multigraph:
        needs, work = adjacency_needs(graph, edges, work_bytes), f"{edges.rows:,} edges"
        advice = "more --memory, or --hops without --multigraph, which can work from disk"
        graph.run.resources.require(needs, f"betweenness on {work}", advice)
    if fits_in_kernel(graph, edges, work_bytes):
        return _by_kernel(graph, edges, sources, of_edges)
    return _in_rounds(graph, edges, sources, of_edges, cap)


def _by_kernel(graph: Graph, edges: Table, sources: Table, of_edges: bool) -> tuple[Table, int]:
    from ductda.kernels.graph.adjacency import sum_by_edge
    from ductda.kernels.graph.brandes import betweenness

    engine, resources = graph.engine, graph.run.resources
    drawn = engine.fetch(engine.sql("graph/betweenness/1_sources_in_order", sources=sources))
    starts = numpy_values(drawn["vertex"]).astype(np.int32)
    # An undirected pair is met from both of its ends.
    scales = numpy_values(drawn["scale"]) / (1 if graph.directed else 2)
    arcs = read_adjacency(graph, edges)
    scores, reached = resources.compute(
        lambda job: betweenness(job, arcs, starts, scales, of_edges, edges.rows), held=arcs.nbytes
    )
    columns: dict[str, Any]
    if of_edges:
        listed = resources.compute(
            lambda job: sum_by_edge(job, arcs, scores, graph.directed),
            held=arcs.nbytes + scores.nbytes,
        )
        columns = {"src": listed.src, "dst": listed.dst, "betweenness": listed.sums}
        columns |= {"length": listed.values} if graph.merge else {}
    else:
        columns = {"vertex": np.arange(len(scores), dtype=np.int32), "betweenness": scores}
    return upload_arrays(graph, "betweenness", columns, arcs.nbytes + scores.nbytes), reached


def _in_rounds(
    graph: Graph, edges: Table, sources: Table, of_edges: bool, cap: int | None
) -> tuple[Table, int]:
    """Brandes's algorithm by hops, for a batch of sources at a time."""
    both_ways = graph.engine.sql("graph/input/5_both_ways", edges=edges, valued=False)
    arcs: Relation = edges if graph.directed else both_ways
    back, scored = Loop(graph, "betweenness"), {"of_edges": of_edges, "directed": graph.directed}
    bare = edges if of_edges else graph.members
    scores, reached = back.store("5_add", scores=bare, flows=[], bare=True, **scored), 0
    size = math.ceil(_VISITS_PER_BATCH / max(edges.rows, 1))
    for start in range(0, graph.statistics(sources, "place")["greatest"] + 1, size):
        out = Loop(graph, "betweenness", cap, MEMORY_ADVICE)
        levels = [out.store("2_first_level", sources=sources, start=start, size=size)]
        while levels[-1].rows:
            out.next_round(*levels)
            seen = levels if graph.directed else levels[-2:]
            levels.append(out.store("3_next_level", arcs=arcs, levels=seen))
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
                scores = back.store("5_add", scores=scores, flows=flows, bare=False, **scored)
                flows = []
        out.free()
    back.free(scores)
    if not math.isfinite(graph.statistics(scores, "betweenness")["mean"] or 0):
        raise LimitError("two vertices have more than 1e308 shortest paths; give more --memory")
    return scores, reached
