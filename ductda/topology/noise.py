"""Which loops and voids last too long to be gaps between random points.

The measure is death / birth, which does not depend on the unit or on the density. Noise reaches
its highest ratios in a plane for loops, and in space for voids, whose ratios are the square roots.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ductda.kernels.job import Floats

# Fitted to the highest ratio in 99 of 100 clouds of uniform points in a square.
_PLANE_BASE, _PLANE_GROWTH = 1.7, 0.25
# The law of Bobrowski and Skraba is fitted to the cloud's own bars, so it needs many. Fewer will do
# for rows as given, with three standard errors added to the fit. That keeps the limit for a plane,
# and lowers it only where the noise is far shorter, as it is among a few dozen images.
_MANY_FOR_LAW, _LEAST_FOR_LAW = 100, 10
_ALLOWANCE = 3 * math.pi / math.sqrt(6)
_FALSE_ALARMS = 0.05
# The least limits, for a plane and by the law. Four tight clusters at the corners of a square
# reach the square root of 2. Landmarks are at least their covering radius apart, so a gap between
# them that fills within twice that radius has a ratio of at most 2. Prepared points must pass
# more, because they form clumps and are the best of several tries.
_LEAST_AS_GIVEN, _LEAST_THINNED, _LEAST_PREPARED = (0, 1.5), (2, 1.5), (2.5, 2)
# A loop closes late if that takes so many times the distance at which this share of the landmarks
# have joined up. It must then pass the limit by this factor.
_LATE, _MOST_MERGES, _LATE_FACTOR = 2, 0.95, 1.5
# Up to so many bars are near misses if they reach this share of the limit, far ahead of the next.
_MOST_NEAR, _NEARLY, _AHEAD = 4, 0.8, 1.25
# Bars as short as a rounding error would drag the mean of the logarithms down without bound.
_SHORTEST = 0.001


@dataclass(frozen=True)
class Limit:
    ratio: float
    """A bar stands out if death / birth is greater."""
    bars: int
    counted: int | None
    """The bars behind the limit for a plane; None if the cloud's own law gave a lower one."""
    power: int = 1
    """2 if the distances are the squares of lengths, as the cosine distance is."""

    def margins(self, birth: Floats, death: Floats, eps: float = math.inf) -> Floats:
        """Above 1 for the bars that stand out. One that is cut off counts up to eps."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return (np.minimum(death, eps) / (self.ratio * birth)) ** (1 / self.power)


def noise_limit(
    dim: int,
    birth: Floats,
    death: Floats,
    merges: Floats,
    radius: float,
    is_prepared: bool,
    are_squares: bool = False,
) -> Limit:
    """From all the bars of one dimension.

    `merges` are the deaths of dimension 0, and `radius` is the landmarks' covering radius, or 0.
    """
    if are_squares:
        birth, death, merges = map(np.sqrt, (birth, death, merges))
        found = noise_limit(dim, birth, death, merges, math.sqrt(radius), is_prepared)
        return replace(found, ratio=round(found.ratio**2, 2), power=2)
    least = _LEAST_PREPARED if is_prepared else _LEAST_THINNED if radius else _LEAST_AS_GIVEN
    # No bar is born before the radius. So only those that outlive the limit times the radius are
    # chances for a false alarm, and the limit is the least that allows for all of those.
    chances = np.arange(len(death) + 1)
    plane = np.maximum(_PLANE_BASE + _PLANE_GROWTH * np.log(np.maximum(chances, 1)), least[0])
    outliving = len(death) - np.searchsorted(np.sort(death), plane * radius, "right")
    counted = int(np.argmax(outliving <= chances))
    flat = own = float(plane[counted]) ** (1 / dim)
    needed = _LEAST_FOR_LAW if least is _LEAST_AS_GIVEN else _MANY_FOR_LAW
    if len(birth) >= needed and death.max() < math.inf and birth.min() > 0:
        # For noise, log(death / birth) is exponential; the chance is shared among all the bars.
        mean_log = np.log(np.maximum(np.log(death / birth), _SHORTEST)).mean()
        if len(birth) < _MANY_FOR_LAW:
            mean_log += _ALLOWANCE / math.sqrt(len(birth))
        log_ratio = math.exp(mean_log + np.euler_gamma) * math.log(len(birth) / _FALSE_ALARMS)
        own = max(math.exp(min(log_ratio, math.log(flat) + 1)), least[1] ** (1 / dim))
    limit = min(flat, own)
    if dim == 1 and radius and len(birth):
        limit = _above_bridges(limit, birth, death, merges)
    # Two decimals, so that the page states the very number that decides.
    return Limit(round(limit, 2), len(birth), None if own < flat else counted)


def _above_bridges(limit: float, birth: Floats, death: Floats, merges: Floats) -> float:
    """A higher limit if a loop passes only by bridging a real gap, as between two crescents.

    Thinning lowers the limit because it removes chance gaps, but it leaves the real ones.
    """
    ratios = death / birth
    is_late = birth > _LATE * np.quantile(merges, _MOST_MERGES, method="lower")
    if not np.any(is_late & (limit < ratios) & (ratios < _LATE_FACTOR * limit)):
        return limit
    weakest = ratios[~is_late & (ratios > limit)].min(initial=math.inf)
    return max(limit, min(_LATE_FACTOR * limit, float(weakest) - 0.01))


def near_misses(margins: Floats) -> int:
    """How many bars are well clear of the noise, and yet just short of the limit."""
    below = np.sort(margins[margins <= 1])[::-1][: _MOST_NEAR + 1]
    gaps = np.flatnonzero(below[:-1] >= np.maximum(_NEARLY, _AHEAD * below[1:]))
    return int(gaps[-1]) + 1 if len(gaps) else 0
