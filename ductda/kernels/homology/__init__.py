"""Persistent homology of the flag complex of a graph with ranked edges."""

import math
from itertools import pairwise

import numpy as np

from ductda.errors import InputError, LimitError
from ductda.kernels.homology.result import Bars, concatenate
from ductda.kernels.job import Floats, Ints, Job

__all__ = [
    "BYTES_PER_EDGE",
    "BYTES_PER_VERTEX",
    "MOST_EDGES",
    "Bars",
    "check_options",
    "persistence",
]

_INT32_MAX = 2**31 - 1
MOST_EDGES = _INT32_MAX - 1
# The peak of a sparse graph, with its input and its bars. A hard reduction can take more.
BYTES_PER_EDGE, BYTES_PER_VERTEX = 72, 120
# Groups are reduced together until their vertices and edges number this many.
_BATCH_SIZE = 100_000


def check_options(*, homology: int, field: int, cycles: bool | int) -> None:
    """Refuse unusable options. Callers can do so before they look for edges."""
    if homology < 0:
        raise InputError(f"homology is {homology}; give a dimension of 0 or more.")
    if field > _INT32_MAX:
        raise InputError(f"field is {field}; give a prime up to {_INT32_MAX}.")
    if field < 2 or any(field % divisor == 0 for divisor in range(2, math.isqrt(field) + 1)):
        raise InputError(f"field is {field}, which is not a prime; give one such as 2, 3 or 5.")
    if cycles < 0:
        raise InputError(f"cycles is {cycles}; give the number of bars that should get a cycle.")
    if cycles and field != 2:
        raise InputError(f"Cycles are computed over Z/2 only; leave out cycles or field {field}.")


def persistence(
    vertex_count: int,
    src: Ints,
    dst: Ints,
    distance: Floats,
    *,
    homology: int = 1,
    field: int = 2,
    cycles: bool | int = False,
    group_start: Ints | None = None,
    threads: int | None = None,
    memory: int | None = None,
    quiet: bool = False,
) -> Bars:
    """The bars of positive length in dimensions 0 to `homology`, over Z/`field`.

    Vertices are numbered from 0 and enter at 0. Each edge is listed once, in ascending order of
    `distance`. With `group_start`, the ascending first vertices of the groups, no edge joins two
    groups and the edges are in order of group, then distance.

    `cycles` asks for a representative of every bar in dimensions 1 and 2 (True), or of that many
    of the longest in each group. `memory` limits the working arrays, in bytes.
    """
    check_options(homology=homology, field=field, cycles=cycles)
    if max(vertex_count, len(src)) > MOST_EDGES:
        raise LimitError(
            f"A barcode takes fewer than {_INT32_MAX:,} points and edges. Use a smaller eps."
        )
    advice = "Try a smaller --eps or --homology, or more --memory"
    job = Job(threads=threads, memory=memory, advice=advice, quiet=quiet)
    bounds = np.append([0] if group_start is None else group_start, vertex_count).astype(np.int64)
    batches = _batches(bounds, src)

    # Imported here because numba is slow to import.
    from ductda.kernels.homology.barcode import Options, batch_barcode

    options = Options(int(homology), int(field), math.inf if cycles is True else int(cycles))

    def reduce_batch(batch: tuple[Ints, slice]) -> Bars:
        starts, edges = batch
        first = np.int32(starts[0])
        ends = job.empty((edges.stop - edges.start, 2))
        np.subtract(src[edges], first, out=ends[:, 0])
        np.subtract(dst[edges], first, out=ends[:, 1])
        bars = batch_barcode(
            job.share(len(batches)), ends, distance[edges], starts - first, options
        )
        return bars._replace(vertex=bars.vertex + first, cycle_vertices=bars.cycle_vertices + first)

    return concatenate(job.map(reduce_batch, batches))


def _batches(bounds: Ints, src: Ints) -> list[tuple[Ints, slice]]:
    """Runs of whole groups: the bounds of their vertices, and the slice of their edges."""
    # `src` is not sorted, but it is partitioned at each group's first vertex.
    first_edge = np.searchsorted(src, bounds.astype(src.dtype))
    _, cuts = np.unique((bounds + first_edge)[:-1] // _BATCH_SIZE, return_index=True)
    return [
        (bounds[a : b + 1], slice(int(first_edge[a]), int(first_edge[b])))
        for a, b in pairwise([0, *cuts[1:], len(bounds) - 1])
    ]
