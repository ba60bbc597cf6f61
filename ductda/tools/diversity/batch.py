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
from ductda.io.source import ROW, Pick, Source
from ductda.kernels.diversity.choice import MOST_HELD_DISTANCES
from ductda.kernels.diversity.sequential import Coreset, match
from ductda.kernels.job import Ints
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.diversity import columns, delegates
from ductda.tools.diversity.candidates import Candidates, gather
from ductda.tools.diversity.problem import DiversityProblem
from ductda.tools.ids import find_ids

# An input this small is its own core-set.
_FEW_POINTS = 2048
# The matching measures every pair of centres, so it takes this many pairs times coordinates.
_MATCHING_WORK = 2e8
_MOST_DELEGATE_VALUES = 1 << 23


class PartsSummary(Summary):
    is_detail = True
    parts: int
    coreset_rounds: int


def table_candidates(
    run: Run, problem: DiversityProblem, source: Source, reading: InputOptions
) -> Candidates:
    """`source` must stay open until the chosen rows have been delivered."""
    engine, source = run.engine, columns.reserving_category(source, problem.options.category)
    space = read_space(run, source, reading)
    problem.check_rows(space.count, source.name)
    metric, settings, ids = space.metric, _settings(problem, space), space.vertices.table
    # The input's other columns are read when they are needed, and matched by this key.
    key, picks = ROW, {}
    if space.id_column:
        key, picks = "id", {"id": Pick(as_key(source, source.find(space.id_column, "id")), "key")}

    allowed, categories, memberships, names = space, None, None, set[str]()
    if problem.quotas:
        pick = columns.category_pick(source)
        picked = source.select(picks | {"category": pick}, reading.where)
        lists = source.store("lists", columns.with_categories(source.engine, picked, pick, [key]))
        lists = lists if source.engine is engine else engine.adopt(lists)
        categories = engine.store("categories", _joined(engine, lists, ids, ["vertex"], key, "id"))
        memberships, names = delegates.memberships_of(engine, categories, problem.quotas)
        # Rows that no quota allows would use up the centres.
        rows = engine.store("allowed", engine.sql("diversity/4_allowed", memberships=memberships))
        allowed = space.subset(engine, rows) if 0 < rows.rows < space.count else space
    with run.phase("centres"):
        # Parts are ranges of vertex numbers, so they depend on the count of all rows.
        found = centres.find_centres(run, replace(allowed, count=space.count), settings)

    def with_coordinates(rows: Relation) -> pa.Table:
        return centres.by_vertex(engine.fetch(_joined(engine, rows, space.table, metric.columns)))

    def whole_rows(chosen: pa.Table) -> dict[str, Any]:
        wanted = columns.whole_row_picks(source)
        rows = source.select(picks | wanted, reading.where)
        cells = _extended(source.engine, chosen, rows, list(wanted), "id", key)
        return columns.whole_rows(source, space.id_column, cells)

    with run.phase("core-set"):
        heads = found.rows.select(["vertex", *metric.columns])
        included = heads[:0]
        if problem.include:
            included = with_coordinates(find_ids(engine, space.vertices, problem.include))
        passes: Iterable[pa.Table | None] = [None]
        if problem.needs_delegates and len(heads) < allowed.count:
            tables = _delegates(run, problem, allowed, settings, found, memberships, included)
            passes = map(with_coordinates, tables)
        for kept in passes:
            members, clusters = gather(heads, kept, included)
            cloud = centres.cloud_of_rows(metric, members)
            if kept is None or not cloud.has_copies:
                break
        members = _extended(engine, members, ids, ["id"])
        if categories:
            members = _extended(engine, members, categories, ["categories"])
    coreset = Coreset(cloud, clusters, found.radius, found.is_prefix)
    parts = PartsSummary(-(-space.count // settings.part_size), found.rounds)
    described = space.described + Result([parts])
    return Candidates(members, coreset, metric, metric.is_metric, described, names, whole_rows)


def _settings(problem: DiversityProblem, space: Space) -> centres.CentreSettings:
    options, goal = problem.options, problem.goal
    part_size = options.part_size or centres.default_part_size(space.metric)
    if goal.k is None:
        # Parts go finer than asked, so that little is lost between them.
        is_whole = space.count <= part_size and not problem.include
        cap, finest = options.coreset_size or part_size, goal.min_distance / (1 if is_whole else 2)
        return centres.CentreSettings(0, cap, math.inf, part_size, goal.seed, finest)
    least_cap = _FEW_POINTS if space.count <= _FEW_POINTS else 0
    cap = options.coreset_size or max(centres.default_cap(goal.k), least_cap)
    most = min(part_size, MOST_HELD_DISTANCES / goal.k)
    if problem.needs_delegates:
        most = min(most, math.sqrt(_MATCHING_WORK / space.metric.dimensions))
    # Quotas can force many rows into one small cluster, so the centres never stop early.
    return centres.CentreSettings(0 if problem.quotas else goal.k, cap, most, part_size, goal.seed)


def _delegates(
    run: Run,
    problem: DiversityProblem,
    space: Space,
    settings: centres.CentreSettings,
    found: centres.Centres,
    memberships: Table | None,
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


def _joined(
    engine: Engine, rows: Relation, others: Relation, added: list[str], *keys: str
) -> Query:
    """`rows` with columns of `others`. `keys` are the two columns to match; by default, vertex."""
    key, other_key = keys or ("vertex", "vertex")
    values = {"columns": added, "key": key, "other_key": other_key}
    return engine.sql("diversity/6_with_columns", rows=rows, others=others, **values)


def _extended(
    engine: Engine, rows: pa.Table, others: Relation, added: list[str], *keys: str
) -> pa.Table:
    """As `_joined`, for rows in memory, which keep their order."""
    places, key = np.arange(len(rows)), keys[0] if keys else "vertex"
    wanted = engine.upload("keys", pa.table({"place": arrow_values(places), key: rows[key]}))
    found = engine.fetch(_joined(engine, wanted, others, added, *keys))
    found = centres.find_rows(found, "place", places)
    for column in added:
        rows = rows.append_column(column, found[column])
    return rows
