"""The barcode of a series, an image or a volume, with the cells at the ends of each bar."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.errors import InputError
from ductda.io.formats.arrays import arrow_values
from ductda.io.grids import Grid, read_grid
from ductda.io.options import InputOptions
from ductda.kernels.cubical import MOST_CELLS, bytes_needed, grid_barcode, padded_shape
from ductda.kernels.homology import HomologyOptions
from ductda.runtime.resources import Needs, refusal
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run
from ductda.topology.barcode import Barcode
from ductda.topology.sublevel import Levels

_AXES = {1: ["index"], 2: ["row", "column"], 3: ["layer", "row", "column"]}
_ADVICE = "a smaller grid, or more --memory"


class GridSummary(Summary):
    input: str
    kind: str
    shape: list[int]

    def lines(self) -> Lines:
        yield "input", self.input
        yield "grid", " x ".join(f"{length:,}" for length in self.shape)


def barcode_of_grid(
    run: Run, data: Any, reading: InputOptions, superlevel: bool, options: HomologyOptions
) -> Barcode:
    engine, sign = run.engine, -1 if superlevel else 1
    with run.phase("read"):
        grid = read_grid(engine, data, reading, lambda shape: _check_fit(run, shape))
        values, shape = grid.values, grid.values.shape
        engine.local.note_input("grid", lambda: engine.local.register(_cells(grid)))
    run.input_is_read({})
    with run.phase("reduction"):
        bars = run.resources.compute(
            lambda job: grid_barcode(job, values, sign, options.homology, options.field), _ADVICE
        )
    if not len(bars.dim):
        raise InputError(f"every value of {grid.name} is {sign * math.inf}, so no cell enters")
    with run.phase("output"):
        columns = {name: arrow_values(column) for name, column in bars._asdict().items()}
        found, axes = engine.upload("bars", pa.table(columns)), _axes(shape)
        query = engine.sql("values/grid_bars", bars=found, axes=axes, infinity=math.inf)
        table = engine.keep_input("bars", engine.store("bars", query))
        engine.drop(found)
    counts, alive = (
        np.bincount(dims, minlength=options.homology + 1).tolist()
        for dims in (bars.dim, bars.dim[bars.death == math.inf])
    )
    return Barcode(
        bars=table,
        groups=table,
        group_column=None,
        homology=options.homology,
        eps=math.inf,
        has_cycles=False,
        counts=counts,
        alive=alive,
        described=Result([Levels(superlevel), GridSummary(grid.name, "grid", list(shape))]),
        places=[f"{end}_{axis}" for end in ("birth", "death") for axis in axes],
        is_negated=superlevel,
    )


def _check_fit(run: Run, shape: tuple[int, ...]) -> None:
    work = f"{math.prod(shape):,} cells"
    if math.prod(padded_shape(shape)) > MOST_CELLS:
        raise refusal(work, f"more than the {MOST_CELLS:,} of a grid with its border", "a part")
    run.resources.require(Needs(kernel=bytes_needed(shape)), work, _ADVICE)


def _cells(grid: Grid) -> pa.Table:
    """What tells this input from another one in a database."""
    values = grid.values.astype(np.float64).ravel()
    return pa.table({"cell": arrow_values(np.arange(len(values))), "value": arrow_values(values)})


def _axes(shape: tuple[int, ...]) -> dict[str, tuple[int, int] | None]:
    """The stride and the length of each axis of the padded grid; None for one of length 1."""
    axes: dict[str, tuple[int, int] | None] = dict.fromkeys(_AXES[len(shape)])
    for at, (name, length) in enumerate(zip(axes, shape, strict=True)):
        if length > 1:
            axes[name] = math.prod(n + 2 for n in shape[at + 1 :] if n > 1), length + 2
    return axes
