"""The steps that can bare the shape of a sample: on its columns, and among its neighbours.

`topology/survey.py` and `tools/clusters/units.py` decide which of them the data call for.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ductda.kernels.blas import one_thread
from ductda.kernels.diversity.cloud import Cloud, flat
from ductda.kernels.job import Floats, Ints, Job

# A column's spread lies between these quantiles, so that wild values have no say.
_SPREAD = (0.05, 0.95)
# Spreads within this factor of each other may well be the cloud's own proportions.
_SAME_UNIT = 4
# If one column is so much wider than all the others, the rows as given are hardly more than a line.
_DOMINANT = 10
# Stretching a column of a few codes would only split the cloud into copies of itself.
_MOST_CODES = 10
# The median of the principal axes is noise only if there are so many.
_LEAST_NOISY_COLUMNS = 6
# An axis is signal if it is this much above the edge of the Marchenko-Pastur law.
_ABOVE_NOISE = 1.1
# Rows that are this many times the median distance from the centre do not choose the axes.
_FAR_FROM_CENTRE = 5
# The dropped axes are noise if neighbours differ there by this share of what strangers do.
_UNPREDICTED = 0.7


@dataclass(frozen=True)
class Frame:
    """A change of coordinates that is fitted to a sample and can be applied to any row."""

    scales: Floats | None = None
    """What each column is divided by."""
    axes: Floats | None = None
    """Then, the principal axes that are kept, one to a row."""
    centre: Floats | float = 0.0
    most_residual: float = math.inf
    """How far from those axes noise takes a row."""

    @property
    def is_plain(self) -> bool:
        return self.scales is None and self.axes is None

    @property
    def has_dominant_column(self) -> bool:
        if self.scales is None:
            return False
        second, widest = np.sort(self.scales)[-2:]
        return bool(widest > _DOMINANT * second)

    def in_words(self) -> list[str]:
        steps = []
        if self.scales is not None:
            uneven = self.scales.max() / self.scales.min()
            steps += [f"evened out the columns, whose spreads were up to {uneven:,.0f} times apart"]
        if self.axes is not None:
            kept, columns = self.axes.shape
            axes = "axis" if kept == 1 else f"{kept} axes"
            steps += [f"kept the {axes} of {columns:,} that the rows follow; the rest is noise"]
        return steps

    def of(self, cloud: Cloud) -> Cloud:
        return cloud if self.is_plain else flat(self.apply(cloud.points))

    def apply(self, points: Floats) -> Floats:
        if self.scales is not None:
            points = points / self.scales
        if self.axes is None:
            return points
        along, residual = _split(points - self.centre, self.axes)
        # One more coordinate keeps a row far from the axes from landing among the others.
        return np.column_stack([along, np.maximum(residual - self.most_residual, 0)])


def likely_frames(job: Job, cloud: Cloud, may_even: bool, may_project: bool = True) -> list[Frame]:
    """One in the given units, and one in even units if they differ; each without noisy axes."""
    frames = [Frame()]
    is_flat = cloud.norm == "euclidean" and not cloud.chord_to and np.isinf(cloud.periods).all()
    if not is_flat or cloud.unit != 1:
        return frames
    if may_even and np.ptp(units := column_units(cloud.points)):
        frames.append(Frame(units))
    if not may_project:
        return frames
    return [without_noisy_axes(job, frame, cloud.points) for frame in frames]


def column_units(points: Floats) -> Floats:
    """For each column, the widest spread among the columns that seem to share its unit."""
    low, high = np.quantile(points, _SPREAD, axis=0)
    values = 1 + np.count_nonzero(np.diff(np.sort(points, axis=0), axis=0), axis=0)
    unit = (high - low).max() or 1.0
    units = np.where((high > low) & (values > _MOST_CODES), high - low, unit)
    for column in np.argsort(-units):
        unit = units[column] = unit if _SAME_UNIT * units[column] > unit else units[column]
    return units


def without_noisy_axes(job: Job, frame: Frame, points: Floats) -> Frame:
    """The frame with only the axes above the noise floor, if that noise blurs the neighbours."""
    if points.shape[1] < _LEAST_NOISY_COLUMNS:
        return frame
    points = frame.apply(points)
    away = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    points = points[away <= _FAR_FROM_CENTRE * np.median(away)]
    centred = points - (centre := points.mean(axis=0))
    with one_thread():
        _, sizes, axes = np.linalg.svd(centred, full_matrices=False)
    aspect = min(centred.shape) / max(centred.shape)
    # The law's median is close to 1 - aspect / 3.
    floor = np.median(sizes) * (1 + math.sqrt(aspect)) / math.sqrt(1 - aspect / 3)
    if not len(axes := axes[sizes > _ABOVE_NOISE * floor]):
        return frame
    along, residual = _split(centred, axes)
    neighbour, gap = (found[:, 0] for found in nearest_in(job, flat(along), 1))
    noise, differences = np.median(residual), _split(centred - centred[neighbour], axes)[1]
    if noise <= np.median(gap) or np.median(differences) < _UNPREDICTED * math.sqrt(2) * noise:
        return frame
    return replace(frame, axes=axes, centre=centre, most_residual=2 * float(noise))


def _split(centred: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """Each row's coordinates along the axes, and its distance from their span."""
    with one_thread():
        along = centred @ axes.T
        return along, np.linalg.norm(centred - along @ axes, axis=1)


def nearest_in(job: Job, cloud: Cloud, k: int) -> tuple[Ints, Floats]:
    """Each point's k nearest others, the nearest first, and their distances in `cloud.points`."""
    from ductda.kernels.nearest import nearest

    if cloud.norm == "matrix":
        places = np.array([np.argsort(row, kind="stable")[1 : k + 1] for row in cloud.points])
        return places, np.take_along_axis(cloud.points, places, axis=1)
    periods = tuple(cloud.periods) if np.isfinite(cloud.periods).any() else ()
    return nearest(job, cloud.points, k, norm=cloud.norm, periods=periods)


def smoothed(job: Job, cloud: Cloud, k: int, moves: int) -> Cloud:
    """Each point moved, again and again, to the mean of itself and its first k neighbours.

    The neighbours stay the same, because finding them anew would gather the points into clumps.
    """
    neighbours, points = nearest_in(job, cloud, k)[0], cloud.points
    wraps = np.flatnonzero(np.isfinite(cloud.periods))
    periods = cloud.periods[wraps]
    for _ in range(moves):
        pull = np.zeros_like(points)
        for others in neighbours.T:
            offsets = points.take(others, axis=0) - points
            if len(wraps):
                offsets[:, wraps] -= periods * np.rint(offsets[:, wraps] / periods)
            pull += offsets
        points = points + pull / (k + 1)
        points[:, wraps] %= periods
    if cloud.chord_to:
        points = points / np.linalg.norm(points, axis=1, keepdims=True)
    return replace(cloud, points=points)
