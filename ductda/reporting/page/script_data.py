"""What the page's scripts read. A point is a place in the order of the picture's rows."""

import math
from base64 import b64encode
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from jinja2.utils import htmlsafe_json_dumps

from ductda.kernels.job import Floats
from ductda.reporting.page import content as bounds
from ductda.reporting.page.content import Content, Feature, Id, Picture

# Okabe and Ito's colours, which colour-blind readers can tell apart, and a few more.
DIMENSION_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
_COLOURS = {
    "loop": ("#d55e00", "#a3195b", "#c98a00", "#7a3b10"),
    "void": ("#009e73", "#7b3294", "#1f8fb5", "#7f8f1a"),
    "cluster": ("#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#7f8f1a", "#7b3294", "#00776b"),
    "strays": ("#1c2127",),
}


def script_data(content: Content) -> dict[str, Any]:
    picture, summary = content.picture, content.summary
    points = {id_: point for point, id_ in enumerate(picture.rows["id"].to_pylist())}
    names, used = _names(picture, points)
    angles = {name: _as_bytes(values) for name, values in picture.angles.items()}
    used += sum(map(len, angles.values()))
    # Base64 takes 4 bytes for every 3, which is half the size of decimals.
    axes = picture.axes[: (bounds.MOST_ROW_BYTES - used) * 3 // (4 * 8 * len(points) or 1)]
    marks = {"is_sampled", "is_stray"} & {*picture.rows.column_names}
    return {
        "header": list(map(clipped, picture.header)),
        "names": names,
        "features": [_feature(feature, points) for feature in picture.features],
        "angles": angles,
        "isMap": summary.get("metric") == "haversine",
        "hasUnit": "columns" in summary
        and summary.get("metric") != "jaccard"
        and not {"evened", "standardized"} & summary.keys(),
        "axes": [
            {
                "name": clipped(axis.name),
                "values": b64encode(axis.values.astype("<f8").tobytes()).decode(),
                "isColumn": axis.is_column,
                "unit": axis.unit,
                "period": axis.period if axis.period < math.inf else None,
            }
            for axis in axes
        ],
        **{mark: "".join(map("01".__getitem__, picture.rows[mark].to_pylist())) for mark in marks},
    }


def clipped(value: object) -> str:
    text = str(value)
    return text if len(text) <= bounds.LONGEST_TEXT else f"{text[: bounds.LONGEST_TEXT]}…"


def _as_bytes(angles: Floats) -> str:
    """In 256ths of a turn, which is finer than the eye tells colours apart."""
    return b64encode((np.rint(angles / math.tau * 256) % 256).astype(np.uint8).tobytes()).decode()


def _feature(feature: Feature, points: dict[Id, int]) -> dict[str, Any]:
    colours = _COLOURS.get(feature.kind, DIMENSION_COLOURS[3:])
    number = feature.bar.number - 1 if feature.bar else feature.group or 0
    return {
        "name": feature.name,
        "kind": feature.kind,
        "standsOut": feature.stands_out,
        "colour": colours[number % len(colours) if feature.stands_out else 0],
        "size": feature.size,
        "points": [points[id_] for id_ in feature.rows],
        "simplices": [[points[id_] for id_ in simplex] for simplex in feature.simplices],
    }


def _names(picture: Picture, points: dict[Id, int]) -> tuple[list[list[str] | None], int]:
    """Each point's id and label, while there is room; and the bytes that they take.

    The features that stand out take turns, and then the others. An id is text, since JavaScript
    would round a long one.
    """
    turns = (
        chain(*zip_longest(*(f.rows for f in picture.features if f.stands_out == is_first)))
        for is_first in (True, False)
    )
    labels = picture.rows["label"].to_pylist() if picture.header[1:] else None
    names: list[list[str] | None] = [None] * len(points)
    used = 0
    for id_ in dict.fromkeys(chain(*turns, points)):
        if id_ is not None and used < bounds.MOST_TEXT_BYTES:
            point = points[id_]
            names[point] = [str(id_), clipped(labels[point] or "")] if labels else [str(id_)]
            used += len(htmlsafe_json_dumps(names[point]))
    return names, used
