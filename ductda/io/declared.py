"""Limits on the sizes that a header declares, which cost memory with no data behind them."""

import io
from pathlib import Path
from typing import IO

from ductda.engine.base import Engine
from ductda.errors import InputError, LimitError
from ductda.options import format_size

_MOST_VERTICES = 2**31 - 1
_MOST_COORDINATES = 1_000_000
_MOST_ISOLATED = 100_000_000
_BYTES_PER_VERTEX = 64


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
    if count > _MOST_COORDINATES:
        raise LimitError(
            f"{name} declares {count:,} coordinates, which need {format_size(8 * count)} for each "
            f"point; the most is {_MOST_COORDINATES:,}"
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
