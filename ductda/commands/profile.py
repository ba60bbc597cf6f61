"""The `profile` and `merge-profiles` commands."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.shared import Data, Seed
from ductda.errors import InputError
from ductda.geometry.preparing import read_space
from ductda.geometry.search.edges import EpsSummary
from ductda.io.options import InputOptions
from ductda.io.output.rows import Output
from ductda.options import DISTANCE, By, Count, InputFile, Option, OutputFile
from ductda.runtime.result import PREVIEW_ROWS, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import DIGITS, as_text, table_lines
from ductda.tools.profile import saved
from ductda.tools.profile.scale import describe_scale
from ductda.tools.profile.statistics import Profile, Subject, lift, result_rows

Save = Annotated[OutputFile, Option("Save the profile, for merge-profiles to merge later.", "FILE")]

_ALL_DIGITS = 17


class Saved(Summary):
    saved: str


class MergeSummary(Summary):
    profiles: int
    points: int
    columns: list[str]
    by: str | None = None
    groups: int | None = None


@command(example="ductda profile points.csv --save points.profile", without=("layout", "absolute"))
def profile(
    run: Run,
    data: Data,
    eps: Annotated[
        float | None, Option("Also forecast the size of the complex at this eps.", DISTANCE)
    ] = None,
    *,
    by: By = None,
    save: Save = None,
    sample: Annotated[
        int | None, Option("How many points to find neighbours of; 0 suggests no eps.", Count())
    ] = None,
    seed: Seed = 0,
    reading: InputOptions,
) -> Result:
    """Describe each coordinate, measure how close the points lie, and suggest values of eps.

    The result has the columns name, count, mean, variance, skewness, kurtosis, min, max and
    distinct_count; with eps, also non_dispersion. The suggestions are in the summary.
    """
    if reading.gives_distances:
        raise InputError(
            f"profile needs coordinates, which --kind {reading.kind} does not have; "
            "`ductda barcode` takes distances with no --eps, and shows their scales"
        )
    file = None if save is None else run.also_writes(Output(save, ".parquet"))
    space = read_space(run, data, reading, by)
    subject = Subject(space.column_names, eps, space.vertices.group_column)
    space.vertices.check_group_column(subject.result_columns)
    scale = [] if sample == 0 else [describe_scale(run, space, eps, sample, seed)]
    with run.phase("statistics"):
        statistics = _result(run, lift(run.engine, space.vertices, subject), file)
    return replace(statistics, summary=[*scale, *statistics.summary]) + space.described


@command(
    example="ductda merge-profiles monday.profile tuesday.profile --save week.profile",
    without=("engine", "master"),
)
def merge_profiles(
    run: Run,
    files: Annotated[
        InputFile,
        Option("Profiles written with --save, or globs of them.", "FILE...", positional=True),
    ],
    *,
    save: Save = None,
) -> Result:
    """Combine saved profiles into the profile of all their rows, without reading the data.

    The result has the columns of profile. Neighbours need the data, so there are no suggestions.
    """
    paths = saved.find(files)
    file = None if save is None else run.also_writes(Output(save, ".parquet"))
    with run.phase("merge"):
        merged = saved.load(run.engine, paths)
        totals = run.engine.row(run.engine.sql("profile/totals", moments=merged.monoids["moments"]))
        by = merged.subject.by
        groups = None if by is None else totals["group_count"]
        summary = MergeSummary(len(paths), totals["points"], merged.subject.columns, by, groups)
        return _result(run, merged, file) + Result([summary])


def _result(run: Run, profile: Profile, file: Output | None) -> Result:
    engine, subject = run.engine, profile.subject
    statistics = engine.keep_input("profile", profile.statistics(engine))
    summary: list[Summary] = [] if subject.eps is None else [EpsSummary(subject.eps)]
    if file:
        reader = saved.saved_rows(engine, profile)
        with file.writing(reader.schema, run.database.scratch) as write:
            for batch in reader:
                write(batch)
        summary.append(Saved(file.name))
    rows, first = (result_rows(engine, subject, statistics, most) for most in (None, PREVIEW_ROWS))
    preview = Preview(partial(engine.fetch, first), statistics.rows, lines=_statistics_lines)
    return Result(summary, {"profile": rows}, rows, preview)


def _statistics_lines(rows: pa.Table) -> Iterator[str]:
    def cells(row: dict[str, Any]) -> dict[str, str]:
        size, span = max(-row["min"], row["max"]), row["max"] - row["min"]
        # Values far from 0 need more digits before they differ.
        more = math.floor(math.log10(max(size / span, 1))) if span else _ALL_DIGITS
        digits = min(DIGITS + more, _ALL_DIGITS)
        texts = {name: "-" if value is None else as_text(value) for name, value in row.items()}
        places = {name: float(f"{row[name]:.{digits}g}") for name in ("mean", "min", "max")}
        return texts | {name: repr(value).removesuffix(".0") for name, value in places.items()}

    table = pa.Table.from_pylist([cells(row) for row in rows.to_pylist()])
    return table_lines(table, rows.column_names.index("count"))
