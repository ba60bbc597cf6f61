"""The greedy algorithms on a core-set, and the bounds on the best value that they prove.

docs/diversity.md has the proofs.
"""

from dataclasses import dataclass

import numpy as np

from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.diversity.measures import MEASURES
from ductda.kernels.job import Flags, Floats, Ints, Job

_DISTANCES_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Coreset:
    cloud: Cloud
    centres: Ints
    """For each row, the centre of its cluster; -1 for an included row that is in no cluster."""
    radius: float
    """Every row of the input is at most this far from its centre."""
    is_prefix: bool = False
    """Whether the rows begin with the farthest-first order of the whole input."""


def by_farthest_first(
    job: Job, coreset: Coreset, measure: str, k: int, included: Ints
) -> tuple[Ints, float]:
    """The chosen rows, the included ones first; and a bound on the value of any k rows."""
    cloud = coreset.cloud
    order, distances, _ = cloud.farthest_first(job, k)
    chosen = cloud.farthest_first(job, k, included).order if included.size else order
    # How far a row of the input can be from the first 1, 2, ..., k - 1 rows of the order.
    covers = distances[1:] + (0 if coreset.is_prefix else coreset.radius)
    links = np.minimum(2 * covers, cloud.diameter)
    if measure != "cycle":
        return chosen, links[-1] if measure == "edge" else links.sum()
    tour = MEASURES["cycle"].value(cloud.between(job, order, order))
    return chosen, min(tour + 2 * k * covers[-1], 2 * links.sum())


def by_matching(
    job: Job, coreset: Coreset, measure: str, k: int, included: Ints
) -> tuple[Ints, float]:
    """As `by_farthest_first`. The bound also covers sets with copies or without included rows."""
    cloud, in_cluster = coreset.cloud, coreset.centres >= 0
    chosen, lengths = _match_rows(job, coreset, in_cluster, k, included[:0])
    if included.size or cloud.has_copies:
        candidates = cloud.originals == np.arange(len(cloud))
        candidates[cloud.originals[included]] = False
        if len(included) + candidates.sum() < k:  # Every point is needed, and copies too.
            included = np.append(included, np.flatnonzero(candidates))
            candidates = ~np.isin(np.arange(len(cloud)), included)
        chosen, _ = _match_rows(job, coreset, candidates & in_cluster, k, included)

    steps = np.minimum.outer(np.arange(k), np.arange(k)) // 2
    longest = np.minimum(np.append(lengths, 0) + 2 * coreset.radius, cloud.diameter)[steps]
    np.fill_diagonal(longest, 0)
    return chosen, MEASURES[measure].value(longest)


def _match_rows(
    job: Job, coreset: Coreset, candidates: Flags, k: int, included: Ints
) -> tuple[Ints, Floats]:
    """Runs `match` on the clusters of the candidates, and takes each cluster's first rows."""
    rows = np.flatnonzero(candidates)
    rows = rows[np.lexsort((coreset.centres[rows] != rows, coreset.centres[rows]))]
    centres, starts, sizes = np.unique(coreset.centres[rows], return_index=True, return_counts=True)
    uses, lengths = match(job, coreset.cloud, centres, sizes, k, included)
    is_used = np.arange(len(rows)) - np.repeat(starts, sizes) < np.repeat(uses, sizes)
    return np.append(included, rows[is_used]), lengths


def match(
    job: Job, cloud: Cloud, centres: Ints, sizes: Ints, k: int, included: Ints
) -> tuple[Ints, Floats]:
    """Repeatedly takes the farthest pair that leaves room among the k for all included rows.

    Each centre stands for `sizes` rows. Returns how often each was taken, and the pairs' lengths.
    """
    points, left = np.append(included, centres), np.append(np.ones_like(included), sizes)
    is_optional, room = np.arange(len(points)) >= len(included), k - len(included)
    # From each point to its farthest partner; too high once that partner is used up.
    blocks = np.array_split(points, 1 + len(points) ** 2 // _DISTANCES_AT_ONCE)
    farthest = np.concatenate([cloud.between(job, block, points).max(axis=1) for block in blocks])
    totals, lengths = np.zeros(len(points)), list[float]()

    def best(scores: Floats, room: int) -> int:
        return int(np.where((left > 0) & (is_optional <= room), scores, -1).argmax())

    while len(lengths) < k // 2:
        one = best(farthest, room)
        [row] = cloud.between(job, points[[one]], points)
        left[one] -= 1
        other = best(row, room - int(is_optional[one]))
        if row[other] < farthest[one]:
            farthest[one] = row[other]
            left[one] += 1
            continue
        left[other] -= 1
        room -= int(is_optional[[one, other]].sum())
        totals += row + cloud.between(job, points[[other]], points)[0]
        lengths.append(row[other])
    left[best(totals, room)] -= k % 2
    return sizes - left[is_optional], np.array(lengths)
