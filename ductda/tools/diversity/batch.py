"""The core-set of a table: centres part by part, then their delegates."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.geometry import centres
from ductda.geometry.preparing import read_space
from ductda.geometry.space import Metric, Space
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.io.roles import as_key
from ductda.io.source import ROW, Pick, Source, repeatable
from ductda.kernels.diversity.sequential import Coreset, match
from ductda.kernels.diversity.swaps import MOST_HELD_DISTANCES
from ductda.kernels.job import Ints
from ductda.options import By
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.diversity import columns, delegates, strata
from ductda.tools.diversity.candidates import Candidates, check_found, gather
from ductda.tools.diversity.lookups import check_found_once, extended, joined, shifted
from ductda.tools.diversity.problem import FEW_POINTS, DiversityProblem
from ductda.tools.ids import find_ids

# The matching measures every pair of centres, so it takes this many pairs times coordinates.
_MATCHING_WORK = 2e8
_MOST_DELEGATE_VALUES = 1 << 23


class PartsSummary(Summary):
    is_detail = True
    parts: int
    coreset_rounds: int


class TableInput:
    """`source` must stay open until the chosen rows have been delivered."""

    def __init__(
        self, run: Run, problem: DiversityProblem, source: Source, reading: InputOptions, by: By
    ) -> None:
        engine, source = run.engine, columns.reserving_category(source, problem.options.category)
        self._run, self._source, self._where = run, source, repeatable(reading.where)
        self.space = space = read_space(run, source, reading, by)
        if by is None:
            problem.check_rows(space.count, source.name)
        ids, self._labels = space.vertices.table, list(space.vertices.key_names)
        # The input's other columns are read when they are needed, and matched by this key.
        self._key, self._picks = ROW, {}
        if space.id_column:
            column = as_key(source, source.find(space.id_column, "id"))
            self._key, self._picks = "id", {"id": Pick(column, "key")}
        if by is not None:
            self._picks["grp"] = Pick(source.find(by, "by"), "exact")
        self._in_group = by is not None

        self._categories, self._memberships, self._names = None, None, set[str]()
        if problem.quotas:
            pick, keys = columns.category_pick(source), [self._key, *["grp"] * self._in_group]
            picked = source.select(self._picks | {"category": pick}, self._where)
            lists = source.store(
                "lists", columns.with_categories(source.engine, picked, pick, keys)
            )
            lists = lists if source.engine is engine else engine.adopt(lists)
            query = joined(engine, lists, ids, ["vertex"], self._key, "id", self._in_group)
            self._categories = lists = engine.store("categories", query)
            check_found_once(lists.rows, space.count)
            self._memberships, self._names = delegates.memberships_of(engine, lists, problem.quotas)
        self.included: pa.Table | None = None
        """Columns: written, vertex, group_number and the metric's."""
        if problem.include:
            self.included = _points(
                engine, find_ids(engine, space.vertices, problem.include), space
            )
            check_found(problem.include, set(self.included["written"].to_pylist()), space.described)

    def candidates(self, problem: DiversityProblem, vertices: range | None = None) -> Candidates:
        """The core-set of all the rows, or of one group's `vertices`."""
        engine, space, included = self._run.engine, self.space, self.included
        categories: Relation | None = self._categories
        memberships: Relation | None = self._memberships
        if vertices:
            points = self._range(space.table, vertices, space.metric.columns)
            space = replace(space, table=points, count=len(vertices))
            if categories and memberships:
                categories = self._range(categories, vertices, ["categories"])
                memberships = self._range(memberships, vertices, ["category", "quota"])
            if included is not None:
                is_own = np.isin(numpy_values(included["vertex"]), vertices)
                included = shifted(included.filter(arrow_values(is_own)), -vertices.start)
        if problem.needs_strata and categories:
            rows, coreset, parts = _from_strata(self._run, problem, space, categories, included)
        else:
            rows, coreset, parts = _from_centres(self._run, problem, space, memberships, included)
        rows = shifted(rows, vertices.start if vertices else 0)
        rows = extended(engine, rows, space.vertices.table, self._labels)
        if self._categories:
            rows = extended(engine, rows, self._categories, ["categories"])
        return self.described(rows, coreset, parts)

    def fetch(self, vertices: range) -> pa.Table:
        """Some rows in order, with the columns of `Candidates.rows`."""
        engine, space = self._run.engine, self.space
        rows = centres.parts_of(engine, space.table, space.metric, None)
        rows = joined(engine, rows, space.vertices.table, self._labels)
        names = [*space.metric.columns, *self._labels]
        if self._categories:
            rows = joined(engine, rows, self._categories, ["categories"])
            names.append("categories")
        return shifted(
            centres.by_vertex(engine.fetch(self._range(rows, vertices, names))), vertices.start
        )

    def described(self, rows: pa.Table, coreset: Coreset, *sections: Summary) -> Candidates:
        metric, described = self.space.metric, self.space.described + Result(sections)
        return Candidates(
            rows, coreset, metric, metric.is_metric, described, self._names, self.whole_rows
        )

    def whole_rows(self, chosen: pa.Table) -> dict[str, Any]:
        source, wanted = self._source, columns.whole_row_picks(self._source)
        rows = source.select(self._picks | wanted, self._where)
        cells = extended(source.engine, chosen, rows, list(wanted), "id", self._key, self._in_group)
        return columns.whole_rows(
            source, self.space.id_column, cells, self.space.vertices.group_column
        )

    def _range(self, rows: Relation, vertices: range, names: list[str]) -> Query:
        ends = {"start": vertices.start, "stop": vertices.stop}
        return self._run.engine.sql("diversity/1_range", rows=rows, columns=names, **ends)


def _from_strata(
    run: Run,
    problem: DiversityProblem,
    space: Space,
    categories: Relation,
    included: pa.Table | None,
) -> tuple[pa.Table, Coreset, PartsSummary]:
    engine, metric, size = run.engine, space.metric, _settings(problem, space).part_size
    parts = centres.parts_of(engine, space.table, metric, size)
    with run.phase("centres"):
        labelled = joined(engine, parts, categories, ["categories"])
        found = strata.reduce_table(run, problem, metric, labelled, space.count, size)
    rows, clusters = gather(found.rows.drop_columns("categories"), None, included)
    coreset = Coreset(centres.cloud_of_rows(metric, rows), clusters, found.radius)
    return rows, coreset, PartsSummary(-(-space.count // size), 1 + (space.count > size))


def _from_centres(
    run: Run,
    problem: DiversityProblem,
    space: Space,
    memberships: Relation | None,
    included: pa.Table | None,
) -> tuple[pa.Table, Coreset, PartsSummary]:
    engine, metric, settings, allowed = run.engine, space.metric, _settings(problem, space), space
    if memberships:
        # Rows that no quota allows would use up the centres.
        rows = engine.store("allowed", engine.sql("diversity/4_allowed", memberships=memberships))
        allowed = space.subset(engine, rows) if 0 < rows.rows < space.count else space
    with run.phase("centres"):
        # Parts are ranges of vertex numbers, so they depend on the count of all rows.
        found = centres.find_centres(run, replace(allowed, count=space.count), settings)
    with run.phase("core-set"):
        heads = found.rows.select(["vertex", *metric.columns])
        included = heads[:0] if included is None else included
        passes: Iterable[pa.Table | None] = [None]
        if problem.needs_delegates and len(heads) < allowed.count:
            tables = _delegates(run, problem, allowed, settings, found, memberships, included)
            passes = (_points(engine, table, space) for table in tables)
        for kept in passes:
            members, clusters = gather(heads, kept, included)
            cloud = centres.cloud_of_rows(metric, members)
            if kept is None or not cloud.has_copies:
                break
    parts = PartsSummary(-(-space.count // settings.part_size), found.rounds)
    return members, Coreset(cloud, clusters, found.radius, found.is_prefix), parts


def _settings(problem: DiversityProblem, space: Space) -> centres.CentreSettings:
    options, goal = problem.options, problem.goal
    part_size = options.part_size or centres.default_part_size(space.metric)
    if goal.k is None:
        # Parts go finer than asked, so that little is lost between them.
        is_whole = space.count <= part_size and not problem.include
        cap, finest = options.coreset_size or part_size, goal.min_distance / (1 if is_whole else 2)
        return centres.CentreSettings(0, cap, math.inf, part_size, goal.seed, finest)
    least_cap = FEW_POINTS if space.count <= FEW_POINTS else 0
    cap = options.coreset_size or max(centres.default_cap(goal.k, space.metric.of_sets), least_cap)
    most = min(part_size, MOST_HELD_DISTANCES / goal.k)
    if problem.needs_delegates:
        most = min(most, math.sqrt(_MATCHING_WORK / space.metric.dimensions))
    # Quotas can force many rows into one small cluster, so the centres never stop early.
    stops_early = not (problem.quotas or options.epsilon)
    return centres.CentreSettings(goal.k if stops_early else 0, cap, most, part_size, goal.seed)


def _delegates(
    run: Run,
    problem: DiversityProblem,
    space: Space,
    settings: centres.CentreSettings,
    found: centres.Centres,
    memberships: Relation | None,
    included: pa.Table,
) -> Iterator[Table]:
    """Yields delegates as if all rows were distinct; then, for another pass, with copies last."""
    engine, metric, k, size = run.engine, space.metric, problem.goal.k or 0, settings.part_size
    clusters = delegates.assign(engine, run.resources.detached, metric, space.table, found, size)

    def kept(hashes: Table | None) -> Table:
        assigned = delegates.with_copies(engine, clusters, hashes)
        if memberships:
            query = delegates.by_quota(engine, assigned, memberships, k, spares=bool(hashes))
        else:
            counts = _delegate_counts(run, metric, k, found.rows, assigned, included)
            query = delegates.first_of_each(engine, assigned, found.rows, counts)
        table = engine.store("delegates", query)
        centres.require_memory(run, "the core-set", table.rows, metric)
        return table

    yield kept(None)
    parts, hashed = centres.parts_of(engine, space.table, metric, size), delegates.hashes_of
    yield kept(engine.map_parts("hashes", parts, "part", partial(hashed, metric), delegates.HASHES))


def _delegate_counts(
    run: Run, metric: Metric, k: int, heads: pa.Table, assigned: Relation, included: pa.Table
) -> Ints:
    """Up to k for each centre; if that is too many, only as many as the matching will take."""
    fixed = run.engine.upload("included", included.select(["vertex"]))
    query = run.engine.sql("diversity/4_counts", assigned=assigned, included=fixed, k=k)
    found = centres.find_rows(run.engine.fetch(query), "centre", numpy_values(heads["vertex"]))
    sizes, distinct, free = (numpy_values(found[name]) for name in ("members", "points", "free"))
    fits = sizes.sum() <= min(MOST_HELD_DISTANCES / k, _MOST_DELEGATE_VALUES / metric.dimensions)
    if fits or free.sum() + len(included) < k:
        return sizes
    cloud, compute = centres.cloud_of_rows(metric, heads, included), run.resources.detached.compute
    firsts, others = np.split(np.arange(len(cloud)), [len(heads)])
    # `by_matching` takes the same pairs again: these for its bound, and the next for its result.
    uses, _ = compute(lambda job: match(job, cloud, firsts, sizes, k, others[:0]), threads=1)
    if len(others) or np.any(free != sizes):
        chosen, _ = compute(lambda job: match(job, cloud, firsts, free, k, others), threads=1)
        uses = np.maximum(uses, chosen + distinct - free)
    return np.maximum(1, uses)


def _points(engine: Engine, rows: Relation, space: Space) -> pa.Table:
    return centres.by_vertex(engine.fetch(joined(engine, rows, space.table, space.metric.columns)))
