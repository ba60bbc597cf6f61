"""The bounded part of a report's tables that goes into its page."""

import math
from typing import Any

import pyarrow as pa

from ductda.engine.base import Engine, Query
from ductda.io.points import MOST_UNLISTED
from ductda.reporting.cloud import Cloud
from ductda.reporting.page.content import (
    CURVE_STEPS,
    DIAGRAM_STEPS,
    MOST_BARS,
    MOST_CORNERS,
    MOST_LISTED_COLUMNS,
    MOST_OTHER_POINTS,
    Bar,
    Barcode,
    Picture,
)
from ductda.reporting.projection import project
from ductda.reporting.structure import Structure
from ductda.runtime.run import Run

_SHOWN_PIECES = 10
# Beside those that stand out, for comparison.
_LEAST_BARS = 20


def barcode_excerpt(engine: Engine, judged: Query, eps: float, standing: list[int]) -> Barcode:
    """`standing` counts the bars that stand out in each dimension from 1."""
    counts = [_SHOWN_PIECES, *(min(MOST_BARS, max(_LEAST_BARS, n + 5)) for n in standing)]
    rows = [
        row
        for dim, most in enumerate(counts)
        for row in engine.rows(
            engine.sql("report/5_shown_bars", judged=judged, dim=dim, eps=eps, most=most)
        )
    ]
    bars = _within_budget(rows)
    plotted = engine.sql("homology/7_plotted", bars=judged, infinity=math.inf, steps=DIAGRAM_STEPS)
    spots = engine.fetch(plotted)
    ends = [end for column in ("birth", "death") for end in spots[column].to_pylist()]
    ends += [bar.birth for bar in bars]
    top = max(filter(math.isfinite, [*ends, *(eps for bar in bars if bar.cut_off)])) or 1.0
    values = {"barcode": judged, "infinity": math.inf, "width": top / CURVE_STEPS}
    return Barcode(bars, spots, engine.fetch(engine.sql("report/5_betti_curves", **values)), top)


def _within_budget(rows: list[dict[str, Any]]) -> list[Bar]:
    """The bars with as much of their cycles as a page may hold; those that stand out go first."""
    room = MOST_CORNERS
    for row in sorted(rows, key=lambda row: not row["stands_out"]):
        cycle, corners = row["cycle"] or [], row["dim"] + 1
        row["size"] = len({corner for simplex in cycle for corner in simplex})
        row["cycle"] = cycle[: room // corners]
        room -= len(row["cycle"]) * corners
    return [Bar(**row) for row in rows]


def picture_excerpt(
    run: Run, cloud: Cloud, structure: Structure, bars: list[Bar], summary: dict[str, Any]
) -> Picture:
    # Imported here because every command would wait for it.
    import pyarrow.compute as pc

    engine, vertices = run.engine, cloud.vertices
    ids = {corner for bar in bars for simplex in bar.cycle for corner in simplex}
    id_type = engine.schema(engine.sql("output/all_rows", rows=vertices.table)).field("id").type
    names = summary.get("columns", [])[:MOST_LISTED_COLUMNS]
    coordinates = [f"x{at}" for at in range(1, len(names) + 1)]
    whole = cloud.whole.table
    if len(summary.get("columns", [])) > MOST_UNLISTED:
        shown = dict(enumerate(coordinates, start=1))
        whole = engine.sql("points/4_unlist", points=whole, kept={"id": "id"}, names=shown)
    query = engine.sql(
        "report/6_shown_points",
        vertices=vertices.table,
        whole=whole,
        corners=engine.upload("corners", pa.table({"id": pa.array(sorted(ids), id_type)})),
        labels=structure.labels,
        colours=structure.colours,
        coordinates=coordinates,
        share=MOST_OTHER_POINTS / vertices.count,
    )
    points = engine.fetch(query)
    return Picture(
        rows=points.select(["id", *coordinates]),
        header=[summary.get("id") or "id", *names],
        projection=project(engine, cloud, points, summary),
        pieces=pc.index_in(points["label"], value_set=structure.pieces["label"]).to_pylist(),
        colours=points["colour"].to_pylist(),
    )
