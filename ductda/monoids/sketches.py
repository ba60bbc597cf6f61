"""Sets in fixed memory: how many distinct values, and whether one has been seen."""

import copy
import math
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ductda.errors import InputError
from ductda.monoids.base import Monoid, pooled
from ductda.monoids.hashing import Hashes, hashes, mix
from ductda.options import Count

PRECISION = 12
"""The default, and that of every saved profile."""
_MOST_BLOOM_BYTES = 2**32

Bytes = NDArray[np.uint8]


class _Sketch(Monoid):
    pools_columns = True
    state: Bytes
    _settings: dict[str, float]
    _combine: np.ufunc

    def identity(self) -> Self:
        return self._with(np.zeros_like(self.state))

    def merge(self, other: Self) -> Self:
        if repr(other) != repr(self):
            raise InputError(f"cannot merge {self!r} with {other!r}; make both alike")
        return self._with(self._combine(self.state, other.state))

    def __eq__(self, other: object) -> bool:
        alike = isinstance(other, _Sketch) and repr(other) == repr(self)
        return alike and np.array_equal(self.state, vars(other)["state"])

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value}" for name, value in self._settings.items())
        return f"{type(self).__name__}({settings})"

    def _with(self, state: Bytes) -> Self:
        changed = copy.copy(self)
        changed.state = state
        return changed


class HyperLogLog(_Sketch):
    """Counts distinct values in `2**precision` bytes, to about `1.04 / 2**(precision / 2)`."""

    _combine = np.maximum

    def __init__(self, precision: int = PRECISION) -> None:
        self.precision = Count(least=11, most=20).check("precision", precision)
        self._settings = {"precision": self.precision}
        self.state = np.zeros(2**self.precision, np.uint8)

    def lift(self, values: Any) -> Self:
        hashed, width = hashes(pooled(values)).ravel(), 64 - self.precision
        # At most 53 bits, so a double holds them and its exponent is their length.
        lengths = np.frexp((hashed & (2**width - 1)).astype(np.float64))[1]
        registers = np.zeros_like(self.state)
        np.maximum.at(registers, hashed >> width, (width + 1 - lengths).astype(np.uint8))
        return self._with(registers)

    @property
    def distinct_count(self) -> int:
        """By Ertl's estimator, which needs no separate rule for small counts."""
        size, ranks = len(self.state), self.state[self.state > 0].astype(np.float64)
        if not ranks.size:
            return 0
        empty = 1 - ranks.size / size
        sigma = empty + sum(empty**2**k * 2 ** (k - 1) for k in range(1, self.precision + 7))
        return round(float(size**2 / math.log(4) / (size * sigma + np.sum(0.5**ranks))))


class BloomFilter(_Sketch):
    """Never misses a value it holds. Up to `capacity` values, it claims `error` of the others."""

    _combine = np.bitwise_or

    def __init__(self, capacity: int, error: float = 0.01) -> None:
        capacity = Count(least=1).check("capacity", capacity)
        if not (isinstance(error, float) and 0 < error < 1):
            raise InputError(f"error must be a number between 0 and 1; got {error!r}")
        self._settings = {"capacity": capacity, "error": float(error)}
        self._probes = max(1, round(-math.log2(error)))
        size = math.ceil(-capacity * self._probes / math.log1p(-(error ** (1 / self._probes))) / 8)
        if size > _MOST_BLOOM_BYTES:
            raise InputError(f"the filter would take {size:,} bytes; lower capacity or raise error")
        self.state = np.zeros(size, np.uint8)

    def lift(self, values: Any) -> Self:
        bits = np.zeros_like(self.state)
        for places, masks in self._places(hashes(pooled(values)).ravel()):
            np.bitwise_or.at(bits, places, masks)
        return self._with(bits)

    def contains(self, values: Any) -> NDArray[np.bool_]:
        """For each value, whether it may have been lifted."""
        hashed = hashes(values)
        found = np.ones(hashed.size, np.bool_)
        for places, masks in self._places(hashed.ravel()):
            found &= self.state[places] & masks > 0
        return found.reshape(hashed.shape)

    def __contains__(self, value: Any) -> bool:
        return bool(self.contains(value))

    def _places(self, hashed: Hashes) -> Iterator[tuple[Hashes, Bytes]]:
        for _ in range(self._probes):
            yield (hashed >> 3) % len(self.state), (1 << (hashed & 7)).astype(np.uint8)
            hashed = mix(hashed)
