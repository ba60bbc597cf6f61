"""Diversity by exhaustive search, straight from the definitions."""

from collections import Counter
from itertools import combinations, permutations, product

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

RATIOS = {"edge": 2, "clique": 2, "star": 2, "bipartition": 3, "tree": 4, "cycle": 3}


def value(measure, distances, chosen):
    d, k = distances[np.ix_(chosen, chosen)], len(chosen)
    if measure == "edge":
        return min(d[pair] for pair in combinations(range(k), 2))
    if measure == "clique":
        return d.sum() / 2
    if measure == "star":
        return d.sum(axis=1).min()
    if measure == "bipartition":
        halves = map(list, combinations(range(k), k // 2))
        return min(d[half].sum() - d[np.ix_(half, half)].sum() for half in halves)
    if measure == "tree":  # SciPy takes a zero for no edge.
        return minimum_spanning_tree(d + 1).sum() - (k - 1)
    tours = np.array([(0, *rest, 0) for rest in permutations(range(1, k))])
    return d[tours[:, :-1], tours[:, 1:]].sum(axis=1).min()


def best(measure, distances, k, is_allowed=lambda _: True):
    """None if no set is allowed."""
    sets = filter(is_allowed, map(list, combinations(range(len(distances)), k)))
    return max((value(measure, distances, chosen) for chosen in sets), default=None)


def distinct(distances, chosen):
    return len({int(np.argmax(distances[row] < 1e-9)) for row in chosen})


def best_without_needless_copies(measure, distances, k, is_allowed):
    """The most distinct points of an allowed set, and the best value with that many; or None."""
    sets = filter(is_allowed, map(list, combinations(range(len(distances)), k)))
    return max(((distinct(distances, s), value(measure, distances, s)) for s in sets), default=None)


def meets_quotas(categories, quotas, chosen):
    return any(
        all(count <= quotas[name] for name, count in Counter(seats).items())
        for seats in product(*(categories[point] for point in chosen))
    )


def farthest_first(distances, count, first=(0,)):
    order = list(first)
    while len(order) < count:
        nearest = distances[order].min(axis=0)
        nearest[order] = -1
        order.append(int(nearest.argmax()))
    return order


def distances_of(points, metric="euclidean", period=None):
    if metric == "haversine":
        latitude, longitude = np.radians(points).T
        across = np.outer(np.cos(latitude), np.cos(latitude))
        along, around = (np.sin(np.subtract.outer(x, x) / 2) ** 2 for x in (latitude, longitude))
        return 2 * 6371.0088 * np.arcsin(np.sqrt(np.minimum(along + across * around, 1)))
    if metric in ("cosine", "angular"):
        units = points / np.linalg.norm(points, axis=1, keepdims=True)
        cosines = np.clip(units @ units.T, -1, 1)
        np.fill_diagonal(cosines, 1)
        return 1 - cosines if metric == "cosine" else np.arccos(cosines)
    gaps = np.abs(points[:, None] - points)
    if period:
        gaps = np.minimum(gaps % period, period - gaps % period)
    return np.linalg.norm(gaps, {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}[metric], 2)
