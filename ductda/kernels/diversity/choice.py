"""Chooses k points of a core-set: the sequential algorithm, then swaps."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.diversity.measures import MEASURES, Pairs
from ductda.kernels.diversity.seating import Seating
from ductda.kernels.diversity.sequential import Coreset, by_gonzalez, by_matching
from ductda.kernels.diversity.swaps import LEAST_GAIN, Search
from ductda.kernels.runtime import Ints, Job

MOST_HELD_DISTANCES = 1 << 24
"""The swap search holds one from each chosen point to each point of the core-set."""


@dataclass(frozen=True)
class Goal:
    measure: str
    k: int | None
    """None for as many as `min_distance` allows."""
    min_distance: float
    effort: int
    seed: int


class Choice(NamedTuple):
    points: Ints
    """In farthest-first order. Fewer than k if the quotas or the distance allow no more."""
    pairs: Pairs
    """The places in `points` whose distances add up to the value."""
    upper_bound: float
    """On the value of as many points of the input that meet the quotas; for a true metric only."""


def choose(job: Job, coreset: Coreset, goal: Goal, kept: Ints, seating: Seating | None) -> Choice:
    """`kept` must be in the result, and have their seats already."""
    cloud, measure, k = coreset.cloud, MEASURES[goal.measure], goal.k or len(coreset.cloud)
    if kept.size or goal.min_distance:
        first = kept if kept.size else (0,)
        chosen = cloud.farthest_first(job, k, first, min_distance=goal.min_distance).order
        k = len(chosen)
    sequential = by_matching if measure.by_matching else by_gonzalez
    proposed, bound = sequential(job, coreset, goal.measure, k) if k > 1 else (np.arange(1), 0)
    if seating:
        chosen = _seated(job, cloud, kept, proposed, seating, k)
    elif not kept.size:
        chosen = proposed

    can_swap = max(1, len(kept)) < k == len(chosen) < len(cloud) and not goal.min_distance
    # Where the value is only a guess, a swap that seems to gain might lose.
    is_affordable = k <= measure.exact_up_to and k * len(cloud) <= MOST_HELD_DISTANCES
    if goal.effort and can_swap and (seating or is_affordable):
        search = Search(job, cloud, goal.measure, chosen, len(kept), seating)
        search.improve(goal.effort, goal.seed)
        chosen = search.chosen
        if goal.measure == "clique" and k > 2 and not kept.size:
            value = measure.value(cloud.between(job, chosen, chosen))
            bound = min(bound, 2 * value * (1 + LEAST_GAIN) + 2 * coreset.radius * k * (k - 1))
    return Choice(*_ranked(job, cloud, chosen, len(kept), goal.measure), float(bound))


def _seated(job: Job, cloud: Cloud, kept: Ints, proposed: Ints, seating: Seating, k: int) -> Ints:
    """As many of the proposed as have a seat; then those farthest from them in sum."""
    chosen: list[int] = kept.tolist()
    for point in np.setdiff1d(proposed, kept).tolist():
        if len(chosen) < k and seating.add(point):
            chosen.append(point)
    totals = cloud.between(job, np.array(chosen, np.int64)).sum(axis=0)
    while len(chosen) < k:
        totals[chosen] = -np.inf
        candidates = np.where(seating.allowed(), totals, -np.inf)
        if candidates.max() < 0:
            break
        chosen.append(int(candidates.argmax()))
        seating.add(chosen[-1])
        totals += cloud.between(job, np.array(chosen[-1:]))[0]
    return np.array(chosen, np.int64)


def _ranked(job: Job, cloud: Cloud, chosen: Ints, kept: int, measure: str) -> tuple[Ints, Pairs]:
    if len(chosen) < 2:
        return chosen, (chosen[:0], chosen[:0])
    order, gaps, _ = cloud.take(chosen).farthest_first(job, len(chosen), np.arange(max(1, kept)))
    chosen = chosen[order]
    if measure != "edge":
        return chosen, MEASURES[measure].pairs(cloud.between(job, chosen, chosen))
    # The order has found the closest pair, with no need of all the distances.
    last = gaps.argmin(axis=0, keepdims=True)
    return chosen, (cloud.between(job, chosen[last], chosen[: last[0]]).argmin(axis=1), last)
