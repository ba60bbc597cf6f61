"""Assigns each row to a centre, and keeps a few rows of each cluster: its delegates."""

from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.geometry.centres import (
    Centres,
    by_vertex,
    cloud_of_rows,
    find_rows,
    parts_of,
    take_rows,
)
from ductda.geometry.space import Metric
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Ints, Job
from ductda.runtime.resources import Resources
from ductda.tools.diversity.problem import QuotaLimits

# With more coordinates no grid prunes, and only the kernel is quick enough for all the pairs.
_MOST_JOINED_COORDINATES = 16
_GRID_AXES = 3
# Covers the difference in rounding between the kernels and SQL, which is widest at antipodes.
_SLACK = 1 + 1e-6
HASHES = pa.schema({"vertex": pa.int64(), "point": pa.int64()})
_ASSIGNED = pa.schema({"vertex": pa.int64(), "centre": pa.int64()})


def assign(
    engine: Engine, resources: Resources, metric: Metric, rows: Relation, heads: Centres, size: int
) -> Table:
    """Columns: vertex, centre. `size` rows fit in memory, and it divides `heads.span`."""
    centres, span = by_vertex(heads.rows.select(["vertex", *metric.columns])), heads.span
    reach = heads.radius * _SLACK
    if metric.listed or metric.dimensions > _MOST_JOINED_COORDINATES:
        function = partial(_assign_part, resources, metric, centres, reach, span)
        parted = parts_of(engine, rows, metric, size)
        return engine.map_parts("assigned", parted, "part", function, _ASSIGNED)
    extent = float(np.abs(metric.matrix(centres)).max())
    # Wrapping into a box, too, rounds by a share of its side.
    reach += 1e-12 * max([0, *filter(np.isfinite, metric.periods)])
    periods = metric.periods or [np.inf] * metric.dimensions
    free = [x for x, period in zip(metric.columns, periods, strict=True) if period == np.inf]
    width = max(metric.axis_reach(reach) * _SLACK, extent * 1e-8, 1e-300)
    grid = {"metric": metric, "reach": reach, "axes": free[:_GRID_AXES], "width": width}
    sides = {"points": rows, "centres": engine.upload("centres", centres)}
    parts = {name: parts_of(engine, side, metric, span) for name, side in sides.items()}
    return engine.store("assigned", engine.sql("diversity/3_assign", **parts, **grid))


def hashes_of(metric: Metric, rows: pa.Table) -> pa.Table:
    """Columns: vertex, and point, which is equal for rows with the same coordinates."""
    hashes = cloud_of_rows(metric, rows).hashes()
    return pa.table([rows["vertex"].cast(pa.int64()), arrow_values(hashes)], schema=HASHES)


def with_copies(engine: Engine, assigned: Relation, hashes: Relation | None) -> Query:
    """Numbers the copies of each point. Without `hashes`, all rows count as distinct."""
    return engine.sql("diversity/4_copies", assigned=assigned, identities=hashes)


def in_clusters(engine: Engine, metric: Metric, rows: pa.Table) -> Query:
    """As `with_copies`, for rows in memory that have a column `centre`."""
    clusters = engine.upload("assigned", rows.select(["vertex", "centre"]))
    hashes = hashes_of(metric, rows)
    has_copies = len(hashes["point"].unique()) < len(rows)
    return with_copies(engine, clusters, engine.upload("hashes", hashes) if has_copies else None)


def among(engine: Engine, rows: pa.Table, delegates: Query) -> pa.Table:
    """Those of `rows` that are delegates."""
    return find_rows(rows, "vertex", np.sort(numpy_values(engine.fetch(delegates)["vertex"])))


def first_of_each(engine: Engine, assigned: Relation, centres: pa.Table, counts: Ints) -> Query:
    """As many delegates of each centre as its count says."""
    table = pa.table({"centre": centres["vertex"], "wanted": arrow_values(counts)})
    wanted = engine.upload("counts", table)
    return engine.sql("diversity/5_delegates", assigned=assigned, counts=wanted)


def by_quota(
    engine: Engine, assigned: Relation, memberships: Relation, k: int, *, spares: bool
) -> Query:
    """With `spares`, also the rows that might be needed in place of a copy."""
    values = {"assigned": assigned, "memberships": memberships, "k": k}
    delegates = engine.sql("diversity/5_delegates_by_quota", **values)
    return engine.sql("diversity/5_spares", delegates=delegates, **values) if spares else delegates


def memberships_of(engine: Engine, rows: Relation, quotas: QuotaLimits) -> tuple[Table, set[str]]:
    """Each row's categories with their quotas; and the names for `Candidates.categories`."""
    schema = pa.schema({"category": pa.string(), "quota": pa.int64()})
    limits = pa.table([list(quotas.named), list(quotas.named.values())], schema=schema)
    named = engine.upload("quotas", limits)
    query = engine.sql("diversity/4_memberships", points=rows, quotas=named, rest=quotas.rest)
    table = engine.store("memberships", query)
    found = engine.sql("diversity/4_named_categories", memberships=table, named=len(quotas.named))
    return table, {row["category"] for row in engine.rows(found)}


def _assign_part(
    resources: Resources, metric: Metric, centres: pa.Table, reach: float, span: int, part: pa.Table
) -> pa.Table:
    """What `diversity/3_assign.sql` gives."""
    vertices, numbers = (numpy_values(rows["vertex"]).astype(np.int64) for rows in (part, centres))
    own = np.flatnonzero(numbers // span == vertices[0] // span)
    cloud = cloud_of_rows(metric, part, take_rows(centres, own))
    found = np.where(np.isin(vertices, numbers), vertices, -1)

    def first_within_reach(job: Job) -> None:
        for place, centre in enumerate(numbers[own], start=len(vertices)):
            waiting = np.flatnonzero(found < 0)
            found[waiting[cloud.between(job, np.array([place]), waiting)[0] <= reach]] = centre

    resources.compute(first_within_reach, threads=1)
    return pa.table({"vertex": part["vertex"], "centre": arrow_values(found)})
