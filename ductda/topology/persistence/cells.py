"""The bars of a Čech complex, whose simplices are listed and handed to the kernel in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from ductda.commands.complexes import edge_ids
from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.geometry.search.edges import EdgeSearch
from ductda.geometry.vertices import Vertices
from ductda.kernels.balls import PRECISION
from ductda.kernels.homology import BYTES_PER_VERTEX, Bars
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.run import Run
from ductda.topology.budget import Budget, SizeOptions
from ductda.topology.complex import build
from ductda.topology.persistence.flag import group_sizes, memory_excess
from ductda.topology.persistence.reduction import Wanted, keep_bars
from ductda.topology.raising import vertex_columns

# The kernel keeps a simplex's number and a sign in 31 bits.
_MOST_SIMPLICES = 2**30
# A simplex takes this much for each of its vertices, then for itself, then if it has cofacets.
_BYTES_PER_CORNER, _BYTES_PER_SIMPLEX, _BYTES_PER_FACE = 12, 12, 64


@dataclass(frozen=True)
class _ReductionBudget(Budget):
    """Also holds the largest group to what the kernel may take."""

    largest_share: float = 1

    def excess(self, counts: Sequence[float], built: int, error: float) -> str | None:
        needed = self.largest_share * sum(
            count * (_BYTES_PER_CORNER * (dim + 1) + _BYTES_PER_SIMPLEX)
            + count * _BYTES_PER_FACE * (dim != self.max_dim)
            for dim, count in enumerate(counts)
        )
        if needed > self.run.kernel_memory:
            return memory_excess(self.run, needed)
        if max(counts) * self.largest_share > _MOST_SIMPLICES:
            return f"more than the {_MOST_SIMPLICES:,} of one dimension that a reduction takes"
        return super().excess(counts, built, error)


def reduce_cech(run: Run, search: EdgeSearch, ambient: int, wanted: Wanted, advice: str) -> Table:
    """As `reduce_graph`."""
    engine, vertices = run.engine, search.vertices
    # The complex has the shape of a union of balls, which has no hole of the space's dimension.
    max_dim = min(wanted.homology + 1, ambient)

    def budget(largest_share: float) -> Budget:
        return _ReductionBudget(
            run, vertices, SizeOptions(), max_dim, None, advice, False, largest_share=largest_share
        )

    # The largest group has at least the mean share of the simplices.
    built = build(run, search, budget(1 / vertices.group_count), keep_top=True)
    levels = cast(Sequence[Table], built)
    counts = [vertices.count, *(level.rows for level in levels)]
    run.view("edges", edge_ids(engine, vertices, levels[0]))
    run.summary.update(edges=levels[0].rows, simplices=counts)
    with run.phase("rank"):
        points, sizes = zip(*(group_sizes(engine, vertices, each) for each in levels), strict=True)
    totals = points[0] + sum(sizes)
    budget(totals.max() / totals.sum()).check(counts[:-1], counts[-1:])

    def reduce_part(bounds: Ints, groups: slice) -> Bars:
        # Imported here because numba is slow to import.
        from ductda.kernels.homology.barcode import Options
        from ductda.kernels.homology.listed import Level, listed_barcode

        start, stop = int(bounds[0]), int(bounds[-1])
        memory = max(0, run.kernel_memory - (stop - start) * BYTES_PER_VERTEX)
        job = Job(threads=1, memory=memory, advice=f"Try {advice}", quiet=run.options.quiet)
        with run.phase("rank"):
            listed = [
                Level(job.empty((count, dim + 1)), job.full(count, 0, np.float64))
                for dim, count in enumerate((int(size[groups].sum()) for size in sizes), start=1)
            ]
            # DuckDB sorts the simplices beside the arrays that they fill.
            sorting = engine.local.memory
            sorting = max(sorting - int(memory - job.room), sorting // 3)
            with run.database.settings(memory_limit=f"{sorting}B"):
                for table, level in zip(levels, listed, strict=True):
                    _fill(run, vertices, table, start, stop, wanted, *level)
        cycles = np.inf if wanted.cycles is True else int(wanted.cycles)
        options = Options(wanted.homology, wanted.field, cycles)
        with run.phase("reduction"), run.making_room():
            return job.run(lambda: listed_barcode(job, listed, bounds - start, options, PRECISION))

    return keep_bars(run, vertices, points[0], totals, wanted, reduce_part)


def _fill(
    run: Run,
    vertices: Vertices,
    simplices: Table,
    start: int,
    stop: int,
    wanted: Wanted,
    corners: Ints,
    values: Floats,
) -> None:
    """Write the simplices between two vertices in their order, numbered from the first."""
    columns = vertex_columns(corners.shape[1] - 1)
    bounds = {"start": start, "stop": stop}
    query = run.engine.sql(
        "cech/3_rank", simplices=simplices, vertices=vertices, columns=columns, **bounds
    )
    count = 0
    for batch in run.engine.batches(query):
        filled = slice(count, count := count + batch.num_rows)
        for place, column in enumerate(columns):
            corners[filled, place] = numpy_values(batch[column]) - start
        if not wanted.only_alive:
            values[filled] = numpy_values(batch["filtration"])
