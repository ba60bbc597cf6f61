"""Why a text file's first row could as well be data as a header or a count."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ductda.io.text.patterns import to_number

Rows = list[list[str]]
Numbers = list[list[float]]
Meaning = Literal["anything", "points", "edges"]
_ASK = "set --header yes or --header no"
_NUMBERED = f"it could be a header that numbers the columns, or a row of data; {_ASK}"


class Doubt(NamedTuple):
    rows_are: Meaning
    """The doubt holds if the rows are read as this, and the rest of the file bears it out."""
    reason: str
    if_rows_below: int | None = None
    if_ids_recur: bool | None = None


def about_count(rows: Rows, spaced: bool, line: int) -> Iterator[Doubt]:
    """`100 2` or `100` above 100 points, and `n m` above m edges between n vertices."""
    top, *below = rows
    if re.fullmatch(r"[0-9]{1,18}( [0-9]{1,18})?", shown := " ".join(top)):
        n, m = int(top[0]), int(top[-1])
        reason = f"{shown!r} could count the {{}} below it; set --skip {line} if it does, or else "
        reason += "--header no"
        highest = max((x for row in _numbers(below) for x in row), default=0)
        fewest = 2 if spaced or _have_decimals(below) else 3 if highest < len(below) else 4
        if n >= fewest and top[1:] in ([], ["2"]):
            yield Doubt("points", reason.format("points"), if_rows_below=n)
        elif n == 2 and m >= (fewest if _have_decimals(below) else 10):
            yield Doubt("points", reason.format("points"), if_rows_below=m)
        if m >= fewest and highest <= n:
            yield Doubt("edges", reason.format("vertices and edges"), if_rows_below=m)


def about_numbers(rows: Rows, numeric: list[int], spaced: bool) -> Iterator[Doubt]:
    """Numbers may name the columns: `0,1,2` as pandas writes them, or years or wavelengths."""
    top, *rest = cells = [[row[i] for i in numeric] for row in rows]
    first, *below = points = _numbers(cells)
    is_numbered = _counts_from_zero(rows[0])
    has_words = len(top) < len(rows[0]) or any(map(math.isnan, below[0]))
    if (is_numbered and has_words) or (
        top and _counts_from_zero(top) and _have_decimals(rest) and not _is_regular(points)
    ):
        yield Doubt("anything", _NUMBERED)
    elif is_numbered and not spaced:
        if not (_is_regular(points) or (len(top) == 1 and _rises([x for (x,) in points]))):
            yield Doubt("points", _NUMBERED)
        if first[:2] == below[0][:2] or not any(end < 3 for row in below[:3] for end in row[:2]):
            yield Doubt("edges", _NUMBERED)
    elif len(top) > 1 and _rises(first) and _stands_apart(top, first, below):
        yield Doubt("points", f"its numbers could name the columns, as years do; {_ASK}")


def about_words(rows: Rows, spaced: bool) -> Iterator[Doubt]:
    """With no column of numbers, a header of unusual names looks like one more edge."""
    top, second = rows[0], rows[:2][-1]
    shown = " and ".join(map(repr, top[:2]))
    if len(rows) == 1:
        yield Doubt("points", "it could be a header, but the file has no rows below it")
    elif max(map(len, top)) == 1 and top[-1] != second[0] and not _are_letters(rows, but=top):
        yield Doubt("edges", f"{shown} are unlike the other ids; {_ASK}")
    if all(top[:2]) and not any(_are_codes(a, b, spaced) for a, b in zip(top, second, strict=True)):
        reason = f"{shown} are in no other row, and so could be a header; {_ASK}"
        yield Doubt("edges", reason, if_ids_recur=False)


def about_header(names: list[str], rows: Rows, names_ends: bool) -> Iterator[Doubt]:
    """Above words, a header may be an edge. `from,to` is none, but `u,v` above letters may be."""
    pairs = zip(names, rows[0], strict=True)
    is_series = any(_spelling(name) == _spelling(cell) != cell for name, cell in pairs)
    if not names_ends or is_series or (_are_letters([names]) and _are_letters(rows)):
        reason = f"it looks like a header, but one of its names is also an id below; {_ASK}"
        yield Doubt("edges", reason, if_ids_recur=True)


def _numbers(rows: Rows) -> Numbers:
    return [[math.nan if x is None else x for x in map(to_number, row)] for row in rows]


def _have_decimals(rows: Rows) -> bool:
    return all(re.search("[.,eE]", "".join(cells)) for cells in rows)


def _counts_from_zero(cells: list[str]) -> bool:
    return all(cell == str(i) for i, cell in enumerate(cells))


def _rises(numbers: list[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers))


def _is_regular(points: Numbers) -> bool:
    """Whether the rows go on from the first in equal steps, or only rearrange its numbers."""
    first, *below = points
    steps = [math.dist(*pair) for pair in pairwise(points[:4])]
    is_even = len(steps) > 1 and max(steps) - min(steps) < 1e-3 * steps[0]
    return first not in below and (is_even or {abs(x) for row in below for x in row} <= {*first})


def _stands_apart(top: list[str], first: list[float], below: Numbers) -> bool:
    """Whether no other row is whole; or, from 100 up, none is of its size, or a series like it."""

    def is_series(row: list[float]) -> bool:
        steps = {round(b - a, 6) for a, b in pairwise(row)}
        is_close = row[0] < row[-1] < 1.02 * row[0] and not row[0] % 1
        return is_close or (len(steps) == 1 and len(row) > 2)

    if "".join(top).isdecimal() and len(below) > 2 and all(y % 1 for row in below for y in row):
        return True
    is_far = not any(x / 10 < y < 10 * x for row in below for x, y in zip(first, row, strict=True))
    return first[0] >= 100 and (is_far or (is_series(first) and not any(map(is_series, below))))


def _spelling(cell: str) -> str:
    return re.sub(r"\d+", "#", cell)


def _are_letters(rows: Rows, but: Sequence[str] = ()) -> bool:
    ids = {cell for row in rows for cell in row[:2]} - set(but)
    return 2 * sum(len(id_) == 1 for id_ in ids) >= len(ids)


def _are_codes(one: str, other: str, spaced: bool) -> bool:
    """As P017 and P342 are; between spaces, where headers are rare, also a and c, or n1 and n30."""
    is_alike = _spelling(one) == _spelling(other)
    if min(sum(map(str.isdigit, cell)) for cell in (one, other)) > 1:
        return is_alike or len(one) == len(other)
    are_letters = len(one) == len(other) == 1 and one.islower() == other.islower()
    return spaced and (are_letters or (is_alike and len(_spelling(one)) <= 2))
