"""The value of each simplex: the diameter of the smallest ball that holds it.

This follows `ductda.kernels.balls`. A simplex takes its largest facet's value unless its own
circumcentre lies inside it and gives a ball that is larger by more than rounding.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ductda.kernels.balls import KEPT_BITS, PRECISION
from ductda.kernels.delaunay import Triangulation
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_DROPPED_BITS = 53 - KEPT_BITS
_CELLS_PER_TASK = 100_000


class Filtration(NamedTuple):
    """What lies outside the hull has an infinite value.

    A facet has a link from each side, and the lesser one is its name.
    """

    cells: Ints
    of_cell: Floats
    of_facet: Floats  # by link
    stop: Flags


def filtration_of(job: Job, mesh: Triangulation) -> Filtration:
    count = len(mesh.cells)
    values = job.empty(count, np.float64), job.empty(4 * count, np.float64)
    filtration = Filtration(mesh.cells, *values, job.stop)
    measure = _measure_triangles if mesh.points.shape[1] == 2 else _measure_tetrahedra
    spans = pairwise([*range(0, count, _CELLS_PER_TASK), count])
    job.map(lambda span: measure(mesh.points, filtration, *span), spans)
    return filtration


@inline
def length(points: Floats, a: int, b: int) -> float:
    if max(a, b) >= len(points):
        return math.inf
    p, q = points[np.uint32(a)], points[np.uint32(b)]
    x, y, z = p[0] - q[0], p[1] - q[1], p[2] - q[2] if len(p) == 3 else 0.0
    square = x * x + y * y + z * z
    return math.sqrt(square) if 1e-280 < square < 1e280 else _extreme_length(x, y, z)


@helper
def _extreme_length(x: float, y: float, z: float) -> float:
    """A power of two keeps the squares in range, and changes no digit."""
    scale = 2.0**-600 if abs(x) + abs(y) + abs(z) > 1 else 2.0**600
    x, y, z = x * scale, y * scale, z * scale
    return math.sqrt(x * x + y * y + z * z) / scale


@inline
def _grown(of_facets: float, growth: float) -> float:
    bits = np.float64(of_facets * growth).view(np.int64) + (1 << _DROPPED_BITS - 1)
    rounded = np.int64(bits >> _DROPPED_BITS << _DROPPED_BITS).view(np.float64)
    return max(float(rounded), of_facets) if growth > 1 + PRECISION else of_facets


@inline
def _triangle(a: float, b: float, c: float) -> float:
    """By the law of sines. The sides are sorted, so both cells of a facet get the same bits."""
    longest, middle = max(a, b, c), max(min(a, b), min(max(a, b), c))
    # A needle's ball is its longest side's either way, and its squares must not underflow.
    b, c = middle / longest, max(min(a, b, c) / longest, 1e-9)
    hypotenuse, adjacent = 2 * b * c, max(c * c - (1 - b) * (1 + b), 0.0)
    return _grown(longest, hypotenuse / math.sqrt(hypotenuse**2 - adjacent**2))


@kernel
def _measure_triangles(points: Floats, filtration: Filtration, begin: int, end: int) -> None:
    cells, of_cell, of_facet, stop = filtration
    poll(stop)
    for cell in range(begin, end):
        a, b, c = cells[cell, 0], cells[cell, 1], cells[cell, 2]
        bc, ac, ab = length(points, b, c), length(points, a, c), length(points, a, b)
        facets = of_facet[4 * cell : 4 * cell + 4]
        facets[0], facets[1], facets[2], facets[3] = bc, ac, ab, math.inf
        of_cell[cell] = _triangle(bc, ac, ab)


@kernel
def _measure_tetrahedra(points: Floats, filtration: Filtration, begin: int, end: int) -> None:
    cells, of_cell, of_facet, stop = filtration
    poll(stop)
    for cell in range(begin, end):
        a, b, c, d = cells[cell, 0], cells[cell, 1], cells[cell, 2], cells[cell, 3]
        ab, ac, ad = length(points, a, b), length(points, a, c), length(points, a, d)
        bc, bd, cd = length(points, b, c), length(points, b, d), length(points, c, d)
        facets = of_facet[4 * cell : 4 * cell + 4]
        facets[0], facets[1] = _triangle(bc, bd, cd), _triangle(ac, ad, cd)
        facets[2], facets[3] = _triangle(ab, ad, bd), _triangle(ab, ac, bc)
        unit = max(facets[0], facets[1], facets[2], facets[3])
        growth = _growth(ab / unit, ac / unit, ad / unit, bc / unit, bd / unit, cd / unit)
        of_cell[cell] = _grown(unit, growth)


@inline
def _growth(ab: float, ac: float, ad: float, bc: float, bd: float, cd: float) -> float:
    """A tetrahedron's circumdiameter if the centre is inside it, or else 1.

    Elimination in the Gram matrix gives the centre's weights. Their errors count only to second
    order, and only downwards, so a sliver is as accurate as any other.
    """
    ab, ac, ad, bc, bd, cd = ab * ab, ac * ac, ad * ad, bc * bc, bd * bd, cd * cd
    g12, g13, g23 = (ab + ac - bc) / 2, (ab + ad - bd) / 2, (ac + ad - cd) / 2
    f2, f3 = g12 / ab, g13 / ab
    g22, g23, g33 = ac - f2 * g12, g23 - f2 * g13, ad - f3 * g13
    r2, r3, f = (ac - g12) / 2, (ad - g13) / 2, g23 / g22
    d = (r3 - f * r2) / (g33 - f * g23)
    c = r2 / g22 - f * d
    b = 0.5 - f2 * c - f3 * d
    a = 1 - b - c - d
    square = a * (b * ab + c * ac + d * ad) + b * (c * bc + d * bd) + c * d * cd
    return 2 * math.sqrt(square) if (a > 0) & (b > 0) & (c > 0) & (d > 0) else 1.0
