"""Colours every group, whole or in parts, and checks the result."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from ductda.engine.base import Engine, Table
from ductda.errors import Error, InputError
from ductda.options import Help, check_count
from ductda.runtime.run import Run
from ductda.tools.colouring.conflicts import Conflicts
from ductda.tools.colouring.parts import LargeGroup
from ductda.tools.colouring.task import COLOURS, Task, colour_table, streamed

_EFFORTS = {"low": 0, "normal": 40_000_000, "high": 2_000_000_000}
_MOST_STEPS = 10**15
# A holding takes this many times the memory of an edge; so does any row of a part.
_HEAVY_ROW = 4


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """How hard to look for a good colouring."""

    effort: Annotated[
        str | int, Help("low, normal, high, or a number of search steps.", "LEVEL")
    ] = "normal"
    seed: Annotated[int, Help("The seed of the search.", "N", int)] = 0
    part_size: Annotated[
        int, Help("Colour in parts past this many vertices and edges.", "N", int)
    ] = 10_000_000

    def __post_init__(self) -> None:
        check_count("seed", self.seed, least=0)
        check_count("part_size", self.part_size, least=1)
        if not (str(self.effort) in _EFFORTS or str(self.effort).isdecimal()):
            raise InputError(
                f"effort must be low, normal, high or a number of steps; got {self.effort!r}"
            )

    @property
    def steps(self) -> int:
        return min(int(_EFFORTS.get(str(self.effort), self.effort)), _MOST_STEPS)


def solve(
    run: Run, conflicts: Conflicts, search: SearchOptions, balance: bool, capacity: int | None
) -> tuple[Table, dict[str, Any]]:
    """A kept table of vertex, colour and bound; and the row of `8_totals`."""
    engine, vertices = run.engine, conflicts.vertices
    task = Task(
        are_holdings=conflicts.are_holdings,
        steps=search.steps,
        seed=search.seed,
        balance=balance,
        capacity=capacity and min(capacity, vertices.count),
        memory=run.kernel_memory,
        quiet=run.options.quiet,
    )
    with run.phase("colour"):
        colours = engine.keep_input("colours", _colour(run, conflicts, task, search.part_size))
    with run.phase("check"):
        totals = engine.row(engine.sql("colouring/8_totals", colours=colours, vertices=vertices))
        if not _is_valid(engine, conflicts, colours) or totals["largest"] > (
            capacity or vertices.count
        ):
            raise Error("the colouring failed its check and is withheld; please report this fault")
    return colours, totals


def _colour(run: Run, conflicts: Conflicts, task: Task, part_size: int) -> Table:
    if conflicts.is_small_graph:
        return _colour_streamed(run, conflicts, task)
    engine, vertices = run.engine, conflicts.vertices
    given = {"vertices": vertices, "links": conflicts.links}
    sizing = {"link_weight": _HEAVY_ROW if conflicts.are_holdings else 1, "part_size": part_size}
    large = []
    link_count = engine.count(engine.sql("output/all_rows", rows=conflicts.links))
    if vertices.count + link_count * sizing["link_weight"] > part_size:
        large = engine.rows(engine.sql("colouring/3_large_groups", **given, **sizing))

    tables = []
    for group in large:
        span = group["first_vertex"], group["last_vertex"], max(1, part_size // _HEAVY_ROW)
        in_parts = LargeGroup(engine, conflicts, *span)
        run.summary["parts"] = run.summary.get("parts", 0) + len(in_parts.bounds)
        tables.append(in_parts.colour(task))
    rows = engine.sql("colouring/4_whole", large_groups=[g["group_number"] for g in large], **given)
    if vertices.group_count > len(large):
        tables.append(engine.map_parts("colours", rows, "part", task, COLOURS))
    if len(tables) == 1:
        return tables[0]
    return engine.store("colours", engine.sql("output/union", parts=tables))


def _colour_streamed(run: Run, conflicts: Conflicts, task: Task) -> Table:
    """The edges stream past the kernel, which then holds no more than its adjacency lists."""
    from ductda.kernels.colouring.conflicts import from_edges

    job, edges = task.job(), partial(streamed, run.engine, conflicts.links)
    with run.making_room():
        loaded = job.run(lambda: from_edges(job, conflicts.vertices.count, edges))
        found = job.run(lambda: task.search(job, loaded))
    run.summary["edges"] = len(loaded.graph.neighbours) // 2
    return run.engine.upload("colours", colour_table(0, *found))


def _is_valid(engine: Engine, conflicts: Conflicts, colours: Table) -> bool:
    count = conflicts.vertices.count
    values = {"links": conflicts.links, "are_holdings": conflicts.are_holdings}
    found = engine.row(
        engine.sql("colouring/8_faults", colours=colours, vertex_count=count, **values)
    )
    return not found["clashes"] and count == found["coloured"] == colours.rows
