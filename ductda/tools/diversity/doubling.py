"""The centres of a stream, by doubling a threshold. Memory does not depend on its length.

Of the centres kept, the first are anchors: they are more than the threshold apart, and the rows
read so far are within twice the threshold of them. The other centres only improve the choice.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine
from ductda.engine.columns import numpy_values
from ductda.engine.database import Database
from ductda.engine.duck import DuckDBEngine
from ductda.geometry import centres
from ductda.geometry.space import Metric
from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.job import Ints, Job
from ductda.runtime.run import Run
from ductda.tools.diversity import delegates
from ductda.tools.diversity.problem import DiversityProblem

_CAP_WITH_NO_K = 1 << 17
_ONE_PART = 1 << 62


class RunningCentres:
    def __init__(self, run: Run, problem: DiversityProblem, metric: Metric) -> None:
        self._run, self._metric, self._resources = run, metric, run.resources.detached
        goal, self._seed = problem.goal, problem.goal.seed
        self.cap = problem.options.coreset_size or (
            max(256, 8 * goal.k) if goal.k else _CAP_WITH_NO_K
        )
        self._finest = 0 if goal.k else goal.min_distance / 2
        self._threshold, self._anchors = self._finest, 0
        self._rows: pa.Table | None = None
        self.radius = 0.0

    @property
    def rows(self) -> pa.Table:
        """The centres, once a block has been added."""
        assert self._rows is not None
        return self._rows

    @property
    def anchors(self) -> pa.Table:
        return self.rows[: self._anchors]

    def add(self, block: pa.Table) -> tuple[Metric, float]:
        """Returns the metric that suits the block, and how far a row is from the anchors."""
        rows = appended(self._rows, block)
        centres.require_memory(self._run, "a block", len(rows), self._metric)
        cloud = centres.cloud_of_rows(self._metric, rows)
        traverse = partial(self._traverse, cloud)
        order, reach = self._resources.compute(traverse, centres.ADVICE, threads=1)
        self._rows = centres.take_rows(rows, order)
        return fit_for(self._metric, cloud), reach

    def add_and_assign(self, engine: Engine, block: pa.Table) -> tuple[Ints, Ints]:
        """The places of the new anchors that the earlier anchors join, and that the rows join."""
        earlier = block[:0] if self._rows is None else self.anchors
        metric, reach = self.add(block)
        moving = pa.concat_tables([earlier, block]).select(["vertex", *metric.columns])
        points = engine.upload("block", moving)
        heads = centres.Centres(self.anchors, reach, _ONE_PART)
        found = delegates.assign(engine, self._resources, metric, points, heads, _ONE_PART)
        homes = engine.fetch(engine.sql("output/all_rows", rows=found))
        homes = centres.find_rows(homes, "vertex", numpy_values(moving["vertex"]))
        vertices = numpy_values(self.anchors["vertex"])
        order = np.argsort(vertices)
        places = order[np.searchsorted(vertices, numpy_values(homes["centre"]), sorter=order)]
        return places[: len(earlier)], places[len(earlier) :]

    def _traverse(self, cloud: Cloud, job: Job) -> tuple[Ints, float]:
        """The new centres, and how near to its anchors all of the cloud is."""
        traverse = partial(cloud.farthest_first, job, self.cap, min_distance=self._finest)
        start = [centres.start_of(self._seed, len(cloud))]
        order, distances, radius = traverse(np.arange(self._anchors) if self._anchors else start)
        is_full = radius > self._threshold
        if is_full:
            if self._anchors:
                order, distances, radius = traverse([0])
            self._threshold = max(2 * self._threshold, radius)
        kept = 0 if is_full else self._anchors
        self._anchors = kept + int(np.count_nonzero(distances[kept:] > self._threshold))
        reach = float(np.append(distances, radius)[self._anchors])
        self.radius = self.radius + reach if is_full else max(self.radius, reach)
        return order, reach


@contextmanager
def side_engine(run: Run) -> Iterator[Engine]:
    """A database for one block, since any other query would end the one that streams."""
    memory, threads = int(run.resources.kernel_memory // 2), run.resources.threads
    with (
        closing(Database(None, run.database.scratch.path)) as database,
        DuckDBEngine(database, run.journal, memory=memory, threads=threads) as engine,
    ):
        yield engine


def appended(earlier: pa.Table | None, rows: pa.Table) -> pa.Table:
    return rows if earlier is None else pa.concat_tables([earlier, rows])


def fit_for(metric: Metric, cloud: Cloud) -> Metric:
    """Tells SQL whether squares could overflow, which a stream shows only block by block."""
    return replace(metric, extreme=cloud.chord_to is None and cloud.unit != 1)
