"""Evens out the columns' units before clustering, or drops noisy axes, if a sample calls for it.

These are the frames that a report tries for its holes, and its rule with clusters in their place.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ductda.engine.columns import numpy_values
from ductda.geometry.denoising import Frame, column_units, likely_frames, nearest_in
from ductda.geometry.distances import Distances
from ductda.geometry.sampling import PointRows, random_vertices, upload_vertices
from ductda.geometry.space import Space
from ductda.io.metric_options import MetricOptions
from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.run import Run
from ductda.tools.clusters.density import NEIGHBOURS

# A gap is no chance if the rows on its edge are so many times as sparse as those of the cluster.
_CLEAR_GAP = 3
# Two labellings differ if more than this share of the rows change their cluster.
_CHANGED = 0.02


def in_fitting_frame(
    run: Run, space: Space | Distances, options: MetricOptions
) -> tuple[Space | Distances, list[str]]:
    """The points to cluster, and the steps in words. A named metric keeps the columns as given."""
    if options.metric or options.periods or isinstance(space, Distances):
        return space, []
    rows, may_even = PointRows(run, space, seed=0), not options.standardize
    with run.phase("units"):
        if space.vertices.group_column is not None:
            return _evened_groups(rows) if may_even else (space, [])
        _, sample = rows.sample(random_vertices(space.count, rows.sample_size, rows.seed))
        frame = run.resources.compute(
            lambda job: _choose(job, sample, likely_frames(job, sample, may_even))
        )
        return rows.in_frame(frame).whole, frame.in_words()


def _evened_groups(rows: PointRows) -> tuple[Space, list[str]]:
    """Each group by itself. All keep their number of coordinates, so none drops an axis."""
    engine, space = rows.run.engine, rows.whole
    groups = engine.fetch(engine.sql("homology/1_groups", vertices=space.vertices))
    starts = np.sort(numpy_values(groups["first_vertex"]))
    scales = np.ones((len(starts), space.metric.dimensions))
    for batch in _group_samples(rows, starts):
        chosen = upload_vertices(engine, np.concatenate([*batch.values()]))
        subset = space.subset(engine, chosen)
        fit = partial(_group_scales, rows.cloud(subset), [len(own) for own in batch.values()])
        scales[list(batch)] = rows.run.resources.compute(fit)
    if not (count := np.count_nonzero(scales.max(axis=1) > 1)):
        return space, []
    words = f"evened out the columns in {count:,} of {len(starts):,} groups"
    return rows.in_group_units(starts, scales), [words]


def _group_samples(rows: PointRows, starts: Ints) -> Iterator[dict[int, Ints]]:
    """The sampled vertices of each group that is large enough, for a few groups at a time."""
    batch, held = {}, 0
    for group, size in enumerate(np.diff(starts, append=rows.whole.count).tolist()):
        if size > NEIGHBOURS:
            batch[group] = starts[group] + random_vertices(size, rows.sample_size, rows.seed)
            held += len(batch[group])
        if batch and (held >= 10 * rows.sample_size or group == len(starts) - 1):
            yield batch
            batch, held = {}, 0


def _group_scales(cloud: Cloud, sizes: list[int], job: Job) -> Floats:
    scales = np.ones((len(sizes), cloud.points.shape[1]))
    for group, places in enumerate(np.split(np.arange(len(cloud)), np.cumsum(sizes)[:-1])):
        own = cloud.take(places)
        own = own.take(np.unique(own.originals))
        frame = _choose(job, own, likely_frames(job, own, may_even=True, may_project=False))
        if frame.scales is not None:
            scales[group] = frame.scales / frame.scales.min()
    return scales


@dataclass(frozen=True)
class _Trial:
    frame: Frame
    neighbours: Ints
    reaches: Floats
    labels: Ints
    """From 0; negative for a stray."""

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    def clear_count(self, values: Floats) -> int:
        """Of the clusters with a clear gap all round, in which these values are not all equal."""
        others = self.labels[self.neighbours]
        on_edge = ((others != self.labels[:, None]) & (others >= 0)).any(axis=1)
        members = (self.labels == label for label in range(self.count))
        return sum(
            bool(np.ptp(values[own]))
            and bool(
                np.all(self.reaches[own & on_edge] > _CLEAR_GAP * np.median(self.reaches[own]))
            )
            for own in members
        )

    def is_even_within(self, points: Floats, widest: np.intp) -> bool:
        """Whether the widest column is wide only because round clusters lie along it."""
        members = [points[self.labels == label] for label in range(self.count)]
        if len(members) < 2:
            return False
        centred = np.vstack([own - np.median(own, axis=0) for own in members])
        is_striped = not np.median(np.abs(centred[:, widest]))
        return not (is_striped or np.ptp(column_units(centred)))

    def differs_from(self, other: "_Trial") -> bool:
        both = (self.labels >= 0) & (other.labels >= 0)
        shared = np.zeros((self.count + 1, other.count + 1))
        np.add.at(shared, (self.labels[both], other.labels[both]), 1)
        moved = both.sum() - shared.max(axis=1).sum()
        return self.count != other.count or bool(moved > _CHANGED * len(both))


def _choose(job: Job, sample: Cloud, frames: list[Frame]) -> Frame:
    frames = [frame for frame in frames if not frame.is_plain]
    if not frames or len(sample) <= NEIGHBOURS:
        return Frame()
    best = given = _try(job, sample, Frame())
    for frame in frames:
        if frame.scales is not None and given.is_even_within(sample.points, frame.scales.argmax()):
            continue
        trial = _try(job, sample, frame)
        if trial.count > best.count:
            best = trial
        elif frame.scales is not None and frame.has_dominant_column and trial.differs_from(best):
            # Along a line, chance makes clusters too. Only those with clear gaps must not be lost.
            widest = sample.points[:, frame.scales.argmax()]
            best = trial if trial.count >= best.clear_count(widest) else best
    return best.frame


def _try(job: Job, sample: Cloud, frame: Frame) -> _Trial:
    from ductda.kernels.peaks import STRAY, find_peaks

    neighbours, distances = nearest_in(job, frame.of(sample), NEIGHBOURS)
    with np.errstate(divide="ignore"):
        logs = np.log(distances).astype(np.float32)
    peaks = find_peaks(job, neighbours, logs, np.ones(len(sample), np.int64), None)
    labels = np.searchsorted(np.unique(peaks[peaks != STRAY]), peaks)
    return _Trial(frame, neighbours, distances[:, -1], np.where(peaks == STRAY, -1, labels))
