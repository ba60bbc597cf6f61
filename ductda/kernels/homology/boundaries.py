"""Reduce the boundary matrix over Z/2, for the columns that cohomology has shown to matter.

The reduced boundary of a death is a cycle that appears with its bar's birth, and is a boundary
from that death on. A birth's boundary reduces to zero, and the chain that does it is a cycle.

Keys are held complemented (`~key`) here, so that a heap gives the latest simplex first.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.homology.graph import NONE, Graph
from ductda.kernels.homology.rows import (
    TWO,
    Index,
    Rows,
    copy_row,
    drain,
    enter,
    look_up,
    new_index,
    new_rows,
    pop_pivot,
    push,
    with_room,
)
from ductda.kernels.homology.simplices import apparent_vertex, decode
from ductda.kernels.jit import helper, inline, kernel
from ductda.kernels.job import Ints, Job


class Chains(NamedTuple):
    """Chain i is `terms[start[i] : start[i + 1]]`, latest simplex first."""

    terms: Ints
    start: Ints


class Reduced(NamedTuple):
    pivots: Index  # finds the column with a given pivot
    boundaries: Chains
    chains: Chains  # what each column is the boundary of, if asked for


class _Reduction(NamedTuple):
    columns: Ints
    keep_chains: bool
    pivots: Index
    start: Ints  # [0 or 1, column] -> where its boundary or its chain begins
    next_column: Ints  # one cell: where to resume after a buffer was enlarged
    pivot: Ints  # scratch: a term of the boundary
    key: Ints  # scratch: a simplex of the chain
    term: Ints  # scratch: a term of either
    vertices: Ints  # scratch


def reduce_boundaries(job: Job, graph: Graph, columns: Ints, keep_chains: bool) -> Reduced:
    """Reduce the boundaries of `columns`: all critical deaths up to some point, then any births."""
    count, dim = columns.shape
    state = _Reduction(
        columns=np.ascontiguousarray(columns),
        keep_chains=keep_chains,
        pivots=new_index(job, count, dim - 1),
        start=job.full((2, count + 1), 0, np.int64),
        next_column=np.zeros(1, np.int64),
        pivot=job.empty(dim),
        key=job.empty(dim),
        term=job.empty(dim + 1),
        vertices=job.empty(dim + 1),
    )
    _, _, boundaries, chains = with_room(
        job,
        lambda *buffers: _reduce(graph, state, *buffers),
        *(new_rows(job, width) for width in (dim, dim + 1, dim, dim + 1)),
    )
    return Reduced(
        state.pivots, Chains(boundaries.data, state.start[0]), Chains(chains.data, state.start[1])
    )


@kernel
def _reduce(
    graph: Graph, state: _Reduction, boundary: Rows, chain: Rows, boundaries: Rows, chains: Rows
) -> None:
    pivot, key, start = state.pivot, state.key, state.start
    last = len(key) - 1
    for current in range(state.next_column[0], len(state.columns)):
        state.next_column[0] = current
        boundaries.size[0], chains.size[0] = start[0, current], start[1, current]
        boundary.size[0] = chain.size[0] = 0
        copy_row(state.columns[current], key)
        _add_simplex(graph, state, boundary, chain)
        while pop_pivot(boundary, TWO, pivot):
            push(boundary, pivot)
            for i in range(last):
                key[i] = ~pivot[i]
            decode(graph, key, state.vertices[:-1])
            key[last] = apparent_vertex(graph, key, state.vertices[:-1])
            if key[last] != NONE:
                _add_simplex(graph, state, boundary, chain)
                continue
            owner = look_up(state.pivots, pivot)
            if owner == NONE:
                break
            push_chain(boundary, Chains(boundaries.data, start[0]), owner)
            push_chain(chain, Chains(chains.data, start[1]), owner)
        drain(boundary, pivot, boundaries)
        drain(chain, state.term, chains)
        if boundaries.size[0] > start[0, current]:
            enter(state.pivots, boundaries.data[start[0, current]], current)
        start[0, current + 1], start[1, current + 1] = boundaries.size[0], chains.size[0]


@helper
def _add_simplex(graph: Graph, state: _Reduction, boundary: Rows, chain: Rows) -> None:
    """Add the simplex `state.key` to the chain, and its facets to the boundary."""
    key, term = state.key, state.term
    if state.keep_chains:
        for i in range(len(key)):
            term[i] = ~key[i]
        term[len(key)] = 1
        push(chain, term)
    push_facets(graph, key, state.vertices, term[:-1], boundary)


@helper
def push_facets(graph: Graph, key: Ints, vertices: Ints, facet: Ints, heap: Rows) -> None:
    """Add a simplex's facets to the heap. `vertices` and `facet` are scratch."""
    decode(graph, key, vertices)
    for dropped in range(len(vertices)):
        rank = key[0]
        if vertices[dropped] == graph.ends[rank, 0] or vertices[dropped] == graph.ends[rank, 1]:
            rank = _latest_edge(graph, vertices, dropped)
        facet[0] = ~rank
        cell = 1
        for i in range(len(vertices)):
            vertex = vertices[i]
            if i != dropped and vertex != graph.ends[rank, 0] and vertex != graph.ends[rank, 1]:
                facet[cell] = ~vertex
                cell += 1
        facet[cell] = 1
        push(heap, facet)


@inline
def _latest_edge(graph: Graph, vertices: Ints, dropped: int) -> int:
    latest = 0
    for i in range(len(vertices)):
        for j in range(i):
            if dropped != i and dropped != j:
                latest = max(latest, _edge_rank(graph, vertices[i], vertices[j]))
    return latest


@inline
def _edge_rank(graph: Graph, a: int, b: int) -> int:
    """The rank of an edge that is known to exist."""
    if graph.dense:
        return int(graph.ranks[graph.row_start[a] + b])
    # Walk both lists, so that the shorter one sets the cost.
    from_a, from_b = graph.extent[a, 0], graph.extent[b, 0]
    while graph.arcs[from_a, 0] != b and graph.arcs[from_b, 0] != a:
        from_a += 1
        from_b += 1
    return int(graph.arcs[from_a if graph.arcs[from_a, 0] == b else from_b, 1])


@inline
def push_chain(heap: Rows, chains: Chains, index: int) -> None:
    for i in range(chains.start[index], chains.start[index + 1]):
        push(heap, chains.terms[i])
