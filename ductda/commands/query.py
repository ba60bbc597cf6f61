"""The `query` command, which runs the user's own SQL."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

from ductda.commands import macros
from ductda.commands.declaring import command
from ductda.commands.table_functions import LIMITS, running
from ductda.engine.failures import blamed_on_input
from ductda.io.opening import is_file
from ductda.options import InputSql, Option
from ductda.runtime.result import Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import table_lines

_BATCH_ROWS = 100_000

Sql = Annotated[
    InputSql,
    Option("Statements, or a .sql file of them. The last gives the rows.", "SQL", positional=True),
]


class QuerySummary(Summary):
    rows: int | None


@command(
    example="ductda query \"FROM barcode('points.csv', eps := 0.5) WHERE dim = 1\"",
    without=("name", "replace", "engine", "master"),
)
def query(run: Run, sql: Sql) -> Result:
    """Run SQL on DuckDB, with every command as a table function and the macros loaded."""
    database, options, resources = run.database, run.options, run.resources
    if is_file(sql) and Path(sql).suffix.lower() == ".sql":
        with blamed_on_input(os.fspath(sql)):
            sql = Path(sql).expanduser().read_text("utf-8-sig")
        run.also_reads(sql)
    macros.load(database.hand_over())
    run.journal.running(sql)
    limits = {name: getattr(options, name) for name in LIMITS} | {"memory": int(resources.memory)}
    subject = f"the query on {options.db}, a new file" if database.is_new else "the query"
    with blamed_on_input(subject), database.settings(preserve_insertion_order=True):
        rows = run.hold(running(database, sql, limits))
        with run.phase("query"):
            count = run.delivery.send_once(rows.to_arrow_reader(_BATCH_ROWS))
    preview = Preview(
        lambda: run.delivery.table, count or 0, lines=partial(table_lines, exact=True)
    )
    return Result([QuerySummary(count)], preview=preview)
