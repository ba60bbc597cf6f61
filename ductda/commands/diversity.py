"""The `diverse` command."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.shared import By, Data
from ductda.errors import InputError
from ductda.geometry.vertices import InputSummary
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.io.points import open_points
from ductda.kernels.diversity.measures import MEASURES
from ductda.options import Choice, Count, Option
from ductda.runtime.result import PREVIEW_ROWS, Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.tools.diversity.batch import TableInput
from ductda.tools.diversity.candidates import Candidates, matrix_candidates, score
from ductda.tools.diversity.groups import pick_in_groups
from ductda.tools.diversity.picking import Picked, pick
from ductda.tools.diversity.problem import DiversityOptions, DiversityProblem
from ductda.tools.diversity.stream import stream_reducer
from ductda.tools.ids import ids_by_group, listed_or_read_ids

_MEASURE_HELP = (
    f"What to maximise: {', '.join(MEASURES)}. Default: edge; with quotas, clique where that works."
)
MeasureName = Annotated[str | None, Option(_MEASURE_HELP, Choice("NAME", MEASURES))]


class DiversitySummary(Summary):
    k: int
    measure: str
    value: float | None
    value_is_exact: bool
    upper_bound: float | None
    """No allowed set has a greater value. None without the triangle inequality."""
    short_groups: int | None = None
    """How many groups have given fewer than k rows."""

    def lines(self) -> Lines:
        yield "rows picked", self.k
        if self.value is not None:
            estimate = "" if self.value_is_exact else ", or less"
            label = "value" if self.short_groups is None else "least value of a group"
            yield label, f"{as_text(self.value)}{estimate} ({MEASURES[self.measure].meaning})"
        yield "upper bound", self.upper_bound
        yield "groups with fewer than k", self.short_groups or None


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
    by: By = None,
    options: DiversityOptions,
    reading: InputOptions,
) -> Result:
    """Pick k rows that are as different from each other as possible.

    The result has the columns rank (from 0) and id. The summary gives the set's value, and an
    upper bound on the value of any other set.
    """
    included = listed_or_read_ids(run.engine, options.include, reading.id)
    listed = replace(options, include=included)
    problem = DiversityProblem(k, measure, listed, has_groups=by is not None)
    if by is not None and (reading.gives_distances or options.stream):
        other = f"--kind {reading.kind}" if reading.gives_distances else "--stream"
        raise InputError(f"--by does not work with {other}; take one group at a time")
    if reading.gives_distances:
        matrix = matrix_candidates(run, problem, data, reading)
        return _one_set(run, problem, *pick(run, problem, lambda _: matrix))
    if options.stream:
        with stream_reducer(run, problem, data, reading) as reduce:
            found = pick(run, problem, reduce)
        return _one_set(run, problem, *found)
    with open_points(run.engine, data, reading) as source:
        table = TableInput(run, problem, source, reading, by)
        if by is None:
            return _one_set(run, problem, *pick(run, problem, table.candidates))
        table.space.vertices.check_group_column(("rank", "id"))
        group_column = table.space.vertices.group_column or ""
        named = ids_by_group(run.engine, options.include, reading.id, group_column)
        return _each_group(run, problem, table, list(pick_in_groups(run, problem, table, named)))


def _one_set(run: Run, problem: DiversityProblem, picked: Picked, candidates: Candidates) -> Result:
    chosen, measure, k = picked.rows, problem.goal.measure, len(picked.rows)
    if len(chosen["id"].unique()) < k:  # Only a stream's ids have not been checked.
        raise InputError("two of the chosen rows have the same id; make the ids unique")
    with run.phase("output"):
        result = _listed(run, problem, [picked], candidates.whole_rows, None)
        value = score(run, candidates.geometry, chosen, picked.selection)
    takes_all = k == candidates.described.section(InputSummary).points
    bound = value if takes_all else max(value, picked.selection.upper_bound)
    has_value = k > 1 or measure != "edge"
    is_exact, is_bounded = k <= MEASURES[measure].exact_up_to, has_value and candidates.is_metric
    found = DiversitySummary(
        k, measure, value if has_value else None, is_exact, bound if is_bounded else None
    )
    summary = [found, CoresetSummary(picked.coreset, picked.radius)]
    return replace(result, summary=summary) + candidates.described


def _each_group(
    run: Run, problem: DiversityProblem, table: TableInput, groups: list[Picked]
) -> Result:
    """The value and the bound are the least of any group that has a pair of rows."""
    space, measure, counts = table.space, problem.goal.measure, [len(one.rows) for one in groups]
    with run.phase("output"):
        result = _listed(run, problem, groups, table.whole_rows, space.vertices.group_column)
    paired = [one.selection for one in groups if len(one.rows) > 1]
    value = min((one.value for one in paired), default=None)
    bounds = (max(one.value, one.upper_bound) for one in paired if space.metric.is_metric)
    short = 0 if problem.only_scores else sum(count < (problem.goal.k or 0) for count in counts)
    is_exact = max(counts) <= MEASURES[measure].exact_up_to
    found = DiversitySummary(
        sum(counts), measure, value, is_exact, min(bounds, default=None), short
    )
    coreset = CoresetSummary(sum(one.coreset for one in groups), max(one.radius for one in groups))
    return replace(result, summary=[found, coreset]) + space.described


def _listed(
    run: Run,
    problem: DiversityProblem,
    sets: list[Picked],
    whole_rows: Callable[[pa.Table], dict[str, Any]],
    group_column: str | None,
) -> Result:
    engine, chosen = run.engine, pa.concat_tables(one.rows for one in sets).combine_chunks()
    if not len(chosen):
        raise InputError("the quotas allow no row; give the rows a category, or raise --quota")
    ranks = np.concatenate([np.arange(len(one.rows), dtype=np.int32) for one in sets])
    columns = {} if group_column is None else {group_column: chosen["grp"]}
    columns |= {"rank": arrow_values(ranks), "id": chosen["id"]}
    table = pa.table(columns | (whole_rows(chosen) if problem.options.whole_rows else {}))
    kept = engine.keep_input("diverse", engine.upload("diverse", table))
    rows = engine.sql("diversity/8_ranked", rows=kept, group_column=group_column)
    return Result((), {"diverse": rows}, rows, Preview(lambda: table[:PREVIEW_ROWS], len(table)))
