"""From a graph's edges to a kernel, as adjacency lists, and from its arrays back to a table."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.io.formats.arrays import arrow_values
from ductda.runtime.resources import Needs
from ductda.tools.graph.input import Graph

if TYPE_CHECKING:
    from ductda.kernels.graph.adjacency import Adjacency


def arc_count(graph: Graph, edges: Table) -> int:
    return edges.rows if graph.directed else 2 * edges.rows


def adjacency_needs(graph: Graph, edges: Table, work_bytes: float) -> Needs:
    """The memory to build the lists, and then to hold them beside a kernel's `work_bytes`."""
    count, per_arc = graph.vertices.count + 1, 4 if graph.merge is None else 12
    lists = 8 * count + per_arc * arc_count(graph, edges)
    building = 16 * count + (per_arc + 4) * edges.rows
    return Needs(kernel=lists + max(building, work_bytes))


def fits_in_kernel(graph: Graph, edges: Table, work_bytes: float) -> bool:
    return graph.run.resources.excess(adjacency_needs(graph, edges, work_bytes)) is None


def read_adjacency(graph: Graph, edges: Table) -> "Adjacency":
    """`edges` has src, dst and, if the graph has values, value. Check `adjacency_needs` first.

    Give the result's `nbytes` to `Resources.compute` as `held`.
    """
    from ductda.kernels.graph.adjacency import group_by_head, sorted_lists

    engine, resources = graph.engine, graph.run.resources
    columns: dict[str, Any] = {end: np.empty(edges.rows, np.int32) for end in ("src", "dst")}
    columns["value"] = np.empty(0 if graph.merge is None else edges.rows, np.float64)
    size, filled = sum(column.nbytes for column in columns.values()), 0
    with resources.beside_queries(size):
        for batch in engine.batches(engine.sql("output/all_rows", rows=edges)):
            for name in ("src", "dst") if graph.merge is None else columns:
                columns[name][filled : filled + batch.num_rows] = numpy_values(batch[name])
            filled += batch.num_rows
    count, directed = graph.vertices.count, graph.directed
    by_head = resources.compute(
        lambda job: group_by_head(
            job, count, columns["src"], columns["dst"], columns["value"], directed
        ),
        held=size,
    )
    columns.clear()
    return resources.compute(lambda job: sorted_lists(job, by_head, directed), held=by_head.nbytes)


def upload_arrays(graph: Graph, phase: str, columns: dict[str, NDArray[Any]], held: float) -> Table:
    """A kernel's result as a table. `held` is the bytes of the other arrays still in use."""
    rows = pa.table([arrow_values(column) for column in columns.values()], list(columns))
    with graph.run.resources.beside_queries(held + rows.nbytes):
        return graph.engine.upload(phase, rows)
