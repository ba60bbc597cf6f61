"""The files behind one input, and opening them."""

import codecs
import glob
import gzip
import importlib
import io
import json
import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, TextIO

from ductda.engine.base import Engine
from ductda.errors import InputError
from ductda.io.limits import with_bounded_lines
from ductda.io.options import InputOptions

# How binary files start, and what to do with each when it comes in the place of text.
_BINARY_FORMATS = {
    rb"(?s).{8}DUCK..\0\0": "a DuckDB database; add a table to its name, as in shop.duckdb:points",
    rb"SQLite format 3\0": "a SQLite database; export the table to Parquet or CSV",
    rb"\x89HDF|CDF[\x01\x02\x05]": "an HDF5 or netCDF file; save the array as .npy or Parquet",
    rb"MATLAB \d\.\d MAT": "a MATLAB file; save the array as .npy or CSV",
    rb"\x80[\x02-\x05]": "a Python pickle, which may run code; save the data as .npy or Parquet",
    rb"PAR1\x15": "a Parquet file; give it the ending .parquet",
    rb"ARROW1\0": "an Arrow file; give it the ending .arrow",
    rb"\x93NUMPY": "a NumPy array; give it the ending .npy",
    rb"\x1f\x8b": "compressed with gzip; add the ending .gz",
    rb"PK\x03\x04": "a zip archive; unpack it, or give it its ending, such as .xlsx or .npz",
}


@dataclass(frozen=True)
class Files:
    engine: Engine
    name: str
    """The path or glob as the user gave it."""
    paths: list[Path]
    format: str
    """The files' extension, such as csv. It is parquet for a folder."""
    base: Path
    """The folder that the user named. Only the folders below it may be partitions."""
    options: InputOptions
    folder: Path
    """For temporary files, which go when the source is closed."""
    opened: ExitStack
    """For whatever else must last until then."""

    @contextmanager
    def text(self, path: Path, *, long_lines: bool = False) -> Iterator[TextIO]:
        """The file's text, unzipped and decoded, with each kind of line end as a newline.

        A line past the limit is refused, unless the caller reads `long_lines` piece by piece.
        """
        with open_bytes(path) as given:
            is_json = self.format in ("json", "jsonl", "ndjson")
            raw = given if long_lines else with_bounded_lines(given, path, is_json=is_json)
            for start, format_and_remedy in _BINARY_FORMATS.items():
                if re.match(start, raw.peek(16)[:16]):
                    raise InputError(f"{path} is {format_and_remedy}")
            encoding = self.options.encoding or json.detect_encoding(raw.peek(4)[:4])
            try:
                is_utf8 = codecs.lookup(encoding).name == "utf-8"
                stream = io.TextIOWrapper(raw, "utf-8-sig" if is_utf8 else encoding)
            except LookupError as error:
                raise InputError(
                    f"unknown --encoding {encoding!r}; try utf-8, utf-16 or cp1252"
                ) from error
            try:
                if "\0" in raw.peek(1).decode(encoding, "ignore").partition("\n")[0]:
                    raise InputError(
                        f"{path} is a binary file, not {encoding.removesuffix('-sig')} text; give "
                        "it the ending of its format, save it as Parquet or CSV, or set --encoding"
                    )
                yield stream
            except UnicodeError as error:
                raise InputError(
                    f"{path} is not {encoding.removesuffix('-sig')} text; set --encoding (Excel on "
                    "Windows often saves cp1252), or give the file the ending of its format"
                ) from error


def row_locator(files: Sequence[object], sizes: Sequence[int]) -> Callable[[int], str]:
    """Names the file and the row in it, given how many rows each file has."""
    starts = first_rows(sizes)

    def locate(row: int) -> str:
        file = bisect_right(starts, row) - 1
        return f"{files[file]}, row {row - starts[file]} (from 0)"

    return locate


def first_rows(sizes: Sequence[int]) -> list[int]:
    return [0, *accumulate(sizes[:-1])]


def first_content_line(text: Iterable[str], comment: str) -> tuple[int, str]:
    """The next line that is neither blank nor a comment, and how many lines that took."""
    lines = enumerate((line.lstrip() for line in text), start=1)
    return next(((n, line) for n, line in lines if line[:1] not in ("", comment)), (1, ""))


def as_pattern(path: Path) -> str:
    """DuckDB takes every path as a glob."""
    return glob.escape(str(path.absolute()))


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    with (
        parsing(path, "gzip", gzip.BadGzipFile, EOFError, zlib.error),
        gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as raw,
    ):
        yield raw


@contextmanager
def parsing(path: Path, kind: str, *failures: type[Exception]) -> Iterator[None]:
    """Around a library's reader, whose `failures` mean that the file is at fault."""
    try:
        yield
    except failures as error:
        reason = " ".join(str(error).split())
        raise InputError(f"{path} is not a sound {kind} file ({reason}); save it again") from error


def format_library(module: str, path: Path) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0].replace("_", "-")
        raise InputError(f"{path} needs the extra `formats`; run: pip install {package}") from error
