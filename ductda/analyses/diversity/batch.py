"""The core-set of a table: centres part by part, then their delegates."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.analyses.diversity import delegates
from ductda.analyses.diversity.centres import (
    Plan,
    by_vertex,
    check_room,
    cloud_of,
    compute,
    default_part_size,
    find_centres,
    parts_of,
    taken,
)
from ductda.analyses.diversity.pool import Pool, gather, joined, whole_row_picks, whole_rows
from ductda.analyses.diversity.request import Request
from ductda.analyses.run import Run
from ductda.analyses.space import Form, Space, read_space
from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.io.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.io.roles import as_key
from ductda.io.source import ROW, Pick, Source
from ductda.kernels.diversity.choice import MOST_HELD_DISTANCES
from ductda.kernels.diversity.sequential import Coreset, match
from ductda.kernels.runtime import Ints

# An input this small is its own core-set.
_FEW_POINTS = 2048
# The matching measures every pair of centres, so it takes this many pairs times coordinates.
_MATCHING_WORK = 2e8
_MOST_DELEGATE_VALUES = 1 << 23


def default_cap(k: int) -> int:
    return max(256, min(8 * k, k + 1024))


def pool_of_table(run: Run, request: Request, source: Source, reading: InputOptions) -> Pool:
    """`source` must stay open until the chosen rows have been delivered."""
    engine, options = run.engine, request.options
    if options.category is not None:
        source = replace(source, reserved=[source.find(options.category, "category")])
    space = read_space(run, source, reading)
    request.check_rows(space.count, source.name)
    form, plan = space.form, _plan(request, space)
    by_id = _ById(source, run.summary["id"], reading.where)
    categories, memberships, names, count = None, None, set[str](), space.count
    if request.quotas:
        categories = by_id.categories(engine, space)
        memberships, names = delegates.memberships_of(engine, categories, request.quotas)
        # Rows that no quota allows would use up the centres.
        query = engine.sql("diversity/4_allowed", memberships=memberships)
        if 0 < (allowed := engine.store("allowed", query)).rows < count:
            count = allowed.rows
    # Parts are ranges of vertex numbers, so the space keeps its count.
    candidates = space
    if count < space.count:
        candidates = replace(space, table=space.subset(engine, allowed).table)
    with run.phase("centres"):
        centres = find_centres(run, candidates, plan)
    run.summary.update(parts=-(-space.count // plan.part_size), coreset_rounds=centres.rounds)

    def described(rows: Relation) -> pa.Table:
        rows = joined(engine, rows, space.vertices.table, ["id"])
        if categories:
            rows = joined(engine, rows, categories, ["categories"])
        return by_vertex(engine.fetch(joined(engine, rows, space.table, form.columns)))

    def pool_with(kept: pa.Table | None) -> Pool:
        rows, clusters = gather(heads, kept, included)
        cloud = cloud_of(form, form.matrix(rows))
        coreset = Coreset(cloud, clusters, centres.radius, centres.is_prefix)
        return Pool(rows, coreset, form, form.is_metric, names)

    def with_delegates(hashes: Table | None) -> Pool:
        numbered = delegates.with_copies(engine, assigned, hashes)
        if memberships:
            query = delegates.by_quota(engine, numbered, memberships, k, spares=bool(hashes))
        else:
            query = _delegates(run, form, k, centres.rows, numbered, included)
        kept = engine.store("delegates", query)
        check_room(run, "the core-set", kept.rows, form)
        return pool_with(described(kept))

    with run.phase("core-set"):
        heads, included, k = (
            centres.rows.select(["vertex", *form.columns]),
            None,
            request.goal.k or 0,
        )
        heads = _extended(engine, heads, "vertex", space.vertices.table, ["id"])
        if categories:
            heads = _extended(engine, heads, "vertex", categories, ["categories"])
        if request.include:
            wanted = engine.upload("wanted", pa.table({"typed": request.include}))
            query = engine.sql("diversity/6_find_ids", vertices=space.vertices.table, wanted=wanted)
            included = described(query)
        if request.needs_delegates and len(heads) < count:
            points, size = candidates.table, plan.part_size
            assigned = delegates.assign(
                engine, form, points, centres.rows, centres.radius, centres.span, size
            )
            pool = with_delegates(None)
            # Finding all copies costs another pass, which is needed only if some were kept.
            if pool.coreset.cloud.has_copies:
                parts, hashes = (
                    parts_of(engine, points, form, size),
                    partial(delegates.hashes_of, form),
                )
                pool = with_delegates(
                    engine.map_parts("hashes", parts, "part", hashes, delegates.HASHES)
                )
        else:
            pool = pool_with(None)
    return replace(pool, other_columns=by_id.whole_rows) if options.whole_rows else pool


def _plan(request: Request, space: Space) -> Plan:
    options, goal = request.options, request.goal
    part_size = options.part_size or default_part_size(space.form)
    if goal.k is None:
        # Parts go finer than asked, so that little is lost between them.
        is_whole = space.count <= part_size and not request.include
        finest = goal.min_distance / (1 if is_whole else 2)
        return Plan(0, options.coreset_size or part_size, math.inf, part_size, goal.seed, finest)
    cap = options.coreset_size or max(
        default_cap(goal.k), _FEW_POINTS * (space.count <= _FEW_POINTS)
    )
    most = min(part_size, MOST_HELD_DISTANCES / goal.k)
    if request.needs_delegates:
        most = min(most, math.sqrt(_MATCHING_WORK / space.form.dimensions))
    # Quotas can force many rows into one small cluster, so the centres never stop early.
    return Plan(0 if request.quotas else goal.k, cap, most, part_size, goal.seed)


def _delegates(
    run: Run, form: Form, k: int, centres: pa.Table, assigned: Relation, included: pa.Table | None
) -> Query:
    """Up to k rows of each cluster; if that is too many, only those that the matching takes."""
    engine, vertices = run.engine, numpy_values(centres["vertex"])
    included = centres[:0] if included is None else included
    counts = np.full(len(vertices), k)
    most = min(MOST_HELD_DISTANCES / k, _MOST_DELEGATE_VALUES / form.dimensions)
    if counts.sum() > most:
        fixed = engine.upload("included", included.select(["vertex"]))
        query = engine.sql("diversity/4_counts", assigned=assigned, included=fixed, k=k)
        found = _in_order_of(engine.fetch(query), "centre", vertices)
        counts, distinct, free = (
            numpy_values(found[name]) for name in ("members", "points", "free")
        )
    if counts.sum() > most:
        # The matchings on these delegates take the same pairs again: the first gives the bound,
        # and the second the result.
        columns = [rows.select(form.columns) for rows in (centres, included)]
        cloud = cloud_of(form, form.matrix(pa.concat_tables(columns, promote_options="permissive")))
        heads, others = np.split(np.arange(len(cloud)), [len(centres)])

        def uses(sizes: Ints, fixed: Ints) -> Ints:
            return compute(
                lambda job: match(job, cloud, heads, sizes, k, fixed), run.options.quiet
            )[0]

        needed = np.maximum(1, uses(counts, others[:0]))
        if np.any(free != counts) or len(others):
            is_enough = free.sum() + len(others) >= k
            needed = (
                np.maximum(needed, uses(free, others) + distinct - free) if is_enough else counts
            )
        counts, run.summary["counts_for_delegates"] = needed, True
    return delegates.first_of_each(engine, assigned, vertices, counts)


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
