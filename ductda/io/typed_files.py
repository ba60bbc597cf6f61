"""Files that state their columns' types: Parquet, Arrow IPC and JSON."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import duckdb
import pyarrow as pa

from ductda.engine.failures import first_line
from ductda.errors import InputError
from ductda.io.files import Files, as_pattern, first_rows, open_bytes, parsing
from ductda.io.source import Source
from ductda.io.spark_input import scan_on_cluster
from ductda.io.tables import read_arrow_table, typed_source

_ARROW_FILE_MARK = b"ARROW1"


def read_parquet(files: Files) -> Source:
    """The one place that decides which engine scans Parquet: the `engine` of the result."""
    engine = files.engine.local
    patterns = [as_pattern(path) for path in files.paths]
    paths = [str(path.absolute()) for path in files.paths]
    found = engine.rows(engine.sql("input/parquet_sizes", files=patterns, paths=paths))
    sizes = [row["size"] for row in found]
    plain = engine.sql("input/parquet", files=patterns, starts=None)
    if {"file_index", "file_row_number"} & {name.lower() for name in engine.schema(plain).names}:
        relation = engine.sql("input/numbered", rows=plain)  # They hide DuckDB's own columns.
    else:
        relation = engine.sql("input/parquet", files=patterns, starts=first_rows(sizes))
    source = typed_source(engine, files.name, relation)
    return scan_on_cluster(files, replace(source, locate=files.locator(sizes), files=len(sizes)))


def read_arrow(files: Files) -> Source:
    parts = [_arrow_file(path) for path in files.paths]
    try:
        whole = pa.concat_tables(parts, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"the files of {files.name} differ: {error}; make them alike") from error
    source = read_arrow_table(files.engine.local, files.name, whole)
    return replace(source, locate=files.locator([len(part) for part in parts]), files=len(parts))


def read_json(files: Files) -> Source:
    engine = files.engine.local
    copies = [files.folder / f"{number}.json" for number in range(len(files.paths))]
    for path, copy in zip(files.paths, copies, strict=True):
        with files.text(path) as text, copy.open("w", encoding="utf-8") as clean:
            shutil.copyfileobj(text, clean)
    patterns = [as_pattern(copy) for copy in copies]
    try:
        found = engine.rows(engine.sql("input/json_types", files=patterns))
    except duckdb.InvalidInputException as error:
        raise InputError(_in_users_terms(first_line(error), files)) from error
    except duckdb.BinderException as error:
        example = '{"x": 1, "y": 2}'
        raise InputError(
            f"{files.name} needs one object for each row, such as {example}"
        ) from error
    # A column of mixed values is read as text, so that its stray words are pointed at.
    mixed = {row["name"] for row in found if row["type"] == "JSON"}
    types = {row["name"]: row["read_as"] for row in found}
    rows = engine.sql("input/json", files=patterns, types=types)
    source = typed_source(engine, files.name, engine.sql("input/numbered", rows=rows))

    def locate(row: int) -> str:
        each = (engine.sql("input/json", files=[file], types=types) for file in patterns)
        return files.locator([engine.count(rows) for rows in each])(row)

    columns = [
        replace(c, kind="number", text=c.name) if c.name in mixed else c for c in source.columns
    ]
    return replace(source, columns=columns, locate=locate, files=len(copies))


def _arrow_file(path: Path) -> pa.Table:
    with parsing(path, "Arrow IPC", pa.ArrowException), open_bytes(path) as raw:
        is_file = raw.peek(len(_ARROW_FILE_MARK)).startswith(_ARROW_FILE_MARK)
        content = raw if path.suffix.lower() == ".gz" else pa.memory_map(str(path))
        return (pa.ipc.open_file if is_file else pa.ipc.open_stream)(content).read_all()


def _in_users_terms(message: str, files: Files) -> str:
    copy = re.search(r"(\d+)\.json", message)
    reason = re.sub(r' in file ".*?"|^.*? Error: | Try .*', "", message)
    return f"{files.paths[int(copy[1])] if copy else files.name}: {reason}"
