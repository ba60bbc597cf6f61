"""The bounded part of a result's tables that goes into its page."""

import math
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from ductda.engine.base import Engine, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.errors import LimitError
from ductda.geometry.distances import Distances
from ductda.geometry.space import Space
from ductda.kernels.job import Floats
from ductda.reporting.features import share_room
from ductda.reporting.labels import Labels
from ductda.reporting.page.content import (
    CURVE_STEPS,
    DIAGRAM_STEPS,
    MOST_ANGLES,
    MOST_FEATURES,
    MOST_SAMPLED_ROWS,
    SET_ASIDE,
    STRAY,
    Bar,
    Barcode,
    Feature,
    Picture,
)
from ductda.reporting.projection import axes_of
from ductda.runtime.run import Run
from ductda.tools.clusters.density import Clusters
from ductda.topology.angles import Loop, angles_at, landmark_angles
from ductda.topology.bulk import Bulk

_SHOWN_PIECES, _MOST_PIECES = 5, 20
_APART = {STRAY: "Strays", SET_ASIDE: "Set aside"}
# Beside those that stand out, for comparison.
_OTHER_BARS = 12
# One far row makes a long piece, so the charts end at this multiple of the last hole's end.
_PAST_HOLES = 1.5


def barcode_excerpt(
    engine: Engine,
    judged: Relation,
    eps: Mapping[int, float],
    standing: Mapping[int, int],
    clusters: int = 0,
) -> Barcode:
    """For each dimension, `eps` tells how far it was followed and `standing` how many stand out.

    In dimension 0, the longest bars stand out: one for each of the `clusters`, if given.
    """
    bars: list[Bar] = []
    for dim, end in eps.items():
        most = min(MOST_FEATURES, standing.get(dim, 0) + _OTHER_BARS)
        if not dim:
            most = min(max(_SHOWN_PIECES, clusters + 2), _MOST_PIECES)
        shown = engine.sql("report/5_shown_bars", judged=judged, dim=dim, eps=end, most=most)
        for at, row in enumerate(engine.rows(shown), start=1):
            stands_out = row["stands_out"] if dim else at <= clusters if clusters else None
            bars.append(
                Bar(dim, at, row["birth"], row["death"], end, stands_out, row["cycle"] or [])
            )
    ends = engine.row(engine.sql("report/5_extent", bars=judged, infinity=math.inf))
    low = min(ends["first_birth"] or 0.0, 0.0)
    cut = [bar.eps for bar in bars if bar.death == math.inf > bar.eps and bar.dim + bar.number > 1]
    top = max([ends["last_end"] or low, *cut])
    if any(standing.values()):
        top = min(top, _PAST_HOLES * max([ends["last_hole_end"], *cut]))
    top = top if top > low else low + 1
    seen = engine.sql("report/5_bars_in_view", bars=judged, top=top, infinity=math.inf)
    spots = engine.sql("homology/7_plotted", bars=seen, infinity=math.inf, steps=DIAGRAM_STEPS)
    width = (top - low) / CURVE_STEPS
    curves = engine.sql("report/5_betti_curves", barcode=seen, infinity=math.inf, width=width)
    return Barcode(bars, engine.fetch(spots), engine.fetch(curves), low, top)


def picture_excerpt(
    engine: Engine,
    rows: Space | Distances,
    clusters: Clusters,
    set_aside: Table,
    labels: Labels | None,
    bars: list[Bar],
    summary: dict[str, Any],
) -> Picture:
    vertices = rows.vertices.table
    sizes = dict(enumerate(clusters.sizes[:MOST_FEATURES] if clusters.sizes[1:] else []))
    apart = {STRAY: clusters.strays, SET_ASIDE: set_aside.rows}
    sizes |= {group: size for group, size in apart.items() if size}
    holes, shares = share_room(bars, list(sizes.values()))
    id_type = engine.schema(engine.sql("output/all_rows", rows=vertices)).field("id").type
    corners = pa.array(sorted({id_ for hole in holes for id_ in hole.rows}), id_type)
    room = {"cluster": pa.array(sizes, pa.int32()), "most": pa.array(shares, pa.int32())}
    query = engine.sql(
        "report/6_shown_points",
        vertices=vertices,
        corners=engine.upload("corners", pa.table({"id": corners})),
        room=engine.upload("room", pa.table(room)),
        clusters=clusters.labels,
        set_aside=set_aside,
        stray_number=STRAY,
        set_aside_number=SET_ASIDE,
        labels=labels,
        share=MOST_SAMPLED_ROWS / clusters.labels.rows,
    )
    points = engine.fetch(query)
    members: dict[int, list[Any]] = {group: [] for group in sizes}
    for row in points.select(["id", "cluster", "is_set_aside"]).to_pylist():
        for group in members.keys() & {row["cluster"], SET_ASIDE if row["is_set_aside"] else None}:
            members[group].append(row["id"])
    groups = [
        Feature("strays", _APART[group], size, members[group], group=group)
        if group in _APART
        else Feature("cluster", f"Cluster {group + 1}", size, members[group], group=group)
        for group, size in sizes.items()
    ]
    header = [summary.get("id") or "id", *([labels.column] if labels else [])]
    return Picture(points, header, holes + groups, axes_of(engine, rows, points, summary))


def angles_excerpt(
    run: Run, bulk: Bulk, edges: Table, bars: list[Bar], picture: Picture
) -> dict[str, Floats]:
    """What `angles` gives the picture's rows, by the name of each loop that stands out."""
    standing = [bar for bar in bars if bar.dim == 1 and bar.stands_out]
    if len(standing) > MOST_ANGLES:
        return {}
    loops = [Loop(bar.birth, min(bar.death, bar.eps), bar.cycle) for bar in standing]
    try:
        known = landmark_angles(run, bulk, edges, loops, len(loops))
    except LimitError:  # The colours are not worth the report.
        return {}
    if known is None:
        return {}
    angles = angles_at(run, bulk, known, numpy_values(picture.rows["vertex"]))
    return {standing[loop].name: each for loop, each in zip(known.loops, angles, strict=True)}
