"""Measures with the very bits of `sql/expressions/distance.sql`, and keeps each query's best.

A search compares totals, such as sums of squares, and finishes only the promising ones into
distances. Rounding is monotone, so a box's total is never more than that of a point in it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ductda.kernels.distances import jaccard
from ductda.kernels.jit import helper, inline
from ductda.kernels.job import Floats, Ints

SQUARES, _SIZES, _GREATEST, SETS = range(4)
_TOTAL, _ROOT, _HALF, _ANGLE, _RESCALED = range(5)
_RULES = {
    "euclidean": (SQUARES, _ROOT),
    "manhattan": (_SIZES, _TOTAL),
    "chebyshev": (_GREATEST, _TOTAL),
    "cosine": (SQUARES, _HALF),
    "angular": (SQUARES, _ANGLE),
    "haversine": (SQUARES, _ANGLE),
    "jaccard": (SETS, _TOTAL),
}
_RESCALE = 2.0**600
NOBODY = 2**31 - 1
"""In a place that no neighbour has taken yet. It loses every tie."""


class Rule(NamedTuple):
    terms: int
    finish: int
    periods: Floats  # empty if nothing wraps
    radius: float  # of the sphere on which angles are measured


class Best(NamedTuple):
    """For each query, the nearest points so far, by distance and then number."""

    numbers: Ints
    distances: Floats
    excluded: Ints  # [query] -> the number of a point that it may not take


def rule_for(norm: str, periods: Sequence[float], extreme: bool, radius: float) -> Rule:
    # Where squares may overflow, the greatest difference bounds the distance.
    kind = (_GREATEST, _RESCALED) if extreme and norm == "euclidean" else _RULES[norm]
    return Rule(*kind, np.array(periods, np.float64), float(radius))


@inline
def _added(total: float, gap: float, rule: Rule) -> float:
    if rule.terms == SQUARES:
        return total + gap * gap
    return total + gap if rule.terms == _SIZES else max(total, gap)


@inline
def _wrapped(near: float, far: float, period: float) -> float:
    """The least gap to the nearest image, over all plain gaps from `near` to `far`."""
    if period == math.inf:
        return near
    return min(near, max(near - period, period - far, 0.0), 2 * period - far)


@inline
def _gap(a: Floats, b: Floats, axis: int, rule: Rule) -> float:
    gap: float = abs(a[axis] - b[axis])
    return _wrapped(gap, gap, rule.periods[axis]) if len(rule.periods) else gap


@inline
def total_between(a: Floats, b: Floats, rule: Rule) -> float:
    total = 0.0
    if rule.terms == SQUARES and not len(rule.periods):
        if len(a) == 3:
            x, y, z = a[0] - b[0], a[1] - b[1], a[2] - b[2]
            return float(x * x + y * y + z * z)
        for axis in range(len(a)):
            total += (a[axis] - b[axis]) * (a[axis] - b[axis])
    elif rule.terms == SETS:
        return jaccard(a, b)
    else:
        for axis in range(len(a)):
            total = _added(total, _gap(a, b, axis, rule), rule)
    return total


@inline
def total_to_box(point: Floats, low: Floats, high: Floats, rule: Rule) -> float:
    total = 0.0
    if rule.terms == SQUARES and not len(rule.periods):
        for axis in range(len(point)):
            gap = point[axis] - min(max(point[axis], low[axis]), high[axis])
            total += gap * gap
        return total
    for axis in range(len(point)):
        below, above = low[axis] - point[axis], point[axis] - high[axis]
        gap = max(below, above, 0.0)
        if len(rule.periods):
            gap = _wrapped(gap, -min(below, above), rule.periods[axis])
        total = _added(total, gap, rule)
    return total


@inline
def distance_from(total: float, a: Floats, b: Floats, rule: Rule) -> float:
    if rule.finish == _ROOT:
        return math.sqrt(total)
    if rule.finish == _TOTAL:
        return total
    return min(total / 2, 2.0) if rule.finish == _HALF else _second_pass(total, a, b, rule)


@helper
def _second_pass(total: float, a: Floats, b: Floats, rule: Rule) -> float:
    squares = 0.0
    if rule.finish == _ANGLE:
        for axis in range(len(a)):
            squares += (a[axis] + b[axis]) * (a[axis] + b[axis])
        return rule.radius * (2 * math.atan2(math.sqrt(total), math.sqrt(squares)))
    scale = _RESCALE if total < 1e-130 else 1 / _RESCALE if total > 1e145 else 1.0
    for axis in range(len(a)):
        gap = _gap(a, b, axis, rule) * scale
        squares += gap * gap
    return math.sqrt(squares) / scale


@inline
def greatest_total(distance: float, rule: Rule) -> float:
    """No pair within this distance has a greater total."""
    if rule.finish == _ROOT:
        return distance * distance * (1 + 1e-15)
    if rule.finish == _HALF:
        return 2 * distance + 1e-320 if distance < 2 else math.inf
    if rule.finish == _ANGLE:
        return (2 * math.sin(min(distance / rule.radius, math.pi) / 2)) ** 2 * (1 + 1e-9)
    return distance * (1 + 1e-15)


@inline
def offer(numbers: Ints, distances: Floats, number: int, distance: float) -> bool:
    """Puts a point in its place among one query's best, if it has one."""
    place = len(numbers) - 1
    if distance > distances[place] or (distance == distances[place] and number > numbers[place]):
        return False
    while place and distance < distances[place - 1]:
        numbers[place], distances[place] = numbers[place - 1], distances[place - 1]
        place -= 1
    while place and distance == distances[place - 1] and number < numbers[place - 1]:
        numbers[place], distances[place] = numbers[place - 1], distance
        place -= 1
    numbers[place], distances[place] = number, distance
    return True
