"""The bit layout of a cell's key: the constants of `3_cells.sql` and `4_grid_keys.sql`."""

import itertools
from collections.abc import Container, Mapping
from dataclasses import dataclass

# A point's place along an axis of at most 2^31 cells is computed to within 2^-22 of a cell. Cells
# this much wider than eps therefore put points within eps in the same or in neighbouring cells.
WIDENING = 1 + 2**-19
_MOST_BITS = 31
# With fewer than three cells, the next cell and the one before would be the same.
_LEAST_BITS = 2
# Fewer than an open axis may have, because the distance across the seam is rounded too.
_LONGEST_RING = 2**28
_KEY_BITS = 63
_LAST_KEY = (1 << _KEY_BITS) - 1


@dataclass(frozen=True)
class Axis:
    position: int
    """Of its coordinate, from 1."""
    cells: int
    """The values that its field can hold."""
    stride: int
    ring: int
    """The cells in one period; 0 if there is none."""

    @property
    def wraps(self) -> bool:
        """False also for a period too short for three cells, where all points share one."""
        return self.ring >= 3


@dataclass(frozen=True)
class Grid:
    axes: list[Axis]
    """The most significant first."""
    group_stride: int
    """0 without groups."""

    @property
    def steps(self) -> list[int]:
        """What to add to a key to reach its own cell and one half of its neighbours."""
        still = (0,) * len(self.axes)
        return [
            sum(
                move % axis.cells * axis.stride for move, axis in zip(moves, self.axes, strict=True)
            )
            for moves in itertools.product((-1, 0, 1), repeat=len(self.axes))
            if moves >= still
        ]

    @property
    def mask(self) -> int:
        """Every bit of a key but the spare one above each field."""
        return _LAST_KEY - sum(axis.cells * axis.stride for axis in self.axes)

    @property
    def layer(self) -> int:
        """The keys in one layer. A step stays in its layer or goes to the next, wrapping around."""
        return self.group_stride or self.axes[0].stride

    @property
    def end(self) -> int:
        """No key is this large."""
        first = self.axes[0]
        if self.group_stride:
            return _LAST_KEY
        return (first.ring if first.wraps else first.cells) * self.layer


def lay_out(
    cells_spanned: Mapping[int, float], groups: int = 1, periodic: Container[int] = ()
) -> Grid:
    """A grid on these coordinates, giving each the bits it needs while there are enough.

    The span of a periodic one is its period.
    """
    bits = {
        position: max(_LEAST_BITS, int(min(span + 2, 2**_MOST_BITS - 1)).bit_length())
        for position, span in cells_spanned.items()
    }
    available = _KEY_BITS - len(bits) - (groups - 1).bit_length()
    while sum(bits.values()) > available:
        bits[max(reversed(bits), key=bits.__getitem__)] -= 1
    axes: list[Axis] = []
    stride = 1
    for position in reversed(bits):
        cells = 2 ** bits[position]
        # Two values of the field stay free, to show a step off each end of the ring.
        ring = max(1, int(min(cells_spanned[position], cells - 2, _LONGEST_RING)))
        axes.insert(0, Axis(position, cells, stride, ring if position in periodic else 0))
        stride <<= bits[position] + 1
    return Grid(axes, group_stride=stride if groups > 1 else 0)
