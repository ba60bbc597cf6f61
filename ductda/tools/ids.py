"""Ids that the user types, such as the sources of a walk, and the vertices that have them."""

import os
import re
from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.attaching import split_table_name
from ductda.engine.base import Engine, Query
from ductda.errors import InputError
from ductda.geometry.vertices import Vertices
from ductda.io.column_names import KEY
from ductda.io.formats.tables import find_table
from ductda.io.opening import open_source
from ductda.io.options import InputOptions, split_list
from ductda.io.roles import as_key
from ductda.io.source import ROW, Column, Pick, Source


def as_sql_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def typed_ids(given: Any) -> list[str]:
    """The ids as text, from `a,b,c`, a list, a table with a column `id`, one id, or None."""
    if isinstance(given, pa.Table) and "id" in given.column_names:
        given = given["id"]
    if isinstance(given, str):
        given = filter(None, split_list(given))
    elif not np.iterable(given):
        given = [] if given is None else [given]
    return [as_sql_text(item) for item in given]


def listed_or_read_ids(engine: Engine, given: Any, id_column: str | int | None) -> list[str]:
    """As `typed_ids`, or from a file or table. `id_column` is what the input calls its ids."""
    if not _is_table(engine, given):
        return typed_ids(given)
    return typed_ids(_read_ids(engine, given, id_column)["id"].to_pylist())


def ids_by_group(
    engine: Engine, given: Any, id_column: str | int | None, group_column: str
) -> dict[str, list[str]] | None:
    """The ids of each group, all as text, if `given` is a file or table with the group column."""
    if not _is_table(engine, given):
        return None
    rows, groups = _read_ids(engine, given, id_column, group_column), defaultdict(list)
    for row in rows.to_pylist() if "grp" in rows.column_names else ():
        groups[as_sql_text(row["grp"])].append(as_sql_text(row["id"]))
    return groups or None


def _read_ids(
    engine: Engine, given: Any, id_column: str | int | None, group_column: str = ""
) -> pa.Table:
    with open_source(engine, given, InputOptions()) as source:
        column = as_key(source, _id_column(source, id_column))
        picks = {"id": Pick(column, "key")}
        for other in source.columns:
            if other.name.lower() == group_column.lower():
                picks["grp"] = Pick(other, "exact")
        rows = source.engine.fetch(source.select(picks)).sort_by(ROW)
        if rows["id"].null_count:
            raise InputError(f"{source.name}, column {column.name!r}: an id is missing; fill it in")
    return rows


def _is_table(engine: Engine, given: Any) -> bool:
    if not isinstance(given, str):
        return isinstance(given, os.PathLike) or hasattr(given, "columns")
    if os.path.exists(os.path.expanduser(given)) or split_table_name(given):  # noqa: PTH110, PTH111
        return True
    return find_table(engine.local, given) is not None


def _id_column(source: Source, wanted: str | int | None) -> Column:
    """A text file's lone column needs a telling name, since its first id would look like one."""
    columns = source.columns
    by_name = {column.name.lower(): column for column in columns}
    keys = [column for column in columns if re.search(KEY, column.name)]
    if named := by_name.get(str(wanted or "id").lower(), by_name.get("id")):
        return named
    if len(keys) == 1:
        return keys[0]
    if len(columns) == 1 and not (source.named and columns[0].text):
        return columns[0]
    raise InputError(
        f"{source.name} has no column of ids among {source.shown_names}; give it a header that "
        "calls one id"
    )


def check_no_repeats(option: str, ids: list[str]) -> None:
    for repeated, times in Counter(ids).most_common(1):
        if times > 1:
            raise InputError(f"{option} has the id {repeated!r} twice; list each once")


def find_ids(engine: Engine, vertices: Vertices, ids: list[str]) -> Query:
    """Columns: written, vertex (NULL if no vertex has that id) and group_number."""
    wanted = engine.upload("wanted", pa.table({"written": ids}))
    return engine.sql("graph/input/7_sources", wanted=wanted, vertices=vertices)
