"""The shortest paths from sources: by a kernel, or in rounds of SQL if the graph is too large."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.kernels.job import Ints
from ductda.runtime.resources import Needs
from ductda.runtime.result import Summary
from ductda.tools.graph.adjacency import fits_in_kernel, read_adjacency, upload_arrays
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import MEMORY_ADVICE, Loop

# Bytes for a vertex in one search, for the same in a heap, and for a row of the result.
_SEARCH_BYTES, _HEAP_BYTES, _ROW_BYTES = 16, 16, 20
_ROWS_PER_BATCH = 10_000_000


class PathSummary(Summary):
    reached: int
    farthest: float
    sources: int
    rounds: int
    """One more than the most hops that a path has."""


def shortest_distances(
    graph: Graph, sources: Table, with_via: bool, cap: int | None
) -> tuple[Table, PathSummary]:
    """Columns: source, vertex, distance and perhaps via, an id. `cap` limits the rounds of SQL."""
    vertices, ids = graph.vertices, 3 if with_via else 2
    rows = sources.rows * vertices.count / vertices.group_count
    needs = Needs(
        tables=rows * 50,
        arrow=rows * (ids * vertices.id_bytes + 8),
        parquet=rows * 8 * ids,
        text=rows * (ids * vertices.id_length + 20),
    )
    graph.run.resources.require(needs, f"about {rows:,.0f} distances", "fewer --sources")
    edges = graph.edges()
    search_bytes = vertices.count * (_SEARCH_BYTES + (_HEAP_BYTES if graph.merge else 0))
    if fits_in_kernel(graph, edges, search_bytes + vertices.count * _ROW_BYTES):
        found, rounds = _by_kernel(graph, edges, sources, with_via, search_bytes)
    else:
        found, rounds = _in_rounds(graph, sources, with_via, cap)
    engine = graph.engine
    reach = engine.row(engine.sql("graph/distances/6_reach", rows=found))
    if with_via:
        numbered, named = (
            found,
            engine.sql("graph/distances/7_via_ids", rows=found, vertices=vertices),
        )
        found = engine.store("distances", named)
        engine.drop(numbered)
    return found, PathSummary(**reach, sources=sources.rows, rounds=rounds)


def _by_kernel(
    graph: Graph, edges: Table, sources: Table, with_via: bool, search_bytes: int
) -> tuple[Table, int]:
    from ductda.kernels.graph.distances import Sources, find_distances

    engine, resources, count = graph.engine, graph.run.resources, graph.vertices.count
    listed = engine.fetch(
        engine.sql("graph/distances/0_groups", sources=sources, members=graph.members)
    )
    starts = Sources(*(numpy_values(column).astype(np.int64) for column in listed.columns))
    arcs = read_adjacency(graph, edges)
    room = resources.kernel_memory - arcs.nbytes
    threads = int(np.clip(room / (search_bytes + count * _ROW_BYTES), 1, resources.threads))
    # Half, since DuckDB copies the rows.
    fitting = min((room - threads * search_bytes) / _ROW_BYTES / 2, _ROWS_PER_BATCH)
    parts, most_hops = [], 0
    for batch in _batches(starts.size, max(fitting, threads * count)):
        chosen = Sources(*(column[batch] for column in starts))
        work = partial(find_distances, arcs=arcs, sources=chosen, threads=threads)
        rows, hops = resources.compute(work, held=arcs.nbytes)
        columns = rows._asdict()
        if not with_via:
            del columns["via"]
        parts.append(upload_arrays(graph, "distances", columns, arcs.nbytes))
        most_hops = max(most_hops, hops)
        del rows, columns
    if len(parts) == 1:
        return parts[0], most_hops + 1
    del arcs, work
    found = engine.store("distances", engine.sql("output/union", parts=parts))
    for part in parts:
        engine.drop(part)
    return found, most_hops + 1


def _batches(sizes: Ints, most: float) -> Iterator[slice]:
    """Runs of sizes that add up to at most `most`, which no single size exceeds."""
    ends, start = np.cumsum(sizes), 0
    while start < len(sizes):
        end = int(np.searchsorted(ends, ends[start] - sizes[start] + int(most), "right"))
        yield slice(start, end)
        start = end


def _in_rounds(graph: Graph, sources: Table, with_via: bool, cap: int | None) -> tuple[Table, int]:
    loop = Loop(graph, "distances", cap, MEMORY_ADVICE)
    arcs = {"arcs": graph.arcs(), "weighted": graph.merge is not None}
    reached = loop.pregel(
        loop.store("1_start", sources=sources, with_via=False),
        lambda states: loop.sql("2_relax", states=states, **arcs),
    )
    tree = None
    if with_via:
        growing = Loop(graph, "distances")
        steps = growing.store("3_steps", states=reached, **arcs)
        tree = growing.pregel(
            growing.store("1_start", sources=sources, with_via=True),
            lambda states: growing.sql("4_grow_tree", states=states, steps=steps),
            steps,
        )
    found = loop.store("5_all", sources=sources, members=graph.members, states=reached, tree=tree)
    return found, loop.rounds
