"""The `report` command."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.shared import Data, Landmarks, Seed
from ductda.geometry.space import Space
from ductda.io.options import InputOptions
from ductda.io.points import open_points
from ductda.io.roles import on_globe_if_degrees
from ductda.kernels.homology.result import HomologyOptions
from ductda.options import DISTANCE, Count, Option, OutputFile
from ductda.reporting.cloud import find_groups
from ductda.reporting.columns import profile_columns
from ductda.reporting.excerpt import angles_excerpt, barcode_excerpt, picture_excerpt
from ductda.reporting.labels import read_labels
from ductda.reporting.page.content import UNITS, Content, Report
from ductda.reporting.page.file import Page, render
from ductda.reporting.recipe import recipe
from ductda.reporting.scale import Scale, choose_scale
from ductda.reporting.structure import build_structure
from ductda.reporting.verdict import judge
from ductda.runtime.result import Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text, table_lines
from ductda.topology.angles import loop_edges
from ductda.topology.bulk import bulk_barcode, read_bulk

_CYCLES = 2000
_SHOWN_BARS = 10


class ScaleSummary(Summary):
    scale: float
    unit: str | None = None

    def lines(self) -> Lines:
        unit = f" {self.unit}" if self.unit else ""
        yield "scale", f"{as_text(self.scale)}{unit}, the distance at which the complex was built"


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
    label: Annotated[
        str | int | None, Option("Show this column's names beside the ids on the page.", "COLUMN")
    ] = None,
    landmarks: Landmarks = None,
    seed: Seed = 0,
    reading: InputOptions,
) -> Result:
    """Start here: find the shape of a table, and show it on one page that works offline.

    It counts the loops and the clusters. Where the data call for it, it first sets sparse rows
    aside, removes noise and evens out the columns' units, and says so. The result is the barcode,
    with the columns dim, birth, death, cut_off, cycle and stands_out.
    """
    engine, eps = run.engine, math.inf if eps is None else eps
    page = None if output is None else run.also_writes(Page(output))
    with ExitStack() as opened:
        source, labels = data, None
        if reading.kind in (None, "points"):
            with run.phase("read"):
                source = opened.enter_context(open_points(engine, data, reading))
            reading = on_globe_if_degrees(source, reading)
        if label is not None:
            source, labels = read_labels(engine, source, label, reading)
        bulk = read_bulk(run, source, reading, homology, eps, landmarks, seed)
    barcode = bulk_barcode(
        run, bulk, HomologyOptions(homology, cycles=_CYCLES, cycles_by_ratio=True)
    )
    part, edges = bulk.parts[1], loop_edges(run, bulk, barcode)
    clusters, clustered = find_groups(run, bulk.rows, reading, seed)
    vertices, read = bulk.parts[1].space.vertices, clustered + bulk.described
    profile: list[dict[str, Any]] = []
    if isinstance(bulk.rows, Space):
        profile, profiled = profile_columns(run, bulk.rows, reading, bulk.is_evened)
        read = profiled + read
    with run.phase("judge"):
        verdict = judge(engine, bulk, barcode, edges)
        standing, judged, limits = verdict.standing, verdict.judged, verdict.limits
        scale, radius, joined = Scale(eps, "given"), part.radius, edges
        if eps == math.inf:
            scale = choose_scale(engine, vertices.count, edges, barcode.bars, standing, radius)
            near = engine.sql("diversity/9_within", edges=edges, eps=scale.distance)
            joined = engine.keep("edges", near)
    structure = build_structure(run, vertices, joined, seed)
    found, unit = verdict.counts, UNITS.get(reading.metric_name)
    preview = Preview(lambda: standing.slice(0, _SHOWN_BARS), lines=partial(_bar_lines, unit))
    result = Result([verdict.findings], {"barcode": judged}, judged, preview) + read
    result += Result([ScaleSummary(scale.distance, unit)]) + structure
    result += Result([PageSummary(page.name if page else None)])
    if not (page or run.resources.collects):
        return result
    with run.phase("page"):
        summary = result.summary_dict()
        followed = {0: eps} | {dim: part.eps for dim, part in bulk.parts.items()}
        counts = dict(enumerate(found, start=1))
        bars = barcode_excerpt(engine, judged, followed, counts, max(1, len(clusters.sizes)))
        groups = clusters, bulk.set_aside
        picture = picture_excerpt(engine, bulk.rows, *groups, labels, bars.bars, summary)
        picture = replace(picture, angles=angles_excerpt(run, bulk, edges, bars.bars, picture))
        asked = {"homology": homology, "landmarks": landmarks, "seed": seed, "label": label}
        commands = recipe(run, data, reading, summary, asked, _CYCLES)
        is_filtered = reading.where is not None
        told = Report(profile, limits, scale, landmarks is not None, is_filtered, commands)
        text = partial(render, Content(summary, bars, picture, told))
        if page:
            page.write(text(), run.database.scratch)
    return replace(result, page=text)


def _bar_lines(unit: str | None, bars: pa.Table) -> Iterator[str]:
    names = ["dim", *(f"{end} ({unit})" if unit else end for end in ("birth", "death"))]
    return table_lines(bars.rename_columns(names))
