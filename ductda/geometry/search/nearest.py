"""Finds the k nearest rows of each row. Every command that needs neighbours comes here.

SQL cuts the points into slabs that fit in memory, and sends each query to its own slab, where a
kernel searches. The k-th distance found there tells which other slabs the query must visit, and
SQL ranks what they add. So the rows do not depend on the size of the slabs.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Table
from ductda.engine.columns import no_rows, numpy_values
from ductda.geometry.distances import Distances
from ductda.geometry.space import Metric, Space
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Job
from ductda.runtime.resources import Needs, Resources
from ductda.runtime.run import Run

_FOUND = pa.schema(
    {"vertex": pa.int32(), "neighbour": pa.int32(), "position": pa.int32()}
    | {"distance": pa.float64()}
)
BYTES_PER_NEIGHBOUR = 20
# One part takes this share of a kernel's memory. A Spark executor runs several at once.
_PART_SHARE, _MOST_PART_BYTES = 0.3, {"duckdb": 2e9, "spark": 2.5e8}
# A point is held as rows, as a matrix and in the tree; a neighbour as arrays and as rows.
_COPIES_OF_POINTS, _COPIES_OF_NEIGHBOURS = 4, 2
_VALUES_FOR_AXIS = 200_000


def find_neighbours(
    run: Run, space: Space | Distances, k: int, queries: Space | None = None
) -> Table:
    """Columns: vertex, neighbour, position (from 0, by distance and then neighbour), distance.

    A row has fewer than k neighbours if its group is too small. It is never its own neighbour,
    unless it is also among the `queries`: other points, in the coordinates and groups of `space`.
    """
    engine = run.engine
    with run.phase("neighbours"):
        if not k:
            return engine.upload("neighbours", no_rows(_FOUND))
        if isinstance(space, Distances):
            ranked = engine.sql("neighbours/given", edges=space.edges, k=k)
            return engine.store("neighbours", ranked)
        k, count = min(k, space.count), (queries or space).count
        work = f"{count * k:,} neighbours"
        run.resources.require(Needs(tables=count * k * BYTES_PER_NEIGHBOUR), work, "a smaller -k")
        with run.resources.beside_queries():
            return _Search(run, space, k, queries).run()


def distinct_points(engine: Engine, space: Space) -> Table:
    """Each point once in its group, under its least number, with the column `copies`."""
    query = engine.sql("neighbours/distinct", points=space.table, space=space)
    return engine.store("distinct", query)


class _Search:
    def __init__(self, run: Run, space: Space, k: int, queries: Space | None) -> None:
        self._engine, self._resources = run.engine, run.resources
        self._space, self._queries, self._k = space, queries, k
        most = _MOST_PART_BYTES[run.engine.dialect]
        part_bytes = min(run.resources.kernel_memory * _PART_SHARE, most)
        point_bytes = 60 + _COPIES_OF_POINTS * 8 * space.metric.dimensions
        query_bytes = point_bytes + _COPIES_OF_NEIGHBOURS * BYTES_PER_NEIGHBOUR * k
        self._points_per_part = max(1, int(part_bytes / 3 / point_bytes))
        self._queries_per_part = max(1, int(part_bytes * 2 / 3 / query_bytes))
        self._part_bytes = part_bytes

    def run(self) -> Table:
        engine, space, k = self._engine, self._space, self._k
        queries = self._queries or space
        sql = partial(engine.sql, space=space)
        fits = space.count <= self._points_per_part and space.count <= self._queries_per_part
        if self._queries is None and fits:
            return self._searched(sql("neighbours/one_part", points=space.table))

        axis = self._best_axis()
        placed = sql("neighbours/1_along_axis", points=space.table, axis=axis)
        ranked = engine.rank("ranked", placed, ["group_number", "place", "vertex"], "position")
        size = self._points_per_part
        slabs = engine.store("slabs", sql("neighbours/2_slabs", ranked=ranked, size=size))
        asking = sql("neighbours/1_along_axis", points=queries.table, axis=axis)
        homes = engine.store("homes", sql("neighbours/3_homes", queries=asking, slabs=slabs))
        found, used = self._visit(homes, ranked), [ranked, slabs, homes]
        if space.count > size:
            period = space.metric.periods[axis - 1] if space.metric.periods else math.inf
            tables = {"homes": homes, "found": found, "slabs": slabs}
            reached = sql("neighbours/6_other_slabs", k=k, period=period, **tables)
            visits = engine.store("visits", reached)
            more = self._visit(visits, ranked)
            used += [found, visits, more]
            found = engine.store(
                "neighbours", sql("neighbours/7_rank", found=found, more=more, k=k)
            )
        for table in used:
            engine.drop(table)
        return found

    def _best_axis(self) -> int:
        """The coordinate, from 1, whose quartiles are farthest apart; outliers have no say."""
        engine, space = self._engine, self._space
        if space.count <= self._points_per_part or space.metric.of_sets:
            return 1
        share = max(_VALUES_FOR_AXIS / space.metric.dimensions, 50) / space.count
        shape = {"keys": space.keys, "metric": space.metric, "share": share}
        sample = engine.fetch(engine.sql("plans/1_sample", points=space.table, **shape))
        low, high = np.quantile(space.metric.matrix(sample) / 2, [0.25, 0.75], axis=0)
        return int(np.argmax(high - low)) + 1

    def _visit(self, visits: Table, ranked: Table) -> Table:
        """Searches each slab for the queries that visit it, so many of them at a time."""
        engine, space = self._engine, self._space
        if not visits.rows:
            return engine.upload("neighbours", no_rows(_FOUND))
        cut = engine.sql("neighbours/4_parts", visits=visits, size=self._queries_per_part)
        rows = engine.sql(
            "neighbours/5_part_rows",
            parts=engine.store("parts", cut),
            visits=visits,
            ranked=ranked,
            size=self._points_per_part,
            points=space.table,
            queries=(self._queries or space).table,
            space=space,
        )
        return self._searched(rows)

    def _searched(self, rows: Query) -> Table:
        with self._resources.beside_queries(self._part_bytes) as resources:
            search = _PartSearch(self._space.metric, self._k, self._queries is None, resources)
            return self._engine.map_parts("neighbours", rows, "part", search, _FOUND)


@dataclass(frozen=True)
class _PartSearch:
    metric: Metric
    k: int
    skips_self: bool
    resources: Resources

    def __call__(self, rows: pa.Table) -> pa.Table:
        return self.resources.compute(partial(self._search, rows), "a smaller -k, or more --memory")

    def _search(self, rows: pa.Table, job: Job) -> pa.Table:
        from ductda.kernels.nearest import Labels, nearest

        metric, k = self.metric, self.k
        vertices, groups = (numpy_values(rows[name]) for name in ("vertex", "group_number"))
        points, order = metric.matrix(rows), np.argsort(groups, kind="stable")
        held = asking = order
        queries, within = None, np.full(1, np.inf)
        if "reach" in rows.column_names:
            reach = numpy_values(rows["reach"])
            held, asking = order[reach[order] < 0], order[reach[order] >= 0]
            if not len(asking):
                return no_rows(_FOUND)
            own = vertices[asking] if self.skips_self else np.full(len(asking), -1)
            queries, within = (points[asking], Labels(own, groups[asking])), reach[asking]
        numbers, distances = nearest(
            job,
            points[held],
            k,
            norm=metric.name,
            periods=metric.periods,
            extreme=metric.extreme,
            radius=metric.radius,
            labels=Labels(vertices[held], groups[held]),
            queries=queries,
            within=within,
        )
        positions = np.tile(np.arange(k, dtype=np.int32), len(asking))
        columns = [vertices[asking].repeat(k), numbers.ravel(), positions, distances.ravel()]
        if (numbers[:, -1] < 0).any():
            columns = [column[numbers.ravel() >= 0] for column in columns]
        return pa.table(list(map(arrow_values, columns)), schema=_FOUND)
