"""From a filtration to its bars: SQL sorts the simplices, and kernels reduce them."""

import sys
from dataclasses import replace

from ductda.errors import LimitError
from ductda.kernels.homology import HomologyOptions
from ductda.runtime.run import Run
from ductda.topology.barcode import Barcode
from ductda.topology.filtration import AlphaFiltration, CellFiltration, Filtration, FlagFiltration
from ductda.topology.filtrations.alpha import OFFER
from ductda.topology.persistence import alpha, cells, flag
from ductda.topology.persistence.reduction import run_reduction

# With no eps, Rips is slow from this many points in a group, for loops and for voids.
_SLOW_LOOPS, _SLOW_VOIDS = 12_000, 3000


def persistence(run: Run, filtration: Filtration, options: HomologyOptions) -> Barcode:
    if isinstance(filtration, AlphaFiltration):
        try:
            return run_reduction(run, filtration, alpha.prepare(run, filtration, options), options)
        except LimitError:
            if filtration.otherwise is None:
                raise
        other = filtration.otherwise()
        filtration = replace(other, described=filtration.described + other.described)
    if isinstance(filtration, FlagFiltration):
        reduction = flag.prepare(run, filtration, options)
        slow = _SLOW_VOIDS if options.homology > 1 else _SLOW_LOOPS
        is_slow = reduction.group_points.max() >= slow and not options.only_alive
        if is_slow and OFFER in filtration.smaller and not run.resources.quiet:
            print(f"With no --eps this may take long. Try {OFFER}.", file=sys.stderr)
    else:
        assert isinstance(filtration, CellFiltration)
        reduction = cells.prepare(run, filtration, options)
    return run_reduction(run, filtration, reduction, options)
