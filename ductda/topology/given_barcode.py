"""A barcode that the user gives: an earlier result, or another program's."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.errors import InputError
from ductda.io.bars import read_bars
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.runtime.result import PREVIEW_KEY, SUMMARY_KEY, Lines, Result, Summary, summary
from ductda.runtime.run import Run
from ductda.topology.barcode import Barcode


class BarcodeSummary(Summary):
    input: str
    bars: int
    infinite_bars: int
    by: str | None = None
    groups: int | None = None

    def lines(self) -> Lines:
        yield "input", self.input
        lasting = f" ({self.infinite_bars:,} with no end; see --cap)" if self.infinite_bars else ""
        yield "bars", f"{self.bars:,}{lasting}"
        yield from (("by", self.by), ("groups", self.groups))


def read_barcodes(
    run: Run, inputs: list[Any], reading: InputOptions, by: str | int | None, homology: int | None
) -> list[Barcode]:
    """With no `homology`, each has every dimension that its input has or was computed for."""
    found = [_read(run, data, reading, by, homology) for data in inputs]
    if {True, False} <= {falls for _, falls in found}:
        raise InputError(
            "one barcode has its deaths below its births, and the other above; "
            "compute both with --superlevel, or neither"
        )
    own_view = f"{run.options.name}.barcode".lower()
    if any(isinstance(data, str) and data.lower() == own_view for data in inputs):
        run.depends_on("barcode")
    run.input_is_read({})
    return [barcode for barcode, _ in found]


def _read(
    run: Run, data: Any, reading: InputOptions, by: str | int | None, homology: int | None
) -> tuple[Barcode, bool | None]:
    """The barcode, and whether its bars fall."""
    engine = run.engine
    metadata = (data.schema.metadata or {}) if isinstance(data, pa.Table) else {}
    if PREVIEW_KEY in metadata:
        raise InputError('this table is not the whole result; leave out output= and fetch="none"')
    computed = summary(data).get("homology", 0) if SUMMARY_KEY in metadata else 0
    with run.phase("read"):
        given = read_bars(engine, data, reading, by)
        rows = engine.keep_input("given_bars", given.table)
        homology = max(given.homology, computed) if homology is None else homology
        if given.group_column is None:
            groups = engine.upload("groups", pa.table({"group_number": arrow_values(np.arange(1))}))
        else:
            distinct = engine.sql("points/1_groups", points=rows)
            groups = engine.rank("groups", distinct, ["grp"], "group_number")
        groups = engine.keep_input("groups", groups)
        shape = {"has_dim": given.has_dim, "grouped": given.group_column is not None}
        numbered = engine.sql(
            "diagrams/2_bars", rows=rows, groups=groups, homology=homology, **shape
        )
        bars = engine.store("bars", numbered)
        engine.drop(rows)
    count = None if given.group_column is None else groups.rows
    counts = [given.counts.get(dim, 0) for dim in range(homology + 1)]
    alive = [given.alive.get(dim, 0) for dim in range(homology + 1)]
    section = BarcodeSummary(given.source, bars.rows, sum(alive), given.group_column, count)
    barcode = Barcode(
        bars,
        groups,
        given.group_column,
        homology,
        math.inf,
        has_cycles=False,
        counts=counts,
        alive=alive,
        described=Result([section]),
    )
    return barcode, given.falls
