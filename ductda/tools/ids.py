"""Ids that the user types, such as the sources of a walk, and the vertices that have them."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query
from ductda.errors import InputError
from ductda.geometry.vertices import Vertices
from ductda.io.options import split_list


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


def check_no_repeats(option: str, ids: list[str]) -> None:
    for repeated, times in Counter(ids).most_common(1):
        if times > 1:
            raise InputError(f"{option} has the id {repeated!r} twice; list each once")


def find_ids(engine: Engine, vertices: Vertices, ids: list[str]) -> Query:
    """Columns: written, vertex (NULL if no vertex has that id) and group_number."""
    wanted = engine.upload("wanted", pa.table({"written": ids}))
    return engine.sql("graph/input/7_sources", wanted=wanted, vertices=vertices)
