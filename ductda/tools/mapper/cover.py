"""The overlapping intervals that cover each lens, placed as KeplerMapper places them."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

from ductda.errors import InputError
from ductda.options import Values

# Below a half, no row is in three intervals, so one lens gives a graph with no triangles.
DEFAULT_OVERLAP = 0.4
MOST_OVERLAP = 0.9
_MOST_INTERVALS = 10_000
_LEAST_CHOSEN, _MOST_CHOSEN = 4, {1: 40, 2: 15}
# A noisy lens still gets the least number, if there are rows enough to fill the overlaps.
_SITES_PER_INTERVAL = 20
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


def choose_count(span: float, widest_step: float, overlap: float, lenses: int, sites: int) -> int:
    """As many as leave each overlap so wide that no two neighbours lie on either side of it."""
    most = _MOST_CHOSEN[lenses]
    fitting = span / widest_step * overlap / (1 - overlap) if widest_step else most
    return int(min(max(fitting, min(_LEAST_CHOSEN, sites // _SITES_PER_INTERVAL), 1), most))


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
