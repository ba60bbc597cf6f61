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
from ductda.geometry.centres import ADVICE, by_vertex, check_room, cloud_of, start_of, taken
from ductda.geometry.space import Metric
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.kernels.diversity.cloud import Cloud
from ductda.kernels.diversity.sequential import Coreset
from ductda.kernels.job import Ints, Job
from ductda.runtime.run import Run
from ductda.tools.diversity import delegates
from ductda.tools.diversity.blocks import Blocks
from ductda.tools.diversity.pool import Pool, gather
from ductda.tools.diversity.request import Request

_CAP_WITH_NO_K = 1 << 17
_ONE_PART = 1 << 62


def pool_of_stream(run: Run, request: Request, data: Any, reading: InputOptions) -> Pool:
    if run.engine is not run.engine.local:
        raise InputError("--stream runs on one machine; leave out --engine")
    if reading.standardize:
        raise InputError("--standardize needs a pass of its own; leave it or --stream out")
    with run.phase("stream"), Blocks(run, request, data, reading) as blocks:
        sketch, count, included = _Sketch(run, request, blocks.metric), 0, []
        for block in blocks:
            count += len(block)
            sketch.add(block)
            if request.include:
                if (found := np.flatnonzero(blocks.has_id(block, request.include))).size:
                    included.append(taken(block, found))
                if sum(map(len, included)) > len(request.include):
                    raise InputError("an id of --include is in the input twice; make them unique")
    if sketch.centres is None:
        raise blocks.no_rows()
    request.check_rows(count, blocks.name)
    wanted = pa.concat_tables(included) if included else None
    rows, centre_places = gather(sketch.centres, sketch.delegates, wanted)
    cloud = cloud_of(blocks.metric, blocks.metric.matrix(rows))
    coreset = Coreset(cloud, centre_places, sketch.radius)
    metric = _fit_for(blocks.metric, cloud)
    return Pool(
        rows,
        coreset,
        metric,
        metric.is_metric,
        blocks.describe(count),
        sketch.categories,
        blocks.other_columns,
    )


class _Sketch:
    def __init__(self, run: Run, request: Request, metric: Metric) -> None:
        self._run, self._request, self._metric = run, request, metric
        self._resources, goal = run.resources.detached, request.goal
        default = max(256, 8 * goal.k) if goal.k else _CAP_WITH_NO_K
        self._cap = request.options.coreset_size or default
        self._finest = 0 if goal.k else goal.min_distance / 2
        self._threshold, self._anchors = self._finest, 0
        self.centres: pa.Table | None = None
        self.delegates: pa.Table | None = None
        self.radius = 0.0
        self.categories: set[str] = set()

    def add(self, block: pa.Table) -> None:
        if not self._request.needs_delegates:
            self._renew_centres(block)
            return
        # A database of its own, since any other query would end the one that streams.
        with (
            closing(Database(None, self._run.database.scratch.path)) as database,
            DuckDBEngine(
                database,
                self._run.journal,
                memory=int(self._resources.kernel_memory // 2),
                threads=self._resources.threads,
            ) as engine,
        ):
            memberships = None
            if quotas := self._request.quotas:
                both = [rows for rows in (self.delegates, block) if rows is not None]
                labels = pa.concat_tables(rows.select(["vertex", "categories"]) for rows in both)
                memberships, names = delegates.memberships_of(
                    engine, engine.upload("labels", labels), quotas
                )
                self.categories |= names
                # Rows that no quota allows would use up the centres.
                found = engine.fetch(engine.sql("diversity/4_allowed", memberships=memberships))
                allowed = np.isin(numpy_values(block["vertex"]), numpy_values(found["vertex"]))
                # The sketch must not stay empty, so that the error can be about the quotas.
                allowed[0] |= self.centres is None and not allowed.any()
                block = taken(block, np.flatnonzero(allowed))
            if len(block):
                self._renew_delegates(engine, block, memberships)

    def _renew_centres(self, block: pa.Table) -> tuple[Metric, pa.Table, float]:
        """Returns the metric that suits the block, the anchors, and how far a row is from them."""
        rows = block if self.centres is None else pa.concat_tables([self.centres, block])
        check_room(self._run, "a block", len(rows), self._metric)
        cloud = cloud_of(self._metric, self._metric.matrix(rows))
        order, reach = self._resources.compute(partial(self._traverse, cloud), ADVICE, threads=1)
        self.centres = taken(rows, order)
        return _fit_for(self._metric, cloud), self.centres[: self._anchors], reach

    def _traverse(self, cloud: Cloud, job: Job) -> tuple[Ints, float]:
        """The new centres, and how near to its anchors all of the cloud is."""
        traverse = partial(cloud.farthest_first, job, self._cap, min_distance=self._finest)
        start = [start_of(self._request.goal.seed, len(cloud))]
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
        k = self._request.goal.k or 0
        old_anchors = block[:0] if self.centres is None else self.centres[: self._anchors]
        metric, anchors, reach = self._renew_centres(block)
        moving = pa.concat_tables([old_anchors, block]).select(["vertex", *metric.columns])
        points = engine.upload("block", moving)
        found = delegates.assign(
            engine, self._resources, metric, points, anchors, reach, _ONE_PART, _ONE_PART
        )
        homes = by_vertex(engine.fetch(engine.sql("output/all_rows", rows=found)))
        rows = block.append_column("centre", block["vertex"])
        if self.delegates is not None:
            rows = pa.concat_tables([self.delegates, rows])
        follows = np.searchsorted(numpy_values(homes["vertex"]), numpy_values(rows["centre"]))
        rows = rows.drop_columns("centre")
        rows = rows.append_column("centre", homes["centre"].take(arrow_values(follows)))

        clusters = engine.upload("assigned", rows.select(["vertex", "centre"]))
        hashes = delegates.hashes_of(metric, rows)
        has_copies = len(hashes["point"].unique()) < len(rows)
        assigned = delegates.with_copies(
            engine, clusters, engine.upload("hashes", hashes) if has_copies else None
        )
        if memberships:
            query = delegates.by_quota(engine, assigned, memberships, k, spares=True)
        else:
            vertices = numpy_values(anchors["vertex"])
            query = delegates.first_of_each(engine, assigned, vertices, np.full_like(vertices, k))
        stay = np.sort(numpy_values(engine.fetch(query)["vertex"]))
        self.delegates = taken(rows, np.searchsorted(numpy_values(rows["vertex"]), stay))
        check_room(self._run, "the core-set", len(self.delegates), metric)


def _fit_for(metric: Metric, cloud: Cloud) -> Metric:
    """Tells SQL whether squares could overflow, which a stream shows only block by block."""
    return replace(metric, extreme=cloud.chord_to is None and cloud.unit != 1)
