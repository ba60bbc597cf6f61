"""The `diverse` command."""

from typing import Annotated

import numpy as np
import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.shared import Data
from ductda.errors import InputError
from ductda.geometry.centres import taken
from ductda.geometry.vertices import InputSummary
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.io.points import open_points
from ductda.kernels.diversity.measures import MEASURES
from ductda.options import Choice, Count, Option
from ductda.runtime.result import PREVIEW_ROWS, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.tools.diversity.batch import pool_of_table
from ductda.tools.diversity.pool import Pool, choose_rows, pool_of_matrix, score
from ductda.tools.diversity.request import DiversityOptions, Request
from ductda.tools.diversity.stream import pool_of_stream

Measure = Annotated[
    str | None,
    Option(
        "What to make large: edge (the default), clique (the default with --category), star, "
        "bipartition, tree or cycle.",
        Choice("NAME", MEASURES),
    ),
]


class DiversitySummary(Summary):
    k: int
    measure: str
    value: float | None
    value_is_exact: bool
    upper_bound: float | None
    """No allowed set has a greater value. None without the triangle inequality."""


class CoresetSummary(Summary):
    is_detail = True
    coreset: int
    coreset_radius: float


@command(
    example="ductda diverse points.csv -k 100 --measure edge --whole-rows -o sample.csv",
    without=("plan",),
)
def diverse(
    run: Run,
    data: Data,
    k: Annotated[int | None, Option("The number of rows to pick.", Count(least=1), "-k")] = None,
    measure: Measure = None,
    *,
    options: DiversityOptions,
    reading: InputOptions,
) -> Result:
    """Pick k rows that are as different from each other as possible.

    The result has the columns rank (from 0) and id. The summary gives the set's value, and an
    upper bound on that of any other.
    """
    request = Request(k, measure, options)
    if reading.gives_distances:
        return _choose_from(run, request, pool_of_matrix(run, request, data, reading))
    if options.stream:
        return _choose_from(run, request, pool_of_stream(run, request, data, reading))
    with open_points(run.engine, data, reading) as source:
        return _choose_from(run, request, pool_of_table(run, request, source, reading))


def _choose_from(run: Run, request: Request, pool: Pool) -> Result:
    engine, measure = run.engine, request.goal.measure
    with run.phase("choose"):
        choice = choose_rows(run, request, pool)
    with run.phase("output"):
        chosen = taken(pool.rows, choice.points)
        k, value = len(chosen), score(run, pool.geometry, chosen, choice)
        columns = {"rank": arrow_values(np.arange(k, dtype=np.int32)), "id": chosen["id"]}
        table = pa.table(columns | pool.other_columns(chosen))
        if len(table["id"].unique()) < k:  # Only a stream's ids have not been checked.
            raise InputError("two of the chosen rows have the same id; make the ids unique")
        kept = engine.keep_input("diverse", engine.upload("diverse", table))
    takes_all = k == pool.described.section(InputSummary).points
    bound = value if takes_all else max(value, choice.upper_bound)
    has_value = k > 1 or measure != "edge"
    found = DiversitySummary(
        k,
        measure,
        value if has_value else None,
        k <= MEASURES[measure].exact_up_to,
        bound if has_value and pool.is_metric else None,
    )
    rows = engine.sql("diversity/8_ranked", rows=kept)
    summary = [found, CoresetSummary(len(pool.rows), pool.coreset.radius)]
    preview = Preview(lambda: table[:PREVIEW_ROWS], k)
    return Result(summary, {"diverse": rows}, rows, preview) + pool.described
