"""What separates a text file's cells, and what marks their decimals."""

import re
from collections import Counter
from collections.abc import Sequence

from ductda.errors import InputError
from ductda.io.limits import long_csv
from ductda.io.options import InputOptions
from ductda.io.text.comments import ANY_MARK
from ductda.io.text.patterns import QUOTED, SPACED_CELL, TRAILING_COMMENT, is_number, to_number

WHITESPACE = " "


def find_delimiter(lines: Sequence[str], options: InputOptions) -> str:
    """The mark that sets numbers apart and splits the most lines alike; else runs of spaces."""
    if options.separator:
        return options.separator
    plain = [line for line in lines if line.strip() and not re.match(ANY_MARK, line.lstrip())]
    text = re.sub(rf"(?<![^\s,;|]){QUOTED}", "q", "".join(plain or lines))
    lines = [
        re.sub(r"(?<=\d),(?=\d)", ".", line)  # Decimal commas would outvote the delimiter.
        if options.decimal == "," or re.search(r"[;|\t]", line.strip())
        else line
        for line in text.strip("\n").split("\n")[-100:]
    ]
    rows = [line for line in lines if re.search(r"\d", line)] or lines

    def fit(mark: str) -> tuple[bool, int, int]:
        split = [line.split(mark) for line in lines if mark in line]
        numbers = sum("," not in c and to_number(c) is not None for cells in split for c in cells)
        return numbers > 0, max(Counter(map(len, split)).values()), numbers

    marks = [mark for mark in "\t;|," if 2 * sum(mark in row for row in rows) >= len(rows)]
    delimiter = max(marks, key=fit, default=WHITESPACE)
    if delimiter == "\t" and len({len(row.split()) for row in rows}) == 1:
        # Tabs only align the cells if their number varies, or if spaces separate numbers too.
        is_mixed = all(" " in row and re.fullmatch(r"[-+.\deE\s]*", row) for row in rows)
        if is_mixed or len({row.count("\t") for row in rows}) > 1:
            return WHITESPACE
    return delimiter


def split_row(row: str, delimiter: str) -> list[str]:
    """The cells, which may have spaces around them."""
    if delimiter != WHITESPACE:
        if '"' not in row:
            return row.split(delimiter)
        return list(next(long_csv.reader([row], delimiter=delimiter, skipinitialspace=True)))
    if "#" in row:
        row = re.sub(TRAILING_COMMENT, r"\1", row.rstrip("\n"))
    if '"' not in row and row.isascii():
        return row.split()
    return [cell.strip('"') for cell in re.findall(SPACED_CELL, row.rstrip("\n"))]


def find_decimal_mark(cells: Sequence[tuple[int, str]], options: InputOptions, name: str) -> str:
    """The mark that most of these cells end with. Each comes after its line, from 1."""
    commas = [(line, cell) for line, cell in cells if "," in cell and is_number(cell)]
    votes = sum(cell.rfind(",") > cell.rfind(".") for _, cell in commas)
    if options.decimal or votes <= sum(cell.rfind(".") > cell.rfind(",") for _, cell in cells):
        return options.decimal or "."
    if all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for _, cell in commas):
        raise InputError(
            f"{name}, line {commas[0][0]}: {commas[0][1]!r} is ambiguous; set --decimal , if the "
            "comma is a decimal mark, or else remove the thousands separators"
        )
    return ","
