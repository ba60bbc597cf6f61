"""The sequential algorithms on a core-set, and the bounds on the optimum that they prove.

docs/diversity.md has the proofs.
"""

from dataclasses import dataclass

import numpy as np

from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.diversity.measures import MEASURES
from ductda.kernels.runtime import Floats, Ints, Job

_BLOCK = 1 << 20


@dataclass(frozen=True)
class Coreset:
    cloud: Cloud
    centres: Ints
    """For each point, the one at its cluster's centre; -1 if it stands for no others."""
    radius: float
    """Every point of the input is this near its centre."""
    is_prefix: bool = False
    """Whether it begins with the farthest-first order of the whole input."""


def by_gonzalez(job: Job, coreset: Coreset, measure: str, k: int) -> tuple[Ints, float]:
    cloud = coreset.cloud
    order, distances, _ = cloud.farthest_first(job, k)
    # How far the whole input can be from the first 1, 2, ..., k - 1 points.
    covers = distances[1:] + (0 if coreset.is_prefix else coreset.radius)
    if measure == "edge":
        return order, 2 * covers[-1]
    if measure == "tree":
        return order, 2 * covers.sum()
    tour = MEASURES["cycle"].value(cloud.between(job, order, order))
    return order, min(tour + 2 * k * covers[-1], 4 * covers.sum())


def by_matching(job: Job, coreset: Coreset, measure: str, k: int) -> tuple[Ints, float]:
    members = np.flatnonzero(coreset.centres >= 0)
    # Cluster by cluster, each with its centre first.
    labels = coreset.centres[members]
    members = members[np.lexsort((labels != members, labels))]
    centres, starts, counts = np.unique(
        coreset.centres[members], return_index=True, return_counts=True
    )
    uses, lengths = match(job, coreset.cloud, centres, counts, k)
    is_used = np.arange(len(members)) - np.repeat(starts, counts) < np.repeat(uses, counts)

    steps = np.minimum.outer(np.arange(k), np.arange(k)) // 2
    longest = np.append(lengths, 0)[steps] + 2 * coreset.radius
    np.fill_diagonal(longest, 0)
    return members[is_used], MEASURES[measure].value(longest)


def match(job: Job, cloud: Cloud, centres: Ints, counts: Ints, k: int) -> tuple[Ints, Floats]:
    """Takes the farthest pair again and again, where each centre stands for `counts` points.

    Returns how often each centre was taken, k times in all, and the lengths of the pairs.
    """
    left, lengths = counts.copy(), np.zeros(k // 2)
    # Each centre's distance to its farthest partner, which may have been used up since.
    farthest = np.concatenate(
        [
            cloud.between(job, block, centres).max(axis=1)
            for block in np.array_split(centres, 1 + len(centres) ** 2 // _BLOCK)
        ]
    )
    pull, pair = np.zeros(len(centres)), 0
    while pair < k // 2:
        one = np.where(left > 0, farthest, -1).argmax()
        [row] = cloud.between(job, centres[[one]], centres)
        left[one] -= 1
        other = np.where(left > 0, row, -1).argmax()
        if row[other] < farthest[one]:
            farthest[one] = row[other]
            left[one] += 1
            continue
        left[other] -= 1
        pull += row + cloud.between(job, centres[[other]], centres)[0]
        lengths[pair] = row[other]
        pair += 1
    left[np.where(left > 0, pull, -1).argmax()] -= k % 2
    return counts - left, lengths
