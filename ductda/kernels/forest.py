"""A union-find forest: `parent` holds each vertex's parent, or -1 for a root."""

from ductda.kernels.jit import inline
from ductda.kernels.job import Ints


@inline
def find_root(parent: Ints, vertex: int) -> int:
    """Halves the path on its way."""
    while parent[vertex] >= 0:
        above = parent[vertex]
        if parent[above] >= 0:
            parent[vertex] = parent[above]
        vertex = parent[vertex]
    return vertex
