"""Weak and strong components, each labelled by its least vertex."""

from functools import partial

import numpy as np

from ductda.engine.base import Query, Relation, Table
from ductda.tools.graph.adjacency import fits_in_kernel, read_adjacency, upload_arrays
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import MEMORY_ADVICE, Loop

_SEARCH_BYTES = 28
"""For each vertex, in Tarjan's algorithm."""


def _own_labels(graph: Graph) -> Query:
    return graph.engine.sql("graph/components/1_start", members=graph.members)


def weak_components(graph: Graph, edges: Relation) -> tuple[Table, int]:
    """The labels, and the rounds of hooking that they took. Loops and repeated edges do no harm."""
    loop, jumps = Loop(graph, "components"), Loop(graph, "components")
    labels: Relation = _own_labels(graph)
    while True:
        loop.next_round(edges)
        hooked = jumps.store("2_hook", labels=labels, edges=edges)
        labels = jumps.pregel(hooked, lambda states: jumps.sql("3_jump", states=states))
        edges = loop.store("4_contract", edges=edges, labels=labels)
        if not edges.rows:
            loop.free()
            jumps.free(labels)
            return labels, loop.rounds


def strong_components(graph: Graph, cap: int | None) -> tuple[Table, int]:
    """The labels, and the rounds that they took: one search, if the graph fits in memory."""
    edges, count = graph.edges(), graph.vertices.count
    if not fits_in_kernel(graph, edges, count * _SEARCH_BYTES):
        return _strong_in_rounds(graph, cap)
    from ductda.kernels.graph.strong import label_strong_components

    arcs = read_adjacency(graph, edges)
    labels = graph.run.resources.compute(
        partial(label_strong_components, arcs=arcs), held=arcs.nbytes
    )
    columns = {"vertex": np.arange(count, dtype=np.int32), "label": labels}
    return upload_arrays(graph, "labels", columns, arcs.nbytes), 1


def _strong_in_rounds(graph: Graph, cap: int | None) -> tuple[Table, int]:
    """Each pass finds some components, and cuts the other edges that lie on no cycle with them."""
    loop = Loop(graph, "strong", cap, MEMORY_ADVICE)
    start = labels = graph.engine.store("labels", _own_labels(graph))

    def push(states: Table, edges: Table, backward: bool) -> Query:
        return loop.sql("2_push", states=states, edges=edges, backward=backward)

    edges = loop.store("1_trim", edges=graph.edges())
    while edges.rows:
        above = loop.pregel(start, partial(push, edges=edges, backward=False), edges, labels)
        edges = loop.store("3_cut", edges=edges, ancestors=above, descendants=None)
        below = loop.pregel(start, partial(push, edges=edges, backward=True), edges, labels, above)
        labels = loop.store("4_mark", labels=labels, ancestors=above, descendants=below)
        edges = loop.store("3_cut", edges=edges, ancestors=above, descendants=below)
        edges = loop.store("1_trim", edges=edges) if edges.rows else edges
    return labels, loop.rounds
