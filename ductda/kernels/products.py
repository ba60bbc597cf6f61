"""Proposes close pairs from matrix products. It may propose too many, and never too few.

With h(a) = (r² / 2 - (1 - g) |a|²) / 2, the product of the rows [a, h(a), 1] and [b, 1, h(b)] is

    (r² - |a - b|²) / 2 + g (|a|² + |b|²) / 2.

Rounding its m + 2 factors and summing them in any order errs by at most (m + 5) u times the sum
of the terms' sizes, which is at most |a|² + |b|² + r² / 2; u is the unit roundoff. So with
g = 8 (m + 8) u, which also covers the rounding in centring the points and in |a|², and with r²
greater by the factor 1 + g, the computed product is not negative for any pair within r. Points
are scaled to length 1 at most, so nothing overflows, and a small addition to r² covers underflow.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.blas import one_thread
from ductda.kernels.job import Floats, Ints, Job

# A tile of products stays in the cache while it is searched.
_TILE_ROWS, _TILE_COLUMNS = 256, 1024
# What underflows in one product, in units of the least normal number.
_UNDERFLOW = 2.0**26
# Single precision serves while its margin adds at most this share to a typical squared reach.
_TOLERATED_MARGIN = 0.05


@dataclass(frozen=True)
class Block:
    """Points in ascending order of their numbers, and so of their groups."""

    vertices: Ints
    groups: Ints
    points: Floats


class _Tiles(ABC):
    """Holds one block, and finds the pairs that it has with others, a tile at a time."""

    def __init__(self, held: Block, rows: NDArray[Any]) -> None:
        self._vertices, self._groups, self._rows = held.vertices, held.groups, rows

    @abstractmethod
    def _rows_of(self, block: Block) -> NDArray[Any]:
        """Its points in the form that `_are_near` reads."""

    @abstractmethod
    def _are_near(self, held: NDArray[Any], rows: NDArray[Any]) -> NDArray[np.bool_]:
        """For each held point and each row, whether they may be in reach."""

    def pairs(self, job: Job, block: Block) -> tuple[Ints, Ints]:
        """Each held point, with the later points of its group in `block` that may be in reach."""
        rows = self._rows_of(block)

        def of_tile(start: int) -> Ints:
            tile = slice(start, start + _TILE_ROWS)
            return self._search(rows[tile], block.vertices[tile], block.groups[tile])

        # One thread for each tile also spreads the search, which the library would leave to one.
        with one_thread():
            found = np.hstack(job.map(of_tile, range(0, len(rows), _TILE_ROWS)))
        return found[0], found[1]

    def _search(self, rows: NDArray[Any], vertices: Ints, groups: Ints) -> Ints:
        first = int(np.searchsorted(self._groups, groups[0]))
        last = min(
            int(np.searchsorted(self._groups, groups[-1], side="right")),
            int(np.searchsorted(self._vertices, vertices[-1])),
        )
        hits = [np.empty(0, np.int64)]
        for start in range(first, last, _TILE_COLUMNS):
            are_near = self._are_near(self._rows[start : min(start + _TILE_COLUMNS, last)], rows)
            hits.append(np.flatnonzero(are_near) + start * len(rows))
        held, other = np.divmod(np.concatenate(hits), len(rows))
        pairs = np.stack([self._vertices[held], vertices[other]])
        return pairs[:, (pairs[0] < pairs[1]) & (self._groups[held] == groups[other])]


class SetProposer(_Tiles):
    """Packed sets are measured in less time than their products would take."""

    def __init__(self, held: Block, reach: float) -> None:
        super().__init__(held, held.points)
        self._reach = float(reach)

    def _rows_of(self, block: Block) -> Floats:
        return block.points

    def _are_near(self, held: Floats, rows: Floats) -> NDArray[np.bool_]:
        from ductda.kernels.distances import mark_near_sets

        are_near = np.empty((len(held), len(rows)), bool)
        mark_near_sets(held, rows, self._reach, are_near)
        return are_near


class Proposer(_Tiles):
    def __init__(self, held: Block, reach: float, radius: float) -> None:
        """No point of any block is farther than `radius` from 0."""
        self._centre = np.median(held.points[:: len(held.points) // 500 + 1], axis=0)
        self._scale = 2.0 ** -np.ceil(np.log2(2 * radius + np.linalg.norm(self._centre)))
        self._squared_reach = min(reach * self._scale, 4) ** 2
        centred, squares = self._centred(held.points)
        self._dtype: type[np.floating[Any]] = np.float32
        added = self._margin * np.median(squares) + self._underflow
        if added > _TOLERATED_MARGIN * self._squared_reach:
            self._dtype = np.float64
        super().__init__(held, self._extended(centred, squares, -1))

    def _rows_of(self, block: Block) -> NDArray[Any]:
        return self._extended(*self._centred(block.points), -2)

    def _are_near(self, held: NDArray[Any], rows: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(held @ rows.T >= 0)

    @property
    def _margin(self) -> float:
        return 4 * (len(self._centre) + 8) * float(np.finfo(self._dtype).eps)

    @property
    def _underflow(self) -> float:
        return _UNDERFLOW * float(np.finfo(self._dtype).tiny)

    def _centred(self, points: Floats) -> tuple[Floats, Floats]:
        centred = points - self._centre
        centred *= self._scale
        return centred, np.einsum("ij,ij->i", centred, centred)

    def _extended(self, centred: Floats, squares: Floats, column: int) -> NDArray[Any]:
        squared_reach = self._squared_reach * (1 + self._margin) + self._underflow
        rows = np.ones((len(centred), centred.shape[1] + 2), self._dtype)
        rows[:, :-2] = centred
        rows[:, column] = (squared_reach / 2 - (1 - self._margin) * squares) / 2
        return rows
