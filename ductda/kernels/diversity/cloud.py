"""Points with a way to measure between them, and their farthest-first order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ductda.kernels.runtime import Floats, Ints, Job

SQUARES, SUM, GREATEST, LOOKUP = range(4)
"""How differences along the axes make a distance. With LOOKUP, the points are a matrix's rows."""

_MOST_BOXED_AXES = 6


class Traversal(NamedTuple):
    order: Ints
    distances: Floats
    """From each point to the nearest one before it; infinite for the first."""
    radius: float
    """From the farthest point that was not taken to the nearest one that was; 0 if all were."""


@dataclass(frozen=True)
class Cloud:
    """Distances on a sphere grow with the chord, so the kernels need to know only three norms."""

    points: Floats
    norm: int
    periods: Floats
    """Of each axis; infinite if it does not wrap."""
    unit: float = 1.0
    """The length of 1 in `points`; on a sphere, its radius."""
    chord_to: str | None = None
    """`arc` or `cosine`, if the points are unit vectors."""

    def __len__(self) -> int:
        return len(self.points)

    def between(self, job: Job, rows: Ints, columns: Ints | None = None) -> Floats:
        """The distances from some points to others, by default to all."""
        from ductda.kernels.diversity.norms import fill_distances

        columns = np.arange(len(self)) if columns is None else columns
        found = job.empty((len(rows), len(columns)), np.float64)
        fill_distances(self.points, self.norm, self.periods, rows, columns, found, job.stop)
        return self._from_norm(found)

    def take(self, rows: Ints) -> "Cloud":
        index = np.ix_(rows, rows) if self.norm == LOOKUP else rows
        return replace(self, points=self.points[index])

    def farthest_first(
        self,
        job: Job,
        count: int,
        first: Sequence[int] | Ints = (0,),
        *,
        min_distance: float = 0,
        shrink: tuple[int, float] = (0, 0),
    ) -> Traversal:
        """Gonzalez: `first`, then again and again the point farthest from those taken.

        Ties go to the earlier point, and none is taken twice. It stops at `count` points, or before
        one that is nearer than `min_distance`. With `shrink = (k, share)` it also stops once the
        radius is at most that share of the k-th point's distance.
        """
        from ductda.kernels.diversity import boxes, lazy, norms

        count = min(max(count, len(first)), len(self))
        order, reach = job.empty(count, np.int64), job.empty(count + 1, np.float64)
        order[: len(first)] = first
        # The kernels stop a hair late, since a distance and its norm round differently.
        floor = self._to_norm(min_distance) * (1 - 1e-9)
        plan = norms.Plan(order, reach, len(first), floor, shrink[0], float(shrink[1]), job.stop)
        is_boxed = self.norm != LOOKUP and self.points.shape[1] <= _MOST_BOXED_AXES
        traverse = boxes.traverse if is_boxed else lazy.traverse
        taken = traverse(job, self.points, self.norm, self.periods, plan)
        reach = np.append(math.inf, self._from_norm(reach[1 : taken + 1]))
        taken -= int(np.count_nonzero(reach[len(first) : taken] < min_distance))
        return Traversal(order[:taken], reach[:taken], float(reach[taken]))

    def obeys_triangles(self, job: Job) -> bool:
        """For a matrix."""
        from ductda.kernels.diversity import norms

        return norms.obeys_triangles(self.points, job.stop)

    def _from_norm(self, lengths: Floats) -> Floats:
        if self.chord_to == "cosine":
            return lengths * lengths / 2
        if self.chord_to == "arc":
            lengths = 2 * np.arcsin(np.minimum(lengths / 2, 1))
        lengths *= self.unit
        return lengths

    def _to_norm(self, distance: float) -> float:
        if self.chord_to == "cosine":
            return math.sqrt(2 * distance)
        if self.chord_to == "arc":
            return 2 * math.sin(min(distance / self.unit, math.pi) / 2)
        return distance / self.unit


def flat(points: Floats, norm: int = SQUARES, periods: Sequence[float] | None = None) -> Cloud:
    """Points in a normed space, or in a periodic box."""
    sides = np.array(periods or [math.inf] * points.shape[1], np.float64)
    if periods:
        points = np.where(np.isfinite(sides), points % sides, points)
    size = max(points.max(), -points.min())
    # A power of two keeps squares within the range of a float, and rounds nothing.
    unit = 1.0 if 1e-100 < size < 1e100 else 2.0 ** (math.frexp(size)[1] - 1)
    points = points if unit == 1 else points / unit
    return Cloud(np.require(points, np.float64, ["C", "W"]), norm, sides / unit, unit)


def on_sphere(unit_vectors: Floats, chord_to: str, radius: float) -> Cloud:
    return replace(flat(unit_vectors), unit=radius, chord_to=chord_to)


def matrix(distances: Floats) -> Cloud:
    return Cloud(np.require(distances, np.float64, ["C", "W"]), LOOKUP, np.full(1, math.inf))
