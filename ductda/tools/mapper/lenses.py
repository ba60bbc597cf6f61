"""Gives every row its lens values and, if the scale is ours to choose, its site."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.centres import by_vertex, cloud_of, default_part_size, parts_of
from ductda.geometry.denoising import Frame
from ductda.geometry.space import Metric, Space
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.blas import one_thread
from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.job import Floats, Ints, Job
from ductda.kernels.principal import principal_axes
from ductda.runtime.resources import Resources
from ductda.runtime.run import Run
from ductda.tools.mapper.skeleton import Skeleton

BUILT_IN = re.compile(r"geodesic|density|eccentricity|pca([1-9]\d{0,3})?")
_DENSITY_NEIGHBOURS, _ECCENTRICITY_ROWS, _ROWS_AT_ONCE = 15, 500, 4096
# The search for principal axes is close to exact if it is given so many more than are needed.
_SPARE_AXES = 30


def split_lenses(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    parts, depth = [""], 0
    for token in re.findall(r"""'[^']*'|"[^"]*"|`[^`]*`|.""", text, re.DOTALL):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


@dataclass(frozen=True)
class Placer:
    """Compares any rows with the sample. It holds no table, so Spark can send it to executors."""

    lenses: dict[str, str]
    """The built-in lenses, by the columns that get their values."""
    metric: Metric
    unit: float
    """The length of 1 in the sample, before its frame."""
    frame: Frame
    sample: Cloud
    kept: Ints
    axes: Floats
    site_of: Ints | None = None
    """Of each kept row. If set, every row gets a site, and the strays are left out."""
    reach: float = 0
    geodesic: Floats | None = None
    """Of each kept row."""

    @property
    def schema(self) -> pa.Schema:
        keys = ["vertex"] if self.site_of is None else ["vertex", "site"]
        return pa.schema(dict.fromkeys(keys, pa.int32()) | dict.fromkeys(self.lenses, pa.float64()))

    def place(self, resources: Resources, rows: pa.Table) -> pa.Table:
        return resources.compute(partial(self._place, by_vertex(rows)))

    def _place(self, rows: pa.Table, job: Job) -> pa.Table:
        cloud = cloud_of(self.metric, self.metric.matrix(rows))
        points = self.frame.apply(cloud.points * (cloud.unit / self.unit))
        columns, wanted = {"vertex": numpy_values(rows["vertex"])}, np.ones(len(rows), bool)
        if self.site_of is not None or self.geodesic is not None:
            rows_found, gaps = _nearest(job, self._kept_rows, points, 1)
            nearest, gap = rows_found[:, 0], gaps[:, 0]
        if self.site_of is not None:
            columns["site"] = self.site_of[nearest]
            wanted = gap <= self.reach
        for column, lens in self.lenses.items():
            if lens == "geodesic":
                assert self.geodesic is not None
                columns[column] = self.geodesic[nearest]
            elif lens == "density":
                columns[column] = self._density(job, points)
            elif lens == "eccentricity":
                columns[column] = self._eccentricity(job, points) * self.unit
            else:
                axis = self.axes[_axis_number(lens) - 1]
                with one_thread():
                    along = (points - self._kept_rows.points.mean(axis=0)) @ axis
                columns[column] = along * self.unit
        return pa.table({name: arrow_values(values[wanted]) for name, values in columns.items()})

    @property
    def _kept_rows(self) -> Cloud:
        return self.sample.take(self.kept)

    def _density(self, job: Job, points: Floats) -> Floats:
        """Minus the logarithm of the mean distance to the nearest sampled rows, itself left out."""
        k = min(_DENSITY_NEIGHBOURS, len(self.sample) - 1)
        if not k:
            return np.zeros(len(points))
        gaps = _nearest(job, self.sample, points, k + 1)[1]
        means = np.where(gaps[:, :1] > 0, gaps[:, :-1], gaps[:, 1:]).mean(axis=1)
        return np.asarray(-np.log(np.maximum(means * self.unit, np.finfo(float).tiny)))

    def _eccentricity(self, job: Job, points: Floats) -> Floats:
        count = min(_ECCENTRICITY_ROWS, len(self.kept))
        others = self.kept[np.linspace(0, len(self.kept) - 1, count).astype(int)]
        both = replace(self.sample, points=np.vstack([self.sample.points[others], points]))

        def mean_distances(start: int) -> Floats:
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(both)))
            return np.asarray(both.between(job, rows, np.arange(count)).mean(axis=1))

        return np.concatenate(job.map(mean_distances, range(count, len(both), _ROWS_AT_ONCE)))


def _nearest(job: Job, cloud: Cloud, points: Floats, k: int) -> tuple[Ints, Floats]:
    """For each of the points, the places of the nearest k of the cloud, and their distances."""
    from ductda.kernels.nearest import Labels, nearest

    periods = tuple(cloud.periods) if np.isfinite(cloud.periods).any() else ()
    nobody = Labels(np.full(len(points), -1), np.zeros(len(points), np.int32))
    return nearest(job, cloud.points, k, norm=cloud.norm, periods=periods, queries=(points, nobody))


def fit_placer(
    lenses: dict[str, str],
    metric: Metric,
    rows: Cloud,
    skeleton: Skeleton | None,
    *,
    gives_sites: bool,
) -> Placer:
    frame, sample, kept = Frame(), replace(rows, unit=1.0, chord_to=None), np.arange(len(rows))
    if skeleton:
        frame, sample, kept = skeleton.frame, skeleton.sample, skeleton.kept
    if metric.of_sets and any(lens.startswith("pca") for lens in lenses.values()):
        raise InputError(
            "sets have no principal axes; give --lens geodesic, density or eccentricity"
        )
    axes = _axes(sample.points[kept], [*lenses.values()])
    placer = Placer(lenses, metric, rows.unit, frame, sample, kept, axes)
    if skeleton and "geodesic" in lenses.values():
        placer = replace(placer, geodesic=skeleton.geodesic() * rows.unit)
    if skeleton and gives_sites:
        placer = replace(placer, site_of=skeleton.to_sites.argmin(axis=1), reach=skeleton.reach)
    return placer


def place_rows(run: Run, space: Space, placer: Placer) -> Table:
    """Columns: vertex, site if the placer gives sites, and one for each built-in lens."""
    engine, size = run.engine, max(1, default_part_size(space.metric) // 4)
    parts = parts_of(engine, space.table, space.metric, size)
    with run.resources.beside_queries(size * (400 + 40 * space.metric.dimensions)) as resources:
        place = partial(placer.place, resources)
        return engine.map_parts("placed", parts, "part", place, placer.schema)


def _axis_number(lens: str) -> int:
    return int(lens.removeprefix("pca") or 1)


def _axes(points: Floats, lenses: Sequence[str]) -> Floats:
    """As many principal axes as the lenses need, each with its largest weight positive."""
    count = max((_axis_number(lens) for lens in lenses if lens.startswith("pca")), default=0)
    if count > points.shape[1]:
        raise InputError(
            f"the rows have no principal axis {count}; give a --lens up to pca{points.shape[1]}"
        )
    if not count:
        return points[:0]
    with one_thread():
        axes = principal_axes(points, count + _SPARE_AXES)[:count]
    return np.asarray(axes * np.sign(axes[np.arange(count), abs(axes).argmax(axis=1)])[:, None])
