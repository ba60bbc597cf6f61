"""Chooses how to find the edges, from the share of sampled pairs that each filter lets through.

The choice changes the time and never the rows. Costs are rough nanoseconds on one core; only their
ratios matter.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ductda.engine.base import Engine
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.search.block_join import count_pairs
from ductda.geometry.search.principal_join import projected_reach
from ductda.geometry.space import Space
from ductda.kernels.blas import one_thread
from ductda.kernels.job import Floats, Ints
from ductda.kernels.principal import Projection, principal_axes

# Testing all pairs at this cost takes less time than another plan needs to start.
_NEGLIGIBLE = 1.5e8
# SQL copies both points of so many pairs at a time, which must not come to too many values.
_JOINED_PAIRS, _MOST_JOINED_VALUES = 2048, 1 << 21
# Block products of this many terms take less time than a trial of the plans.
_FEW_TERMS = 2e9
# Outside this range a projection or its square may leave the range of a DOUBLE.
_LEAST_RADIUS, _GREATEST_RADIUS = 1e-120, 1e150
_SAMPLED_SHARE = 1e-3
_LEAST_SAMPLED_PAIRS, _MOST_SAMPLED_PAIRS = 50_000, 500_000
_MOST_SAMPLED_VALUES = 2_000_000
_PAIRS_FOLLOWED = 20_000
_MOST_GRID_AXES = 6
_MOST_PREFILTER_AXES = 16
_PROJECTED_WIDTHS = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)


@dataclass(frozen=True)
class Plan:
    name: str
    cost: float = 0
    projection: Projection | None = None
    grid_axes: int = 0


def choose_plan(engine: Engine, space: Space, eps: float) -> Plan:
    metric, wanted = space.metric, space.plan
    if metric.of_sets:
        return Plan("blocks")
    projectable = not metric.periods and _LEAST_RADIUS < space.radius < _GREATEST_RADIUS
    if wanted not in ("auto", "grid") and not projectable:
        raise InputError(
            f"--plan {wanted} needs coordinates between {_LEAST_RADIUS} and {_GREATEST_RADIUS} "
            "in size; use --plan grid"
        )
    if wanted == "grid" or not projectable or (wanted == "auto" and metric.dimensions <= 3):
        return Plan("grid")
    pairs = count_pairs(engine, space)
    is_quick = pairs * _joined_cost(metric.dimensions, metric.listed) < _NEGLIGIBLE
    is_small = min(space.count**2, _JOINED_PAIRS) * metric.dimensions <= _MOST_JOINED_VALUES
    if wanted == "auto" and is_quick and is_small:
        return Plan("grid")
    if wanted == "auto" and metric.listed and pairs * metric.dimensions < _FEW_TERMS:
        return Plan("blocks")
    if wanted == "auto" and _JOINED_PAIRS * metric.dimensions > _MOST_JOINED_VALUES:
        wanted = "blocks"
    with one_thread(), np.errstate(over="ignore", invalid="ignore"):
        plans = list(_Trial(engine, space, eps, pairs).plans())
    return min((plan for plan in plans if wanted in ("auto", plan.name)), key=lambda p: p.cost)


def _joined_cost(dimensions: int, listed: bool = False) -> float:
    """Of a distance between two rows that the grid has brought together."""
    return 100 + 20 * dimensions if listed else 8 + 3 * dimensions


class _Trial:
    def __init__(self, engine: Engine, space: Space, eps: float, pairs: int) -> None:
        self._space, self._eps, self._pairs = space, eps, pairs
        wanted = min(max(pairs * _SAMPLED_SHARE, _LEAST_SAMPLED_PAIRS), _MOST_SAMPLED_PAIRS)
        # The sample's pairs are also those within one table.
        whole = replace(space, vertices=replace(space.vertices, sides=None))
        drawn_from = count_pairs(engine, whole) if space.vertices.sides else pairs
        share = min(
            math.sqrt(wanted / max(drawn_from, 1)),
            _MOST_SAMPLED_VALUES / max(space.count * space.metric.dimensions, 1),
        )
        query = engine.sql(
            "plans/1_sample", points=space.table, keys=space.keys, metric=space.metric, share=share
        )
        rows = engine.fetch(query)
        if space.grouped:  # With two tables, the order of the numbers is not that of the groups.
            rows = rows.sort_by("group_number")
        self._sample = space.metric.matrix(rows)
        groups = numpy_values(rows["group_number"]) if space.grouped else np.zeros(len(rows))
        self._ends = _pairs_within(groups)
        self._weight = pairs / max(self._ends.shape[1], 1)

    def plans(self) -> Iterator[Plan]:
        space, count, metric = self._space, self._space.count, self._space.metric
        dimensions = metric.dimensions
        joined = _joined_cost(dimensions, metric.listed)
        measured = 200 + (20 if metric.listed else 12) * dimensions
        summed = 60 + dimensions if metric.listed else measured

        width = max(metric.axis_reach(self._eps), space.resolution)
        candidates = self._through_grid(_best_spread(self._sample, width), width)[-1]
        yield Plan("grid", count * (400 + 15 * dimensions) + candidates * joined)

        axes = principal_axes(self._sample, _PROJECTED_WIDTHS[-1])
        projected = self._sample @ axes.T
        reach = projected_reach(space, self._eps, Projection(axes))
        through_grid = self._through_grid(projected[:, :_MOST_GRID_AXES], reach)
        passing = self._within(projected, reach)
        for kept, survivors in passing.items():
            projection = Projection(axes[:kept])
            if kept < dimensions:
                yield Plan("blocks", self._products_cost(kept) + survivors * summed, projection)
            if kept > _MOST_PREFILTER_AXES:
                continue
            for grid_axes, candidates in enumerate(through_grid[:kept], start=1):
                # The keys are emitted twice: for the forecast, and for the join.
                per_point = 300 + dimensions * (25 + 2 * kept) + 3**grid_axes * 20
                cost = count * per_point + candidates * _joined_cost(kept) + survivors * measured
                yield Plan("principal", cost, projection, grid_axes)
        survivors = self._within(self._sample, projected_reach(space, self._eps, None))[dimensions]
        yield Plan("blocks", self._products_cost(dimensions) + survivors * summed)

    def _products_cost(self, kept: int) -> float:
        moving = self._space.count * self._space.metric.dimensions * 60
        return _NEGLIGIBLE / 2 + moving + self._pairs * (0.4 + 0.04 * kept)

    def _through_grid(self, coordinates: Floats, width: float) -> list[float]:
        """The pairs in neighbouring cells on the first coordinate, on the first two, and so on."""
        ends, counts = self._ends, []
        for cells in np.floor(coordinates.T / width):
            ends = ends[:, np.abs(cells[ends[0]] - cells[ends[1]]) <= 1]
            counts.append(ends.shape[1] * self._weight)
        return counts

    def _within(self, coordinates: Floats, reach: float) -> dict[int, float]:
        """The pairs in reach on the first so many coordinates, for several numbers and for all."""
        ends, weight, counts = self._ends, self._weight, {}
        squares = np.zeros(ends.shape[1])
        for used, values in enumerate(np.ascontiguousarray(coordinates.T), start=1):
            squares += (values[ends[0]] - values[ends[1]]) ** 2
            if used in _PROJECTED_WIDTHS or used == coordinates.shape[1]:
                passed = np.flatnonzero(np.sqrt(squares) <= reach)
                counts[used] = len(passed) * weight
                step = len(passed) // _PAIRS_FOLLOWED + 1
                ends, squares = ends[:, passed[::step]], squares[passed[::step]]
                weight *= step
        return counts


def _pairs_within(groups: Ints | Floats) -> Ints:
    """The places of every two equal values of a sorted array, as two rows."""
    places = np.arange(len(groups))
    earlier = places - np.searchsorted(groups, groups)
    second = np.repeat(places, earlier)
    back = np.arange(len(second)) - np.repeat(np.cumsum(earlier) - earlier, earlier)
    return np.stack([second - back - 1, second])


def _best_spread(sample: Floats, width: float) -> Floats:
    """The three coordinates that the three-axis grid is likely to take."""
    cells = np.floor(sample / width)
    shared = [np.square(np.unique(column, return_counts=True)[1]).sum() for column in cells.T]
    return sample[:, np.argsort(shared)[:3]]
