"""Matrix Market files, as rows of entries or as a matrix."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np

from ductda.errors import InputError
from ductda.io.files import Files, first_content_line, format_library
from ductda.io.limits import check_declared, check_row_count
from ductda.io.source import ROW, Pick
from ductda.io.text.cells import Cells
from ductda.io.text.delimiters import WHITESPACE
from ductda.io.text.layout import TextLayout
from ductda.io.text.reader import Body

_BANNER = re.compile(r"%%?matrixmarket\s+matrix\s+(coordinate|array)\s+(\S+)\s+(\S+)\s*")
_FORTRAN_EXPONENT = re.compile(r"(?<=[0-9.])[dD](?=[-+]?[0-9])")
_CHUNK = 1 << 20


class Header(NamedTuple):
    size: int
    entries: int
    is_sparse: bool
    is_symmetric: bool
    has_values: bool


def matrix_market_body(path: Path, text: TextIO) -> tuple[Header, Body]:
    """The rows are src, dst and value, or those of them that the file has."""
    banner = _BANNER.fullmatch(text.readline().lstrip().lower())
    if not banner:
        raise InputError(
            f"{path}, line 1: expected a line such as '%%MatrixMarket matrix coordinate real "
            "general'; if the file is a plain edge list, give it the ending .txt"
        )
    storage, field, symmetry = banner.groups()
    for word in (field, symmetry):
        if word not in ("real", "double", "integer", "pattern", "general", "symmetric"):
            raise InputError(
                f"{path} holds a {word} matrix; save it as real, integer or pattern, and as "
                "general or symmetric"
            )
    is_sparse, is_symmetric = storage == "coordinate", symmetry == "symmetric"
    number, line = first_content_line(text, "%")
    counts = line.split()
    if len(counts) != 2 + is_sparse or not all(re.fullmatch("[0-9]{1,18}", n) for n in counts):
        expected = "rows, columns and entries" if is_sparse else "rows and columns"
        raise InputError(f"{path}, line {number + 1}: expected the numbers of {expected}")
    size, columns, *listed = map(int, counts)
    if size != columns:
        raise InputError(
            f"{path} has the shape ({size}, {columns}), and the matrix of a graph or of "
            "distances is square; if its rows are points, save it as .npy"
        )
    entries = listed[0] if is_sparse else size * (size + 1) // 2 if is_symmetric else size * size
    header = Header(size, entries, is_sparse, is_symmetric, field != "pattern" or not is_sparse)
    names = (*(("src", "dst") if is_sparse else ()), *(("value",) if header.has_values else ()))
    return header, (TextLayout(WHITESPACE, names), number + 1, _with_plain_exponents(text))


def load_matrix_market(files: Files, needs_values: bool = True) -> Any:
    """A NumPy array or a SciPy sparse matrix. The entries of a pattern are 1.

    SciPy's own reader stops at the first odd character of a number, and so reads 1,5 as 1.
    """
    path, cells = files.paths[0], Cells(files)
    with files.text(path) as text:
        header, body = matrix_market_body(path, text)
        if needs_values and not header.has_values:
            raise InputError(f"{path} says which pairs are joined, but not their distances")
        cells.add(path, *body)
    source, size = cells.source(), header.size
    remedy = "correct the header, or copy the file again"
    check_row_count(str(path), source.size or 0, header.entries, remedy)
    check_declared(files.engine, files.name, size, header.entries)
    picks = {column.name: Pick(column, "number") for column in source.columns}
    table = source.engine.fetch(source.select(picks)).sort_by(ROW)
    found = {name: table[name].to_numpy() for name in picks}
    for column in source.columns:
        numbers = found[column.name]
        is_bad, expected = np.isnan(numbers), "a number"
        if column.name != "value":
            is_bad = (numbers < 1) | (numbers > size) | (numbers != np.floor(numbers))
            expected = f"one of the vertices 1 to {size}"
        if is_bad.any():
            raise source.bad_cell(int(is_bad.argmax()), column, expected, "correct it")
    values = found.get("value", np.ones(header.entries))
    if not header.is_sparse:
        return _dense(header, values)
    rows, columns = (found[end].astype(np.int32) - 1 for end in ("src", "dst"))
    if header.is_symmetric:  # Add the mirror images that the file does not list itself.
        lacking = ~np.isin(columns * np.int64(size) + rows, rows * np.int64(size) + columns)
        rows, columns = np.append(rows, columns[lacking]), np.append(columns, rows[lacking])
        values = np.append(values, values[lacking])
    return format_library("scipy.sparse", path).coo_array((values, (rows, columns)), (size, size))


def _dense(header: Header, values: Any) -> Any:
    """The file lists column after column, and of a symmetric matrix the lower triangle."""
    if not header.is_symmetric:
        return values.reshape(header.size, header.size).T
    square = np.empty((header.size, header.size))
    upper = ~np.tri(header.size, k=-1, dtype=bool)
    square[upper] = square.T[upper] = values
    return square


def _with_plain_exponents(text: TextIO) -> Iterator[str]:
    while chunk := text.read(_CHUNK) + text.readline():
        yield _FORTRAN_EXPONENT.sub("e", chunk) if "D" in chunk or "d" in chunk else chunk
