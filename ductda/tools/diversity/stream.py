"""The core-set of a stream, by doubling a threshold. Memory does not depend on its length.

Of the centres kept, the first are anchors: they are more than the threshold apart, and the rows
read so far are within twice the threshold of them. The other centres only improve the choice.
"""

from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.engine.columns import numpy_values
from ductda.engine.database import Database
from ductda.engine.duck import DuckDBEngine
from ductda.errors import InputError
from ductda.geometry import centres
from ductda.geometry.space import Metric
from ductda.io.options import InputOptions
from ductda.io.points import no_rows
from ductda.io.streams import open_stream
from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.diversity.sequential import Coreset
from ductda.kernels.job import Ints, Job
from ductda.runtime.run import Run
from ductda.tools.diversity import columns, delegates
from ductda.tools.diversity.blocks import BlockReader
from ductda.tools.diversity.candidates import Candidates, gather
from ductda.tools.diversity.problem import DiversityProblem

_CAP_WITH_NO_K = 1 << 17
_ONE_PART = 1 << 62


def stream_candidates(
    run: Run, problem: DiversityProblem, data: Any, reading: InputOptions
) -> Candidates:
    if run.engine is not run.engine.local:
        raise InputError("--stream runs on one machine; leave out --engine")
    if reading.standardize:
        raise InputError("--standardize needs a pass of its own; leave it or --stream out")
    with run.phase("stream"), open_stream(run.engine.local, data, reading) as (head, source):
        blocks = BlockReader(run, problem.options, head, source, reading)
        kept, count, included = _RunningCoreset(run, problem, blocks.metric), 0, None
        for block in blocks:
            count += len(block)
            kept.add(block)
            if problem.include:
                import pyarrow.compute as pc  # Slow to import.

                is_wanted = pc.is_in(block["id"].cast(pa.string()), pa.array(problem.include))
                included = _appended(included, block.filter(is_wanted)).combine_chunks()
                if len(included) > len(problem.include):
                    raise InputError("an id of --include is in the input twice; make them unique")
    if kept.centres is None:
        raise no_rows(source, reading.where)
    problem.check_rows(count, source.name)
    rows, clusters = gather(kept.centres, kept.delegates, included)
    cloud = centres.cloud_of_rows(blocks.metric, rows)
    coreset, metric = Coreset(cloud, clusters, kept.radius), _fit_for(blocks.metric, cloud)
    described, cells = blocks.describe(count), partial(columns.whole_rows, source, blocks.id_column)
    return Candidates(rows, coreset, metric, metric.is_metric, described, kept.categories, cells)


class _RunningCoreset:
    def __init__(self, run: Run, problem: DiversityProblem, metric: Metric) -> None:
        self._run, self._problem, self._metric = run, problem, metric
        self._resources, goal = run.resources.detached, problem.goal
        default = max(256, 8 * goal.k) if goal.k else _CAP_WITH_NO_K
        self._cap = problem.options.coreset_size or default
        self._finest = 0 if goal.k else goal.min_distance / 2
        self._threshold, self._anchors = self._finest, 0
        self.centres: pa.Table | None = None
        self.delegates: pa.Table | None = None
        self.radius = 0.0
        self.categories: set[str] = set()

    def add(self, block: pa.Table) -> None:
        if not self._problem.needs_delegates:
            self._renew_centres(block)
            return
        # A database of its own, since any other query would end the one that streams.
        memory, threads = int(self._resources.kernel_memory // 2), self._resources.threads
        with (
            closing(Database(None, self._run.database.scratch.path)) as database,
            DuckDBEngine(database, self._run.journal, memory=memory, threads=threads) as engine,
        ):
            memberships = None
            if quotas := self._problem.quotas:
                both = [rows for rows in (self.delegates, block) if rows is not None]
                labels = pa.concat_tables(rows.select(["vertex", "categories"]) for rows in both)
                uploaded = engine.upload("labels", labels)
                memberships, names = delegates.memberships_of(engine, uploaded, quotas)
                self.categories |= names
                # Rows that no quota allows would use up the centres.
                found = engine.fetch(engine.sql("diversity/4_allowed", memberships=memberships))
                allowed = np.isin(numpy_values(block["vertex"]), numpy_values(found["vertex"]))
                # The core-set must not stay empty, so that the error can be about the quotas.
                allowed[0] |= self.centres is None and not allowed.any()
                block = centres.take_rows(block, np.flatnonzero(allowed))
            if len(block):
                self._renew_delegates(engine, block, memberships)

    def _renew_centres(self, block: pa.Table) -> tuple[Metric, pa.Table, float]:
        """Returns the metric that suits the block, the anchors, and how far a row is from them."""
        rows = _appended(self.centres, block)
        centres.require_memory(self._run, "a block", len(rows), self._metric)
        cloud = centres.cloud_of_rows(self._metric, rows)
        traverse = partial(self._traverse, cloud)
        order, reach = self._resources.compute(traverse, centres.ADVICE, threads=1)
        self.centres = centres.take_rows(rows, order)
        return _fit_for(self._metric, cloud), self.centres[: self._anchors], reach

    def _traverse(self, cloud: Cloud, job: Job) -> tuple[Ints, float]:
        """The new centres, and how near to its anchors all of the cloud is."""
        traverse = partial(cloud.farthest_first, job, self._cap, min_distance=self._finest)
        start = [centres.start_of(self._problem.goal.seed, len(cloud))]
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

    def _renew_delegates(self, engine: Engine, block: pa.Table, memberships: Table | None) -> None:
        """Renews the centres. New rows join an anchor; delegates of a removed anchor follow it."""
        k = self._problem.goal.k or 0
        old_anchors = block[:0] if self.centres is None else self.centres[: self._anchors]
        metric, anchors, reach = self._renew_centres(block)
        moving = pa.concat_tables([old_anchors, block]).select(["vertex", *metric.columns])
        points = engine.upload("block", moving)
        heads = centres.Centres(anchors, reach, _ONE_PART)
        found = delegates.assign(engine, self._resources, metric, points, heads, _ONE_PART)
        homes = engine.fetch(engine.sql("output/all_rows", rows=found))
        rows = _appended(self.delegates, block.append_column("centre", block["vertex"]))
        moved = centres.find_rows(homes, "vertex", numpy_values(rows["centre"]))
        rows = rows.drop_columns("centre").append_column("centre", moved["centre"])

        clusters = engine.upload("assigned", rows.select(["vertex", "centre"]))
        hashes = delegates.hashes_of(metric, rows)
        has_copies = len(hashes["point"].unique()) < len(rows)
        identities = engine.upload("hashes", hashes) if has_copies else None
        assigned = delegates.with_copies(engine, clusters, identities)
        if memberships:
            query = delegates.by_quota(engine, assigned, memberships, k, spares=True)
        else:
            query = delegates.first_of_each(engine, assigned, anchors, np.full(len(anchors), k))
        stay = np.sort(numpy_values(engine.fetch(query)["vertex"]))
        self.delegates = centres.find_rows(rows, "vertex", stay)
        centres.require_memory(self._run, "the core-set", len(self.delegates), metric)


def _appended(earlier: pa.Table | None, rows: pa.Table) -> pa.Table:
    return rows if earlier is None else pa.concat_tables([earlier, rows])


def _fit_for(metric: Metric, cloud: Cloud) -> Metric:
    """Tells SQL whether squares could overflow, which a stream shows only block by block."""
    return replace(metric, extreme=cloud.chord_to is None and cloud.unit != 1)
