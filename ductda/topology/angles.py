"""An angle round each of some loops: first for the landmarks, and from them for any row."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Relation, Table
from ductda.engine.columns import no_rows, numpy_values
from ductda.geometry.sampling import upload_vertices
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.search.nearest import find_neighbours
from ductda.geometry.space import Space
from ductda.geometry.vertices import renamed
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.resources import Needs
from ductda.runtime.run import Run
from ductda.topology.barcode import Barcode
from ductda.topology.bulk import Bulk

if TYPE_CHECKING:
    from ductda.kernels.angles import Circle

_ANGLES = pa.schema({"vertex": pa.int32(), "loop": pa.int32(), "angle": pa.float64()})
# Loops share a scale if all are alive over a range whose ends are this far apart, as a ratio.
_LEAST_OVERLAP = 1.1
# The scale is halfway through that range, unless the mean landmark has more neighbours there.
_MOST_NEIGHBOURS, _LEAST_SHARE = 100, 0.1
_BYTES_PER_EDGE, _TEMPORARY_BYTES_PER_EDGE = 40, 100
_ADVICE = "fewer --landmarks"
_NEAREST_LANDMARKS = 8
_STEPS_FOR_DIRECTION = 1000
_ANGLES_PER_SLICE = 1_000_000


class Loop(NamedTuple):
    birth: float
    death: float
    """At most the distance up to which it was followed."""
    cycle: list[list[Any]]
    """Its edges in walking order, as ids."""


@dataclass(frozen=True)
class LandmarkAngles:
    loops: list[int]
    """The numbers of those that have an angle."""
    joined: Table
    """The landmarks that are joined to one of them. Columns: vertex."""
    angles: Table
    """Columns: vertex, loop, across and up (the cosine and the sine), reach (the loop's scale)."""


def ranked_loops(engine: Engine, judged: Relation, eps: float, most: int) -> list[Loop]:
    rows = engine.rows(engine.sql("angles/0_loops", judged=judged, eps=eps, most=most))
    return [Loop(row["birth"], min(row["death"], eps), row["cycle"]) for row in rows]


def loop_edges(run: Run, bulk: Bulk, barcode: Barcode) -> Table:
    """The edges among the points in which loops were sought."""
    if barcode.edges is not None:
        return barcode.edges
    part = bulk.parts[1]  # A kernel measured the pairs itself.
    search = plan_edges(run, part.within_eps(run.engine), part.eps)
    with run.phase("edges"):
        return run.engine.keep("edges", search.edges)


def landmark_angles(
    run: Run, bulk: Bulk, edges: Relation, loops: Sequence[Loop], wanted: int
) -> LandmarkAngles | None:
    """For the first `wanted` loops, if any has one. The other loops have a say in the scales."""
    engine, vertices = run.engine, bulk.parts[1].space.vertices
    named = engine.rows(renamed(engine, vertices.table, {"id": "id", "vertex": "vertex"}))
    numbers = {row["id"]: row["vertex"] for row in named}
    cycles = [np.array([[numbers[id_] for id_ in step] for step in loop.cycle]) for loop in loops]
    found: dict[int, tuple[Circle, float]] = {}
    for members, birth, death in _alive_together(loops):
        if asked := [at for at in members if at < wanted]:
            shorter, scale = _edges_to_smooth_on(run, edges, vertices.count, birth, death)
            alive = [at for at, loop in enumerate(loops) if loop.birth < scale <= loop.death]
            alive = sorted({*alive, *members}, key=lambda at: (loops[at].death, loops[at].birth))
            work = partial(
                _circles, vertices.count, shorter, scale, {at: cycles[at] for at in alive}, asked
            )
            circles = run.resources.compute(
                work, _ADVICE, held=len(shorter) * _TEMPORARY_BYTES_PER_EDGE
            )
            found |= {at: (circle, scale) for at, circle in circles.items()}
    if not found:
        return None
    known = _uploaded(engine, found)
    # Landmarks are too many rows apart to tell which way a long series runs.
    falling = _falling(run, bulk, known) if bulk.parts[1].radius else []
    for loop in falling:
        found[loop][0].angles[:] *= -1
    return _uploaded(engine, found) if falling else known


def _falling(run: Run, bulk: Bulk, known: LandmarkAngles) -> list[int]:
    """The loops whose angles tend to fall from one row to the next."""
    firsts = np.linspace(0, bulk.rows.vertices.count - 2, _STEPS_FOR_DIRECTION).astype(np.int64)
    vertices = np.union1d(firsts, firsts + 1)
    steps = np.diff(angles_at(run, bulk, known, vertices))[:, np.diff(vertices) == 1]
    return [loop for loop, each in zip(known.loops, steps, strict=True) if np.sin(each).sum() < 0]


def _uploaded(engine: Engine, found: "dict[int, tuple[Circle, float]]") -> LandmarkAngles:
    joined = np.flatnonzero(np.any([circle.is_joined for circle, _ in found.values()], axis=0))
    angles = np.concatenate([circle.angles[joined] for circle, _ in found.values()])
    columns = {
        "vertex": np.tile(joined, len(found)).astype(np.int32),
        "loop": np.repeat(list(found), len(joined)).astype(np.int32),
        "across": np.cos(angles),
        "up": np.sin(angles),
        "reach": np.repeat([scale for _, scale in found.values()], len(joined)),
    }
    table = pa.table({name: arrow_values(values) for name, values in columns.items()})
    uploaded = engine.upload("landmark_angles", table)
    return LandmarkAngles(sorted(found), upload_vertices(engine, joined), uploaded)


def _alive_together(loops: Sequence[Loop]) -> Iterator[tuple[list[int], float, float]]:
    """Groups of loops, each with the range in which all of them are alive."""
    waiting = list(range(len(loops)))
    while waiting:
        members, (birth, death, _) = waiting[:1], loops[waiting[0]]
        for at in waiting[1:]:
            later, sooner = max(birth, loops[at].birth), min(death, loops[at].death)
            if sooner > _LEAST_OVERLAP * later:
                members, birth, death = [*members, at], later, sooner
        yield members, birth, death
        waiting = [at for at in waiting if at not in members]


def _edges_to_smooth_on(
    run: Run, edges: Relation, count: int, birth: float, death: float
) -> tuple[pa.Table, float]:
    """A scale between birth and death, and the edges that are shorter."""
    engine, scale = run.engine, max(birth + (death - birth) / 2, math.nextafter(birth, math.inf))
    shorter = engine.sql("angles/1_edges", edges=edges, scale=scale)
    size = engine.count(shorter)
    run.resources.require(Needs(kernel=size * _BYTES_PER_EDGE), f"{size:,} edges", _ADVICE)
    rows = engine.fetch(shorter)
    lengths, most = numpy_values(rows["filtration"]), count * _MOST_NEIGHBOURS // 2
    if size > most and (least := birth + (death - birth) * _LEAST_SHARE) > birth:
        scale = max(float(lengths[most]), least)
    return rows.slice(0, np.searchsorted(lengths, scale)), scale


def _circles(
    count: int, edges: pa.Table, scale: float, cycles: dict[int, Ints], wanted: list[int], job: Job
) -> "dict[int, Circle]":
    from ductda.kernels.angles import Edges, circles

    src, dst, lengths = map(numpy_values, edges.columns)
    return circles(job, Edges(count, np.column_stack([src, dst]), lengths), scale, cycles, wanted)


def angles_at(run: Run, bulk: Bulk, known: LandmarkAngles, vertices: Ints) -> Floats:
    """For a few rows, in the order of their numbers: a row of angles for each loop."""
    engine = run.engine
    spread = spread_angles(run, bulk, known, upload_vertices(engine, vertices))
    found = engine.fetch(engine.sql("output/all_rows", rows=spread))
    ordered = found.sort_by([("loop", "ascending"), ("vertex", "ascending")])
    return numpy_values(ordered["angle"]).reshape(len(known.loops), -1)


def spread_angles(
    run: Run, bulk: Bulk, known: LandmarkAngles | None, among: Table | None = None
) -> Table:
    """For all the rows, or those `among` some vertices. Columns: vertex, loop, angle."""
    engine, rows, part = run.engine, bulk.framed, bulk.parts[1]
    if known is None:
        return engine.upload("angles", no_rows(_ANGLES))
    # With no covering radius, every row is a landmark or a copy of one.
    k, landmarks = _NEAREST_LANDMARKS if part.radius else 1, part.space
    if not (isinstance(rows, Space) and isinstance(landmarks, Space)):
        assert not isinstance(rows, Space)
        given = engine.sql(
            "angles/2_nearest_given",
            edges=rows.edges,
            vertices=rows.vertices.table,
            landmarks=landmarks.vertices.table,
            joined=known.joined,
            asked=among or rows.vertices.table,
            k=k,
        )
        return _spread(run, engine.store("nearest", given), known)
    landmarks = landmarks.subset(engine, known.joined)
    size, count = max(1, _ANGLES_PER_SLICE // len(known.loops)), rows.count
    if among or count <= size:
        rows = rows.subset(engine, among) if among else rows
        return _spread(run, find_neighbours(run, landmarks, k, rows), known)
    slices = []
    for first in range(0, count, size):
        table = engine.sql("angles/2_slice", rows=rows.table, first=first, past=first + size)
        some = replace(rows, table=table, count=min(size, count - first))
        slices.append(_spread(run, find_neighbours(run, landmarks, k, some), known))
    angles = engine.store("angles", engine.sql("output/union", parts=slices))
    for done in slices:
        engine.drop(done)
    return angles


def _spread(run: Run, nearest: Table, known: LandmarkAngles) -> Table:
    query = run.engine.sql("angles/3_spread", nearest=nearest, angles=known.angles)
    with run.resources.beside_queries():
        angles = run.engine.store("angles", query)
    run.engine.drop(nearest)
    return angles
