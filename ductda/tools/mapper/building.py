"""Makes the choices that the user left open, and builds the graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
import pyarrow as pa

from ductda.engine.base import Query
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.centres import by_vertex
from ductda.geometry.sampling import PointRows, random_vertices, upload_vertices
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Ints
from ductda.runtime.run import Run
from ductda.tools.mapper.cover import Intervals, choose_intervals
from ductda.tools.mapper.lenses import fit_placer, place_rows
from ductda.tools.mapper.linkage import Sites, link_rows
from ductda.tools.mapper.nerve import Nerve, build_nerve
from ductda.tools.mapper.reading import Lensed
from ductda.tools.mapper.skeleton import Skeleton, fit_skeleton


@dataclass(frozen=True)
class Settings:
    """What is None is to be chosen."""

    intervals: Sequence[int] | None
    overlap: float
    eps: float | None
    min_size: int
    seed: int
    may_even: bool


@dataclass(frozen=True)
class MapperGraph:
    nerve: Nerve
    cover: list[Intervals]
    eps: float
    prepared: list[str]
    """What was done to the rows, in words."""


def build_graph(run: Run, lensed: Lensed, settings: Settings) -> MapperGraph:
    engine, space, lenses, eps = run.engine, lensed.space, [*lensed.names], settings.eps
    if settings.intervals and len(settings.intervals) not in (1, len(lenses)):
        raise InputError("give --intervals one number, or one for each lens")
    skeleton, placed, sampled, prepared = None, None, np.arange(0), []
    needs_skeleton = eps is None or not settings.intervals or "geodesic" in lensed.built_in.values()
    with run.phase("lenses"):
        if needs_skeleton or lensed.built_in:
            rows = PointRows(run, space, settings.seed)
            sampled, cloud = rows.sample(random_vertices(space.count, rows.sample_size, rows.seed))
        if needs_skeleton:
            ways = {"prepares": eps is None, "may_even": settings.may_even}
            skeleton = run.resources.compute(
                lambda job: fit_skeleton(job, cloud, rows.seed, **ways)
            )
        if eps is None or lensed.built_in:
            placer = fit_placer(
                lensed.built_in, space.metric, cloud, skeleton, gives_sites=eps is None
            )
            placed = place_rows(run, space, placer)
        values = engine.sql("mapper/2_values", placed=placed, lensed=lensed, has_sites=eps is None)
        cover = _cover(run, values, lenses, settings, skeleton, sampled)
        query = engine.sql("mapper/3_strata", rows=values, cover=cover)
        strata = engine.store("strata", query)
        if placed:
            engine.drop(placed)
    if eps is None:
        assert skeleton
        src, dst = (
            arrow_values(ends.astype(np.int32))
            for ends in np.nonzero(np.triu(skeleton.adjacent, 1))
        )
        sites = Sites(strata, engine.upload("site_edges", pa.table({"src": src, "dst": dst})))
        eps = float(cloud.from_norm(np.array([skeleton.eps]))[0])
        prepared = _in_words(skeleton)
    else:
        sites = link_rows(run, space, strata, eps)
        engine.drop(strata)
    nerve = build_nerve(run, space, sites, cover, settings.min_size, settings.eps is None)
    return MapperGraph(nerve, cover, eps, prepared)


def _cover(
    run: Run,
    values: Query,
    lenses: list[str],
    settings: Settings,
    skeleton: Skeleton | None,
    sampled: Ints,
) -> list[Intervals]:
    engine, overlap = run.engine, settings.overlap
    ends = engine.row(engine.sql("mapper/2_ranges", rows=values, lenses=lenses))
    cover = [Intervals(ends[f"low_{lens}"], ends[f"high_{lens}"], 1, overlap) for lens in lenses]
    if settings.intervals:
        counts = cycle(settings.intervals)
        cover = [replace(whole, count=next(counts)) for whole in cover]
    else:
        assert skeleton
        chosen = upload_vertices(engine, sampled[skeleton.sites])
        found = by_vertex(engine.fetch(engine.sql("space/subset", points=values, chosen=chosen)))
        places = np.searchsorted(sampled[skeleton.sites], numpy_values(found["vertex"]))
        adjacent = skeleton.adjacent[np.ix_(places, places)]
        cover = [
            choose_intervals(whole, numpy_values(found[lens]), adjacent, len(lenses), len(sampled))
            for whole, lens in zip(cover, lenses, strict=True)
        ]
    return [one if one.low < one.high else replace(one, count=1) for one in cover]


def _in_words(skeleton: Skeleton) -> list[str]:
    frame, steps = skeleton.frame, []
    if frame.scales is not None:
        steps.append("evened out the columns' units")
    if frame.axes is not None:
        steps.append(f"kept {len(frame.axes)} of {frame.axes.shape[1]:,} axes; the rest is noise")
    if skeleton.moves:
        steps.append("moved each row to the mean of its neighbours")
    if len(skeleton.sites) < len(skeleton.kept):
        steps.append(
            f"measured each row at the nearest of {len(skeleton.sites):,} evenly spread rows"
        )
    return steps
