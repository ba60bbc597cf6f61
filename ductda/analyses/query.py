"""The `query` and `macros` commands: the user's own SQL, and ours for a plain shell."""

from typing import Annotated

import duckdb

from ductda.analyses.colouring import function as greedy_colouring
from ductda.analyses.command import command
from ductda.analyses.diversity import function as farthest_first
from ductda.analyses.run import Run
from ductda.engine import macros as macro_files
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.options import Help

Sql = Annotated[
    str, Help("One or more statements; the last gives the rows.", "SQL", positional=True)
]


@command(example="ductda query \"FROM rips_edges('points.csv', 0.25)\"", stores=False)
def query(run: Run, sql: Sql) -> None:
    """Run SQL on DuckDB with all of ductda's macros and functions loaded."""
    if run.engine is not run.engine.local:
        raise InputError("query runs on DuckDB alone; leave out --engine")
    connection = run.database.connection
    load_extensions(connection)
    run.journal.running(sql)
    subject = f"the query on {run.options.db}, a new file" if run.database.is_new else "the query"
    with blamed_on_input(subject), run.database.settings(preserve_insertion_order=True):
        if not connection.extract_statements(sql):
            raise InputError("the query is empty")
        with run.phase("query"):
            run.summary["rows"] = run.deliver_stream(connection.sql(sql).to_arrow_reader(100_000))


def macros() -> str:
    """The SQL that defines ductda's macros in a plain DuckDB shell."""
    return macro_files.script()


def load_extensions(connection: duckdb.DuckDBPyConnection) -> None:
    """Give a connection the macros and the functions, for as long as it is open."""
    macro_files.install(connection, temporary=True)
    farthest_first.register(connection)
    greedy_colouring.register(connection)
