"""From a table of bars to what the user gets: rows, a view, a summary and a picture."""

import math

import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.geometry.vertices import Vertices
from ductda.io.output.barcode_plot import MOST_BARS, STEPS, draw_barcode
from ductda.io.output.plot import Plot
from ductda.runtime.run import PREVIEW_ROWS, Run
from ductda.topology.persistence.flag import groups_of
from ductda.topology.persistence.reduction import Wanted

_SHOWN_OF_EACH_DIMENSION = 4


def deliver_barcode(
    run: Run, vertices: Vertices, bars: Table, wanted: Wanted, eps: float, plot: Plot | None
) -> None:
    engine = run.engine

    def as_barcode(chosen: Relation) -> Query:
        return barcode_rows(engine, vertices, chosen, eps, bool(wanted.cycles))

    def longest(count: int) -> Query:
        parts = [
            engine.sql("homology/7_longest", bars=bars, dim=dim, count=count)
            for dim, total in enumerate(run.summary["bars"])
            if total
        ]
        return engine.sql("output/union", parts=parts)

    with run.phase("output"):
        run.summary.update(_totals(run, bars, wanted))
        _deliver(run, "barcode", as_barcode(bars))
        if run.options.fetch == "none" and not run.options.quiet:
            run.preview(engine.fetch(as_barcode(longest(_SHOWN_OF_EACH_DIMENSION))))
            if not run.wants_rows:
                run.summary["rows"] = bars.rows
    if plot:
        run.summary["plot"] = plot.summary["output"]
        with run.phase("plot"):
            spots = engine.sql("homology/7_plotted", bars=bars, infinity=math.inf, steps=STEPS)
            with plot.drawing() as figure:
                rows = engine.fetch(spots), engine.fetch(longest(MOST_BARS))
                draw_barcode(figure, *rows, run.summary)


def barcode_rows(
    engine: Engine, vertices: Vertices, bars: Relation, eps: float, cycles: bool
) -> Query:
    return engine.sql(
        "homology/6_barcode",
        bars=bars,
        groups=groups_of(engine, vertices),
        group_column=vertices.group_column,
        eps=eps,
        infinity=math.inf,
        cycles=cycles,
    )


def deliver_betti(run: Run, vertices: Vertices, alive: Table, wanted: Wanted) -> None:
    engine = run.engine
    rows = engine.sql(
        "homology/6_betti",
        bars=alive,
        groups=groups_of(engine, vertices),
        group_column=vertices.group_column,
        dims=range(wanted.homology + 1),
    )
    with run.phase("output"):
        run.summary["betti"] = _totals(run, alive, wanted)["betti"]
        _deliver(run, "betti", rows)
        if vertices.group_column is not None and not run.wants_rows:
            run.preview(pa.Table.from_batches([next(engine.batches(rows))[:PREVIEW_ROWS]]))
            run.summary["rows"] = vertices.group_count * (wanted.homology + 1)


def _deliver(run: Run, view: str, rows: Query) -> None:
    run.view(view, rows)
    if run.wants_rows:
        run.deliver(rows)


def _totals(run: Run, bars: Table, wanted: Wanted) -> dict[str, list[int]]:
    """The counts of bars and of those still alive, by dimension, over all groups."""
    totals = {key: [0] * (wanted.homology + 1) for key in ("bars", "betti")}
    for row in run.engine.rows(run.engine.sql("homology/7_totals", bars=bars, infinity=math.inf)):
        for key, counts in totals.items():
            counts[row["dim"]] = row[key]
    return totals
