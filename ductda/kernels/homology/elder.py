"""Dimension 0 where vertices have values: of two components that meet, the younger one ends."""

import numpy as np

from ductda.kernels.forest import find_root
from ductda.kernels.homology.result import Bars, concatenate
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job


def with_vertex_values(
    job: Job, bars: Bars, values: Floats, src: Ints, dst: Ints, entries: Floats, bounds: Ints
) -> Bars:
    """Replaces the bars of dimension 0. The others do not depend on when the vertices enter.

    The edges are sorted within each group, and none enters before its ends. A vertex with the
    value inf never enters. `bounds` has the first vertex of each group.
    """
    ending = ending_edges(job, values, src, dst)
    death = np.full(len(values), np.inf)
    death[ending >= 0] = entries[ending[ending >= 0]]
    born = np.flatnonzero(values < death).astype(np.int32)
    none = np.zeros(len(born), np.int64)
    components = Bars(np.zeros_like(born), values[born], death[born], born, none, born[:0])
    higher = Bars._make([*(column[bars.dim > 0] for column in bars[:-1]), bars.cycle_vertices])
    both = concatenate([components, higher])
    order = np.argsort(np.searchsorted(bounds, both.vertex, side="right"), kind="stable")
    return Bars._make([*(column[order] for column in both[:-1]), both.cycle_vertices])


def ending_edges(job: Job, values: Floats, src: Ints, dst: Ints) -> Ints:
    """For each vertex, the edge at which its component meets an older one; -1 if none does.

    Of two vertices with the same value, the one with the lesser number is older.
    """
    ending = job.full(len(values), -1)
    _merge(values, src, dst, job.full(len(values), -1), ending, job.stop)
    return ending


@kernel
def _merge(values: Floats, src: Ints, dst: Ints, parent: Ints, ending: Ints, stop: Flags) -> None:
    for edge in range(len(src)):
        poll(stop)
        a, b = find_root(parent, src[edge]), find_root(parent, dst[edge])
        if a != b:
            if values[b] < values[a] or (values[b] == values[a] and b < a):
                a, b = b, a
            parent[b], ending[b] = a, edge
