"""From the user's data to a checked table of bars."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.errors import InputError
from ductda.io.opening import open_source
from ductda.io.options import InputOptions
from ductda.io.points import no_rows
from ductda.io.source import ROW, Column, Pick, Source, listed

HIGHEST_DIMENSION = 1000
_ROLES = ("dim", "birth", "death")
DESCRIBES_A_BAR = re.compile(r"(?i)cut_off|cycle|length|lifetime|persistence|(birth|death)_.*")
_EXPECTED = {
    "grp": ("the name of a group", "correct it, or choose another --by"),
    "dim": (f"a dimension from 0 to {HIGHEST_DIMENSION}", "correct it"),
    "birth": ("a number", "correct it, or leave the row out with --where"),
    "death": ("a number", "write inf for a bar that never dies"),
}


@dataclass(frozen=True)
class GivenBars:
    table: Table
    """Columns: birth, death; dim if `has_dim`; grp if grouped. NaN marks a row with no bar."""
    source: str
    group_column: str | None
    has_dim: bool
    homology: int
    """The highest dimension with a bar or, in lists of arrays, with an array."""
    counts: dict[int, int]
    """The number of bars in each dimension."""
    alive: dict[int, int]
    """Likewise, of the bars that never die."""
    falls: bool | None
    """Whether the deaths are below the births; None with no bars."""


def read_bars(engine: Engine, data: Any, options: InputOptions, by: str | int | None) -> GivenBars:
    data, homology = _listed_diagrams(data) or (data, 0)
    with open_source(engine, data, options) as source:
        columns = _bar_columns(source, options)
        picks = {role: Pick(column, "number") for role, column in columns.items()}
        if group := _group_column(source, list(columns.values()), by):
            picks["grp"] = Pick(group, "exact")
        cells = {f"{end}_cell": Pick(columns[end], "value") for end in ("birth", "death")}
        shape = {"has_dim": "dim" in picks, "grouped": group is not None}
        for fault in source.ask(
            "diagrams/1_first_fault",
            picks | cells,
            options.where,
            highest=HIGHEST_DIMENSION,
            **shape,
        ):
            raise source.bad_cell(
                fault[ROW], picks[fault["name"]].column, *_EXPECTED[fault["name"]]
            )
        table = source.store("given_bars", source.select(picks, options.where))
        if group and not table.rows:
            raise no_rows(source, options.where)
        census = source.engine.sql("diagrams/1_census", rows=table, infinity=math.inf, **shape)
        found = source.rows(census)
        rising, falling = (
            min((row[key] for row in found if row[key] is not None), default=None)
            for key in ("first_rising", "first_falling")
        )
        if rising is not None and falling is not None:
            raise InputError(
                f"{source.place(falling)}: the death is below the birth, but above it at "
                f"{source.place(rising)}; write inf for a bar that never dies"
            )
        return GivenBars(
            table if source.engine is engine else engine.adopt(table),
            source.name,
            group.name if group else None,
            shape["has_dim"],
            max([homology, *(row["dim"] for row in found)]),
            {row["dim"]: row["bars"] for row in found},
            {row["dim"]: row["infinite"] for row in found},
            None if rising is None and falling is None else rising is None,
        )


def _bar_columns(source: Source, options: InputOptions) -> dict[str, Column]:
    """With no dim, all bars are of dimension 0."""
    if options.columns is not None:
        found = source.find_all(options.columns, "columns")
    elif not source.named:
        found = source.columns
    else:
        names = {column.name.strip().lower(): column for column in source.columns}
        dim = [names[name] for name in ("dim", "dimension") if name in names][:1]
        has_ends = {"birth", "death"} <= names.keys()
        found = [*dim, names["birth"], names["death"]] if has_ends else []
    if len(found) not in (2, 3):
        raise InputError(
            f"{source.name} is not a barcode: it has the columns {source.shown_names}. Give the "
            "result of `ductda barcode`, or name the dimension, birth and death with --columns"
        )
    return dict(zip(_ROLES[-len(found) :], found, strict=True))


def _group_column(source: Source, used: list[Column], by: str | int | None) -> Column | None:
    """The column before those of the bars or, with none there, the one label after them."""
    if by is not None:
        return None if by == "none" else source.find(by, "by")
    used = [column.outermost for column in used]
    others = [
        column
        for column in source.columns
        if column not in used
        and (column.is_named_index or not column.is_index)
        and not DESCRIBES_A_BAR.fullmatch(column.name)
    ]
    first = min(map(source.columns.index, used))
    found = [column for column in others if source.columns.index(column) < first] or [
        column for column in others if column.kind not in ("number", "list")
    ]
    if len(found) > 1:
        raise InputError(
            f"{source.name} may be grouped by {listed(column.name for column in found)}; "
            "name the column of the groups with --by, or give --by none"
        )
    return found[0] if found else None


def _listed_diagrams(data: Any) -> tuple[pa.Table, int] | None:
    """Persim's list of an array for each dimension, or a list or dict of those, as a table."""
    if isinstance(data, np.ndarray) and data.shape == (0, 2):
        data = [data]
    elif _is_gudhi_persistence(data):
        dims, ends = zip(*data, strict=True)
        birth, death = np.array(ends, float).T
        return pa.table({"dim": dims, "birth": birth, "death": death}), 0
    if _is_diagrams(data):
        groups = {0: data}
    elif isinstance(data, Mapping | list | tuple) and len(data):
        groups = dict(data if isinstance(data, Mapping) else enumerate(data))
        if not all(map(_is_diagrams, groups.values())):
            return None
    else:
        return None
    parts = [
        (number, dim, np.asarray(bars, float).reshape(-1, 2))
        for number, diagrams in enumerate(groups.values())
        for dim, bars in enumerate(diagrams)
    ]
    # A bar of length 0 counts for nothing, but keeps a group with no bars in the table.
    parts += [(number, 0, np.zeros((1, 2))) for number in range(len(groups))]
    numbers, dims, arrays = zip(*parts, strict=True)
    sizes, (birth, death) = list(map(len, arrays)), np.concatenate(arrays).T
    columns = {"dim": np.repeat(dims, sizes), "birth": birth, "death": death}
    if not _is_diagrams(data):
        columns = {"cloud": pa.array(list(groups)).take(np.repeat(numbers, sizes))} | columns
    return pa.table(columns), max(dims)


def _is_gudhi_persistence(data: Any) -> bool:
    def is_bar(item: Any) -> bool:
        match item:
            case (int(), (float() | int(), float() | int())):
                return True
        return False

    return isinstance(data, list) and len(data) > 0 and all(map(is_bar, data))


def _is_diagrams(data: Any) -> bool:
    def is_diagram(bars: Any) -> bool:
        try:
            shape = np.asarray(bars, float).shape
        except (TypeError, ValueError):
            return False
        return shape == (0,) or shape[1:] == (2,)

    return isinstance(data, list | tuple) and len(data) > 0 and all(map(is_diagram, data))
