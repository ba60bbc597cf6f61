"""Communities, by Louvain's method, label propagation or Girvan and Newman's."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Query, Table
from ductda.errors import InputError
from ductda.io.formats.arrays import arrow_values
from ductda.runtime.resources import refusal
from ductda.tools.graph.adjacency import adjacency_needs, read_adjacency
from ductda.tools.graph.betweenness import MOST_VISITS, choose_sources, count_crossings
from ductda.tools.graph.components import weak_components
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import Loop, Rounds, unfinished
from ductda.tools.graph.triangles import count_degrees

_ROUNDING = 1e-12
_LOUVAIN_BYTES_PER_VERTEX = 60


def louvain(graph: Graph, seed: int, cap: int) -> tuple[Table, Rounds]:
    """The labels, each its community's least vertex. A round is one sweep of local moves."""
    from ductda.kernels.graph import louvain as kernels

    engine, resources, edges = graph.engine, graph.run.resources, graph.edges()
    count, undirected = graph.vertices.count, replace(graph, directed=False)
    advice = "more --memory, or --method label-propagation"
    needs = adjacency_needs(undirected, edges, _LOUVAIN_BYTES_PER_VERTEX * count)
    resources.require(needs, f"Louvain's method on {edges.rows:,} edges", advice)
    if not math.isfinite(_weight_unit(graph) or 1):
        raise InputError("the weights are too large to add up; rescale them")
    found = engine.fetch(engine.sql("graph/communities/0_group_ends", members=graph.members))
    ends, arcs = np.sort(found["after_last"].to_numpy()), read_adjacency(undirected, edges)
    labels, sweeps = resources.compute(
        lambda job: kernels.louvain(job, arcs, ends, seed, min(cap, 2**62)),
        advice,
        held=arcs.nbytes,
    )
    if sweeps > cap:
        raise unfinished(cap)
    columns = [arrow_values(np.arange(count, dtype=np.int32)), arrow_values(labels)]
    rows = pa.Table.from_arrays(columns, ["vertex", "label"])
    return engine.upload("communities", rows), Rounds(sweeps)


def _weight_unit(graph: Graph) -> float | None:
    """The greatest weight, in units of which no sum overflows. None if there are no weights."""
    if graph.merge is None:
        return None
    return graph.statistics(graph.edges(), "value")["greatest"] or 1.0


def propagate_labels(graph: Graph, iterations: int | None, cap: int | None) -> tuple[Table, Rounds]:
    loop, arcs = Loop(graph, "communities", cap), graph.both_ways()
    states = loop.store("1_start", members=graph.members)

    def step(states: Table) -> Query:
        return loop.sql("2_propagate", states=states, arcs=arcs)

    states = loop.pregel(states, step, most=iterations)
    if iterations is not None and (iterations - loop.rounds) % 2:
        # The labels repeat every second round, so one more stands for all that are left.
        states = loop.pregel(states, step, most=1)
    unsettled = loop.changed(loop.sql("3_alternating", states=states))
    rounds = Rounds(iterations or loop.rounds, loop.rounds > 0 and not unsettled)
    if iterations is not None:
        return states, rounds
    return loop.store("3_alternating", states=states), replace(rounds, alternating=unsettled)


def girvan_newman(
    graph: Graph, count: int | None, iterations: int | None, cap: int | None
) -> tuple[Table, Rounds]:
    """The components after `iterations` removals, or once there are `count`; else the best ones."""
    vertices, edges = graph.vertices, graph.edges()
    if count is not None and count > vertices.count:
        raise InputError(f"the graph has only {vertices.count:,} vertices; lower --count")
    removals = edges.rows if iterations is None else min(iterations, edges.rows)
    if vertices.count * edges.rows * removals > MOST_VISITS:
        work = f"Girvan-Newman on {vertices.count:,} vertices and {edges.rows:,} edges"
        excess = f"which may visit more than {MOST_VISITS:.0e} edges"
        raise refusal(work, excess, "--method louvain, or few --iterations")
    loop = Loop(graph, "communities", cap)
    sources = choose_sources(graph, None, seed=0)

    def score(edges: Table) -> tuple[Table, int]:
        scores, reached = count_crossings(graph, edges, sources)
        return loop.own(scores), reached

    seeks_best = count is None and iterations is None
    best: tuple[float, Table] | None = None
    scores, reached = edges, None
    while True:
        labels = loop.own(weak_components(graph, edges)[0])
        found = quality(graph, labels)
        if best is None or not seeks_best or found["modularity"] > best[0] + _ROUNDING:
            best = found["modularity"], labels
        if (
            loop.rounds == removals
            or (count is not None and found["communities"] >= count)
            or (seeks_best and _ceiling(graph, labels) <= best[0])
        ):
            return best[1], Rounds(loop.rounds)
        if reached is None:
            scores, reached = score(edges)
        # The components stay the same for as long as the sources reach as many vertices.
        before = reached
        while reached == before and loop.rounds < removals:
            loop.next_round(scores, best[1])
            edges = loop.store("4_remove_edge", scores=scores)
            if loop.rounds < removals:
                scores, reached = score(edges)


def _ceiling(graph: Graph, labels: Table) -> float:
    """No further split has a higher modularity."""
    engine, edges = graph.engine, graph.edges()
    degrees = engine.store("degrees", count_degrees(graph, edges))
    arcs = {"arcs": graph.both_ways(), "arc_count": 2 * edges.rows}
    query = engine.sql("graph/communities/6_ceiling", degrees=degrees, labels=labels, **arcs)
    return float(engine.row(query)["modularity"])


def quality(graph: Graph, labels: Table) -> dict[str, Any]:
    values = {"arcs": graph.both_ways(), "unit": _weight_unit(graph), "labels": labels}
    return graph.engine.row(graph.engine.sql("graph/communities/5_modularity", **values))
