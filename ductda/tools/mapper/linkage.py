"""Single linkage at a given distance, exactly, in a form that serves every cell at once.

A stratum is the rows that lie in just the same cells. Rows that are connected within their stratum
are connected in each of its cells, so they merge into one site before any row is copied to a cell.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from ductda.engine import deferred
from ductda.engine.base import Relation, Table
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.space import Metric, Space
from ductda.geometry.vertices import Vertices
from ductda.io.metric_options import NORMS
from ductda.runtime.resources import refusal
from ductda.runtime.run import Run
from ductda.tools.graph.components import weak_components
from ductda.tools.graph.input import Graph
from ductda.topology.budget import Budget
from ductda.topology.complex import check_edges

# Boxes pay once the rows have so many pairs to test for each of them, and a box holds so many.
_CROWDED_PAIRS, _ROWS_PER_BOX = 100, 4
_MOST_BOXED_AXES, _MOST_BOXES_PER_AXIS = 6, 2.0**30
# As shares of eps. The diagonal is short of 1 by far more than any rounding, and with such sides
# the first rows of adjacent boxes are nearly always within eps.
_MOST_DIAGONAL, _MOST_SIDE, _MARGIN = 0.99, 0.5, 1.001
_MOST_DOUBTFUL_PAIRS = 2e11
_ADVICE = "a smaller --eps, or none"


@dataclass(frozen=True)
class Sites:
    rows: Table
    """Columns: vertex, site, stratum, and the lenses."""
    edges: Table
    """Columns: src, dst. In a cell, the rows of one site are connected, as are those of these."""
    settle: Callable[[Table, Table], Table] | None = None
    """Set if edges may be missing. From the units and their labels so far, it gives enough."""


def components(run: Run, vertices: Vertices, edges: Relation) -> Table:
    """Columns: vertex, label."""
    listed = run.engine.sql("output/all_rows", rows=edges)
    return weak_components(Graph(run, vertices, False, listed, None, {}), edges)[0]


def link_rows(run: Run, space: Space, strata: Table, eps: float) -> Sites:
    """`strata` has the columns vertex, stratum and the lenses."""
    engine, search = run.engine, plan_edges(run, space, eps)
    boxes = None
    if search.candidates > _CROWDED_PAIRS * space.count:
        with run.phase("boxes"):
            boxes = _boxes(run, space, strata, eps)
    if boxes:
        return _link_boxes(run, space, strata, boxes, eps)
    check_edges(run, search, Budget(run, space.vertices, 1, _ADVICE))
    with run.phase("edges"):
        edges = deferred.made(search.edges)
        step = engine.for_each_row(
            edges, lambda part: engine.sql("mapper/4_pairs", edges=part, strata=strata, eps=None)
        )
        pairs = engine.store("pairs", step)
    with run.phase("sites"):
        labels, joined = _merge(run, space, strata, pairs)
        query = engine.sql("mapper/5_sites", strata=strata, labels=labels, boxes=None)
        return Sites(engine.store("sites", query), joined)


def _cube_diagonal(metric: Metric) -> float:
    others = {"manhattan": metric.dimensions, "chebyshev": 1}
    return others.get(metric.name, math.sqrt(metric.dimensions))


def _box_diagonal(metric: Metric) -> float:
    """As a share of eps."""
    return min(_MOST_DIAGONAL, _MOST_SIDE * _cube_diagonal(metric))


def _boxes(run: Run, space: Space, strata: Table, eps: float) -> Table | None:
    """Each row with the first row of its stratum in its box; None if that would gain little."""
    engine, metric = run.engine, space.metric
    if metric.listed or metric.dimensions > _MOST_BOXED_AXES or not 0 < eps < math.inf:
        return None
    if metric.name not in (*NORMS, "haversine", "angular"):
        return None
    side = metric.axis_reach(_box_diagonal(metric) * eps) / _cube_diagonal(metric)
    if max(max(-low, high) for low, high in space.ranges) > side * _MOST_BOXES_PER_AXIS:
        return None
    tables = {"points": space.table, "strata": strata}
    keyed = engine.sql("mapper/boxes/1_keys", columns=metric.columns, side=side, **tables)
    firsts = engine.sql("mapper/boxes/2_firsts", keyed=keyed, columns=metric.columns)
    if (stored := engine.store("firsts", firsts)).rows * _ROWS_PER_BOX > space.count:
        engine.drop(stored)
        return None
    query = engine.sql("mapper/boxes/3_rows", keyed=keyed, firsts=stored, columns=metric.columns)
    return engine.store("boxes", query)


def _link_boxes(run: Run, space: Space, strata: Table, boxes: Table, eps: float) -> Sites:
    """The rows of a box are all within eps, so its first row can stand for them.

    Other rows are compared only between nearby boxes that this leaves in different nodes.
    """
    engine = run.engine
    leaders = space.subset(engine, engine.sql("mapper/boxes/4_leaders", boxes=boxes))
    search = plan_edges(run, leaders, eps * (1 + 2 * _box_diagonal(space.metric)) * _MARGIN)
    check_edges(run, search, Budget(run, space.vertices, 1, _ADVICE))
    with run.phase("sites"):
        near = engine.store("near", deferred.made(search.edges))
        query = engine.sql("mapper/4_pairs", edges=near, strata=strata, eps=eps)
        sites, sure = _merge(run, space, leaders.table, engine.store("pairs", query))
        query = engine.sql("mapper/5_sites", strata=strata, labels=sites, boxes=boxes)

    def settle(units: Table, labels: Table) -> Table:
        tables = {"near": near, "sites": sites, "units": units, "labels": labels, "boxes": boxes}
        doubtful = engine.store("doubtful", engine.sql("mapper/boxes/5_doubtful", **tables))
        pairs = engine.row(engine.sql("mapper/boxes/6_count", doubtful=doubtful))["pairs"]
        if pairs > _MOST_DOUBTFUL_PAIRS:
            raise refusal(f"{pairs:,.0f} pairs of rows to compare", "which takes too long", _ADVICE)
        shape = {"boxes": boxes, "metric": space.metric, "eps": eps}
        found = engine.sql("mapper/boxes/6_settle", doubtful=doubtful, **shape)
        return engine.store("joined", engine.sql("output/union", parts=[sure, found]))

    return Sites(engine.store("sites", query), sure, settle)


def _merge(run: Run, space: Space, vertices: Relation, pairs: Table) -> tuple[Table, Table]:
    """The site of each vertex as its label, and the edges between sites."""
    engine = run.engine
    inside = engine.sql("mapper/5_inside", pairs=pairs)
    labels = components(run, replace(space.vertices, table=vertices), inside)
    joined = engine.store("joined", engine.sql("mapper/5_across", pairs=pairs, labels=labels))
    engine.drop(pairs)
    return labels, joined
