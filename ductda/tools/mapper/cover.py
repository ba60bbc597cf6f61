"""The overlapping intervals that cover each lens, placed as KeplerMapper places them."""

import math
import numbers
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ductda.errors import InputError
from ductda.kernels.job import Floats
from ductda.options import Values

# Below a half, no row is in three intervals, so one lens gives a graph with no triangles.
DEFAULT_OVERLAP = 0.4
MOST_OVERLAP = 0.9
_MOST_INTERVALS = 10_000
_LEAST_CHOSEN, _MOST_CHOSEN = 4, {1: 40, 2: 15}
# A noisy lens still gets the least number, if there are rows enough to fill the overlaps.
_SITES_PER_INTERVAL = 20
_OVERLAP_PER_RISE, _USUAL_SHARE = 0.7, 0.9
# Where four cells meet, a corner with no row would be a loop. So with fewer rows for each site
# than this, the overlaps of two lenses widen, at most by this factor.
_FILLING_ROWS, _MOST_WIDENING = 10, 2
# In steps. It keeps a value on an interval's very end inside, whichever way it rounds.
_ROUNDING = 1e-10


@dataclass(frozen=True)
class Intervals:
    """The centres are those of `count` equal steps from `low` to `high`."""

    low: float
    high: float
    count: int
    overlap: float
    """The share of an interval that the next one covers too."""

    @property
    def step(self) -> float:
        return (self.high / self.count - self.low / self.count) or 1.0

    @property
    def half(self) -> float:
        """Half an interval, in steps."""
        return 0.5 / (1 - self.overlap) + _ROUNDING

    @property
    def most_shared(self) -> int:
        """The most intervals that hold one value."""
        return min(self.count, math.floor(2 * self.half) + 1)

    def separates(self, lower: Floats, higher: Floats) -> NDArray[np.bool_]:
        """For each pair of values, whether no interval holds both."""
        first = np.ceil((higher - self.low) / self.step - 0.5 - self.half)
        return np.asarray(first > np.floor((lower - self.low) / self.step - 0.5 + self.half))


def choose_intervals(
    whole: Intervals, values: Floats, adjacent: NDArray[np.bool_], lenses: int, rows: int
) -> Intervals:
    """As many as cut no gap between neighbours. `values` and `adjacent` describe the sites."""
    rises = np.where(adjacent, values - values[:, None], 0)
    # An overlap much narrower than the rises would split the fringe of a cell into many nodes.
    width = _OVERLAP_PER_RISE * np.quantile(rises.max(axis=1), _USUAL_SHARE)
    if lenses == 2:
        width *= np.clip(math.sqrt(_FILLING_ROWS * len(values) / rows), 1, _MOST_WIDENING)
    room = (whole.high - whole.low) * whole.overlap / (1 - whole.overlap)
    most = int(min(room / width if width else math.inf, _MOST_CHOSEN[lenses]))
    least = max(min(_LEAST_CHOSEN, len(values) // _SITES_PER_INTERVAL), 1)
    lower, higher = _gaps(values, adjacent, rises > width)
    covers = (replace(whole, count=count) for count in range(most, least, -1))
    sound = (cover for cover in covers if not cover.separates(lower, higher).any())
    return next(sound, replace(whole, count=least))


def _gaps(values: Floats, adjacent: NDArray[np.bool_], asked: NDArray[np.bool_]) -> Floats:
    """The two values of those asked pairs that have no common neighbour with a value between."""
    found = []
    for site, value in enumerate(values):
        ends = np.flatnonzero(asked[site])
        stones = np.flatnonzero(adjacent[site] & (values > value))
        between = adjacent[np.ix_(ends, stones)] & (values[stones] < values[ends, None])
        found += [(value, end) for end in values[ends[~between.any(axis=1)]]]
    return np.array(found).reshape(-1, 2).T


class Counts(Values):
    """One number of intervals for all lenses, or one for each."""

    def parse(self, text: str) -> Any:
        return [int(count) for count in text.split(",")]

    def check(self, option: str, value: Any) -> list[int]:
        counts = list(value) if isinstance(value, list | tuple) else [value]
        for count in counts or [None]:
            is_whole = isinstance(count, numbers.Integral) and not isinstance(count, bool)
            if not is_whole or not 1 <= int(count) <= _MOST_INTERVALS:
                raise InputError(
                    f"{option} must be a whole number from 1 to {_MOST_INTERVALS:,}, or one for "
                    f"each lens; got {value!r}"
                )
        return list(map(int, counts))
