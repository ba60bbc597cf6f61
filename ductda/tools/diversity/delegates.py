"""Assigns each row to a centre, and keeps a few rows of each cluster: its delegates."""

from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.geometry.centres import by_vertex, cloud_of, parts_of, taken
from ductda.geometry.space import Metric
from ductda.io.formats.arrays import arrow_values
from ductda.io.source import Column, Pick, Source
from ductda.kernels.job import Ints, Job
from ductda.runtime.resources import Resources
from ductda.tools.diversity.request import Quotas

# With more coordinates no grid prunes, and only the kernel is quick enough for all the pairs.
_MOST_JOINED_COORDINATES = 16
_GRID_AXES = 3
# Covers the difference in rounding between the kernels and SQL, which is widest at antipodes.
_SLACK = 1 + 1e-6
HASHES = pa.schema({"vertex": pa.int64(), "point": pa.int64()})
_ASSIGNED = pa.schema({"vertex": pa.int64(), "centre": pa.int64()})


def assign(
    engine: Engine,
    resources: Resources,
    metric: Metric,
    points: Relation,
    centres: pa.Table,
    reach: float,
    span: int,
    part_size: int,
) -> Table:
    """Columns: vertex, centre. Each point has a centre of its part within `reach`.

    Those parts are of `span` vertex numbers, a multiple of `part_size`, which fit in memory.
    """
    centres = by_vertex(centres.select(["vertex", *metric.columns]))
    if metric.dimensions > _MOST_JOINED_COORDINATES:
        function = partial(_assign_part, resources, metric, centres, reach * _SLACK, span)
        parted = parts_of(engine, points, metric, part_size)
        return engine.map_parts("assigned", parted, "part", function, _ASSIGNED)
    extent = float(np.abs(metric.matrix(centres)).max())
    # Wrapping into a box, too, rounds by a share of its side.
    reach = reach * _SLACK + 1e-12 * max([0, *filter(np.isfinite, metric.periods)])
    periods = metric.periods or [np.inf] * metric.dimensions
    free = [x for x, period in zip(metric.columns, periods, strict=True) if period == np.inf]
    query = engine.sql(
        "diversity/3_assign",
        points=parts_of(engine, points, metric, span),
        centres=parts_of(engine, engine.upload("centres", centres), metric, span),
        metric=metric,
        reach=reach,
        axes=free[:_GRID_AXES],
        width=max(metric.axis_reach(reach) * _SLACK, extent * 1e-8, 1e-300),
    )
    return engine.store("assigned", query)


def hashes_of(metric: Metric, rows: pa.Table) -> pa.Table:
    """Columns: vertex, and point, which is equal for rows with the same coordinates."""
    hashes = cloud_of(metric, metric.matrix(rows)).hashes()
    return pa.table([rows["vertex"].cast(pa.int64()), arrow_values(hashes)], schema=HASHES)


def with_copies(engine: Engine, assigned: Relation, hashes: Relation | None) -> Query:
    """Numbers the copies of each point. Without `hashes`, all rows count as distinct."""
    return engine.sql("diversity/4_copies", assigned=assigned, identities=hashes)


def first_of_each(engine: Engine, assigned: Relation, centres: Ints, counts: Ints) -> Query:
    table = pa.table({"centre": arrow_values(centres), "wanted": arrow_values(counts)})
    return engine.sql(
        "diversity/5_delegates", assigned=assigned, counts=engine.upload("counts", table)
    )


def by_quota(
    engine: Engine, assigned: Relation, memberships: Table, k: int, *, spares: bool
) -> Query:
    """With `spares`, also the rows that might be needed in place of a copy."""
    values = {"assigned": assigned, "memberships": memberships, "k": k}
    delegates = engine.sql("diversity/5_delegates_by_quota", **values)
    return engine.sql("diversity/5_spares", delegates=delegates, **values) if spares else delegates


def memberships_of(engine: Engine, rows: Relation, quotas: Quotas) -> tuple[Table, set[str]]:
    """Each row's categories with their quotas; and the names for `Pool.categories`."""
    schema = pa.schema({"category": pa.string(), "quota": pa.int64()})
    named = engine.upload(
        "quotas", pa.table([list(quotas.named), list(quotas.named.values())], schema=schema)
    )
    query = engine.sql("diversity/4_memberships", points=rows, quotas=named, rest=quotas.rest)
    table = engine.store("memberships", query)
    found = engine.sql("diversity/4_named_categories", memberships=table, named=len(quotas.named))
    return table, {row["category"] for row in engine.rows(found)}


def with_categories(
    source: Source, column: Column, picks: dict[str, Pick], where: str | None, keys: list[str]
) -> Query:
    """The `keys` among the picks, and `categories`, a list of text."""
    engine = source.engine
    of = engine.schema(source.select({"category": Pick(column, "value")})).field("category").type
    is_list = isinstance(of, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
    is_list &= column.text is None
    rows = source.select(picks | {"category": Pick(column, "value" if is_list else "shown")}, where)
    return engine.sql(
        "diversity/0_categories", rows=rows, keys=keys, is_list=is_list, in_text_file=column.text
    )


def _assign_part(
    resources: Resources, metric: Metric, centres: pa.Table, reach: float, span: int, part: pa.Table
) -> pa.Table:
    """What `diversity/3_assign.sql` gives."""
    vertices, numbers = (numpy_values(rows["vertex"]).astype(np.int64) for rows in (part, centres))
    own = np.flatnonzero(numbers // span == vertices[0] // span)
    cloud = cloud_of(metric, np.vstack([metric.matrix(part), metric.matrix(taken(centres, own))]))
    found = np.where(np.isin(vertices, numbers), vertices, -1)

    def first_within_reach(job: Job) -> None:
        for place, centre in enumerate(numbers[own], start=len(vertices)):
            waiting = np.flatnonzero(found < 0)
            found[waiting[cloud.between(job, np.array([place]), waiting)[0] <= reach]] = centre

    resources.compute(first_within_reach, threads=1)
    return pa.table({"vertex": part["vertex"], "centre": arrow_values(found)})
