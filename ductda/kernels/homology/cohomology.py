"""Pair births with deaths by reducing the coboundary matrix, latest column first.

The matrix is never stored. Only the cochain behind each reduced column is kept, and its
coboundary is regenerated from the graph when needed. A column in work holds only the rows below
a horizon, which recedes when they have all cancelled: most bars die long before the last edge.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.homology.graph import NEVER, NONE, Graph, common_neighbours, prefetch_list
from ductda.kernels.homology.matrix import inverse
from ductda.kernels.homology.rows import (
    Index,
    Rows,
    add_row,
    append,
    compare,
    copy_row,
    enter,
    look_up,
    new_index,
    new_rows,
    pop_pivot,
    push,
    with_room,
)
from ductda.kernels.homology.simplices import apparent_vertex, decode, encode_cofacet
from ductda.kernels.jit import helper, inline, kernel, poll, prefetch
from ductda.kernels.job import Flags, Ints, Job


class Pairs(NamedTuple):
    """The persistence pairs of one dimension that are not apparent, latest birth first."""

    births: Ints  # keys
    deaths: Index  # `deaths.keys[i]` kills `births[i]`; it is NONE if nothing does


class _Reduction(NamedTuple):
    field: int
    births: Ints
    deaths: Index
    cochain_start: Ints  # [column] -> where its cochain begins among the stored terms
    next_column: Ints  # one cell: where to resume after a buffer was enlarged
    pivot: Ints  # scratch: a term of the coboundary
    cofacet: Ints  # scratch: the same
    term: Ints  # scratch: a term of the cochain
    vertices: Ints  # scratch: that term's vertices


def reduce_coboundaries(job: Job, graph: Graph, births: Ints, field: int) -> Pairs:
    """Find what kills each of `births`: the critical keys that are not deaths, descending."""
    count, dim = births.shape
    state = _Reduction(
        field=field,
        births=births,
        deaths=new_index(job, count, dim + 1),
        cochain_start=job.full(count + 1, 0, np.int64),
        next_column=np.zeros(1, np.int64),
        pivot=job.empty(dim + 2),
        cofacet=job.empty(dim + 2),
        term=job.empty(dim + 1),
        vertices=job.empty(dim + 1),
    )
    with_room(
        job,
        lambda *buffers: _reduce(graph, state, *buffers),
        *(new_rows(job, width) for width in (dim + 2, dim + 1, dim + 1)),
    )
    return Pairs(births, state.deaths)


def clear(job: Job, keys: Ints, below: Pairs) -> Ints:
    """Drop the keys that kill a class one dimension down: their columns would reduce to zero."""
    is_birth = job.empty(len(keys), np.bool_)
    _mark_absent(below.deaths, keys, is_birth, job.stop)
    kept = np.flatnonzero(is_birth)[::-1]
    return np.take(keys, kept, axis=0, out=job.empty((len(kept), keys.shape[1])), mode="clip")


@kernel
def _mark_absent(index: Index, keys: Ints, absent: Flags, stop: Flags) -> None:
    for i in range(len(keys)):
        poll(stop)
        absent[i] = look_up(index, keys[i]) == NONE


@kernel
def _reduce(graph: Graph, state: _Reduction, column: Rows, cochains: Rows, sorter: Rows) -> None:
    field, pivot, term = state.field, state.pivot, state.term
    dim = len(term) - 1
    for current in range(state.next_column[0], len(state.births)):
        state.next_column[0], graph.done[0] = current, current / len(state.births)
        start = cochains.size[0] = state.cochain_start[current]
        column.size[0] = sorter.size[0] = 0
        birth = state.births[current]
        copy_row(birth, term[:dim])
        term[dim] = 1
        append(cochains, term)
        horizon = birth[0]  # nothing is expanded yet, so the first pass moves it
        while True:
            fresh = cochains.size[0]  # the terms from here on are still to be expanded
            if not pop_pivot(column, field, pivot):
                if horizon == NEVER:
                    cochains.size[0] = start
                    break
                _combine_terms(state, cochains, start, sorter, 1)
                pivot[0], pivot[1] = horizon - 1, NEVER
                horizon = _next_horizon(graph, birth[0], horizon)
                fresh = start
            elif not _cancel_pivot(graph, state, cochains):
                # Scaled so that the pivot's coefficient is 1.
                scale = inverse(pivot[dim + 1], field)
                _combine_terms(state, cochains, start, sorter, scale)
                enter(state.deaths, pivot, current)
                break
            for i in range(fresh, cochains.size[0]):
                poll(graph.stop)
                _push_coboundary(graph, state, cochains.data[i], horizon, column)
        state.cochain_start[current + 1] = cochains.size[0]


@inline
def _cancel_pivot(graph: Graph, state: _Reduction, cochains: Rows) -> bool:
    """Append the terms that cancel the pivot; False if no later column has this pivot."""
    field, pivot, dim = state.field, state.pivot, len(state.term) - 1
    factor = field - pivot[dim + 1]
    decode(graph, pivot, state.vertices)
    extra = pivot[dim]
    if extra == graph.apex[pivot[0]] or extra == apparent_vertex(graph, pivot, state.vertices):
        position = encode_cofacet(graph, state.vertices, extra, pivot[0], state.cofacet)
        term = cochains.data[add_row(cochains)]
        copy_row(pivot, term)
        term[dim] = field - factor if position & 1 else factor
        return True
    owner = look_up(state.deaths, pivot)
    if owner == NONE:
        return False
    for i in range(state.cochain_start[owner], state.cochain_start[owner + 1]):
        term = cochains.data[add_row(cochains)]
        copy_row(cochains.data[i], term)
        term[dim] = term[dim] * factor % field
    return True


@inline
def _push_coboundary(
    graph: Graph, state: _Reduction, term: Ints, horizon: int, column: Rows
) -> None:
    """Add a term's cofacets between the pivot and the horizon. Earlier ones are known to cancel."""
    if term[0] >= horizon:
        return
    vertices, cofacet, dim = state.vertices, state.cofacet, len(term) - 1
    decode(graph, term, vertices)
    count = common_neighbours(graph, vertices, horizon)
    for i in range(count):  # each cofacet is likely to be a pivot soon
        rank = max(graph.found[i, 1], term[0])
        prefetch(graph.ends, rank)
        prefetch(graph.apex, rank)
        prefetch_list(graph, graph.found[i, 0])
    for i in range(count):
        extra, rank = graph.found[i, 0], max(graph.found[i, 1], term[0])
        if rank < state.pivot[0]:
            continue
        position = encode_cofacet(graph, vertices, extra, rank, cofacet)
        if graph.dense and _extends_to_apex(graph, cofacet[: dim + 1]):
            continue
        if compare(cofacet, state.pivot, dim + 1) > 0:
            cofacet[dim + 1] = state.field - term[dim] if position & 1 else term[dim]
            push(column, cofacet)


@inline
def _extends_to_apex(graph: Graph, key: Ints) -> bool:
    """Whether its edge's apex extends a simplex. It is then a birth, so its row is no pivot."""
    row = graph.row_start[graph.apex[key[0]]]
    latest = 0
    for i in range(1, len(key)):
        latest = max(latest, graph.ranks[row + key[i]])
    return bool(latest < key[0])


@inline
def _next_horizon(graph: Graph, birth: int, horizon: int) -> int:
    """The rank at which an end of the birth edge has gained a good share more neighbours."""
    result = NEVER
    for side in range(2):
        vertex = graph.ends[birth, side]
        begin, end = graph.extent[vertex, 0], graph.extent[vertex, 1]
        arc = begin
        while arc < end and graph.arcs[arc, 1] < horizon:
            arc += 1
        arc += (arc - begin) // 3 + 6
        if arc < end:
            result = min(result, graph.arcs[arc, 1])
    return result


@helper
def _combine_terms(state: _Reduction, cochains: Rows, start: int, sorter: Rows, scale: int) -> None:
    """Merge the like terms of the cochain that begins at `start`, and multiply it by `scale`."""
    term = state.term
    for i in range(start, cochains.size[0]):
        push(sorter, cochains.data[i])
    cochains.size[0] = start
    while pop_pivot(sorter, state.field, term):
        term[-1] = term[-1] * scale % state.field
        append(cochains, term)
