"""What a page holds. Each part is bounded, so that the file stays under 5 MB."""

import math
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from ductda.kernels.job import Floats
from ductda.reporting.scale import Scale
from ductda.topology.noise import Limit

MOST_FEATURES = 300
"""Of each kind: loops, voids or clusters."""
MOST_ANGLES = 12
"""With more loops, none colours the points."""
MOST_FEATURE_ROWS = 10_000
MOST_CORNERS = 60_000
"""Of all the holes' edges and triangles."""
MOST_SAMPLED_ROWS = 8000
MOST_TEXT_BYTES = 1_000_000
"""Of the rows' ids and labels."""
MOST_ROW_BYTES = 2_300_000
"""Of that text, the angles and the coordinates together."""
MOST_NAMES = 40
LONGEST_TEXT = 200
DIAGRAM_STEPS = 120
CURVE_STEPS = 400
STRAY, SET_ASIDE = -1, -2
"""In place of a cluster's number."""
UNITS = {"haversine": "km", "angular": "radians"}
"""Of the distances of a metric."""

Id = int | str


def kind_of(dim: int) -> str:
    """What a bar of this dimension is called."""
    return ("piece", "loop", "void")[dim] if dim < 3 else f"{dim}-hole"


@dataclass(frozen=True)
class Bar:
    dim: int
    number: int
    """From 1 in each dimension."""
    birth: float
    death: float
    eps: float
    """How far it was followed."""
    stands_out: bool | None
    """None if it was not judged."""
    cycle: list[list[Id]]
    """Its edges or triangles, if they were traced."""
    is_early: bool = False
    """Whether it is born at -inf, so that `birth` is only where it is drawn from."""

    @property
    def name(self) -> str:
        if not self.dim and self.stands_out is not None:
            # The clusters themselves are numbered by their size.
            return f"Cluster bar {self.number}"
        return f"{kind_of(self.dim).capitalize()} {self.number}"


@dataclass(frozen=True)
class Barcode:
    bars: list[Bar]
    """By dimension; in each, those that stand out come first."""
    spots: pa.Table
    """See `homology/7_plotted.sql`."""
    curves: pa.Table
    """See `report/5_betti_curves.sql`."""
    low: float
    top: float
    """The charts show from `low` to `top`."""


@dataclass(frozen=True)
class Feature:
    """What a reader can choose: a hole, a cluster, the strays or the rows set aside."""

    kind: str
    name: str
    size: int
    """The number of all its rows."""
    rows: list[Id]
    """As many as there was room for; those of a loop in walking order."""
    simplices: list[list[Id]] = field(default_factory=list)
    bar: Bar | None = None
    group: int | None = None
    """A cluster's number, `STRAY` or `SET_ASIDE`."""

    @property
    def stands_out(self) -> bool:
        return self.bar is None or bool(self.bar.stands_out)


@dataclass(frozen=True)
class Axis:
    name: str
    values: Floats
    is_column: bool
    """False if it was computed for the picture."""
    unit: float = 1.0
    """So much of it is drawn as long as one unit of any other axis."""
    period: float = math.inf


@dataclass(frozen=True)
class Picture:
    """The rows that a page holds, in one order."""

    rows: pa.Table
    """Columns: id; label if there is one; with axes, cluster (or `STRAY`) and is_sampled."""
    header: list[str]
    """The user's names for the id and any label."""
    features: list[Feature]
    axes: list[Axis] = field(default_factory=list)
    """The first three are shown at the start. For places: latitude, longitude."""
    angles: dict[str, Floats] = field(default_factory=dict)
    """Of the rows, by the name of a loop."""


@dataclass(frozen=True)
class Report:
    """What the page of a report says, beside its charts."""

    profile: list[dict[str, Any]]
    limits: dict[int, Limit]
    scale: Scale
    asked_for_landmarks: bool
    is_filtered: bool
    commands: list[str]


@dataclass(frozen=True)
class Content:
    summary: dict[str, Any]
    barcode: Barcode
    picture: Picture
    report: Report | None = None
    """None for a bare barcode."""
    measure: str = "distance"
    """What births and deaths are."""

    @property
    def unit(self) -> str:
        return UNITS.get(self.summary.get("metric", ""), "") if self.measure == "distance" else ""
