"""Persistent homology of a complex that is not a flag complex, from the list of its simplices.

One reduction of a sparse matrix serves twice: on coboundaries, with clearing, it pairs births with
deaths; on the boundaries of those deaths it finds cycles.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ductda.kernels.homology.barcode import longest_bars
from ductda.kernels.homology.boundaries import Chains
from ductda.kernels.homology.cohomology import inverse
from ductda.kernels.homology.components import merge_components
from ductda.kernels.homology.cycles import in_bar_order, ranges
from ductda.kernels.homology.graph import NONE, build_graph
from ductda.kernels.homology.loops import in_walking_order
from ductda.kernels.homology.result import Bars, HomologyOptions
from ductda.kernels.homology.rows import (
    Index,
    Rows,
    append,
    enter,
    look_up,
    new_index,
    new_rows,
    pop_pivot,
    push,
    with_room,
)
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job


class Level(NamedTuple):
    """The simplices of one dimension, by group, then in the order in which they enter."""

    vertices: Ints  # a row for each, ascending
    values: Floats


class _Matrix(NamedTuple):
    entries: Ints  # twice the row, plus 1 for a coefficient of -1; ascending in each column
    start: Ints  # [column] -> where its entries begin


class _Reduction(NamedTuple):
    field: int
    columns: Ints  # in the order in which they are reduced
    pivots: Ints  # [step] -> the least row of that reduced column, or NONE
    owners: Ints  # [row] -> the step that has it as pivot, or NONE
    start: Ints  # [step] -> where the terms begin that sum to its reduced column
    next_step: Ints  # one cell: where to resume after a buffer was enlarged
    pivot: Ints  # scratch: a row and its coefficient
    term: Ints  # scratch: a row or a column, and its coefficient


def listed_barcode(
    job: Job, levels: Sequence[Level], group_start: Ints, options: HomologyOptions, precision: float
) -> Bars:
    """`levels` are the dimensions from 1 up, and `group_start` ends with the number of vertices.

    The bars are those of the dimensions below the last level. One that lasts no more than
    `precision` times its birth is left out.
    """
    graph = build_graph(job, levels[0].vertices, group_start)
    graph.apex.fill(NONE)
    deaths, loops = merge_components(job, graph)
    del graph
    every = np.arange(len(deaths), dtype=np.int32)
    levels = [Level(every[:, np.newaxis], np.zeros(len(every))), *levels]
    pairs, births = [(every, deaths)], loops[:, 0].copy()
    for dim in range(1, len(levels) - 1):
        faces, cofaces = levels[dim].vertices, levels[dim + 1].vertices
        matrix = _coboundaries(job, _facets(job, faces, cofaces), len(faces))
        state, _ = _reduce(job, matrix, len(cofaces), births, options.field)
        pairs.append((births, state.pivots))
        if dim + 2 < len(levels):
            births = np.flatnonzero(state.owners == NONE)[::-1].astype(np.int32)
        del matrix, state

    by_dim = []
    for dim, (born, dead) in enumerate(pairs):
        birth, death = levels[dim].values[born], np.full(len(born), np.inf)
        death[dead != NONE] = levels[dim + 1].values[dead[dead != NONE]]
        at = np.flatnonzero(death - birth > birth * precision)
        vertex = levels[dim].vertices[born[at], 0]
        by_dim.append((np.full_like(vertex, dim), birth[at], death[at], vertex, born[at], dead[at]))
    columns = [np.concatenate(column) for column in zip(*by_dim, strict=True)]
    group = np.searchsorted(group_start, columns[3], side="right")
    order = np.argsort(group, kind="stable")
    dims, birth, death, vertex, born, dead = (column[order] for column in columns)

    chosen = np.flatnonzero((dims == 1) | (dims == 2))
    chosen = chosen[
        longest_bars(birth[chosen], death[chosen], group[order[chosen]], options.cycles)
    ]
    found = []
    for dim in np.unique(dims[chosen]):
        for dying in (True, False):
            bars = chosen[(dims[chosen] == dim) & ((dead[chosen] != NONE) == dying)]
            if len(bars):
                below, last = dim - (not dying), (dead if dying else born)[bars]
                cycles = _cycles(
                    job, levels[below], levels[below + 1], pairs[below][1], last, dying
                )
                found.append(
                    (bars, in_walking_order(job, cycles, len(every)) if dim == 1 else cycles)
                )
    return Bars(dims, birth, death, vertex, *in_bar_order(job, dims, found))


def _cycles(
    job: Job, faces: Level, cofaces: Level, deaths: Ints, last: Ints, dying: bool
) -> Chains:
    """Over Z/2, the reduced boundaries of `last`, some of `deaths`; or, if they are not `dying`
    but births, the chains that reduce their boundaries to zero."""
    columns = np.union1d(deaths[(deaths != NONE) & (deaths < last.max())], last)
    facets = _facets(job, faces.vertices, cofaces.vertices[columns])
    count, width = len(faces.vertices), facets.shape[1]
    # The rows count backwards, so that the pivot is the latest facet.
    entries = np.sort(2 * (count - 1 - facets), axis=1).ravel()
    matrix = _Matrix(entries, np.arange(len(columns) + 1) * width)
    state, terms = _reduce(job, matrix, count, np.arange(len(columns), dtype=np.int32), 2)
    steps = np.searchsorted(columns, last)
    begin, end = state.start[steps], state.start[steps + 1]
    chain, bar = terms[ranges(begin, end), 0], np.repeat(np.arange(len(last)), end - begin)
    if dying:
        keys, times = np.unique(bar[:, np.newaxis] * count + facets[chain], return_counts=True)
        bar, chain = np.divmod(keys[times % 2 == 1], count)
    simplices = faces.vertices[chain] if dying else cofaces.vertices[columns[chain]]
    return Chains(simplices, np.searchsorted(bar, np.arange(len(last) + 1)))


def _facets(job: Job, faces: Ints, cofaces: Ints) -> Ints:
    """[coface, i] -> the place among `faces` of the facet that lacks its i-th vertex."""
    facets, index = job.empty(cofaces.shape), new_index(job, *faces.shape)
    _find_facets(index, faces, cofaces, job.empty(faces.shape[1]), facets, job.stop)
    return facets


@kernel
def _find_facets(
    index: Index, faces: Ints, cofaces: Ints, key: Ints, facets: Ints, stop: Flags
) -> None:
    for face in range(len(faces)):
        poll(stop)
        enter(index, faces[face], face)
    for coface in range(len(cofaces)):
        poll(stop)
        for gap in range(len(key) + 1):
            for i in range(len(key)):
                key[i] = cofaces[coface, i + (i >= gap)]
            facets[coface, gap] = look_up(index, key)


def _coboundaries(job: Job, facets: Ints, face_count: int) -> _Matrix:
    matrix = _Matrix(job.empty(facets.size), job.full(face_count + 1, 0, np.int64))
    _transpose(facets, matrix, job.stop)
    return matrix


@kernel
def _transpose(facets: Ints, matrix: _Matrix, stop: Flags) -> None:
    """A counting sort, which fills each column from its end."""
    for row in range(len(facets)):
        for gap in range(facets.shape[1]):
            matrix.start[facets[row, gap]] += 1
    for column in range(1, len(matrix.start)):
        matrix.start[column] += matrix.start[column - 1]
    for row in range(len(facets) - 1, -1, -1):
        poll(stop)
        for gap in range(facets.shape[1]):
            matrix.start[facets[row, gap]] -= 1
            matrix.entries[matrix.start[facets[row, gap]]] = 2 * row + (gap & 1)


def _reduce(
    job: Job, matrix: _Matrix, row_count: int, columns: Ints, field: int
) -> tuple[_Reduction, Ints]:
    """Only the terms behind each reduced column are kept, as rows of (column, coefficient)."""
    state = _Reduction(
        field=field,
        columns=columns,
        pivots=job.full(len(columns), NONE),
        owners=job.full(row_count, NONE),
        start=job.full(len(columns) + 1, 0, np.int64),
        next_step=np.zeros(1, np.int64),
        pivot=job.empty(2),
        term=job.empty(2),
    )
    *_, terms = with_room(
        job,
        lambda *buffers: _reduce_columns(matrix, state, *buffers),
        *(new_rows(job, 2) for _ in range(3)),
    )
    return state, terms.data


@kernel
def _reduce_columns(
    matrix: _Matrix, state: _Reduction, column: Rows, added: Rows, terms: Rows
) -> None:
    field, pivot, term = state.field, state.pivot, state.term
    for step in range(state.next_step[0], len(state.columns)):
        state.next_step[0] = step
        terms.size[0] = state.start[step]
        column.size[0] = added.size[0] = 0
        own = state.columns[step]
        first, end = matrix.start[own], matrix.start[own + 1]
        # Most columns are reduced as they stand, so their other rows are never looked at.
        is_reduced = first < end and state.owners[matrix.entries[first] >> 1] == NONE
        pivot[0] = NONE
        _add(matrix, state, own, 1, first + 1 if is_reduced else end, column, added)
        row, scale = NONE, 1
        while pop_pivot(column, field, pivot):
            owner = state.owners[pivot[0]]
            if owner == NONE:
                row, scale = pivot[0], inverse(pivot[1], field)
                break
            for i in range(state.start[owner], state.start[owner + 1]):
                other, factor = terms.data[i, 0], terms.data[i, 1] * (field - pivot[1]) % field
                _add(matrix, state, other, factor, matrix.start[other + 1], column, added)
        # Scaled so that the pivot's coefficient is 1.
        while pop_pivot(added, field, term):
            term[1] = term[1] * scale % field
            append(terms, term)
        state.start[step + 1] = terms.size[0]
        if row != NONE:
            state.pivots[step], state.owners[row] = row, step


@inline
def _add(
    matrix: _Matrix, state: _Reduction, other: int, factor: int, end: int, column: Rows, added: Rows
) -> None:
    """Add a multiple of another column. Its rows up to the pivot are known to cancel."""
    term = state.term
    term[0], term[1] = other, factor
    push(added, term)
    for i in range(matrix.start[other], end):
        entry = matrix.entries[i]
        if entry >> 1 > state.pivot[0]:
            term[0], term[1] = entry >> 1, state.field - factor if entry & 1 else factor
            push(column, term)
