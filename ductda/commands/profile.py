"""The `profile` and `merge-profiles` commands."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from ductda.commands.declaring import command
from ductda.errors import InputError
from ductda.geometry.preparing import read_space
from ductda.io.options import By, Data, InputOptions
from ductda.io.output.rows import Output
from ductda.options import Help, PathLike, check_count, check_distance
from ductda.runtime.run import PREVIEW_ROWS, Run
from ductda.tools.profile import saved
from ductda.tools.profile.scale import describe_scale
from ductda.tools.profile.statistics import Profile, Subject, lift, result_rows

Save = Annotated[
    PathLike | None, Help("Save the profile, for merge-profiles to merge later.", "FILE")
]


@command(example="ductda profile points.csv --save points.profile")
def profile(
    run: Run,
    data: Data,
    eps: Annotated[
        float | None, Help("Add the non-dispersion and a forecast at this eps.", "DISTANCE", float)
    ] = None,
    *,
    by: By = None,
    save: Save = None,
    sample: Annotated[
        int | None,
        Help(
            "Find the neighbours of this many points; 0 skips them and the suggestions.", "N", int
        ),
    ] = None,
    seed: Annotated[int, Help("Chooses the sample.", "N", int)] = 0,
    reading: InputOptions,
) -> None:
    """Describe each coordinate, measure how close the points lie, and suggest values of eps.

    The result has the columns name, count, mean, variance, skewness, kurtosis, min, max and
    distinct_count; with eps, also non_dispersion. The suggestions are in the summary.
    """
    if reading.gives_distances:
        raise InputError(
            f"profile needs coordinates, which --kind {reading.kind} does not have; "
            "`ductda barcode` takes distances with no --eps, and shows their scales"
        )
    eps = None if eps is None else check_distance("eps", eps)
    sample = None if sample is None else check_count("sample", sample, least=0)
    seed = check_count("seed", seed, least=0)
    file = None if save is None else run.also_writes(Output(save, ".parquet"), data)
    space = read_space(run, data, reading, by)
    subject = Subject(run.summary["columns"], eps, space.vertices.group_column)
    space.vertices.check_group_column(subject.result_columns)
    if eps is not None:
        run.summary["eps"] = eps
    if sample != 0:
        scale = describe_scale(run, space, eps, sample, seed)
        run.summary.update(scale)
    with run.phase("statistics"):
        _deliver(run, lift(run.engine, space.vertices, subject), file)


@command(example="ductda merge-profiles monday.profile tuesday.profile --save week.profile")
def merge_profiles(
    run: Run,
    files: Annotated[
        PathLike | Sequence[PathLike],
        Help("Profiles written with --save, or globs of them.", "FILE...", positional=True),
    ],
    *,
    save: Save = None,
) -> None:
    """Merge saved profiles into that of all their rows, without the data.

    The result has the columns of profile. Neighbours need the data, so there are no suggestions.
    """
    if run.engine is not run.engine.local:
        raise InputError("merge-profiles runs on DuckDB alone; leave out --engine")
    paths = saved.find(files)
    file = None if save is None else run.also_writes(Output(save, ".parquet"), *paths)
    if run.output:
        for path in paths:
            run.output.check_is_not(path)
    with run.phase("merge"):
        merged = saved.load(run.engine, paths)
        totals = run.engine.row(run.engine.sql("profile/totals", moments=merged.monoids["moments"]))
        subject = merged.subject
        run.summary.update(profiles=len(paths), points=totals["points"])
        if subject.by is not None:
            run.summary.update(by=subject.by, groups=totals["group_count"])
        run.summary["columns"] = subject.columns
        if subject.eps is not None:
            run.summary["eps"] = subject.eps
        _deliver(run, merged, file)


def _deliver(run: Run, profile: Profile, file: Output | None) -> None:
    engine, subject = run.engine, profile.subject
    statistics = engine.keep_input("profile", profile.statistics(engine))
    rows = partial(result_rows, engine, subject, statistics)
    if file:
        reader = saved.saved_rows(engine, profile)
        with file.writing(reader.schema, run.database.scratch) as write:
            for batch in reader:
                write(batch)
        run.summary["saved"] = file.summary["output"]
    run.view("profile", rows())
    run.summary["rows"] = statistics.rows
    if run.wants_rows:
        run.deliver(rows())
    else:
        run.preview(engine.fetch(rows(PREVIEW_ROWS)))
