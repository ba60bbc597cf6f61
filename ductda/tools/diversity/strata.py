"""The core-set for `edge` under quotas: farthest-first centres of each stratum.

A stratum is the rows with the same categories. Delegates would not do, since the rows of a category
that is confined to a small region must be spread over that region too.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Relation
from ductda.engine.columns import no_rows, numpy_values
from ductda.geometry import centres
from ductda.geometry.space import Metric
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Ints, Job
from ductda.runtime.resources import Resources
from ductda.runtime.run import Run
from ductda.tools.diversity.problem import FEW_POINTS, DiversityProblem, QuotaLimits

# Strata with small quotas share this many centres.
_SHARED_CENTRES = 1 << 14
_MERGED_AT_ONCE = 16
_SUGGESTED_NAMES = 10


@dataclass(frozen=True)
class Reduced:
    rows: pa.Table
    radius: float
    """Each row that a quota allows is this near one of `rows` with the same categories."""


def reduce_table(
    run: Run, problem: DiversityProblem, metric: Metric, rows: Relation, count: int, size: int
) -> Reduced:
    """`rows` has the columns part, vertex, categories and the metric's; a part has `size` rows."""
    engine, resources = run.engine, run.resources.detached
    centres.require_memory(run, "a part", min(count, size), metric)
    everything, radius = engine.sql("output/all_rows", rows=rows), 0.0
    if count > size:
        schema = _with_radius(Reduced(no_rows(engine.schema(everything)), 0)).schema
        reduce = partial(_reduce_part, replace(resources, threads=1), problem, metric)
        kept = engine.map_parts("strata", rows, "part", reduce, schema)
        centres.require_memory(run, "the core-set", kept.rows, metric)
        everything = engine.sql("output/all_rows", rows=kept)
        radius = engine.row(engine.sql("diversity/2_radius", parts=kept))["radius"]
    fetched = engine.fetch(everything).select(["vertex", "categories", *metric.columns])
    return _from_seed(problem, _reduce(resources, problem, metric, Reduced(fetched, radius)))


class RunningStrata:
    """Reduces each block, and reduces again whenever enough of the results have been gathered."""

    def __init__(self, run: Run, problem: DiversityProblem, metric: Metric) -> None:
        self._run, self._problem, self._metric = run, problem, metric
        self._levels: dict[int, list[Reduced]] = defaultdict(list)
        self.categories: set[str] = set()

    def add(self, block: pa.Table) -> None:
        assert self._problem.quotas
        names = _memberships(block)[2]
        self.categories |= self._problem.quotas.named.keys() & set(names)
        self.categories |= set(names[: max(0, _SUGGESTED_NAMES - len(self.categories))])
        level, waiting = 0, [Reduced(block, 0)]
        while waiting:
            self._levels[level].append(self._merged(waiting))
            is_full = len(self._levels[level]) == _MERGED_AT_ONCE
            level, waiting = level + 1, self._levels.pop(level) if is_full else []

    def result(self) -> Reduced:
        held = [part for parts in self._levels.values() for part in parts]
        return _from_seed(self._problem, self._merged(held))

    def _merged(self, parts: list[Reduced]) -> Reduced:
        rows = pa.concat_tables(part.rows for part in parts)
        centres.require_memory(self._run, "the core-set", len(rows), self._metric)
        whole = Reduced(rows, max(part.radius for part in parts))
        return _reduce(self._run.resources.detached, self._problem, self._metric, whole)


def _reduce_part(
    resources: Resources, problem: DiversityProblem, metric: Metric, part: pa.Table
) -> pa.Table:
    return _with_radius(_reduce(resources, problem, metric, Reduced(part, 0)))


def _with_radius(reduced: Reduced) -> pa.Table:
    radii = np.full(len(reduced.rows), float(reduced.radius))
    return reduced.rows.append_column("radius", arrow_values(radii))


def _from_seed(problem: DiversityProblem, reduced: Reduced) -> Reduced:
    count = len(reduced.rows)
    order = np.roll(np.arange(count), -centres.start_of(problem.goal.seed, count))
    return replace(reduced, rows=centres.take_rows(reduced.rows, order))


def _reduce(
    resources: Resources, problem: DiversityProblem, metric: Metric, given: Reduced
) -> Reduced:
    """The rows in the order of their vertices; at least one, so that errors can be about quotas."""
    assert problem.quotas
    rows, goal = centres.by_vertex(given.rows), problem.goal
    strata, cloud = _strata(rows, problem.quotas), centres.cloud_of_rows(metric, rows)

    def traverse(job: Job) -> tuple[Ints, float]:
        kept, radius = [np.arange(0 if strata else 1)], 0.0
        for members, seats in strata:
            needed = min(seats, goal.k or seats)
            share = min(centres.default_cap(goal.k or seats), _SHARED_CENTRES // len(strata))
            cap = max(min(8 * needed, needed + 1024), share, FEW_POINTS * (len(rows) <= FEW_POINTS))
            cap = problem.options.coreset_size or cap
            if len(members) <= min(cap, FEW_POINTS):
                kept.append(members)
                continue
            found = cloud.take(members).farthest_first(job, cap, min_distance=goal.min_distance / 4)
            kept.append(members[found.order])
            radius = max(radius, found.radius)
        return np.sort(np.concatenate(kept)), radius

    places, radius = resources.compute(traverse, centres.ADVICE)
    return Reduced(centres.take_rows(rows, places), given.radius + radius)


def _strata(rows: pa.Table, quotas: QuotaLimits) -> list[tuple[Ints, int]]:
    """The rows of each stratum that a quota allows, and the sum of its quotas."""
    owners, codes, names = _memberships(rows)
    limits = np.array([quotas.named.get(name, quotas.rest) for name in names], np.int64)
    # A sum of random numbers stands for a list of categories.
    tokens = np.random.default_rng(0).integers(2**64, size=len(names), dtype=np.uint64)
    keys, seats = np.zeros(len(rows), np.uint64), np.bincount(owners, limits[codes], len(rows))
    np.add.at(keys, owners, np.where(limits > 0, tokens, 0)[codes])
    allowed = np.flatnonzero(seats)
    allowed = allowed[np.argsort(keys[allowed], kind="stable")]
    strata = np.split(allowed, np.flatnonzero(np.diff(keys[allowed])) + 1)
    return [(members, int(seats[members[0]])) for members in strata if members.size]


def _memberships(rows: pa.Table) -> tuple[Ints, Ints, list[str]]:
    """Pairs of a row and the number of one of its categories; and the names of those."""
    lists = rows["categories"].combine_chunks()
    owners = np.repeat(np.arange(len(lists)), numpy_values(lists.value_lengths().fill_null(0)))
    items = lists.flatten()
    named = items.drop_null().dictionary_encode()
    owners = numpy_values(arrow_values(owners).filter(items.is_valid()))
    return owners, numpy_values(named.indices), named.dictionary.to_pylist()
