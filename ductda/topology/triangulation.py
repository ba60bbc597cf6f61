"""Hands the points of an alpha filtration to its kernels, and makes tables of its simplices."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.geometry.space import Space
from ductda.kernels.alpha import alpha_simplices, forecast_bytes, in_runs
from ductda.kernels.homology.result import offsets
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.resources import Needs, Value
from ductda.runtime.run import Run
from ductda.topology.budget import Budget
from ductda.topology.complex import keep_parts
from ductda.topology.filtration import AlphaFiltration
from ductda.topology.raising import vertex_columns

# By the number of coordinates: a uniform cloud's edges, triangles and tetrahedra for each point.
SIMPLICES_PER_POINT = {1: [1.0], 2: [3.0, 2.0], 3: [7.77, 13.54, 6.77]}
# The whole triangulation is made, whatever eps is.
_ADVICE = "fewer rows, with --where; Rips with a small --eps; or more --memory"
_PART_POINTS = 200_000


def sizes_that_fit(run: Run, space: Space, *, cycles: bool = False) -> Ints:
    """Each group's number of points. Groups go a few at a time, so only the largest has to fit."""
    groups = run.engine.fetch(run.engine.sql("homology/1_groups", vertices=space.vertices))
    sizes = numpy_values(
        groups.select(["group_number", "points"]).sort_by("group_number")["points"]
    )
    largest, columns = int(sizes.max()), space.metric.dimensions
    needed = forecast_bytes(largest, columns, groups=len(sizes), cycles=cycles)
    work = f"{largest:,} points{' in one group' if space.grouped else ''}"
    advice = f"--longest N, for fewer cycles; {_ADVICE}" if cycles else _ADVICE
    run.resources.require(Needs(kernel=needed), work, advice)
    return sizes


def compute_on_points(
    run: Run, space: Space, bounds: Ints, phase: str, kernel: Callable[[Job, Floats, Ints], Value]
) -> Value:
    """Call `kernel` on the groups between these vertices, which it numbers from the first."""
    engine, metric, start, stop = run.engine, space.metric, int(bounds[0]), int(bounds[-1])
    points = np.empty((stop - start, metric.dimensions))
    shape = {"columns": metric.columns, "start": start, "stop": stop}
    with run.phase(phase):
        for batch in engine.batches(engine.sql("alpha/1_points", points=space.table, **shape)):
            rows = pa.table(batch)
            points[numpy_values(rows["vertex"]) - start] = metric.matrix(rows)
        return run.resources.compute(
            lambda job: kernel(job, points, bounds - start), _ADVICE, held=points.nbytes
        )


def expected_counts(filtration: AlphaFiltration, max_dim: int | None) -> list[float]:
    """The simplices of each dimension from 1, if the points were uniform and eps were infinite."""
    shares = SIMPLICES_PER_POINT[filtration.space.metric.dimensions][:max_dim]
    return [share * filtration.vertices.count for share in shares]


def list_levels(run: Run, filtration: AlphaFiltration, budget: Budget) -> list[Table]:
    """The simplices of each dimension from 1 up to `budget.max_dim`."""
    engine, space = run.engine, filtration.space
    parts: list[list[Table]] = [[] for _ in expected_counts(filtration, budget.max_dim)]
    kernel = partial(alpha_simplices, eps=filtration.eps, max_dim=len(parts))
    counts = np.zeros(len(parts), np.int64)
    for bounds in in_runs(offsets(sizes_that_fit(run, space)), _PART_POINTS) if parts else []:
        levels = compute_on_points(run, space, bounds, "triangulation", kernel)
        counts += [len(level.values) for level in levels]
        budget.check([space.count], counts.tolist())
        with run.phase("output"):
            for dim, tables in enumerate(parts, 1):
                vertices, values = levels.pop(0)
                corners = (column + np.int32(bounds[0]) for column in vertices.T)
                rows = pa.table([*corners, values], [*vertex_columns(dim), "filtration"])
                tables.append(engine.upload(f"dim_{dim}", rows))
    with run.phase("output"):
        return [keep_parts(engine, f"dim_{dim}", tables) for dim, tables in enumerate(parts, 1)]
