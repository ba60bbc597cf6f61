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
from ductda.geometry.centres import (
    Centres,
    Plan,
    by_vertex,
    check_room,
    cloud_of,
    default_cap,
    default_part_size,
    find_centres,
    parts_of,
    taken,
)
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
from ductda.tools.diversity import delegates
from ductda.tools.diversity.pool import Pool, gather, joined, whole_row_picks, whole_rows
from ductda.tools.diversity.request import Request

# An input this small is its own core-set.
_FEW_POINTS = 2048
# The matching measures every pair of centres, so it takes this many pairs times coordinates.
_MATCHING_WORK = 2e8
_MOST_DELEGATE_VALUES = 1 << 23


class PartsSummary(Summary):
    is_detail = True
    parts: int
    coreset_rounds: int


def pool_of_table(run: Run, request: Request, source: Source, reading: InputOptions) -> Pool:
    """`source` must stay open until the chosen rows have been delivered."""
    engine, options = run.engine, request.options
    if options.category is not None:
        source = replace(source, reserved=[source.find(options.category, "category")])
    space = read_space(run, source, reading)
    request.check_rows(space.count, source.name)
    metric, plan = space.metric, _plan(request, space)
    by_id = _ById(source, space.id_column, reading.where)
    # The tables, by vertex, that hold the columns of a pool beside the coordinates.
    labels: dict[str, Relation] = {"id": space.vertices.table}
    allowed, memberships, names = space, None, set[str]()
    if request.quotas:
        labels["categories"] = by_id.categories(engine, space)
        memberships, names = delegates.memberships_of(engine, labels["categories"], request.quotas)
        # Rows that no quota allows would use up the centres.
        rows = engine.store("allowed", engine.sql("diversity/4_allowed", memberships=memberships))
        allowed = space.subset(engine, rows) if 0 < rows.rows < space.count else space
    with run.phase("centres"):
        # Parts are ranges of vertex numbers, so they depend on the count of all rows.
        centres = find_centres(run, replace(allowed, count=space.count), plan)

    def with_columns(rows: Relation) -> pa.Table:
        for column, table in labels.items():
            rows = joined(engine, rows, table, [column])
        return by_vertex(engine.fetch(joined(engine, rows, space.table, metric.columns)))

    with run.phase("core-set"):
        heads = centres.rows.select(["vertex", *metric.columns])
        for column, table in labels.items():
            heads = _extended(engine, heads, "vertex", table, [column])
        included = heads[:0]
        if request.include:
            wanted = engine.upload("wanted", pa.table({"typed": request.include}))
            query = engine.sql("diversity/6_find_ids", vertices=labels["id"], wanted=wanted)
            included = with_columns(query)
        rounds: Iterable[pa.Table | None] = [None]
        if request.needs_delegates and len(heads) < allowed.count:
            found = _delegates(run, request, allowed, plan, centres, memberships, included)
            rounds = map(with_columns, found)
        for kept in rounds:
            members, clusters = gather(heads, kept, included)
            cloud = cloud_of(metric, metric.matrix(members))
            if kept is None or not cloud.has_copies:
                break
    coreset = Coreset(cloud, clusters, centres.radius, centres.is_prefix)
    parts = Result([PartsSummary(-(-space.count // plan.part_size), centres.rounds)])
    pool = Pool(members, coreset, metric, metric.is_metric, space.described + parts, names)
    return replace(pool, other_columns=by_id.whole_rows) if options.whole_rows else pool


def _plan(request: Request, space: Space) -> Plan:
    options, goal = request.options, request.goal
    part_size = options.part_size or default_part_size(space.metric)
    is_small = space.count <= _FEW_POINTS
    if goal.k is None:
        # Parts go finer than asked, so that little is lost between them.
        is_whole = space.count <= part_size and not request.include
        finest = goal.min_distance / (1 if is_whole else 2)
        return Plan(0, options.coreset_size or part_size, math.inf, part_size, goal.seed, finest)
    cap = options.coreset_size or max(default_cap(goal.k), _FEW_POINTS if is_small else 0)
    most = min(part_size, MOST_HELD_DISTANCES / goal.k)
    if request.needs_delegates:
        most = min(most, math.sqrt(_MATCHING_WORK / space.metric.dimensions))
    # Quotas can force many rows into one small cluster, so the centres never stop early.
    return Plan(0 if request.quotas else goal.k, cap, most, part_size, goal.seed)


def _delegates(
    run: Run,
    request: Request,
    space: Space,
    plan: Plan,
    centres: Centres,
    memberships: Table | None,
    included: pa.Table,
) -> Iterator[Table]:
    """Yields delegates as if all rows were distinct; then, for another pass, with copies last."""
    engine, metric, k = run.engine, space.metric, request.goal.k or 0
    clusters = delegates.assign(
        engine,
        run.resources.detached,
        metric,
        space.table,
        centres.rows,
        centres.radius,
        centres.span,
        plan.part_size,
    )

    def kept(hashes: Table | None) -> Table:
        assigned = delegates.with_copies(engine, clusters, hashes)
        if memberships:
            query = delegates.by_quota(engine, assigned, memberships, k, spares=bool(hashes))
        else:
            counts = _delegate_counts(run, metric, k, centres.rows, assigned, included)
            vertices = numpy_values(centres.rows["vertex"])
            query = delegates.first_of_each(engine, assigned, vertices, counts)
        table = engine.store("delegates", query)
        check_room(run, "the core-set", table.rows, metric)
        return table

    yield kept(None)
    parts, hashed = parts_of(engine, space.table, metric, plan.part_size), delegates.hashes_of
    yield kept(engine.map_parts("hashes", parts, "part", partial(hashed, metric), delegates.HASHES))


def _delegate_counts(
    run: Run, metric: Metric, k: int, centres: pa.Table, assigned: Relation, included: pa.Table
) -> Ints:
    """Up to k for each centre; if that is too many, only as many as the matching will take."""
    fixed = run.engine.upload("included", included.select(["vertex"]))
    query = run.engine.sql("diversity/4_counts", assigned=assigned, included=fixed, k=k)
    found = _in_order_of(run.engine.fetch(query), "centre", numpy_values(centres["vertex"]))
    sizes, distinct, free = (numpy_values(found[name]) for name in ("members", "points", "free"))
    fits = sizes.sum() <= min(MOST_HELD_DISTANCES / k, _MOST_DELEGATE_VALUES / metric.dimensions)
    if fits or free.sum() + len(included) < k:
        return sizes
    both = [metric.matrix(rows) for rows in (centres, included) if len(rows)]
    cloud, compute = cloud_of(metric, np.vstack(both)), run.resources.detached.compute
    heads, others = np.split(np.arange(len(cloud)), [len(centres)])
    # `by_matching` takes the same pairs again: these for its bound, and the next for its result.
    uses, _ = compute(lambda job: match(job, cloud, heads, sizes, k, others[:0]), threads=1)
    if len(others) or np.any(free != sizes):
        chosen, _ = compute(lambda job: match(job, cloud, heads, free, k, others), threads=1)
        uses = np.maximum(uses, chosen + distinct - free)
    return np.maximum(1, uses)


def _in_order_of(rows: pa.Table, key: str, wanted: Any) -> pa.Table:
    keys = numpy_values(rows[key])
    order = np.argsort(keys)
    return taken(rows, order[np.searchsorted(keys, wanted, sorter=order)])


def _extended(
    engine: Engine, rows: pa.Table, key: str, others: Relation, columns: list[str], by: str = ""
) -> pa.Table:
    """`rows`, in their order, with columns of `others`, where the key is called `by`."""
    places = np.arange(len(rows))
    keys = engine.upload("keys", pa.table({"place": arrow_values(places), key: rows[key]}))
    found = engine.fetch(joined(engine, keys, others, columns, key, by))
    found = _in_order_of(found, "place", places)
    for column in columns:
        rows = rows.append_column(column, found[column])
    return rows


class _ById:
    """Reads the columns of the input that are not coordinates."""

    def __init__(self, source: Source, id_column: str | None, where: str | None) -> None:
        self._source, self._id_column, self._where = source, id_column, where
        self._key = "id" if id_column else ROW
        self._picks: dict[str, Pick] = {}
        if id_column:
            self._picks["id"] = Pick(as_key(source, source.find(id_column, "id")), "key")

    def categories(self, engine: Engine, space: Space) -> Table:
        """Columns: vertex, categories, and others."""
        source = self._source
        query: Query = delegates.with_categories(
            source, source.reserved[0], self._picks, self._where, [self._key]
        )
        table = source.store("categories", query)
        table = table if source.engine is engine else engine.adopt(table)
        rows = joined(engine, table, space.vertices.table, ["vertex"], self._key, "id")
        return engine.store("categories", rows)

    def whole_rows(self, chosen: pa.Table) -> dict[str, Any]:
        source, picks = self._source, whole_row_picks(self._source)
        rows = source.select(self._picks | picks, self._where)
        cells = _extended(source.engine, chosen, "id", rows, list(picks), self._key)
        return whole_rows(source, self._id_column, cells)
