"""From the distances between neighbours to values of eps worth trying, and what each would cost."""

import math
from decimal import ROUND_CEILING, Decimal
from itertools import islice
from typing import Any

import numpy as np

from ductda.geometry.search.edges import plan_edges
from ductda.geometry.space import ROUNDING, Space
from ductda.runtime.result import Lines, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.tools.profile.neighbours import Neighbours, sample_neighbours
from ductda.topology.forecast import estimate_counts

QUANTILES = {"min": 0, "10%": 0.1, "25%": 0.25, "50%": 0.5, "75%": 0.75, "90%": 0.9, "max": 1}
# A suggestion gives the median point at least the first number of neighbours. Rounding it up adds
# no more than the second allows, which matters in many dimensions, where distances crowd together.
_NEIGHBOUR_RANGES = ((3, 5), (10, 14), (30, 40))
MOST_ROUNDING = 1.15
_MEASURED_NEIGHBOURS = 48


class ScaleSummary(Summary):
    suggestions: list[dict[str, Any]]
    nearest_neighbour: dict[str, float] | None
    duplicates: int
    sampled: int
    forecast: dict[str, Any] | None = None

    def lines(self) -> Lines:
        for forecast in self.suggestions:
            yield "suggested eps", _forecast_text(forecast)
        yield "given eps", self.forecast and _forecast_text(self.forecast)
        yield from islice(super().lines(), 1, 4)


def describe_scale(
    run: Run, space: Space, eps: float | None, sample: int | None, seed: int
) -> ScaleSummary:
    """`eps`, if given, gets a forecast too."""
    found = sample_neighbours(run, space, _MEASURED_NEIGHBOURS, sample, seed)
    with run.resources.beside_queries():
        suggestions = [_forecast(run, space, found, each) for each in suggest_eps(found)]
        given = None if eps is None else _forecast(run, space, found, eps)
    return ScaleSummary(suggestions, _quantiles(found), found.duplicates, found.sampled, given)


def suggest_eps(neighbours: Neighbours) -> list[float]:
    """Ascending. Copies of a point count once, and medians ignore outliers and dense spots."""
    if not neighbours.distances:
        return []
    # A point with too few others counts with its farthest.
    ranks = np.arange(_MEASURED_NEIGHBOURS)
    padded = [measured.take(ranks, mode="clip") for measured in neighbours.distances]
    medians = np.quantile(padded, 0.5, axis=0, method="higher").tolist()
    suggested = set()
    for least, most in _NEIGHBOUR_RANGES:
        # On a lattice, distances that should be equal differ by rounding; take them all.
        low = medians[least - 1] * ROUNDING
        if 0 < low * MOST_ROUNDING < math.inf:
            beyond = [median for median in medians[most - 1 :] if median > low]
            suggested.add(roundest(low, min([*beyond, low * MOST_ROUNDING])))
    return sorted(suggested)


def roundest(low: float, high: float) -> float:
    """The least of the numbers with fewest digits from `low` to below `high`."""
    exact = Decimal(low)
    for digits in range(16):
        rounded = float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits), ROUND_CEILING))
        if rounded < high:
            return rounded
    return low


def _quantiles(neighbours: Neighbours) -> dict[str, float] | None:
    if not neighbours.nearest.size:
        return None
    found = np.quantile(neighbours.nearest, list(QUANTILES.values()), method="inverted_cdf")
    return dict(zip(QUANTILES, found.tolist(), strict=True))


def _forecast(run: Run, space: Space, neighbours: Neighbours, eps: float) -> dict[str, Any]:
    search = plan_edges(run, space, eps)
    with run.phase("forecast"):
        edges, triangles, *_ = [*estimate_counts(run.engine, search, 2, thinned=True), 0.0]
    return {
        "eps": eps,
        "mean_neighbours": 2 * edges / space.count,
        "isolated": 1 - int(np.sum(neighbours.nearest <= eps)) / neighbours.sampled,
        "simplices": [space.count, round(edges), round(triangles)],
    }


def _forecast_text(forecast: dict[str, Any]) -> str:
    _, edges, triangles = (as_text(int(float(f"{count:.2g}"))) for count in forecast["simplices"])
    return (
        f"{forecast['eps']!r}: {forecast['mean_neighbours']:.3g} neighbours each, "
        f"{forecast['isolated']:.1%} isolated, about {edges} edges and {triangles} triangles"
    )
