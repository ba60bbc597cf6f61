"""The distance of each of many pairs of diagrams."""

import math

from ductda.kernels.diagrams.bottleneck import covering_radius
from ductda.kernels.diagrams.wasserstein import cost, cost_in_the_plane, cost_on_a_line
from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints


@kernel
def measure_pairs(
    bounds: Ints,
    bars: Floats,
    longest_first: Ints,
    endless_bounds: Ints,
    endless: Floats,
    pairs: Ints,
    order: float,
    error: float,
    found: Floats,
    ints: Ints,
    floats: Floats,
    boxes: Floats,
    stack: Ints,
    stop: Flags,
) -> None:
    for pair in range(len(pairs)):
        poll(stop)
        i, j = pairs[pair, 0], pairs[pair, 1]
        if bounds[i + 1] - bounds[i] > bounds[j + 1] - bounds[j]:
            i, j = j, i
        ends = endless[endless_bounds[i] : endless_bounds[i + 1]]
        other_ends = endless[endless_bounds[j] : endless_bounds[j + 1]]
        one, one_order = bars[bounds[i] : bounds[i + 1]], longest_first[bounds[i] : bounds[i + 1]]
        two, two_order = bars[bounds[j] : bounds[j + 1]], longest_first[bounds[j] : bounds[j + 1]]
        # For a Wasserstein distance the bottleneck distance is only the unit, and may be rough.
        rough = error if order == math.inf else 1 / order
        scale = _widest_gap(ends, other_ends)
        scale = covering_radius(two, two_order, one, scale, rough, ints, floats, boxes, stack, stop)
        scale = covering_radius(one, one_order, two, scale, rough, ints, floats, boxes, stack, stop)
        if order == math.inf or scale == 0 or scale == math.inf:
            found[pair] = scale
            continue
        scale = max(scale, 1e-300)  # Its inverse must be finite.
        if _on_a_line(one, two):
            total = cost_on_a_line(one, one_order, two, two_order, scale, order, floats, stop)
        else:
            total = cost_in_the_plane(
                one, one_order, two, scale, order, error, ints, floats, boxes, stack, stop
            )
        for at in range(len(ends)):
            total += cost(abs(ends[at, 1] - other_ends[at, 1]), scale, order)
        found[pair] = scale * math.pow(total, 1 / order)


@helper
def _widest_gap(ends: Floats, other_ends: Floats) -> float:
    """Bars with an infinite end match those of their own kind, in order."""
    if len(ends) != len(other_ends):
        return math.inf
    widest = 0.0
    for at in range(len(ends)):
        if ends[at, 0] != other_ends[at, 0]:
            return math.inf
        widest = max(widest, abs(ends[at, 1] - other_ends[at, 1]))
    return widest


@helper
def _on_a_line(one: Floats, two: Floats) -> bool:
    """Whether all bars have one birth and run one way, as a cloud's components do."""
    for bars in (one, two):
        for bar in range(len(bars)):
            rises = bars[bar, 1] > bars[bar, 0]
            if bars[bar, 0] != two[0, 0] or rises != (two[0, 1] > two[0, 0]):
                return False
    return True
