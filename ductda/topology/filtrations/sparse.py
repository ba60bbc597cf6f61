"""The sparse Rips filtration of Cavanna, Jahanseir and Sheehy, with GUDHI's parameter.

Its barcode is that of the flag complex on its edges. When a point stops taking simplices, its ball
lies inside another's, whose point is therefore joined to all its neighbours that are left. Removing
such points in turn collapses either complex onto the same one, so the reduction needs only edges.
"""

import math
import numbers
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.engine.deferred import Deferred
from ductda.errors import InputError
from ductda.geometry.centres import by_vertex, cloud_of, parts_of, start_of
from ductda.geometry.landmarks import LandmarkOptions
from ductda.geometry.preparing import read_space
from ductda.geometry.search.edges import EdgeSearch, plan_edges_in
from ductda.geometry.space import ROUNDING, Form, Space
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.kernels.job import Floats, Job
from ductda.options import Help, check_distance
from ductda.runtime.run import Run
from ductda.topology.raising import vertex_columns

Sparse = Annotated[
    float | None,
    Help(
        "Thin the complex, so that it needs no eps; values grow by at most 1 / (1 - E).", "E", float
    ),
]

# The coarsest scale takes at least this many points: testing all their pairs is quicker than grids.
_FIRST_NET = 1000
# The radii of one scale differ by at most this factor.
_SCALE_STEP = 2
_ORDER = pa.schema({"vertex": pa.int32(), "distance": pa.float64()})


def plan_sparse(
    run: Run,
    data: Any,
    eps: float | None,
    reading: InputOptions,
    by: str | int | None,
    landmarks: LandmarkOptions,
    sparse: float,
) -> EdgeSearch:
    """As `plan_edges`. Each scale is one search among the points that are still far apart."""
    engine, sparse = run.engine, _checked(sparse, reading, landmarks)
    eps = math.inf if eps is None else check_distance("eps", eps)
    space = read_space(run, data, reading, by)
    with run.phase("order"):
        radii = _find_radii(run, space, landmarks.seed)
        values = engine.fetch(engine.sql("sparse/2_net", radii=radii, low=0.0))["radius"]
    # A little longer than in exact arithmetic, so that no rounding can undo the collapse.
    lifetime = 2 / sparse / (1 - sparse) * ROUNDING
    scales = []
    for low, high in _scales(numpy_values(values)):
        net = engine.sql("sparse/2_net", radii=radii, low=low)
        reach = min(eps, space.diameter, high * (1 / sparse + lifetime / 2) * ROUNDING)
        with run.phase("grid"):
            search = plan_edges_in(run, space.subset(engine, net), reach)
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
    run.summary.pop("axes", None)
    run.summary.update(
        eps=eps,
        candidates=candidates,
        sparse=sparse,
        error_factor=factor,
        guarantee=f"each birth and death is 1 to {factor:.4g} times the exact one; "
        f"a bar with death / birth up to {factor:.4g} may be missing or extra",
    )
    return EdgeSearch(space.vertices, edges, candidates, among, in_time)


def _checked(sparse: object, reading: InputOptions, landmarks: LandmarkOptions) -> float:
    if not isinstance(sparse, numbers.Real) or not 0 < float(sparse) < 1:
        raise InputError(f"sparse must be above 0 and below 1, such as 0.5; got {sparse!r}")
    if landmarks.landmarks is not None:
        raise InputError("--sparse and --landmarks are two ways to thin a cloud; give one of them")
    if reading.gives_distances:
        raise InputError(f"--sparse needs points, not --kind {reading.kind}; try --landmarks")
    if reading.metric == "cosine":
        raise InputError("--sparse needs the triangle inequality; use --metric angular, not cosine")
    return float(sparse)


def _find_radii(run: Run, space: Space, seed: int) -> Table:
    engine, form = run.engine, space.form
    groups = parts_of(engine, space.table, form, None if space.grouped else space.count)
    traverse = partial(_order_of_group, form, seed, run.kernel_memory, run.options.quiet)
    order = engine.keep_input("order", engine.map_parts("order", groups, "part", traverse, _ORDER))
    # Too large a radius only adds edges. This covers what the order's kernel loses where a square
    # vanishes, and in moving points into a periodic box.
    rounding = max(space.radius * 1e-50, 1e-300) + 1e-15 * sum(filter(math.isfinite, form.periods))
    place = space.keys[1:] + form.columns
    query = engine.sql(
        "sparse/1_radii", points=space.table, taken=order, place=place, rounding=rounding
    )
    return engine.keep("radii", query)


def _order_of_group(form: Form, seed: int, memory: int, quiet: bool, group: pa.Table) -> pa.Table:
    group = by_vertex(group)
    cloud = cloud_of(form, form.matrix(group))
    job = Job(threads=1, memory=memory, advice="Try fewer rows, or more --memory", quiet=quiet)
    first = [start_of(seed, len(cloud))]
    order, distances, _ = job.run(lambda: cloud.farthest_first(job, len(cloud), first))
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
