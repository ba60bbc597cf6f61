"""The `barcode` and `betti` commands."""

import math
from collections.abc import Mapping
from typing import Annotated

import numpy as np
import pyarrow as pa

from ductda.commands.complexes import Sparse
from ductda.commands.declaring import command
from ductda.commands.shared import Data, Eps, Landmarks, PlotFile, Seed, needed_eps
from ductda.errors import InputError
from ductda.geometry.values import read_values
from ductda.io.clouds import empty_clouds
from ductda.io.options import InputOptions
from ductda.io.output.barcode_plot import MOST_BARS, STEPS, draw_barcode
from ductda.io.output.plot import Plot
from ductda.kernels.homology import HomologyOptions
from ductda.options import By, Choice, Count, InputFile, Option
from ductda.runtime.result import PREVIEW_ROWS, Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.topology.bulk import bulk_barcode, read_bulk
from ductda.topology.filtration import FiltrationOptions
from ductda.topology.filtrations import COMPLEXES, read_filtration
from ductda.topology.grid import barcode_of_grid
from ductda.topology.persistence import persistence
from ductda.topology.sublevel import PLACES, barcode_of_values

_SHOWN_OF_EACH_DIMENSION = 4

Homology = Annotated[
    int,
    # Results list every dimension up to this one, the empty ones too.
    Option("The largest dimension of a hole: 0 components, 1 loops, 2 voids.", Count(most=1000)),
]
Field = Annotated[int, Option("Compute modulo this prime.", Count(metavar="P", least=2))]
Complex = Annotated[
    str, Option(f"The filtration: {', '.join(COMPLEXES)}.", Choice("NAME", COMPLEXES))
]
Cycles = Annotated[bool | int, Option("Add a column with the rows that form each loop and void.")]
Dtm = Annotated[
    int | None,
    Option(
        "Let each point enter later the farther away its K nearest points are, so that strays "
        "matter little.",
        Count(metavar="K", least=1),
    ),
]
Longest = Annotated[
    int | None, Option("Add that column only for the N longest bars.", Count(least=1))
]
Denoise = Annotated[
    bool, Option("First set sparse rows aside, remove noise and even out units, as a report does.")
]
Value = Annotated[
    str | int | None,
    Option("Let each row enter at its value in this column, on the graph at eps.", "COLUMN"),
]
Superlevel = Annotated[
    bool, Option("With --value or --kind grid, go from the high values to the low ones.")
]
VertexTable = Annotated[
    InputFile, Option("For an edge list, the table of vertices that has the --value.", "INPUT")
]


class BarCounts(Summary):
    bars: list[int]
    betti: list[int]
    plot: str | None = None

    def lines(self) -> Lines:
        yield "bars", sum(self.bars)
        width = len(as_text(max(self.bars)))
        for dim, (count, alive) in enumerate(zip(self.bars, self.betti, strict=True)):
            lasting = f" ({alive:,} still alive at the end)" if alive else ""
            yield f"  dimension {dim}", f"{as_text(count):>{width}}{lasting}"
        yield "plot", self.plot


class BettiNumbers(Summary):
    betti: list[int]
    groups: int | None = None

    def lines(self) -> Lines:
        yield "Betti numbers", as_text(self.betti) + (" (sum of all groups)" if self.groups else "")


class Coefficients(Summary):
    homology: int
    field: int

    def lines(self) -> Lines:
        yield "field", None if self.field == 2 else self.field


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
    landmarks: Landmarks = None,
    dtm: Dtm = None,
    denoise: Denoise = False,
    value: Value = None,
    superlevel: Superlevel = False,
    vertices: VertexTable = None,
    seed: Seed = 0,
    reading: InputOptions,
) -> Result:
    """Compute persistent homology: the distances at which each hole appears and is filled.

    The result has the columns dim, birth, death and cut_off, which marks the bars that are still
    alive at eps. With no eps, every bar is followed to its end; for many points with up
    to three coordinates, --complex alpha does that quickly.

    With --value or --kind grid, bars measure values in place of distances, and further columns name
    the rows or cells at which each begins and ends.
    """
    engine, wanted = run.engine, HomologyOptions(homology, field, _cycle_count(cycles, longest))
    picture = None if plot is None else run.also_writes(Plot(plot, run.database.scratch))
    of_distances: dict[str, object] = {"--sparse": sparse, "--dtm": dtm}
    of_distances["--complex"] = None if complex == "rips" else complex
    thinning = {"--landmarks": landmarks, "--denoise": denoise or None}
    columns = ["dim", "birth", "death", "cut_off", *(["cycle"] if wanted.cycles else [])]
    if reading.kind == "grid":
        others: dict[str, object] = {
            "--eps": eps,
            "--by": by,
            "--value": value,
            "--vertices": vertices,
        }
        others["--longest" if longest else "--cycles"] = wanted.cycles or None
        _refuse("--kind grid follows the values of one grid", others | of_distances | thinning)
        found = barcode_of_grid(run, data, reading, superlevel, wanted)
    elif value is not None:
        _refuse("--value follows values on the whole graph", of_distances | thinning)
        eps = needed_eps(eps, reading)
        graph = read_values(run, data, reading, by, value, vertices, eps)
        graph.space.vertices.check_group_column([*columns, *PLACES])
        found = barcode_of_values(run, graph, eps, superlevel, wanted)
    elif superlevel or vertices is not None:
        option = "--superlevel" if superlevel else "--vertices"
        raise InputError(f"{option} is for a barcode of values; add --value COLUMN")
    elif denoise:
        _refuse("--denoise gives the Rips barcode of one cloud", {"--by": by} | of_distances)
        eps = math.inf if eps is None else eps
        bulk = read_bulk(run, data, reading, homology, eps, landmarks, seed)
        found = bulk_barcode(run, bulk, wanted)
    else:
        eps = math.inf if eps is None else eps
        options = FiltrationOptions(
            complex, eps, sparse, landmarks, seed, for_barcode=True, dtm=dtm
        )
        filtration = read_filtration(run, data, reading, by, options)
        filtration.vertices.check_group_column(columns)
        found = persistence(run, filtration, wanted)
    with run.phase("output"):
        found = found.with_empty_groups(engine, empty_clouds(data))
        rows, counts, alive = found.rows(engine), found.counts, found.alive
    preview = Preview(
        lambda: engine.fetch(
            found.rows(engine, found.longest(engine, counts, _SHOWN_OF_EACH_DIMENSION))
        ),
        sum(counts),
        "the longest of each dimension",
    )
    summary = [
        BarCounts(counts, alive, picture.name if picture else None),
        Coefficients(homology, field),
    ]
    result = Result(summary, {"barcode": rows}, rows, preview) + found.described
    if picture:
        with run.phase("plot"), picture.drawing() as figure:
            spots = engine.sql(
                "homology/7_plotted", bars=found.bars, infinity=math.inf, steps=STEPS
            )
            drawn = engine.fetch(spots), engine.fetch(found.longest(engine, counts, MOST_BARS))
            draw_barcode(figure, *drawn, result.summary_dict())
    return result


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
) -> Result:
    """Count the components, loops and voids of the complex at eps.

    The result has the columns dim and betti, for every dimension up to homology.
    """
    engine, wanted = run.engine, HomologyOptions(homology, field, only_alive=True)
    options = FiltrationOptions(complex, needed_eps(eps, reading), for_barcode=True)
    filtration = read_filtration(run, data, reading, by, options)
    filtration.vertices.check_group_column(("dim", "betti"))
    found = persistence(run, filtration, wanted)
    with run.phase("output"):
        found = found.with_empty_groups(engine, empty := empty_clouds(data))
        rows, alive = found.betti_rows(engine), found.alive
    groups = preview = None
    if by is not None:
        groups = filtration.vertices.group_count + len(empty)
        preview = Preview(
            lambda: pa.Table.from_batches([next(engine.batches(rows))[:PREVIEW_ROWS]]),
            groups * (homology + 1),
        )
    summary = [BettiNumbers(alive, groups), Coefficients(homology, field)]
    return Result(summary, {"betti": rows}, rows, preview) + found.described


def _refuse(reason: str, options: Mapping[str, object]) -> None:
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"{reason}; leave out {given[0]}")


def _cycle_count(cycles: bool | int, longest: int | None) -> float:
    """How many bars of each group get a cycle; infinite for all."""
    if isinstance(cycles, bool | np.bool_):
        return longest or (math.inf if cycles else 0)
    if longest is not None:
        raise InputError("cycles=N and longest=N say the same; leave one of them out")
    return Count().check("cycles", cycles)
