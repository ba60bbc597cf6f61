"""Delimited and whitespace-separated text."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from ductda.errors import InputError
from ductda.io.files import Files, parsing
from ductda.io.limits import MOST_LINE_BYTES, long_csv
from ductda.io.source import Source
from ductda.io.text.cells import Cells
from ductda.io.text.delimiters import WHITESPACE
from ductda.io.text.layout import TextLayout, find_layout

_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 1 << 18
_CHUNK = 1 << 20
_TOTALS = re.compile(
    r"[\s\",;|]*(grand |sub)?(totals?|sum|average|mean):?\"?[\s,;|]", re.IGNORECASE
)

Body = tuple[TextLayout, int, Iterable[str]]
"""A file's layout, the number of lines before its data, and the text from there on."""


def read_text(files: Files) -> Source:
    return read_bodies(files, table_body)


def read_bodies(files: Files, find_body: Callable[[Files, Path, TextIO], Body]) -> Source:
    """Any text format whose rows are lines, given the way to find them in a file."""
    cells = Cells(files)
    for path in files.paths:
        with files.text(path) as text:
            cells.add(path, *find_body(files, path, text))
    return cells.source()


def table_body(files: Files, path: Path, text: TextIO, taken: Iterable[str] = ()) -> Body:
    """`taken` are the first lines, if they have been read already."""
    skip = files.options.skip
    ahead = iter(taken)
    sample = _sample(islice(chain(ahead, text), skip, None))
    if any(re.fullmatch(r"[CN4n]*OFF\s*", line) for line in sample[:1]):
        raise InputError(f"{path} is an OFF file; give it the ending .off")
    if sample and re.fullmatch(r"(?i)\"?sep=.\"?\n", sample[0]):  # Excel's own hint.
        sample[0] = "\n"
    with parsing(path, "CSV", long_csv.Error):
        layout, before = find_layout(sample, files.options, str(path))
    chunks = chain(["".join(sample[before:])], ahead, iter(lambda: text.read(_CHUNK), ""))
    return layout, skip + before, chunks if files.options.where else _no_totals(path, chunks)


def _sample(lines: Iterator[str]) -> list[str]:
    """The first lines; comments and blank lines do not count towards their number."""
    sample: list[str] = []
    filled = characters = 0
    for line in lines:
        sample.append(line)
        filled += line.lstrip()[:1] not in ("", "#", "%")
        characters += len(line)
        if filled >= _SAMPLE_LINES or (filled > 3 and characters > _SAMPLE_CHARACTERS):
            break
        # However long the lines are, the sample must reach past a header to the rows below it.
        has_enough = filled > 2 or len(sample) > _SAMPLE_LINES
        if characters > (16 * _SAMPLE_CHARACTERS if has_enough else 3 * MOST_LINE_BYTES):
            break
    return sample


def _no_totals(path: Path, chunks: Iterable[str]) -> Iterator[str]:
    tail = ""
    for chunk in chunks:
        yield chunk
        tail = tail[-_CHUNK:] + chunk
    last = tail.rstrip(" \t\n,;").rpartition("\n")[2]
    if _TOTALS.match(last):
        raise InputError(
            f"{path}: the last row, {last[:40]!r}, looks like totals; delete it, "
            "or say which rows to take with --where (--where true takes all)"
        )


def spaced_layout(files: Files, names: tuple[str, ...], *, ignores_extra_cells: bool) -> TextLayout:
    decimal = files.options.decimal or "."
    return TextLayout(WHITESPACE, names, decimal, ignores_extra_cells=ignores_extra_cells)


def counted_lines(
    path: Path, text: TextIO, size: int, what: str, more_may_follow: bool
) -> Iterator[str]:
    """The lines of the `size` rows that a header promised."""
    found = 0
    for line in text:
        if line.lstrip()[:1] not in ("", "#"):
            if found == size:
                if more_may_follow:
                    return
                raise InputError(
                    f"{path} goes on after the {size} {what} that its header gives, with "
                    f"{line.strip()[:40]!r}; correct the header, or keep one frame to a file"
                )
            found += 1
        yield line
    if found < size:
        raise InputError(
            f"{path} ends after {found} of the {size} {what} that its header gives; "
            "correct the header, or copy the file again"
        )
