"""JSON: one object for each row, or a whole table in one of the layouts that pandas writes."""

import json
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from ductda.engine.failures import first_line
from ductda.errors import InputError
from ductda.io.files import Files, as_pattern, format_of, row_locator
from ductda.io.formats.pandas_index import with_index
from ductda.io.formats.tables import typed_source
from ductda.io.limits import too_long
from ductda.io.source import Source, distinct_names

# DuckDB's own limit. It reads a row of up to twice this size if the row fits its buffer.
_MOST_ROW_BYTES = 16_000_000
_EXAMPLE = '{"x": 1, "y": 2}'
_QUOTED_OR_GUESSED = r'("[^"]*")|\b(?:JSON|UUID|DATE|TIME\w*(?: WITH TIME ZONE)?)(?=$|[,)\[])'


class _Table(NamedTuple):
    names: Sequence[Any]
    rows: Sequence[Any]
    index_names: Sequence[str] = ()


def read_json(files: Files) -> Source:
    engine = files.engine.local
    copies = [files.folder / f"{number}.json" for number in range(len(files.paths))]
    index: set[str] = set()
    named = True
    for path, copy in zip(files.paths, copies, strict=True):
        with files.text(path) as text, copy.open("w", encoding="utf-8") as clean:
            shutil.copyfileobj(text, clean)
        if table := _whole_table(files, path, _one_value(copy)):
            _write_rows(path, table, copy)
            index.update(table.index_names)
            named = any(name != "" for name in table.names)
    patterns = [as_pattern(copy) for copy in copies]
    try:
        found = engine.rows(engine.sql("input/json_types", files=patterns))
    except duckdb.InvalidInputException as error:
        if "maximum_object_size" in str(error):
            raise too_long(files.name, "a row", _MOST_ROW_BYTES) from error
        raise InputError(_in_users_terms(first_line(error), files)) from error
    except duckdb.BinderException as error:
        raise _no_rows(files.name) from error
    # A column of mixed values is read as text, so that its stray words are pointed at.
    mixed = {row["name"] for row in found if row["type"] == "JSON"}
    types = {row["name"]: _keeping_text(row["type"]) for row in found}
    rows = engine.sql("input/json", files=patterns, types=types, texts={})
    source = typed_source(engine, files.name, engine.sql("input/numbered", rows=rows))

    def locate(row: int) -> str:
        each = (engine.sql("input/json", files=[file], types=types, texts={}) for file in patterns)
        return row_locator(files.paths, [engine.count(rows) for rows in each])(row)

    columns = [
        replace(c, kind="number", text=c.name) if c.name in mixed else c for c in source.columns
    ]
    source = replace(source, columns=columns, locate=locate, named=named, files=len(copies))
    return with_index(replace(source, as_written=_as_written(source, patterns, types)), index)


def _keeping_text(sql_type: str) -> str:
    """Text that looks like a date or a UUID must stay as it was written, in nested fields too."""
    return re.sub(_QUOTED_OR_GUESSED, lambda found: found[1] or "VARCHAR", sql_type)


def _as_written(source: Source, patterns: list[str], types: dict[str, str]) -> Source:
    """DuckDB reads a column that has any fraction as DOUBLE, and so rounds its large integers."""
    floats = [name for name, of in types.items() if of in ("DOUBLE", "DOUBLE[]")]
    texts = {name: f"ductda_text_{at}" for at, name in enumerate(floats)}
    rows = source.engine.sql("input/json", files=patterns, types=types, texts=texts)
    columns = [replace(c, text=texts.get(c.name, c.text)) for c in source.columns]
    return replace(source, relation=source.engine.sql("input/numbered", rows=rows), columns=columns)


def _one_value(copy: Path) -> Any:
    """The file's one JSON value. None if it holds rows, which DuckDB streams, or is malformed."""
    with copy.open(encoding="utf-8") as text:
        if re.match(r"\s*(\[\s*\{|\{.*\}[ \t]*\n\s*\{)", text.read(1 << 20)):
            return None
        text.seek(0)
        try:
            return json.load(text)
        except (ValueError, RecursionError):
            return None


def _whole_table(files: Files, path: Path, value: Any) -> _Table | None:
    """None if the value is one row. The layouts are named as pandas' `orient` names them."""
    match value:
        case [list(first), *_]:  # values
            return _Table([""] * len(first), value)
        case {"columns": list(names), "data": list(rows)}:  # split
            return _labelled(path, names, rows, value.get("index"))
        case {"index": list(labels), "data": list(cells), "name": name}:  # split, of a Series
            return _labelled(path, [name or "x"], [[cell] for cell in cells], labels)
        case {"schema": {"fields": list()} as schema, "data": [dict(), *_] as records}:  # table
            return _Table(*_aligned(path, records), schema.get("primaryKey") or [])
    if not (value and isinstance(value, dict) and format_of(path) == "json"):
        return None
    kinds = set(map(type, value.values()))
    if kinds == {dict}:  # columns, or index
        inner, lines = _aligned(path, value.values())
        if _are_integers(inner) and not _are_integers(value):
            return _labelled(path, list(value), _transposed(lines), list(map(int, inner)))
        if _are_integers(value) and not _are_integers(inner):
            return _labelled(path, inner, lines, list(map(int, value)))
        raise InputError(
            f"{path} is an object of objects, and either level may be the rows; "
            'save it with orient="split" or orient="table"'
        )
    if len(files.paths) > 1 and (kinds != {list} or len(value) == 1):
        return None
    if kinds == {list} and len(set(map(len, value.values()))) == 1:  # A list for each column.
        return _Table(list(value), _transposed(value.values()))
    if len(files.paths) == 1 and (kinds & {list, dict} or _are_integers(value)):
        raise _no_rows(path)
    return None


def _aligned(path: Path, records: Iterable[Any]) -> tuple[list[str], list[list[Any]]]:
    """The keys of these objects, and each object's values in that order."""
    if not all(isinstance(record, dict) for record in records):
        raise _no_rows(path)
    keys = list(dict.fromkeys(key for record in records for key in record))
    return keys, [[record.get(key) for key in keys] for record in records]


def _transposed(lines: Iterable[list[Any]]) -> list[list[Any]]:
    return list(map(list, zip(*lines, strict=True)))


def _are_integers(keys: Iterable[str]) -> bool:
    return all(re.fullmatch("0|-?[1-9][0-9]{0,17}", key) for key in keys)


def _labelled(path: Path, names: list[Any], rows: list[Any], labels: Any) -> _Table:
    """Adds the row labels as a column, unless they only count the rows."""
    if labels in (None, list(range(len(rows)))):
        return _Table(names, rows)
    if not isinstance(labels, list) or len(labels) != len(rows):
        raise InputError(f"{path} does not have one index label for each row; save it again")
    pairs = zip(rows, labels, strict=True)
    rows = [[*row, label] if isinstance(row, list) else row for row, label in pairs]
    names = distinct_names([*map(str, names), "index"])
    return _Table(names, rows, names[-1:])


def _write_rows(path: Path, table: _Table, copy: Path) -> None:
    names = distinct_names(map(str, table.names))
    with copy.open("w", encoding="utf-8") as text:
        for number, row in enumerate(table.rows):
            if not isinstance(row, list) or len(row) != len(names):
                raise InputError(
                    f"{path}, row {number} (from 0) does not have one value for each column; "
                    "correct it"
                )
            print(json.dumps(dict(zip(names, row, strict=True))), file=text)


def _no_rows(name: object) -> InputError:
    return InputError(f"{name} needs one object for each row, such as {_EXAMPLE}")


def _in_users_terms(message: str, files: Files) -> str:
    copy = re.search(r"(\d+)\.json", message)
    reason = re.sub(r' in file ".*?"|^.*? Error: | Try .*', "", message)
    return f"{files.paths[int(copy[1])] if copy else files.name}: {reason}"
