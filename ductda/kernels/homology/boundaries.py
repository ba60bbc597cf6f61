"""Cycles over Z/2 from the boundary matrix, reduced for the columns that cohomology has paired.

The reduced boundary of a death is a cycle that appears with its bar's birth, and is a boundary
from that death on. A birth's boundary reduces to zero, and the chain that does it is a cycle.
"""

import numpy as np

from ductda.kernels.homology.graph import NONE, Graph, edge_rank
from ductda.kernels.homology.matrix import Chains, reduce_matrix, reduced_columns
from ductda.kernels.homology.rows import Index, copy_row, enter, look_up, new_index
from ductda.kernels.homology.simplices import apparent_vertex, decode
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Ints, Job


def boundary_cycles(job: Job, facets: Ints, chosen: Ints, dying: bool) -> Chains:
    """Row i of `facets` numbers the facets of cell i in their order of entry. For each chosen
    cell, the faces in its reduced boundary; or, if not `dying`, the cells that cancel it."""
    terms = 2 * np.sort(facets, axis=1)[:, ::-1]
    matrix = Chains(terms.ravel(), np.arange(len(facets) + 1) * facets.shape[1])
    reduction = reduce_matrix(job, matrix, int(facets.max(initial=0)) + 1, 2)
    cycles = reduced_columns(job, reduction, chosen, sources=not dying)
    return Chains(cycles.terms[:, 0], cycles.start)


def flag_cycles(job: Job, graph: Graph, columns: Ints, chosen: Ints, dying: bool) -> Chains:
    """The same with keys. `columns` are all critical deaths up to some point, then any births.

    Only the apparent pairs that their boundaries lead to are listed.
    """
    (given, dim), count = columns.shape, NONE
    room = 4 * given + 64
    while count == NONE:
        cells, facets = job.empty((room, dim)), job.empty((room, dim + 1))
        faces = new_index(job, 2 * room, dim - 1)
        cells[:given] = columns
        count = _list_cells(graph, cells, given, faces, facets, job.empty((2, dim + 1)))
        room *= 4
    keys = faces.keys[: facets[:count].max(initial=NONE) + 1]
    order = np.lexsort(keys.T[::-1])
    number = job.empty(len(order))
    number[order] = np.arange(len(order))
    # The apparent cells go first: their pivots all differ, so they are reduced as they stand.
    cells, facets = (np.roll(array[:count], -given, axis=0) for array in (cells, facets))
    cycles = boundary_cycles(job, number[facets], chosen + count - given, dying)
    return Chains(keys[order[cycles.terms]] if dying else cells[cycles.terms], cycles.start)


@kernel
def _list_cells(
    graph: Graph, cells: Ints, count: int, faces: Index, facets: Ints, scratch: Ints
) -> int:
    """Number the facets of the first `count` cells, and append the apparent cofacet of each new
    one as a further cell. Return the number of cells, or NONE if they need more room."""
    dim, cell, face_count = cells.shape[1], 0, 0
    vertices, key = scratch[0], scratch[1, :dim]
    while cell < count:
        poll(graph.stop)
        if count + dim >= len(cells) or face_count + dim >= len(faces.keys):
            return NONE
        for dropped in range(dim + 1):
            decode(graph, cells[cell], vertices)
            _encode_facet(graph, cells[cell, 0], vertices, dropped, key)
            facets[cell, dropped] = look_up(faces, key)
            if facets[cell, dropped] == NONE:
                facets[cell, dropped] = face_count
                enter(faces, key, face_count)
                face_count += 1
                key[dim - 1] = apparent_vertex(graph, key, vertices[:dim])
                copy_row(key, cells[count])
                count += key[dim - 1] != NONE
        cell += 1
    return count


@inline
def _encode_facet(graph: Graph, rank: int, vertices: Ints, dropped: int, key: Ints) -> None:
    """Remove one of the vertices of a simplex with this rank, and write the key of the rest."""
    keeps_edge = graph.ends[rank, 0] != vertices[dropped] != graph.ends[rank, 1]
    for i in range(dropped, len(key)):
        vertices[i] = vertices[i + 1]
    if not keeps_edge:
        rank = 0
        for i in range(len(key)):
            for j in range(i):
                rank = max(rank, edge_rank(graph, vertices[i], vertices[j]))
    key[0], cell = rank, 1
    for i in range(len(key)):
        if graph.ends[rank, 0] != vertices[i] != graph.ends[rank, 1]:
            key[cell] = vertices[i]
            cell += 1
