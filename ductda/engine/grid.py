"""The bit layout of a cell's key: the constants of `3_cells.sql` and `4_grid_keys.sql`."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

# A point's place along an axis of at most 2^31 cells is computed to within 2^-22 of a cell. Cells
# this much wider than eps therefore put points within eps in the same or in neighbouring cells.
WIDENING = 1 + 2**-19
_MOST_BITS = 31
# With fewer than three cells, the next cell and the one before would be the same.
_LEAST_BITS = 2
_KEY_BITS = 63
_LAST_KEY = (1 << _KEY_BITS) - 1


@dataclass(frozen=True)
class Axis:
    column: str
    cells: int
    stride: int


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
        return _LAST_KEY if self.group_stride else self.axes[0].cells * self.layer


def lay_out(cells_spanned: Mapping[str, float], groups: int = 1) -> Grid:
    """A grid on these columns, giving each the bits it needs while there are enough."""
    bits = {
        column: max(_LEAST_BITS, int(min(span + 2, 2**_MOST_BITS - 1)).bit_length())
        for column, span in cells_spanned.items()
    }
    available = _KEY_BITS - len(bits) - (groups - 1).bit_length()
    while sum(bits.values()) > available:
        bits[max(reversed(bits), key=bits.__getitem__)] -= 1
    axes: list[Axis] = []
    stride = 1
    for column in reversed(bits):
        axes.insert(0, Axis(column, 2 ** bits[column], stride))
        stride <<= bits[column] + 1
    return Grid(axes, group_stride=stride if groups > 1 else 0)
