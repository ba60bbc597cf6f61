"""Distances that the user gives, as a full matrix in memory."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.errors import InputError, LimitError
from ductda.geometry.centres import by_vertex, compute, start_of, taken
from ductda.geometry.distances import read_given
from ductda.geometry.vertices import Vertices
from ductda.io.options import InputOptions
from ductda.kernels.diversity import cloud as clouds
from ductda.kernels.diversity.sequential import Coreset
from ductda.options import flag, format_size
from ductda.runtime.run import Run
from ductda.tools.diversity.pool import Pool
from ductda.tools.diversity.request import Request

# Testing every triangle takes cubic time. A larger matrix is not known to be a metric.
_MOST_TESTED = 3000


@dataclass(frozen=True)
class Matrix:
    vertices: Vertices
    edges: Table
    """Columns: v0 < v1, filtration."""
    rows: pa.Table
    """The vertex and id of each point of the cloud; the seed says which is first."""
    cloud: clouds.Cloud
    is_metric: bool


def read_full_matrix(run: Run, data: Any, reading: InputOptions, seed: int) -> Matrix:
    engine = run.engine
    vertices, query, _ = read_given(run, data, None, reading, None, until_cone=False)
    del run.summary["eps"]
    count, source = vertices.count, run.summary["input"]
    with run.phase("read"):
        edges, pairs = engine.keep("distances", query), count * (count - 1) // 2
        if edges.rows < pairs:
            raise InputError(
                f"{source} gives a finite distance for {edges.rows:,} of its {pairs:,} pairs; "
                "picking far points needs them all"
            )
        if 8 * count**2 > run.kernel_memory / 2:
            raise LimitError(
                f"refused: the matrix of {count:,} points needs {format_size(8 * count**2)}, more "
                "than its share of the memory. Try more --memory, or give the points themselves"
            )
        start, distances = start_of(seed, count), np.zeros((count, count))
        for batch in engine.batches(engine.sql("output/all_rows", rows=edges)):
            one, other = ((numpy_values(batch[end]) - start) % count for end in ("v0", "v1"))
            distances[one, other] = distances[other, one] = numpy_values(batch["filtration"])
        rows = by_vertex(engine.fetch(engine.sql("output/all_rows", rows=vertices.table)))
        cloud = clouds.matrix(distances)
        is_metric = count <= _MOST_TESTED and compute(cloud.obeys_triangles, run.options.quiet)
    run.summary["is_metric"] = is_metric if count <= _MOST_TESTED else None
    return Matrix(vertices, edges, taken(rows, np.roll(np.arange(count), -start)), cloud, is_metric)


def pool_of_matrix(run: Run, request: Request, data: Any, reading: InputOptions) -> Pool:
    """A matrix is its own core-set."""
    for name in ("category", "whole_rows", "stream", "coreset_size", "part_size"):
        if getattr(request.options, name) not in (None, False):
            raise InputError(f"{flag(name)} does not apply to --kind {reading.kind}; leave it out")
    matrix = read_full_matrix(run, data, reading, request.goal.seed)
    request.check_rows(len(matrix.cloud), run.summary["input"])
    coreset = Coreset(matrix.cloud, np.arange(len(matrix.cloud)), 0.0)
    return Pool(matrix.rows, coreset, matrix.edges, matrix.is_metric)
