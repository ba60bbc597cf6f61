"""Files that state their columns' types: Parquet and Arrow IPC."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from ductda.errors import InputError
from ductda.io.files import Files, as_pattern, first_rows, open_bytes, parsing, row_locator
from ductda.io.formats.ml_vectors import with_vectors_as_lists
from ductda.io.formats.pandas_index import saved_index, with_index, with_range_as_column
from ductda.io.formats.parquet_folders import partitions
from ductda.io.formats.spark_input import scan_on_cluster
from ductda.io.formats.tables import read_arrow_table, typed_source
from ductda.io.formats.wide_parquet import read_wide_parquet, wide_schema
from ductda.io.source import Source

_ARROW_FILE_MARK = b"ARROW1"


def read_parquet(files: Files) -> Source:
    """The one place that decides which engine scans Parquet: the `engine` of the result."""
    engine = files.engine.local
    patterns = [as_pattern(path) for path in files.paths]
    paths = [str(path.absolute()) for path in files.paths]
    footers = engine.rows(engine.sql("input/parquet_footers", files=patterns, paths=paths))
    sizes = [footer["size"] for footer in footers]
    indexes = [saved_index(footer["pandas"], footer["size"]) for footer in footers]
    stored = engine.sql("input/parquet", files=patterns, paths=None)
    wide = wide_schema(files) if files.engine is engine else None
    taken = {name.lower() for name in (wide or engine.schema(stored)).names}

    def new_columns(found: dict[str, Any]) -> dict[str, Any]:
        """Of two columns with one name, the one in the files stands."""
        new = {name: values for name, values in found.items() if name.lower() not in taken}
        taken.update(map(str.lower, new))
        return new

    hides_places = bool({"file_index", "file_row_number"} & taken)
    folders = partitions(files.base, files.paths)
    labels = new_columns(folders)
    ranges = new_columns(
        {name: [i.ranges.get(name) for i in indexes] for name in indexes[0].ranges}
    )
    relation = engine.sql(
        "input/parquet",
        files=patterns,
        paths=paths,
        starts=first_rows(sizes),
        hides_places=hides_places,
        labels=labels,
        ranges=ranges,
    )
    if wide:
        source = read_wide_parquet(files, wide, labels, ranges)
    else:
        source = typed_source(engine, files.name, relation)
    source = with_vectors_as_lists(source)
    source = replace(source, locate=row_locator(files.paths, sizes), files=len(sizes))
    # Spark lets a folder's name overwrite a column, so it sees either all such names or none.
    source = scan_on_cluster(files, source, reads_folder_names=bool(labels) and labels == folders)
    return with_index(source, {*ranges, *(name for index in indexes for name in index.columns)})


def read_arrow(files: Files) -> Source:
    parts = [with_range_as_column(_arrow_file(path)) for path in files.paths]
    try:
        whole = pa.concat_tables(parts, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"the files of {files.name} differ: {error}; make them alike") from error
    source = read_arrow_table(files.engine.local, files.name, whole)
    return replace(
        source, locate=row_locator(files.paths, [len(part) for part in parts]), files=len(parts)
    )


def _arrow_file(path: Path) -> pa.Table:
    with parsing(path, "Arrow IPC", pa.ArrowException), open_bytes(path) as raw:
        is_file = raw.peek(len(_ARROW_FILE_MARK)).startswith(_ARROW_FILE_MARK)
        content = raw if path.suffix.lower() == ".gz" else pa.memory_map(str(path))
        return (pa.ipc.open_file if is_file else pa.ipc.open_stream)(content).read_all()
