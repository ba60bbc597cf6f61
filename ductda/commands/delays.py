"""The `delays` command."""

from dataclasses import fields
from typing import Annotated

import numpy as np
import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.shared import Data
from ductda.engine.base import Query
from ductda.engine.columns import numpy_values
from ductda.errors import InputError, LimitError
from ductda.io.metric_options import MetricOptions
from ductda.io.options import InputOptions
from ductda.kernels.delays import suggest_delay, suggest_dimension
from ductda.options import By, Choice, Count, Option
from ductda.runtime.resources import Needs
from ductda.runtime.result import Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.tools.delays.series import Series, read_series

_MOST_COORDINATES, _EXCERPT_SAMPLES, _SHOWN_ROWS = 1000, 20_000, 10

Order = Annotated[
    str | int | None,
    Option(
        "The column of times. Default: one of dates, or called time or t; else the rows' order.",
        "COLUMN",
    ),
]
Dimension = Annotated[
    int | None, Option("How many samples make a point. Default: suggested.", Count(least=1))
]
Delay = Annotated[
    int | None, Option("How many samples apart they are. Default: suggested.", Count(least=1))
]
Window = Annotated[
    int | None, Option("Make a cloud of each window of this many samples.", Count(least=1))
]
Step = Annotated[
    int | None,
    Option("Begin a window every N samples. Default: where the last one ends.", Count(least=1)),
]
Gaps = Annotated[
    str,
    Option(
        "Where the times are uneven: refuse, split the series there, or ignore it.",
        Choice("HOW", ("refuse", "split", "ignore")),
    ),
]
Repeats = Annotated[
    str,
    Option(
        "Where rows share a time: refuse, or take their mean, the first or the last.",
        Choice("HOW", ("refuse", "mean", "first", "last")),
    ),
]


class Embedding(Summary):
    dimension: int
    delay: int
    suggested: list[str]
    windows: int | None
    unused: int
    """The samples that are in no window, or in a stretch too short for one point."""

    def lines(self) -> Lines:
        for name in ("dimension", "delay"):
            yield name, f"{getattr(self, name)}{' (suggested)' if name in self.suggested else ''}"
        yield "windows", self.windows
        yield "unused samples", self.unused or None


@command(
    example="ductda delays signal.csv --order time --window 100 -o clouds.parquet",
    without=["kind", "absolute", "layout", *(field.name for field in fields(MetricOptions))],
)
def delays(
    run: Run,
    data: Data,
    *,
    order: Order = None,
    dimension: Dimension = None,
    delay: Delay = None,
    window: Window = None,
    step: Step = None,
    gaps: Gaps = "refuse",
    repeats: Repeats = "refuse",
    by: By = None,
    reading: InputOptions,
) -> Result:
    """Turn a time series into points, among which a period shows as a loop.

    A point is a sample and those that follow it by one, two, ... delays. The result has the columns
    window (if asked for), id (of the point's first row), and x_0, x_1, ... for each column x.
    """
    if step is not None and window is None:
        raise InputError("--step moves a window; add --window")
    engine, series = run.engine, read_series(run, data, reading, by, order, gaps, repeats)
    counted = engine.sql("delays/6_lengths", samples=series.samples)
    stretches = engine.fetch(counted)
    lengths = numpy_values(stretches["samples"])
    longest = f"the longest stretch of {series.vertices.source}"
    if window and window > lengths.max():
        raise InputError(f"{longest} has {lengths.max():,} samples; give a smaller --window")
    suggested = [name for name, n in {"dimension": dimension, "delay": delay}.items() if not n]
    room = window or int(lengths.max())
    if dimension is None or delay is None:
        [stretch] = stretches.slice(lengths.argmax(), 1).to_pylist()
        usual = window or int(np.quantile(lengths, 0.5, weights=lengths, method="inverted_cdf"))
        dimension, delay = _suggest(run, series, stretch, usual, dimension, delay)
    span = (dimension - 1) * delay + 1
    if span > room:
        raise InputError(
            f"a point spans {span:,} samples, but {'a window' if window else longest} has "
            f"{room:,}; give a smaller --dimension or --delay"
        )
    if dimension * len(series.names) > _MOST_COORDINATES:
        raise LimitError(
            f"a point would have {dimension * len(series.names):,} coordinates; the most is "
            f"{_MOST_COORDINATES:,}. Give a smaller --dimension"
        )
    names = {f"{n}_{k}": (x, k * delay) for x, n in series.names.items() for k in range(dimension)}
    series.vertices.check_group_column(
        ["id", *(["window"] if window else []), *map(str.lower, names)]
    )
    # With no window, the points count as windows of one span, a sample apart.
    width, step = (window, step or window) if window else (span, 1)
    each = (lengths[lengths >= width] - width) // step + 1
    count = int(each.sum()) * (width - span + 1)
    unused = int(lengths.sum() - ((each - 1) * min(step, width) + width).sum())
    _check_result_fits(run, series, count, len(names))
    layout = {"names": names, "span": span, "window": window, "step": step}
    group = series.vertices.group_column
    rows = engine.sql(
        "delays/8_embed", samples=series.samples, lengths=counted, group_column=group, **layout
    )
    preview = Preview(lambda: _first_rows(run, rows), count)
    summary = Embedding(dimension, delay, suggested, int(each.sum()) if window else None, unused)
    return Result([summary], {"delays": rows}, rows, preview) + series.described


def _suggest(
    run: Run,
    series: Series,
    stretch: dict[str, int],
    room: int,
    dimension: int | None,
    delay: int | None,
) -> tuple[int, int]:
    """What is not given, such that a point spans at most half of `room` samples."""
    wanted = {"coordinates": list(series.names), "most": _EXCERPT_SAMPLES}
    wanted |= {"series": stretch["series"], "stretch": stretch["stretch"]}
    rows = run.engine.fetch(run.engine.sql("delays/7_excerpt", samples=series.samples, **wanted))
    excerpt = np.column_stack([numpy_values(column) for column in rows.columns])
    reach = min(room, len(excerpt)) // 2
    delay = delay or suggest_delay(excerpt, max(1, reach // max(1, (dimension or 3) - 1)))
    return dimension or suggest_dimension(excerpt, delay, reach // delay + 1), delay


def _first_rows(run: Run, rows: Query) -> pa.Table:
    return pa.Table.from_batches([next(run.engine.batches(rows))[:_SHOWN_ROWS]])


def _check_result_fits(run: Run, series: Series, count: int, coordinates: int) -> None:
    keys = series.vertices.id_bytes + series.vertices.group_bytes + 8
    size = count * (keys + 8 * coordinates)
    needs = Needs(tables=size, arrow=size, parquet=size, text=2.5 * size)
    run.resources.require(needs, f"{count:,} points", "a larger --step, or a smaller --dimension")
