"""Sublevel persistence of a series, an image or a volume whose values lie on the top cells.

The modules that need numba are imported late, because it is slow to import.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.job import Floats, Ints, Job

MOST_CELLS = 2**31 // 3
"""Counting the border. The edges of a volume are numbered in 32 bits."""
# For each cell of a series, an image and a volume. A noisy chequerboard has the most bars, and with
# its input and its table of bars it must fit in the kernel's memory and DuckDB's beside it.
_BYTES_PER_CELL = (65, 90, 140)


class GridBars(NamedTuple):
    dim: Ints
    birth: Floats
    death: Floats
    birth_cell: Ints  # a position in the flattened `padded_shape`
    death_cell: Ints  # of no meaning if the death is infinite


def padded_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    """With a border of one cell. Axes of length 1 change no bar, and are left out."""
    return tuple(length + 2 for length in shape if length > 1) or (3,)


def bytes_needed(shape: tuple[int, ...]) -> int:
    padded = padded_shape(shape)
    return math.prod(padded) * _BYTES_PER_CELL[len(padded) - 1]


def grid_barcode(job: Job, grid: NDArray[Any], sign: int, homology: int, field: int) -> GridBars:
    """The bars of positive length of `sign * grid`, which holds no NaN."""
    from ductda.kernels.cubical.pairing import pixel_pairs

    padded = job.empty(padded_shape(grid.shape), np.float64)
    for axis in range(padded.ndim):
        padded.swapaxes(0, axis)[[0, -1]] = np.nan
    inside = padded[(slice(1, -1),) * padded.ndim]
    np.multiply(grid.reshape(inside.shape), sign, out=inside, dtype=np.float64)
    pairs, values = pixel_pairs(job, padded, homology, field), padded.ravel()
    values[0] = np.inf

    def lasting(dim: int) -> GridBars:
        born, dead = pairs[dim]
        birth, death = values[born], values[dead]
        kept = np.flatnonzero(birth < death)
        dims = np.full(len(kept), dim, np.int32)
        return GridBars(dims, birth[kept], death[kept], born[kept], dead[kept])

    return GridBars(*map(np.concatenate, zip(*job.map(lasting, range(len(pairs))), strict=True)))
