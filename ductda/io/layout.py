"""Which of a text file's first lines are titles, the header and data."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from ductda.errors import InputError
from ductda.io.files import Files, as_pattern, format_of
from ductda.io.options import InputOptions

WHITESPACE = " "
# These patterns mean the same to Python and to DuckDB.
SPREADSHEET_ERROR = "#[A-Z/0]+[!?]|#N/A"
MISSING = rf"(?i)|n/?a|nan|null|none|nil|\\N|[-?.]|{SPREADSHEET_ERROR}"
"""The ways to write that a number is missing."""
NUMBER = (
    "[-+(\u2212$€£]* ?[.,]?[0-9\uff10-\uff19][0-9\uff10-\uff19.,' \u00a0\u202f\uff0e]*"
    "(?:[eE][-+]?[0-9]+|[dD][-+][0-9]+)?[-)%$€£]?|[-+]?(?i:inf|infinity)"
)
"""What a person would call a number, though it may not parse: `1,234.5`, `(3)`, `$5`."""
DOTTED = r"[0-9]+\.[0-9]{1,2}\.[0-9]+(?:\.[0-9]+)?|(?:[0-9]{1,3}\.){3}[0-9]{1,2}"
"""Dates, versions and addresses, which are no numbers."""
WORDS_PER_NUMBER = 4
"""A column with more words than this to each number is text; with fewer, the words are faults."""
SPACED_CELL = r'"(?:[^"]|"")*"|[^ \t]+'
COMMENT = "#|%|//|```"

_NUMBER = re.compile(NUMBER)
_YEAR = r"(19|20)\d\d"
# With no number to go by, only such names tell a header from a row of text.
_USUAL_NAMES = {"id", "name", "src", "dst", "source", "target", "from", "to", "item"}


@dataclass(frozen=True)
class Layout:
    delimiter: str
    names: tuple[str, ...]
    """One for each column; empty for a column that has none."""
    decimal: str = "."
    comment: str | None = COMMENT
    """What the first cell of a comment starts with, as a regular expression."""
    trim: bool = True
    """False if the file quotes spaces around its text, and so means them."""
    ignores_extra_cells: bool = False


class _Row(NamedTuple):
    line: int
    cells: list[str]


def find_layout(files: Files, path: Path, lines: list[str]) -> tuple[Layout, int]:
    """The layout, and how many of these first lines come before the data."""
    options = files.options
    delimiter = options.separator or _delimiter(files, lines)
    rows = [row for row in _split(lines, delimiter) if any(row.cells)]
    comment = _comment_mark(rows, lines)
    plain = [row for row in rows if not is_comment(row.cells[0], comment)]
    if not plain:
        raise InputError(f"{path} has no rows; give a file with at least one")
    with_numbers = [row for row in plain if any(map(_is_number, row.cells))] or plain
    width = mode(len(row.cells) for row in with_numbers)
    body = [row.cells for row in with_numbers if len(row.cells) == width]
    numeric = [i for i, cells in enumerate(zip(*body, strict=True)) if _is_numeric(cells)]
    width = max(_filled_width(cells) for cells in body)

    if options.has_header is None:
        is_csv = delimiter != WHITESPACE or format_of(path) == "csv"
        header, start = _find_header(plain, numeric, width, delimiter, _asked_for(options))
        if header is None and (is_csv or width > 2) and start < len(plain):
            _refuse_numbered_header(plain[start:], numeric, path, options.skip)
    else:
        header, start = (plain[0], 1) if options.has_header else (None, 0)
    if start == len(plain) and header is not None:
        before_data = header.line + 1
    else:
        before_data = plain[start].line
    data = [row.cells for row in plain[start:]]
    if header is None and options.has_header is None:
        header = _commented_header([row for row in rows if row.line < before_data], numeric, width)
    names = [""] * width if header is None else _names(header.cells, data, width, delimiter)
    decimal = options.decimal or _decimal_mark(plain[start:], numeric, path, options.skip)
    quoted = re.findall(r'"((?:[^"]|"")*)"', "".join(lines[before_data:]))
    trim = all(text == text.strip(" \t") for text in quoted)
    return Layout(delimiter, tuple(names), decimal, comment, trim), before_data


def is_comment(cell: str, mark: str | None) -> bool:
    return bool(mark and re.match(mark, cell) and not re.fullmatch(SPREADSHEET_ERROR, cell))


def _delimiter(files: Files, lines: list[str]) -> str:
    """DuckDB's choice, made on the lines that can be data. It does not know runs of spaces."""
    filled = [line for line in lines if line.strip()]
    filled = [line for line in filled if not re.match(COMMENT, line.lstrip())] or filled
    filled = [line for line in filled if re.search(r"\d", line)] or filled
    bare = [re.sub(r'"[^"]*"', "q", line).replace('"', "q") for line in filled[-100:]]
    # A true delimiter borders on the numbers; a mark that never does is part of some text.
    borders = "".join(re.findall(r"\d *[,;|\t]|[,;|\t] *[-+.]?\d", "".join(bare)))
    if borders:
        in_text = {ord(mark): "q" for mark in ",;|" if mark not in borders}
        bare = [line.translate(in_text) for line in bare]
    # Left as they are, decimal commas outvote the true delimiter.
    sample = [
        re.sub(r"(?<=\d),(?=\d)", ".", line)
        if files.options.decimal == "," or re.search(r"[;|\t]", line)
        else line
        for line in bare
    ]
    if not re.search(r"[,;|\t]", "".join(sample)):
        return WHITESPACE
    copy = files.folder / "sample.csv"
    copy.write_text("".join(sample), encoding="utf-8")
    engine = files.engine.local
    delimiter: str = engine.row(engine.sql("input/delimiter", file=as_pattern(copy)))["found"]
    if 2 * sum(delimiter in line for line in bare) < len(bare):
        return WHITESPACE
    if delimiter == "\t" and len({len(line.split()) for line in bare}) == 1:
        is_aligned = len({line.count("\t") for line in bare}) > 1
        if is_aligned or all(re.fullmatch(r"[-+.\deE\s]* [-+.\deE\s]*", line) for line in bare):
            return WHITESPACE
    return delimiter


def _split(lines: list[str], delimiter: str) -> list[_Row]:
    if delimiter == WHITESPACE:
        bare = (re.sub(r"(\S)[ \t]+#(\s.*)?$", r"\1", line.rstrip("\n")) for line in lines)
        return [
            _Row(number, [cell.strip('"') for cell in re.findall(SPACED_CELL, line)])
            for number, line in enumerate(bare)
        ]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, start = [], 0
    for cells in reader:
        rows.append(_Row(start, [cell.strip() for cell in cells]))
        start = reader.line_num
    return rows


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and not re.fullmatch(DOTTED, cell)


def _is_word(cell: str) -> bool:
    return not _is_number(cell) and not re.fullmatch(MISSING, cell)


def _is_numeric(cells: tuple[str, ...]) -> bool:
    numbers = sum(map(_is_number, cells))
    if numbers == len(cells):
        return True
    return numbers > 0 and numbers * WORDS_PER_NUMBER >= sum(map(_is_word, cells))


def _filled_width(cells: list[str]) -> int:
    return next((len(cells) - i for i, cell in enumerate(reversed(cells)) if cell), 0)


def _comment_mark(rows: list[_Row], lines: list[str]) -> str | None:
    """Where the first column is text, `#ff0000` is a value, and only `# ` starts a comment."""
    if any(_is_number(row.cells[0]) for row in rows):
        return COMMENT
    return None if any(line.startswith('"#') for line in lines) else r"#+(\s|$)|```"


def _names_numbers(cells: list[str], numeric: list[int]) -> bool:
    """Whether the row has words, and no number, above the columns of numbers."""
    above = [cells[i] for i in numeric if i < len(cells)]
    return any(map(_is_word, above)) and not any(map(_is_number, above))


def _asked_for(options: InputOptions) -> set[str]:
    """The names by which the user chose columns. 2 and x2 only give a position."""
    given = options.columns
    names = list(given) if isinstance(given, list | tuple) else str(given or "").split(",")
    folded = (str(name).strip().lower() for name in (*names, options.id or ""))
    return {name for name in folded if not re.fullmatch(r"x?\d*", name)}


def _find_header(
    rows: list[_Row], numeric: list[int], width: int, delimiter: str, asked_for: set[str]
) -> tuple[_Row | None, int]:
    """The header, and the first row of data. No row that holds data is passed over as a title."""
    first = rows[0].cells
    if not numeric:
        names = {cell.lower() for cell in first} - {""}
        are_axes = "x" in names and names <= {"x", "y", "z"}
        return (rows[0], 1) if are_axes or names & (_USUAL_NAMES | asked_for) else (None, 0)
    # pandas and R leave their column of row numbers unnamed.
    is_numbered = [row.cells[0] for row in rows[:3]] in (["", "0", "1"], ["", "1", "2"])
    if numeric == [0] and is_numbered and all(map(_is_word, first[1:])):
        return rows[0], 1
    numbers = [cell for cell in first if _is_number(cell)]
    # Wide tables name their columns by year, wavelength and so on.
    if first[0].lower() in ("id", "name") and len(numbers) == width - 1 > 0:
        return rows[0], 1
    if len(numbers) > 1 and numbers == [str(i) for i in range(len(numbers))]:
        words = (cell for i, cell in enumerate(first) if i in numeric and _is_word(cell))
        if first[0].lower() in ("", "id") or any(words):
            return rows[0], 1

    header = None
    for position, row in enumerate(rows):
        filled = [cell for cell in row.cells if cell]
        is_full = _filled_width(row.cells) >= width and len(filled) >= width - 1
        is_wordy = _names_numbers(row.cells, numeric)
        has_word = any(_is_word(row.cells[i]) for i in numeric if i < len(row.cells))
        if not has_word and (is_full or all(map(_is_number, filled))):
            break
        fits = is_full and (delimiter != WHITESPACE or len(filled) == width)
        follows_gap = position > 0 and row.line > rows[position - 1].line + 1
        if is_wordy and fits and (header is None or follows_gap):
            header = position
    if header is not None:
        return rows[header], header + 1

    start = next((i for i, row in enumerate(rows) if not _is_title(row, numeric, width)), 0)
    above = rows[start - 1]
    if start > 0 and above.line + 1 == rows[start].line:
        size = _filled_width(above.cells)
        if delimiter == WHITESPACE:
            is_header = size == width - 1 and _has_row_names([r.cells for r in rows[start:]])
        else:  # Too few names for the cells below: R's row names, or else a fault to report.
            is_header = size > 1 or (width == 2 and len(above.cells) == 1)
        if is_header:
            return above, start
    return None, start


def _is_title(row: _Row, numeric: list[int], width: int) -> bool:
    has_number = any(_is_number(row.cells[i]) for i in numeric if i < len(row.cells))
    return not has_number and _filled_width(row.cells) != width and _is_word(row.cells[0])


def _commented_header(above: list[_Row], numeric: list[int], width: int) -> _Row | None:
    """NumPy and SNAP write the names as the last comment."""
    if not above or not above[-1].cells[0].startswith("#"):
        return None
    cells = above[-1].cells
    cells = cells[1:] if cells[0] == "#" and len(cells) > width else cells
    is_header = len(cells) == width and _names_numbers(cells, numeric)
    return _Row(above[-1].line, cells) if is_header else None


def _has_row_names(data: list[list[str]]) -> bool:
    labels = [cells[0] for cells in data]
    return all(map(_is_word, labels)) or (
        len(labels) > 1 and labels == [str(i + 1) for i in range(len(labels))]
    )


def _names(header: list[str], data: list[list[str]], width: int, delimiter: str) -> list[str]:
    names = [header[0].lstrip("# "), *header[1 : _filled_width(header)]]
    # Between commas, one name too few more likely means decimal commas.
    if len(header) == width - 1 and delimiter != "," and _has_row_names(data):
        return ["", *names]
    return names + [""] * (min(width, len(header)) - len(names))


def _refuse_numbered_header(rows: list[_Row], numeric: list[int], path: Path, skip: int) -> None:
    """pandas numbers unnamed columns from 0, and wide tables name theirs by year."""
    first, *rest = ([row.cells[i] for i in numeric if i < len(row.cells)] for row in rows)
    if not first or not rest or not re.fullmatch(f"0|{_YEAR}", first[0]):
        return
    counts_up = first == [str(int(first[0]) + i) for i in range(len(first))]
    years = [all(re.fullmatch(_YEAR, cell) for cell in cells) for cells in (first, *rest)]
    if (counts_up and all(re.search(r"[.,eE]", "".join(cells)) for cells in rest)) or (
        _is_word(rows[0].cells[0]) and len(first) > 1 and years[0] and not any(years[1:])
    ):
        raise InputError(
            f"{path}, line {skip + rows[0].line + 1} is ambiguous: it could be a header that "
            "numbers the columns, or a row of data; set --header yes or --header no"
        )


def _decimal_mark(rows: list[_Row], numeric: list[int], path: Path, skip: int) -> str:
    cells = [(row.line, row.cells[i]) for row in rows for i in numeric if i < len(row.cells)]
    commas = [(line, cell) for line, cell in cells if "," in cell and _is_number(cell)]
    marks = Counter("," if cell.rfind(",") > cell.rfind(".") else "." for _, cell in commas)
    if marks[","] <= sum("." in cell for _, cell in cells if "," not in cell) + marks["."]:
        return "."
    if all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for _, cell in commas):
        line, cell = commas[0]
        raise InputError(
            f"{path}, line {skip + line + 1}: {cell!r} is ambiguous; set --decimal , if the "
            "comma is a decimal mark, or else remove the thousands separators"
        )
    return ","
