"""Lists the simplices of a filtration for the user, or only forecasts or counts them."""

from collections.abc import Callable
from functools import partial

from ductda.engine.base import Query, Relation, Table
from ductda.errors import InputError
from ductda.options import format_size
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.topology.budget import Budget, SizeOptions
from ductda.topology.complex import build, edge_ids, phase_name, simplex_ids
from ductda.topology.filtration import AlphaFiltration, CellFiltration, Filtration, FlagFiltration
from ductda.topology.forecast import estimate_counts
from ductda.topology.hubs import with_hubs_last
from ductda.topology.triangulation import expected_counts, list_levels

# The summary lists empty dimensions up to max_dim, but not without end.
_MOST_LISTED_DIMENSIONS = 64

_Listable = FlagFiltration | CellFiltration | AlphaFiltration


class SimplexCounts(Summary):
    simplices: list[int]
    dry_run: bool | None = None

    def lines(self) -> Lines:
        yield "simplices", f"{'about ' if self.dry_run else ''}{as_text(sum(self.simplices))}"
        width = len(as_text(max(self.simplices)))
        for dim, count in enumerate(self.simplices):
            yield f"  dimension {dim}", f"{as_text(count):>{width}}"


class SizeForecast(Summary):
    disk_bytes: int
    table_bytes: int
    fits: bool

    def lines(self) -> Lines:
        yield "disk needed", format_size(self.disk_bytes)
        yield "as one table", format_size(self.table_bytes)
        yield "fits", self.fits


class TopDimension(Summary):
    is_detail = True
    max_dim: int | None


def list_edges(run: Run, filtration: Filtration, sizes: SizeOptions) -> Result:
    assert isinstance(filtration, FlagFiltration)
    vertices = filtration.vertices
    vertices.check_group_column(("src", "dst", "distance"))
    budget = Budget(run, vertices, 1, "a smaller --eps", sizes, result_from=1)
    result, _ = _list(run, filtration, budget, lambda _, rows: edge_ids(run.engine, vertices, rows))
    return result + filtration.described


def list_simplices(
    run: Run, filtration: Filtration, max_dim: int | None, sizes: SizeOptions, advice: str
) -> Result:
    assert isinstance(filtration, _Listable)
    if (
        isinstance(filtration, FlagFiltration)
        and filtration.may_have_hubs
        and max_dim not in (0, 1)
    ):
        filtration = with_hubs_last(run, filtration)
    vertices, stores_top = filtration.vertices, not isinstance(filtration, FlagFiltration)
    vertices.check_group_column(("dim", "vertices", "filtration"))
    budget = Budget(run, vertices, max_dim, advice, sizes, result_from=0, stores_top=stores_top)
    result, rows = _list(run, filtration, budget, partial(simplex_ids, run.engine, vertices))
    views = {"simplices": run.engine.sql("output/union", parts=rows)} if rows else {}
    return Result([TopDimension(max_dim)], views) + result + filtration.described


def _list(
    run: Run,
    filtration: _Listable,
    budget: Budget,
    in_ids: Callable[[int, Relation], Query],
) -> tuple[Result, list[Query]]:
    """Builds the complex and delivers its rows. The list has the query for each dimension's."""
    engine, vertices, sizes = run.engine, filtration.vertices, budget.sizes
    assert sizes
    if sizes.dry_run:
        return _forecast(run, filtration, budget), []
    if sizes.count_only and run.options.output is not None:
        raise InputError("--count-only gives no rows to write; leave out -o")
    levels = (
        list_levels(run, filtration, budget)
        if isinstance(filtration, AlphaFiltration)
        else build(run, filtration, budget, keep_top=run.keeps_result and not sizes.count_only)
    )
    stored = [level for level in levels if isinstance(level, Table)]
    views = {"edges": edge_ids(engine, vertices, stored[0])} if stored else {}
    top = levels[-1] if levels else None
    counts = [vertices.count, *(level.rows for level in stored)]
    budget.check(counts)

    points = engine.sql("rips/7_vertex_simplices", vertices=vertices.table)
    first = budget.result_from
    rows = [in_ids(dim, level) for dim, level in enumerate([points, *levels]) if dim >= first]
    with run.phase(phase_name(len(levels)) if isinstance(top, Query) else "output"):
        if run.wants_rows and not sizes.count_only:
            counts[first:] = run.deliver(*rows)
        elif isinstance(top, Query):
            counts.append(engine.count(top))
    budget.check(counts)
    result = Result([SimplexCounts(_padded(counts, budget.max_dim))], views)
    return result, [] if sizes.count_only else rows


def _forecast(run: Run, filtration: _Listable, budget: Budget) -> Result:
    counts: list[float] = [filtration.vertices.count]
    with run.phase("forecast"):
        if isinstance(filtration, AlphaFiltration):
            counts += expected_counts(filtration, budget.max_dim)
        elif budget.max_dim != 0:
            counts += estimate_counts(run.engine, filtration.search, budget.max_dim)
    needs = budget.needs(counts)
    expected = SimplexCounts(_padded([round(count) for count in counts], budget.max_dim), True)
    disk = round(run.resources.disk_needed(needs))
    return Result([expected, SizeForecast(disk, round(needs.arrow), budget.fits(counts))])


def _padded(counts: list[int], max_dim: int | None) -> list[int]:
    listed = 1 if max_dim is None else min(max_dim + 1, _MOST_LISTED_DIMENSIONS)
    counts = [count for count in counts if count]
    return counts + [0] * (listed - len(counts))
