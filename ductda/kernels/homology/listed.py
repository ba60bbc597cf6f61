"""Persistent homology of a complex that is not a flag complex, from the list of its simplices.

Reducing the coboundaries, with clearing, pairs births with deaths. Reducing the boundaries of
those deaths finds cycles.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ductda.kernels.homology.barcode import longest_bars
from ductda.kernels.homology.boundaries import boundary_cycles
from ductda.kernels.homology.components import merge_components
from ductda.kernels.homology.cycles import in_bar_order
from ductda.kernels.homology.graph import NONE, build_graph
from ductda.kernels.homology.loops import in_walking_order
from ductda.kernels.homology.matrix import Chains, reduce_matrix
from ductda.kernels.homology.result import Bars, HomologyOptions
from ductda.kernels.homology.rows import Index, enter, look_up, new_index
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job


class Level(NamedTuple):
    """The simplices of one dimension, by group, then in the order in which they enter."""

    vertices: Ints  # a row for each, ascending
    values: Floats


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
        matrix = _coboundaries(job, _facets(job, faces, cofaces), len(faces), births)
        reduction = reduce_matrix(job, matrix, len(cofaces), options.field)
        pivots = reduction.pivots
        pairs.append((births, np.where(pivots == NONE, NONE, len(cofaces) - 1 - pivots)))
        if dim + 2 < len(levels):
            births = len(cofaces) - 1 - np.flatnonzero(reduction.owners == NONE).astype(np.int32)
        del matrix, reduction, pivots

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
    """The cycles of `last`, which are some of `deaths` or, if they are not `dying`, births."""
    columns = np.union1d(deaths[(deaths != NONE) & (deaths < last.max())], last)
    facets = _facets(job, faces.vertices, cofaces.vertices[columns])
    terms, start = boundary_cycles(job, facets, np.searchsorted(columns, last), dying)
    return Chains(faces.vertices[terms] if dying else cofaces.vertices[columns[terms]], start)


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


def _coboundaries(job: Job, facets: Ints, face_count: int, births: Ints) -> Chains:
    """A column for each birth. The rows count backwards, so that a pivot is the first cofacet."""
    column_of = job.full(face_count, NONE)
    column_of[births] = np.arange(len(births))
    matrix = Chains(job.empty(facets.size), job.full(len(births) + 1, 0, np.int64))
    _transpose(facets, column_of, matrix, job.stop)
    return matrix


@kernel
def _transpose(facets: Ints, column_of: Ints, matrix: Chains, stop: Flags) -> None:
    """A counting sort, which fills each column from its end."""
    for coface in range(len(facets)):
        for gap in range(facets.shape[1]):
            column = facets[coface, gap] = column_of[facets[coface, gap]]
            matrix.start[column] += column != NONE
    for column in range(1, len(matrix.start)):
        matrix.start[column] += matrix.start[column - 1]
    for row in range(len(facets)):
        poll(stop)
        for gap in range(facets.shape[1]):
            column = facets[len(facets) - 1 - row, gap]
            if column != NONE:
                matrix.start[column] -= 1
                matrix.terms[matrix.start[column]] = 2 * row + (gap & 1)
