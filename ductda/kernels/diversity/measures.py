"""The measures of diversity. Each is a sum over some pairs of a set, found from its distances."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from ductda.kernels.job import Flags, Floats, Ints

Pairs = tuple[Ints, Ints]

_LONGEST_EXACT_TOUR = 14
_LARGEST_EXACT_SPLIT = 18


@dataclass(frozen=True)
class Measure:
    meaning: str
    pairs: Callable[[Floats], Pairs]
    by_matching: bool
    """Whether its greedy algorithm is the matching, which needs delegates, or farthest-first."""
    exact_up_to: float = np.inf
    """In a larger set the pairs are only a good guess, and their sum is an upper bound."""

    def value(self, distances: Floats) -> float:
        return float(distances[self.pairs(distances)].sum())


def _closest(distances: Floats) -> Pairs:
    one, other = _every_pair(distances)
    least = np.argmin(distances[one, other], keepdims=True)
    return one[least], other[least]


def _every_pair(distances: Floats) -> Pairs:
    one, other = np.triu_indices(len(distances), 1)
    return one, other


def _star(distances: Floats) -> Pairs:
    centre = distances.sum(axis=1).argmin()
    rest = np.delete(np.arange(len(distances)), centre)
    return np.full_like(rest, centre), rest


def _split(distances: Floats) -> Pairs:
    count = len(distances)
    if count <= _LARGEST_EXACT_SPLIT:
        halves = _halves(count)
        side = halves[((halves @ distances) * ~halves).sum(axis=1).argmin()]
    else:
        side = _good_half(distances)
    one, other = np.nonzero(np.outer(side, ~side))
    return one, other


@cache
def _halves(count: int) -> Flags:
    members = np.array(list(combinations(range(count), count // 2)))
    halves = np.zeros((len(members), count), np.bool_)
    np.put_along_axis(halves, members, True, axis=1)
    return halves


def _good_half(distances: Floats) -> Flags:
    """Every other point at first; then each in turn changes sides with its best partner."""
    side = np.arange(len(distances)) % 2 == 1
    gains = distances @ np.where(side, -1.0, 1.0)
    least_gain, improved = 1e-9 * distances.max(), True
    while improved:
        improved = False
        for point in np.flatnonzero(side):
            partners = np.where(side, -np.inf, gains[point] - gains - 2 * distances[point])
            partner = partners.argmax()
            if partners[partner] > least_gain:
                side[point], side[partner], improved = False, True, True
                gains += 2 * (distances[point] - distances[partner])
    return np.asarray(side)


def _tree(distances: Floats) -> Pairs:
    """Prim's algorithm."""
    count = len(distances)
    nearest, parent = np.full(count, np.inf), np.zeros(count, np.int64)
    outside, point = np.ones(count, np.bool_), 0
    for _ in range(count - 1):
        outside[point], nearest[point] = False, np.inf
        closer = outside & (distances[point] < nearest)
        nearest[closer], parent[closer] = distances[point, closer], point
        point = int(nearest.argmin())
    return parent[1:], np.arange(1, count)


def _tour(distances: Floats) -> Pairs:
    tour = (_shortest_tour if len(distances) <= _LONGEST_EXACT_TOUR else _good_tour)(distances)
    return tour, np.roll(tour, 1)


def _shortest_tour(distances: Floats) -> Ints:
    """Held and Karp: the shortest path from the last point through each subset, by its end."""
    rest = len(distances) - 1
    bits, subsets = 1 << np.arange(rest), np.arange(1 << rest)
    lengths = np.full((1 << rest, rest), np.inf)
    lengths[bits, np.arange(rest)] = distances[rest, :rest]
    for size in range(2, rest + 1):
        layer = subsets[np.bitwise_count(subsets) == size]
        # An end outside the subset leads to a larger subset, whose lengths are still infinite.
        lengths[layer] = (lengths[layer[:, None] ^ bits] + distances[:rest, :rest]).min(axis=2)
    tour, subset = [rest], (1 << rest) - 1
    while subset:
        tour.append(int((lengths[subset] + distances[tour[-1], :rest]).argmin()))
        subset ^= 1 << tour[-1]
    return np.array(tour)


def _good_tour(distances: Floats) -> Ints:
    """To the nearest neighbour at first; then stretches are reversed while that shortens it."""
    tour, visited = np.zeros(len(distances) + 1, np.int64), np.zeros(len(distances))
    for step in range(1, len(distances)):
        visited[tour[step - 1]] = np.inf
        tour[step] = (distances[tour[step - 1]] + visited).argmin()
    least_gain, improved = 1e-9 * distances.max(), True
    while improved:
        improved = False
        for start in range(1, len(tour) - 2):
            a, b, c, d = tour[start - 1], tour[start], tour[start + 1 : -1], tour[start + 2 :]
            gains = distances[a, b] + distances[c, d] - distances[a, c] - distances[b, d]
            if gains.max() > least_gain:
                end = start + 2 + gains.argmax()
                tour[start:end], improved = tour[start:end][::-1], True
    return tour[:-1]


MEASURES = {
    "edge": Measure("the smallest distance", _closest, by_matching=False),
    "clique": Measure("the sum of all distances", _every_pair, by_matching=True),
    "star": Measure("the smallest star", _star, by_matching=True),
    "bipartition": Measure("the smallest even cut", _split, True, _LARGEST_EXACT_SPLIT),
    "tree": Measure("the minimum spanning tree", _tree, by_matching=False),
    "cycle": Measure("the shortest round trip", _tour, False, _LONGEST_EXACT_TOUR),
}
