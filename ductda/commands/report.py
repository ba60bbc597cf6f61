"""The `report` command."""

import math
from contextlib import ExitStack
from typing import Annotated

from ductda.commands.declaring import command
from ductda.errors import InputError
from ductda.geometry.landmarks import LandmarkOptions
from ductda.io.options import Data, InputOptions
from ductda.io.points import open_points
from ductda.io.roles import on_globe_if_degrees
from ductda.options import Help, PathLike, check_count, check_distance
from ductda.reporting.cloud import MOST_POINTS, read_cloud
from ductda.reporting.columns import profile_columns
from ductda.reporting.excerpt import barcode_excerpt, picture_excerpt
from ductda.reporting.noise import noise_limits
from ductda.reporting.page.content import HOLES, Content
from ductda.reporting.page.file import Page
from ductda.reporting.recipe import recipe
from ductda.reporting.scale import Scale, choose_scale
from ductda.reporting.structure import build_structure
from ductda.runtime.run import Run
from ductda.topology.barcode import barcode_rows
from ductda.topology.persistence.flag import find_graph
from ductda.topology.persistence.reduction import Wanted, reduce_graph

_CYCLES = 2000
_SHOWN_BARS = 10
_ADVICE = "fewer --landmarks, a smaller --eps, or more memory"


@command(example="ductda report points.csv -o report.html")
def report(
    run: Run,
    data: Data,
    eps: Annotated[
        float | None,
        Help("Look only up to this distance, which lets more points take part.", "DISTANCE", float),
    ] = None,
    *,
    output: Annotated[PathLike | None, Help("Write the page here.", "FILE", short="-o")] = None,
    homology: Annotated[int, Help("1 looks for loops, 2 for voids too.", "1|2", int)] = 1,
    landmarks: LandmarkOptions,
    reading: InputOptions,
) -> None:
    """Start here: find the shape of a table, and show it on one page that works offline.

    It profiles the columns, picks landmarks if the rows are many, computes the barcode, tells holes
    from noise, and builds the complex, its graph and a colouring at a scale that it chooses. The
    result is the barcode, with the columns dim, birth, death, cut_off, cycle and stands_out.
    """
    engine, summary = run.engine, run.summary
    eps = math.inf if eps is None else check_distance("eps", eps)
    if check_count("homology", homology, least=1) not in MOST_POINTS:
        raise InputError("a report has homology 1 or 2; `ductda barcode` goes higher")
    page = None if output is None else run.also_writes(Page(output), data)

    with ExitStack() as opened:
        source = data
        if reading.kind in (None, "points"):
            with run.phase("read"):
                source = opened.enter_context(open_points(engine, data, reading))
            reading = on_globe_if_degrees(source, reading)
        cloud = read_cloud(run, source, eps, homology, landmarks, reading)
    vertices, radius = cloud.search.vertices, summary.get("covering_radius", 0.0)
    profile = profile_columns(run, cloud.whole, reading) if cloud.space else []
    graph = find_graph(run, cloud.search, _ADVICE)
    bars = reduce_graph(run, graph, Wanted(homology, 2, _CYCLES))
    with run.phase("judge"):
        barcode = barcode_rows(engine, vertices, bars, eps, cycles=True)
        limits = noise_limits(engine, barcode, radius)
        ratios = {dim: limit.ratio for dim, limit in limits.items()}
        judged = engine.sql("report/2_judged", barcode=barcode, limits=ratios, eps=eps)
        run.view("barcode", judged)
        standing = engine.fetch(engine.sql("report/3_standing", judged=judged))
        found = [standing["dim"].to_pylist().count(dim) for dim in range(1, homology + 1)]
        scale, edges = Scale(eps, "given"), graph.edges
        if eps == math.inf:
            scale = choose_scale(engine, graph, bars, standing, radius)
            within = engine.sql("diversity/9_within", edges=edges, eps=scale.distance)
            edges = engine.keep("edges", within)
    summary.update({f"{HOLES[dim]}s": count for dim, count in enumerate(found, start=1)})
    summary.update(noise_ratio=[ratios.get(dim) for dim in range(1, homology + 1)])
    summary.update(scale=scale.distance)
    structure = build_structure(run, vertices, edges, landmarks.seed)
    for key in ("plan", "axes", "candidates", "edges"):
        summary.pop(key, None)

    if run.wants_rows:
        run.deliver(judged)
    elif not run.options.quiet:
        run.preview(standing.slice(0, _SHOWN_BARS))
    if page:
        with run.phase("page"):
            shown = barcode_excerpt(engine, judged, eps, found)
            content = Content(
                summary=summary,
                profile=profile,
                limits=limits,
                scale=scale,
                asked_for_landmarks=landmarks.landmarks is not None,
                main_pieces=structure.main_pieces,
                is_filtered=reading.where is not None,
                barcode=shown,
                picture=picture_excerpt(run, cloud, structure, shown.bars),
                commands=recipe(run, data, reading, landmarks, homology, _CYCLES),
            )
            page.write(content, run.database.scratch)
        summary.update(page.summary)
