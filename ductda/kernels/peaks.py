"""Clusters as the peaks of density that stand out, found in a graph of nearest neighbours.

A point's level is the logarithm of the distance to its k-th neighbour. Points enter in the order
of their levels and join the components of their neighbours, as in ToMATo (Chazal and others). A
component becomes a cluster once its points are on average much denser than those now entering.
Two clusters never merge; any other component joins the first one that it meets.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.forest import find_root
from ductda.kernels.jit import inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

STRAY = -1
# A point's thinness is the logarithm of its cluster's typical density over its own.
_LEAST_STRAY, _ALWAYS_STRAY = 2.5, 8.0
# Two steps in the graph reach twice as many points as one on a curve, and thrice on a surface.
_CURVE_GROWTH, _SURFACE_GROWTH = 2.2, 3.0
_LEAST_DIMENSION, _MOST_DIMENSION = 1.0, 30.0


class _Forest(NamedTuple):
    """The components. All but `parent` hold for roots only."""

    parent: Ints
    sums: Floats  # [root] -> points, rows, and the sums of level, 1 / dimension and growth
    typical: Floats  # [root] -> the mean level when it became a cluster; NaN if it is none
    min_size: int
    contrast: float  # how much denser than the entering points a cluster is


def find_peaks(
    job: Job, neighbours: Ints, logs: NDArray[np.float32], copies: Ints, min_size: int | None
) -> Ints:
    """A label for each point: the number of some point of its cluster, or STRAY.

    `neighbours` has each point's nearest others in order, then negative numbers, and `logs` the
    logarithms of the distances to them. Each point stands for `copies` rows.
    """
    count, most = neighbours.shape
    k = min(max(round(0.5 * math.sqrt(count)), 2), most, max((min_size or most + 1) - 1, 2))
    min_size = min_size or min(k + 1, count)
    if count <= most and np.median(copies) > most:  # A few values, each repeated many times.
        return np.where(copies >= min_size, np.arange(count), STRAY)
    # Distances of 0, and missing ones, count as the least and the greatest of the others.
    if not (finite := np.isfinite(logs)).all():
        known = logs[finite] if finite.any() else np.zeros(1, np.float32)
        logs = logs.clip(known.min(), known.max())
    level, inverse_dimension = _levels(neighbours[:, :k], logs[:, :k], copies)
    growth = job.empty(count, np.float64)
    _measure_growth(neighbours, k, job.full(count, -1), growth, job.stop)
    forest = _Forest(
        job.full(count, -1),
        np.stack([np.ones(count), copies, level, inverse_dimension, growth], axis=1),
        np.full(count, np.nan),
        min_size,
        _chance_contrast(count, k),
    )
    order = np.argsort(level, kind="stable").astype(np.int32)
    entry = job.empty(count)
    entry[order] = np.arange(count)
    lists = job.full(count + 2, 0, np.int64), job.empty(count * k)
    _sweep(forest, neighbours, k, level, order, entry, *lists, job.stop)
    # Where k is small, the further neighbours bridge the gaps that chance leaves.
    ones, places = np.nonzero(neighbours[:, k:] >= 0)
    others = neighbours[ones, k + places].astype(np.int64)
    heights = np.maximum(logs[ones, k + places], np.maximum(level[ones], level[others]))
    by_height = np.argsort(heights, kind="stable")
    root = job.empty(count)
    _bridge(forest, ones[by_height], others[by_height], heights[by_height], root, job.stop)

    points, _, levels, *_ = forest.sums.T
    typical = np.where(np.isnan(forest.typical), levels / points, forest.typical)
    stray = _are_strays(neighbours[:, :k], level, level - typical[root], inverse_dimension)
    stray |= np.bincount(root, copies * ~stray, count)[root] < min_size
    piled_up = stray & (copies >= max(min_size, 2) * np.quantile(copies, 0.5, method="lower"))
    return np.where(piled_up, count + np.arange(count), np.where(stray, STRAY, root))


def _chance_contrast(count: int, k: int) -> float:
    """More than chance gives among so many evenly spread points. A curve is the worst case."""
    return max(2.8, 1.7 + 0.18 * math.log(count)) / math.sqrt(k)


def _levels(neighbours: Ints, logs: NDArray[np.float32], copies: Ints) -> tuple[Floats, Floats]:
    """Each point's level, and an estimate of 1 / dimension around it (Levina and Bickel)."""
    every, k = np.arange(len(logs)), logs.shape[1]
    last = np.maximum((neighbours >= 0).sum(axis=1), 1) - 1
    level, half = logs[every, last].astype(float), k // 2
    inverse = (level - logs[every, np.minimum(half - 1, last)]) / np.sum(1 / np.arange(half, k))
    if copies.max() > 1:
        # Rounded values repeat where they are dense. One value that piles up is no such sign.
        around = np.where(neighbours >= 0, copies[neighbours], 1)
        usual = (around.sum(axis=1) + copies - np.maximum(around.max(axis=1), copies)) / k
        level -= np.log(usual) / _dimension(inverse)
    return level, inverse


def _dimension(inverses: Floats) -> float:
    mean = float(np.minimum(inverses, 3).mean())
    return 1 / min(max(mean, 1 / _MOST_DIMENSION), 1 / _LEAST_DIMENSION)


def _are_strays(neighbours: Ints, level: Floats, excess: Floats, inverses: Floats) -> Flags:
    """`excess` is each point's level over the typical one of its cluster."""
    stray = np.zeros(len(level), bool)
    far = np.flatnonzero(excess > math.log(2))
    if not len(far):
        return stray
    dimension = _dimension(inverses[far])
    thinness, own = excess[far] * dimension, level[far]
    cut = _background_from(thinness)
    is_stray = thinness > cut
    if cut < _ALWAYS_STRAY:
        # The background has one level everywhere, also beside a cluster that is itself thin.
        is_stray |= (own > np.median(own[is_stray]) - 0.7 / dimension) & (thinness > 1.5)
    # A lone point beside a cluster needs a much larger radius than its own neighbours do.
    around = np.where(neighbours[far] >= 0, level[neighbours[far]], -np.inf)
    apart = own - np.quantile(around, 1 / 3, axis=1, method="lower")
    stray[far] = is_stray | (apart > math.log(2.7 if cut < _ALWAYS_STRAY else 3.5))
    return stray


def _background_from(thinness: Floats) -> float:
    """The thinness at which the points stop falling off as the fringe of a bell does.

    Each unit of thinness holds 1 / e as many of a fringe's points as the unit before.
    """
    starts = np.arange(max(_LEAST_STRAY - 1, thinness.min()), _ALWAYS_STRAY - 1, 0.25)
    ends = np.searchsorted(np.sort(thinness), starts[:, None] + [0, 1, 2, np.inf])
    first, second, rest = np.diff(ends).T
    has_bump = (second > first) & (second - first / math.e > 2.5 * np.sqrt(first + second))
    further = second + rest
    is_flat = (further > 3 * first) & (further - first / math.e > 2.8 * np.sqrt(first + further))
    return float((starts + 1)[has_bump | is_flat].min(initial=_ALWAYS_STRAY))


@kernel
def _measure_growth(neighbours: Ints, k: int, seen_from: Ints, growth: Floats, stop: Flags) -> None:
    """For each point, the points within two steps of it in the graph, over those within one."""
    for point in range(len(growth)):
        poll(stop)
        reached = 0
        for near in neighbours[point, :k]:
            for other in neighbours[max(near, 0), : k if near >= 0 else 0]:
                if other >= 0:
                    reached += seen_from[other] != point
                    seen_from[other] = point
        growth[point] = reached / (k + 1)


@kernel
def _sweep(
    forest: _Forest,
    neighbours: Ints,
    k: int,
    level: Floats,
    order: Ints,
    entry: Ints,
    starts: Ints,
    earlier: Ints,
    stop: Flags,
) -> None:
    """`starts` and `earlier` get, for each point, the earlier ones that have it as a neighbour."""
    for point in range(len(order)):
        for other in neighbours[point, :k]:
            if other >= 0 and entry[other] > entry[point]:
                starts[other + 2] += 1
    for point in range(len(order)):
        starts[point + 2] += starts[point + 1]
    for point in range(len(order)):
        for other in neighbours[point, :k]:
            if other >= 0 and entry[other] > entry[point]:
                earlier[starts[other + 1]] = point
                starts[other + 1] += 1
    for point in order:
        poll(stop)
        for other in neighbours[point, :k]:
            if other >= 0 and entry[other] < entry[point]:
                _meet(forest, point, other, level[point])
        for other in earlier[starts[point] : starts[point + 1]]:
            _meet(forest, point, other, level[point])


@kernel
def _bridge(
    forest: _Forest, ones: Ints, others: Ints, heights: Floats, roots: Ints, stop: Flags
) -> None:
    """Adds these edges, and then fills in the root of every point."""
    for edge in range(len(ones)):
        poll(stop)
        _meet(forest, ones[edge], others[edge], heights[edge])
    for point in range(len(forest.parent)):
        roots[point] = find_root(forest.parent, point)


@inline
def _meet(forest: _Forest, one: int, other: int, level: float) -> None:
    a, b = find_root(forest.parent, one), find_root(forest.parent, other)
    if a == b:
        return
    first, second = _is_cluster(forest, a, level), _is_cluster(forest, b, level)
    if first and second:
        return
    if second or (not first and forest.sums[b, 0] > forest.sums[a, 0]):
        a, b = b, a
    forest.parent[b] = a
    for column in range(forest.sums.shape[1]):
        forest.sums[a, column] += forest.sums[b, column]


@inline
def _is_cluster(forest: _Forest, root: int, level: float) -> bool:
    if math.isnan(forest.typical[root]):
        points, rows = forest.sums[root, 0], forest.sums[root, 1]
        mean = forest.sums[root, 2] / points
        inverse = min(max(forest.sums[root, 3] / points, 1 / _MOST_DIMENSION), 1 / _LEAST_DIMENSION)
        growth = forest.sums[root, 4] / points
        like_curve = (_SURFACE_GROWTH - growth) / (_SURFACE_GROWTH - _CURVE_GROWTH)
        # Noise in many columns makes a curve's dimension seem high, and its gaps deep.
        inverse = max(inverse, 0.75 * min(max(like_curve, 0.0), 1.0) ** 2)
        if rows < forest.min_size or points < 3 or level - mean <= forest.contrast * inverse:
            return False
        forest.typical[root] = mean
    return True
