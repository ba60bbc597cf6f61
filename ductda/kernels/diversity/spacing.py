"""The measure `edge` under quotas. docs/diversity.md has the proof of its ratio.

Farthest-first alone may crowd out a rare category. So a second method puts nearby rows of different
categories in one bundle, keeps the bundles apart, and leaves it to the quotas which row each gives.
"""

import math

import numpy as np

from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.diversity.quotas import Quotas
from ductda.kernels.job import Floats, Ints, Job

_PRECISION = 0.02
_EXCLUDED = -1.0


def widest_spacing(
    job: Job, cloud: Cloud, quotas: Quotas, included: Ints, k: int
) -> tuple[Ints, float]:
    """Up to k rows, the included first; and a bound on the value of any set that has those."""
    chosen = _extended(job, cloud, quotas, included, k, 0)
    if not len(included) < len(chosen) == k > 1:
        return chosen, math.inf
    span = min(int(np.count_nonzero(quotas.limits)), k) + 1
    reach = spacing = _spacing(job, cloud, chosen, len(included))
    # No set, even without quotas, has a value above twice the last step of farthest-first.
    ceiling = 2 * cloud.farthest_first(job, k).distances[-1]
    while spacing and ceiling > spacing * (1 + min(_PRECISION, 1 / span)):
        found = _from_bundles(job, cloud, quotas, included, k, reach)
        if len(found) == k:
            chosen, spacing = found, _spacing(job, cloud, found, len(included))
        else:
            ceiling = reach
        reach = math.sqrt(spacing) * math.sqrt(ceiling)
    return chosen, span * ceiling if spacing else 0


def most_at_distance(
    job: Job, cloud: Cloud, quotas: Quotas, included: Ints, k: int, distance: float
) -> Ints:
    """Up to k rows that are at least `distance` apart, and to which no other can be added."""
    chosen = _extended(job, cloud, quotas, included, k, distance)
    if len(chosen) == k:
        return chosen
    found = _from_bundles(job, cloud, quotas, included, k, distance)
    return max(chosen, _extended(job, cloud, quotas, included, k, distance, found), key=len)


def _extended(
    job: Job,
    cloud: Cloud,
    quotas: Quotas,
    included: Ints,
    k: int,
    min_distance: float,
    first: Ints | None = None,
) -> Ints:
    """Farthest-first among the rows that the quotas allow. `first` begins with the included."""
    quotas, first = quotas.restarted(cloud.originals), included if first is None else first
    for row in first[len(included) :].tolist():
        quotas.add(row)
    chosen, nearest = first.tolist(), _nearest(job, cloud, first)
    while len(chosen) < k and nearest[row := int(nearest.argmax())] >= min_distance:
        if quotas.add(row):
            chosen.append(row)
            np.minimum(nearest, cloud.between(job, np.array([row]))[0], out=nearest)
        else:
            nearest[~quotas.allowed()] = _EXCLUDED
        nearest[row] = _EXCLUDED
    return np.append(included, quotas.added)


def _from_bundles(
    job: Job, cloud: Cloud, quotas: Quotas, included: Ints, k: int, reach: float
) -> Ints:
    """Up to k rows, one from each bundle. The bundles are more than `reach` apart."""
    quotas, nearest = quotas.restarted(np.arange(len(cloud))), _nearest(job, cloud, included)
    count, is_open = len(included), quotas.open_categories()
    while count < k and nearest[row := int(nearest.argmax())] > reach:
        if not quotas.fits(row):
            is_open = quotas.open_categories()
            nearest[~quotas.rows_in(is_open)] = _EXCLUDED
            continue
        bundle, lacking, gaps = [], is_open.copy(), np.full(len(cloud), math.inf)
        while True:
            bundle.append(row)
            lacking[list(quotas.categories[row])] = False
            np.minimum(gaps, cloud.between(job, np.array([row]))[0], out=gaps)
            [near] = np.nonzero((gaps <= reach) & (nearest > reach) & quotas.rows_in(lacking))
            if not near.size or len(bundle) == k:
                break
            row = int(near[gaps[near].argmin()])
        quotas.add_one_of(bundle)
        np.minimum(nearest, gaps, out=nearest)
        nearest[bundle], count = _EXCLUDED, count + 1
    return np.append(included, quotas.added)


def _nearest(job: Job, cloud: Cloud, rows: Ints) -> Floats:
    nearest = np.full(len(cloud), math.inf)
    for row in rows[:, None]:
        np.minimum(nearest, cloud.between(job, row)[0], out=nearest)
    nearest[rows] = _EXCLUDED
    return nearest


def _spacing(job: Job, cloud: Cloud, rows: Ints, fixed: int) -> float:
    """The smallest distance, apart from those among the first `fixed` rows."""
    found = cloud.take(rows).farthest_first(job, len(rows), np.arange(max(1, fixed)))
    return float(found.distances[-1])
