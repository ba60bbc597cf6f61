"""Colours every group, whole or in parts, and checks the result."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from ductda.engine.base import Engine, Table
from ductda.errors import Error, InputError
from ductda.kernels.job import Ints, Job
from ductda.options import Count, Option
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.colouring.colourer import ADVICE, COLOURS, Colourer, colour_table, edge_batches
from ductda.tools.colouring.conflicts import ConflictTables
from ductda.tools.colouring.parts import LargeGroup
from ductda.topology.complex import EdgeCount

_EFFORTS = {"low": 0, "normal": 40_000_000, "high": 2_000_000_000}
_MOST_STEPS = 10**15
# A holding takes this many times the memory of an edge; so does any row of a part.
_HEAVY_ROW = 4


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """The search for few colours."""

    effort: Annotated[
        str | int, Option("low, normal, high, or a number of search steps.", "LEVEL")
    ] = "normal"
    seed: Annotated[int, Option("The seed of the search.", Count())] = 0
    part_size: Annotated[
        int, Option("Colour a graph in parts if it has more vertices and edges.", Count(least=1))
    ] = 10_000_000

    def __post_init__(self) -> None:
        if not (str(self.effort) in _EFFORTS or str(self.effort).isdecimal()):
            raise InputError(
                f"effort must be low, normal, high or a number of steps; got {self.effort!r}"
            )

    @property
    def steps(self) -> int:
        return min(int(_EFFORTS.get(str(self.effort), self.effort)), _MOST_STEPS)


class PartCount(Summary):
    parts: int | None = None


@dataclass(frozen=True)
class Colouring:
    table: Table
    """Kept. Columns: vertex, colour, bound."""
    colours: int
    lower_bound: int
    is_optimal: bool
    largest_class: int
    smallest_class: int
    described: Result


def solve(
    run: Run, conflicts: ConflictTables, search: SearchOptions, balance: bool, capacity: int | None
) -> Colouring:
    engine, vertices = run.engine, conflicts.vertices
    resources, capacity = run.resources.detached, capacity and min(capacity, vertices.count)
    colourer = Colourer(
        conflicts.are_holdings, search.steps, search.seed, balance, capacity, resources
    )
    with run.phase("colour"):
        found, work = _colour(run, conflicts, colourer, search.part_size)
        table = engine.keep_input("colours", found)
    with run.phase("check"):
        totals = engine.row(engine.sql("colouring/8_totals", colours=table, vertices=vertices))
        sizes = totals["largest"], totals["smallest"]
        if not _is_valid(engine, conflicts, table) or sizes[0] > (capacity or vertices.count):
            raise Error("the colouring failed its check and is withheld; please report this fault")
    counts = totals["colours"], totals["lower_bound"]
    return Colouring(table, *counts, not totals["unproved"], *sizes, Result([work]))


def _colour(
    run: Run, conflicts: ConflictTables, colourer: Colourer, part_size: int
) -> tuple[Table, Summary]:
    if conflicts.is_small_graph:
        return _colour_streamed(run, conflicts, colourer)
    engine, vertices = run.engine, conflicts.vertices
    given = {"vertices": vertices, "links": conflicts.links}
    sizing = {"link_weight": _HEAVY_ROW if conflicts.are_holdings else 1, "part_size": part_size}
    large = []
    link_count = engine.count(engine.sql("output/all_rows", rows=conflicts.links))
    if vertices.count + link_count * sizing["link_weight"] > part_size:
        large = engine.rows(engine.sql("colouring/3_large_groups", **given, **sizing))

    tables, parts = [], 0
    for group in large:
        span = group["first_vertex"], group["last_vertex"], max(1, part_size // _HEAVY_ROW)
        in_parts = LargeGroup(engine, conflicts, *span)
        parts += len(in_parts.bounds)
        tables.append(in_parts.colour(colourer))
    rows = engine.sql("colouring/4_whole", large_groups=[g["group_number"] for g in large], **given)
    if vertices.group_count > len(large):
        tables.append(engine.map_parts("colours", rows, "part", colourer, COLOURS))
    if len(tables) > 1:
        tables = [engine.store("colours", engine.sql("output/union", parts=tables))]
    return tables[0], PartCount(parts or None)


def _colour_streamed(
    run: Run, conflicts: ConflictTables, colourer: Colourer
) -> tuple[Table, Summary]:
    """The edges stream past the kernel, which then holds no more than its adjacency lists."""
    from ductda.kernels.colouring.conflicts import from_edges

    def work(job: Job) -> tuple[tuple[Ints, int], int]:
        edges = partial(edge_batches, run.engine, conflicts.links)
        loaded = from_edges(job, conflicts.vertices.count, edges)
        return colourer.search(job, loaded), len(loaded.graph.neighbours) // 2

    found, edges = run.resources.compute(work, ADVICE, threads=1)
    return run.engine.upload("colours", colour_table(0, *found)), EdgeCount(edges)


def _is_valid(engine: Engine, conflicts: ConflictTables, colours: Table) -> bool:
    count = conflicts.vertices.count
    values = {"links": conflicts.links, "are_holdings": conflicts.are_holdings}
    query = engine.sql("colouring/8_faults", colours=colours, vertex_count=count, **values)
    found = engine.row(query)
    return not found["clashes"] and count == found["coloured"] == colours.rows
