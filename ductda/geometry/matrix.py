"""Distances that the user gives, as a full matrix in memory."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.centres import by_vertex, start_of, take_rows
from ductda.geometry.distances import Distances
from ductda.kernels.diversity import cloud as clouds
from ductda.runtime.resources import Needs
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run

# Testing every triangle takes cubic time. A larger matrix is not known to be a metric.
_MOST_TESTED = 3000


@dataclass(frozen=True)
class DistanceMatrix:
    edges: Table
    """Columns: v0 < v1, filtration."""
    rows: pa.Table
    """The vertex and id of each point of the cloud; the seed says which is first."""
    cloud: clouds.Cloud
    is_metric: bool
    described: Result


class TriangleTest(Summary):
    is_metric: bool | None
    """None if the matrix was too large to test."""


def load_matrix(run: Run, given: Distances, seed: int) -> DistanceMatrix:
    from ductda.kernels.distances import obeys_triangles

    engine, vertices = run.engine, given.vertices
    count, source = vertices.count, vertices.source
    with run.phase("read"):
        edges, pairs = engine.keep("distances", given.edges), count * (count - 1) // 2
        if edges.rows < pairs:
            raise InputError(
                f"{source} gives a finite distance for {edges.rows:,} of its {pairs:,} pairs; "
                "picking far points needs them all"
            )
        advice = "more --memory, or give the points themselves"
        run.resources.require(Needs(kernel=16 * count**2), f"a matrix of {count:,} points", advice)
        start, distances = start_of(seed, count), np.zeros((count, count))
        for batch in engine.batches(engine.sql("output/all_rows", rows=edges)):
            one, other = ((numpy_values(batch[end]) - start) % count for end in ("v0", "v1"))
            distances[one, other] = distances[other, one] = numpy_values(batch["filtration"])
        rows = by_vertex(engine.fetch(engine.sql("output/all_rows", rows=vertices.table)))
        cloud, verdict = clouds.matrix(distances), None
        if count <= _MOST_TESTED:
            verdict = run.resources.detached.compute(
                lambda job: obeys_triangles(distances, job.stop)
            )
    rows = take_rows(rows, np.roll(np.arange(count), -start))
    described = given.described + Result([TriangleTest(verdict)])
    return DistanceMatrix(edges, rows, cloud, bool(verdict), described)
