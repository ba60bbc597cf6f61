"""Chooses k points of a core-set: a greedy algorithm, then swaps."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.diversity.measures import MEASURES, Pairs
from ductda.kernels.diversity.quotas import Quotas
from ductda.kernels.diversity.sequential import Coreset, by_farthest_first, by_matching
from ductda.kernels.diversity.spacing import most_at_distance, widest_spacing
from ductda.kernels.diversity.swaps import LEAST_GAIN, MOST_HELD_DISTANCES, SwapSearch
from ductda.kernels.job import Ints, Job

# Far more than the rounding error of a bound.
_MARGIN = 1 + 1e-9


@dataclass(frozen=True)
class Goal:
    measure: str
    k: int | None
    """None for as many as `min_distance` allows."""
    min_distance: float
    effort: int
    seed: int


class Selection(NamedTuple):
    points: Ints
    """In farthest-first order. Fewer than k if the quotas or the distance allow no more."""
    pairs: Pairs
    """The places in `points` whose distances add up to the value."""
    upper_bound: float
    """No set of as many rows that meets the quotas has a greater value, if the metric is true."""
    value: float


def choose(
    job: Job, coreset: Coreset, goal: Goal, included: Ints, quotas: Quotas | None
) -> Selection:
    """The `included` rows come first in the result. `quotas` must hold them already."""
    cloud, measure, k = coreset.cloud, MEASURES[goal.measure], goal.k or len(coreset.cloud)
    first = included if included.size else np.arange(1)
    k, is_clique = min(k, len(cloud)), goal.measure == "clique"
    if quotas and not is_clique:
        chosen, bound = _spaced_within_quotas(job, coreset, goal, included, quotas, k)
        k = len(chosen)
    else:
        if goal.min_distance:
            k = len(cloud.farthest_first(job, k, first, min_distance=goal.min_distance).order)
        greedy = by_matching if measure.by_matching else by_farthest_first
        chosen, bound = greedy(job, coreset, goal.measure, k, included) if k > 1 else (first, 0)
    if quotas and is_clique:
        # Swaps prove the ratio for every case but this one.
        is_free_pair = k == 2 and not included.size
        proposed = _farthest_pair(job, cloud, quotas) if is_free_pair else chosen
        chosen = _within_quotas(job, cloud, included, proposed, quotas, k)
        k = len(chosen)

    can_swap = len(first) < k < len(cloud) and not goal.min_distance
    # Where the value is only an estimate, a swap that seems to gain might lose.
    is_affordable = k <= measure.exact_up_to and k * len(cloud) <= MOST_HELD_DISTANCES
    if can_swap and ((quotas and is_clique) or (goal.effort and is_affordable)):
        search = SwapSearch(job, cloud, goal.measure, chosen, len(included), quotas)
        search.improve(goal.effort, goal.seed)
        chosen = search.chosen
        if is_clique and k > 2 and not (included.size or cloud.has_copies):
            value = measure.value(cloud.between(job, chosen, chosen))
            bound = min(bound, 2 * value * (1 + LEAST_GAIN) + 2 * coreset.radius * k * (k - 1))
    if quotas:
        chosen[len(included) :] = quotas.assigned_copies(chosen[len(included) :])
    chosen, pairs, value = _ranked(job, cloud, chosen, len(included), goal.measure)
    limit = len(pairs[0]) * cloud.diameter if len(chosen) > 1 else 0
    return Selection(chosen, pairs, float(min(bound * _MARGIN, limit)), value)


def _spaced_within_quotas(
    job: Job, coreset: Coreset, goal: Goal, included: Ints, quotas: Quotas, k: int
) -> tuple[Ints, float]:
    """As `by_farthest_first`. The quotas then hold the chosen rows."""
    cloud, bound = coreset.cloud, np.inf
    if goal.min_distance:
        chosen = most_at_distance(job, cloud, quotas, included, k, goal.min_distance)
    else:
        chosen, bound = widest_spacing(job, cloud, quotas, included, k)
    for row in chosen[len(included) :].tolist():
        quotas.add(row)
    if len(chosen) < 2:
        return chosen, 0
    _, without_quotas = by_farthest_first(job, coreset, "edge", len(chosen), included[:0])
    return chosen, min(without_quotas, np.inf if included.size else bound + 2 * coreset.radius)


def _farthest_pair(job: Job, cloud: Cloud, quotas: Quotas) -> Ints:
    """The farthest two rows that the quotas allow together, if any are apart."""
    pair, length = [], 0.0
    for one in np.flatnonzero(quotas.allowed()).tolist():
        [row] = cloud.between(job, np.array([one]))
        if row.max() > length:
            quotas.add(one)
            row[~quotas.allowed()] = 0
            quotas.remove(one)
            if row.max() > length:
                pair, length = [one, row.argmax()], row.max()
    return np.array(pair, np.int64)


def _within_quotas(
    job: Job, cloud: Cloud, included: Ints, proposed: Ints, quotas: Quotas, k: int
) -> Ints:
    """Adds the proposed rows that fit, then those farthest from them in sum; copies come last."""
    chosen: list[int] = included.tolist()
    used = set(cloud.originals[included])
    for row in np.sort(proposed).tolist():
        if len(chosen) < k and cloud.originals[row] not in used and quotas.add(row):
            chosen.append(row)
            used.add(cloud.originals[row])
    totals = sum((cloud.between(job, np.array([row]))[0] for row in chosen), np.zeros(len(cloud)))
    while len(chosen) < k:
        allowed = quotas.allowed()
        allowed[chosen] = False
        if not allowed.any():
            break
        is_new = allowed & ~np.isin(cloud.originals, cloud.originals[chosen])
        chosen.append(int(np.where(is_new if is_new.any() else allowed, totals, -1).argmax()))
        quotas.add(chosen[-1])
        totals += cloud.between(job, np.array(chosen[-1:]))[0]
    return np.array(chosen, np.int64)


def _ranked(
    job: Job, cloud: Cloud, chosen: Ints, fixed: int, measure: str
) -> tuple[Ints, Pairs, float]:
    """The rows in farthest-first order after the first `fixed`; the pairs that count; their sum."""
    if len(chosen) < 2:
        return chosen, (chosen[:0], chosen[:0]), 0.0
    order, gaps, _ = cloud.take(chosen).farthest_first(job, len(chosen), np.arange(max(1, fixed)))
    chosen = chosen[order]
    if measure != "edge":
        pairs = MEASURES[measure].pairs(distances := cloud.between(job, chosen, chosen))
        return chosen, pairs, float(distances[pairs].sum())
    # The order has found the closest pair, with no need of all the distances.
    last = gaps.argmin(axis=0, keepdims=True)
    distances = cloud.between(job, chosen[last], chosen[: last[0]])
    return chosen, (distances.argmin(axis=1), last), float(distances.min())
