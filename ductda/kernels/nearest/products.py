"""Where a tree prunes too little, matrix products rule points out, and the rest are measured.

In single precision, with m coordinates, |a|² + |b|² - 2 a·b is within (m + 8) 2^-22 (|a|² + |b|²)
of the squared distance. Each block is centred on one of its points and holds neighbouring leaves,
so this margin is small also in a tight cluster far from 0.
"""

import numpy as np
from numpy.typing import NDArray

from ductda.kernels.jit import kernel
from ductda.kernels.job import Floats, Ints, Job, Stopped
from ductda.kernels.nearest.measure import (
    Best,
    Rule,
    distance_from,
    greatest_total,
    offer,
    total_between,
)
from ductda.kernels.nearest.tree import Tree

_BLOCK = 1024
_RUN = 64
_UNDERFLOW = 2.0**-100
Singles = NDArray[np.float32]


def search_products(
    job: Job,
    tree: Tree,
    rule: Rule,
    places: Ints,
    home: int,
    queries: Floats,
    chosen: Ints,
    best: Best,
) -> None:
    """Searches the points at `places` for the `chosen` queries, which lie near place `home`."""
    asking = queries[chosen]
    kept = 1 - (queries.shape[1] + 8) * 2.0**-22
    starts = np.arange(0, len(places), _BLOCK)
    # Near blocks come first, so that few points of the later ones pass.
    for start in starts[np.argsort(abs(starts + _BLOCK // 2 - places.searchsorted(home)))]:
        if job.stop[0]:
            raise Stopped
        block = places[start : start + _BLOCK]
        centre = tree.points[block[len(block) // 2]]
        ours, theirs = asking - centre, tree.points[block] - centre
        largest = max(ours.max(), -ours.min(), theirs.max(), -theirs.min(), 1e-150)
        scale = 2.0 ** -np.ceil(np.log2(largest))
        a, b = (np.multiply(x, scale, out=np.empty(x.shape, np.float32)) for x in (ours, theirs))
        squares = [kept * np.einsum("ij,ij->i", x, x, dtype=np.float64) for x in (a, b)]
        halves = (squares[1] / 2).astype(np.float32)
        _sift(tree, rule, block, queries, chosen, best, a @ b.T, squares[0], halves, scale * scale)


@kernel
def _sift(
    tree: Tree,
    rule: Rule,
    block: Ints,
    queries: Floats,
    chosen: Ints,
    best: Best,
    products: Singles,
    squares: Floats,
    halves: Singles,
    scale: float,
) -> None:
    for row in range(len(chosen)):
        q = chosen[row]
        query, numbers, distances = queries[q], best.numbers[q], best.distances[q]
        for start in range(0, len(block), _RUN):
            limit = greatest_total(distances[-1], rule) * scale * (1 + 1e-6) + _UNDERFLOW
            least = np.float32((squares[row] - limit) / 2)
            run, lengths = products[row, start : start + _RUN], halves[start : start + _RUN]
            passed = 0
            for at in range(len(run)):  # A loop with no branch, which the compiler vectorises.
                passed |= run[at] - lengths[at] >= least
            for at in range(len(run) if passed else 0):
                place = block[start + at]
                if run[at] - lengths[at] >= least and tree.numbers[place] != best.excluded[q]:
                    total = total_between(query, tree.points[place], rule)
                    distance = distance_from(total, query, tree.points[place], rule)
                    offer(numbers, distances, tree.numbers[place], distance)
