"""The `query` and `macros` commands: the user's own SQL, and ours for a plain shell."""

from typing import Annotated

import duckdb

from ductda.commands.declaring import command
from ductda.engine import functions
from ductda.engine import macros as macro_files
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.options import Help
from ductda.runtime.run import Run
from ductda.tools.colouring.function import FIRST_FIT
from ductda.tools.diversity.function import FARTHEST_FIRST

_BATCH_ROWS = 100_000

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
            try:
                rows = connection.sql(sql).to_arrow_reader(_BATCH_ROWS)
            except duckdb.Error as error:
                if "read-only mode" in str(error):
                    run.database.check_not_shared()
                raise
            run.summary["rows"] = run.deliver_stream(rows)


def macros() -> str:
    """The SQL that defines ductda's macros in a plain DuckDB shell."""
    return macro_files.script()


def load_extensions(connection: duckdb.DuckDBPyConnection) -> None:
    """Give a connection the macros and the functions, for as long as it is open."""
    macro_files.install(connection, temporary=True)
    functions.install(connection, [FARTHEST_FIRST, FIRST_FIT])
