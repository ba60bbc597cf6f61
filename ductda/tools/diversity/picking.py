"""Picks the rows of one input or group, from a core-set that is as fine as `--epsilon` asks."""

import math
from dataclasses import dataclass, replace
from typing import cast

import pyarrow as pa

from ductda.errors import LimitError
from ductda.geometry.centres import default_cap, require_memory, take_rows
from ductda.geometry.space import Metric
from ductda.kernels.diversity.choice import Selection
from ductda.runtime.run import Run
from ductda.tools.diversity.candidates import Candidates, Reducer, choose_rows
from ductda.tools.diversity.problem import DiversityProblem

_GROWTH = 4
# Most methods measure all pairs of centres: at most this many pairs times coordinates.
_MOST_WORK = 2e10
# Farthest-first alone is far quicker in few dimensions.
_FEW_DIMENSIONS, _MOST_CENTRES = 6, 1 << 20


@dataclass(frozen=True)
class Picked:
    rows: pa.Table
    """In the order of their ranks, with the columns of `Candidates.rows`."""
    selection: Selection
    coreset: int
    radius: float


def pick(run: Run, problem: DiversityProblem, reduce: Reducer) -> tuple[Picked, Candidates]:
    """Also returns the last core-set that it took."""
    best, size = None, default_cap(problem.goal.k or 0)
    while True:
        candidates = reduce(problem)
        with run.phase("choose"):
            selection = choose_rows(run, problem, candidates)
        rows, radius = take_rows(candidates.rows, selection.points), candidates.coreset.radius
        if best and best.selection.value > selection.value:
            rows, selection = best.rows, best.selection._replace(upper_bound=selection.upper_bound)
        best = Picked(rows, selection, len(candidates.rows), radius)
        if not (problem.options.epsilon and radius and len(rows) > 1):
            return best, candidates
        # What the core-set may cost, as a share of the value. The manual has the margins.
        margin = radius * (1 if problem.goal.measure == "edge" else 4 * len(selection.pairs[0]))
        reached = margin / selection.value if selection.value else math.inf
        if reached <= problem.options.epsilon:
            return best, candidates
        metric = cast(Metric, candidates.geometry)  # A matrix has radius 0.
        if size >= (most := _most_centres(problem, metric)):
            remedy = f"give --epsilon {reached * 1.01:.3g} or more, or " * (reached < math.inf)
            raise LimitError(
                f"refused: {size:,} centres are too few for --epsilon {problem.options.epsilon:g}, "
                f"and more would take too long; {remedy}leave it out"
            )
        size = min(size * _GROWTH, most)
        require_memory(run, "the core-set", size, metric)
        problem = problem.changed(options=replace(problem.options, coreset_size=size))


def _most_centres(problem: DiversityProblem, metric: Metric) -> int:
    is_quick = metric.dimensions <= _FEW_DIMENSIONS and not problem.needs_delegates
    if is_quick and not problem.quotas:
        return _MOST_CENTRES
    return int(math.sqrt(_MOST_WORK / metric.dimensions))
