"""A square matrix as strips of entries, whichever part of it was given."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ductda.errors import InputError
from ductda.io.options import InputOptions
from ductda.io.source import counted

Array = NDArray[Any]

_STRIP_ENTRIES = 1 << 18


class Strip(NamedTuple):
    """Some entries. No pair of points is in two strips, or twice in one."""

    rows: Array
    columns: Array
    values: Array
    mirror: Array | None = None
    """The entries across the diagonal, if both halves were given."""


@dataclass(frozen=True)
class GivenMatrix:
    size: int
    layout: str
    strips: Callable[[], Iterator[Strip]]
    labels: Sequence[str] | None = None
    lines: Sequence[int] | None = None
    """The line of a text file that holds each row."""


def diagonal_of(options: InputOptions) -> int:
    """The entry that pairs a row with itself."""
    return 1 if options.kind == "correlation" else 0


def from_array(name: str, array: Array, options: InputOptions) -> GivenMatrix:
    """A square, or in one dimension what SciPy's `pdist` gives."""
    layout = options.layout
    _check_numbers(name, array)
    if array.ndim == 1:
        options = replace(options, layout=layout or "condensed")
        return _from_list(name, array, options, may_have_diagonal=True)
    _check_square(name, array.shape, options)
    if layout == "condensed":
        raise InputError(f"{name} is square, not condensed; leave out --layout")
    size = len(array)

    def row(i: int) -> tuple[int, Array, Array | None]:
        if layout == "lower":
            return 0, array[i, : i + 1], None
        return i, array[i, i:], None if layout == "upper" else array[i:, i]

    return _by_rows(size, layout or "full", row)


def from_rows(
    name: str,
    values: Array,
    widths: Array,
    options: InputOptions,
    place: Callable[[int], str],
    may_have_diagonal: bool = True,
) -> GivenMatrix:
    """`values` holds the rows one after another, and `place` names a row."""
    count, layout = len(widths), options.layout
    if count == 1 or (widths == 1).all():
        if layout is None:
            raise ambiguous_order(name)
        return _from_list(name, values, options, may_have_diagonal)
    if (widths == count).all():
        return from_array(name, values.reshape(count, count), options)
    rising = np.arange(1, count + 1)
    shapes = {"full": np.full(count, count), "lower": rising, "upper": rising[::-1]}
    nearest = min(shapes, key=lambda shape: np.count_nonzero(widths != shapes[shape]))
    wrong = np.flatnonzero(widths != shapes[nearest])
    if not wrong.size:
        if layout is not None and layout.replace("condensed", "upper") != nearest:
            raise InputError(f"{name} has the shape of --layout {nearest}, not {layout}")
        options = replace(options, layout=layout or nearest)
        return _from_list(name, values, options, may_have_diagonal, told=bool(layout))
    if layout is not None and 2 * wrong.size > count and len(set(widths[:-1].tolist())) == 1:
        return _from_list(name, values, options, may_have_diagonal)  # Wrapped at a fixed width.
    if (widths == widths[0]).all():
        raise not_square(name, f"{count:,} rows of {widths[0]:,} values", options)
    raise InputError(
        f"{place(wrong[0])} has {counted(widths[wrong[0]], 'value')} where a {nearest} matrix "
        f"of {count:,} rows has {shapes[nearest][wrong[0]]:,}; correct it, or set --skip, "
        "--delimiter or --decimal if the file was misread"
    )


def is_sparse(data: Any) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(data))


def from_sparse(name: str, sparse: Any, options: InputOptions) -> GivenMatrix:
    """A SciPy sparse matrix. What it does not store is no edge.

    Either half may hold a distance or a correlation, while adjacency has a direction.
    """
    if options.layout is not None:
        raise InputError(f"{name} is sparse, and so has no --layout; leave it out")
    _check_numbers(name, sparse)
    _check_square(name, sparse.shape, options)
    entries = sparse.tocoo(copy=True)
    if sparse.format in ("bsr", "dia"):  # These pad their blocks and diagonals with zeros.
        entries.eliminate_zeros()
    entries.sum_duplicates()
    size = sparse.shape[0]
    pairs = np.minimum(entries.row, entries.col).astype(np.int64) * size
    pairs += np.maximum(entries.row, entries.col)
    order = np.argsort(pairs, kind="stable")
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    firsts, lasts = order[starts], order[np.append(starts, len(order))[1:] - 1]

    def strips() -> Iterator[Strip]:
        for start in range(0, len(firsts), _STRIP_ENTRIES):
            one, other = (ends[start : start + _STRIP_ENTRIES] for ends in (firsts, lasts))
            mirror = entries.data[other]
            if options.kind == "adjacency":
                mirror[one == other] = 0
            yield Strip(entries.row[one], entries.col[one], entries.data[one], mirror)

    return GivenMatrix(size, "sparse", strips)


def ambiguous_order(name: str) -> InputError:
    return InputError(
        f"{name} is one list of entries, whose order is ambiguous; set --layout "
        "condensed (SciPy's pdist, R's dist) or --layout lower (Ripser)"
    )


def not_square(name: str, shape: str, options: InputOptions) -> InputError:
    return InputError(
        f"{name} has {shape}, and --kind {options.kind} needs a square or a triangle; "
        f"if its rows are points or edges, leave out --kind {options.kind}"
    )


def _check_square(name: str, shape: tuple[int, ...], options: InputOptions) -> None:
    if len(shape) != 2 or shape[0] != shape[1] or not shape[0]:
        raise not_square(name, f"the shape {shape}", options)


def _check_numbers(name: str, array: Any) -> None:
    if array.dtype.kind not in "iufb":
        raise InputError(f"{name} holds {array.dtype} values; convert them to real numbers")


def _from_list(
    name: str, values: Array, options: InputOptions, may_have_diagonal: bool, told: bool = True
) -> GivenMatrix:
    count, layout = len(values), str(options.layout)
    side = math.isqrt(count) if layout == "full" else math.isqrt(2 * count)
    if count != (side * side if layout == "full" else side * (side + 1) // 2):
        raise InputError(
            f"{name} has {count:,} entries, which no {layout} matrix has; "
            "look for a lost or an extra value, or set another --layout"
        )
    if layout == "full":
        return from_array(name, values.reshape(side, side), options)
    is_lower = layout == "lower"
    bounds = np.cumsum([0, *(range(1, side + 1) if is_lower else range(side, 0, -1))])
    has_diagonal = False
    if may_have_diagonal and layout != "condensed" and side > 1:
        diagonal = values[bounds[1:] - 1 if is_lower else bounds[:-1]]
        expected = diagonal_of(options)
        fits = np.isclose(diagonal, expected, rtol=1e-6, atol=1e-15)
        has_diagonal = bool(fits.all())
        if not (told or has_diagonal) and (2 * fits.sum() > side or np.isinf(diagonal).all()):
            raise InputError(
                f"{name}: the diagonal is not {expected} in row {fits.argmin()} (from 0); correct "
                f"it, or set --layout {layout} if the triangle is given without its diagonal"
            )
    gap = int(not has_diagonal)

    def row(i: int) -> tuple[int, Array, None]:
        given = i - gap * is_lower
        found = values[bounds[given] : bounds[given + 1]] if 0 <= given < side else values[:0]
        return 0 if is_lower else i + gap, found, None

    return _by_rows(side + gap, layout, row)


def _by_rows(
    size: int, layout: str, row: Callable[[int], tuple[int, Array, Array | None]]
) -> GivenMatrix:
    """`row` gives a row's first column, its values from there, and their mirror images."""

    def strips() -> Iterator[Strip]:
        numbers = np.arange(size, dtype=np.int32)
        for i in range(size):
            first, values, mirror = row(i)
            if len(values):
                columns = numbers[first : first + len(values)]
                yield Strip(np.full_like(columns, i), columns, values, mirror)

    return GivenMatrix(size, layout, strips)
