"""Which graphs are pruned before their reduction, and the memory that follows from that."""

from typing import Any

import numpy as np

from ductda.kernels.job import Floats, Ints

MOST_EDGES = 2**31 - 2
# The peak of a graph that is not pruned, with its input and its bars. A hard reduction takes more.
BYTES_PER_EDGE, BYTES_PER_VERTEX = 72, 120
# A smaller graph is reduced as quickly as pruning starts.
LEAST_PRUNED_EDGES = 15_000
_MOST_PRUNED_HOMOLOGY = 2
# Pruning leaves some tens of edges for each vertex, and spends time on every absent edge too.
_KEPT_PER_VERTEX, _LEAST_DENSITY = 50, 1 / 32
# Two flags for each edge, and four graphs with a bit for each ordered pair of vertices.
_FLAG_BYTES, _BIT_SET_BYTES = 2, 4 / 8


def is_pruned(vertices: Ints | int, edges: Ints | Floats | int, homology: float) -> Any:
    """For one group, or for each of several."""
    least = vertices * np.maximum(_KEPT_PER_VERTEX, vertices * _LEAST_DENSITY / 2)
    return (edges >= np.maximum(LEAST_PRUNED_EDGES, least)) & (homology <= _MOST_PRUNED_HOMOLOGY)


def bytes_needed(vertices: Ints, edges: Ints | Floats, homology: float, input_bytes: int) -> Floats:
    """For each group. `input_bytes` is what an edge takes before it is pruned."""
    per_vertex = vertices * _BIT_SET_BYTES + _KEPT_PER_VERTEX * BYTES_PER_EDGE
    pruned = edges * float(input_bytes + _FLAG_BYTES) + vertices * per_vertex
    whole = edges * float(BYTES_PER_EDGE)
    return (
        np.where(is_pruned(vertices, edges, homology), pruned, whole) + vertices * BYTES_PER_VERTEX
    )
