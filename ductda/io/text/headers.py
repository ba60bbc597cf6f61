"""Which of a text file's first rows are titles, which is the header, and the names in it."""

import re
from typing import NamedTuple

from ductda.io.edge_roles import end_names
from ductda.io.options import InputOptions, split_list
from ductda.io.text.delimiters import WHITESPACE
from ductda.io.text.patterns import is_number, is_word

_ROLE_NAME = re.compile("(?i)id|name|src|dst|source|target|from|to|item|resource|lock")
_SET = re.compile(r"(?is)true|false|\[.*\]|\{.*\}|set\(\)")


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_quoted: bool = False
    """Whether the first cell is in quotes."""


class Shape(NamedTuple):
    delimiter: str
    width: int
    numeric: list[int]
    """The columns of numbers, from 0."""

    def in_numeric(self, cells: list[str]) -> list[str]:
        return [cells[i] for i in self.numeric if i < len(cells)]

    def has_names(self, cells: list[str]) -> bool:
        """Whether the row has words, and no number, above the columns of numbers."""
        above = self.in_numeric(cells)
        return any(map(is_word, above)) and not any(map(is_number, above))


def find_header(rows: list[Row], shape: Shape, options: InputOptions) -> tuple[Row | None, int]:
    """The header, and the first row of data. No row that holds data is passed over as a title."""
    if options.has_header is not None:
        return (rows[0], 1) if options.has_header else (None, 0)
    # pandas numbers the columns of an array, and 2 is no flag.
    if options.metric == "jaccard" and rows[0].cells == [*map(str, range(max(3, shape.width)))]:
        return rows[0], 1
    if not shape.numeric:
        full = next((i for i, r in enumerate(rows) if filled_width(r.cells) >= shape.width), 0)
        at = next((i for i in (full, 0) if _names_text(rows[i:], options)), None)
        return (None, 0) if at is None else (rows[at], at + 1)
    if _has_numbers_as_names(rows, shape):
        return rows[0], 1

    header = None
    for at, row in enumerate(rows):
        filled = [cell for cell in row.cells if cell]
        is_full = filled_width(row.cells) >= shape.width and len(filled) >= shape.width - 1
        has_word = any(map(is_word, shape.in_numeric(row.cells)))
        if not has_word and (is_full or all(map(is_number, filled))):
            break
        fits = is_full and (shape.delimiter != WHITESPACE or len(filled) == shape.width)
        if fits and shape.has_names(row.cells) and (header is None or _is_title(rows[at - 1], row)):
            header = at
    if header is not None:
        return rows[header], header + 1

    start = next((i for i, row in enumerate(rows) if not _is_remark(row.cells, shape)), 0)
    above = rows[start - 1]
    size = filled_width(above.cells)
    # Too few names for the cells below: R's row names, or else a fault to report.
    if shape.delimiter == WHITESPACE:
        is_header = size == shape.width - 1 and _has_row_names([r.cells for r in rows[start:]])
    else:
        is_header = size > 1 or (shape.width == 2 and len(above.cells) == 1)
    return above if is_header and above.line + 1 == rows[start].line else None, start


def names_in_comment(cells: list[str], data: list[list[str]], shape: Shape) -> list[str] | None:
    """NumPy and SNAP write the names as the last comment."""
    # A lone # may name a column of row labels; but `# my points` names none of x, y and z.
    has_labels = shape.delimiter != WHITESPACE or _has_row_names(data, (0, 1))
    is_name = cells[0].strip("#") or (has_labels and len(cells) <= shape.width)
    names = cells if is_name else cells[1:]
    fits = cells[0].startswith("#") and len(names) == shape.width and shape.has_names(names)
    return column_names(names, data, shape) if fits else None


def column_names(header: list[str], data: list[list[str]], shape: Shape) -> list[str]:
    names = [header[0].lstrip("# "), *header[1 : filled_width(header)]]
    # Between commas, one name too few more likely means decimal commas.
    if len(header) == shape.width - 1 and shape.delimiter != "," and _has_row_names(data):
        return ["", *names]
    return names + [""] * (min(shape.width, len(header)) - len(names))


def role_names(cells: list[str]) -> list[str]:
    """The cells that are usual names for a column of ids."""
    return [*filter(_ROLE_NAME.fullmatch, cells), *end_names(cells)]


def is_asked_for(cells: list[str], options: InputOptions) -> bool:
    """Whether the user chose a column by one of these names. 2 and x2 only give a position."""
    given = options.columns
    names = given if isinstance(given, list | tuple) else split_list(str(given or ""))
    asked = {str(name).strip().lower() for name in (*names, options.id or "")}
    return any(cell.lower() in asked and not re.fullmatch(r"x?\d*", cell) for cell in cells)


def filled_width(cells: list[str]) -> int:
    return next((len(cells) - i for i, cell in enumerate(reversed(cells)) if cell), 0)


def _names_text(rows: list[Row], options: InputOptions) -> bool:
    """With no number to go by, only its names tell a header from a row of text."""
    first, *below = (row.cells for row in rows)
    usual = role_names(first)
    # node1 and node2 are vertices if the list goes on from them.
    goes_on = below and any(name in below[0] for name in usual if name[-1].isdigit())
    # Lists of numbers, and missing ones, are no ids.
    wordy = [any(is_word(cell) and cell[0] not in "[{" for cell in row.cells) for row in rows]
    is_only_text = len(rows) > 1 and wordy[0] and not any(wordy[1:])
    has_sets = [any(map(_SET.fullmatch, row.cells)) for row in rows[:2]]
    is_above_sets = options.metric == "jaccard" and has_sets == [False, True]
    is_named = bool(usual and not goes_on) or is_asked_for(first, options)
    return is_named or is_only_text or is_above_sets


def _has_numbers_as_names(rows: list[Row], shape: Shape) -> bool:
    """As in `id,2019,2020`, and in pandas' `,0,1` and `0,1,label`."""
    first = rows[0].cells
    numbers = [cell for cell in first if is_number(cell)]
    if first[0].lower() in ("id", "name") and len(numbers) == shape.width - 1 > 0:
        return True
    if shape.numeric == [0] and all(map(is_word, first[1:])):  # Row numbers beside text.
        return [row.cells[0] for row in rows[:3]] in (["", "0", "1"], ["", "1", "2"])
    is_marked = first[0].lower() in ("", "id") or any(map(is_word, shape.in_numeric(first)))
    return is_marked and len(numbers) > 1 and numbers == [str(i) for i in range(len(numbers))]


def _is_title(above: Row, row: Row) -> bool:
    """Of two rows of words, the upper is a title if a gap follows it, or if it has merged cells."""
    is_merged = not all(above.cells[1 : filled_width(row.cells)]) and not role_names(above.cells)
    return row.line > above.line + 1 or (is_merged and len(set(row.cells)) == len(row.cells))


def _is_remark(cells: list[str], shape: Shape) -> bool:
    has_number = any(map(is_number, shape.in_numeric(cells)))
    return not has_number and filled_width(cells) != shape.width and is_word(cells[0])


def _has_row_names(data: list[list[str]], starts: tuple[int, ...] = (1,)) -> bool:
    labels = [cells[0] for cells in data]
    counts = ([str(start + i) for i in range(len(labels))] for start in starts)
    return all(map(is_word, labels)) or (len(labels) > 1 and labels in counts)
