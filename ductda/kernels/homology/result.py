"""What a persistence computation is asked for, and what it returns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ductda.errors import InputError
from ductda.kernels.job import Floats, Ints

_GREATEST_FIELD = 2**31 - 1


@dataclass(frozen=True)
class HomologyOptions:
    homology: int = 1
    field: int = 2
    cycles: float = 0
    """How many of each group's longest bars get a cycle; infinite for all."""
    only_alive: bool = False
    """Whether only the bars that never die are wanted, as for Betti numbers."""
    cycles_by_ratio: bool = False
    """Whether as many bars again, those with the highest death / birth, get a cycle."""

    def __post_init__(self) -> None:
        field = self.field
        if field > _GREATEST_FIELD:
            raise InputError(f"field is {field}; give a prime up to {_GREATEST_FIELD}")
        if field < 2 or any(field % divisor == 0 for divisor in range(2, math.isqrt(field) + 1)):
            raise InputError(f"field is {field}, which is not a prime; give one such as 2, 3 or 5")
        if self.cycles and field != 2:
            raise InputError(f"cycles are computed over Z/2 only; leave out --field {field}")


class Bars(NamedTuple):
    """One entry for each bar, by group, then dimension.

    `cycle_vertices` holds the cycles one after another. A bar's cycle is `cycle_size` simplices
    of `dim + 1` vertices each.
    """

    dim: Ints
    birth: Floats
    death: Floats  # inf if the bar outlives the last edge
    vertex: Ints  # a vertex of the simplex that gives birth to the bar
    cycle_size: Ints  # 0 if no cycle was computed
    cycle_vertices: Ints

    def shifted(self, first: int) -> "Bars":
        """The same bars, with vertices that count from `first`."""
        return self._replace(vertex=self.vertex + first, cycle_vertices=self.cycle_vertices + first)

    def cycle_offsets(self) -> tuple[Ints, Ints]:
        """Arrow-style list offsets: of bars into simplices, and of simplices into vertices."""
        return offsets(self.cycle_size), offsets(np.repeat(self.dim + 1, self.cycle_size))


def offsets(sizes: Ints) -> Ints:
    """Where consecutive pieces of these sizes begin, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def concatenate(parts: Sequence[Bars]) -> Bars:
    return Bars(*map(np.concatenate, zip(*parts, strict=True)))
