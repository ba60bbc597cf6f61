"""Finds the facets and the edges of a triangulation's cells."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ductda.kernels.alpha.arrays import NONE
from ductda.kernels.alpha.values import Filtration, length
from ductda.kernels.delaunay import FACET_SLOTS, Triangulation, as_int
from ductda.kernels.jit import inline, kernel, poll, prefetch
from ductda.kernels.job import Flags, Floats, Ints, Job

_EDGE_SLOTS = np.array(list(combinations(range(4), 2)))
# [slot, slot] -> twice the number of their edge in a tetrahedron, plus 1 if they descend
EDGE_BETWEEN = np.zeros((4, 4), np.int64)
EDGE_BETWEEN[*_EDGE_SLOTS.T] = 2 * np.arange(6)
EDGE_BETWEEN[*_EDGE_SLOTS.T[::-1]] = 2 * np.arange(6) + 1


class Edges(NamedTuple):
    """The edges of a triangulation in 3-D, each from its lesser vertex to its greater."""

    ends: Ints
    lengths: Floats
    of_cell: Ints  # [cell, 0 to 5] -> twice the edge, plus 1 if it runs from the later slot


@inline
def mirror(cells: Ints, link: int) -> int:
    """The link to the same facet from its other side."""
    return int(cells[link >> 2, 4 + (link & 3)])


def facets_except(job: Job, filtration: Filtration, excluded: Flags) -> Ints:
    """The facets that are not outside the hull, nor `excluded`, which is indexed by link."""
    links = job.empty(2 * len(filtration.cells))
    return links[: _list_facets(filtration, excluded, links)]


@kernel
def _list_facets(filtration: Filtration, excluded: Flags, links: Ints) -> int:
    count = 0
    for link in range(len(excluded)):
        links[count] = link
        is_name = link < mirror(filtration.cells, link)
        count += is_name & (filtration.of_facet[link] < math.inf) & (not excluded[link])
    return count


def facet_vertices(job: Job, mesh: Triangulation, links: Ints) -> Ints:
    """Ordered so that the facets of a cell sum to its boundary, up to one sign for all cells."""
    axes = mesh.points.shape[1]
    vertices = job.empty((len(links), axes))
    _gather(mesh.cells, FACET_SLOTS[axes - 2], links, vertices)
    return vertices


@kernel
def _gather(cells: Ints, slots: Ints, links: Ints, vertices: Ints) -> None:
    for i in range(len(links)):
        for j in range(vertices.shape[1]):
            vertices[i, j] = cells[links[i] >> 2, slots[links[i] & 3, j]]


def number_edges(job: Job, mesh: Triangulation) -> Edges:
    count = len(mesh.points)
    start, corners = job.full(count + 1, 0, np.int64), job.empty(3 * len(mesh.cells))
    _list_corners(mesh.cells, start, corners)
    # By Euler's formula, the edges are as many as the cells and the vertices together.
    most = len(mesh.cells) + count + 1
    of_cell = job.empty((len(mesh.cells) + 1, 6))
    edges = Edges(job.empty((most, 2)), job.empty(most, np.float64), of_cell)
    found = _number(mesh.points, mesh.cells, start, corners, job.full(count, NONE), edges, job.stop)
    return Edges(edges.ends[:found], edges.lengths[:found], of_cell)


@kernel
def _list_corners(cells: Ints, start: Ints, corners: Ints) -> None:
    """For each vertex, its links in the cells that have a greater one. It is a counting sort."""
    count = len(start) - 1
    for filling in (False, True):
        for cell in range(len(cells)):
            a, b, c, d = cells[cell, 0], cells[cell, 1], cells[cell, 2], cells[cell, 3]
            top = max(a, b, c, d)
            greatest = 3 if d == top else 2 if c == top else 1 if b == top else 0
            for turn in range(1, 4):
                vertex = np.uint32(cells[cell, greatest ^ turn])
                if vertex < count and filling:
                    start[vertex] -= 1
                    corners[np.uint64(start[vertex])] = 4 * cell + (greatest ^ turn)
                elif vertex < count:
                    start[vertex] += 1
        for i in range(0 if filling else count):
            start[i + 1] += start[i]


@kernel
def _number(
    points: Floats, cells: Ints, start: Ints, corners: Ints, latest: Ints, edges: Edges, stop: Flags
) -> int:
    """`latest` is the last edge that leads to each vertex.

    No test here could be predicted, so a pair that is no edge to a greater vertex is not skipped:
    it is written to the spare last row.
    """
    ends, lengths, of_cell = edges
    count = 0
    for vertex in range(len(points)):
        poll(stop)
        first = latest[vertex] = count
        for i in range(start[vertex], start[vertex + 1]):
            ahead = corners[min(i + 16, start[-1] - 1)] >> 2
            prefetch(cells, ahead)
            prefetch(of_cell, ahead)
            link = as_int(np.uint32(corners[i]))
            for turn in range(1, 4):
                other = as_int(cells[link >> 2, (link ^ turn) & 3])
                is_edge = (vertex < other) & (other < len(points))
                end = np.uint32(other if is_edge else vertex)
                is_new = latest[end] < first
                edge = latest[end] = count if is_new else latest[end]
                ends[np.uint32(count), 1] = other
                count += is_new
                between = EDGE_BETWEEN[link & 3, (link ^ turn) & 3]
                row = np.uint32(link >> 2 if is_edge else len(cells))
                of_cell[row, between >> 1 & 7] = 2 * edge + (between & 1)
        for edge in range(first, count):
            ends[edge, 0], lengths[edge] = vertex, length(points, vertex, ends[edge, 1])
    return count
