"""Chooses the reader for the user's data."""

import glob
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ductda.engine.base import Engine, Table
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.io.files import Files, format_of
from ductda.io.formats import (
    arrays,
    json_files,
    meshes,
    molecules,
    spreadsheets,
    tables,
    typed_files,
)
from ductda.io.formats.ml_vectors import with_vectors_as_lists
from ductda.io.formats.parquet_folders import base_of_glob, files_in_folder, finished_parts
from ductda.io.formats.spark_input import read_from_cluster
from ductda.io.options import InputOptions
from ductda.io.source import Source
from ductda.io.text import reader as text
from ductda.io.text.first_row import check_first_row

Reader = Callable[[Files], Source]


# A new input format is a function from `Files` to `Source`, and a line here.
_READERS: dict[str, Reader] = {
    extension: reader
    for extensions, reader in {
        "parquet pq parq": typed_files.read_parquet,
        "arrow arrows feather ipc": typed_files.read_arrow,
        "json jsonl ndjson": json_files.read_json,
        "xlsx xlsm xls ods": spreadsheets.read_spreadsheet,
        "npy": arrays.read_npy,
        "npz": arrays.read_npz,
        "off noff": meshes.read_off,
        "obj": meshes.read_obj,
        "ply": meshes.read_ply,
        "xyz extxyz": molecules.read_xyz,
        "pdb ent pdb1": molecules.read_pdb,
    }.items()
    for extension in extensions.split()
}
IMAGE_ENDINGS = "png tif tiff jpg jpeg bmp gif pgm pbm ppm webp"
_NOT_READ = {
    IMAGE_ENDINGS: "an image; `ductda barcode` reads it with --kind grid",
    "cif mmcif": "a CIF or mmCIF file, which is not read; convert it to PDB or XYZ",
    "gro mol mol2 sdf": "in a molecule format that is not read; save it as PDB",
    "zip bz2 xz zst 7z": "compressed, and only .gz is read; unpack it first",
}


@contextmanager
def open_source(
    engine: Engine, data: Any, options: InputOptions, reader: Reader | None = None
) -> Iterator[Source]:
    """Any input as a `Source`, which can be scanned until the block ends.

    `reader` replaces the one that a file's ending would choose.
    """
    local = engine.local
    with ExitStack() as opened:
        if on_cluster := read_from_cluster(engine, data):
            source = on_cluster
        elif not isinstance(data, str | os.PathLike):
            source = tables.read_object(local, data)
        elif not is_file(data) and (table := tables.find_named_table(local, str(data), opened)):
            source = table
        else:
            files = open_files(engine, data, options, opened)
            with blamed_on_input(files.name):
                source = (reader or usual_reader(files))(files)
        stored = source.relation
        if source.engine is local:
            source = with_vectors_as_lists(source)
        check_first_row(source, "anything")
        source.check_where(options.where)
        yield source
        if isinstance(stored, Table):
            source.engine.drop(stored)


def open_files(
    engine: Engine,
    name: str | os.PathLike[str],
    options: InputOptions,
    opened: ExitStack,
    also_read: str = "",
) -> Files:
    """`also_read` names endings that are usually refused, but that the caller can read."""
    folder = opened.enter_context(TemporaryDirectory(dir=engine.local.database.scratch.path))
    given = os.path.expanduser(name)  # noqa: PTH111
    if os.path.isdir(given):  # noqa: PTH112
        paths, extension, base = files_in_folder(Path(given)), "parquet", Path(given)
    else:
        paths = _matching(name, given, also_read)
        extension = format_of(paths[0])
        base = Path(given).parent if is_file(name) else base_of_glob(given)
    return Files(engine, os.fspath(name), paths, extension, base, options, Path(folder), opened)


def usual_reader(files: Files) -> Reader:
    return _READERS.get(files.format, text.read_text)


def is_file(name: str | os.PathLike[str]) -> bool:
    """Pipes count. Unlike pathlib, os.path takes any text, however long or odd."""
    path = os.path.expanduser(name)  # noqa: PTH111
    return os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112


def _matching(name: str | os.PathLike[str], pattern: str, also_read: str) -> list[Path]:
    """The files in the order of their names. A file's own name is never taken as a pattern."""
    if is_file(name):
        paths = [Path(pattern)]
    else:
        found = glob.glob(pattern, recursive=True)  # noqa: PTH207
        paths = [Path(path) for path in sorted(set(found)) if is_file(path)]
        if paths and _READERS.get(format_of(paths[0])) is typed_files.read_parquet:
            paths = finished_parts(pattern, paths)
    if not paths:
        hint = "standard input is /dev/stdin" if name == "-" else "check the name"
        raise InputError(f"{name}: no such file, and no such table; {hint}")
    for path in paths:
        if _READERS.get(format_of(path)) is not _READERS.get(format_of(paths[0])):
            raise InputError(f"{name} matches both {paths[0]} and {path}; keep to one format")
        for extensions, reason in _NOT_READ.items():
            if format_of(path) in extensions.split() and extensions != also_read:
                raise InputError(f"{path} is {reason}")
        if path.is_file() and path.stat().st_size == 0:
            raise InputError(f"{path} is empty; give a file with at least one row")
    return paths
