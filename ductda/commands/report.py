"""The `report` command."""

import math
from contextlib import ExitStack
from typing import Annotated, Any

from ductda.commands.declaring import command
from ductda.commands.shared import Data, Landmarks, Seed
from ductda.io.options import InputOptions
from ductda.io.points import open_points
from ductda.io.roles import on_globe_if_degrees
from ductda.kernels.homology.result import HomologyOptions
from ductda.options import DISTANCE, Count, Option, OutputFile
from ductda.reporting.cloud import read_cloud
from ductda.reporting.columns import profile_columns
from ductda.reporting.excerpt import barcode_excerpt, picture_excerpt
from ductda.reporting.noise import noise_limits
from ductda.reporting.page.content import Content
from ductda.reporting.page.file import Page
from ductda.reporting.recipe import recipe
from ductda.reporting.scale import Scale, choose_scale
from ductda.reporting.structure import build_structure
from ductda.runtime.result import Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.topology.filtration import FlagFiltration
from ductda.topology.persistence import persistence

_CYCLES = 2000
_SHOWN_BARS = 10


class Findings(Summary):
    loops: int
    noise_ratio: list[float | None]
    scale: float
    voids: int | None = None

    def lines(self) -> Lines:
        found = {"loops": self.loops, "voids": self.voids}
        for (name, count), limit in zip(found.items(), self.noise_ratio, strict=False):
            rule = f" (death / birth above {limit})" if limit else ""
            yield name, f"{count:,} stand{'s' if count == 1 else ''} out from noise{rule}"
        yield "scale", f"{as_text(self.scale)}, the distance at which the complex was built"


class PageSummary(Summary):
    output: str | None = None

    def lines(self) -> Lines:
        yield "page", self.output or "not written; add -o report.html"


@command(example="ductda report points.csv -o report.html")
def report(
    run: Run,
    data: Data,
    eps: Annotated[
        float | None,
        Option("Look only up to this distance, which lets more points take part.", DISTANCE),
    ] = None,
    *,
    output: Annotated[OutputFile, Option("Write the page here.", "FILE", "-o")] = None,
    homology: Annotated[
        int, Option("1 looks for loops, 2 for voids too.", Count(metavar="1|2", least=1, most=2))
    ] = 1,
    landmarks: Landmarks = None,
    seed: Seed = 0,
    reading: InputOptions,
) -> Result:
    """Start here: find the shape of a table, and show it on one page that works offline.

    It profiles the columns, picks landmarks if the rows are many, computes the barcode, tells holes
    from noise, and builds the complex, its graph and a colouring at a scale that it chooses. The
    result is the barcode, with the columns dim, birth, death, cut_off, cycle and stands_out.
    """
    engine, eps = run.engine, math.inf if eps is None else eps
    page = None if output is None else run.also_writes(Page(output))
    with ExitStack() as opened:
        source = data
        if reading.kind in (None, "points"):
            with run.phase("read"):
                source = opened.enter_context(open_points(engine, data, reading))
            reading = on_globe_if_degrees(source, reading)
        cloud = read_cloud(run, source, eps, homology, landmarks, seed, reading)
    vertices, read = cloud.search.vertices, cloud.search.described
    radius = read.summary_dict().get("covering_radius", 0.0)
    profile: list[dict[str, Any]] = []
    if cloud.space:
        profile, profiled = profile_columns(run, cloud.whole, cloud.space.column_names, reading)
        read = profiled + read
    filtration = FlagFiltration(vertices, eps, read, ["fewer --landmarks"], cloud.search)
    barcode = persistence(run, filtration, HomologyOptions(homology, cycles=_CYCLES))
    assert barcode.edges
    with run.phase("judge"):
        limits = noise_limits(engine, barcode.rows(engine), radius)
        ratios = {dim: limit.ratio for dim, limit in limits.items()}
        judged = engine.sql("report/2_judged", barcode=barcode.rows(engine), limits=ratios, eps=eps)
        standing = engine.fetch(engine.sql("report/3_standing", judged=judged))
        dims = range(1, homology + 1)
        found = [standing["dim"].to_pylist().count(dim) for dim in dims]
        scale, edges = Scale(eps, "given"), barcode.edges
        if eps == math.inf:
            scale = choose_scale(engine, vertices.count, edges, barcode.bars, standing, radius)
            near = engine.sql("diversity/9_within", edges=edges, eps=scale.distance)
            edges = engine.keep("edges", near)
    structure = build_structure(run, vertices, edges, seed)
    findings = Findings(found[0], [ratios.get(dim) for dim in dims], scale.distance, *found[1:])
    preview = Preview(lambda: standing.slice(0, _SHOWN_BARS))
    result = Result([findings], {"barcode": judged}, judged, preview) + structure.described + read
    if page:
        with run.phase("page"):
            summary, shown = result.summary_dict(), barcode_excerpt(engine, judged, eps, found)
            content = Content(
                summary=summary,
                profile=profile,
                limits=limits,
                scale=scale,
                asked_for_landmarks=landmarks is not None,
                main_pieces=structure.main_pieces,
                is_filtered=reading.where is not None,
                barcode=shown,
                picture=picture_excerpt(run, cloud, structure, shown.bars, summary),
                commands=recipe(run, data, reading, summary, landmarks, seed, homology, _CYCLES),
            )
            page.write(content, run.database.scratch)
    return result + Result([PageSummary(page.name if page else None)])
