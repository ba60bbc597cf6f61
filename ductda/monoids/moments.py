"""Count, range and the first four moments. sql/profile/ holds the same monoid in SQL."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ductda.errors import InputError
from ductda.monoids.base import Monoid, pooled


@dataclass(frozen=True)
class Moments(Monoid):
    """Statistics that the values do not define, such as a constant's skewness, are None."""

    pools_columns = True

    count: float = 0.0
    min: float = math.inf
    max: float = -math.inf
    unit: float = 0.0
    """A power of two near the largest size, so that no fourth power overflows or vanishes."""
    centre: float = 0.0
    """Near the mean. What it misses by stays in the first sum, so merging loses no digits."""
    sums: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    """Of `(value - centre) / unit` to the powers 1 to 4."""

    def identity(self) -> "Moments":
        return Moments()

    def lift(self, values: Any) -> "Moments":
        try:
            numbers = np.asarray(pooled(values), np.float64).ravel()
        except (TypeError, ValueError) as error:
            raise InputError(f"moments need numbers: {error}") from None
        if not numbers.size:
            return Moments()
        low, high = float(numbers.min()), float(numbers.max())
        if not (math.isfinite(low) and math.isfinite(high)):
            raise InputError("moments need finite numbers; leave out missing and infinite values")
        unit = math.ldexp(0.5, math.frexp(max(-low, high, 2.0**-1022))[1])
        scaled = numbers / unit
        centre = min(max(float(scaled.mean()) * unit, low), high)
        gaps = scaled - centre / unit
        squares = gaps * gaps
        sums = tuple(float(terms.sum()) for terms in (gaps, squares, squares * gaps, squares**2))
        return Moments(float(numbers.size), low, high, unit, centre, sums)

    def merge(self, other: "Moments") -> "Moments":
        if not isinstance(other, Moments):
            raise InputError(f"cannot merge Moments with {type(other).__name__}")
        if not (self.count and other.count):
            return self if self.count else other
        count = self.count + other.count
        low, high = min(self.min, other.min), max(self.max, other.max)
        unit = max(self.unit, other.unit)
        centre = self.count / count * self.centre + other.count / count * other.centre
        centre = min(max(centre, low), high)
        mine, theirs = (
            side._shifted(side.unit / unit, side.centre / unit - centre / unit)
            for side in (self, other)
        )
        sums = tuple(a + b for a, b in zip(mine, theirs, strict=True))
        return Moments(count, low, high, unit, centre, sums)

    @property
    def mean(self) -> float | None:
        return self.centre + self.sums[0] / self.count * self.unit if self.count else None

    @property
    def variance(self) -> float | None:
        """The sample variance, with `count - 1` as the divisor."""
        if self.count < 2:
            return None
        return self._central(2) / (self.count - 1) * self.unit * self.unit

    @property
    def skewness(self) -> float | None:
        if self.min >= self.max:
            return None
        return math.sqrt(self.count / self._central(2)) * self._central(3) / self._central(2)

    @property
    def kurtosis(self) -> float | None:
        """The excess kurtosis: 0 for a normal distribution."""
        if self.min >= self.max:
            return None
        return self.count * self._central(4) / self._central(2) ** 2 - 3

    def _central(self, power: int) -> float:
        return self._shifted(1.0, -self.sums[0] / self.count)[power - 1]

    def _shifted(self, ratio: float, shift: float) -> list[float]:
        """The sums with each term's base times `ratio`, plus `shift`, by the binomial theorem."""
        sums = (self.count, *self.sums)
        return [
            sum(
                math.comb(power, k) * sums[k] * ratio**k * shift ** (power - k)
                for k in range(power + 1)
            )
            for power in range(1, 5)
        ]
