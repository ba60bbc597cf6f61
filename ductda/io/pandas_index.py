"""The row labels that pandas notes in the metadata of a Parquet or Arrow file."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from ductda.io.source import Source


class SavedIndex(NamedTuple):
    columns: list[str]
    """The names of the columns that hold it."""
    ranges: dict[str, range]
    """A named index with even steps, for which pandas writes no column, by its name."""


def saved_index(metadata: str | bytes | None, size: int) -> SavedIndex:
    """`metadata` is the value of the key `pandas` in a file of `size` rows."""
    levels = json.loads(metadata or "{}").get("index_columns", [])
    ranges = {
        str(level["name"]): range(level["start"], level["stop"], level["step"])
        for level in levels
        if isinstance(level, dict) and level["name"] is not None
    }
    # A part of a frame keeps the metadata of the whole, which then says nothing about its rows.
    fitting = {name: labels for name, labels in ranges.items() if len(labels) == size}
    return SavedIndex([level for level in levels if isinstance(level, str)], fitting)


def with_index(source: Source, names: Collection[str]) -> Source:
    columns = [replace(c, is_index=True) if c.name in names else c for c in source.columns]
    return replace(source, columns=columns)
