"""Dimension 0: Kruskal's algorithm, on edges among which is a minimum spanning tree."""

import numpy as np

from ductda.kernels.alpha.arrays import ascending, root, take
from ductda.kernels.delaunay import Triangulation
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job


def component_deaths(job: Job, mesh: Triangulation, ends: Ints, lengths: Floats) -> Floats:
    """[row] -> the value at which it meets an earlier row, which is 0 for a repeated point."""
    order = ascending(job, lengths)
    deaths, parent = job.full(len(mesh.first), 0, np.float64), job.empty(len(mesh.rows))
    _merge(mesh.rows, take(job, ends, order), take(job, lengths, order), parent, deaths, job.stop)
    return deaths


@kernel
def _merge(
    rows: Ints, ends: Ints, lengths: Floats, parent: Ints, deaths: Floats, stop: Flags
) -> None:
    for vertex in range(len(rows)):
        parent[vertex], deaths[rows[vertex]] = vertex, np.inf
    for edge in range(len(ends)):
        poll(stop)
        a, b = root(parent, ends[edge, 0]), root(parent, ends[edge, 1])
        if a != b:
            elder, younger = (a, b) if rows[a] < rows[b] else (b, a)
            parent[younger], deaths[rows[younger]] = elder, lengths[edge]
