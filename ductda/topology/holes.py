"""The holes among some landmarks, and whether other landmarks have their loops in the same places.

Two cycles around one hole may lie far apart, as on a cylinder. So places are compared by homology:
the cycles of one sample are capped in the other, where they must close the loops that it has.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ductda.geometry.across import distances_across
from ductda.kernels.diversity.cloud import Cloud, Traversal
from ductda.kernels.homology import Bars, HomologyOptions, flag_barcode
from ductda.kernels.job import Floats, Ints, Job
from ductda.topology.noise import Limit, noise_limit

TOLERANCE = 1.2
"""The bars of two samples may lie on either side of the limit by this factor, and still agree."""


@dataclass(frozen=True)
class Holes:
    """What the barcode of some landmarks shows in one dimension."""

    cloud: Cloud
    """The points that the landmarks were taken from."""
    landmarks: Traversal
    eps: float
    """How far the bars were followed."""
    limit: Limit
    ends: Floats
    """For every bar, its death."""
    margins: Floats
    """For every bar, its death / birth over the limit."""

    @property
    def deaths(self) -> Floats:
        """Of the bars that stand out."""
        return np.minimum(self.ends, self.eps)[self.margins > 1]

    @property
    def count(self) -> int:
        return len(self.deaths)

    @property
    def clear(self) -> int:
        """How many stand out by more than another sample may differ."""
        return int(np.count_nonzero(self.margins > TOLERANCE))

    def distances(self, job: Job) -> Floats:
        return self.cloud.between(job, self.landmarks.order, self.landmarks.order)


def find_holes(
    job: Job,
    dim: int,
    cloud: Cloud,
    landmarks: Traversal,
    distances: Floats,
    eps: float,
    radius: float | None,
) -> Holes:
    """`radius` is the covering radius of rows as given, and None for prepared ones."""
    bars = _bars(job, distances, _last_edge(distances, eps), HomologyOptions(dim))
    birth, death = bars.birth[bars.dim == dim], bars.death[bars.dim == dim]
    merges = bars.death[bars.dim == 0]
    is_prepared, are_squares = radius is None, cloud.chord_to == "cosine"
    radius = radius or landmarks.radius
    limit = noise_limit(dim, birth, death, merges, radius, is_prepared, are_squares)
    return Holes(cloud, landmarks, eps, limit, death, limit.margins(birth, death, eps))


@dataclass(frozen=True)
class Cycle:
    points: Cloud
    edges: Ints
    """Pairs of places among the points."""


def standing_cycles(job: Job, loops: Holes) -> list[Cycle]:
    """One for each loop that stands out."""
    if not loops.count:
        return []
    # A bar that is cut off has an infinite ratio, and so comes first even if it is noise.
    most = loops.count + int(np.isinf(loops.ends).sum())
    distances, wanted = loops.distances(job), HomologyOptions(cycles=most, cycles_by_ratio=True)
    bars = _bars(job, distances, _last_edge(distances, loops.eps), wanted)
    walks = np.split(bars.cycle_vertices, 2 * np.cumsum(bars.cycle_size)[:-1])
    stands_out = (bars.dim == 1) & (loops.limit.margins(bars.birth, bars.death, loops.eps) > 1)
    found = [np.unique(walks[bar], return_inverse=True) for bar in np.flatnonzero(stands_out)]
    return [
        Cycle(loops.cloud.take(loops.landmarks.order[corners]), edges.reshape(-1, 2))
        for corners, edges in found
    ]


def closed_by(job: Job, cycles: list[Cycle], loops: Holes) -> Floats:
    """The margins of the loops that vanish once each cycle, moved to these landmarks, has a cap."""
    if not cycles:
        return loops.margins[:0]
    landmarks, distances = loops.cloud.take(loops.landmarks.order), loops.distances(job)
    capped = np.pad(distances, (0, len(cycles)), constant_values=math.inf)
    for apex, cycle in enumerate(cycles, start=len(distances)):
        nearest = distances_across(job, cycle.points, landmarks).argmin(axis=1)
        src, dst = np.sort(nearest[cycle.edges], axis=1).T
        capped[src, dst] = capped[nearest, apex] = 0
    bars = _bars(job, capped, _last_edge(distances, loops.eps), HomologyOptions())
    # A cap changes the death of no other loop. Of equal deaths, the weakest loop is the one left.
    left, closed = Counter(bars.death[bars.dim == 1].tolist()), []
    for margin, death in sorted(zip(loops.margins.tolist(), loops.ends.tolist(), strict=True)):
        left[death] -= 1
        if left[death] < 0:
            closed.append(margin)
    return np.array(closed)


def _last_edge(distances: Floats, eps: float) -> float:
    """Past the enclosing radius, the complex is a cone."""
    return float(min(eps, distances.max(axis=1).min()))


def _bars(job: Job, distances: Floats, longest: float, options: HomologyOptions) -> Bars:
    """Reads only the upper triangle."""
    count, lengths = len(distances), distances.ravel()
    pairs, mask = (
        np.flatnonzero(np.triu(distances <= longest, 1)),
        2 ** lengths.size.bit_length() - 1,
    )
    # Much quicker than argsort: sort the lengths' bits with the pair in place of the last few, and
    # then mend the little that is left.
    pairs = np.sort(lengths.take(pairs).view(np.int64) & ~mask | pairs) & mask
    pairs = pairs.take(np.argsort(lengths.take(pairs), kind="stable"))
    src = pairs // count
    return flag_barcode(
        job, src, pairs - src * count, lengths.take(pairs), np.array([0, count]), options
    )
