"""Persistent homology of a flag complex, from ranked edges or from the points of a dense cloud.

`bounds` holds the first vertex of each group, then the number of vertices. Vertices are numbered
from 0 and enter at 0. Only bars of positive length are returned. The modules that need numba are
imported late, because it is slow to import.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ductda.kernels.homology.choice import (
    BYTES_PER_EDGE,
    BYTES_PER_VERTEX,
    LEAST_PRUNED_EDGES,
    MOST_EDGES,
    bytes_needed,
)
from ductda.kernels.homology.result import Bars, HomologyOptions, concatenate, offsets
from ductda.kernels.job import Floats, Ints, Job

if TYPE_CHECKING:
    from ductda.kernels.long_vectors import Points

__all__ = [
    "BYTES_PER_EDGE",
    "BYTES_PER_VERTEX",
    "MOST_EDGES",
    "Bars",
    "HomologyOptions",
    "bytes_needed",
    "cloud_barcode",
    "flag_barcode",
]

# Groups are reduced together until their vertices and edges number this many.
_BATCH_SIZE = 100_000


def flag_barcode(
    job: Job, src: Ints, dst: Ints, distance: Floats, bounds: Ints, options: HomologyOptions
) -> Bars:
    """No edge joins two groups. Each is listed once, in the order of group, then distance."""
    from ductda.kernels.homology.barcode import batch_barcode

    # `src` is not sorted, but it is partitioned at each group's first vertex.
    first_edge = np.searchsorted(src, bounds.astype(src.dtype))

    def reduce_batch(job: Job, first: int, last: int) -> Bars:
        edges, start = slice(first_edge[first], first_edge[last]), np.int32(bounds[first])
        ends = job.empty((edges.stop - edges.start, 2))
        np.subtract(src[edges], start, out=ends[:, 0])
        np.subtract(dst[edges], start, out=ends[:, 1])
        own_bounds = bounds[first : last + 1] - start
        return batch_barcode(job, ends, distance[edges].take, own_bounds, options)

    return _in_batches(job, bounds, first_edge, reduce_batch)


def cloud_barcode(
    job: Job, points: "Points", eps: float, bounds: Ints, options: HomologyOptions
) -> tuple[Bars, int]:
    """The bars of the Rips filtration up to eps, and its number of edges."""
    from ductda.kernels.homology.barcode import batch_barcode
    from ductda.kernels.homology.ranking import edge_lengths, ranked_edges

    sizes, edge_counts = np.diff(bounds), []

    def reduce_batch(job: Job, first: int, last: int) -> Bars:
        cloud = points._replace(rows=points.rows[bounds[first] : bounds[last]])
        own_bounds = bounds[first : last + 1] - bounds[first]
        ends, count = ranked_edges(job, cloud, own_bounds, eps)
        edge_counts.append(count)

        def lengths(ranks: Ints) -> Floats:
            return np.zeros(len(ranks)) if options.only_alive else edge_lengths(cloud, ends[ranks])

        return batch_barcode(job, ends, lengths, own_bounds, options)

    bars = _in_batches(job, bounds, offsets(sizes * (sizes - 1) // 2), reduce_batch)
    return bars, sum(edge_counts)


def _in_batches(
    job: Job, bounds: Ints, first_edge: Ints, reduce: Callable[[Job, int, int], Bars]
) -> Bars:
    """Small groups are reduced together. One that may be worth pruning is alone."""
    large = np.diff(first_edge) >= LEAST_PRUNED_EDGES
    begins = (np.diff((bounds + first_edge)[:-1] // _BATCH_SIZE) > 0) | large[1:] | large[:-1]
    batches = list(pairwise([0, *(np.flatnonzero(begins) + 1).tolist(), len(large)]))

    def reduce_batch(batch: tuple[int, int]) -> Bars:
        job.done[0] = batch[0] / len(large)
        return reduce(job.share(len(batches)), *batch).shifted(int(bounds[batch[0]]))

    return concatenate(job.map(reduce_batch, batches))
