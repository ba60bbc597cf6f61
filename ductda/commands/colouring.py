"""The `colour` and `schedule` commands."""

from typing import Annotated, Any

from ductda.commands.declaring import command
from ductda.engine.base import Relation
from ductda.geometry.vertices import Vertices
from ductda.io.options import Data
from ductda.options import Help, check_count
from ductda.runtime.run import PREVIEW_ROWS, Run
from ductda.tools.colouring.conflicts import ConflictOptions, read_conflicts
from ductda.tools.colouring.solving import SearchOptions, solve

_PLAN_SHOWN = {"round": 32, "worker": 32}

Balance = Annotated[bool, Help("Make the classes about equally large, with no more colours.")]
Workers = Annotated[int | None, Help("Use at most this many workers.", "W", int)]


@command(example="ductda colour sensors.csv --eps 30 --distance 2 -o channels.csv")
def colour(
    run: Run,
    data: Data = None,
    *,
    balance: Balance = False,
    search: SearchOptions,
    reading: ConflictOptions,
) -> None:
    """Give each vertex a colour that none of its neighbours has, using few colours.

    The result has the columns id and colour, from 0.
    """
    conflicts = read_conflicts(run, data, reading, search.part_size)
    conflicts.vertices.check_group_column(("id", "colour"))
    colours, totals = solve(run, conflicts, search, balance, None)
    run.summary.update(colours=totals["colours"], **_proof(totals))
    run.summary.update(largest_class=totals["largest"], smallest_class=totals["smallest"])
    _deliver(run, "colours", conflicts.vertices, colours, ["colour"], {"vertex": PREVIEW_ROWS})


@command(example="ductda schedule locks.csv --resources --workers 4")
def schedule(
    run: Run,
    data: Data = None,
    workers: Workers = None,
    *,
    search: SearchOptions,
    reading: ConflictOptions,
) -> None:
    """Give each item a round and a worker, so that no two in conflict share a round.

    It looks for the fewest rounds, and then the fewest workers for them. The result has the columns
    id, round and worker, from 0.
    """
    capacity = None if workers is None else check_count("workers", workers, least=1)
    conflicts = read_conflicts(run, data, reading, search.part_size)
    vertices = conflicts.vertices
    vertices.check_group_column(("id", "round", "worker"))
    colours, totals = solve(run, conflicts, search, True, capacity)
    run.summary.update(rounds=totals["colours"], **_proof(totals), workers=totals["largest"])
    plan = run.engine.sql("colouring/9_workers", colours=colours, vertices=vertices)
    _deliver(run, "schedule", vertices, plan, ["round", "worker"], _PLAN_SHOWN)


def _proof(totals: dict[str, Any]) -> dict[str, Any]:
    return {"lower_bound": totals["lower_bound"], "optimal": not totals["unproved"]}


def _deliver(
    run: Run,
    view: str,
    vertices: Vertices,
    rows: Relation,
    columns: list[str],
    shown: dict[str, int],
) -> None:
    values = {"rows": rows, "vertices": vertices, "columns": columns}
    with run.phase("output"):
        result = run.engine.sql("colouring/9_result", shown=None, **values)
        run.view(view, result)
        run.deliver(result)
        if run.options.fetch == "none" and not run.options.quiet:
            run.summary["rows"] = vertices.count
            run.preview(
                run.engine.fetch(run.engine.sql("colouring/9_result", shown=shown, **values))
            )
