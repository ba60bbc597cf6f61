"""Distances between long vectors, with the very bits of `sql/expressions/distance.sql`.

A sum in column order is sequential, and in SQL it costs a copy of both vectors for each pair.
"""

import math

import numpy as np

from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_SQUARES, _SQUARES_OF_SUMS, _SIZES, _GREATEST = range(4)
_TASK_TERMS = 1 << 24
_RESCALE = 2.0**600


def measure_pairs(
    job: Job,
    firsts: Floats,
    seconds: Floats,
    pairs: Ints,
    *,
    metric: str,
    periods: tuple[float, ...],
    extreme: bool,
) -> tuple[Floats, Floats]:
    """`apart` and `together`, as the expression `distance_from_sums` reads them.

    `pairs` has two rows: places in `firsts`, and places in `seconds`.
    """
    firsts, seconds = (np.require(rows, requirements=["C", "W"]) for rows in (firsts, seconds))
    wraps = np.array(periods, np.float64)

    def totals(rule: int, ends: Ints = pairs, scale: float = 1.0) -> Floats:
        one, other = (np.array(places, np.int64) for places in ends)
        found = np.empty(len(one))
        step = _TASK_TERMS // firsts.shape[1] + 1

        def fill(start: int) -> None:
            task = slice(start, start + step)
            shape = (rule, wraps, scale)
            _totals(firsts, seconds, one[task], other[task], *shape, found[task], job.stop)

        job.map(fill, range(0, len(found), step))
        return found

    unused = np.zeros(pairs.shape[1])
    if metric in ("manhattan", "chebyshev"):
        return totals(_SIZES if metric == "manhattan" else _GREATEST), unused
    squares = totals(_SQUARES)
    if metric == "cosine":
        return np.minimum(squares / 2, 2.0), unused
    lengths = np.sqrt(squares)
    if extreme:
        for lost, scale in ((squares < 1e-280, _RESCALE), (squares > 1e308, 1 / _RESCALE)):
            with np.errstate(over="ignore"):
                lengths[lost] = np.sqrt(totals(_SQUARES, pairs[:, lost], scale)) / scale
    return lengths, np.sqrt(totals(_SQUARES_OF_SUMS)) if metric == "angular" else unused


@kernel
def _totals(
    firsts: Floats,
    seconds: Floats,
    one: Ints,
    other: Ints,
    rule: int,
    periods: Floats,
    scale: float,
    found: Floats,
    stop: Flags,
) -> None:
    last = len(found) - 1
    # Four pairs at a time, because each addition must wait for the one before it.
    for p in range(0, len(found), 4):
        poll(stop)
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
