"""The `query` command, which runs the user's own SQL."""

from functools import partial
from typing import Annotated

import duckdb

from ductda.commands import macros
from ductda.commands.declaring import command
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.options import InputSql, Option
from ductda.runtime.result import Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import table_lines

_BATCH_ROWS = 100_000

Sql = Annotated[
    InputSql, Option("One or more statements; the last gives the rows.", "SQL", positional=True)
]


class QuerySummary(Summary):
    rows: int | None


@command(
    example="ductda query \"FROM rips_edges('points.csv', 0.25)\"",
    without=("name", "replace", "engine", "master"),
)
def query(run: Run, sql: Sql) -> Result:
    """Run SQL on DuckDB with all of ductda's macros and functions loaded."""
    connection = run.database.connection
    macros.load(connection)
    run.journal.running(sql)
    subject = f"the query on {run.options.db}, a new file" if run.database.is_new else "the query"
    with blamed_on_input(subject), run.database.settings(preserve_insertion_order=True):
        if not connection.extract_statements(sql):
            raise InputError("the query is empty")
        with run.phase("query"):
            try:
                rows = connection.sql(sql).to_arrow_reader(_BATCH_ROWS)
            except duckdb.Error as error:
                if "read-only mode" in str(error):
                    run.database.check_not_shared()
                raise
            count = run.delivery.send_once(rows)
    preview = Preview(
        lambda: run.delivery.table, count or 0, lines=partial(table_lines, exact=True)
    )
    return Result([QuerySummary(count)], preview=preview)
