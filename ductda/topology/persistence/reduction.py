"""Hands the ranked edges to the kernels, a few groups at a time, and stores the bars."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.errors import LimitError
from ductda.geometry.vertices import Vertices
from ductda.kernels.homology import BYTES_PER_VERTEX, Bars, persistence
from ductda.kernels.homology.result import offsets
from ductda.kernels.job import Floats, Ints
from ductda.options import format_size
from ductda.runtime.run import Run
from ductda.topology.persistence.flag import Graph

# Groups are fetched together until their points and edges number this many. It does not follow
# the memory, because the choice among equally good cycles may depend on it.
_PART_SIZE = 2_000_000
# On its way into a table, a cycle's id is held about this many times.
_COPIES_OF_IDS = 4


@dataclass(frozen=True)
class Wanted:
    homology: int
    field: int
    cycles: bool | int = False
    only_alive: bool = False
    """Only the bars that never die, all as born at 0: enough for Betti numbers."""


def reduce_graph(run: Run, graph: Graph, wanted: Wanted) -> Table:
    """A kept table of group_number, vertex, dim, birth, death, and cycle if cycles are wanted."""

    def reduce_part(bounds: Ints, groups: slice) -> Bars:
        return _reduce_part(run, graph, bounds, int(graph.group_edges[groups].sum()), wanted)

    sizes = graph.group_points + graph.group_edges
    return keep_bars(run, graph.vertices, graph.group_points, sizes, wanted, reduce_part)


def keep_bars(
    run: Run,
    vertices: Vertices,
    group_points: Ints,
    group_simplices: Ints,
    wanted: Wanted,
    reduce_part: Callable[[Ints, slice], Bars],
) -> Table:
    """`reduce_part` gets some groups and their vertices' bounds, and numbers those from 0."""
    engine = run.engine
    bounds = offsets(group_points)
    parts = []
    for first, last in pairwise(_cuts(group_simplices)):
        bars, start = reduce_part(bounds[first : last + 1], slice(first, last)), int(bounds[first])
        bars = bars._replace(vertex=bars.vertex + start, cycle_vertices=bars.cycle_vertices + start)
        with run.phase("output"):
            parts.append(store_bars(run, vertices, bounds, bars, bool(wanted.cycles)))
    with run.phase("output"):
        if len(parts) == 1:
            return engine.keep_input("bars", parts[0])
        whole = engine.store("bars", engine.sql("output/union", parts=parts))
        for part in parts:
            engine.drop(part)
        return engine.keep_input("bars", whole)


def store_bars(run: Run, vertices: Vertices, group_start: Ints, bars: Bars, cycles: bool) -> Table:
    group = np.searchsorted(group_start, bars.vertex, side="right") - 1
    columns = {"group_number": group.astype(np.int32)}
    columns |= {name: getattr(bars, name) for name in ("vertex", "dim", "birth", "death")}
    if cycles:
        columns["cycle"] = _cycles_in_ids(run, vertices, bars)
    return run.engine.upload("bars", pa.table(columns))


def _cuts(sizes: Ints) -> list[int]:
    """Where the parts begin, and the last ends. A large group is alone, with all the memory."""
    large = sizes > _PART_SIZE / 4
    begins = (np.diff(offsets(sizes)[:-1] // _PART_SIZE) > 0) | large[1:] | large[:-1]
    return [0, *(np.flatnonzero(begins) + 1).tolist(), len(sizes)]


def _reduce_part(run: Run, graph: Graph, bounds: Ints, edge_count: int, wanted: Wanted) -> Bars:
    """The bars of the groups that lie between these vertices."""
    start, stop = int(bounds[0]), int(bounds[-1])
    with run.phase("rank"):
        src, dst, distance = _ranked_edges(run.engine, graph, start, stop, edge_count, wanted)
    held = src.nbytes + dst.nbytes + distance.nbytes + (stop - start) * BYTES_PER_VERTEX
    with run.phase("reduction"), run.making_room():
        return persistence(
            stop - start,
            src,
            dst,
            distance,
            homology=wanted.homology,
            field=wanted.field,
            cycles=wanted.cycles,
            group_start=bounds[:-1] - start,
            threads=run.threads,
            memory=max(0, run.kernel_memory - held),
            quiet=run.options.quiet,
        )


def _ranked_edges(
    engine: Engine, graph: Graph, start: int, stop: int, most: int, wanted: Wanted
) -> tuple[Ints, Ints, Floats]:
    """At `most` so many edges, with vertices numbered from `start`."""
    query = engine.sql(
        "homology/4_rank",
        edges=graph.edges,
        vertices=graph.vertices,
        centres=graph.centres,
        start=start,
        stop=stop,
    )
    # Betti numbers need the order, which keeps the reduction short, but not the lengths. Zeros
    # that are never written take no memory.
    src, dst, distance = np.empty(most, np.int32), np.empty(most, np.int32), np.zeros(most)
    count = 0
    for batch in engine.batches(query):
        filled = slice(count, count := count + batch.num_rows)
        np.subtract(batch["v0"].to_numpy(), start, out=src[filled])
        np.subtract(batch["v1"].to_numpy(), start, out=dst[filled])
        if not wanted.only_alive:
            distance[filled] = batch["filtration"].to_numpy()
    return src[:count], dst[:count], distance[:count]


def _cycles_in_ids(run: Run, vertices: Vertices, bars: Bars) -> pa.ListArray:
    """For each bar, a list of simplices that are lists of ids; null if it has no cycle."""
    engine, count = run.engine, len(bars.cycle_vertices)
    size = count * (vertices.id_bytes + 4)
    # Arrow counts the items and the text of one list column with 32 bits.
    if size > min(run.kernel_memory / _COPIES_OF_IDS, 2**31):
        raise LimitError(
            f"refused: the cycles hold {count:,} ids, which need "
            f"{format_size(size * _COPIES_OF_IDS)} of memory. Ask for fewer with --longest N"
        )
    places = np.arange(count, dtype=np.int32)
    corners = engine.upload("corners", pa.table({"place": places, "vertex": bars.cycle_vertices}))
    ids = engine.fetch(engine.sql("homology/5_cycle_ids", corners=corners, vertices=vertices))
    engine.drop(corners)
    by_bar, by_simplex = (pa.array(part, pa.int32()) for part in bars.cycle_offsets())
    simplices = pa.ListArray.from_arrays(by_simplex, ids["id"].combine_chunks())
    return pa.ListArray.from_arrays(by_bar, simplices, mask=pa.array(bars.cycle_size == 0))
