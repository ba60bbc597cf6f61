"""The limits on the size of an input's lines, ids and rows, which docs/limits.md states."""

import csv
import io
from pathlib import Path
from typing import Any

from ductda.errors import LimitError
from ductda.options import format_size

MOST_LINE_BYTES = 32_000_000
MOST_JSON_OBJECT_BYTES = 128_000_000
MOST_ID_LENGTH = 100_000
MOST_COLUMNS = 1_000_000

# Python's own limit on a cell is 131,072 characters, which a long vector or a polygon passes.
csv.field_size_limit(max(csv.field_size_limit(), MOST_LINE_BYTES))


def check_columns(name: str, count: int) -> None:
    if count > MOST_COLUMNS:
        raise LimitError(
            f"{name} has {count:,} values in a row; the most is {MOST_COLUMNS:,}. "
            "If its columns are the points, transpose it"
        )


def too_long(place: object, what: str, most: int = MOST_LINE_BYTES) -> LimitError:
    return LimitError(
        f"{place} has {what} of more than {format_size(most)}, which is the limit; "
        "save the table with one short line for each row, or as Parquet"
    )


def with_bounded_lines(raw: Any, path: Path, *, is_json: bool) -> io.BufferedReader:
    """The same bytes, refused as soon as a line is too long. In JSON, objects count as lines."""
    return io.BufferedReader(_BoundedLines(raw, path, is_json), 1 << 16)


class _BoundedLines(io.RawIOBase):
    def __init__(self, raw: Any, path: Path, is_json: bool) -> None:
        self._raw, self._path = raw, path
        self._ends, self._unit = (b"}", "an object") if is_json else (b"\n\r", "a line")
        self._most = MOST_JSON_OBJECT_BYTES if is_json else MOST_LINE_BYTES
        self._unfinished = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._raw.read(min(len(buffer), 1 << 16))
        last_end = max(map(data.rfind, self._ends))
        self._unfinished = len(data) + (self._unfinished if last_end < 0 else -last_end - 1)
        if self._unfinished > self._most:
            raise too_long(self._path, self._unit, self._most)
        buffer[: len(data)] = data
        return len(data)
