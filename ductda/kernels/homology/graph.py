"""The ranked graph, whose cliques are the simplices. An edge's rank is its time of entry."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ductda.kernels.jit import helper, inline, kernel, poll, prefetch
from ductda.kernels.job import Flags, Floats, Ints, Job

NEVER = 2**31 - 1  # the rank of an absent edge
NONE = -1

# A matrix of all ranks is kept if it is this small, or has this few cells for each edge.
_SMALL_MATRIX = 2**21
_CELLS_PER_EDGE = 12

_VERTICES_PER_PASS = 2**16
_MOST_PASSES = 16
_BLOCK = 1024  # half-edges


class Graph(NamedTuple):
    ends: Ints  # [rank] -> the edge's two vertices
    arcs: Ints  # rows of (neighbour, rank): each vertex's adjacency list, ascending by rank
    extent: Ints  # [vertex] -> where its list begins and ends in `arcs`
    dense: bool
    ranks: Ints  # dense: each group's matrix of ranks; else room for one row of it
    row_start: Ints  # dense: ranks[row_start[a] + b] is the rank of the edge ab
    group: Ints  # dense: [vertex] -> where its group's vertices begin and end
    apex: Ints  # [rank] -> the least vertex joined to both ends by earlier edges, or NONE
    found: Ints  # rows of (vertex, rank), written by `common_neighbours`
    stop: Flags
    done: Floats


def build_graph(job: Job, ends: Ints, group_start: Ints) -> Graph:
    """Index the edges. `apex` is left to `find_apexes`."""
    vertex_count = int(group_start[-1])
    sizes = np.diff(group_start)
    cells = int(sizes @ sizes)
    dense = cells <= max(min(_SMALL_MATRIX, job.memory / 32), _CELLS_PER_EDGE * len(ends))
    row_start, group = np.empty(0, np.int64), np.empty((0, 2), np.int64)
    if dense:
        group = np.repeat(np.column_stack([group_start[:-1], group_start[1:]]), sizes, axis=0)
        row_start = np.cumsum(np.repeat(sizes, sizes)) - group[:, 1]
    extent = job.full((vertex_count, 2), 0, np.int64)
    greatest_degree = _lay_out_lists(ends, extent)
    graph = Graph(
        ends=ends,
        arcs=job.empty((2 * len(ends), 2)),
        extent=extent,
        dense=bool(dense),
        ranks=job.full(cells if dense else vertex_count, NEVER),
        row_start=row_start,
        group=group,
        apex=job.empty(len(ends)),
        found=job.empty((greatest_degree + 1, 2)),
        stop=job.stop,
        done=job.done,
    )
    # Each pass fills the lists of some vertices only, so that what it writes stays in the cache.
    passes = min(1 + vertex_count // _VERTICES_PER_PASS, _MOST_PASSES)
    job.map(
        lambda vertices: _insert_edges(graph, job.empty(_BLOCK), *vertices),
        _pieces(vertex_count, passes),
    )
    return graph


def for_one_thread(job: Job, graph: Graph) -> Graph:
    """The same graph with scratch space of its own."""
    ranks = graph.ranks if graph.dense else job.full(len(graph.ranks), NEVER)
    return graph._replace(ranks=ranks, found=job.empty(graph.found.shape))


def split_range(job: Job, count: int) -> list[tuple[int, int]]:
    """Cut range(count) into enough pieces to keep the job's threads evenly busy."""
    return _pieces(count, 1 if job.threads == 1 else min(4 * job.threads, 1 + count // 500))


def _pieces(count: int, pieces: int) -> list[tuple[int, int]]:
    return list(pairwise(count * piece // pieces for piece in range(pieces + 1)))


def find_apexes(job: Job, graph: Graph) -> None:
    """Fill `graph.apex`."""
    job.map(
        lambda vertices: _find_apexes(for_one_thread(job, graph), *vertices),
        split_range(job, len(graph.extent)),
    )


@kernel
def _lay_out_lists(ends: Ints, extent: Ints) -> int:
    """Give each vertex an empty list with room for its degree; return the greatest degree."""
    for rank in range(len(ends)):
        extent[ends[rank, 0], 1] += 1
        extent[ends[rank, 1], 1] += 1
    position = greatest_degree = 0
    for vertex in range(len(extent)):
        length = extent[vertex, 1]
        extent[vertex, 0] = extent[vertex, 1] = position
        position += length
        greatest_degree = max(greatest_degree, length)
    return greatest_degree


@kernel
def _insert_edges(graph: Graph, halves: Ints, begin: int, end: int) -> None:
    """Fill the lists of the vertices from `begin` to `end`, from one block of edges at a time."""
    for first in range(0, len(graph.ends), len(halves) // 2):
        poll(graph.stop)
        block = graph.ends[first : first + len(halves) // 2]
        count = 0
        for half in range(2 * len(block)):
            vertex = block[half >> 1, half & 1]
            halves[count] = half
            count += (begin <= vertex) & (vertex < end)
        for i in range(count):
            edge, side = halves[i] >> 1, halves[i] & 1
            vertex, neighbour = block[edge, side], block[edge, 1 - side]
            arc = graph.extent[vertex, 1]
            graph.extent[vertex, 1] = arc + 1
            graph.arcs[arc, 0], graph.arcs[arc, 1] = neighbour, first + edge
            if graph.dense:
                graph.ranks[graph.row_start[vertex] + neighbour] = first + edge


@kernel
def _find_apexes(graph: Graph, begin: int, end: int) -> None:
    arcs, ranks = graph.arcs, graph.ranks
    for u in range(begin, end):
        poll(graph.stop)
        row = load_row(graph, u, NEVER)
        for arc in range(graph.extent[u, 0], graph.extent[u, 1]):
            prefetch_list(graph, arcs[arc, 0])
            prefetch(graph.apex, arcs[arc, 1])
        for arc in range(graph.extent[u, 0], graph.extent[u, 1]):
            v, rank = arcs[arc, 0], arcs[arc, 1]
            # Each edge once, from the end that leaves the shorter list to scan.
            if (_degree(graph, v), v) > (_degree(graph, u), u):
                continue
            apex = NEVER
            # Where the degree is high, a scan from the least vertex soon meets an apex.
            if graph.dense and 4 * _degree(graph, v) > graph.group[u, 1] - graph.group[u, 0]:
                other_row = graph.row_start[v]
                for w in range(graph.group[u, 0], graph.group[u, 1]):
                    if max(ranks[row + w], ranks[other_row + w]) < rank:
                        apex = w
                        break
            else:
                other = graph.extent[v, 0]
                while arcs[other, 1] < rank:
                    w = arcs[other, 0]
                    apex = min(apex, w if ranks[row + w] < rank else NEVER)
                    other += 1
            graph.apex[rank] = NONE if apex == NEVER else apex
        unload_row(graph, u, NEVER)


@inline
def _degree(graph: Graph, vertex: int) -> int:
    return int(graph.extent[vertex, 1] - graph.extent[vertex, 0])


@inline
def edge_rank(graph: Graph, a: int, b: int) -> int:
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
def prefetch_list(graph: Graph, vertex: int) -> None:
    """Fetch the first two cache lines of an adjacency list."""
    prefetch(graph.arcs, graph.extent[vertex, 0])
    prefetch(graph.arcs, graph.extent[vertex, 0] + 8)


@inline
def load_row(graph: Graph, vertex: int, bound: int) -> int:
    """Return `row` such that `graph.ranks[row + w]` is the rank of the edge from vertex to w.

    Ranks from `bound` up may read as NEVER. Call `unload_row` before loading another row.
    """
    if graph.dense:
        return int(graph.row_start[vertex])
    for arc in range(graph.extent[vertex, 0], graph.extent[vertex, 1]):
        if graph.arcs[arc, 1] >= bound:
            break
        graph.ranks[graph.arcs[arc, 0]] = graph.arcs[arc, 1]
    return 0


@inline
def unload_row(graph: Graph, vertex: int, bound: int) -> None:
    if not graph.dense:
        for arc in range(graph.extent[vertex, 0], graph.extent[vertex, 1]):
            if graph.arcs[arc, 1] >= bound:
                break
            graph.ranks[graph.arcs[arc, 0]] = NEVER


@helper
def common_neighbours(graph: Graph, vertices: Ints, bound: int) -> int:
    """Count the vertices joined to all of `vertices` by edges ranked below `bound`.

    `graph.found` receives each of them, with the greatest rank among those edges.
    """
    found = graph.found
    for position in range(len(vertices)):
        prefetch_list(graph, vertices[position])
    count = 0
    for arc in range(graph.extent[vertices[0], 0], graph.extent[vertices[0], 1]):
        if graph.arcs[arc, 1] >= bound:
            break
        found[count, 0], found[count, 1] = graph.arcs[arc, 0], graph.arcs[arc, 1]
        count += 1
    for position in range(1, len(vertices)):
        row = load_row(graph, vertices[position], bound)
        kept = 0
        for i in range(count):
            w = found[i, 0]
            rank = max(found[i, 1], graph.ranks[row + w])
            # Write always and advance sometimes: a branch here would be mispredicted.
            found[kept, 0], found[kept, 1] = w, rank
            kept += rank < bound
        count = kept
        unload_row(graph, vertices[position], bound)
    return count
