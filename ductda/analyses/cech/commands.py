"""The `cech` command."""

from ductda.analyses.cech.balls import check_euclidean, plan_cech, read_euclidean
from ductda.analyses.command import command
from ductda.analyses.rips.budget import SizeOptions
from ductda.analyses.rips.commands import MaxDim, checked_max_dim, deliver_simplices
from ductda.analyses.rips.search import Eps, needed_eps
from ductda.analyses.run import Run
from ductda.io.options import By, Data, InputOptions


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
