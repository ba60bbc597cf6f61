"""A metric space, and what its metric promises about the stored coordinates."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ductda.engine.base import Engine, Relation
from ductda.engine.columns import numpy_values
from ductda.geometry.vertices import Vertices
from ductda.io.formats.arrays import arrow_values
from ductda.io.metric_options import NORMS
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.result import Result

if TYPE_CHECKING:
    from ductda.kernels.long_vectors import Points

EARTH_RADIUS = 6371.0088
"""The mean radius in kilometres."""
# Far more than the relative error of a computed distance, up to millions of coordinates.
ROUNDING = 1 + 1e-9
SUMS = {"apart": pa.float64(), "together": pa.float64()}
"""The columns that `Metric.sums` makes."""


@dataclass(frozen=True)
class Metric:
    """A distance, and how a row holds a point for it.

    In SQL, `distance(metric)` measures between the rows `a` and `b`.
    """

    name: str
    dimensions: int
    """Of the stored coordinates. Those of haversine, cosine and angular are unit vectors, and
    those of jaccard are sets as io/sets.py packs them. Correlation is cosine on centred rows."""
    listed: bool = False
    """Whether they are one list `xs` and not the columns x1, x2, ..."""
    periods: tuple[float, ...] = ()
    """One for each coordinate, or none at all."""
    extreme: bool = False
    """Whether the square of a difference may leave the range of a DOUBLE."""

    @property
    def columns(self) -> list[str]:
        return ["xs"] if self.listed else [f"x{i}" for i in range(1, self.dimensions + 1)]

    @property
    def radius(self) -> float:
        return EARTH_RADIUS if self.name == "haversine" else 1.0

    @property
    def of_sets(self) -> bool:
        """If so, the stored coordinates mean nothing alone: no axis bounds a distance."""
        return self.name == "jaccard"

    @property
    def is_metric(self) -> bool:
        """Whether the triangle inequality holds."""
        return self.name != "cosine"

    def axis_reach(self, eps: float) -> float:
        """How far apart, up to rounding, two points within eps can be on one stored coordinate."""
        if self.name in NORMS:
            return eps
        if self.name == "cosine":
            return math.sqrt(2 * min(eps, 2))
        return 2 * math.sin(min(eps / self.radius, math.pi) / 2)

    def straight_reach(self, eps: float) -> float:
        """As `axis_reach`, but along the straight line between the stored points."""
        diagonal = math.sqrt(self.dimensions) if self.name == "chebyshev" else 1
        return self.axis_reach(eps) * diagonal

    def matrix(self, rows: pa.Table) -> NDArray[Any]:
        """The stored coordinates of some rows, one point to a row."""
        if self.listed:
            lists = rows["xs"]
            items = pa.chunked_array([c.flatten() for c in lists.chunks], lists.type.value_type)
            if len(items) == len(rows) * self.dimensions:
                return numpy_values(items).reshape(-1, self.dimensions)
            padded = np.zeros((len(rows), self.dimensions))  # Sets may differ in length.
            lengths = np.concatenate([numpy_values(c.value_lengths()) for c in lists.chunks])
            padded[np.arange(self.dimensions) < lengths[:, None]] = numpy_values(items)
            return padded
        return np.stack([numpy_values(rows[column]) for column in self.columns], axis=1)

    def points(self, job: Job, matrix: Floats) -> "Points":
        """For kernels whose distances must have the same bits as those of SQL."""
        from ductda.kernels.long_vectors import as_points

        return as_points(job, matrix, self.name, self.periods, self.extreme, self.radius)

    def sums(self, job: Job, firsts: Floats, seconds: Floats, pairs: Ints) -> dict[str, pa.Array]:
        """For pairs of listed points, the columns that `distance_from_sums` reads in SQL."""
        from ductda.kernels.long_vectors import measure_pairs

        found = measure_pairs(job, self.points(job, firsts), self.points(job, seconds), pairs)
        return dict(zip(SUMS, map(arrow_values, found), strict=True))


@dataclass(frozen=True)
class Space:
    vertices: Vertices
    """Of the whole input, also in a subset."""
    table: Relation
    """Columns: `keys`, `metric.columns`, and perhaps others."""
    count: int
    metric: Metric
    names: list[str]
    """What to call each stored coordinate."""
    ranges: list[tuple[float, float]]
    """Bounds on each stored coordinate."""
    resolution: float
    """Cells finer than this tell no more points apart."""
    plan: str
    """The way to find edges that the user asked for."""
    column_names: list[str]
    """The input's names for its coordinates."""
    id_column: str | None
    described: Result = field(default_factory=Result)

    @property
    def grouped(self) -> bool:
        return self.vertices.group_count > 1

    @property
    def keys(self) -> list[str]:
        return ["vertex", "group_number"] if self.vertices.group_column is not None else ["vertex"]

    @property
    def radius(self) -> float:
        """No stored point is farther from 0 in a straight line."""
        if self.metric.name not in NORMS:
            return ROUNDING
        return math.hypot(*(max(-low, high) for low, high in self.ranges)) * ROUNDING or 1.0

    @property
    def diameter(self) -> float:
        """No computed distance is greater."""
        metric = self.metric
        if metric.name not in NORMS:
            half_turn = math.pi * metric.radius * ROUNDING
            return {"cosine": 2.0, "jaccard": 1.0}.get(metric.name, half_turn)
        sides = [high - low for low, high in self.ranges]
        if metric.periods:
            sides = [min(side, p / 2) for side, p in zip(sides, metric.periods, strict=True)]
        lengths = {"euclidean": math.hypot(*sides), "manhattan": sum(sides)}
        return lengths.get(metric.name, max(sides)) * ROUNDING

    def subset(self, engine: Engine, chosen: Relation) -> "Space":
        """The points listed in the column `vertex` of `chosen`; they keep their numbers."""
        table = engine.store("subset", engine.sql("space/subset", points=self.table, chosen=chosen))
        return replace(self, table=table, count=table.rows)
