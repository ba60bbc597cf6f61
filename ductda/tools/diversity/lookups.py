"""Adds the columns of other tables to the rows of a core-set."""

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.centres import find_rows
from ductda.io.formats.arrays import arrow_values


def joined(
    engine: Engine,
    rows: Relation,
    others: Relation,
    added: list[str],
    key: str = "vertex",
    other_key: str = "vertex",
    in_group: bool = False,
) -> Query:
    """`rows` with columns of `others`. `in_group` if the column grp must match too."""
    values = {"columns": added, "key": key, "other_key": other_key, "in_group": in_group}
    return engine.sql("diversity/6_with_columns", rows=rows, others=others, **values)


def extended(
    engine: Engine,
    rows: pa.Table,
    others: Relation,
    added: list[str],
    key: str = "vertex",
    other_key: str = "vertex",
    in_group: bool = False,
) -> pa.Table:
    """As `joined`, for rows in memory, which keep their order."""
    places, keys = np.arange(len(rows)), rows.select([key, "grp"] if in_group else [key])
    wanted = engine.upload("keys", keys.append_column("place", arrow_values(places)))
    found = engine.fetch(joined(engine, wanted, others, added, key, other_key, in_group))
    check_found_once(len(found), len(rows))
    found = find_rows(found, "place", places)
    for column in added:
        rows = rows.append_column(column, found[column])
    return rows


def check_found_once(found: int, wanted: int) -> None:
    if found != wanted:
        raise InputError(
            "the rows could not be found again by their ids, as the input has changed or a random "
            "--where leaves out repeated ids; save the rows to a table first"
        )


def shifted(rows: pa.Table, step: int) -> pa.Table:
    """With `step` added to each vertex number."""
    vertices = arrow_values(numpy_values(rows["vertex"]) + step)
    return rows.set_column(rows.column_names.index("vertex"), "vertex", vertices)
