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
from ductda.geometry.denoising import Frame, likely_frames, nearest_in, smoothed
from ductda.kernels.blas import one_thread
from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.job import Floats, Ints, Job
from ductda.topology.affordable import MOST_POINTS
from ductda.topology.holes import TOLERANCE, Holes, closed_by, find_holes, standing_cycles
from ductda.topology.noise import near_misses

LEAST_ROWS = 50
"""With fewer distinct rows, a density means nothing."""
# The landmarks of prepared points: for loops; and for voids, or a closer look at a near miss.
_LANDMARKS, _MANY_LANDMARKS = 700, 2500
_TRIAL_BYTES = 250_000_000
# Voids are followed until the mean point has so many neighbours, or among so few to their end.
_VOID_NEIGHBOURS, _FEW_FOR_VOIDS = 150, 250
# Strays matter if holes are so much wider without them, or the landmarks so much finer.
_WIDER, _FINER = 1.4, 2
# A loop that only one preparation shows must pass the limit by this factor.
_CLEAR = 1.15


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
class Choice:
    trial: Trial | None
    """None if no preparation is called for."""
    loops: Holes
    """Of that trial, or else of the rows as given."""
    rivals: list[Holes]
    """The loops of other preparations, which should be among those."""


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
        """The preparation that `weigh` finds called for, if any."""
        choice = self.weigh(sample, given)
        return choice.trial if choice else None

    def weigh(self, sample: Cloud, given: dict[int, tuple[Cloud, float]]) -> Choice | None:
        """None if the rows are too few to be prepared.

        `given` has, for each dimension, the points that would otherwise be analysed and their
        covering radius, unless they are too many.
        """
        plain = Sample(self.job, sample, Frame())
        # The reaches round to 0 beside a value that is hundreds of powers of ten larger.
        if len(sample) < LEAST_ROWS or not np.median(plain.reaches):
            return None
        untouched, *trials = self._first_trials(plain, given)
        credible = [trial for trial in trials if _is_credible(trial, [untouched, *trials])]
        trials = credible + self._closer_look([untouched, *trials], [untouched, *credible])
        if self.homology == 2:
            # Only among the best for loops, so that asking for voids never costs one.
            most = max(trial.counts for trial in [untouched, *trials])
            trials = [self._with_voids(trial) for trial in trials if trial.counts == most]
            if untouched.counts == most:
                untouched.holes[2] = self._as_given(2, sample, given)
        best = untouched
        for trial in trials:
            if trial.counts > best.counts or (
                trial.counts == best.counts and self._is_called_for(trial, best, best is untouched)
            ):
                best = trial
        rivals = _rivals(best, untouched, credible)
        return Choice(None if best is untouched else best, best.holes[1], rivals)

    def doubt(self, choice: Choice, second: Cloud | None) -> str | None:
        """What speaks against the loops: a second sample, prepared alike, or a rival."""
        job, cycles = self.job, standing_cycles(self.job, choice.loops)
        if (trial := choice.trial) and second:
            frame = trial.sample.frame
            sample = Sample(job, frame.of(second), frame)
            again = self._try(sample, trial.step, len(trial.holes[1].landmarks.order))
            again = self._with_voids(again) if self.homology == 2 else again
            for holes, count in zip(again.holes.values(), trial.counts, strict=True):
                if not holes.clear <= count <= np.sum(holes.margins > 1 / TOLERANCE):
                    return "a second sample gave another count"
            closed = closed_by(job, cycles, again.holes[1])
            is_missing = np.sum(closed > 1 / TOLERANCE) < len(cycles)
            if is_missing or np.sum(closed > TOLERANCE) < again.holes[1].clear:
                return "a second sample has its loops in other places"
        for rival in choice.rivals:
            if np.sum(closed_by(job, cycles, rival) > 1) < rival.count:
                return "the same rows, prepared in another way, have a loop in another place"
        return None

    def _first_trials(self, plain: Sample, given: dict[int, tuple[Cloud, float]]) -> list[Trial]:
        """The rows as given and then each step in each frame, several at once."""
        steps = [(framed, step) for framed in self._framed(plain) for step in _steps(framed)]
        at_once = int(max(1, min(self.job.threads, len(steps), self.job.room / _TRIAL_BYTES)))
        pool, each = self.job.share(1), replace(self, job=self.job.share(at_once))
        pool.threads = at_once

        def attempt(task: tuple[Sample, Step] | None) -> Trial:
            if task:
                return each._try(*task)
            holes = {1: each._as_given(1, plain.cloud, given)}
            return Trial(plain, Step(), np.arange(len(plain.cloud)), plain.cloud, holes)

        with one_thread():  # Or the trials would undo each other's limits.
            return pool.map(attempt, [None, *steps])

    def _as_given(self, dim: int, sample: Cloud, given: dict[int, tuple[Cloud, float]]) -> Holes:
        if dim in given:
            return self._holes(dim, *given[dim])
        return self._holes(dim, sample, 0, MOST_POINTS[dim])

    def _framed(self, plain: Sample) -> Iterator[Sample]:
        for frame in likely_frames(self.job, plain.cloud, self.may_even):
            yield plain if frame.is_plain else Sample(self.job, frame.of(plain.cloud), frame)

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
        return find_holes(job, dim, cloud, landmarks, distances, eps, radius)

    def _is_called_for(self, trial: Trial, best: Trial, is_untouched: bool) -> bool:
        """Whether a trial is worth taking although it shows no more holes than the best so far."""
        if not is_untouched and best.margin < TOLERANCE < trial.margin:
            return True
        if trial.step.moves or self.eps < math.inf:
            return False
        frame = trial.sample.frame
        if frame.scales is not None and best.sample.frame.scales is None:
            return not any(best.counts) and frame.has_dominant_column
        if frame is not best.sample.frame:
            return is_untouched
        return len(trial.kept) < len(best.kept) and _strays_matter(trial, best)


def _steps(sample: Sample) -> Iterator[Step]:
    """Those of the ladder that make a difference."""
    tried = set()
    for step in _LADDER:
        kept = np.count_nonzero(sample.reaches <= sample.stray_reach(step))
        if step.moves and not sample.cloud.has_coordinates:
            return
        if step.moves or kept not in tried:
            yield step
        tried.add(kept)


def _is_credible(trial: Trial, others: list[Trial]) -> bool:
    """Among several tries, one may pass the limit by chance; but not clearly, and not two."""
    return trial.margin > _CLEAR or any(
        other is not trial and other.counts >= trial.counts for other in others
    )


def _rivals(best: Trial, untouched: Trial, prepared: list[Trial]) -> list[Holes]:
    """The rows as given and the strongest preparation, if they have loops in the best frame."""

    def is_rival(trial: Trial) -> bool:
        return trial.sample.frame is best.sample.frame and trial.holes[1].count > 0

    ends = [*filter(is_rival, [untouched]), *list(filter(is_rival, prepared))[-1:]]
    return [trial.holes[1] for trial in ends if trial.holes[1] is not best.holes[1]]


def _strays_matter(trial: Trial, best: Trial) -> bool:
    for holes, before in zip(trial.holes.values(), best.holes.values(), strict=True):
        if holes.deaths.sum() > _WIDER * before.deaths.sum():
            return True
    gaps, gaps_before = (one.holes[1].landmarks.distances for one in (trial, best))
    last = min(len(gaps), len(gaps_before)) - 1
    # The second landmark tells how wide the cloud is, which a few wild values decide.
    return any(gaps_before[place] > _FINER * gaps[place] for place in (min(1, last), last))


def void_eps(distances: Floats) -> float:
    """How far voids are followed among the points of this square matrix."""
    if len(distances) <= _FEW_FOR_VOIDS:
        return math.inf
    place = len(distances) * (_VOID_NEIGHBOURS + 1)
    return float(f"{np.partition(distances, place, axis=None)[place]:.3g}")
