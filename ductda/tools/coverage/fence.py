"""The fence: from the ids that the user gives to a checked cycle of vertices."""

import csv
import math
import os
import re
from collections.abc import Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ductda.engine.base import Engine, Table
from ductda.errors import InputError
from ductda.geometry.vertices import Vertices
from ductda.io.opening import is_file
from ductda.io.options import split_list
from ductda.kernels.job import Floats, Ints
from ductda.tools.ids import check_no_repeats, find_ids, typed_ids

# NumPy and pandas write 7 as 7.0 or 7.000e+00.
_WHOLE_NUMBER = re.compile(r"[-+]?\d+\.\d*(e\+\d\d)?")


@dataclass(frozen=True)
class Fence:
    ids: list[str]
    vertices: Ints

    def side(self, place: int) -> str:
        return f"{self.ids[place]!r} and {self.ids[(place + 1) % len(self.ids)]!r}"


def fence_ids(fence: Any) -> list[str]:
    """The ids as text, from a list, a table, text such as `a,b,c`, or a file."""
    if isinstance(fence, str | os.PathLike) and is_file(fence):
        fence = _read(Path(fence).expanduser())
    elif isinstance(fence, str) and "," in fence:
        fence = [item.strip() for item in split_list(fence) if item.strip()]
    elif isinstance(fence, str | os.PathLike):
        raise InputError(f"{fence}: no such file; --fence takes a file, or ids such as a,b,c")
    if hasattr(fence, "columns"):
        table = pa.table(fence)
        fence = table[_id_column(table.column_names, "the fence")]
    if isinstance(fence, Set | Mapping) or not np.iterable(fence):
        raise InputError(f"--fence must be a list of ids in order; got {type(fence).__name__}")
    return typed_ids(fence)


def find_fence(engine: Engine, vertices: Vertices, ids: list[str]) -> Fence:
    if vertices.id_type is not None:  # The ids are integers.
        ids = [_as_integer(word) for cell in ids for word in cell.split()]
    if len(ids) > 1 and ids[0] == ids[-1]:
        ids = ids[:-1]
    check_no_repeats("the fence", ids)
    if len(ids) < 3:
        raise InputError(f"the fence needs at least 3 sensors to enclose a region; got {len(ids)}")
    found = {row["written"]: row["vertex"] for row in engine.rows(find_ids(engine, vertices, ids))}
    for place, written in enumerate(ids, start=1):
        if found[written] is None:
            raise InputError(f"--fence, item {place}: no sensor has the id {written!r}; correct it")
    return Fence(ids, np.array([found[written] for written in ids], np.int32))


def checked_sides(
    engine: Engine, fence: Fence, edges: Table, points: Floats | None, broadcast: float
) -> Table:
    """The sides as place, tail and head, if each is an edge and no two are known to cross."""
    tail, head = fence.vertices, np.roll(fence.vertices, -1)
    columns: dict[str, Any] = {"place": np.arange(len(tail)), "tail": tail, "head": head}
    if points is not None:
        for name, ends in ("tail", tail), ("head", head):
            x, y = ((points[ends] - points[tail[0]]) / broadcast).T.copy()
            columns |= {f"{name}_x": x, f"{name}_y": y}
    sides = engine.upload("sides", pa.table(columns))

    found = engine.row(engine.sql("coverage/2_first_break", sides=sides, edges=edges))
    if found["breaks"]:
        place = found["place"]
        reason = f"do not hear each other within --broadcast {broadcast}, or have a length of 0"
        if points is not None:
            apart = math.dist(points[tail[place]], points[head[place]])
            reason = f"are {apart} apart, more than --broadcast {broadcast}"
        raise InputError(
            f"the fence is broken at {found['breaks']:,} of its {len(tail):,} sides: "
            f"{fence.side(place)} {reason}; list the ids in order around the region, or add a "
            "sensor between them"
        )
    if points is not None:
        for found in engine.rows(engine.sql("coverage/3_first_crossing", sides=sides, edges=edges)):
            raise InputError(
                f"the fence crosses itself: the side between {fence.side(found['place'])} crosses "
                f"that between {fence.side(found['other_place'])}; list the ids in order around "
                "the region"
            )
    return sides


def _read(path: Path) -> Any:
    try:
        if path.suffix.lower() == ".parquet":
            return pq.read_table(path)
        lines = [split_list(line) for line in path.read_text("utf-8-sig").splitlines()]
    except (OSError, UnicodeError, pa.ArrowException, csv.Error) as error:
        raise InputError(f"{path}: {error}; give the fence as UTF-8 text or Parquet") from None
    rows = [[cell.strip() for cell in line] for line in lines if "".join(line).strip()]
    header, *body = rows or [[]]
    # pandas and R save their row labels in an unnamed first column.
    first = 1 if header[:1] == [""] else 0
    if not (first or "id" in map(str.lower, header)):
        return [cell for row in rows for cell in row if cell]
    column = first + _id_column(header[first:], str(path))
    return [row[column] if column < len(row) else "" for row in body]


def _id_column(names: list[str], source: str) -> int:
    lowered = [name.lower() for name in names]
    if len(names) > 1 and "id" not in lowered:
        raise InputError(f"{source} has no column called id; add that name, or give one id a row")
    return lowered.index("id") if len(names) > 1 else 0


def _as_integer(word: str) -> str:
    is_whole = _WHOLE_NUMBER.fullmatch(word) and float(word).is_integer()
    return str(int(float(word))) if is_whole and abs(float(word)) < 2**53 else word
