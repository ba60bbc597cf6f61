"""Plans a Čech complex: the edges of Rips, and a test for each raised simplex.

With up to three coordinates, the alpha filtration has the same bars, and is far smaller.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.geometry.distances import Distances
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.space import Space
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.balls import diameters
from ductda.runtime.run import Run
from ductda.topology.filtration import CellFiltration, Filtration, FiltrationOptions
from ductda.topology.filtrations import alpha
from ductda.topology.raising import vertex_columns

_LENGTHS_PER_PART = 500_000


check = alpha.check


def build(run: Run, space: Space | Distances, options: FiltrationOptions) -> Filtration:
    assert isinstance(space, Space)
    listed = partial(_plan_listing, run, space, options.eps)
    if not (options.for_barcode and alpha.suits(space)):
        return listed()
    # Only a finite eps can make the whole complex smaller than the triangulation.
    otherwise = listed if options.eps < math.inf else None
    return replace(alpha.build(run, space, options), otherwise=otherwise)


def _plan_listing(run: Run, space: Space, eps: float) -> CellFiltration:
    ambient = space.metric.dimensions
    search, in_balls = (
        plan_edges(run, space, eps),
        partial(_in_small_balls, run.engine, ambient, eps),
    )
    # The complex has the shape of a union of balls, which has no hole of the space's dimension.
    return CellFiltration(
        space.vertices, eps, search.described, ["--complex rips"], search, in_balls, ambient
    )


def _in_small_balls(
    engine: Engine, ambient: int, eps: float, raised: Query, below: Sequence[Table]
) -> Relation:
    dim = len(below) + 1
    # At most ambient + 1 points determine a ball, so a larger simplex has that of a facet.
    pairs = list(combinations(range(dim + 1), 2)) if dim <= ambient else []
    tables = {"faces": below[-1], "edges": below[0]}
    query = engine.for_each_row(
        raised,
        lambda part: engine.sql("cech/1_candidates", raised=part, dim=dim, pairs=pairs, **tables),
    )
    if not pairs:
        return query
    candidates, columns = engine.store("candidates", query), vertex_columns(dim)
    parts = math.ceil(candidates.rows * len(pairs) / _LENGTHS_PER_PART)
    parted = engine.sql("cech/2_parts", candidates=candidates, columns=columns, parts=parts)
    schema = pa.schema(dict.fromkeys(columns, pa.int32()) | {"filtration": pa.float64()})
    simplices = engine.map_parts("balls", parted, "part", partial(_measure, dim, eps), schema)
    engine.drop(candidates)
    return engine.keep_input(f"dim_{dim}", simplices)


def _measure(dim: int, eps: float, part: pa.Table) -> pa.Table:
    pairs = combinations(range(dim + 1), 2)
    lengths = {(i, j): numpy_values(part[f"length_{i}_{j}"]) for i, j in pairs}
    columns = {name: numpy_values(part[name]) for name in vertex_columns(dim)}
    columns["filtration"] = diameters(dim, lengths, numpy_values(part["filtration"]))
    kept = columns["filtration"] <= eps
    return pa.table({name: arrow_values(values[kept]) for name, values in columns.items()})
