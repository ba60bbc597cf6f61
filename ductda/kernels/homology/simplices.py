"""Simplices, their order and their apparent pairs.

A simplex's key is the rank of its longest edge, then its other vertices in descending order. So
the key of a d-simplex has d cells, and nothing can overflow. Simplices enter in the order of keys.

A simplex and a cofacet are an apparent pair if that is the simplex's first cofacet, and the
simplex is that cofacet's last facet. With these keys, the cofacet's key is then the simplex's key
followed by the least vertex that extends the simplex without a later edge.
"""

from ductda.kernels.homology.graph import NEVER, NONE, Graph, common_neighbours
from ductda.kernels.jit import helper, inline
from ductda.kernels.job import Ints


@helper
def decode(graph: Graph, key: Ints, vertices: Ints) -> None:
    """Write a simplex's vertices in descending order. Their number is `len(vertices)`."""
    for count in range(len(vertices)):
        vertex = graph.ends[key[0], count] if count < 2 else key[count - 1]
        hole = count
        while hole > 0 and vertices[hole - 1] < vertex:
            vertices[hole] = vertices[hole - 1]
            hole -= 1
        vertices[hole] = vertex


@inline
def encode_cofacet(graph: Graph, vertices: Ints, extra: int, rank: int, key: Ints) -> int:
    """Write the key of `vertices` with `extra`, given its rank; return the position of `extra`."""
    position = 0
    for i in range(len(vertices)):
        position += vertices[i] > extra
    key[0] = rank
    cell = 1
    for i in range(len(vertices) + 1):
        vertex = extra if i == position else vertices[i - (i > position)]
        if vertex != graph.ends[rank, 0] and vertex != graph.ends[rank, 1]:
            key[cell] = vertex
            cell += 1
    return position


@helper
def apparent_vertex(graph: Graph, key: Ints, vertices: Ints) -> int:
    """The vertex that extends a simplex to its apparent cofacet, or NONE.

    `vertices` are the simplex's, as `decode` gives them.
    """
    last = len(vertices) - 2
    if last == 0:
        return int(graph.apex[key[0]])
    least = NEVER
    for i in range(common_neighbours(graph, vertices, key[0])):
        least = min(least, graph.found[i, 0])
    return least if least < key[last] else NONE
