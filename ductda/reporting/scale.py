"""The one distance at which a report builds the complex, the graph and its colouring."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Relation
from ductda.geometry.space import ROUNDING
from ductda.tools.profile.scale import MOST_ROUNDING, roundest

# Clusters are this many times as far apart as their own points, and have so many points on average.
_CLUSTER_GAP, _CLUSTER_SIZE = 4, 4


@dataclass(frozen=True)
class Scale:
    distance: float
    reason: Literal["given", "neighbours", "clusters", "landmarks", "holes", "one place"]
    neighbours: int = 0


def choose_scale(
    engine: Engine, count: int, edges: Relation, bars: Relation, standing: pa.Table, radius: float
) -> Scale:
    """From the edges of all pairs, all bars, those that stand out, and any covering radius."""
    # Random points need about log n neighbours each to hang together.
    neighbours = max(1, min(math.ceil(3 * math.log(count)), count // 4))
    query = engine.sql("report/3_spacing", edges=edges, vertex_count=count, neighbours=neighbours)
    reaches = engine.fetch(query)["reach"].to_numpy()
    usual = float(np.quantile(reaches, 0.5, method="higher")) if len(reaches) else 0.0
    apart = _within_clusters(engine, bars, count, usual)
    # Below twice their covering radius, landmarks would not join up as the points do.
    low = max(apart or usual, 2 * radius)
    if not low:
        return Scale(0.0, "one place")
    births, deaths = (standing[end].to_numpy() * ROUNDING for end in ("birth", "death"))
    tried = np.array([low * ROUNDING, *np.sort(births[births > 2 * radius])])
    alive = np.searchsorted(np.sort(births), tried, "right")
    alive -= np.searchsorted(np.sort(deaths), tried, "right")
    best = int(alive.argmax())
    start = float(tried[best])
    end = float(deaths[deaths > start].min(initial=math.inf)) / ROUNDING**2
    distance = roundest(start, min(end, start * MOST_ROUNDING))
    if best or low == 2 * radius:
        return Scale(distance, "holes" if best else "landmarks")
    return Scale(distance, "clusters" if apart else "neighbours", neighbours)


def _within_clusters(engine: Engine, bars: Relation, count: int, usual: float) -> float | None:
    """A distance that keeps small, far-apart clusters separate, if `usual` would join them."""
    longest = engine.sql("homology/7_longest", bars=bars, dim=0, count=count // _CLUSTER_SIZE + 1)
    merges = np.sort(engine.fetch(longest)["death"].to_numpy())
    merges = merges[merges <= usual * MOST_ROUNDING]
    gaps = np.flatnonzero(merges[1:] / _CLUSTER_GAP >= merges[:-1])
    return 2 * float(merges[gaps[-1]]) if len(gaps) else None
