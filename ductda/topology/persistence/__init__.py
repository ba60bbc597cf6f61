"""From a filtration to its bars: SQL sorts the simplices, and kernels reduce them."""

from ductda.kernels.homology import HomologyOptions
from ductda.runtime.run import Run
from ductda.topology.barcode import Barcode
from ductda.topology.filtration import CellFiltration, Filtration, FlagFiltration
from ductda.topology.persistence import cells, flag
from ductda.topology.persistence.reduction import run_reduction


def persistence(run: Run, filtration: Filtration, options: HomologyOptions) -> Barcode:
    if isinstance(filtration, FlagFiltration):
        reduction = flag.prepare(run, filtration, options)
    else:
        assert isinstance(filtration, CellFiltration)
        reduction = cells.prepare(run, filtration, options)
    return run_reduction(run, filtration, reduction, options)
