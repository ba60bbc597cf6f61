"""Refuses input with no `--kind` that looks like another kind than the command expects."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import compress, islice, product
from pathlib import Path
from typing import Any

import numpy as np

from ductda.engine.base import Engine
from ductda.errors import InputError
from ductda.io.column_names import XYZ
from ductda.io.edge_roles import has_edge_names, has_end_names
from ductda.io.files import format_of
from ductda.io.limits import long_csv
from ductda.io.matrices.checks import ROUNDING
from ductda.io.matrices.lines import split_lines
from ductda.io.matrices.shapes import Array, is_sparse
from ductda.io.matrices.text_files import RIPSER_ENDINGS
from ductda.io.opening import open_files, usual_reader
from ductda.io.options import InputOptions
from ductda.io.source import Column, Pick, Source
from ductda.io.text.patterns import to_number
from ductda.io.text.reader import read_text

_KIND_OF_ENDING = {
    **dict.fromkeys([*RIPSER_ENDINGS, "distance_matrix", "dipha", "mtx"], "matrix"),
    **dict.fromkeys(["col", "clq", "gr", "edgelist"], "edges"),
}
_ADVICE = {
    "edges": "edges",
    "matrix": "matrix for distances, --kind adjacency for a graph",
    "correlation": "correlation for correlations, --kind adjacency for a graph",
    "adjacency": "adjacency if 0 means no edge, --kind matrix for distances",
}
# A square of two rows is as likely to be two points, and so are fewer rows of a triangle.
_FEWEST_ROWS = 3
# With fewer rows, one sign of a matrix may be chance, as among the corners of a tetrahedron.
_FEWEST_TELLING_ROWS = 5
_CORNER = 12


@contextmanager
def expecting_points(engine: Engine, data: Any, options: InputOptions) -> Iterator[None]:
    """Around the reading of points, whose failure a triangle of distances would explain."""
    if options.kind not in (None, "points"):
        raise InputError(f"this needs the coordinates of points, which --kind {options.kind} lacks")
    is_path = isinstance(data, str | os.PathLike) and os.path.isfile(data)  # noqa: PTH113
    name = os.fspath(data) if is_path else "the array"
    check_is_not_sparse(data, "matrix")
    if options.kind is None and is_path and (kind := _KIND_OF_ENDING.get(format_of(Path(data)))):
        raise _mistaken(name, f"has the extension .{format_of(Path(data))}", kind)
    try:
        yield
    except InputError as error:
        if options.kind is None:
            steps = np.diff(_text_widths(engine, data, options) if is_path else _list_widths(data))
            if len(steps) >= _FEWEST_ROWS - 1 and set(steps.tolist()) in ({1}, {-1}):
                raise _mistaken(name, "is a triangle", "matrix") from error
        raise


def check_is_not_sparse(data: Any, kind: str) -> None:
    if is_sparse(data):
        raise InputError(f"a sparse matrix is no table of rows; give --kind {_ADVICE[kind]}")


def check_is_no_edge_list(source: Source, options: InputOptions) -> None:
    if options.kind is None and options.columns is None and has_edge_names(source):
        raise _mistaken(source.name, "has the column names of an edge list", "edges")


def check_is_no_matrix(source: Source, options: InputOptions) -> None:
    """A symmetric square with one value on its diagonal is no points. In a larger square, either
    sign is enough."""
    numeric = [c for c in source.columns if c.is_numeric and not c.is_index]
    if options.kind is not None or options.columns is not None or source.coordinates:
        return
    has_axes = tuple(column.name.lower() for column in numeric[-3:]) == XYZ
    for size, corner in _squares(source, numeric):
        diagonal = _diagonal_value(corner)
        signs = [_is_symmetric(corner), diagonal is not None]
        are_unit_vectors = np.array_equal(corner != 0, np.eye(len(corner)))
        are_repeats = size <= _CORNER and (corner == corner[0]).all()
        if are_unit_vectors or are_repeats or (has_axes and diagonal != 1):
            continue
        above = corner[np.triu_indices(len(corner), 1)]
        # Fractions that all differ are not mirrored by chance.
        is_telling = size >= _FEWEST_TELLING_ROWS or (
            signs[0] and len(set(above[above > np.floor(above)].tolist())) == len(above)
        )
        if all(signs) or (any(signs) and is_telling):
            sign = "is symmetric" if diagonal is None else f"has {diagonal:g} on its diagonal"
            kind = "correlation" if diagonal == 1 else "matrix"
            raise _mistaken(source.name, f"is square and {sign}", kind)


def check_is_no_adjacency(source: Source, options: InputOptions) -> None:
    """A square is no edge list, unless its names say so. A small one needs a further sign."""
    if options.kind is not None or options.columns is not None or has_end_names(source):
        return
    columns = [column for column in source.columns if not column.is_index]
    cells = [column for column in columns if column.is_numeric]
    if not any(column.is_numeric for column in columns[1:]):  # True and False, perhaps.
        cells = columns
    for size, corner in _squares(source, cells):
        # Symmetry alone is no sign: the edges (1, 2, 3), (2, 3, 4) and (3, 4, 5) have it.
        is_unlike_ids = np.count_nonzero(corner == 0) > 1 or _diagonal_value(corner) is not None
        if (
            size >= _FEWEST_TELLING_ROWS
            or np.isin(corner, (0, 1)).all()
            or not corner.diagonal().any()
            or (_is_symmetric(corner) and is_unlike_ids)
        ):
            raise _mistaken(source.name, "is square", "adjacency", expected="edges")
    if len(cells) > 3 and not source.named:
        picks = {f"x{at}": Pick(column, "number") for at, column in enumerate(cells[:_CORNER])}
        if {row[x] for row in source.span(picks, _CORNER) for x in picks} <= {0, 1}:
            raise InputError(
                f"{source.name} holds only 0 and 1, as an incidence matrix does; list its pairs "
                "as edges, or give --kind edges if its first two columns are their ends"
            )


def _squares(source: Source, columns: list[Column]) -> Iterator[tuple[int, Array]]:
    """The size and the top left corner of each square that the columns can be read as.

    Their first row and their first column may be labels. The rest of a wide table is never read.
    """
    width = len(columns)
    if width < _FEWEST_ROWS or abs((source.size or width) - width) > 1:
        return
    picks = {f"x{at}": Pick(column, "number") for at, column in enumerate(columns[: _CORNER + 1])}
    rows = source.span(picks, width + 2)
    values = np.array([[row[x] for x in picks] for row in rows[: _CORNER + 1]])
    for above, beside in product((0, 1), repeat=2):
        size = width - beside
        if size == len(rows) - above >= _FEWEST_ROWS and not (above and source.named):
            labels = compress([values[0, beside:], values[above:, 0]], [above, beside])
            if all(len(set(line.tolist())) == len(line) for line in labels):
                yield size, values[above : above + _CORNER, beside : beside + _CORNER]


def _is_symmetric(corner: Array) -> bool:
    """A missing entry may mirror any other, since one half is often left blank."""
    is_close = np.isclose(corner, corner.T, rtol=0, atol=_noise(corner))
    is_missing = np.isnan(corner)
    is_mostly_given = 3 * is_missing.sum() < 2 * corner.size
    return bool(is_mostly_given and (is_close | is_missing | is_missing.T).all())


def _diagonal_value(corner: Array) -> float | None:
    """0, 1 or inf, if each entry on the diagonal is that or is missing."""
    given = corner.diagonal()[~np.isnan(corner.diagonal())]
    noise = _noise(corner)
    fitting = (x for x in (0, 1, np.inf) if np.allclose(given, x, rtol=0, atol=noise))
    return next(fitting, None) if len(given) > 1 else None


def _noise(corner: Array) -> float:
    """What rounding may change, judged by the spread, since points may lie far from the origin."""
    finite = corner[np.isfinite(corner)]
    return ROUNDING * float(np.ptp(finite)) if len(finite) else 0


def _mistaken(name: str, sign: str, kind: str, expected: str = "points") -> InputError:
    return InputError(
        f"{name} {sign}; give --kind {_ADVICE[kind]}, "
        f"or --kind {expected} if its rows are {expected}"
    )


def _text_widths(engine: Engine, path: Any, options: InputOptions) -> list[int]:
    """How many numbers each of the first rows has."""
    with suppress(InputError, long_csv.Error), ExitStack() as opened:
        files = open_files(engine, path, options, opened)
        if usual_reader(files) is read_text:
            with files.text(files.paths[0], long_lines=True) as text:
                rows = islice(split_lines(files, files.paths[0], text)[1], _CORNER)
                widths = (sum(to_number(cell) is not None for cell in row) for _, row in rows)
                return list(filter(None, widths))
    return []


def _list_widths(data: Any) -> list[int]:
    rows = data[:_CORNER] if isinstance(data, list | tuple) else ()
    return [len(row) for row in rows if isinstance(row, list | tuple | np.ndarray)]
