"""The `cech` command."""

from ductda.commands.complexes import MaxDim, checked_max_dim, deliver_simplices
from ductda.commands.declaring import command
from ductda.geometry.search.edges import Eps, needed_eps
from ductda.io.options import By, Data, InputOptions
from ductda.runtime.run import Run
from ductda.topology.budget import SizeOptions
from ductda.topology.filtrations.cech import check_euclidean, plan_cech, read_euclidean


@command(example="ductda cech torus.off --eps 0.25 --max-dim 3 -o simplices.parquet")
def cech(
    run: Run,
    data: Data,
    eps: Eps = None,
    max_dim: MaxDim = 2,
    *,
    by: By = None,
    reading: InputOptions,
    sizes: SizeOptions,
) -> None:
    """Build the Čech complex: every set of points that fits in a ball of diameter eps.

    The result has the columns dim, vertices (ids, ascending) and filtration (the diameter of the
    smallest such ball).
    """
    check_euclidean(reading)  # Before a missing eps sends distances to `profile`.
    max_dim, eps = checked_max_dim(max_dim), needed_eps(eps)
    search = plan_cech(run, read_euclidean(run, data, reading, by), eps)
    deliver_simplices(run, search, max_dim, sizes, "a smaller --eps or --max-dim", stores_top=True)
