"""Distances between the points of two samples of the same rows."""

from dataclasses import dataclass, field, replace

import numpy as np

from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.job import Floats, Ints, Job


@dataclass(frozen=True)
class Submatrix(Cloud):
    """Some rows of a matrix of distances, which remember their places in it."""

    whole: Floats = field(kw_only=True)
    places: Ints = field(kw_only=True)

    @classmethod
    def of(cls, matrix: Cloud, places: Ints) -> "Submatrix":
        taken = matrix.take(places)
        return cls(taken.points, taken.norm, taken.periods, whole=matrix.points, places=places)

    def take(self, rows: Ints) -> "Submatrix":
        return replace(self, points=self.points[np.ix_(rows, rows)], places=self.places[rows])


def distances_across(job: Job, first: Cloud, second: Cloud) -> Floats:
    """From each point of one cloud to each of another in the same frame."""
    if isinstance(first, Submatrix) and isinstance(second, Submatrix):
        return np.asarray(first.whole[np.ix_(first.places, second.places)])
    others = second.points
    if second.unit != first.unit:
        others = others * (second.unit / first.unit)
    both = replace(first, points=np.vstack([first.points, others]))
    return both.between(job, np.arange(len(first)), np.arange(len(first), len(both)))
