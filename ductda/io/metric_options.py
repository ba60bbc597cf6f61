"""The options that say how far apart two points are, and how to find the close ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ductda.errors import InputError
from ductda.options import Choice, Option

NORMS = ("euclidean", "manhattan", "chebyshev")
"""The metrics that depend only on the differences of the coordinates."""
PRECOMPUTED = {"precomputed": "--kind matrix"}
METRICS = (*NORMS, "haversine", "cosine", "angular", "correlation", "jaccard")
METRIC = Choice("NAME", METRICS, instead=PRECOMPUTED)
PLANS = ("auto", "grid", "principal", "blocks")
# Twice a period is still a DOUBLE, and a cell's share of one is not subnormal.
_SHORTEST_PERIOD, _LONGEST_PERIOD = 1e-290, 1e300


@dataclass(frozen=True, kw_only=True)
class MetricOptions:
    """Distances between points."""

    metric: Annotated[
        str | None,
        Option(
            "euclidean (the default), manhattan, chebyshev, haversine (latitude and longitude in "
            "degrees; gives km), cosine, angular (radians), correlation, or jaccard (for sets "
            "and fingerprints).",
            METRIC,
        ),
    ] = None
    period: Annotated[
        str | float | Sequence[float] | None,
        Option("The side of a periodic box, or one for each coordinate; inf is no wrap.", "A,B,C"),
    ] = None
    standardize: Annotated[bool, Option("Scale each coordinate to mean 0 and variance 1.")] = False
    plan: Annotated[
        str,
        Option(
            "How to find the edges: auto, grid (three axes), principal or blocks.",
            Choice("NAME", PLANS),
        ),
    ] = "auto"

    def __post_init__(self) -> None:
        if self.standardize and self.metric == "haversine":
            raise InputError("haversine needs degrees as they are; leave out --standardize")
        if self.metric == "jaccard" and self.standardize:
            raise InputError("jaccard compares sets, which have no scale; leave out --standardize")
        if self.metric == "jaccard" and self.plan not in ("auto", "blocks"):
            raise InputError(f"--plan {self.plan} needs coordinates, not sets; use --plan blocks")
        if not self.periods:
            return
        if self.metric_name not in NORMS:
            raise InputError(f"--period needs one of {', '.join(NORMS)}, not {self.metric}")
        if self.standardize:
            raise InputError("--standardize would change the box; leave it or --period out")
        if self.plan not in ("auto", "grid"):
            raise InputError(f"--plan {self.plan} cannot wrap around a --period; use --plan grid")

    @property
    def metric_name(self) -> str:
        """The metric that applies, given or not."""
        return "euclidean" if self.metric is None else self.metric

    @property
    def periods(self) -> list[float]:
        """The periods as given; empty without any."""
        if self.period is None:
            return []
        given = self.period.split(",") if isinstance(self.period, str) else self.period
        try:
            periods = [float(period) for period in np.atleast_1d(given).tolist()]
        except (TypeError, ValueError):
            periods = []
        if not periods or not all(
            _SHORTEST_PERIOD <= period <= _LONGEST_PERIOD or period == math.inf
            for period in periods
        ):
            raise InputError(
                "period must be a length above 0, or one for each coordinate such as 5,5,inf "
                f"(inf does not wrap); got {self.period!r}"
            )
        return periods
