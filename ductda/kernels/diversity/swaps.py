"""Improves a set by swapping its points, one at a time, for others of the core-set."""

import numpy as np

from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.diversity.measures import MEASURES
from ductda.kernels.diversity.quotas import Quotas
from ductda.kernels.job import Flags, Floats, Ints, Job

MOST_HELD_DISTANCES = 1 << 24
"""The search holds one from each chosen point to each point of the core-set, if they are so few."""
LEAST_GAIN = 1e-9
"""A swap must gain more than this share."""

# Work is counted in array elements, never in seconds, so that the result is repeatable.
_WORK_PER_EFFORT = 100_000_000
_WORK_PER_STEP = 20_000
_IDLE_RESTARTS_PER_EFFORT = 20
_TRIALS = 2


class SwapSearch:
    """The first `fixed` points stay. `quotas`, if any, must hold `chosen`, and stay met."""

    def __init__(
        self, job: Job, cloud: Cloud, measure: str, chosen: Ints, fixed: int, quotas: Quotas | None
    ) -> None:
        self.chosen = chosen.copy()
        self._job, self._cloud, self._measure, self._quotas = job, cloud, measure, quotas
        self._slots = np.arange(fixed, len(chosen))
        # `clique` reads one row of distances at a time, so it can measure them again.
        self._holds_rows = measure != "clique" or len(chosen) * len(cloud) <= MOST_HELD_DISTANCES
        self._rows = cloud.between(job, chosen if self._holds_rows else chosen[:0])
        self._totals = sum(map(self._row, range(len(chosen))), np.zeros(len(cloud)))
        self._work_left = 0.0

    def improve(self, effort: int, seed: int) -> None:
        """Swaps until none gains; then again after a few random swaps, keeping the best set."""
        self._work_left = effort * _WORK_PER_EFFORT
        self._climb()
        best, best_value, idle = self.chosen.copy(), self._value(self.chosen), 0
        random = np.random.default_rng(seed)
        while self._work_left > 0 and idle < effort * _IDLE_RESTARTS_PER_EFFORT:
            for slot in random.permutation(self._slots)[: 2 + idle % 4]:
                for point in random.permutation(np.flatnonzero(self._could_replace(slot)))[:1]:
                    self._put({slot: point})
            self._climb()
            value, idle = self._value(self.chosen), idle + 1
            if value > best_value * (1 + LEAST_GAIN):
                best, best_value, idle = self.chosen.copy(), value, 0
            self._put({slot: best[slot] for slot in np.flatnonzero(best != self.chosen).tolist()})

    def _row(self, slot: int) -> Floats:
        """The distances from the point in `slot` to all."""
        if self._holds_rows:
            return np.asarray(self._rows[slot])
        return np.asarray(self._cloud.between(self._job, self.chosen[[slot]])[0])

    def _climb(self) -> None:
        """Swaps while that gains. `clique` ignores the work limit: its ratio needs the end."""
        improved = True
        while improved:
            improved = False
            if self._holds_rows:
                inner = self._rows[:, self.chosen]
            else:
                inner = self._cloud.between(self._job, self.chosen, self.chosen)
            # The points with the nearest neighbours first.
            crowded = np.argsort(np.partition(inner, 1)[self._slots, 1], kind="stable")
            for slot in self._slots[crowded]:
                if self._work_left <= 0 and self._measure != "clique":
                    return
                better = self._better(slot)
                if better is not None:
                    self._put({slot: better})
                    improved = True

    def _better(self, slot: int) -> int | None:
        """A point that would raise the value if it replaced the one in `slot`."""
        is_open, old = self._could_replace(slot), self.chosen[slot]
        scores = []
        if self._measure != "edge":
            scores.append(self._totals - self._row(slot))
        if self._measure != "clique":
            others = (np.arange(len(self.chosen)) != slot)[:, None]
            scores.append(self._rows.min(axis=0, where=others, initial=np.inf))
            self._work_left -= self._rows.size
        self._work_left -= _WORK_PER_STEP + 4 * len(is_open)
        if len(scores) == 1:  # The score is the gain itself.
            point = int(np.where(is_open, scores[0], -1).argmax())
            gains = is_open[point] and scores[0][point] > scores[0][old] * (1 + LEAST_GAIN)
            return point if gains else None
        points, trial = np.flatnonzero(is_open), self.chosen.copy()
        needed = self._value(trial) * (1 + LEAST_GAIN)
        trials = (points[np.argsort(-score[points], kind="stable")[:_TRIALS]] for score in scores)
        for trial[slot] in dict.fromkeys(np.concatenate(list(trials))):
            if self._value(trial) > needed:
                return int(trial[slot])
        return None

    def _could_replace(self, slot: int) -> Flags:
        is_open = np.ones(len(self._cloud), np.bool_)
        if self._quotas:
            self._quotas.remove(self.chosen[slot])
            is_open = self._quotas.allowed()
            self._quotas.add(self.chosen[slot])
        is_open[self.chosen] = False
        if self._cloud.has_copies:  # A swap must not leave fewer distinct points.
            is_used = np.zeros(len(is_open), np.bool_)
            is_used[np.delete(self._cloud.originals[self.chosen], slot)] = True
            if not is_used[self._cloud.originals[self.chosen[slot]]]:
                is_open &= ~is_used[self._cloud.originals]
        return is_open

    def _put(self, points: dict[int, int]) -> None:
        if self._quotas:
            for slot in points:
                self._quotas.remove(self.chosen[slot])
            for point in points.values():
                self._quotas.add(point)
        for slot, point in points.items():
            [row] = self._cloud.between(self._job, np.array([point]))
            self._totals += row - self._row(slot)
            self.chosen[slot] = point
            if self._holds_rows:
                self._rows[slot] = row
            self._work_left -= _WORK_PER_STEP + 4 * len(row)

    def _value(self, points: Ints) -> float:
        measure, count = MEASURES[self._measure], len(points)
        distances: Floats = self._cloud.between(self._job, points, points)
        is_hard = measure.exact_up_to < np.inf
        self._work_left -= count * (_WORK_PER_STEP + 4 * (2**count if is_hard else count))
        return measure.value(distances)
