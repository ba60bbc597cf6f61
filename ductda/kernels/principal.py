"""Principal axes of a sample, and how far apart a projection on them can leave two points."""

import math
from dataclasses import dataclass

import numpy as np

from ductda.kernels.blas import one_thread
from ductda.kernels.job import Floats

# Rounded weights are the same from run to run, whatever order the linear algebra sums in.
_WEIGHT_STEP = 2.0**-14
_SHARPENING_ROUNDS = 2
_UNIT_ROUNDOFF = 2.0**-53


@dataclass(frozen=True)
class Projection:
    weights: Floats
    """One row for each axis; nearly orthonormal."""

    def apply(self, points: Floats) -> Floats:
        with one_thread():
            return points @ self.weights.T

    def reach(self, distance: float, radius: float) -> float:
        """A bound on the computed projections of points `distance` apart and `radius` from 0."""
        axes, dimensions = self.weights.shape
        # No eigenvalue of the Gram matrix exceeds its greatest absolute row sum, which is exact
        # for these weights.
        stretch = math.sqrt(np.abs(self.weights @ self.weights.T).sum(axis=1).max())
        error = (dimensions + 2) * _UNIT_ROUNDOFF * radius * math.sqrt(axes)
        return float(stretch * (distance + 2 * error))


def principal_axes(sample: Floats, most: int) -> Floats:
    """One row for each of the `most` directions in which the sample varies most, the best first."""
    basis = np.eye(sample.shape[1], min(most, sample.shape[1]))
    if len(sample) > 1:
        centred = sample - np.median(sample, axis=0)
        # Shortening the farthest tenth keeps a few outliers from choosing the axes.
        lengths = np.linalg.norm(centred, axis=1, keepdims=True)
        centred /= np.maximum(lengths, np.quantile(lengths, 0.9) or 1.0)
        if most < sample.shape[1]:
            basis = np.random.default_rng(0).normal(size=basis.shape)
            for _ in range(_SHARPENING_ROUNDS):
                basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
        reduced = centred @ basis
        basis = basis @ np.linalg.eigh(reduced.T @ reduced)[1][:, ::-1]
    axes: Floats = np.round(basis.T / _WEIGHT_STEP) * _WEIGHT_STEP + 0.0
    return axes
