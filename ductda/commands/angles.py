"""The `angles` command."""

import math
from contextlib import ExitStack
from typing import Annotated

from ductda.commands.declaring import command
from ductda.commands.shared import Data, Landmarks, Seed
from ductda.geometry.vertices import in_ids
from ductda.io.options import InputOptions
from ductda.io.points import open_points
from ductda.io.roles import on_globe_if_degrees
from ductda.kernels.homology.result import HomologyOptions
from ductda.options import DISTANCE, Count, Option
from ductda.reporting.verdict import judge
from ductda.runtime.resources import Needs
from ductda.runtime.result import Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.topology.angles import landmark_angles, loop_edges, ranked_loops, spread_angles
from ductda.topology.bulk import bulk_barcode, read_bulk

_SHOWN_ROWS = 10
_BYTES_PER_ANGLE = 16


class AngleCount(Summary):
    loops: int
    """How many have angles."""
    standing: int
    conclusive: bool
    advice: str | None = None
    twisted: list[int] | None = None

    def lines(self) -> Lines:
        if self.loops:
            stand = "stands" if self.standing == 1 else "stand"
            yield "loops", f"{self.loops:,} with angles; {self.standing:,} {stand} out from noise"
        elif self.twisted:
            yield "loops", "none has angles"
        else:
            yield "loops", "none stands out from noise, so there are no angles"
            yield "", "if you know that there is one, --loops 1 takes the longest"
        for number in self.twisted or []:
            yield f"loop {number}", "has no angle, since going round it twice undoes it"
        yield "in doubt", self.advice


@command(example="ductda angles points.csv -o angles.csv")
def angles(
    run: Run,
    data: Data,
    loops: Annotated[
        int | None,
        Option("Take this many loops, the longest. Default: those that stand out.", Count(least=1)),
    ] = None,
    *,
    denoise: Annotated[
        bool, Option("Whether to set strays aside, remove noise and even out units where needed.")
    ] = True,
    eps: Annotated[
        float | None,
        Option("Look only up to this distance, which lets more points take part.", DISTANCE),
    ] = None,
    landmarks: Landmarks = None,
    seed: Seed = 0,
    reading: InputOptions,
) -> Result:
    """Give every row an angle round each loop, such as its phase in a cycle.

    The loops are those that `report` finds. The result has the columns id, loop (from 0) and angle
    (in radians, from 0 to 2π). It has no rows if no loop stands out.
    """
    engine, eps = run.engine, math.inf if eps is None else eps
    with ExitStack() as opened:
        if reading.kind in (None, "points"):
            with run.phase("read"):
                data = opened.enter_context(open_points(engine, data, reading))
            reading = on_globe_if_degrees(data, reading)
        bulk = read_bulk(run, data, reading, 1, eps, landmarks, seed, prepare=denoise)
    barcode = bulk_barcode(run, bulk, HomologyOptions(cycles=math.inf))
    edges = loop_edges(run, bulk, barcode)
    with run.phase("judge"):
        verdict = judge(engine, bulk, barcode, edges)
    standing, vertices = verdict.counts[0], bulk.rows.vertices
    ranked = ranked_loops(engine, verdict.judged, eps, max(loops or 0, standing))
    wanted = min(loops or standing, len(ranked))
    count = wanted * vertices.count
    needs = Needs(
        tables=2 * count * _BYTES_PER_ANGLE,
        arrow=count * (vertices.id_bytes + 12),
        parquet=count * _BYTES_PER_ANGLE,
        text=count * (vertices.id_length + 24),
    )
    run.resources.require(needs, f"{count:,} angles", "fewer --loops")
    with run.phase("angles"):
        known = landmark_angles(run, bulk, edges, ranked, wanted)
        found = engine.keep_input("angles", spread_angles(run, bulk, known))
    rows = in_ids(engine, vertices, found, {"vertex": "id"}, ["loop", "angle"])
    have, findings = known.loops if known else [], verdict.findings
    twisted = [number for number in range(wanted) if number not in have]
    summary = AngleCount(len(have), standing, findings.conclusive, findings.advice, twisted or None)
    bars = engine.sql("angles/0_loops", judged=verdict.judged, eps=eps, most=wanted)
    first = engine.sql("output/first_rows", rows=rows, order=["id", "loop"], most=_SHOWN_ROWS)
    preview = Preview(lambda: engine.fetch(first), found.rows)
    return Result([summary], {"angles": rows, "loops": bars}, rows, preview) + bulk.described
