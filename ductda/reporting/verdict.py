"""Which holes stand out, and whether a count of none means that there are none."""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Table
from ductda.runtime.result import Lines, Summary
from ductda.topology.barcode import Barcode
from ductda.topology.bulk import Bulk, bar_ends, noise_limits
from ductda.topology.noise import Limit, near_misses
from ductda.topology.survey import LEAST_ROWS

# A loop closes at about twice the distance between neighbours, and must last twice as long.
_ROOM_FOR_A_LOOP = 4


class Findings(Summary):
    loops: int
    conclusive: bool
    noise_ratio: list[float | None]
    voids: int | None = None
    advice: str | None = None

    def lines(self) -> Lines:
        found = {"loops": self.loops, "voids": self.voids}
        for (name, count), limit in zip(found.items(), self.noise_ratio, strict=False):
            rule = f" (death / birth above {limit})" if limit else ""
            doubt = ""
            if name == "loops" and not self.conclusive:
                doubt = "cannot tell how many; " if count else "cannot tell; "
            yield name, f"{doubt}{count:,} stand{'s' if count == 1 else ''} out from noise{rule}"
        yield "why", self.advice


@dataclass(frozen=True)
class Verdict:
    judged: Query
    """The barcode with the column stands_out."""
    standing: pa.Table
    """The dim, birth and death of the bars that stand out."""
    counts: list[int]
    """Of those, in each dimension from 1."""
    limits: dict[int, Limit]
    findings: Findings


def judge(engine: Engine, bulk: Bulk, barcode: Barcode, edges: Table) -> Verdict:
    """`edges` are those of the part for loops."""
    limits = noise_limits(engine, bulk, barcode)
    ratios = {dim: limit.ratio for dim, limit in limits.items()}
    eps = {dim: part.eps for dim, part in bulk.parts.items()}
    judged = engine.sql("report/2_judged", barcode=barcode.rows(engine), limits=ratios, eps=eps)
    standing = engine.fetch(engine.sql("report/3_standing", judged=judged))
    counts = [standing["dim"].to_pylist().count(dim) for dim in bulk.parts]
    advice = None
    if bulk.doubt:
        advice = f"{bulk.doubt}; try more rows, or compare another --seed"
    elif not counts[0]:
        advice = _why_no_loop_could_show(engine, bulk, barcode, edges)
    loops = limits.get(1)
    if not advice and loops and near_misses(loops.margins(*bar_ends(engine, barcode, 1), eps[1])):
        advice = (
            "a loop is well clear of the noise but just short of the limit; "
            "look at its cycle, or try more rows"
        )
    voids = counts[1] if 2 in bulk.parts else None
    findings = Findings(counts[0], not advice, [ratios.get(dim) for dim in eps], voids, advice)
    return Verdict(judged, standing, counts, limits, findings)


def _why_no_loop_could_show(
    engine: Engine, bulk: Bulk, barcode: Barcode, edges: Table
) -> str | None:
    part, merges = bulk.parts[1], bar_ends(engine, barcode, 0)[1]
    if len(merges) < LEAST_ROWS and not bulk.trial:
        if part.radius:
            return f"{len(merges):,} landmarks are too few to show a loop; try more --landmarks"
        return f"fewer than {LEAST_ROWS} distinct rows can hide a loop in their gaps; try more rows"
    room = _ROOM_FOR_A_LOOP ** (2 if bulk.has_squares else 1) * float(np.median(merges))
    if part.eps < room or math.inf in bar_ends(engine, barcode, 1)[1]:
        return f"the search stopped at {part.eps:g}, too soon to judge a loop; try a larger --eps"
    width = engine.sql("report/3_width", edges=edges)
    if part.eps == math.inf and engine.row(width)["width"] < room:
        return (
            "rows are nearly as far from their neighbours as from all others, as in many unrelated "
            "columns; try fewer --columns, or more rows"
        )
    return None
