"""The `coverage` command."""

import math
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np
import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.shared import Data, PlotFile
from ductda.engine.base import Query, Table
from ductda.errors import Error, InputError
from ductda.geometry.search.edges import EpsSummary
from ductda.geometry.vertices import Vertices, in_ids
from ductda.io.options import InputOptions
from ductda.io.output.plot import Plot
from ductda.kernels.job import Floats, Ints
from ductda.options import DISTANCE, InputFile, Option
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run
from ductda.tools.coverage.fence import checked_sides, fence_ids, find_fence
from ductda.tools.coverage.picture import draw
from ductda.tools.coverage.sensors import fetch_edges, fetch_points, plan_network
from ductda.topology.complex import describe_graph
from ductda.topology.persistence.flag import find_edges_for_kernel

# The ways to compute broadcast / sqrt(3) differ by less than this share.
_ROUNDING = 1e-15
_ADVICE = "a smaller --broadcast; fewer rows, with --where; or more memory"
_CORNERS = ["v0", "v1", "v2"]
_MOST_SHOWN = 5

FenceIds = Annotated[
    InputFile,
    Option("The sensors around the region, in order: ids such as a,b,c, or a file.", "IDS|FILE"),
]
Broadcast = Annotated[float, Option("Sensors hear each other up to this far.", DISTANCE)]
Cover = Annotated[
    float, Option("The radius that a sensor covers; at least broadcast / sqrt(3).", DISTANCE)
]


class Verdict(Summary):
    certified: bool
    needed: int
    covered: bool | None
    loops: list[list[Any]]
    gaps: list[dict[str, float]] | None

    def lines(self) -> Lines:
        yield "certified", self.certified
        if self.certified:
            yield "needed", f"{self.needed:,}; the other sensors may sleep"
            return
        yield "loops", f"{len(self.loops):,} in the way{_left_off(self.loops, 'longest')}"
        yield from (("", list(map(str, loop))) for loop in self.loops[:_MOST_SHOWN])
        if self.gaps is None:
            yield "gaps", "unknown without coordinates; a loop need not hold one"
        elif not self.gaps:
            yield "gaps", "none: by their coordinates, all the sensors together cover the region"
        else:
            yield "gaps", f"{len(self.gaps):,} inside the fence{_left_off(self.gaps, 'widest')}"
            for gap in self.gaps[:_MOST_SHOWN]:
                yield "", "({x:.10g}, {y:.10g}) is {distance:.6g} from any sensor".format_map(gap)


class NetworkSummary(Summary):
    broadcast: float
    cover: float
    fence: int


@command(
    example="ductda coverage field.csv --fence fence.txt --broadcast 10 --cover 6 -o on.csv",
    without=("metric", "period", "standardize", "plan"),
)
def coverage(
    run: Run,
    data: Data,
    fence: FenceIds,
    broadcast: Broadcast,
    cover: Cover,
    *,
    plot: PlotFile = None,
    reading: InputOptions,
) -> Result:
    """Certify that sensors cover the region inside a fence, and find those that may sleep.

    The result has the columns id and needed. With no certificate, every sensor is needed, and the
    summary has the loops that stand in the way and, given coordinates, the true gaps.
    """
    _check_radii(broadcast, cover)
    ids = fence_ids(fence)
    if plot is not None and reading.gives_distances:
        raise InputError(f"--plot needs coordinates, which --kind {reading.kind} lacks")
    picture = None if plot is None else run.also_writes(Plot(plot, run.database.scratch))
    engine, search = run.engine, plan_network(run, data, ids, broadcast, reading)
    vertices = search.vertices
    with run.phase("fence"):
        ring = find_fence(engine, vertices, ids)
    edges, _, _ = find_edges_for_kernel(run, search, _ADVICE)
    with run.phase("fence"):
        points = None if reading.gives_distances else fetch_points(engine, vertices)
        sides = checked_sides(engine, ring, edges, points, broadcast)

    # Imported here because numba is slow to import.
    from ductda.kernels.coverage.certificate import certify
    from ductda.kernels.coverage.chains import PRIME
    from ductda.kernels.coverage.gaps import find_gaps

    compute = partial(run.resources.compute, advice=_ADVICE, threads=1)
    with run.phase("certificate"):
        src, dst = fetch_edges(engine, edges)
        chain, loops = compute(lambda job: certify(job, vertices.count, src, dst, ring.vertices))
        certified = not loops
        corners = dict(zip(_CORNERS, chain.triangles.T.copy(), strict=True))
        triangles = _keep(run, "triangles", corners | {"coefficient": chain.coefficients})
        check = engine.sql(
            "coverage/4_faults", triangles=triangles, sides=sides, edges=edges, prime=PRIME
        )
        if certified and engine.row(check)["faults"]:
            raise Error("the certificate failed its check and is withheld; please report this")
    gaps: Floats = np.empty((0, 3))
    if loops and points is not None:
        with run.phase("gaps"):
            gaps = compute(lambda job: find_gaps(job, points, points[ring.vertices], cover))

    needed = np.unique(chain.triangles) if certified else np.arange(vertices.count)
    found = dict(zip(("x", "y", "distance"), gaps.T.copy(), strict=True))
    with run.phase("output"):
        loop_rows, loop_ids = _loops_in_ids(run, vertices, loops)
        rows = engine.sql(
            "coverage/5_needed", vertices=vertices.table, triangles=triangles, certified=certified
        )
        gap_rows = engine.sql("output/all_rows", rows=_keep(run, "gaps", found))
        certificate = in_ids(engine, vertices, triangles, {v: v for v in _CORNERS}, ["coefficient"])
    views = {"loops": loop_rows, "gaps": gap_rows, "certificate": certificate, "coverage": rows}
    covered = None if loops and points is None else not len(gaps)
    listed_gaps = None if points is None else pa.table(found).to_pylist()
    verdict = Verdict(certified, len(needed), covered, loop_ids, listed_gaps)
    read = [section for section in search.described.summary if not isinstance(section, EpsSummary)]
    result = Result([verdict, NetworkSummary(broadcast, cover, len(ring.ids))], views, rows)
    result += replace(search.described, summary=read) + describe_graph(engine, vertices, edges)
    if picture and points is not None:
        with run.phase("plot"), picture.drawing() as figure:
            draw(figure, result.summary_dict(), points, ring.vertices, needed, loops, gaps)
    return result


def _left_off(items: list[Any], first: str) -> str:
    return f"; the {_MOST_SHOWN} {first} follow, --json has all" if items[_MOST_SHOWN:] else ""


def _check_radii(broadcast: float, cover: float) -> None:
    if broadcast == 0 or math.inf in (broadcast, cover):
        raise InputError("--broadcast and --cover must be finite distances above 0")
    least = broadcast / math.sqrt(3)
    if cover < least * (1 - _ROUNDING):
        raise InputError(
            f"the cover radius {cover} is less than broadcast / sqrt(3), so three sensors that "
            f"hear each other can leave a gap between them; it takes --cover {least} or more, "
            f"or --broadcast {cover * math.sqrt(3)} or less"
        )


def _keep(run: Run, phase: str, columns: dict[str, Any]) -> Table:
    return run.engine.keep_input(phase, run.engine.upload(phase, pa.table(columns)))


def _loops_in_ids(run: Run, vertices: Vertices, loops: list[Ints]) -> tuple[Query, list[list[Any]]]:
    """As rows and as lists, the longest first."""
    loops = sorted(loops, key=len, reverse=True)
    number = np.repeat(np.arange(len(loops)), [len(loop) for loop in loops])
    columns = {
        "vertex": np.concatenate([np.empty(0, np.int32), *loops]),
        "loop": number,
        "place": np.arange(len(number)) - number.searchsorted(number),
    }
    kept = _keep(run, "loops", columns)
    rows = in_ids(run.engine, vertices, kept, {"vertex": "id"}, ["loop", "place"])
    walked = run.engine.fetch(rows).sort_by([("loop", "ascending"), ("place", "ascending")])
    ids = iter(walked["id"].to_pylist())
    return rows, [[next(ids) for _ in loop] for loop in loops]
