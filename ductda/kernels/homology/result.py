"""What a persistence computation returns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ductda.kernels.job import Floats, Ints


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

    def cycle_offsets(self) -> tuple[Ints, Ints]:
        """Arrow-style list offsets: of bars into simplices, and of simplices into vertices."""
        return offsets(self.cycle_size), offsets(np.repeat(self.dim + 1, self.cycle_size))


def offsets(sizes: Ints) -> Ints:
    """Where consecutive pieces of these sizes begin, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def concatenate(parts: Sequence[Bars]) -> Bars:
    return Bars(*map(np.concatenate, zip(*parts, strict=True)))
