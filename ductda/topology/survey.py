"""Tries ever stronger preparations on a sample, and takes the mildest that shows the most holes.

No test on the rows alone tells a sparse arc from stray rows, or a narrow column from one in
another unit. So each preparation has to earn its place by what the barcode then shows.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ductda.geometry.centres import start_of
from ductda.geometry.denoising import (
    Frame,
    column_units,
    nearest_in,
    smoothed,
    without_noisy_axes,
)
from ductda.kernels.diversity.cloud import Cloud, Traversal, flat
from ductda.kernels.homology import HomologyOptions, flag_barcode
from ductda.kernels.job import Floats, Ints, Job
from ductda.topology.affordable import MOST_POINTS
from ductda.topology.noise import near_misses, noise_limit

LEAST_ROWS = 50
"""With fewer distinct rows, a density means nothing."""
# The landmarks of prepared points: for loops; and for voids, or a closer look at a near miss.
_LANDMARKS, _MANY_LANDMARKS = 700, 2500
# Voids are followed until the mean point has so many neighbours, or among so few to their end.
_VOID_NEIGHBOURS, _FEW_FOR_VOIDS = 150, 250
# If one column is so much wider than all the others, the rows as given are hardly more than a line.
_DOMINANT = 10
# Strays matter if holes are so much wider without them, or the landmarks so much finer.
_WIDER, _FINER = 1.4, 2
# A loop that only one preparation shows must pass the limit by this factor.
_CLEAR = 1.15
# The bars of a second sample may miss the limit by this factor and still agree with the first.
_TOLERANCE = 1.2


@dataclass(frozen=True)
class Step:
    stray_ratio: float = math.inf
    """A row is a stray if its neighbours are this many times as far as those of the median row."""
    moves: int = 0
    width: int = 1
    """A move takes this many times the usual number of neighbours."""
    rows_per_landmark: int = 3
    """Landmarks must be coarser than the clumps that chance and moves make."""


_LADDER = (
    Step(),
    Step(4),
    Step(8),
    Step(2),
    Step(2, 1, 1, 5),
    Step(4, 2, 1, 6),
    Step(2, 6, 2, 8),
)


@dataclass(frozen=True)
class Sample:
    """Distinct rows in one frame."""

    job: Job
    cloud: Cloud
    frame: Frame

    @property
    def neighbours(self) -> int:
        return max(8, round(math.sqrt(len(self.cloud)) / 3))

    @cached_property
    def reaches(self) -> Floats:
        """From each row, the mean distance to its neighbours."""
        return np.asarray(nearest_in(self.job, self.cloud, self.neighbours)[1].mean(axis=1))

    def stray_reach(self, step: Step) -> float:
        return step.stray_ratio * float(np.median(self.reaches))


@dataclass(frozen=True)
class Holes:
    """What the barcode of some landmarks shows in one dimension."""

    landmarks: Traversal
    eps: float
    """How far the bars were followed."""
    deaths: Floats
    """Of the bars that stand out."""
    margins: Floats
    """For every bar, its death / birth over the limit."""

    @property
    def count(self) -> int:
        return len(self.deaths)


@dataclass(frozen=True)
class Trial:
    sample: Sample
    step: Step
    kept: Ints
    """The places in the sample of the rows that are no strays."""
    cloud: Cloud
    """Those rows after their moves."""
    holes: dict[int, Holes]

    @property
    def counts(self) -> list[int]:
        return [holes.count for holes in self.holes.values()]

    @property
    def margin(self) -> float:
        """By what factor the weakest of the holes that stand out passes the limit."""
        margins = np.concatenate([holes.margins for holes in self.holes.values()])
        return float(margins[margins > 1].min(initial=math.inf))


@dataclass(frozen=True)
class Survey:
    job: Job
    homology: int
    eps: float
    landmarks: int | None
    seed: int
    may_even: bool
    """Whether the columns may be rescaled."""

    def choose(self, sample: Cloud, given: dict[int, tuple[Cloud, float]]) -> Trial | None:
        """None if no preparation is called for.

        `given` has, for each dimension, the points that would otherwise be analysed and their
        covering radius, unless they are too many.
        """
        plain = Sample(self.job, sample, Frame())
        # The reaches round to 0 beside a value that is hundreds of powers of ten larger.
        if len(sample) < LEAST_ROWS or not np.median(plain.reaches):
            return None
        holes = {1: self._as_given(1, sample, given)}
        untouched = Trial(plain, Step(), np.arange(len(sample)), sample, holes)
        trials = [trial for framed in self._framed(plain) for trial in self._climb(framed)]
        credible = [trial for trial in trials if _is_credible(trial, [untouched, *trials])]
        trials = credible + self._closer_look([untouched, *trials], [untouched, *credible])
        if self.homology == 2:
            # Only among the best for loops, so that asking for voids never costs one.
            most = max(trial.counts for trial in [untouched, *trials])
            trials = [self._with_voids(trial) for trial in trials if trial.counts == most]
            if untouched.counts == most:
                holes[2] = self._as_given(2, sample, given)
        best = untouched
        for trial in trials:
            if trial.counts > best.counts or (
                trial.counts == best.counts and self._is_called_for(trial, best, best is untouched)
            ):
                best = trial
        return None if best is untouched else best

    def recurs(self, trial: Trial, second: Cloud) -> bool:
        """Whether another sample, prepared alike, shows as many holes."""
        frame = trial.sample.frame
        sample = Sample(self.job, _in_frame(second, frame), frame)
        again = self._try(sample, trial.step, len(trial.holes[1].landmarks.order))
        again = self._with_voids(again) if self.homology == 2 else again
        return all(
            np.sum(holes.margins > _TOLERANCE) <= count <= np.sum(holes.margins > 1 / _TOLERANCE)
            for holes, count in zip(again.holes.values(), trial.counts, strict=True)
        )

    def _as_given(self, dim: int, sample: Cloud, given: dict[int, tuple[Cloud, float]]) -> Holes:
        if dim in given:
            return self._holes(dim, *given[dim])
        return self._holes(dim, sample, 0, MOST_POINTS[dim])

    def _framed(self, plain: Sample) -> Iterator[Sample]:
        cloud, frames = plain.cloud, [Frame()]
        if cloud.norm != "euclidean" or cloud.chord_to or cloud.unit != 1:
            yield plain
            return
        if np.isinf(cloud.periods).all():
            if self.may_even and np.ptp(units := column_units(cloud.points)):
                frames.append(Frame(units))
            frames = [without_noisy_axes(self.job, frame, cloud.points) for frame in frames]
        for frame in frames:
            yield Sample(self.job, _in_frame(cloud, frame), frame)

    def _climb(self, sample: Sample) -> Iterator[Trial]:
        tried = set()
        for step in _LADDER:
            kept = np.count_nonzero(sample.reaches <= sample.stray_reach(step))
            if step.moves and not sample.cloud.has_coordinates:
                return
            if step.moves or kept not in tried:
                yield self._try(sample, step)
            tried.add(kept)

    def _closer_look(self, trials: list[Trial], credible: list[Trial]) -> list[Trial]:
        """The most promising trial with more landmarks, if a near miss may then stand out."""
        hopes = [trial.holes[1].count + near_misses(trial.holes[1].margins) for trial in trials]
        if self.landmarks or max(hopes) <= max(trial.holes[1].count for trial in credible):
            return []
        trial = trials[int(np.argmax(hopes))]
        most = min(_MANY_LANDMARKS, len(trial.sample.cloud) // trial.step.rows_per_landmark)
        is_finer = most > len(trial.holes[1].landmarks.order)
        closer = [self._try(trial.sample, trial.step, most)] if is_finer else []
        return [trial for trial in closer if _is_credible(trial, credible)]

    def _try(self, sample: Sample, step: Step, most: int = _LANDMARKS) -> Trial:
        kept = np.flatnonzero(sample.reaches <= sample.stray_reach(step))
        cloud = sample.cloud.take(kept)
        if step.moves:
            cloud = smoothed(self.job, cloud, step.width * sample.neighbours, step.moves)
        count = min(self.landmarks or most, len(sample.cloud) // step.rows_per_landmark)
        return Trial(sample, step, kept, cloud, {1: self._holes(1, cloud, None, count)})

    def _with_voids(self, trial: Trial) -> Trial:
        most = len(trial.sample.cloud) // trial.step.rows_per_landmark
        voids = self._holes(2, trial.cloud, None, min(self.landmarks or _MANY_LANDMARKS, most))
        return replace(trial, holes=trial.holes | {2: voids})

    def _holes(self, dim: int, cloud: Cloud, radius: float | None, count: int = 0) -> Holes:
        """Among all the points of a cloud with this covering radius, or `count` prepared ones."""
        job, first = self.job, [start_of(self.seed, len(cloud))]
        landmarks = cloud.farthest_first(job, count or len(cloud), first)
        distances = cloud.between(job, landmarks.order, landmarks.order)
        eps = self.eps if dim == 1 else min(self.eps, void_eps(distances))
        # Past the enclosing radius, the complex is a cone.
        src, dst = np.nonzero(np.triu(distances <= min(eps, distances.max(axis=1).min()), 1))
        order = np.argsort(lengths := distances[src, dst])
        bounds, wanted = np.array([0, len(distances)]), HomologyOptions(dim)
        bars = flag_barcode(job, src[order], dst[order], lengths[order], bounds, wanted)
        birth, death = bars.birth[bars.dim == dim], bars.death[bars.dim == dim]
        merges = bars.death[bars.dim == 0]
        limit = noise_limit(dim, birth, death, merges, radius or landmarks.radius, radius is None)
        margins = limit.margins(birth, death, eps)
        return Holes(landmarks, eps, np.minimum(death, eps)[margins > 1], margins)

    def _is_called_for(self, trial: Trial, best: Trial, is_untouched: bool) -> bool:
        """Whether a trial is worth taking although it shows no more holes than the best so far."""
        if not is_untouched and best.margin < _TOLERANCE < trial.margin:
            return True
        if trial.step.moves or self.eps < math.inf:
            return False
        frame = trial.sample.frame
        if frame.scales is not None and best.sample.frame.scales is None:
            second, widest = np.sort(frame.scales)[-2:]
            return not any(best.counts) and bool(widest > _DOMINANT * second)
        if frame is not best.sample.frame and not (is_untouched and frame.is_plain):
            return is_untouched
        return len(trial.kept) < len(best.kept) and _strays_matter(trial, best)


def _is_credible(trial: Trial, others: list[Trial]) -> bool:
    """Among several tries, one may pass the limit by chance; but not clearly, and not two."""
    return trial.margin > _CLEAR or any(
        other is not trial and other.counts >= trial.counts for other in others
    )


def _strays_matter(trial: Trial, best: Trial) -> bool:
    for holes, before in zip(trial.holes.values(), best.holes.values(), strict=True):
        if holes.deaths.sum() > _WIDER * before.deaths.sum():
            return True
    gaps, gaps_before = (one.holes[1].landmarks.distances for one in (trial, best))
    last = min(len(gaps), len(gaps_before)) - 1
    # The second landmark tells how wide the cloud is, which a few wild values decide.
    return any(gaps_before[place] > _FINER * gaps[place] for place in (min(1, last), last))


def _in_frame(cloud: Cloud, frame: Frame) -> Cloud:
    return cloud if frame.is_plain else flat(frame.apply(cloud.points))


def void_eps(distances: Floats) -> float:
    """How far voids are followed among the points of this square matrix."""
    if len(distances) <= _FEW_FOR_VOIDS:
        return math.inf
    place = len(distances) * (_VOID_NEIGHBOURS + 1)
    return float(f"{np.partition(distances, place, axis=None)[place]:.3g}")
