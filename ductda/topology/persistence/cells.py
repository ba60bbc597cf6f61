"""The bars of a filtration whose simplices are all listed, and handed to the kernel in order."""

import math
from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from ductda.engine.base import Table
from ductda.kernels.balls import PRECISION
from ductda.kernels.homology import BYTES_PER_VERTEX, Bars
from ductda.kernels.homology.result import HomologyOptions
from ductda.kernels.job import Ints
from ductda.runtime.resources import refusal
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.topology.budget import Budget
from ductda.topology.complex import build, describe_graph
from ductda.topology.filtration import CellFiltration
from ductda.topology.listing import SimplexCounts
from ductda.topology.persistence.reduction import Reduction, advice_for, fetch_sorted, group_sizes
from ductda.topology.raising import vertex_columns

# The kernel keeps a simplex's number and a sign in 31 bits.
_MOST_SIMPLICES = 2**30
# A simplex takes this much for each of its vertices, then for itself, then if it has cofacets.
_BYTES_PER_CORNER, _BYTES_PER_SIMPLEX, _BYTES_PER_FACE = 12, 12, 64


def prepare(run: Run, filtration: CellFiltration, options: HomologyOptions) -> Reduction:
    engine, vertices, advice = run.engine, filtration.vertices, advice_for(filtration)
    max_dim = min(options.homology + 1, filtration.top_dimension)

    def budget(largest_share: float) -> Budget:
        needed = partial(_bytes_needed, max_dim, largest_share)
        return Budget(run, vertices, max_dim, advice, kernel_bytes=needed)

    # The largest group has at least the mean share of the simplices.
    group_count = vertices.group_count
    if filtration.eps == math.inf:
        # Every subset of a group is a simplex, and groups of equal size have the fewest.
        size = vertices.count // group_count
        fewest = (group_count * math.comb(size, dim + 1) for dim in range(1, max_dim + 1))
        budget(1 / group_count).check([vertices.count], fewest)
    built = build(run, filtration, budget(1 / group_count), keep_top=True)
    levels = cast(Sequence[Table], built)
    counts = [vertices.count, *(level.rows for level in levels)]
    with run.phase("rank"):
        points, sizes = zip(*(group_sizes(engine, vertices, each) for each in levels), strict=True)
    totals = points[0] + sum(sizes)
    budget(totals.max() / totals.sum()).check(counts[:-1], counts[-1:])
    if (most := np.max(sizes)) > _MOST_SIMPLICES:
        excess = f"more than the {_MOST_SIMPLICES:,} that a reduction takes"
        raise refusal(f"{most:,} simplices of one dimension", excess, advice)

    def reduce(bounds: Ints, groups: slice) -> Bars:
        # Imported here because numba is slow to import.
        from ductda.kernels.homology.listed import Level, listed_barcode

        start, stop = int(bounds[0]), int(bounds[-1])
        listed = [
            Level(np.empty((count, dim + 1), np.int32), np.zeros(count))
            for dim, count in enumerate((int(size[groups].sum()) for size in sizes), start=1)
        ]
        held = (stop - start) * BYTES_PER_VERTEX + sum(a.nbytes for level in listed for a in level)
        with run.phase("rank"), run.resources.beside_queries(held):
            for dim, (table, (corners, values)) in enumerate(zip(levels, listed, strict=True), 1):
                shape = {"columns": vertex_columns(dim), "start": start, "stop": stop}
                ranked = engine.sql("cech/3_rank", simplices=table, vertices=vertices, **shape)
                wanted = None if options.only_alive else values
                fetch_sorted(engine, ranked, list(corners.T), wanted, start)
        with run.phase("reduction"):
            return run.resources.compute(
                lambda job: listed_barcode(job, listed, bounds - start, options, PRECISION),
                advice,
                held=held,
                threads=1,
            )

    described = Result([SimplexCounts(counts)]) + describe_graph(engine, vertices, levels[0])
    return Reduction(points[0], totals, reduce, described)


def _bytes_needed(max_dim: int, share: float, counts: Sequence[float]) -> float:
    return share * sum(
        count * (_BYTES_PER_CORNER * (dim + 1) + _BYTES_PER_SIMPLEX)
        + count * (_BYTES_PER_FACE if dim < max_dim else 0)
        for dim, count in enumerate(counts)
    )
