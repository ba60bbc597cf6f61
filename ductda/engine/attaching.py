"""A table of another database file as an input, named as in `shop.duckdb:points`."""

import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from ductda.engine import sqlfiles
from ductda.engine.database import check_is_duckdb, is_database_file
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError


def split_table_name(name: object) -> tuple[Path, str] | None:
    """The file and the table, if `name` is a database file, a colon and more."""
    if isinstance(name, str):
        for colon in re.finditer(":", name):
            if is_database_file(path := Path(name[: colon.start()]).expanduser()):
                return path, name[colon.end() :]
    return None


@contextmanager
def attached(connection: duckdb.DuckDBPyConnection, path: Path) -> Iterator[str]:
    """The file's catalog. Unless the connection has it already, it is opened read-only."""
    places = sqlfiles.run(connection, "store/attached_files")
    for catalog, _, held in places:
        if held and Path(held).exists() and path.samefile(held):
            yield catalog
            return
    # A view may name its tables with the file's own name, as those of dbt do.
    catalog = path.name.lstrip(".").partition(".")[0]
    if catalog.lower() in {name.lower() for place in places for name in place[:2]}:
        catalog = f"ductda_input_{uuid.uuid4().hex[:8]}"
    file, quoted = sqlfiles.literal(str(path.absolute())), sqlfiles.identifier(catalog)
    with blamed_on_input(f"cannot read the database {path}"):
        check_is_duckdb(path)
        try:
            connection.sql(f"ATTACH {file} AS {quoted} (READ_ONLY)")
        except duckdb.Error as error:
            if "conflict" not in str(error).lower():
                raise
            raise InputError(
                f"{path} is open for writing; close it, or open it read-only. In Python, you can "
                "also pass its connection to ductda.connect"
            ) from error
    try:
        yield catalog
    finally:
        with suppress(duckdb.Error):  # A fatal error has dropped it.
            connection.sql(f"DETACH {quoted}")
