"""The `features` and `compare` commands."""

import math
import sys
from dataclasses import fields
from itertools import islice
from typing import Annotated

import pyarrow as pa

from ductda.commands.declaring import command
from ductda.engine.base import Query
from ductda.errors import InputError
from ductda.io.bars import HIGHEST_DIMENSION
from ductda.io.metric_options import MetricOptions
from ductda.io.options import InputOptions
from ductda.options import Choice, Count, InputFile, Number, Option
from ductda.runtime.result import Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.tools.diagrams.comparing import compare_barcodes
from ductda.tools.diagrams.features import METHODS, MOST_FEATURES, FeatureOptions, find_features
from ductda.topology.given_barcode import read_barcodes

_SHOWN_ROWS, _SHOWN_COLUMNS = 10, 7
_FOR_POINTS = ["id", "kind", "absolute", "layout", *(each.name for each in fields(MetricOptions))]
_FINITE = Number(least=-sys.float_info.max, most=sys.float_info.max)

Bars = Annotated[
    InputFile,
    Option("A barcode: a file, or a table or view in the --db database.", "BARS", positional=True),
]
Groups = Annotated[
    str | int | None,
    Option("The column of the groups, or none. Default: the column before dim.", "COLUMN"),
]
Dimensions = Annotated[
    int | None,
    Option(
        "Take the dimensions up to this one. Default: all that the barcode has.",
        Count(most=HIGHEST_DIMENSION),
    ),
]
Cap = Annotated[
    float | None,
    Option("End the bars that never die or are cut off here, such as at their eps.", _FINITE),
]


class FeatureSummary(Summary):
    features: int
    method: str
    homology: int
    start: float | None = None
    stop: float | None = None

    def lines(self) -> Lines:
        yield "features", f"{self.features:,} ({self.method})"
        if self.start is not None:
            yield "grid", f"{as_text(self.start)} to {as_text(self.stop)}"


class DistanceSummary(Summary):
    distances: int
    distance: str
    order: float | None = None
    error: float | None = None


@command(example="ductda features bars.csv --method landscape -o features.csv", without=_FOR_POINTS)
def features(
    run: Run,
    bars: Bars,
    method: Annotated[
        str, Option(f"One of {', '.join(METHODS)}.", Choice("NAME", METHODS))
    ] = "statistics",
    *,
    resolution: Annotated[
        int | None,
        Option(
            "How many values the grid has. Default: 50, or 10 by 10 for an image.",
            Count(least=2, most=MOST_FEATURES),
        ),
    ] = None,
    layers: Annotated[int, Option("How many landscapes.", Count(least=1, most=1000))] = 5,
    bandwidth: Annotated[
        float | None,
        Option(
            "The standard deviation of an image's Gaussians. Default: one step of the grid.",
            Number(least=1e-300),
        ),
    ] = None,
    start: Annotated[
        float | None, Option("The grid's first value. Default: the least end of a bar.", _FINITE)
    ] = None,
    stop: Annotated[
        float | None, Option("The grid's last value. Default: the greatest finite end.", _FINITE)
    ] = None,
    cap: Cap = None,
    homology: Dimensions = None,
    by: Groups = None,
    reading: InputOptions,
) -> Result:
    """Turn each group of a barcode into one row of numbers, for a classifier or a regression.

    The result has the group, then columns such as h1_length_max. A bar that never dies or is cut
    off is counted, but has no length unless --cap gives it an end.
    """
    if start is not None and stop is not None and start > stop:
        raise InputError(f"--start must not be above --stop; got {start:g} and {stop:g}")
    [barcode] = read_barcodes(run, [bars], reading, by, homology)
    resolution = resolution or (10 if method == "image" else 50)
    options = FeatureOptions(method, resolution, layers, bandwidth, start, stop, cap)
    with run.phase("features"):
        found = find_features(run.engine, barcode, options)
    kept = run.engine.keep_input("features", found.table)
    order = [barcode.group_column or found.names[0]]
    rows = run.engine.sql("output/first_rows", rows=kept, order=order, most=kept.rows)
    summary = FeatureSummary(len(found.names), method, barcode.homology, *found.span or ())
    preview = _preview(run, rows, kept.rows, "the first columns")
    return Result([summary], {"features": rows}, rows, preview) + barcode.described


@command(example="ductda compare bars.csv --distance wasserstein", without=_FOR_POINTS)
def compare(
    run: Run,
    bars: Bars,
    other: Annotated[
        InputFile, Option("A second barcode to compare it with.", "OTHER", positional=True)
    ] = None,
    *,
    distance: Annotated[
        str, Option("bottleneck or wasserstein.", Choice("NAME", ("bottleneck", "wasserstein")))
    ] = "bottleneck",
    order: Annotated[
        float | None, Option("The Wasserstein distance's power. Default: 1.", Number(least=1))
    ] = None,
    error: Annotated[
        float,
        Option("Allow a distance to be too large by this share, such as 0.01.", Number(most=1)),
    ] = 0.0,
    cap: Cap = None,
    homology: Dimensions = None,
    by: Groups = None,
    reading: InputOptions,
) -> Result:
    """Measure how far apart two barcodes are, or each two groups of one.

    The result has the columns first and second (the groups, if there are any), dim and distance.
    Bars that never die or are cut off match only each other, unless --cap gives them an end.
    """
    if distance == "bottleneck" and order is not None:
        raise InputError("--order describes a Wasserstein distance; add --distance wasserstein")
    order = None if distance == "bottleneck" else order or 1.0
    given = [bars] if other is None else [bars, other]
    barcodes = read_barcodes(run, given, reading, by, homology)
    first, second = barcodes[0], barcodes[-1]
    if other is None and first.group_column is None:
        raise InputError("this barcode has no groups; give a second barcode to compare it with")
    engine = run.engine
    found = compare_barcodes(run, barcodes, order or math.inf, error, cap)
    kept = engine.keep_input("distances", found)
    rows = engine.sql("diagrams/4_distances", found=kept, first=first, second=second)
    summary = DistanceSummary(kept.rows, distance, order, error or None)
    preview = _preview(run, rows, kept.rows)
    return Result([summary], {"compare": rows}, rows, preview) + first.described


def _preview(run: Run, rows: Query, total: int, which: str = "") -> Preview:
    def fetch() -> pa.Table:
        schema, first = run.engine.schema(rows), islice(run.engine.batches(rows), 1)
        table = pa.Table.from_batches(list(first), schema)[:_SHOWN_ROWS]
        return table.select(table.column_names[:_SHOWN_COLUMNS])

    return Preview(fetch, total, which)
