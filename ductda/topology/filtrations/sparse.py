"""The sparse Rips filtration of Cavanna, Jahanseir and Sheehy, with GUDHI's parameter.

Its barcode is that of the flag complex on its edges. When a point stops taking simplices, its ball
lies inside another's, whose point is therefore joined to all its neighbours that are left. Removing
such points in turn collapses either complex onto the same one, so the reduction needs only edges.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.engine.deferred import Deferred
from ductda.geometry.centres import by_vertex, cloud_of, parts_of, start_of
from ductda.geometry.search.edges import EdgeSearch, EpsSummary, SearchSummary, plan_edges
from ductda.geometry.space import ROUNDING, Metric, Space
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Floats
from ductda.runtime.resources import Resources
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.topology.filtration import FlagFiltration
from ductda.topology.raising import vertex_columns

# The coarsest scale takes at least this many points: testing all their pairs is quicker than grids.
_FIRST_NET = 1000
# The radii of one scale differ by at most this factor.
_SCALE_STEP = 2
_ORDER = pa.schema({"vertex": pa.int32(), "distance": pa.float64()})


class SparseSummary(Summary):
    sparse: float
    error_factor: float
    guarantee: str


def build_sparse(run: Run, space: Space, eps: float, sparse: float, seed: int) -> FlagFiltration:
    """Each scale is one search among the points that are still far apart."""
    engine = run.engine
    with run.phase("order"):
        radii = _find_radii(run, space, seed)
        values = engine.fetch(engine.sql("sparse/2_net", radii=radii, low=0.0))["radius"]
    # A little longer than in exact arithmetic, so that no rounding can undo the collapse.
    lifetime = 2 / sparse / (1 - sparse) * ROUNDING
    scales = []
    for low, high in _scales(numpy_values(values)):
        net = engine.sql("sparse/2_net", radii=radii, low=low)
        reach = min(eps, space.diameter, high * (1 / sparse + lifetime / 2) * ROUNDING)
        with run.phase("grid"):
            search = plan_edges(run, space.subset(engine, net), reach)
        shape = {"high": high, "sparse": sparse, "lifetime": lifetime, "eps": eps}
        scales.append((search, partial(engine.sql, "sparse/3_edges", net=net, **shape)))
    copies = engine.sql("sparse/3_copies", radii=radii)

    def union(pairs: Sequence[Query], copies: Query = copies) -> Query:
        parts = [copies]
        for (_, thin), found in zip(scales, pairs, strict=True):
            parts += [thin(pairs=part) for part in found.parts]
        whole = [thin(pairs=found) for (_, thin), found in zip(scales, pairs, strict=True)]
        return Query(engine.sql("output/union", parts=[copies, *whole]).text, parts)

    def among(share: float) -> Query:
        thinned = engine.sql("distances/2_among", edges=copies, share=share)
        sample = union([search.among(share) for search, _ in scales], thinned)
        # Stored scale by scale, since all the joins at once may not fit in memory.
        return engine.sql("output/all_rows", rows=engine.store("sample", sample))

    def in_time(raised: Query, below: Sequence[Table]) -> Relation:
        shape = {"radii": radii, "lifetime": lifetime, "columns": vertex_columns(len(below) + 1)}
        return engine.for_each_row(
            raised, lambda part: engine.sql("sparse/4_in_time", raised=part, **shape)
        )

    pairs = [search.edges for search, _ in scales]
    edges = union([each.stand_in if isinstance(each, Deferred) else each for each in pairs])
    if any(isinstance(each, Deferred) for each in pairs):
        edges = Deferred(edges, partial(union, pairs))
    candidates = sum(search.candidates for search, _ in scales) + space.count - len(values)
    factor = 1 / (1 - sparse)
    plan = scales[-1][0].described.section(SearchSummary).plan if scales else None
    guarantee = (
        f"each birth and death is 1 to {factor:.4g} times the exact one; "
        f"a bar with death / birth up to {factor:.4g} may be missing or extra"
    )
    thinned = [
        EpsSummary(eps),
        SparseSummary(sparse, factor, guarantee),
        SearchSummary(candidates, plan),
    ]
    search = EdgeSearch(space.vertices, edges, candidates, among)
    described = space.described + Result(thinned)
    return FlagFiltration(space.vertices, eps, described, ["a larger --sparse"], search, in_time)


def _find_radii(run: Run, space: Space, seed: int) -> Table:
    engine, metric = run.engine, space.metric
    groups = parts_of(engine, space.table, metric, None if space.grouped else space.count)
    traverse = partial(_order_of_group, metric, seed, run.resources.detached)
    order = engine.keep_input("order", engine.map_parts("order", groups, "part", traverse, _ORDER))
    # Too large a radius only adds edges. This covers what the order's kernel loses where a square
    # vanishes, and in moving points into a periodic box.
    rounding = max(space.radius * 1e-50, 1e-300) + 1e-15 * sum(
        filter(math.isfinite, metric.periods)
    )
    place = space.keys[1:] + metric.columns
    query = engine.sql(
        "sparse/1_radii", points=space.table, taken=order, place=place, rounding=rounding
    )
    return engine.keep("radii", query)


def _order_of_group(metric: Metric, seed: int, resources: Resources, group: pa.Table) -> pa.Table:
    group = by_vertex(group)
    cloud = cloud_of(metric, metric.matrix(group))
    first = [start_of(seed, len(cloud))]
    order, distances, _ = resources.compute(
        lambda job: cloud.farthest_first(job, len(cloud), first),
        "fewer rows, or more --memory",
        threads=1,
    )
    vertices = numpy_values(group["vertex"])[order]
    return pa.table({"vertex": arrow_values(vertices), "distance": arrow_values(distances)})


def _scales(radii: Floats) -> Iterator[tuple[float, float]]:
    """Ranges of radii, each from above `low` up to `high`, that hold all the finite ones."""
    radii = np.sort(radii[np.isfinite(radii)])
    most = radii[-_FIRST_NET] if len(radii) > _FIRST_NET else 0.0
    while len(radii):
        high = float(radii[-1])
        low = float(min(high / _SCALE_STEP, most))
        yield low, high
        radii = radii[: np.searchsorted(radii, low, side="right")]
