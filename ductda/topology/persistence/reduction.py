"""What all reductions share: they take a few groups at a time, and their bars become a table."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.geometry.vertices import Vertices
from ductda.kernels.homology import Bars, HomologyOptions
from ductda.kernels.homology.result import offsets
from ductda.kernels.job import Floats, Ints
from ductda.runtime.resources import Needs, refusal
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.topology.barcode import Barcode
from ductda.topology.complex import keep_parts
from ductda.topology.filtration import Filtration

# Groups are fetched together until their simplices number this many. It does not follow the
# memory, because the choice among equally good cycles may depend on it.
_PART_SIZE = 2_000_000
# On its way into a table, a cycle's id is held about this many times.
_COPIES_OF_IDS = 4


@dataclass(frozen=True)
class Reduction:
    group_points: Ints
    group_simplices: Ints
    reduce: Callable[[Ints, slice], Bars]
    """Takes the vertex bounds of some groups, and their slice of the arrays above. The vertices
    of its bars count from the first bound."""
    described: Result
    edges: Table | None = None


def advice_for(filtration: Filtration) -> str:
    scale = "--eps, to stop at a distance" if filtration.eps == math.inf else "a smaller --eps"
    return "; ".join([*filtration.smaller, scale, "fewer rows, with --where", "or more memory"])


def groups_of(engine: Engine, vertices: Vertices) -> Query:
    return engine.sql("homology/1_groups", vertices=vertices)


def group_sizes(engine: Engine, vertices: Vertices, simplices: Relation) -> tuple[Ints, Ints]:
    """For each group, its number of points and of these simplices."""
    if vertices.group_count == 1 and isinstance(simplices, Table):
        return np.array([vertices.count]), np.array([simplices.rows])
    groups = groups_of(engine, vertices)
    sizes = engine.fetch(
        engine.sql("homology/2_group_sizes", groups=groups, edges=simplices, vertices=vertices)
    )
    return sizes["points"].to_numpy(), sizes["edges"].to_numpy()


def fetch_sorted(
    engine: Engine, query: Query, corners: Sequence[Ints], values: Floats | None, start: int
) -> int:
    """Fill the arrays from a query of v0, v1, ..., filtration, and return its number of rows.

    The vertices then count from `start`.
    """
    count = 0
    for batch in engine.batches(query):
        filled = slice(count, count := count + batch.num_rows)
        for place, corner in enumerate(corners):
            np.subtract(numpy_values(batch[f"v{place}"]), start, out=corner[filled])
        if values is not None:
            values[filled] = numpy_values(batch["filtration"])
    return count


def run_reduction(
    run: Run, filtration: Filtration, reduction: Reduction, options: HomologyOptions
) -> Barcode:
    engine, vertices = run.engine, filtration.vertices
    bounds, parts = offsets(reduction.group_points), []
    counts, alive = np.zeros((2, options.homology + 1), np.int64)
    has_bars = np.zeros(len(bounds) - 1, bool)
    for first, last in pairwise(_cuts(reduction.group_simplices)):
        bars = reduction.reduce(bounds[first : last + 1], slice(first, last))
        counts += np.bincount(bars.dim, minlength=len(counts))
        alive += np.bincount(bars.dim[bars.death == math.inf], minlength=len(alive))
        bars = bars.shifted(int(bounds[first]))
        with run.phase("output"):
            group = np.searchsorted(bounds, bars.vertex, side="right") - 1
            has_bars[group] = True
            parts.append(_upload(run, vertices, group, bars, bool(options.cycles)))
    with run.phase("output"):
        return Barcode(
            keep_parts(engine, "bars", parts),
            groups_of(engine, vertices),
            vertices.group_column,
            options.homology,
            filtration.eps,
            bool(options.cycles),
            counts.tolist(),
            alive.tolist(),
            reduction.described + filtration.described,
            reduction.edges,
            has_bare_groups=vertices.group_column is not None and not has_bars.all(),
        )


def _cuts(sizes: Ints) -> list[int]:
    """Where the parts begin, and the last ends. A large group is alone, with all the memory."""
    large = sizes > _PART_SIZE / 4
    begins = (np.diff(offsets(sizes)[:-1] // _PART_SIZE) > 0) | large[1:] | large[:-1]
    return [0, *(np.flatnonzero(begins) + 1).tolist(), len(sizes)]


def _upload(run: Run, vertices: Vertices, group: Ints, bars: Bars, cycles: bool) -> Table:
    columns = {"group_number": group.astype(np.int32)}
    columns |= {name: getattr(bars, name) for name in ("vertex", "dim", "birth", "death")}
    if cycles:
        columns["cycle"] = _cycles_in_ids(run, vertices, bars)
    return run.engine.upload("bars", pa.table(columns))


def _cycles_in_ids(run: Run, vertices: Vertices, bars: Bars) -> pa.ListArray:
    """For each bar, a list of simplices that are lists of ids; null if it has no cycle."""
    engine, count = run.engine, len(bars.cycle_vertices)
    size, what = count * (vertices.id_bytes + 4), f"the cycles hold {count:,} ids"
    advice = "--longest N, for fewer of them"
    run.resources.require(Needs(kernel=size * _COPIES_OF_IDS), what, advice)
    if size > 2**31:
        raise refusal(what, "more than the 2 GB that one Arrow column of lists holds", advice)
    places = np.arange(count, dtype=np.int32)
    corners = engine.upload("corners", pa.table({"place": places, "vertex": bars.cycle_vertices}))
    ids = engine.fetch(engine.sql("homology/5_cycle_ids", corners=corners, vertices=vertices))
    engine.drop(corners)
    by_bar, by_simplex = (pa.array(part, pa.int32()) for part in bars.cycle_offsets())
    simplices = pa.ListArray.from_arrays(by_simplex, ids["id"].combine_chunks())
    return pa.ListArray.from_arrays(by_bar, simplices, mask=pa.array(bars.cycle_size == 0))
