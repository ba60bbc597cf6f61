"""The points nearest to each query, by sweeping outwards along one coordinate."""

import math

import numpy as np

from ductda.kernels.distances import EUCLIDEAN, HYPOT, NORMS, distance
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_QUERIES_PER_TASK = 64
_POINTS_FOR_AXIS = 1000


def nearest(
    job: Job,
    points: Floats,
    groups: Ints,
    queries: Floats,
    query_groups: Ints,
    *,
    wanted: int,
    norm: str,
    periods: Floats,
    extreme: bool,
) -> tuple[Ints, Ints, Floats]:
    """Query, point and distance in the `norm`, for the `wanted` nearest in each query's group.

    `periods` is infinite where a coordinate does not wrap. `extreme` avoids squaring.
    """
    wraps = np.isfinite(periods)
    if wraps.any():
        with np.errstate(invalid="ignore"):
            points, queries = (np.where(wraps, rows % periods, rows) for rows in (points, queries))
    # Quartiles, because an outlier does not help to tell the others apart.
    some = points[:: len(points) // _POINTS_FOR_AXIS + 1]
    axis = int(np.argmax(np.diff(np.quantile(some / 2, [0.25, 0.75], axis=0), axis=0)))
    order = np.lexsort((points[:, axis], groups))
    points, groups = np.ascontiguousarray(points[order]), groups[order]
    queries = np.require(queries, requirements=["C", "W"])
    spans = np.stack([np.searchsorted(groups, query_groups, s) for s in ("left", "right")], axis=1)
    rule = NORMS.get(norm, EUCLIDEAN)
    rule = HYPOT if extreme and rule == EUCLIDEAN else rule
    found = np.full((len(queries), wanted), -1, np.int64)
    distances = np.full(found.shape, np.inf)

    def search(start: int) -> None:
        task = slice(start, start + _QUERIES_PER_TASK)
        shape = (axis, rule, periods, bool(wraps.any()))
        _sweep(points, queries[task], spans[task], *shape, found[task], distances[task], job.stop)

    job.map(search, range(0, len(queries), _QUERIES_PER_TASK))
    hits = np.nonzero(found >= 0)
    return hits[0], order[found[hits]], distances[hits]


@kernel
def _sweep(
    points: Floats,
    queries: Floats,
    spans: Ints,
    axis: int,
    rule: int,
    periods: Floats,
    wraps: bool,
    found: Ints,
    distances: Floats,
    stop: Flags,
) -> None:
    last = found.shape[1] - 1
    for q in range(len(queries)):
        poll(stop)
        first, end, here = spans[q, 0], spans[q, 1], queries[q, axis]
        up, above = first, end
        while up < above:
            middle = (up + above) // 2
            if points[middle, axis] < here:
                up = middle + 1
            else:
                above = middle
        down, size = up - 1, end - first
        for _ in range(size):
            # Past an end the sweep goes on from the other, one period further.
            upper, lower = up - size * (up >= end), down + size * (down < first)
            rise = points[upper, axis] - here + (periods[axis] if up >= end else 0.0)
            fall = here - points[lower, axis] + (periods[axis] if down < first else 0.0)
            both_open = periods[axis] < math.inf or (down >= first and up < end)
            rises = rise <= fall if both_open else up < end
            if (rise if rises else fall) > distances[q, last]:
                break
            if rises:
                point, up = upper, up + 1
            else:
                point, down = lower, down - 1
            length = distance(points, point, queries, q, rule, periods, wraps)
            if length < distances[q, last] or found[q, last] < 0:
                place = last
                while place and (length < distances[q, place - 1] or found[q, place - 1] < 0):
                    found[q, place] = found[q, place - 1]
                    distances[q, place] = distances[q, place - 1]
                    place -= 1
                found[q, place], distances[q, place] = point, length
