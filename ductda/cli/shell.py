"""`ductda shell`: a SQL prompt in which every command is a table function."""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import pyarrow as pa
import typer

from ductda.commands import macros
from ductda.commands.table_functions import running, table_functions
from ductda.engine import sqlfiles
from ductda.engine.database import Database
from ductda.engine.failures import blamed_on_input, explained_failures
from ductda.engine.statements import Tokens, statements_of
from ductda.errors import Error
from ductda.runtime.memory import MemoryPlan
from ductda.runtime.options import RunOptions
from ductda.runtime.result import PREVIEW_ROWS
from ductda.runtime.text import printable, table_lines

_HISTORY = "~/.ductda_history"
_GREETING = """End a statement with ; and leave with Ctrl-D. Tab completes names and options.
Every command is a table function, as in: FROM barcode('points.csv', eps := 0.5);"""


def shell(
    db: Annotated[
        str | None, typer.Argument(metavar="DB", help="A DuckDB file. Default: one in memory.")
    ] = None,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="The most memory to use, such as 1GB.")
    ] = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The most cores to use.")
    ] = None,
    temp_dir: Annotated[
        str | None, typer.Option(metavar="DIR", help="The folder for temporary files.")
    ] = None,
) -> None:
    """Open a SQL prompt in which every command is a table function.

    With piped input it runs the script, prints each result, and stops at the first error.
    """
    with explained_failures(), closing(Database(db, temp_dir)) as database:
        plan = MemoryPlan(RunOptions(memory=memory, threads=threads), database, collects=False)
        database.set("memory_limit", f"{plan.duckdb}B")
        database.set("threads", plan.threads)
        macros.load(database.connection)
        if not sys.stdin.isatty():
            for statement in statements_of(sys.stdin.buffer.read().decode("utf-8-sig")):
                _show(database, statement, most=None)
            return
        for script in _typed(database):
            try:
                for statement in statements_of(script):
                    _show(database, statement, most=PREVIEW_ROWS)
            except KeyboardInterrupt:
                print("interrupted", file=sys.stderr)
            except Error as error:
                print(printable(str(error)), file=sys.stderr)


def _show(database: Database, statement: Tokens, most: int | None) -> None:
    """Prints at `most` so many rows, and nothing for a statement that only changes something."""
    with blamed_on_input("the query"), running(database, statement.sql(), {}) as rows:
        count, is_answer = 0, statement.is_query or rows.columns not in (["Count"], ["Success"])
        for batch in rows.to_arrow_reader(100_000):
            if is_answer and (most is None or not count):
                print("\n".join(table_lines(pa.table(batch[:most]), exact=True)))
            count += batch.num_rows
        if is_answer:
            shown = f"{most} of " if most is not None and count > most else ""
            print(f"({shown}{count:,} row{'' if count == 1 else 's'})", flush=True)


def _typed(database: Database) -> Iterator[str]:
    """What the user types, each time that it ends in a semicolon."""
    # Imported here because every other command would wait for it.
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.filters import Condition
    from prompt_toolkit.history import FileHistory

    def is_unfinished() -> bool:
        tokens = Tokens.of(session.default_buffer.text)
        return bool(tokens) and tokens[-1].word != ";"

    history = Path(_HISTORY).expanduser()
    history.touch(0o600)  # Statements may hold passwords.
    session: PromptSession[Any] = PromptSession(
        "ductda> ",
        history=FileHistory(history),
        multiline=Condition(is_unfinished),
        complete_while_typing=False,
    )
    commands = table_functions()
    ours = {*commands, *(name for each in commands.values() for name in each.parameters)}
    print(_GREETING)
    while True:
        theirs = {name for (name,) in sqlfiles.run(database.connection, "store/names")}
        try:
            yield session.prompt(completer=WordCompleter(sorted(ours | theirs), ignore_case=True))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
