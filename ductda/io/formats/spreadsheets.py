"""A spreadsheet's sheet is read as CSV, so that titles and headers count alike in both."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from ductda.errors import InputError
from ductda.io.files import Files, format_library, parsing
from ductda.io.source import Source, listed
from ductda.io.text.cells import Cells
from ductda.io.text.patterns import is_number
from ductda.io.text.reader import table_body


def read_spreadsheet(files: Files) -> Source:
    cells = Cells(files, unit="row")
    for path in files.paths:
        with sheet_as_csv(files, path) as (as_csv, text):
            cells.add(path, *table_body(as_csv, path, text))
    return cells.source()


@contextmanager
def sheet_as_csv(files: Files, path: Path) -> Iterator[tuple[Files, TextIO]]:
    """The files with the options for reading this text, and the text."""
    rows = _sheet(path, files.options.sheet)
    with (files.folder / "sheet.csv").open("w+", encoding="utf-8") as text:
        csv.writer(text, lineterminator="\n").writerows(map(_as_shown, row) for row in rows)
        text.seek(0)
        yield replace(files, options=replace(files.options, delimiter=",")), text


def _sheet(path: Path, wanted: str | None) -> list[list[Any]]:
    """The sheet named, else the only one with numbers, else the only one."""
    calamine = format_library("python_calamine", path)
    with (
        parsing(path, "spreadsheet", calamine.CalamineError),
        calamine.CalamineWorkbook.from_path(path) as book,
    ):
        names = book.sheet_names
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for name in names
            if wanted in (None, name)
        ]
    numeric = [rows for rows in sheets if any(map(_holds_number, chain.from_iterable(rows)))]
    found: list[list[list[Any]]] = numeric or sheets
    if len(found) != 1:
        raise InputError(f"{path} has the sheets {listed(names)}; choose one with --sheet")
    return found[0]


def _holds_number(cell: Any) -> bool:
    """A sheet may store its numbers as text."""
    return type(cell) in (int, float) or (isinstance(cell, str) and is_number(cell))


def _as_shown(cell: Any) -> Any:
    """Whole numbers may come as floats, and an error such as #N/A has its text as `value`."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return getattr(cell, "value", cell)
