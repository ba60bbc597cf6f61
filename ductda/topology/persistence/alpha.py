"""The bars of an alpha filtration. The kernel gets only the points."""

import math
from functools import partial

import numpy as np

from ductda.kernels.alpha import alpha_barcode
from ductda.kernels.homology import Bars, HomologyOptions
from ductda.kernels.job import Ints
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.topology.filtration import AlphaFiltration
from ductda.topology.persistence.reduction import Reduction
from ductda.topology.triangulation import SIMPLICES_PER_POINT, compute_on_points, sizes_that_fit


def prepare(run: Run, filtration: AlphaFiltration, options: HomologyOptions) -> Reduction:
    space, every_cycle = filtration.space, options.cycles == math.inf
    sizes = sizes_that_fit(run, space, cycles=every_cycle)
    kernel = partial(
        alpha_barcode,
        eps=filtration.eps,
        homology=options.homology,
        field=options.field,
        cycles=every_cycle or int(options.cycles),
    )

    def reduce(bounds: Ints, _: slice) -> Bars:
        bars = compute_on_points(run, space, bounds, "reduction", kernel).bars
        if options.only_alive:
            alive = np.flatnonzero(bars.death == math.inf)
            return Bars._make([*(column[alive] for column in bars[:-1]), bars.cycle_vertices])
        return bars

    simplices = sizes * round(sum(SIMPLICES_PER_POINT[space.metric.dimensions]))
    return Reduction(sizes, simplices, reduce, Result())
