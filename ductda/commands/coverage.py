"""The `coverage` command."""

import math
from typing import Annotated, Any

import numpy as np
import pyarrow as pa

from ductda.commands.declaring import command
from ductda.engine.base import Query, Table
from ductda.errors import Error, InputError
from ductda.geometry.vertices import Vertices
from ductda.io.options import Data, InputOptions
from ductda.io.output.plot import Plot, PlotFile
from ductda.kernels.job import Floats, Ints, Job
from ductda.options import Help, check_distance
from ductda.runtime.run import Run
from ductda.tools.coverage.fence import checked_sides, find_fence, written_ids
from ductda.tools.coverage.picture import draw
from ductda.tools.coverage.sensors import fetch_edges, fetch_points, plan_network
from ductda.topology.persistence.flag import find_graph

# The ways to compute broadcast / sqrt(3) differ by less than this share.
_ROUNDING = 1e-15
_ADVICE = "a smaller --broadcast; fewer rows, with --where; or more memory"
_CORNERS = ["v0", "v1", "v2"]

FenceIds = Annotated[
    Any, Help("The sensors around the region, in order: ids such as a,b,c, or a file.", "IDS|FILE")
]
Broadcast = Annotated[float, Help("Sensors hear each other up to this far.", "DISTANCE", float)]
Cover = Annotated[
    float, Help("The radius that a sensor covers; broadcast / sqrt(3) or more.", "DISTANCE", float)
]


@command(example="ductda coverage field.csv --fence fence.txt --broadcast 10 --cover 6 -o on.csv")
def coverage(
    run: Run,
    data: Data,
    fence: FenceIds,
    broadcast: Broadcast,
    cover: Cover,
    *,
    plot: PlotFile = None,
    reading: InputOptions,
) -> None:
    """Certify that sensors cover the region inside a fence, and find those that may sleep.

    The result has the columns id and needed. With no certificate, every sensor is needed, and the
    summary has the loops that stand in the way and, given coordinates, the true gaps.
    """
    broadcast, cover = _radii(broadcast, cover)
    ids = written_ids(fence)
    if plot is not None and reading.gives_distances:
        raise InputError(f"--plot needs coordinates, which --kind {reading.kind} lacks")
    scratch = run.database.scratch
    picture = None if plot is None else run.also_writes(Plot(plot, scratch), data, fence)
    engine, search = run.engine, plan_network(run, data, ids, broadcast, reading)
    vertices = search.vertices
    with run.phase("fence"):
        ring = find_fence(engine, vertices, ids)
    edges = find_graph(run, search, _ADVICE).edges
    with run.phase("fence"):
        points = None if reading.gives_distances else fetch_points(engine, vertices)
        sides = checked_sides(engine, ring, edges, points, broadcast)

    # Imported here because numba is slow to import.
    from ductda.kernels.coverage.certificate import certify
    from ductda.kernels.coverage.chains import PRIME
    from ductda.kernels.coverage.gaps import find_gaps

    job = Job(threads=1, memory=run.kernel_memory, advice=f"Try {_ADVICE}", quiet=run.options.quiet)
    with run.phase("certificate"):
        src, dst = fetch_edges(engine, edges)
        with run.making_room():
            chain, loops = job.run(lambda: certify(job, vertices.count, src, dst, ring.vertices))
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
        with run.phase("gaps"), run.making_room():
            gaps = job.run(lambda: find_gaps(job, points, points[ring.vertices], cover))

    needed = np.unique(chain.triangles) if certified else np.arange(vertices.count)
    run.summary.pop("eps", None)
    run.summary.update(broadcast=broadcast, cover=cover, fence=len(ring.ids), certified=certified)
    run.summary["needed"] = len(needed)
    run.summary["covered"] = None if loops and points is None else not len(gaps)
    with run.phase("output"):
        _report_loops(run, vertices, loops)
        _report_gaps(run, None if points is None else gaps)
        run.view("certificate", _in_ids(run, vertices, triangles, _CORNERS, ["coefficient"]))
        result = engine.sql(
            "coverage/5_needed", vertices=vertices.table, triangles=triangles, certified=certified
        )
        run.view("coverage", result)
        if run.wants_rows:
            run.deliver(result)
    if picture and points is not None:
        with run.phase("plot"), picture.drawing() as figure:
            draw(figure, run.summary, points, ring.vertices, needed, loops, gaps)


def _radii(broadcast: float, cover: float) -> tuple[float, float]:
    broadcast, cover = check_distance("broadcast", broadcast), check_distance("cover", cover)
    if broadcast == 0 or math.inf in (broadcast, cover):
        raise InputError("broadcast and cover must be finite distances above 0")
    least = broadcast / math.sqrt(3)
    if cover < least * (1 - _ROUNDING):
        raise InputError(
            f"the cover radius {cover} is less than broadcast / sqrt(3), so three sensors that "
            f"hear each other can leave a gap between them; it takes --cover {least} or more, "
            f"or --broadcast {cover * math.sqrt(3)} or less"
        )
    return broadcast, cover


def _keep(run: Run, phase: str, columns: dict[str, Any]) -> Table:
    return run.engine.keep_input(phase, run.engine.upload(phase, pa.table(columns)))


def _in_ids(run: Run, vertices: Vertices, rows: Table, ids: list[str], values: list[str]) -> Query:
    names = {column: "id" if column == "vertex" else column for column in ids}
    return run.engine.sql(
        "graph/result/in_ids", rows=rows, vertices=vertices, ids=names, values=values
    )


def _report_loops(run: Run, vertices: Vertices, loops: list[Ints]) -> None:
    """The longest first."""
    loops = sorted(loops, key=len, reverse=True)
    number = np.repeat(np.arange(len(loops)), [len(loop) for loop in loops])
    columns = {
        "vertex": np.concatenate([np.empty(0, np.int32), *loops]),
        "loop": number,
        "place": np.arange(len(number)) - number.searchsorted(number),
    }
    rows = _in_ids(run, vertices, _keep(run, "loops", columns), ["vertex"], ["loop", "place"])
    run.view("loops", rows)
    run.summary["loops"] = []
    if loops:
        walked = run.engine.fetch(rows).sort_by([("loop", "ascending"), ("place", "ascending")])
        ids = iter(walked["id"].to_pylist())
        run.summary["loops"] = [[next(ids) for _ in loop] for loop in loops]


def _report_gaps(run: Run, gaps: Floats | None) -> None:
    found = np.empty((0, 3)) if gaps is None else gaps
    columns = dict(zip(("x", "y", "distance"), found.T.copy(), strict=True))
    run.view("gaps", run.engine.sql("output/all_rows", rows=_keep(run, "gaps", columns)))
    run.summary["gaps"] = None if gaps is None else pa.table(columns).to_pylist()
