"""Distances between points, with the very bits of `sql/expressions/distance.sql`.

A sum in column order is sequential, and in SQL it costs a copy of both vectors for each pair.
That is too slow for long vectors, and for all pairs of a dense cloud.
"""

import math
from typing import NamedTuple, cast

import numpy as np

from ductda.kernels.distances import jaccard
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

# Not literals, for each of which numba would compile `_totals` again.
_SQUARES, _SQUARES_OF_SUMS, _SIZES, _GREATEST = cast(list[int], np.arange(4))
_EUCLIDEAN, _MANHATTAN, _CHEBYSHEV, _COSINE, _ANGLE, _JACCARD = range(6)
_FORMULAS = {"euclidean": _EUCLIDEAN, "manhattan": _MANHATTAN, "chebyshev": _CHEBYSHEV}
_FORMULAS |= {"cosine": _COSINE, "angular": _ANGLE, "haversine": _ANGLE, "jaccard": _JACCARD}
_TASK_TERMS = 1 << 24
_RESCALE = 2.0**600


class Points(NamedTuple):
    rows: Floats
    formula: int
    periods: Floats
    extreme: bool
    radius: float
    stop: Flags


def as_points(
    job: Job, rows: Floats, metric: str, periods: tuple[float, ...], extreme: bool, radius: float
) -> Points:
    rows, wraps = np.require(rows, np.float64, ["C", "W"]), np.array(periods, np.float64)
    return Points(rows, _FORMULAS[metric], wraps, bool(extreme), radius, job.stop)


def measure_pairs(job: Job, firsts: Points, seconds: Points, pairs: Ints) -> Floats:
    """Two rows: `apart` and `together`, as the expression `distance_from_sums` reads them.

    `pairs` has two rows: places in `firsts`, and places in `seconds`.
    """
    one, other = np.array(pairs, np.int64, order="C")
    found = np.zeros(pairs.shape)
    step = _TASK_TERMS // firsts.rows.shape[1] + 1

    def fill(start: int) -> None:
        task = slice(start, start + step)
        _sums(firsts, seconds.rows, one[task], other[task], found[0, task], found[1, task])

    job.map(fill, range(0, len(one), step))
    return found


@kernel
def measure(points: Points, pairs: Ints, count: int, found: Floats) -> None:
    """Write the distances of the first `count` pairs to `found[0]`. `found[1]` is scratch."""
    apart, together = found[0][:count], found[1]
    _sums(points, points.rows, pairs[0], pairs[1], apart, together)
    if points.formula == _ANGLE:
        for i in range(count):
            apart[i] = points.radius * (2 * math.atan2(apart[i], together[i]))


@kernel
def _sums(
    points: Points, seconds: Floats, one: Ints, other: Ints, apart: Floats, together: Floats
) -> None:
    formula, rule = points.formula, _SQUARES
    if formula == _JACCARD:
        for i in range(len(apart)):
            poll(points.stop)
            apart[i] = jaccard(points.rows[one[i]], seconds[other[i]])
        return
    if formula in (_MANHATTAN, _CHEBYSHEV):
        rule = _SIZES if formula == _MANHATTAN else _GREATEST
    _totals(points, seconds, one, other, rule, 1.0, apart)
    if formula == _COSINE:
        for i in range(len(apart)):
            apart[i] = min(apart[i] / 2, 2.0)
    elif rule == _SQUARES and points.extreme:
        for i in range(len(apart)):
            scale = _RESCALE if apart[i] < 1e-280 else 1 / _RESCALE if apart[i] > 1e308 else 1.0
            if scale != 1:
                _totals(points, seconds, one[i:], other[i:], rule, scale, apart[i : i + 1])
            apart[i] = math.sqrt(apart[i]) / scale
    elif rule == _SQUARES:
        for i in range(len(apart)):
            apart[i] = math.sqrt(apart[i])
    if formula == _ANGLE:
        _totals(points, seconds, one, other, _SQUARES_OF_SUMS, 1.0, together[: len(apart)])
        for i in range(len(apart)):
            together[i] = math.sqrt(together[i])


@helper
def _totals(
    points: Points, seconds: Floats, one: Ints, other: Ints, rule: int, scale: float, found: Floats
) -> None:
    firsts, periods = points.rows, points.periods
    last = len(found) - 1
    # Four pairs at a time, because each addition must wait for the one before it.
    for p in range(0, len(found), 4):
        poll(points.stop)
        q, r, s = min(p + 1, last), min(p + 2, last), min(p + 3, last)
        a0, a1, a2, a3 = firsts[one[p]], firsts[one[q]], firsts[one[r]], firsts[one[s]]
        b0, b1, b2, b3 = seconds[other[p]], seconds[other[q]], seconds[other[r]], seconds[other[s]]
        t0 = t1 = t2 = t3 = 0.0
        if rule == _SQUARES and not len(periods) and scale == 1:
            for at in range(len(a0)):
                t0 += (a0[at] - b0[at]) * (a0[at] - b0[at])
                t1 += (a1[at] - b1[at]) * (a1[at] - b1[at])
                t2 += (a2[at] - b2[at]) * (a2[at] - b2[at])
                t3 += (a3[at] - b3[at]) * (a3[at] - b3[at])
        else:
            for at in range(len(a0)):
                period = periods[at] if len(periods) else math.inf
                t0 = _added(t0, a0[at], b0[at], rule, period, scale)
                t1 = _added(t1, a1[at], b1[at], rule, period, scale)
                t2 = _added(t2, a2[at], b2[at], rule, period, scale)
                t3 = _added(t3, a3[at], b3[at], rule, period, scale)
        found[p], found[q], found[r], found[s] = t0, t1, t2, t3


@inline
def _added(total: float, a: float, b: float, rule: int, period: float, scale: float) -> float:
    gap = abs(a + b if rule == _SQUARES_OF_SUMS else a - b)
    if period < math.inf:
        gap = min(gap, abs(gap - period), 2 * period - gap)
    if rule == _GREATEST:
        return max(total, gap)
    return total + (gap if rule == _SIZES else (gap * scale) * (gap * scale))
