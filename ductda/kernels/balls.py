"""The smallest enclosing balls of many simplices at once, from the lengths of their edges.

For weights w >= 0 that sum to 1, the sum of w_i w_j d_ij^2 over the edges is at most the squared
radius, and the best weights reach it. They are the barycentric coordinates of the circumcentre if
that lies inside the simplex; if not, the ball is that of a facet. So a flat simplex, whose
circumcentre is all rounding error, can never give too large a ball. Only arithmetic that rounds
alike on every machine is used.
"""

from collections.abc import Mapping

import numpy as np

from ductda.kernels.job import Floats

PRECISION = 1e-13
"""Diameters that differ by a smaller share than this count as equal."""
# Rounding off the last few bits gives simplices on one sphere the same value, and keeps 10 at 10.
KEPT_BITS = 47


def diameters(dim: int, lengths: Mapping[tuple[int, int], Floats], of_facets: Floats) -> Floats:
    """Given the length of each edge i < j, and the greatest diameter of a facet's ball."""
    with np.errstate(all="ignore"):
        squares = {pair: np.square(length / of_facets) for pair, length in lengths.items()}
        weights = _circumcentre(dim, squares)
        radius_squared = sum(weights[i] * weights[j] * square for (i, j), square in squares.items())
        growth = 2 * np.sqrt(radius_squared)
        grows = np.all(np.greater(weights, 0), axis=0) & (growth > 1 + PRECISION)
        fraction, exponent = np.frexp(growth * of_facets)
        rounded = np.ldexp(np.rint(np.ldexp(fraction, KEPT_BITS)), exponent - KEPT_BITS)
        return np.where(grows, np.maximum(rounded, of_facets), of_facets)


def _circumcentre(dim: int, squares: Mapping[tuple[int, int], Floats]) -> list[Floats]:
    """Barycentric coordinates, by elimination in the Gram matrix of the edges at vertex 0."""
    others = range(1, dim + 1)
    gram = {
        (i, j): (squares[0, i] + squares[0, j] - squares.get((i, j), 0)) / 2
        for i in others
        for j in others[i - 1 :]
    }
    weights = {i: squares[0, i] / 2 for i in others}
    for pivot in others:
        for i in others[pivot:]:
            factor = gram[pivot, i] / gram[pivot, pivot]
            weights[i] -= factor * weights[pivot]
            for j in others[i - 1 :]:
                gram[i, j] -= factor * gram[pivot, j]
    for i in reversed(others):
        weights[i] = (weights[i] - sum(gram[i, j] * weights[j] for j in others[i:])) / gram[i, i]
    return [1 - np.sum(list(weights.values()), axis=0), *weights.values()]
