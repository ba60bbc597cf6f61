"""The one way from a graph's edges to a kernel: as adjacency lists, if they fit in memory."""

from typing import TYPE_CHECKING

import numpy as np

from ductda.engine.base import Table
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
    columns = {"src": np.empty(edges.rows, np.int32), "dst": np.empty(edges.rows, np.int32)}
    columns["value"] = np.empty(0 if graph.merge is None else edges.rows, np.float64)
    size, filled = sum(column.nbytes for column in columns.values()), 0
    with resources.beside_queries(size):
        for batch in engine.batches(engine.sql("output/all_rows", rows=edges)):
            for name in ("src", "dst") if graph.merge is None else columns:
                columns[name][filled : filled + batch.num_rows] = batch[name].to_numpy()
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
