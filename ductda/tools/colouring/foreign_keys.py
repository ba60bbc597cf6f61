"""The tables of a DuckDB database, in conflict through their foreign keys."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ductda.engine import sqlfiles, store
from ductda.engine.database import is_database_file
from ductda.engine.failures import blamed_on_input
from ductda.engine.macros import MARK
from ductda.errors import InputError
from ductda.runtime.run import Run


def is_database(run: Run, data: Any) -> bool:
    """Whether `data` is a database that holds no edges from an earlier run, only tables."""
    if isinstance(data, duckdb.DuckDBPyConnection):
        return True
    if not is_database_file(data):
        return False
    with _opened(run, data) as connection:
        objects = sqlfiles.run(connection, "store/objects", schema=run.options.name, mark=MARK)
    return ("edges", True) not in objects


def foreign_key_holdings(run: Run, data: Any) -> tuple[str, pa.Table]:
    """What to call the database, and its tables as rows of item and resource."""
    name = os.fspath(data) if isinstance(data, str | os.PathLike) else "the database"
    with _opened(run, data) as connection:
        query = run.engine.local.sql("colouring/1_foreign_keys", own_schema=store.SCHEMA)
        rows = connection.sql(query.text).to_arrow_table()
    if not rows.num_rows:
        raise InputError(f"{name} has no tables; give a DuckDB database that has some")
    return name, rows


def _is_file(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) and os.path.isfile(data)  # noqa: PTH113 (any text)


def _starts_like_database(path: Any) -> bool:
    with Path(path).open("rb") as file:
        return file.read(12).endswith(b"DUCK")


@contextmanager
def _opened(run: Run, data: Any) -> Iterator[duckdb.DuckDBPyConnection]:
    own = run.database
    if isinstance(data, duckdb.DuckDBPyConnection):
        yield data
    elif data is None or (_is_file(data) and own.path and own.path.samefile(data)):
        yield own.connection
    elif _is_file(data) and _starts_like_database(data):
        with blamed_on_input(f"cannot open the database {data}"):
            connection = duckdb.connect(data, read_only=True)
        with connection:
            yield connection
    else:
        named = data if isinstance(data, str | os.PathLike) else f"a {type(data).__name__}"
        raise InputError(f"{named} is no DuckDB file; --foreign-keys needs one, or a connection")
