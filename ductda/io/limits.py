"""The limits that docs/limits.md states: on lines, ids, rows and what a header declares."""

import importlib.util
import io
from pathlib import Path
from typing import IO, Any

from ductda.engine.base import Engine
from ductda.errors import InputError, LimitError
from ductda.io.source import counted
from ductda.options import format_size

MOST_LINE_BYTES = 32_000_000
MOST_JSON_OBJECT_BYTES = 128_000_000
MOST_ID_LENGTH = 100_000
MOST_COLUMNS = 1_000_000
_MOST_VERTICES = 2**31 - 1
_MOST_ISOLATED = 100_000_000
_BYTES_PER_VERTEX = 64


def _own_csv_parser() -> Any:
    """Python limits a cell to 131,072 characters, which a long vector or a polygon passes.

    The limit belongs to the parser's module, so a copy of it leaves other code's limit alone.
    """
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(MOST_LINE_BYTES)
    return parser


long_csv = _own_csv_parser()
"""Has `reader` and `Error` as the module csv does, and takes cells as long as a line."""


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


def check_declared(engine: Engine, name: str, vertices: int, edges: int) -> None:
    """Refuses a graph or sparse matrix that declares far more vertices than its edges touch."""
    isolated = vertices - 2 * edges
    need, memory = isolated * _BYTES_PER_VERTEX, engine.local.memory
    if isolated > _MOST_ISOLATED or need > memory:
        limit = (
            f"the most is {_MOST_ISOLATED:,} such vertices, so correct the size"
            if isolated > _MOST_ISOLATED
            else f"{format_size(memory)} is at hand, so raise --memory, correct the size"
        )
        raise LimitError(
            f"{name} declares {vertices:,} vertices, of which {isolated:,} or more have no edge "
            f"and would need about {format_size(need)} of memory; {limit} or give a plain edge list"
        )
    if vertices > _MOST_VERTICES:
        raise LimitError(f"{name} declares {vertices:,} vertices; the most is {_MOST_VERTICES:,}")


def check_coordinates(name: str, count: int) -> None:
    if count > MOST_COLUMNS:
        raise LimitError(
            f"{name} declares {count:,} coordinates, which need {format_size(8 * count)} for each "
            f"point; the most is {MOST_COLUMNS:,}"
        )


def check_row_count(name: str, found: int, declared: int, remedy: str) -> None:
    if found != declared:
        raise InputError(
            f"{name} has {counted(found, 'row')} where its header calls for {declared:,}; {remedy}"
        )


def check_holds(path: Path, raw: IO[bytes], declared: str, least_bytes: int) -> None:
    """Refuses a file that is too short for what its header declares. Leaves `raw` at its start."""
    found = raw.seek(0, io.SEEK_END)
    raw.seek(0)
    if found < least_bytes:
        raise InputError(
            f"{path} declares {declared}, which need {format_size(least_bytes)} or more, but holds "
            f"{format_size(found)}; correct the header, or copy the file again"
        )
