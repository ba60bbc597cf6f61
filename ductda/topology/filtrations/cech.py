"""Plans a Čech complex: the edges of Rips, and a test for each raised simplex."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.preparing import read_space
from ductda.geometry.search.edges import EdgeSearch, plan_edges_in
from ductda.geometry.space import Space
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.kernels.balls import diameters
from ductda.runtime.run import Run
from ductda.topology.raising import vertex_columns

_LENGTHS_PER_PART = 500_000


def check_euclidean(reading: InputOptions) -> None:
    if reading.gives_distances or reading.metric_name != "euclidean" or reading.periods:
        option = "--period" if reading.periods else f"--metric {reading.metric}"
        option = f"--kind {reading.kind}" if reading.gives_distances else option
        raise InputError(
            f"a Čech complex needs points in Euclidean space; leave out {option}, or use Rips"
        )


def read_euclidean(run: Run, data: Any, reading: InputOptions, by: str | int | None) -> Space:
    check_euclidean(reading)
    return read_space(run, data, reading, by)


def plan_cech(run: Run, space: Space, eps: float) -> EdgeSearch:
    narrow = partial(_in_small_balls, run.engine, space.form.dimensions, eps)
    return replace(plan_edges_in(run, space, eps), narrow=narrow)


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
