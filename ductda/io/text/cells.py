"""Rows of text as a typed relation. DuckDB parses one clean copy of all the files' data."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from ductda.engine.base import Query, Relation
from ductda.errors import InputError
from ductda.io.files import Files, as_pattern
from ductda.io.limits import MOST_LINE_BYTES, check_columns, long_csv, too_long
from ductda.io.packing import MOST_UNPACKED_COLUMNS
from ductda.io.source import Column, Kind, Source, Unpack, counted, distinct_names, is_index_name
from ductda.io.text import patterns
from ductda.io.text.comments import ANY_MARK
from ductda.io.text.delimiters import WHITESPACE
from ductda.io.text.layout import TextLayout
from ductda.io.text.wide import split_rows

# Room for trailing delimiters, and for those in comments.
_SPARE_CELLS = 8
# DuckDB's search for repeated expressions takes time quadratic in the number of columns.
_MANY_COLUMNS = 64
# DuckDB drops the rest of a file without a word if a quote is never closed. This last line is plain
# text after a sound file, and an error inside an open quote.
_LAST_LINE = 'ductda"end'
_REMEDY = "correct it, or set --delimiter, --skip or --header if the file was misread"

_Typed = list[tuple[int, Column, str]]
"""Columns, each with its position from 1 and the type that `where` sees."""


class Cells:
    def __init__(self, files: Files, unit: str = "line") -> None:
        self._files = files
        self._engine = files.engine.local
        self._unit = unit
        self._copy = files.folder / "cells.txt"
        self._layout: TextLayout
        self._lines = 0
        self._has_quotes = False
        self._quotes_marks = False
        # DuckDB's buffers grow with its limit on a line, so that is raised only for need.
        self._line_bytes: int | None = None
        # Of a wide file: its rows as `split_rows` gives them, and the line where each starts.
        self._split: str | None = None
        self._starts: list[int] = []
        # For each file: its first line in the copy, its path, and the lines above its data.
        self._parts: list[tuple[int, Path, int]] = []

    def add(self, path: Path, layout: TextLayout, before: int, chunks: Iterable[str]) -> None:
        check_columns(str(path), len(layout.names))
        self._layout = self._merged(path, layout) if self._parts else layout
        self._parts.append((self._lines, path, before))
        with self._copy.open("a", encoding="utf-8", newline="") as copy:
            last = "\n"
            for last in filter(None, chunks):
                copy.write(last)
                self._lines += last.count("\n")
                if '"' in last:
                    self._has_quotes = True
                    self._quotes_marks |= '\n"#' in "\n" + last
            if not last.endswith("\n"):
                copy.write("\n")
                self._lines += 1

    def source(self) -> Source:
        width = len(self._layout.names)
        if width > MOST_UNPACKED_COLUMNS:
            rows, self._starts = split_rows(self._copy, self._layout, self._bad_line)
            self._split = self._engine.register(rows)
        elif self._has_quotes and self._layout.delimiter != WHITESPACE:
            with self._copy.open("a", encoding="utf-8") as copy:
                copy.write(_LAST_LINE)
        if width > _MANY_COLUMNS:
            settings = self._engine.database.settings(disabled_optimizers="common_subexpressions")
            self._files.opened.enter_context(settings)
        given = self._layout.names
        named = any(given)
        census = self._census()
        size = census[0]["size"]
        if not (size or named):
            raise InputError(f"{self._files.name} has no rows; give a file with at least one")
        below_first = (self._parts[1][0] if len(self._parts) > 1 else size) - 1
        typed: _Typed = []
        for position, (name, counts) in enumerate(
            zip(distinct_names(given), census, strict=True), start=1
        ):
            kind, sql_type = _kind(counts)
            label = given[position - 1]
            is_index = is_index_name(label) if label else named and position == 1
            typed.append(
                (position, Column(name, kind, f"ductda_text_{position}", is_index), sql_type)
            )
        return Source(
            self._engine,
            self._split or self._sql("text_rows", columns=typed, listed=()),
            self._files.name,
            [column for _, column, _ in typed],
            locate=self._place_of_row,
            named=named,
            files=len(self._parts),
            size=size,
            doubts=[d for d in self._layout.doubts if d.if_rows_below in (None, below_first)],
            unpack=self._unpack(typed) if self._split else None,
            advice={0: "; if the row is a title or a header, set --skip or --header"},
        )

    def _unpack(self, typed: _Typed) -> Unpack:
        by_name = {entry[1].name: entry for entry in typed}

        def unpack(_: Relation | str, named: Sequence[Column], listed: Sequence[Column]) -> Query:
            columns = [by_name[column.name] for column in named]
            positions = [by_name[column.name][0] for column in listed]
            return self._sql(
                "text_rows", [at for at, _, _ in columns], columns=columns, listed=positions
            )

        return unpack

    def _merged(self, path: Path, layout: TextLayout) -> TextLayout:
        """A file of whole numbers shows no decimal mark, and so on; the rest must agree."""
        first = self._layout
        if (layout.delimiter, layout.names) != (first.delimiter, first.names):
            raise InputError(
                f"{path} has other columns or another delimiter than {self._parts[0][1]}; "
                "make the files alike, or narrow the glob"
            )
        return replace(
            first,
            decimal="," if "," in (first.decimal, layout.decimal) else ".",
            comments=first.comments if layout.comments.mark == ANY_MARK else layout.comments,
            trim=first.trim and layout.trim,
        )

    def _sql(self, name: str, positions: Sequence[int] = (), **values: Any) -> Query:
        """The file reads the cells: all of a narrow file's, and a wide file's at `positions`."""
        layout = self._layout
        shared = {"layout": layout, "width": len(layout.names), "patterns": patterns}
        if self._split:
            cells = self._engine.sql(
                "input/text_unpack", lines=self._split, positions=positions, **shared
            )
        else:
            records = self._engine.sql(
                "input/spaced_records" if layout.delimiter == WHITESPACE else "input/csv_records",
                file=as_pattern(self._copy),
                has_quotes=self._has_quotes,
                spare=_SPARE_CELLS,
                last_line=_LAST_LINE,
                line_bytes=self._line_bytes,
                **shared,
            )
            cells = self._engine.sql(
                "input/text_cells", records=records, quotes_marks=self._quotes_marks, **shared
            )
        return self._engine.sql(f"input/{name}", cells=cells, **shared, **values)

    def _census(self) -> list[dict[str, int]]:
        """Counts of what each column holds, over the whole file. Refuses rows of another width."""
        try:
            census = self._engine.rows(self._sql("text_census", is_wide=bool(self._split)))
        except duckdb.InvalidInputException as error:
            is_long = re.search(r"(?i)maximum line size", str(error))
            if is_long and self._line_bytes is None:
                self._line_bytes = min(MOST_LINE_BYTES, self._copy.stat().st_size + 1)
                return self._census()
            line = re.search(r"Error on Line: (\d+)", str(error))
            place = self._place(int(line[1]) - 1) if line else self._files.name
            if is_long:
                raise too_long(place, "a row, or a quote that is never closed,") from error
            fault = "has too many values" if "Expected Number" in str(error) else "is badly quoted"
            raise InputError(f"{place} {fault}; {_REMEDY}") from error
        if not census:
            return [Counter()] * len(self._layout.names)
        if census[0]["ragged"]:
            row = self._engine.row(self._sql("text_record", row=None))
            raise self._bad_line(self._line_of_record(row["record"]), row["width"])
        return census

    def _bad_line(self, line: int, values: int | None) -> InputError:
        width = len(self._layout.names)
        expected = f"{width:,} {'is' if width == 1 else 'are'} expected"
        fault = (
            "is badly quoted"
            if values is None
            else f"has {counted(values, 'value')} where {expected}"
        )
        return InputError(f"{self._place(line)} {fault}; {_REMEDY}")

    def _place_of_row(self, row: int) -> str:
        if self._split:
            return self._place(self._starts[row])
        record = self._engine.row(self._sql("text_record", row=row))["record"]
        return self._place(self._line_of_record(record))

    def _line_of_record(self, record: int) -> int:
        if self._layout.delimiter == WHITESPACE:
            return record
        # DuckDB counts no blank lines, and a quoted cell may hold line breaks.
        with self._copy.open(encoding="utf-8") as copy:
            reader = long_csv.reader(copy, delimiter=self._layout.delimiter, skipinitialspace=True)
            cells: list[str] = next(islice(filter(None, reader), record, None), [])
            return int(reader.line_num) - 1 - "".join(cells).count("\n")

    def _place(self, line: int) -> str:
        """Where the copy's line, from 0, came from."""
        first, path, before = self._parts[bisect_right(self._parts, line, key=lambda p: p[0]) - 1]
        return f"{path}, {self._unit} {before + line - first + 1}"


def _kind(counts: dict[str, int]) -> tuple[Kind, str]:
    """A column's kind, and the type that `where` sees."""
    numbers, words = counts["numbers"], counts["words"]
    if counts["lists"] > numbers + words:
        return "list", "DOUBLE[]"
    if counts["nans"] and not numbers and not words:
        return "number", "DOUBLE"
    if numbers == 0 or numbers * patterns.WORDS_PER_NUMBER < words:
        return "text", "VARCHAR"
    if counts["integers"] == numbers and not words:
        return "integer", "BIGINT"
    # As numbers, codes such as 007 and 7 would be equal.
    are_codes = counts["codes"] > 0 and counts["codes"] + counts["integers"] == numbers
    return "number", "VARCHAR" if are_codes or words > numbers else "DOUBLE"
