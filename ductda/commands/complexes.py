"""The `edges` and `rips` commands."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from ductda.commands.declaring import command
from ductda.engine.base import Engine, Query, Relation, Table
from ductda.errors import InputError
from ductda.geometry.landmarks import LandmarkOptions, plan_landmark_edges
from ductda.geometry.search.edges import EdgeSearch, Eps, plan_edges
from ductda.geometry.vertices import Vertices
from ductda.io.options import By, Data, InputOptions
from ductda.options import Help, check_count
from ductda.runtime.run import Run
from ductda.topology.budget import Budget, SizeOptions
from ductda.topology.complex import build, phase_name
from ductda.topology.filtrations.sparse import Sparse, plan_sparse
from ductda.topology.forecast import estimate_counts
from ductda.topology.hubs import with_hubs_last
from ductda.topology.raising import vertex_columns

# The summary lists empty dimensions up to max_dim, but not without end.
_MOST_LISTED_DIMENSIONS = 64


def _dimension(text: str) -> int | None:
    return None if text.lower() == "all" else int(text)


MaxDim = Annotated[
    int | None,
    Help("The largest simplex dimension; all goes on until one is empty.", "N|all", _dimension),
]


@command(example="ductda edges points.csv --eps 0.25 -o edges.parquet")
def edges(
    run: Run,
    data: Data,
    eps: Eps = None,
    *,
    by: By = None,
    reading: InputOptions,
    sizes: SizeOptions,
) -> None:
    """Find every pair of points at most eps apart, eps included.

    The result has the columns src, dst and distance: each pair once, with src < dst.
    """
    search = plan_edges(run, data, eps, reading, by)
    search.vertices.check_group_column(("src", "dst", "distance"))
    budget = Budget(run, search.vertices, sizes, 1, 1, "a smaller --eps")
    _deliver(run, search, budget, lambda _, level: edge_ids(run.engine, search.vertices, level))


@command(example="ductda rips torus.off --eps 0.25 --max-dim 3 --db torus.duckdb")
def rips(
    run: Run,
    data: Data,
    eps: Eps = None,
    max_dim: MaxDim = 2,
    *,
    by: By = None,
    sparse: Sparse = None,
    landmarks: LandmarkOptions,
    reading: InputOptions,
    sizes: SizeOptions,
) -> None:
    """Build the Vietoris-Rips complex: every set of points that are pairwise at most eps apart.

    The result has the columns dim, vertices (ids, ascending) and filtration (the longest edge).
    """
    max_dim = checked_max_dim(max_dim)
    if sparse is None:
        search = plan_landmark_edges(run, data, eps, reading, by, landmarks)
    else:
        search = plan_sparse(run, data, eps, reading, by, landmarks, sparse)
    if reading.gives_distances and max_dim not in (0, 1):
        search = with_hubs_last(run, search)
    advice = "a larger --sparse, " * bool(sparse) + "a smaller --eps or --max-dim"
    deliver_simplices(run, search, max_dim, sizes, advice)


def checked_max_dim(max_dim: int | None) -> int | None:
    return None if max_dim is None else check_count("max_dim", max_dim, least=0)


def deliver_simplices(
    run: Run,
    search: EdgeSearch,
    max_dim: int | None,
    sizes: SizeOptions,
    advice: str,
    *,
    stores_top: bool = False,
) -> None:
    search.vertices.check_group_column(("dim", "vertices", "filtration"))
    run.summary["max_dim"] = max_dim
    budget = Budget(run, search.vertices, sizes, max_dim, 0, advice, stores_top=stores_top)
    rows = _deliver(run, search, budget, partial(simplex_ids, run.engine, search.vertices))
    if rows:
        run.view("simplices", run.engine.sql("output/union", parts=rows))


def edge_ids(engine: Engine, vertices: Vertices, edges: Relation) -> Query:
    return engine.for_each_row(
        edges, lambda part: engine.sql("rips/7_edge_ids", edges=part, vertices=vertices)
    )


def simplex_ids(engine: Engine, vertices: Vertices, dim: int, simplices: Relation) -> Query:
    columns = vertex_columns(dim)
    return engine.for_each_row(
        simplices,
        lambda part: engine.sql(
            "rips/7_simplex_ids", simplices=part, vertices=vertices, columns=columns
        ),
    )


def _deliver(
    run: Run, search: EdgeSearch, budget: Budget, in_ids: Callable[[int, Relation], Query]
) -> list[Query]:
    """Build the complex and hand over its rows; returns their queries unless it was only sized."""
    engine, vertices, sizes = run.engine, search.vertices, budget.sizes
    if sizes.dry_run:
        _forecast(run, search, budget)
        return []
    if sizes.count_only and run.options.output is not None:
        raise InputError("--count-only gives no rows to write; leave out -o")
    levels = build(run, search, budget, keep_top=run.keeps_result and not sizes.count_only)
    if levels and isinstance(levels[0], Table):
        run.view("edges", edge_ids(engine, vertices, levels[0]))
    top = levels[-1] if levels else None
    counts = [vertices.count, *(level.rows for level in levels if isinstance(level, Table))]
    budget.check(counts)

    points = engine.sql("rips/7_vertex_simplices", vertices=vertices.table)
    first = budget.result_from or 0
    rows = [in_ids(dim, level) for dim, level in enumerate([points, *levels]) if dim >= first]
    with run.phase(phase_name(len(levels)) if isinstance(top, Query) else "output"):
        if run.wants_rows and not sizes.count_only:
            counts[first:] = run.deliver(*rows)
        elif isinstance(top, Query):
            counts.append(engine.count(top))
    budget.check(counts)
    _report_counts(run, counts, budget.max_dim)
    return [] if sizes.count_only else rows


def _forecast(run: Run, search: EdgeSearch, budget: Budget) -> None:
    counts: list[float] = [search.vertices.count]
    with run.phase("forecast"):
        if budget.max_dim != 0:
            counts += estimate_counts(run.engine, search, budget.max_dim)
    needs = budget.needs(counts)
    run.summary["dry_run"] = True
    _report_counts(run, [round(count) for count in counts], budget.max_dim)
    run.summary.update(
        disk_bytes=round(run.room.disk_needed(needs)),
        table_bytes=round(needs.arrow),
        fits=budget.fits(counts),
    )


def _report_counts(run: Run, counts: list[int], max_dim: int | None) -> None:
    listed = 1 if max_dim is None else min(max_dim + 1, _MOST_LISTED_DIMENSIONS)
    counts = [count for count in counts if count]
    counts += [0] * (listed - len(counts))
    run.summary["simplices"] = counts
