"""The distances between the groups of one barcode, or of two."""

import numpy as np
import pyarrow as pa

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.diagrams import distances, pack
from ductda.kernels.job import Floats, Job
from ductda.runtime.resources import Needs
from ductda.runtime.run import Run
from ductda.tools.diagrams.features import or_null
from ductda.topology.barcode import Barcode

_BYTES_PER_BAR, _BYTES_PER_DISTANCE, _BYTES_PER_ROW = 250, 100, 40


def compare_barcodes(
    run: Run, barcodes: list[Barcode], order: float, error: float, cap: float | None
) -> Table:
    """Columns: one and other (group numbers), dim, distance."""
    engine, dims = run.engine, max(barcode.homology for barcode in barcodes) + 1
    counts = [engine.count(engine.sql("output/all_rows", rows=each.groups)) for each in barcodes]
    offsets = [0, counts[0]][: len(barcodes)]
    rows = dims * (counts[0] * counts[1] if counts[1:] else counts[0] * (counts[0] - 1) // 2)
    bars, size = sum(sum(barcode.counts) for barcode in barcodes), rows * _BYTES_PER_ROW
    needs = Needs(bars * _BYTES_PER_BAR + rows * _BYTES_PER_DISTANCE, size, size, size, size)
    work = f"{rows:,} distances between diagrams with {bars:,} bars"
    run.resources.require(needs, work, "fewer groups or bars with --where")

    parts = []
    for barcode, offset in zip(barcodes, offsets, strict=True):
        table = engine.fetch(engine.sql("diagrams/3_capped", bars=barcode.bars, cap=or_null(cap)))
        group, dim, birth, death, _ = map(numpy_values, table.columns)
        parts.append(((group.astype(np.int64) + offset) * dims + dim, birth, death))
    diagram, birth, death = map(np.concatenate, zip(*parts, strict=True))
    ends = np.indices(counts).reshape(2, -1) if counts[1:] else np.triu_indices(counts[0], 1)
    one, other = (np.repeat(end, dims) for end in ends)
    dim = np.tile(np.arange(dims, dtype=np.int32), rows // dims)
    pairs = np.column_stack([one * dims + dim, (other + offsets[-1]) * dims + dim])

    def measure(job: Job) -> Floats:
        return distances(job, pack(sum(counts) * dims, diagram, birth, death), pairs, order, error)

    with run.phase("compare"):
        found = {"one": one, "other": other, "dim": dim, "distance": run.resources.compute(measure)}
    return engine.upload("distances", pa.table({k: arrow_values(v) for k, v in found.items()}))
