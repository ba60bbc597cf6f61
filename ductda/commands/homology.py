"""The `barcode` and `betti` commands."""

import math
from typing import Annotated

import numpy as np

from ductda.commands.declaring import command
from ductda.errors import InputError
from ductda.geometry.landmarks import LandmarkOptions, plan_landmark_edges
from ductda.geometry.search.edges import Eps, needed_eps, plan_edges
from ductda.io.options import By, Data, InputOptions
from ductda.io.output.plot import Plot, PlotFile
from ductda.kernels.homology import check_options
from ductda.options import Help, check_choice, check_count, check_distance
from ductda.runtime.run import Run
from ductda.topology.barcode import deliver_barcode, deliver_betti
from ductda.topology.filtrations.cech import plan_cech, read_euclidean
from ductda.topology.filtrations.sparse import Sparse, plan_sparse
from ductda.topology.persistence.cells import reduce_cech
from ductda.topology.persistence.flag import find_graph
from ductda.topology.persistence.reduction import Wanted, reduce_graph

# Results list every dimension up to `homology`, the empty ones too.
_MOST_HOMOLOGY = 1000

Homology = Annotated[
    int, Help("The largest dimension of a hole: 0 components, 1 loops, 2 voids.", "N", int)
]
Field = Annotated[int, Help("Compute modulo this prime.", "P", int)]
Complex = Annotated[str, Help("The filtration: rips or cech.", "NAME")]
Cycles = Annotated[bool | int, Help("Add the rows that form each loop and void.")]
Longest = Annotated[
    int | None, Help("As --cycles, but only for this many of the longest bars.", "N", int)
]


@command(example="ductda barcode points.csv --eps 0.5 --longest 3 -o bars.parquet")
def barcode(
    run: Run,
    data: Data,
    eps: Eps = None,
    homology: Homology = 1,
    *,
    field: Field = 2,
    complex: Complex = "rips",
    cycles: Cycles = False,
    longest: Longest = None,
    plot: PlotFile = None,
    by: By = None,
    sparse: Sparse = None,
    landmarks: LandmarkOptions,
    reading: InputOptions,
) -> None:
    """Compute persistent homology: the distances at which each hole appears and is filled.

    The result has the columns dim, birth, death and cut_off, which marks the bars that are still
    alive at eps. With no eps, every bar is followed to its end.
    """
    wanted = _wanted(homology, field, _cycle_count(cycles, longest))
    eps = math.inf if eps is None else check_distance("eps", eps)
    picture = None if plot is None else run.also_writes(Plot(plot, run.database.scratch), data)
    if is_cech := _is_cech(run, complex):
        if sparse is not None or landmarks.landmarks is not None:
            raise InputError("--sparse and --landmarks are for Rips; leave them or --complex out")
        space = read_euclidean(run, data, reading, by)
        search, thinner = plan_cech(run, space, eps), "--complex rips"
    elif sparse is not None:
        search = plan_sparse(run, data, eps, reading, by, landmarks, sparse)
        thinner = "a larger --sparse"
    else:
        until_cone = eps == math.inf
        search = plan_landmark_edges(run, data, eps, reading, by, landmarks, until_cone=until_cone)
        thinner = "--sparse 0.5 or " * (not reading.gives_distances)
        thinner += "--landmarks N, for a bounded error"
    search.vertices.check_group_column(
        ["dim", "birth", "death", "cut_off", *["cycle"] * bool(wanted.cycles)]
    )
    run.summary.update(homology=wanted.homology, field=wanted.field)
    advice = f"{thinner}; {_advice(eps)}"
    if is_cech:
        bars = reduce_cech(run, search, space.form.dimensions, wanted, advice)
    else:
        bars = reduce_graph(run, find_graph(run, search, advice), wanted)
    deliver_barcode(run, search.vertices, bars, wanted, eps, picture)


@command(example="ductda betti torus.off --eps 0.25 --homology 2")
def betti(
    run: Run,
    data: Data,
    eps: Eps = None,
    homology: Homology = 1,
    *,
    field: Field = 2,
    complex: Complex = "rips",
    by: By = None,
    reading: InputOptions,
) -> None:
    """Count the components, loops and voids of the Vietoris-Rips or Čech complex at eps.

    The result has the columns dim and betti, for every dimension up to homology.
    """
    wanted = _wanted(homology, field, only_alive=True)
    if is_cech := _is_cech(run, complex):
        eps = needed_eps(eps)
        space = read_euclidean(run, data, reading, by)
        search = plan_cech(run, space, eps)
    else:
        search = plan_edges(run, data, eps, reading, by)
    search.vertices.check_group_column(("dim", "betti"))
    run.summary.update(homology=wanted.homology, field=wanted.field)
    if is_cech:
        alive = reduce_cech(run, search, space.form.dimensions, wanted, _advice(eps))
    else:
        alive = reduce_graph(run, find_graph(run, search, _advice(eps)), wanted)
    deliver_betti(run, search.vertices, alive, wanted)


def _is_cech(run: Run, complex: str) -> bool:
    check_choice("complex", complex, ("rips", "cech"))
    if complex == "cech":
        run.summary["complex"] = complex
    return complex == "cech"


def _wanted(homology: int, field: int, cycles: bool | int = False, **more: bool) -> Wanted:
    homology, field = (
        check_count("homology", homology, least=0),
        check_count("field", field, least=2),
    )
    if homology > _MOST_HOMOLOGY:
        raise InputError(f"homology may be at most {_MOST_HOMOLOGY:,}; got {homology:,}")
    check_options(homology=homology, field=field, cycles=cycles)
    return Wanted(homology, field, cycles, **more)


def _cycle_count(cycles: bool | int, longest: int | None) -> bool | int:
    """True for every bar's cycle, or the number of bars in each group that get one."""
    is_flag = isinstance(cycles, bool | np.bool_)
    if longest is None:
        return bool(cycles) if is_flag else check_count("cycles", cycles, least=0)
    if not is_flag:
        raise InputError("cycles=N and longest=N say the same; leave one of them out")
    return check_count("longest", longest, least=1)


def _advice(eps: float | None) -> str:
    scale = "--eps, to stop at a distance" if eps == math.inf else "a smaller --eps"
    return f"{scale}; fewer rows, with --where; or more memory"
