"""How a text table is laid out, judged on its first lines. docs/text-files.md has the rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import mode

from ductda.errors import InputError
from ductda.io.edge_roles import end_names
from ductda.io.limits import long_csv
from ductda.io.options import InputOptions
from ductda.io.text import doubts, headers
from ductda.io.text.comments import ANY_MARK, BARE_ID, MARKED_ID, MARKED_WORD, TEXT_MARK, Comments
from ductda.io.text.delimiters import WHITESPACE, find_decimal_mark, find_delimiter, split_row
from ductda.io.text.doubts import Doubt, Rows
from ductda.io.text.headers import Row, Shape
from ductda.io.text.patterns import QUOTED, is_number, is_numeric, is_word


@dataclass(frozen=True)
class TextLayout:
    delimiter: str
    names: tuple[str, ...]
    """One for each column; empty for a column that has none."""
    decimal: str = "."
    comments: Comments = field(default_factory=Comments)
    trim: bool = True
    """False if the file quotes spaces around its text, and so means them."""
    ignores_extra_cells: bool = False
    doubts: Sequence[Doubt] = ()
    """What speaks against this reading of the first row."""


def find_layout(lines: list[str], options: InputOptions, name: str) -> tuple[TextLayout, int]:
    """The layout, and how many of the lines come before the data. It reads nothing else."""
    delimiter = find_delimiter(lines, options)
    rows = [row for row in _split(lines, delimiter) if any(row.cells)]
    is_text = not any(is_number(row.cells[0]) for row in rows)
    comments = Comments(TEXT_MARK if is_text else ANY_MARK)
    plain = [r for r in rows if not comments.starts(r.cells[0]) or (is_text and r.is_quoted)]
    if not plain:
        raise InputError(f"{name} has no rows; give a file with at least one")
    shape = _shape([row.cells for row in plain], delimiter)
    header, start = headers.find_header(plain, shape, options)
    body = [row.cells for row in plain[start:]]
    names = headers.column_names(header.cells, body, shape) if header else [""] * shape.width
    comments = _allowing_ids(comments, names, body, shape, options)

    def is_data(row: Row) -> bool:
        return not comments.includes(row.cells, len(names), row.is_quoted)

    top = header.line + 1 if header else plain[start].line
    above = [row for row in rows if row.line < top]
    if start == 0:  # The first ids may have looked like comments.
        top = min([top, *(row.line for row in takewhile(is_data, reversed(above)))])
    data = [row for row in rows if row.line >= top and is_data(row)]
    before = data[0].line if data else len(lines)
    line = options.skip + 1
    found: list[Doubt] = []
    if options.has_header is None:
        full = [row.cells[: len(names)] for row in data if len(row.cells) >= len(names)]
        if not header and (remarks := [row for row in above if row.line < top]):
            names = headers.names_in_comment(remarks[-1].cells, body, shape) or names
        if full:
            found += _doubts(names, header is not None, full, shape, options, line + before)

    cells = [(line + r.line, c) for r in data for c in shape.in_numeric(r.cells)]
    decimal = find_decimal_mark(cells, options, name)
    quoted = [text[1:-1] for text in re.findall(QUOTED, "".join(lines[before:]))]
    trim = all(text == text.strip(" \t") for text in quoted)
    return TextLayout(delimiter, tuple(names), decimal, comments, trim, doubts=found), before


def _split(lines: list[str], delimiter: str) -> list[Row]:
    if delimiter == WHITESPACE:
        split = [(number, split_row(line, delimiter)) for number, line in enumerate(lines)]
    else:
        reader = long_csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        split, start = [], 0
        for cells in reader:
            split.append((start, [cell.strip() for cell in cells]))
            start = reader.line_num
    return [Row(number, cells, lines[number].startswith('"')) for number, cells in split]


def _shape(rows: Rows, delimiter: str) -> Shape:
    """Titles are outvoted: the rows with numbers, of the most common width, decide."""
    rows = [cells for cells in rows if any(map(is_number, cells))] or rows
    width = mode(map(len, rows))
    rows = [cells for cells in rows if len(cells) == width]
    numeric = [i for i, column in enumerate(zip(*rows, strict=True)) if is_numeric(column)]
    return Shape(delimiter, max(map(headers.filled_width, rows)), numeric)


def _doubts(
    names: list[str], has_header: bool, rows: Rows, shape: Shape, options: InputOptions, line: int
) -> Iterator[Doubt]:
    if has_header:
        has_numbers = any(not any(is_word(row[i]) for row in rows) for i in shape.numeric)
        if not has_numbers and not headers.is_asked_for(names, options):
            yield from doubts.about_header(names, rows, bool(end_names(names)))
        return
    # People type pairs such as `0 1`; pandas seldom writes them.
    is_typed = shape.delimiter == WHITESPACE and shape.width == 2
    yield from doubts.about_count(rows, is_typed, line)
    if len(rows) > 1 and not any(names):
        yield from doubts.about_numbers(rows, shape.numeric, is_typed)
    if not shape.numeric:
        yield from doubts.about_words(rows, shape.delimiter.isspace())


def _allowing_ids(
    comments: Comments, names: list[str], body: Rows, shape: Shape, options: InputOptions
) -> Comments:
    """Where the first column holds ids, some may start like a comment."""
    is_id = str(options.id).lower() in ("1", names[0].lower()) or names[0] in headers.role_names(
        names
    )
    has_words = any(is_word(cells[0]) for cells in body)
    if comments.mark == ANY_MARK and not (is_id or has_words):
        return comments
    is_text = 0 not in shape.numeric or (is_id and has_words)
    ids = MARKED_ID if is_text else MARKED_WORD
    others = [column for column in shape.numeric if 0 < column < len(names)]
    # Between spaces, only numbers tell the cells after a lone # from the words of a comment.
    is_clear = shape.delimiter != WHITESPACE or (is_text and len(others) == len(names) - 1)
    return Comments(
        comments.mark, f"{ids}|{BARE_ID}" if is_clear and names[1:] else ids, others[:3]
    )
