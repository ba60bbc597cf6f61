"""The `colour` and `schedule` commands."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Annotated

import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.shared import Data
from ductda.engine.base import Query, Relation
from ductda.options import Count, Option
from ductda.runtime.result import PREVIEW_ROWS, Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import table_lines
from ductda.tools.colouring.conflicts import ConflictOptions, ConflictTables, read_conflicts
from ductda.tools.colouring.solving import Colouring, SearchOptions, solve

_SHOWN = {"round": 32, "worker": 32}
_ROUNDS_ACROSS = 8

Balance = Annotated[bool, Option("Make the classes about equally large, with no more colours.")]
Workers = Annotated[int | None, Option("The most workers to use.", Count(metavar="W", least=1))]


class ColourSummary(Summary):
    colours: int
    largest_class: int
    smallest_class: int


class ScheduleSummary(Summary):
    rounds: int
    workers: int


class LowerBound(Summary):
    lower_bound: int
    optimal: bool

    def lines(self) -> Lines:
        yield "lower bound", f"{self.lower_bound:,}{', so this is optimal' if self.optimal else ''}"


@command(example="ductda colour sensors.csv --eps 30 --distance 2 -o channels.csv")
def colour(
    run: Run,
    data: Data = None,
    *,
    balance: Balance = False,
    search: SearchOptions,
    reading: ConflictOptions,
) -> Result:
    """Give each vertex a colour that none of its neighbours has, using few colours.

    The result has the columns id and colour, from 0.
    """
    conflicts = read_conflicts(run, data, reading, search.part_size)
    conflicts.vertices.check_group_column(("id", "colour"))
    found = solve(run, conflicts, search, balance, None)
    summary = ColourSummary(found.colours, found.largest_class, found.smallest_class)
    rows = partial(_rows, run, conflicts, found.table, ["colour"])
    preview = Preview(lambda: run.engine.fetch(rows({"vertex": PREVIEW_ROWS})), found.table.rows)
    return Result([summary], {"colours": rows()}, rows(), preview) + _described(conflicts, found)


@command(example="ductda schedule locks.csv --resources --workers 4")
def schedule(
    run: Run,
    data: Data = None,
    workers: Workers = None,
    *,
    search: SearchOptions,
    reading: ConflictOptions,
) -> Result:
    """Give each item a round and a worker, so that no two in conflict share a round.

    It looks for the fewest rounds, and then the fewest workers for them. The result has the columns
    id, round and worker, from 0. Rounds only avoid conflicts: with --foreign-keys they are not a
    load order, and a table may come before one that it refers to.
    """
    conflicts = read_conflicts(run, data, reading, search.part_size)
    vertices = conflicts.vertices
    vertices.check_group_column(("id", "round", "worker"))
    found = solve(run, conflicts, search, True, workers)
    plan = run.engine.sql("colouring/9_workers", colours=found.table, vertices=vertices)
    rows = partial(_rows, run, conflicts, plan, ["round", "worker"])
    summary = ScheduleSummary(found.colours, found.largest_class)
    preview = Preview(lambda: run.engine.fetch(rows(_SHOWN)), vertices.count, lines=_plan_lines)
    return Result([summary], {"schedule": rows()}, rows(), preview) + _described(conflicts, found)


def _described(conflicts: ConflictTables, found: Colouring) -> Result:
    bound = Result([LowerBound(found.lower_bound, found.is_optimal)])
    return bound + conflicts.described + found.described


def _rows(
    run: Run, conflicts: ConflictTables, rows: Relation, columns: list[str], below: object = None
) -> Query:
    """The rows in ids. `below` maps columns to bounds, and keeps only the rows under them."""
    values = {"rows": rows, "vertices": conflicts.vertices, "columns": columns, "shown": below}
    return run.engine.sql("colouring/9_result", **values)


def _plan_lines(rows: pa.Table) -> Iterator[str]:
    """A line for each worker and a column for each round, for each group and each few rounds."""
    *group_column, _, _, _ = rows.column_names
    for _, members in groupby(rows.to_pylist(), lambda row: [row[name] for name in group_column]):
        listed = list(members)
        items = {(row["worker"], row["round"]): str(row["id"]) for row in listed}
        workers, rounds = (1 + max(numbers) for numbers in zip(*items, strict=True))
        for first in range(0, rounds, _ROUNDS_ACROSS):
            columns = {name: [str(listed[0][name])] * workers for name in group_column}
            columns["worker"] = [f"worker {worker}" for worker in range(workers)]
            for turn in range(first, min(rounds, first + _ROUNDS_ACROSS)):
                columns[f"round {turn}"] = [items.get((w, turn), "-") for w in range(workers)]
            yield from table_lines(pa.table(columns).rename_columns({"worker": ""}))
