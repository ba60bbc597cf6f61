"""From a space to its clusters: SQL merges the copies and finds neighbours, and a kernel sweeps."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ductda.engine.base import Engine, Table
from ductda.engine.columns import numpy_values
from ductda.geometry.distances import Distances
from ductda.geometry.search.nearest import distinct_points, find_neighbours
from ductda.geometry.space import Space
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Ints, Job
from ductda.runtime.resources import Needs
from ductda.runtime.run import Run

NEIGHBOURS = 15
_BYTES_PER_POINT = 220 + 12 * NEIGHBOURS
_ADVICE = "fewer rows, with --where, or more --memory"


@dataclass(frozen=True)
class Clusters:
    labels: Table
    """Columns: vertex, cluster (in each group from 0, the largest first; null for a stray)."""
    sizes: list[int]
    """Of the clusters of all groups, descending."""
    strays: int


def find_clusters(run: Run, space: Space | Distances, min_size: int | None = None) -> Clusters:
    engine = run.engine
    distinct = None
    with run.phase("clusters"):
        if isinstance(space, Space):
            distinct = distinct_points(engine, space)
        listed = engine.sql("clusters/1_points", places=distinct, vertices=space.vertices)
        count = distinct.rows if distinct else space.vertices.count
        needs = Needs(kernel=count * _BYTES_PER_POINT)
        run.resources.require(needs, f"{count:,} distinct points", _ADVICE)
        vertices, groups, copies = map(numpy_values, engine.fetch(listed).columns)
    searched = space
    if distinct and isinstance(space, Space):
        searched = replace(space, table=distinct, count=count)
    found = find_neighbours(run, searched, NEIGHBOURS)
    with run.phase("clusters"):
        with run.resources.beside_queries(needs.kernel):
            neighbours, logs = _fetch_graph(engine, found, vertices)
        engine.drop(found)
        if isinstance(space, Space) and not space.metric.is_metric:
            logs /= 2  # The cosine distance is a square.
        label = partial(_label_groups, neighbours, logs, groups, copies, min_size)
        cluster = run.resources.compute(label, _ADVICE, held=neighbours.nbytes + logs.nbytes)
        rows = pa.table({"vertex": arrow_values(vertices), "cluster": arrow_values(cluster)})
        has_copies = isinstance(space, Space) and count < space.count
        tables = {"places": distinct if has_copies else None, "space": space}
        query = engine.sql("clusters/2_labels", labels=engine.upload("peaks", rows), **tables)
        labels = engine.store("labels", query)
    member = cluster >= 0
    keys = groups[member].astype(np.int64) << 32 | cluster[member]
    sizes = np.bincount(np.unique(keys, return_inverse=True)[1], copies[member]).astype(int)
    return Clusters(labels, sorted(sizes.tolist(), reverse=True), int(copies[~member].sum()))


def _fetch_graph(engine: Engine, found: Table, vertices: Ints) -> tuple[Ints, NDArray[np.float32]]:
    """For each vertex, the places of its neighbours and the logarithms of the distances."""
    place = np.zeros(vertices[-1] + 1, np.int32)
    place[vertices] = np.arange(len(vertices))
    neighbours = np.full((len(vertices), NEIGHBOURS), -1, np.int32)
    logs = np.full(neighbours.shape, np.inf, np.float32)
    for batch in engine.batches(engine.sql("output/all_rows", rows=found)):
        vertex, neighbour, position, distance = map(numpy_values, batch.columns)
        cells = place[vertex] * np.int64(NEIGHBOURS) + position
        neighbours.ravel()[cells] = place[neighbour]
        with np.errstate(divide="ignore"):
            logs.ravel()[cells] = np.log(distance)
    return neighbours, logs


def _label_groups(
    neighbours: Ints,
    logs: NDArray[np.float32],
    groups: Ints,
    copies: Ints,
    min_size: int | None,
    job: Job,
) -> Ints:
    """Each point's cluster within its group, or -1. Of equally large ones, the earlier is first."""
    from ductda.kernels.peaks import STRAY, find_peaks

    cluster = np.full(len(groups), -1, np.int32)
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(groups)]):
        own, weights = neighbours[start:end], copies[start:end]
        own -= start
        peak = find_peaks(job, own, logs[start:end], weights, min_size)
        members = np.flatnonzero(peak != STRAY)
        _, first, which = np.unique(peak[members], return_index=True, return_inverse=True)
        by_size = np.lexsort((first, -np.bincount(which, weights[members])))
        cluster[start + members] = np.argsort(by_size)[which]
    return cluster
