"""Points with a way to measure between them, and their farthest-first order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ductda.kernels.job import Floats, Ints, Job

_MOST_BOXED_AXES = 6
# Normalising and wrapping round, so such coordinates are compared on a grid of this many steps.
_STEPS = 2.0**40


class Traversal(NamedTuple):
    order: Ints
    distances: Floats
    """From each point to the nearest one before it; infinite for the first."""
    radius: float
    """From the farthest point that was not taken to the nearest one that was; 0 if all were."""


@dataclass(frozen=True)
class Cloud:
    points: Floats
    norm: str
    """`euclidean`, `manhattan` or `chebyshev`; `jaccard`, if `points` holds packed sets; or
    `matrix`, if it holds the distances."""
    periods: Floats
    """Of each axis; infinite if it does not wrap."""
    unit: float = 1.0
    """The length of 1 in `points`; on a sphere, its radius."""
    chord_to: str | None = None
    """`arc` or `cosine`, if the points are unit vectors."""

    def __len__(self) -> int:
        return len(self.points)

    @property
    def has_coordinates(self) -> bool:
        """Whether `points` can be cut into boxes, averaged or projected."""
        return self.norm not in ("matrix", "jaccard")

    @cached_property
    def diameter(self) -> float:
        """The greatest distance that the metric allows; often infinite."""
        if self.norm == "matrix":
            return float(self.points.max())
        if self.norm == "jaccard":
            return 1.0
        if self.chord_to:
            return float(self.from_norm(np.array([2.0]))[0])
        power = {"euclidean": 2, "manhattan": 1}.get(self.norm, math.inf)
        return float(np.linalg.norm(self.periods / 2, power)) * self.unit

    @cached_property
    def originals(self) -> Ints:
        """For each row, the first row that is the same point."""
        same = (self.points == 0).argmax(axis=1) if self.norm == "matrix" else self.hashes()
        if np.all(np.diff(np.sort(same))):  # The usual case, and a much quicker sort.
            return np.arange(len(self))
        _, firsts, groups = np.unique(same, return_index=True, return_inverse=True)
        return firsts[groups]

    @cached_property
    def has_copies(self) -> bool:
        return bool(np.any(self.originals != np.arange(len(self))))

    def hashes(self) -> Ints:
        """64 bits for each row, equal for copies of a point, also in different clouds."""
        values = np.rint(self.points * _STEPS) if self.chord_to else self.points * self.unit
        wraps = np.isfinite(self.periods)
        values[:, wraps] = np.rint(self.points[:, wraps] / self.periods[wraps] * _STEPS) % _STEPS
        values += 0.0  # Turns -0.0 into 0.0.
        bits = values.view(np.uint64)
        bits += np.random.default_rng(0).integers(2**64, size=len(wraps), dtype=np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            bits ^= bits >> shift  # SplitMix64
            bits *= factor
        return np.asarray(bits.sum(axis=1)).view(np.int64)

    def between(self, job: Job, rows: Ints, columns: Ints | None = None) -> Floats:
        """The distances from some points to others, by default to all."""
        from ductda.kernels.distances import NORMS, fill_distances

        columns = np.arange(len(self)) if columns is None else columns
        found = job.empty((len(rows), len(columns)), np.float64)
        metric = NORMS[self.norm], self.periods, bool(self.periods.min() < math.inf)
        fill_distances(self.points, rows, columns, *metric, found, job.stop)
        return self.from_norm(found)

    def take(self, rows: Ints) -> "Cloud":
        index = np.ix_(rows, rows) if self.norm == "matrix" else rows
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
        from ductda.kernels.distances import NORMS
        from ductda.kernels.diversity import bitsets, boxes, lazy
        from ductda.kernels.diversity.stopping import TraversalState

        count = min(max(count, len(first)), len(self))
        order, gaps = job.empty(count, np.int64), job.empty(count + 1, np.float64)
        order[: len(first)] = first
        # The kernels stop slightly late, because a distance and its norm round differently.
        floor = self._to_norm(min_distance) * (1 - 1e-9)
        state = TraversalState(
            order, gaps, len(first), floor, shrink[0], float(shrink[1]), job.stop
        )
        is_boxed = self.has_coordinates and self.points.shape[1] <= _MOST_BOXED_AXES
        traverse = boxes.traverse if is_boxed else lazy.traverse
        if self.norm == "jaccard" and self.points[:, 1].min() >= 0:
            taken = bitsets.traverse(job, self.points, state)
        else:
            taken = traverse(job, self.points, NORMS[self.norm], self.periods, state)
        gaps = np.append(math.inf, self.from_norm(gaps[1 : taken + 1]))
        taken -= int(np.count_nonzero(gaps[len(first) : taken] < min_distance))
        return Traversal(order[:taken], gaps[:taken], float(gaps[taken]))

    def from_norm(self, lengths: Floats) -> Floats:
        """Lengths among `points` as distances of the metric. It may overwrite them."""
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


def flat(points: Floats, norm: str = "euclidean", periods: Sequence[float] | None = None) -> Cloud:
    """Points in a normed space or in a periodic box, or packed sets."""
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
    return Cloud(np.require(distances, np.float64, ["C", "W"]), "matrix", np.full(1, math.inf))
