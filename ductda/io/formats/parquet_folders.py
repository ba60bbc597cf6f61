"""Which files of a folder make up a Parquet table, and what the folders' names add to it."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from ductda.errors import InputError

# Such tables keep the files of deleted and overwritten rows, and only a log tells them apart.
_TABLE_LOGS = {
    "_delta_log": "Delta Lake",
    ".hoodie": "Hudi",
    "metadata/*.metadata.json": "Iceberg",
    "snapshot/snapshot-[0-9]*": "Paimon",
    "ducklake-*.parquet": "DuckLake",
}
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def files_in_folder(folder: Path) -> list[Path]:
    """As in pyarrow, these are all files, except below or with a name that starts with _ or ."""
    import pyarrow.dataset

    top = folder.resolve()
    # Given a schema, pyarrow opens none of the files.
    dataset = pyarrow.dataset.dataset(top, schema=pa.schema([]), format="parquet")
    found = [folder / Path(file).relative_to(top) for file in sorted(dataset.files)]
    _check_has_no_log(str(folder), folder, found)
    if not found:
        raise InputError(f"{folder} is a folder with no Parquet file; name a file or a glob")
    for file in found:
        with file.open("rb") as raw:
            if raw.read(3) != b"PAR":
                raise InputError(
                    f"{folder} is read as a folder of Parquet files, and {file} is not one; "
                    f"move it, or give a glob such as '{folder / '**' / '*.parquet'}'"
                )
    return found


def base_of_glob(pattern: str) -> Path:
    """The folder that is named before the first wildcard."""
    return Path(*takewhile(lambda part: not re.search(r"[*?[]", part), Path(pattern).parent.parts))


def finished_parts(pattern: str, paths: Sequence[Path]) -> list[Path]:
    """A glob's Parquet files, without those in folders such as _temporary that it does not name."""
    named = Path(pattern).parts
    _check_has_no_log(pattern, base_of_glob(pattern), paths)
    return [
        path
        for path in paths
        if not any(part.startswith("_") and part not in named for part in path.parent.parts)
    ]


def _check_has_no_log(name: str, base: Path, paths: Iterable[Path]) -> None:
    """A table's log lies at its top, which a partition or Iceberg's data folder is below."""
    folders = set()
    for folder in map(Path.resolve, {base, *(path.parent for path in paths)}):
        folders.add(folder)
        while "=" in folder.name or folder.name == "data":
            folders.add(folder := folder.parent)
    refuse_logged_table(name, lambda log: any(any(folder.glob(log)) for folder in folders))


def refuse_logged_table(name: str, has: Callable[[str], bool]) -> None:
    """`has` says whether a glob matches anything in the table's folder."""
    for log, kind in _TABLE_LOGS.items():
        if has(log):
            raise InputError(
                f"{name} holds files of a table in the {kind} format, which may include deleted "
                "rows; read it with that format's own library and pass the result, or export it "
                "to plain Parquet"
            )


def partitions(base: Path, paths: Sequence[Path]) -> dict[str, list[str | None]]:
    """For each key of the folders below `base` that are named like year=2020, each file's value."""
    found: dict[str, list[str | None]] = {}
    for number, path in enumerate(paths):
        for folder in path.absolute().parent.relative_to(base.absolute()).parts:
            key, is_partition, value = map(unquote, folder.partition("="))
            if key and is_partition:
                if key not in found:
                    found[key] = [None] * len(paths)
                found[key][number] = None if value == _NO_VALUE else value
    return found
