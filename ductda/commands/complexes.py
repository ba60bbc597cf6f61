"""The commands that list a complex: `edges`, `rips`, `cech` and `alpha`."""

import math
import numbers
from typing import Annotated, Any

from ductda.commands.declaring import command
from ductda.commands.shared import Data, Eps, Landmarks, Seed, needed_eps
from ductda.errors import InputError
from ductda.geometry.two_tables import read_two_tables
from ductda.io.options import InputOptions
from ductda.options import By, Count, InputFile, Number, Option
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.topology.budget import SizeOptions
from ductda.topology.filtration import FiltrationOptions
from ductda.topology.filtrations import COMPLEXES, read_filtration
from ductda.topology.listing import list_edges, list_simplices

_NOT_EUCLIDEAN = ("period", "layout", "absolute")


class _Dimension(Count):
    def parse(self, text: str) -> Any:
        return None if text.lower() == "all" else int(text)


class _Fraction(Number):
    def check(self, option: str, value: Any) -> float:
        if not isinstance(value, numbers.Real) or not 0 < float(value) < 1:
            raise InputError(f"{option} must be above 0 and below 1, such as 0.5; got {value!r}")
        return float(value)


Against = Annotated[
    InputFile, Option("Pair the rows of the input with those of this file or table.", "TABLE")
]
MaxDim = Annotated[
    int | None,
    Option(
        "The largest simplex dimension. all (None in Python) goes on until a dimension is empty.",
        _Dimension(metavar="N|all"),
    ),
]
Sparse = Annotated[
    float | None,
    Option(
        "Approximate Rips with a smaller complex that needs no eps. Births and deaths are at most "
        "1 / (1 - E) times the exact ones.",
        _Fraction(metavar="E"),
    ),
]


@command(example="ductda edges points.csv --eps 0.25 -o edges.parquet")
def edges(
    run: Run,
    data: Data,
    eps: Eps = None,
    *,
    against: Against = None,
    by: By = None,
    reading: InputOptions,
    sizes: SizeOptions,
) -> Result:
    """Find every pair of points at most eps apart, eps included.

    The result has the columns src, dst and distance: each pair once, with src < dst. With a second
    table, src is a row of the input and dst a row of that table.
    """
    options = FiltrationOptions(eps=needed_eps(eps, reading))
    if against is not None:
        both = read_two_tables(run, data, against, reading, by)
        return list_edges(run, COMPLEXES["rips"].build(run, both, options), sizes)
    return list_edges(run, read_filtration(run, data, reading, by, options), sizes)


@command(example="ductda rips torus.off --eps 0.25 --max-dim 3 --db torus.duckdb")
def rips(
    run: Run,
    data: Data,
    eps: Eps = None,
    max_dim: MaxDim = 2,
    *,
    by: By = None,
    sparse: Sparse = None,
    landmarks: Landmarks = None,
    seed: Seed = 0,
    reading: InputOptions,
    sizes: SizeOptions,
) -> Result:
    """Build the Vietoris-Rips complex: every set of points that are pairwise at most eps apart.

    The result has the columns dim, vertices (ids, ascending) and filtration (the longest edge).
    """
    eps = math.inf if eps is None and sparse is not None else needed_eps(eps, reading)
    options = FiltrationOptions("rips", eps, sparse, landmarks, seed)
    advice = f"{'a larger --sparse, ' if sparse else ''}a smaller --eps or --max-dim"
    filtration = read_filtration(run, data, reading, by, options)
    return list_simplices(run, filtration, max_dim, sizes, advice)


@command(
    example="ductda cech torus.off --eps 0.25 --max-dim 3 -o simplices.parquet",
    without=_NOT_EUCLIDEAN,
)
def cech(
    run: Run,
    data: Data,
    eps: Eps = None,
    max_dim: MaxDim = 2,
    *,
    by: By = None,
    reading: InputOptions,
    sizes: SizeOptions,
) -> Result:
    """Build the Čech complex: every set of points that fits in a ball of diameter eps.

    The result has the columns dim, vertices (ids, ascending) and filtration (the diameter of the
    smallest such ball).
    """
    options = FiltrationOptions("cech", needed_eps(eps, reading))
    filtration = read_filtration(run, data, reading, by, options)
    return list_simplices(run, filtration, max_dim, sizes, "a smaller --eps or --max-dim")


@command(example="ductda alpha torus.off -o simplices.parquet", without=_NOT_EUCLIDEAN)
def alpha(
    run: Run,
    data: Data,
    eps: Eps = None,
    max_dim: MaxDim = None,
    *,
    by: By = None,
    reading: InputOptions,
    sizes: SizeOptions,
) -> Result:
    """Build the alpha complex: the Delaunay triangulation of points with up to three coordinates.

    The result has the columns dim, vertices (ids, ascending) and filtration (the diameter of the
    smallest ball that holds the simplex, as for cech). With no eps, every simplex is listed.
    """
    options = FiltrationOptions("alpha", math.inf if eps is None else eps)
    filtration = read_filtration(run, data, reading, by, options)
    return list_simplices(run, filtration, max_dim, sizes, "a smaller --eps or --max-dim")
