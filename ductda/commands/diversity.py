"""The `diverse` command."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.shared import Data
from ductda.errors import InputError
from ductda.geometry.centres import take_rows
from ductda.geometry.vertices import InputSummary
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.io.points import open_points
from ductda.kernels.diversity.measures import MEASURES
from ductda.options import Choice, Count, Option
from ductda.runtime.result import PREVIEW_ROWS, Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.tools.diversity.batch import table_candidates
from ductda.tools.diversity.candidates import Candidates, choose_rows, matrix_candidates, score
from ductda.tools.diversity.problem import DiversityOptions, DiversityProblem
from ductda.tools.diversity.stream import stream_candidates
from ductda.tools.ids import listed_or_read_ids

_MEASURE_HELP = f"What to maximise: {', '.join(MEASURES)}. Default: edge; with quotas, clique."
MeasureName = Annotated[str | None, Option(_MEASURE_HELP, Choice("NAME", MEASURES))]


class DiversitySummary(Summary):
    k: int
    measure: str
    value: float | None
    value_is_exact: bool
    upper_bound: float | None
    """No allowed set has a greater value. None without the triangle inequality."""

    def lines(self) -> Lines:
        yield "rows picked", self.k
        if self.value is not None:
            estimate = "" if self.value_is_exact else ", or less"
            yield "value", f"{as_text(self.value)}{estimate} ({MEASURES[self.measure].meaning})"
        yield "upper bound", self.upper_bound


class CoresetSummary(Summary):
    is_detail = True
    coreset: int
    coreset_radius: float


@command(example="ductda diverse points.csv -k 100 --whole-rows -o sample.csv", without=("plan",))
def diverse(
    run: Run,
    data: Data,
    k: Annotated[int | None, Option("The number of rows to pick.", Count(least=1), "-k")] = None,
    measure: MeasureName = None,
    *,
    options: DiversityOptions,
    reading: InputOptions,
) -> Result:
    """Pick k rows that are as different from each other as possible.

    The result has the columns rank (from 0) and id. The summary gives the set's value, and an
    upper bound on the value of any other set.
    """
    included = listed_or_read_ids(run.engine, options.include, reading.id)
    problem = DiversityProblem(k, measure, replace(options, include=included))
    if reading.gives_distances:
        return _choose_from(run, problem, matrix_candidates(run, problem, data, reading))
    if options.stream:
        return _choose_from(run, problem, stream_candidates(run, problem, data, reading))
    with open_points(run.engine, data, reading) as source:
        return _choose_from(run, problem, table_candidates(run, problem, source, reading))


def _choose_from(run: Run, problem: DiversityProblem, candidates: Candidates) -> Result:
    engine, measure = run.engine, problem.goal.measure
    with run.phase("choose"):
        selection = choose_rows(run, problem, candidates)
    with run.phase("output"):
        chosen = take_rows(candidates.rows, selection.points)
        k, value = len(chosen), score(run, candidates.geometry, chosen, selection)
        columns = {"rank": arrow_values(np.arange(k, dtype=np.int32)), "id": chosen["id"]}
        if problem.options.whole_rows:
            columns |= candidates.whole_rows(chosen)
        table = pa.table(columns)
        if len(table["id"].unique()) < k:  # Only a stream's ids have not been checked.
            raise InputError("two of the chosen rows have the same id; make the ids unique")
        kept = engine.keep_input("diverse", engine.upload("diverse", table))
    takes_all = k == candidates.described.section(InputSummary).points
    bound = value if takes_all else max(value, selection.upper_bound)
    has_value = k > 1 or measure != "edge"
    is_exact, is_bounded = k <= MEASURES[measure].exact_up_to, has_value and candidates.is_metric
    found = DiversitySummary(
        k, measure, value if has_value else None, is_exact, bound if is_bounded else None
    )
    rows = engine.sql("diversity/8_ranked", rows=kept)
    summary = [found, CoresetSummary(len(candidates.rows), candidates.coreset.radius)]
    preview = Preview(lambda: table[:PREVIEW_ROWS], k)
    return Result(summary, {"diverse": rows}, rows, preview) + candidates.described
