"""The edges of a flag complex at one scale, with a direction for each.

Edge e gives the arcs 2e and 2e + 1, so `arc ^ 1` is the way back. A cochain holds a value for each
arc, and opposite arcs have opposite values.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.job import Flags, Floats, Ints, Job

NONE = -1


class Graph(NamedTuple):
    tails: Ints  # [arc] -> the vertex that it leaves
    lengths: Floats  # [edge], ascending
    start: Ints  # [vertex] -> where its arcs begin in `arcs` and `heads`
    arcs: Ints  # by tail, then by head
    heads: Ints  # the vertex that each of those reaches
    stop: Flags


def graph_of(job: Job, count: int, ends: Ints, lengths: Floats) -> Graph:
    """`ends` has a row of two vertices for each edge, the shortest first."""
    tails, arcs, heads = (job.empty(ends.size) for _ in range(3))
    tails[:] = ends.ravel()
    arcs[:] = np.argsort(tails * np.int64(count) + ends[:, ::-1].ravel())
    heads[:] = tails[arcs ^ 1]
    start = np.r_[0, np.cumsum(np.bincount(tails, minlength=count))]
    return Graph(tails, np.array(lengths), start, arcs, heads, job.stop)


def arcs_of(graph: Graph, steps: Ints) -> Ints:
    """For rows of (from, to), each of which is an edge."""
    places = [
        graph.start[a] + np.searchsorted(graph.heads[graph.start[a] : graph.start[a + 1]], b)
        for a, b in steps.tolist()
    ]
    return graph.arcs[places]
