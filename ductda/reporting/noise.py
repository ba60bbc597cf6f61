"""Which loops and voids last too long to be gaps between random points.

The measure is death / birth, which does not depend on the unit or on the density. Noise reaches
its highest ratios in a plane for loops, and in space for voids, whose ratios are the square roots.
"""

import math
from dataclasses import dataclass

import numpy as np

from ductda.engine.base import Engine, Query

# Fitted to the highest ratio in 99 of 100 clouds of uniform points in a square.
_PLANE_BASE, _PLANE_GROWTH = 1.7, 0.25
# The law of Bobrowski and Skraba is fitted to the cloud's own bars, so it needs many.
_LEAST_FOR_LAW = 100
_FALSE_ALARMS = 0.05
# Four tight clusters at the corners of a square are no loop, and reach the square root of 2.
_LEAST_RATIO = 1.5


@dataclass(frozen=True)
class Limit:
    ratio: float
    """A bar stands out if death / birth is greater."""
    bars: int
    counted: int | None
    """The bars behind the limit for a plane; None if the cloud's own law gave a lower one."""


def noise_limits(engine: Engine, barcode: Query, radius: float) -> dict[int, Limit]:
    """For each dimension from 1 that has bars. `radius` is the landmarks' covering radius, or 0."""
    query = engine.sql(
        "report/1_bar_statistics", barcode=barcode, resolution=2 * radius, infinity=math.inf
    )
    rows = sorted(engine.rows(query), key=lambda row: row["dim"])
    return {row["dim"]: _limit(**row, is_thinned=radius > 0) for row in rows}


def _limit(
    dim: int, bars: int, resolved: int, cut_off: int, mean_log: float | None, is_thinned: bool
) -> Limit:
    # Landmarks are at least their covering radius apart, so a gap between them that fills within
    # twice that radius has a ratio of at most 2. Only the other bars are chances for a false alarm.
    flat = _PLANE_BASE + _PLANE_GROWTH * math.log(max(resolved, 1))
    flat = own = max(flat, 2.0 * is_thinned) ** (1 / dim)
    if bars >= _LEAST_FOR_LAW and not cut_off and mean_log is not None:
        # For noise, log(death / birth) is exponential; the chance is shared among all the bars.
        log_ratio = math.exp(mean_log + np.euler_gamma) * math.log(bars / _FALSE_ALARMS)
        own = max(math.exp(min(log_ratio, math.log(flat) + 1)), _LEAST_RATIO ** (1 / dim))
    # Two decimals, so that the page states the very number that decides.
    return Limit(round(min(flat, own), 2), bars, None if own < flat else resolved)
