"""Delegates from a stream that can be read again, in k times less memory than one pass needs.

The first pass only counts the rows of each anchor. The matching runs on these counts. The second
pass makes the same clusters again, and keeps the few rows that the matching used.
"""

from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.columns import numpy_values
from ductda.geometry import centres
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.diversity.sequential import match
from ductda.kernels.job import Ints, Job
from ductda.runtime.run import Run
from ductda.tools.diversity import delegates
from ductda.tools.diversity.blocks import BlockReader
from ductda.tools.diversity.candidates import gather
from ductda.tools.diversity.doubling import RunningCentres, appended, side_engine
from ductda.tools.diversity.problem import DiversityProblem

# The counts include copies, so rows are fetched for a matching this many times as large.
_SURPLUS = 4


class CountedClusters:
    def __init__(
        self, run: Run, problem: DiversityProblem, blocks: BlockReader, running: RunningCentres
    ) -> None:
        self._run, self._problem, self._blocks, self._running = run, problem, blocks, running
        self._counts, self._added = np.zeros(0, np.int64), 0
        # Where the earlier anchors went, by the number of each block that moved any.
        self._moves: dict[int, Ints] = {}
        self.passes = 1

    def add(self, block: pa.Table) -> None:
        with side_engine(self._run) as engine:
            moves, homes = self._running.add_and_assign(engine, block)
        if np.any(moves != np.arange(len(moves))):
            self._moves[self._added] = moves
        counts = np.bincount(homes, minlength=len(self._running.anchors))
        np.add.at(counts, moves, self._counts)
        self._counts, self._added = counts, self._added + 1

    def fetch_delegates(self, included: pa.Table | None) -> pa.Table | None:
        """Reads the input again; more than once only if many of the rows counted were copies."""
        k, kept, unread = self._problem.goal.k or 0, None, np.zeros(len(self._running.rows), int)
        unread[: len(self._counts)] = self._counts - 1
        held, missing = np.zeros_like(unread), np.minimum(unread, 1)
        while missing.any():
            missing *= kept is not None
            surplus = self._missing(kept, included, unread, k * _SURPLUS**self.passes)
            kept, sizes = self._read(wanted := held + np.maximum(missing, surplus))
            held = np.minimum(wanted, sizes)
            missing = self._missing(kept, included, unread := sizes - held, k)
        return kept

    def _read(self, wanted: Ints) -> tuple[pa.Table, Ints]:
        """The wanted number of each centre's rows, and how many it has. Centres do not count."""
        metric, heads = self._blocks.metric, self._running.rows
        replay, numbers = RunningCentres(self._run, self._problem, metric), heads["vertex"]
        kept, sizes = heads[:0].append_column("centre", numbers[:0]), np.zeros_like(wanted)
        for number, block in enumerate(self._blocks):
            with side_engine(self._run) as engine:
                _, homes = replay.add_and_assign(engine, block)
                for moves in (moves for at, moves in self._moves.items() if at > number):
                    homes = moves[homes]
                is_other = ~np.isin(numpy_values(block["vertex"]), numpy_values(numbers))
                sizes += np.bincount(homes[is_other], minlength=len(sizes))
                places = np.flatnonzero(is_other & (wanted[homes] > 0))
                if places.size:
                    own = numbers.take(arrow_values(homes[places]))
                    rows = centres.take_rows(block, places).append_column("centre", own)
                    assigned = delegates.in_clusters(engine, metric, rows := appended(kept, rows))
                    query = delegates.first_of_each(engine, assigned, heads, wanted)
                    kept = delegates.among(engine, rows, query)
        self.passes += 1
        return kept, sizes

    def _missing(self, kept: pa.Table | None, fixed: pa.Table | None, unread: Ints, k: int) -> Ints:
        """How many of each centre's unread rows `by_matching` would take, if it had them."""
        metric, count = self._blocks.metric, len(unread)
        rows, clusters = gather(self._running.rows, kept, fixed)
        cloud, places = centres.cloud_of_rows(metric, rows), np.arange(len(rows))
        included = places[:0]
        if fixed is not None:
            is_fixed = np.isin(numpy_values(rows["vertex"]), numpy_values(fixed["vertex"]))
            included = np.flatnonzero(is_fixed)
        is_free = (cloud.originals == places) & ~np.isin(places, cloud.originals[included])
        members, free = (
            np.bincount(clusters[(clusters >= 0) & flags], minlength=count)
            for flags in (True, is_free)
        )
        # Copies are kept last, so a cluster that has given one has no other points left.
        is_delegate = (clusters >= 0) & (places >= count)
        pairs = np.stack([clusters, cloud.originals])[:, is_delegate]
        points = np.bincount(np.unique(pairs, axis=1)[0], minlength=count)
        new_points = np.where(points < members - 1, 0, unread)

        def beyond(held: Ints, more: Ints, first: Ints, job: Job) -> Ints:
            most = min(k, int((held + more).sum()) + len(first))
            uses, _ = match(job, cloud, places[:count], held + more, most, first)
            return np.asarray(np.maximum(0, uses - held))

        if (free + new_points).sum() + len(included) < (self._problem.goal.k or 0):
            return np.clip(k - members, 0, unread)  # Copies are needed, from any cluster.
        compute = partial(self._run.resources.detached.compute, advice=centres.ADVICE, threads=1)
        missing = compute(partial(beyond, members, unread, places[:0]))
        if included.size or cloud.has_copies:
            missing = np.maximum(missing, compute(partial(beyond, free, new_points, included)))
        return missing
