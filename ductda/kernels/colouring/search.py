"""The search for few colours. It counts steps, not seconds, so that its results repeat."""

from dataclasses import dataclass

import numpy as np

from ductda.kernels.colouring import MANY_RIVALS, tabu
from ductda.kernels.colouring.bounds import clique_size, two_colouring
from ductda.kernels.colouring.conflicts import NONE, Conflicts, induced
from ductda.kernels.colouring.greedy import UNLIMITED, colour_in_order, first_fit
from ductda.kernels.colouring.orders import dsatur, smallest_last
from ductda.kernels.job import Ints, Job

_LEAST_CLIQUE_STEPS = 20_000_000
# A graph with fewer vertices than this gets fewer steps, by the square of its size.
_FULL_EFFORT_FROM = 100
_RESTARTS = 4
# The steps that Python's share of a pass is worth, beside those for each vertex's place in it.
_STEPS_PER_PASS, _STEPS_TO_SORT = 20_000, 20


@dataclass
class Search:
    job: Job
    conflicts: Conflicts
    effort: int
    """The budget of steps for one goal, such as fewer colours."""
    random: np.random.Generator

    @property
    def steps(self) -> int:
        count = min(self.conflicts.vertex_count, _FULL_EFFORT_FROM)
        return self.effort * count**2 // _FULL_EFFORT_FROM**2

    def fewest_colours(self, enough: int) -> tuple[Ints, int]:
        """A colouring and a lower bound. Fewer colours than `enough` are of no use."""
        job, conflicts = self.job, self.conflicts
        if not conflicts.is_graph:
            bound = int(conflicts.holdings.holders[0])
            colour = colour_in_order(job, conflicts, hardest_first(conflicts))
            return self.improve(colour, max(bound, enough)), bound
        order, core = smallest_last(job, conflicts.graph)
        colour = colour_in_order(job, conflicts, order)
        steps = max(self.effort // 4, _LEAST_CLIQUE_STEPS)
        bound = clique_size(job, conflicts.graph, order, core, colour_count(colour), steps)
        if bound < 3 <= colour_count(colour):
            if (sides := two_colouring(job, len(core), conflicts.edges)) is not None:
                return sides, 2
            bound = 3
        goal = max(bound, enough)
        if colour_count(colour) <= goal or not self.effort:
            return colour, bound

        # A vertex with a core number below the goal finds a colour whatever comes before it.
        members = np.flatnonzero(core >= goal)
        dense = conflicts if len(members) == len(core) else induced(job, conflicts, members)
        best = dsatur(job, dense.graph, colour_count(colour) - 1)
        best = Search(job, dense, self.effort, self.random).improve(
            colour[members] if best is None else best, goal
        )
        if colour_count(best) < colour_count(colour):
            colour.fill(NONE)
            colour[members] = best
            first_fit(job, conflicts, order, colour)
        return compact(colour), bound

    def improve(self, best: Ints, goal: int, capacity: int = UNLIMITED) -> Ints:
        """Iterated greedy and then tabu search; first from `best`, then from random orders."""
        for restart in range(_RESTARTS):
            if colour_count(best) <= goal:
                break
            steps = self.steps // _RESTARTS
            colour = self._iterate_greedy(best, restart > 0, goal, capacity, steps // 4)
            best = min(colour, best, key=colour_count)
            steps -= steps // 4
            while colour_count(best) > goal and steps > 0:
                # A tight colouring, if there is one, can be easier to find than a looser one.
                fewer = goal if restart == _RESTARTS - 2 else colour_count(best) - 1
                found, spent = self.repair(_largest_first(colour), fewer, capacity, steps)
                steps -= spent
                if found is not None:
                    best = colour = compact(found)
        return best

    def repair(
        self, colour: Ints, colours: int, capacity: int, steps: int
    ) -> tuple[Ints | None, int]:
        """Tabu search, where it applies; and the steps that it took."""
        cells = len(colour) * colours
        if not self.conflicts.is_graph or cells > min(tabu.MOST_CELLS, steps):
            return None, steps
        seed = int(self.random.integers(2**63))
        return tabu.repair(self.job, self.conflicts.graph, colour, colours, capacity, steps, seed)

    def _iterate_greedy(
        self, colour: Ints, afresh: bool, goal: int, capacity: int, steps: int
    ) -> Ints:
        """Culberson's method: first fit, taking whole classes in turn, never needs more colours."""
        overhead = _STEPS_PER_PASS + _STEPS_TO_SORT * len(colour)
        while steps > self.conflicts.size + overhead and (afresh or colour_count(colour) > goal):
            if afresh:
                turn = self.random.permutation(len(colour))
            elif (way := self.random.random()) < 0.4:
                turn = -colour
            elif way < 0.8:
                turn = _largest_first(colour)
            else:
                turn = self.random.permutation(colour_count(colour))[colour]
            colour, afresh = self.job.full(len(colour), NONE), False
            order = np.argsort(turn, kind="stable")
            steps -= first_fit(self.job, self.conflicts, order, colour, capacity) + overhead
        return colour


def hardest_first(conflicts: Conflicts) -> Ints:
    """The vertices in descending order of their number of conflicts."""
    if conflicts.is_graph:
        return np.argsort(-np.diff(conflicts.graph.start), kind="stable")
    start, resources, holders, _ = conflicts.holdings
    rivals = np.diff(np.concatenate([[0], np.cumsum(holders[resources] - 1)])[start])
    mixed = np.random.default_rng(0).permutation(len(rivals))
    return mixed[np.argsort(-np.minimum(rivals[mixed], MANY_RIVALS), kind="stable")]


def colour_count(colour: Ints) -> int:
    return int(colour.max()) + 1


def compact(colour: Ints) -> Ints:
    """The same classes, numbered without gaps."""
    return np.cumsum(np.bincount(colour) > 0, dtype=np.int32)[colour] - 1


def _largest_first(colour: Ints) -> Ints:
    """The same classes, numbered by descending size."""
    return np.argsort(np.argsort(-np.bincount(colour), kind="stable"))[colour]
