"""The core-set of a stream, which is read block by block."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry import centres
from ductda.geometry.space import Metric
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.io.points import no_rows
from ductda.io.source import Source, repeatable
from ductda.io.streams import open_stream
from ductda.kernels.diversity.sequential import Coreset
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.diversity import columns, delegates
from ductda.tools.diversity.blocks import BlockReader
from ductda.tools.diversity.candidates import Candidates, Reducer, gather
from ductda.tools.diversity.doubling import RunningCentres, appended, fit_for, side_engine
from ductda.tools.diversity.problem import DiversityProblem
from ductda.tools.diversity.strata import RunningStrata
from ductda.tools.diversity.two_passes import CountedClusters

# With more, a second pass is worth its time.
_MOST_ONE_PASS_DELEGATES = 1 << 13


class StreamSummary(Summary):
    is_detail = True
    passes: int


@contextmanager
def stream_reducer(
    run: Run, problem: DiversityProblem, data: Any, reading: InputOptions
) -> Iterator[Reducer]:
    if run.engine is not run.engine.local:
        raise InputError("--stream runs on one machine; leave out --engine")
    if reading.standardize:
        raise InputError("--standardize needs a pass of its own; leave it or --stream out")
    with open_stream(run.engine.local, data, reading) as (head, source):
        if problem.options.epsilon and head is not source:
            raise InputError("--epsilon may read the input again; give a file, or leave it out")
        blocks = BlockReader(run, problem.options, head, source, reading)
        yield _Stream(run, blocks, source, reading.where, can_reread=head is source).candidates


class _Stream:
    def __init__(
        self, run: Run, blocks: BlockReader, source: Source, where: str | None, *, can_reread: bool
    ) -> None:
        self._run, self._blocks, self._source, self._where = run, blocks, source, where
        self._can_reread = can_reread and repeatable(where) == where
        self._count, self._passes = 0, 0

    def candidates(self, problem: DiversityProblem) -> Candidates:
        run, blocks, metric = self._run, self._blocks, self._blocks.metric
        running, kept, names = RunningCentres(run, problem, metric), None, set[str]()
        is_large = running.cap * (problem.goal.k or 0) > _MOST_ONE_PASS_DELEGATES
        with run.phase("stream"):
            if problem.needs_strata:
                strata = RunningStrata(run, problem, metric)
                included, names = self._read(problem, strata.add), strata.categories
            elif not problem.needs_delegates:
                included = self._read(problem, running.add)
            elif self._can_reread and is_large and not problem.quotas:
                counted = CountedClusters(run, problem, blocks, running)
                included = self._read(problem, counted.add)
                kept = counted.fetch_delegates(included)
                self._passes += counted.passes - 1
            else:
                held = _RunningDelegates(run, problem, metric, running)
                included = self._read(problem, held.add)
                kept, names = held.rows, held.categories
            found = strata.result() if problem.needs_strata else running
        rows, clusters = gather(found.rows, kept, included)
        cloud = centres.cloud_of_rows(metric, rows)
        coreset, metric = Coreset(cloud, clusters, found.radius), fit_for(metric, cloud)
        described = blocks.describe(self._count) + Result([StreamSummary(self._passes)])
        cells = partial(columns.whole_rows, self._source, blocks.id_column)
        return Candidates(rows, coreset, metric, metric.is_metric, described, names, cells)

    def _read(
        self, problem: DiversityProblem, add: Callable[[pa.Table], object]
    ) -> pa.Table | None:
        """Passes on each block, and returns the included rows."""
        self._count, self._passes, included = 0, self._passes + 1, None
        for block in self._blocks:
            self._count += len(block)
            add(block)
            if problem.include:
                import pyarrow.compute as pc  # Slow to import.

                is_wanted = pc.is_in(block["id"].cast(pa.string()), pa.array(problem.include))
                included = appended(included, block.filter(is_wanted)).combine_chunks()
                if len(included) > len(problem.include):
                    raise InputError("an id of --include is in the input twice; make them unique")
        if not self._count:
            raise no_rows(self._source, self._where)
        problem.check_rows(self._count, self._source.name)
        return included


class _RunningDelegates:
    """In one pass: new rows join an anchor, and the delegates of a removed anchor follow it."""

    def __init__(
        self, run: Run, problem: DiversityProblem, metric: Metric, running: RunningCentres
    ) -> None:
        self._run, self._problem, self._metric, self._running = run, problem, metric, running
        self.rows: pa.Table | None = None
        self.categories: set[str] = set()

    def add(self, block: pa.Table) -> None:
        with side_engine(self._run) as engine:
            memberships = None
            if quotas := self._problem.quotas:
                both = [rows for rows in (self.rows, block) if rows is not None]
                labels = pa.concat_tables(rows.select(["vertex", "categories"]) for rows in both)
                uploaded = engine.upload("labels", labels)
                memberships, names = delegates.memberships_of(engine, uploaded, quotas)
                self.categories |= names
                # Rows that no quota allows would use up the centres.
                found = engine.fetch(engine.sql("diversity/4_allowed", memberships=memberships))
                allowed = np.isin(numpy_values(block["vertex"]), numpy_values(found["vertex"]))
                # The core-set must not stay empty, so that the error can be about the quotas.
                allowed[0] |= self.rows is None and not allowed.any()
                block = centres.take_rows(block, np.flatnonzero(allowed))
            if len(block):
                self._renew(engine, block, memberships)

    def _renew(self, engine: Engine, block: pa.Table, memberships: Table | None) -> None:
        k, rows, running = self._problem.goal.k or 0, block, self._running
        earlier = block[:0] if self.rows is None else running.anchors
        moves, homes = running.add_and_assign(engine, block)
        if self.rows is not None:
            moved = earlier.select(["vertex"]).append_column("place", arrow_values(moves))
            moved = centres.find_rows(moved, "vertex", numpy_values(self.rows["centre"]))
            homes = np.append(numpy_values(moved["place"]), homes)
            rows = appended(self.rows.drop_columns("centre"), block)
        anchors = running.anchors
        rows = rows.append_column("centre", anchors["vertex"].take(arrow_values(homes)))
        assigned = delegates.in_clusters(engine, self._metric, rows)
        if memberships:
            query = delegates.by_quota(engine, assigned, memberships, k, spares=True)
        else:
            query = delegates.first_of_each(engine, assigned, anchors, np.full(len(anchors), k))
        self.rows = delegates.among(engine, rows, query)
        centres.require_memory(self._run, "the core-set", len(self.rows), self._metric)
