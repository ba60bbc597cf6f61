"""The row labels that pandas notes in the metadata of a Parquet or Arrow file."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ductda.io.formats.arrays import arrow_values
from ductda.io.source import Source


class SavedIndex(NamedTuple):
    columns: list[str]
    """The columns that hold its named levels."""
    ranges: dict[str, range]
    """A named index with even steps, for which pandas writes no column, by its name."""


def saved_index(metadata: str | bytes | None, size: int) -> SavedIndex:
    """`metadata` is the value of the key `pandas` in a file of `size` rows."""
    note = json.loads(metadata or "{}")
    levels = note.get("index_columns", [])
    ranges = {
        str(level["name"]): range(level["start"], level["stop"], level["step"])
        for level in levels
        if isinstance(level, dict) and level["name"] is not None
    }
    # A part of a frame keeps the metadata of the whole, which then says nothing about its rows.
    fitting = {name: labels for name, labels in ranges.items() if len(labels) == size}
    given = {column.get("field_name"): column["name"] for column in note.get("columns", [])}
    # A level is saved as __index_level_0__ also if its name is a number, or a column's too.
    named = {level: given.get(level, level) for level in levels if isinstance(level, str)}
    columns = [
        name if name in given else level for level, name in named.items() if name is not None
    ]
    return SavedIndex(columns, fitting)


def with_range_as_column(table: pa.Table) -> pa.Table:
    """The table as pandas would have made it with `preserve_index`, if its index has a name."""
    saved = saved_index((table.schema.metadata or {}).get(b"pandas"), len(table))
    for name, labels in saved.ranges.items():
        if name not in table.column_names:
            values = arrow_values(np.arange(labels.start, labels.stop, labels.step))
            note = {"pandas": json.dumps({"index_columns": [name]})}
            table = table.append_column(name, values).replace_schema_metadata(note)
    return table


def with_index(source: Source, names: Collection[str]) -> Source:
    columns = [
        replace(column, is_index=True, is_named_index=True) if column.name in names else column
        for column in source.columns
    ]
    return replace(source, columns=columns)
