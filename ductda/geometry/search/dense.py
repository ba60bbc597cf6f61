"""When a barcode's kernel should measure all pairs itself, in place of a search in SQL.

The choice changes the time and never the edges. Costs are rough nanoseconds.
"""

import math

from ductda.engine.base import Query, Relation
from ductda.geometry.search.block_join import count_pairs
from ductda.geometry.search.edges import EdgeSearch, EpsSummary, SearchSummary
from ductda.geometry.search.principal_join import measure
from ductda.geometry.space import Space
from ductda.runtime.result import Result
from ductda.runtime.run import Run

# To start a search, for each edge that it finds and sorts, and for a pair in the kernel.
_SEARCH_COST, _EDGE_COST, _PAIR_COST = 1.5e7, 200, 16
_TRIAL_PAIRS = 1e5


def allows_all_pairs(run: Run, space: Space, eps: float) -> bool:
    """Not if the user names a plan, or if a database should keep the edges within eps."""
    return space.plan == "auto" and (eps == math.inf or run.options.db is None)


def skips_search(run: Run, space: Space, eps: float) -> bool:
    """Whether that is clear before any search is planned."""
    is_quick = _break_even(space, math.comb(space.count, 2)) <= 0
    return allows_all_pairs(run, space, eps) and (eps == math.inf or is_quick)


def is_dense(run: Run, space: Space, search: EdgeSearch, pairs: float) -> bool:
    """Whether so many of the pairs are edges that the search would take longer."""
    edges = _break_even(space, pairs)
    if edges <= 0 or edges > search.candidates:
        return edges <= 0
    with run.phase("forecast"):
        share = min(1.0, math.sqrt(_TRIAL_PAIRS / search.candidates))
        return run.engine.count(search.among(share)) / share**2 >= edges


def plan_all_pairs(run: Run, space: Space, eps: float) -> EdgeSearch:
    """What the kernel does, as a query. It takes no planning."""
    engine, pairs = run.engine, count_pairs(run.engine, space)

    def edges_of(points: Relation) -> Query:
        every = engine.sql("plans/3_all_pairs", points=points, grouped=space.grouped)
        return measure(engine, space.metric, eps, every, points, points)

    def among(share: float) -> Query:
        return edges_of(engine.sql("forecast/3_thin", points=space.table, share=share))

    described = space.described + Result([EpsSummary(eps), SearchSummary(pairs, "all pairs", [])])
    return EdgeSearch(space.vertices, edges_of(space.table), pairs, among, described)


def _break_even(space: Space, pairs: float) -> float:
    """The number of edges at which both ways take equally long."""
    width = space.metric.dimensions
    return (pairs * (_PAIR_COST + width / 2) - _SEARCH_COST) / (_EDGE_COST + width)
