"""The lines of a matrix as cells. Unlike a table's, they may differ in length."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from ductda.errors import InputError
from ductda.io.files import Files
from ductda.io.text.comments import BARE_ID, MARKED_ID, Comments
from ductda.io.text.delimiters import WHITESPACE, find_decimal_mark, find_delimiter, split_row
from ductda.io.text.patterns import is_number, is_word

_SAMPLE_LINES = 50
_SAMPLE_CHARACTERS = 4000
# Only a whole matrix on one line is longer than this. It is read in pieces.
_PIECE_CHARACTERS = 1 << 20
_NUMBER = re.compile(r"(?<![\w.])\d+(?![^\W\deE])")


class Line(NamedTuple):
    number: int
    start: str
    """The whole line, or its first piece."""
    rest: Iterator[str]
    """The further pieces, which can be read until the next line is."""


def split_lines(
    files: Files, path: Path, text: TextIO
) -> tuple[str, Iterator[tuple[int, list[str]]]]:
    """The decimal mark, and the cells of each line that has any, after its number.

    A long line comes in several parts, each after the same number.
    """
    numbered = islice(_lines(text), files.options.skip, None)
    filled = (line for line in _whole_rows(numbered) if not line.start.isspace())
    sample: list[Line] = []
    plain: list[Line] = []
    for line in filled:
        sample.append(line)
        if not _is_marked(line.start):
            plain.append(line)
        if len(plain) == _SAMPLE_LINES or len(sample) == _SAMPLE_LINES**2 or _is_cut(line.start):
            break
    if not sample:
        raise InputError(f"{path} has no rows; give a file with at least one")
    # Rows of different lengths would mislead the search for a delimiter, so it sees the fullest.
    with_numbers = [line for line in plain if _NUMBER.search(line.start[:_SAMPLE_CHARACTERS])]
    starts = [(n, line[:_SAMPLE_CHARACTERS].rstrip("\n")) for n, line, _ in with_numbers or sample]
    number, fullest = max(reversed(starts), key=lambda start: len(_NUMBER.findall(start[1])))
    delimiter = find_delimiter([fullest], files.options)
    cells = [(number, cell.strip()) for cell in split_row(fullest, delimiter)]
    decimal = find_decimal_mark([c for c in cells if is_number(c[1])], files.options, str(path))
    has_labels = any(is_word(split_row(line, delimiter)[0].strip()) for _, line in starts)

    def rows() -> Iterator[tuple[int, list[str]]]:
        for number, line, rest in chain(sample, filled):
            if _is_cut(line) and not _is_marked(line):
                yield from ((number, part) for part in _parts(path, line, rest, delimiter) if part)
                continue
            cells = _without_blanks(split_row(line, delimiter))
            if cells and (not _is_marked(line) or (has_labels and _is_labelled(line, cells))):
                yield number, cells

    return decimal, rows()


def _lines(text: TextIO) -> Iterator[Line]:
    pieces = iter(partial(text.readline, _PIECE_CHARACTERS), "")

    def after(piece: str) -> Iterator[str]:
        while _is_cut(piece) and (piece := next(pieces, "")):
            yield piece

    for number, start in enumerate(pieces, start=1):
        rest = after(start)
        yield Line(number, start, rest)
        for _ in rest:  # Of a line that was passed over.
            pass


def _is_cut(piece: str) -> bool:
    return len(piece) == _PIECE_CHARACTERS and not piece.endswith("\n")


def _parts(path: Path, held: str, rest: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    """The cells of a long line. One that two pieces share is held back until it is whole."""
    for piece in rest:
        end = max(map(held.rfind, " \t" if delimiter == WHITESPACE else delimiter))
        if end < 0:
            raise InputError(
                f"{path} has a cell of over {_PIECE_CHARACTERS:,} characters; check --delimiter"
            )
        yield split_row(held[:end], delimiter)
        held = held[end + 1 :] + piece
    if held := held.rstrip().rstrip(delimiter):
        yield split_row(held, delimiter)


def _whole_rows(lines: Iterator[Line]) -> Iterator[Line]:
    """A quoted label may hold line breaks."""
    for line in lines:
        row = line.start
        is_open = row.count('"') % 2 == 1 and bool(re.search(r'(^|[\s,;|])"[^"]*$', row))
        if is_open and not _is_marked(row):
            while is_open and len(row) < _PIECE_CHARACTERS and (more := next(lines, None)):
                row += more.start
                is_open = not more.start.count('"') % 2
            line = line._replace(start=row)
        yield line


def _is_marked(line: str) -> bool:
    """Whether the line starts like a comment, or is Excel's hint of the delimiter."""
    if line[:1].isdigit():
        return False
    head = re.split(r'[\s,;|"]', line.lstrip().lstrip('"'), maxsplit=1)[0]
    return Comments().starts(head) or head.lower().startswith("sep=")


def _is_labelled(line: str, cells: list[str]) -> bool:
    """Whether a line that starts like a comment is a label and distances."""
    is_label = line.startswith('"') or re.fullmatch(f"{BARE_ID}|{MARKED_ID}", cells[0].strip())
    return bool(is_label and cells[1:]) and not any(is_word(cell.strip()) for cell in cells[1:])


def _without_blanks(cells: list[str]) -> list[str]:
    """A triangle may be saved as a square with one half empty."""
    while cells and not cells[-1].strip():
        cells.pop()
    if len(cells) > 1 and not cells[1].strip():
        cells[1:] = dropwhile(lambda cell: not cell.strip(), cells[1:])
    return cells
