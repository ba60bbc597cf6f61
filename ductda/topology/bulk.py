"""The points that stand for the bulk of the rows, prepared where the data call for it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ductda.engine.base import Engine, Table
from ductda.errors import InputError
from ductda.geometry.distances import Distances, read_geometry
from ductda.geometry.landmarks import within
from ductda.geometry.matrix import load_matrix
from ductda.geometry.sampling import MatrixRows, PointRows, random_vertices, upload_vertices
from ductda.geometry.search.edges import EpsSummary
from ductda.geometry.space import Space
from ductda.geometry.vertices import in_ids
from ductda.io.options import InputOptions
from ductda.kernels.homology import HomologyOptions
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.topology.affordable import MOST_POINTS, affordable_points
from ductda.topology.barcode import Barcode
from ductda.topology.filtration import FiltrationOptions
from ductda.topology.filtrations import rips
from ductda.topology.noise import Limit, noise_limit
from ductda.topology.persistence import persistence
from ductda.topology.survey import Survey, Trial, void_eps

# A second sample takes at most this share of the rows, so that it differs from the first.
_SECOND_SHARE = 0.75


class Preparation(Summary):
    set_aside: int
    prepared: list[str] | None = None
    evened: bool | None = None
    void_eps: float | None = None

    def lines(self) -> Lines:
        for at, step in enumerate(self.prepared or []):
            yield "" if at else "prepared", step
        if self.void_eps is not None:
            yield "voids followed", f"up to {as_text(self.void_eps)}"


@dataclass(frozen=True)
class Part:
    """The points among which the holes of one dimension are sought, and how far."""

    space: Space | Distances
    eps: float

    @property
    def radius(self) -> float:
        """The landmarks' covering radius, or 0."""
        return float(self.space.described.summary_dict().get("covering_radius", 0.0))

    def within_eps(self, engine: Engine) -> Space | Distances:
        space = self.space
        return within(engine, space, self.eps) if isinstance(space, Distances) else space


@dataclass(frozen=True)
class Bulk:
    rows: Space | Distances
    """All the rows, as they were read."""
    framed: Space | Distances
    """All the rows, with their columns evened out or projected as those of the parts are."""
    parts: dict[int, Part]
    """For loops, and for voids if they were asked for."""
    set_aside: Table
    """The sparse rows, which take no part in the search for holes. Columns: vertex."""
    trial: Trial | None = None
    """The prepared sample; None if the rows are taken as given."""
    doubt: str | None = None
    """Why another sample or seed may give other holes."""
    described: Result = field(default_factory=Result)

    @property
    def has_squares(self) -> bool:
        """Whether the distances are the squares of lengths."""
        return isinstance(self.rows, Space) and self.rows.metric.name == "cosine"

    @property
    def is_evened(self) -> bool:
        return self.trial is not None and self.trial.sample.frame.scales is not None


def read_bulk(
    run: Run,
    data: Any,
    reading: InputOptions,
    homology: int = 1,
    eps: float = math.inf,
    landmarks: int | None = None,
    seed: int = 0,
    prepare: bool = True,
) -> Bulk:
    """Unless asked to `prepare`, it takes the rows as given."""
    if reading.kind == "edges":
        raise InputError(
            "telling shape from noise needs coordinates or a full --kind matrix; "
            "for an edge list, try `ductda barcode --kind edges --plot bars.png`"
        )
    whole = read_geometry(run, data, reading)
    rows: PointRows | MatrixRows
    if isinstance(whole, Space):
        rows = PointRows(run, whole, seed)
    else:
        rows = MatrixRows(run, whole, load_matrix(run, whole, seed))
    dims = range(1, min(max(homology, 1), 2) + 1)
    parts = {dim: _as_given(rows, dim, eps, landmarks) for dim in dims}
    count = whole.vertices.count
    # A named metric or a distance is meant in the columns' own units.
    may_even = reading.metric is None and not reading.standardize and eps == math.inf

    def survey(job: Job) -> Survey:
        return Survey(job, dims[-1], eps, landmarks, seed, may_even)

    bulk = Bulk(whole, whole, parts, upload_vertices(run.engine, np.arange(0)))
    if not prepare:
        return _described(run.engine, bulk, eps, is_sampled=False)
    with run.phase("denoise"):
        vertices, sample = rows.sample(random_vertices(count, rows.sample_size, seed))
        given = {
            dim: (rows.cloud(part.space), part.radius)
            for dim, part in parts.items()
            if part.space.vertices.count <= MOST_POINTS[dim]
        }
        choice, second = run.resources.compute(lambda job: survey(job).weigh(sample, given)), None
        if choice and choice.trial:
            size = min(rows.sample_size, int(_SECOND_SHARE * count))
            _, second = rows.sample(random_vertices(count, size, seed, draw=1))
            bulk = _prepared(replace(bulk, trial=choice.trial), rows, vertices, choice.trial)
        if choice and (choice.trial or choice.rivals):
            doubt = run.resources.compute(lambda job: survey(job).doubt(choice, second))
            bulk = replace(bulk, doubt=doubt)
        return _described(run.engine, bulk, eps, count > rows.sample_size)


def _as_given(rows: PointRows | MatrixRows, dim: int, eps: float, landmarks: int | None) -> Part:
    count = landmarks or affordable_points(rows.run, rows.whole, eps, dim)
    if dim == 1:
        return Part(rows.as_given(count, eps), eps)
    space = rows.as_given(count if eps < math.inf else min(count, MOST_POINTS[dim]), math.inf)
    if space.vertices.count > MOST_POINTS[dim]:
        return Part(space, eps)
    cloud = rows.cloud(space)
    distances = rows.run.resources.compute(lambda job: cloud.between(job, np.arange(len(cloud))))
    return Part(space, min(eps, void_eps(distances)))


def _prepared(bulk: Bulk, rows: PointRows | MatrixRows, vertices: Ints, trial: Trial) -> Bulk:
    rows, kept = rows.in_frame(trial.sample.frame), vertices[trial.kept]
    parts = {
        dim: Part(rows.prepared(kept, trial.cloud, holes.landmarks), holes.eps)
        for dim, holes in trial.holes.items()
    }
    if len(kept) < len(vertices):
        reach = trial.cloud.from_norm(np.array([trial.sample.stray_reach(trial.step)]))
        sparse = rows.sparse(vertices, np.delete(vertices, trial.kept), float(reach[0]))
        bulk = replace(bulk, set_aside=sparse)
    return replace(bulk, framed=rows.whole, parts=parts)


def _described(engine: Engine, bulk: Bulk, eps: float, is_sampled: bool) -> Bulk:
    trial, set_aside = bulk.trial, engine.keep_input("set_aside", bulk.set_aside)
    voids = bulk.parts.get(2)
    summary = Preparation(
        set_aside.rows,
        _steps_in_words(trial, set_aside.rows, is_sampled) if trial else None,
        bulk.is_evened or None,
        voids.eps if voids and voids.eps < eps else None,
    )
    view = in_ids(engine, bulk.rows.vertices, set_aside, {"vertex": "id"}, [])
    read = bulk.parts[1].space.described + Result([EpsSummary(eps)])
    return replace(
        bulk, set_aside=set_aside, described=Result([summary], {"set_aside": view}) + read
    )


def _steps_in_words(trial: Trial, set_aside: int, is_sampled: bool) -> list[str]:
    step, steps = trial.step, trial.sample.frame.in_words()
    if set_aside:
        rows = "row in a sparse place" if set_aside == 1 else "rows in sparse places"
        steps.append(f"set aside {set_aside:,} {rows}, only while seeking holes")
    if is_sampled:
        steps.append(f"took a random sample of {len(trial.kept):,} rows")
    if step.moves:
        times = f", {step.moves} times" if step.moves > 1 else ""
        neighbours = step.width * trial.sample.neighbours
        steps.append(f"moved each row to the mean of its {neighbours} neighbours{times}")
    return [*steps, f"picked {len(trial.holes[1].landmarks.order):,} evenly spread rows"]


def bulk_barcode(run: Run, bulk: Bulk, options: HomologyOptions) -> Barcode:
    """The Rips barcode. Its summary is that of the part for loops."""
    engine, found = run.engine, []
    for dim, part in bulk.parts.items():
        settings = FiltrationOptions(eps=part.eps, for_barcode=True)
        filtration = rips.build(run, part.within_eps(engine), settings)
        filtration = replace(filtration, smaller=["fewer --landmarks"])
        homology = min(options.homology, 1) if dim == 1 else options.homology
        found.append(persistence(run, filtration, replace(options, homology=homology)))
    barcode = replace(found[0], described=bulk.described + found[0].described)
    for voids in found[1:]:
        bars = engine.keep(
            "bars", engine.sql("denoise/2_bars", loops=barcode.bars, voids=voids.bars)
        )
        barcode = replace(
            barcode,
            bars=bars,
            homology=voids.homology,
            eps=voids.eps,
            counts=barcode.counts + voids.counts[2:],
            alive=barcode.alive + voids.alive[2:],
        )
    return barcode


def noise_limits(engine: Engine, bulk: Bulk, barcode: Barcode) -> dict[int, Limit]:
    """For each dimension from 1 that has bars."""
    limits, merges = {}, bar_ends(engine, barcode, 0)[1]
    for dim, part in bulk.parts.items():
        birth, death = bar_ends(engine, barcode, dim)
        if len(birth):
            points = part.radius, bool(bulk.trial), bulk.has_squares
            limits[dim] = noise_limit(dim, birth, death, merges, *points)
    return limits


def bar_ends(engine: Engine, barcode: Barcode, dim: int) -> tuple[Floats, Floats]:
    ends = engine.fetch(engine.sql("denoise/3_ends", bars=barcode.bars, dim=dim))
    return ends["birth"].to_numpy(), ends["death"].to_numpy()
