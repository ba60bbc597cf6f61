"""Matrices in text. Their rows may differ in length, and be too wide for a table."""

import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TextIO

import numpy as np

from ductda.errors import InputError
from ductda.io.files import Files, format_of, parsing
from ductda.io.limits import long_csv
from ductda.io.matrices.lines import split_lines
from ductda.io.matrices.shapes import (
    Array,
    GivenMatrix,
    ambiguous_order,
    diagonal_of,
    from_rows,
    not_square,
)
from ductda.io.text.patterns import MISSING, to_number

RIPSER_ENDINGS = {"lower_distance_matrix": "lower", "upper_distance_matrix": "upper"}
"""These list a triangle without its diagonal, in lines or in one."""

_BUFFERED_VALUES = 1 << 17
# A triangle of more rows would fill a disk, so such a file is one list, wrapped into lines.
_MOST_ROWS = 200_000
_TRUTH_VALUES = {"true": "1", "false": "0"}


@dataclass
class _Rows:
    """What is kept of the rows, apart from their numbers."""

    titles: list[list[str]] = field(default_factory=list)
    """The rows above the first one that has a number."""
    top: list[str] = field(default_factory=list)
    """That first row."""
    heads: list[str] = field(default_factory=list)
    """The first cell of each row, unless all have only one."""
    lines: "array[int]" = field(default_factory=lambda: array("q"))
    widths: "array[int]" = field(default_factory=lambda: array("q"))


def read_matrix_text(files: Files, path: Path, text: TextIO) -> GivenMatrix:
    options = files.options
    with parsing(path, "CSV", long_csv.Error):
        decimal, cells = split_lines(files, path, text)
        rows, values = _convert(files, path, cells, decimal)
    first = int(_starts_with_header(rows, options.has_header))
    if first and options.has_header is None and _is_damaged_row(rows.top):
        raise InputError(
            f"{path}, line {rows.lines[0]} is ambiguous: it could be a header, or a row with a "
            "wrong or missing entry; correct it, or set --header yes"
        )
    header = rows.top if first else rows.titles[-1] if rows.titles else None
    lines, heads = rows.lines[first:], rows.heads[first:]
    widths = np.array(rows.widths[first:], dtype=np.int64)
    values = values[len(values) - widths.sum() :]
    if not len(widths):
        raise InputError(f"{path} has no numbers below its header; give at least one")
    if len(rows.widths) == _MOST_ROWS:
        widths, heads = widths.sum(keepdims=True), []

    labels = None
    if heads and not heads[-1] and not any(heads[1:]):  # The blanks before an upper triangle.
        values, widths = _without_heads(files, values, widths, [not head for head in heads])
    elif heads and _has_row_labels(heads, values, widths, header, diagonal_of(options)):
        values, widths = _without_heads(files, values, widths, [True] * len(heads))
        labels = heads
        if not widths[-1]:  # The last row of an upper triangle has only its label.
            widths = widths[:-1]
        if not widths[:1].all():
            widths, lines = widths[1:], lines[1:]
    ending = RIPSER_ENDINGS.get(format_of(path))
    is_list = len(widths) == 1 or (widths == 1).all()
    matrix = from_rows(
        str(path),
        values,
        widths,
        replace(options, layout=options.layout or (ending if is_list else None)),
        lambda row: f"{path}, line {lines[row]}",
        may_have_diagonal=not (ending and is_list),
    )
    missing = matrix.size - len(widths)
    if labels and len(labels) == matrix.size - 1 and rows.titles and len(rows.titles[-1]) == 1:
        labels = rows.titles[-1] + labels  # The first row of a lower triangle has only its label.
    elif labels and header and len(labels) == matrix.size - 1:
        labels = [*labels, header[-1]] if matrix.layout == "upper" else [header[1], *labels]
    if header and not header[0]:
        header = header[1:]
    if header is not None and len(header) >= matrix.size:
        labels = labels_of(str(path), labels, header[-matrix.size :], len(header) == matrix.size)
    padding = [0] * missing if matrix.layout == "lower" else []
    has_rows = not is_list and missing in (0, 1)
    return replace(matrix, labels=labels, lines=[*padding, *lines] if has_rows else None)


def labels_of(
    name: str, of_rows: list[str] | None, of_columns: list[str], columns_fit: bool = True
) -> list[str] | None:
    """The rows' labels count, since R rewrites those of the columns."""
    if of_rows is None:
        return of_columns if columns_fit else None
    if of_rows != of_columns and sorted(of_rows) == sorted(of_columns):
        raise InputError(f"{name} has its rows and its columns in different orders; sort both")
    return of_rows


def _convert(
    files: Files, path: Path, cells: Iterator[tuple[int, list[str]]], decimal: str
) -> tuple[_Rows, Array]:
    """All cells go to one file of doubles, so that memory does not grow with the entries."""
    rows, options = _Rows(), files.options
    # Beside decimal commas, a point may mark thousands, so it is no number.
    marks = str.maketrans(",.", ".?") if decimal == "," else None
    knows_order = options.layout is not None or format_of(path) in RIPSER_ENDINGS
    waiting: list[str] = []
    words = 0
    with _unnamed_file(files) as doubles:
        for line, given in cells:
            if options.kind == "adjacency" and given[-1].strip().lower() in _TRUTH_VALUES:
                given = [_TRUTH_VALUES.get(cell.strip().lower(), cell) for cell in given]
            row = [cell.translate(marks) for cell in given] if marks else given
            if not rows.top:
                if all(to_number(cell) is None for cell in row) and options.has_header is None:
                    rows.titles.append([cell.strip() for cell in given])
                    if (words := words + len(row)) > _MOST_ROWS:
                        break
                    continue
                rows.top = [cell.strip() for cell in given]
            if rows.lines and (line == rows.lines[-1] or len(rows.lines) == _MOST_ROWS):
                rows.widths[-1] += len(row)
                if rows.widths[-1] > _MOST_ROWS and not knows_order:
                    raise ambiguous_order(str(path))
            else:
                rows.heads.append(given[0].strip())
                rows.lines.append(line)
                rows.widths.append(len(row))
                if len(rows.lines) == _MOST_ROWS and len(row) > 1 and not knows_order:
                    raise not_square(str(path), f"{_MOST_ROWS:,} rows or more", options)
            waiting += row
            if len(waiting) >= _BUFFERED_VALUES:
                doubles.write(_numbers(waiting).data)
                waiting.clear()
        doubles.write(_numbers(waiting).data)
        if max(rows.widths, default=1) == 1:
            rows.heads.clear()
        return rows, _mapped(files, doubles)


def _unnamed_file(files: Files) -> IO[bytes]:
    """The system deletes it when its mapping ends. Windows lets no one delete it before then."""
    return TemporaryFile(dir=files.engine.local.database.scratch.path)


def _mapped(files: Files, doubles: IO[bytes]) -> Array:
    if not doubles.tell():
        raise InputError(f"{files.name} has no numbers; check --delimiter and --decimal")
    doubles.flush()
    return np.asarray(np.memmap(doubles, np.float64, mode="r"))


def _numbers(cells: list[str]) -> Array:
    """NaN for whatever is no number."""
    remaining = iter(cells)
    numbers = array("d")
    while len(numbers) < len(cells):
        try:
            numbers.extend(map(float, remaining))
        except ValueError:
            numbers.append(math.nan)
    return np.frombuffer(numbers)


def _starts_with_header(rows: _Rows, told: bool | None) -> bool:
    """Whether a first row with numbers in it labels the columns."""
    if told is not None:
        return told
    below = len(rows.widths) - 1
    if not rows.top[0]:
        return below > 0 and bool(rows.heads[1])
    is_labelled = to_number(rows.top[0]) is None
    if is_labelled and rows.titles and len(rows.titles[-1]) == len(rows.top):
        return False  # The header was above it.
    if below < 2 or len(set(rows.widths[1:])) > 1 or rows.widths[1] not in (below, below + 1):
        return False
    is_square = len(rows.top) == rows.widths[1] == below + 1
    return is_labelled if is_square else len(rows.top) == below


def _is_damaged_row(cells: list[str]) -> bool:
    """A square that lacks its first entry has the shape of a smaller one with labels."""
    numbers = [to_number(cell) for cell in cells[1:]]
    if None in numbers:
        return False
    is_marked = bool(cells[0] and re.fullmatch(MISSING, cells[0]))
    return is_marked or any(number and not number.is_integer() for number in numbers)


def _has_row_labels(
    heads: list[str], values: Array, widths: Array, header: list[str] | None, diagonal: int
) -> bool:
    words = sum(to_number(head) is None for head in heads)
    has_corner = header is not None and len(header) > 1 and not header[0]
    is_too_wide = len(widths) > 1 and bool((widths == len(widths) + 1).all())
    has_numbers_as_labels = is_too_wide and math.isclose(values[1], diagonal)
    return 2 * words > len(heads) or has_corner or has_numbers_as_labels


def _without_heads(
    files: Files, values: Array, widths: Array, dropped: list[bool]
) -> tuple[Array, Array]:
    kept = widths - dropped
    with _unnamed_file(files) as doubles:
        for end, width in zip(np.cumsum(widths), kept, strict=True):
            doubles.write(values[end - width : end].data)
        return _mapped(files, doubles), kept
