"""Persistent homology of the flag complex of a graph with ranked edges."""

from itertools import pairwise

import numpy as np

from ductda.kernels.homology.result import Bars, HomologyOptions, concatenate
from ductda.kernels.job import Floats, Ints, Job

__all__ = [
    "BYTES_PER_EDGE",
    "BYTES_PER_VERTEX",
    "MOST_EDGES",
    "Bars",
    "HomologyOptions",
    "flag_barcode",
]

MOST_EDGES = 2**31 - 2
# The peak of a sparse graph, with its input and its bars. A hard reduction can take more.
BYTES_PER_EDGE, BYTES_PER_VERTEX = 72, 120
# Groups are reduced together until their vertices and edges number this many.
_BATCH_SIZE = 100_000


def flag_barcode(
    job: Job, src: Ints, dst: Ints, distance: Floats, bounds: Ints, options: HomologyOptions
) -> Bars:
    """The bars of positive length. Vertices are numbered from 0 and enter at 0.

    `bounds` holds the first vertex of each group, then the number of vertices. No edge joins two
    groups. Each is listed once, in the order of group, then distance.
    """
    # Imported here because numba is slow to import.
    from ductda.kernels.homology.barcode import batch_barcode

    batches = _batches(bounds, src)

    def reduce_batch(batch: tuple[Ints, slice]) -> Bars:
        starts, edges = batch
        first = np.int32(starts[0])
        ends = job.empty((edges.stop - edges.start, 2))
        np.subtract(src[edges], first, out=ends[:, 0])
        np.subtract(dst[edges], first, out=ends[:, 1])
        bars = batch_barcode(
            job.share(len(batches)), ends, distance[edges], starts - first, options
        )
        return bars.shifted(int(first))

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
