"""What a page holds. Each part is bounded, so that the file stays under 5 MB."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from ductda.kernels.job import Floats
from ductda.reporting.scale import Scale
from ductda.topology.noise import Limit

HOLES = ("piece", "loop", "void")
"""What a bar of each dimension is called."""

MOST_BARS = 60
"""Of each dimension."""
MOST_CORNERS = 24_000
"""Of all the cycles' edges and triangles. Each point is a corner at least twice."""
MOST_OTHER_POINTS = 4000
MOST_LISTED_COLUMNS = 8
MOST_LISTED_BYTES = 1_000_000
MOST_NAMES = 40
LONGEST_TEXT = 200
DIAGRAM_STEPS = 120
CURVE_STEPS = 400


@dataclass(frozen=True)
class Bar:
    dim: int
    birth: float
    death: float
    cut_off: bool
    stands_out: bool
    cycle: list[list[int | str]]
    """Its edges or triangles, or as many of them as there was room for."""
    size: int
    """The points on its whole cycle."""


@dataclass(frozen=True)
class Barcode:
    bars: list[Bar]
    """By dimension; in each, those that stand out come first."""
    spots: pa.Table
    """See `homology/7_plotted.sql`."""
    curves: pa.Table
    """See `report/5_betti_curves.sql`."""
    top: float
    """Nothing happens past this distance."""


@dataclass(frozen=True)
class Projection:
    coordinates: Floats
    """One row for each point."""
    names: list[str]
    source: str
    """own, principal or distances."""
    periods: list[float]
    aspect: float | None = 1.0
    """The length of a unit across over that of a unit up; None if they have no common measure."""


@dataclass(frozen=True)
class Picture:
    """The drawn points, in one order."""

    rows: pa.Table
    """The id and the first coordinates."""
    header: list[str]
    projection: Projection
    pieces: list[int]
    """From 0, for the largest."""
    colours: list[int]


@dataclass(frozen=True)
class Content:
    summary: dict[str, Any]
    profile: list[dict[str, Any]]
    limits: dict[int, Limit]
    scale: Scale
    asked_for_landmarks: bool
    main_pieces: list[int]
    """Their sizes."""
    is_filtered: bool
    barcode: Barcode
    picture: Picture
    commands: list[str]
