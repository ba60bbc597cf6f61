"""Coordinates that lose digits as float64, and so would give wrong distances."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ductda.errors import InputError
from ductda.io.source import Pick, Source

EXACT_INTEGERS = 2**53
"""float64 holds every integer up to this size."""
# Rounding a fraction shows only in large values that differ by a tiny share of their size.
_LARGE, _TINY_SHARE = 1e6, 1e-9
_EXPECTED = "a number that float64 can hold"
_REMEDY = "subtract a common offset from the column, or save it as floats to accept the rounding"


def check_digits(
    source: Source,
    numbers: Sequence[Pick],
    ranges: Sequence[tuple[float, float]],
    where: str | None,
) -> None:
    """Reads again only those coordinates whose range shows that they may have lost digits."""
    source = source.as_written or source
    for pick, (low, high) in zip(numbers, ranges, strict=True):
        size = max(-low, high)
        is_narrow = size >= _LARGE and high - low <= _TINY_SHARE * size
        if size < EXACT_INTEGERS and (pick.column.kind == "integer" or not is_narrow):
            continue
        pick = pick._replace(column=source.find(pick.column.name, "columns"))
        given = source.select({"given": pick._replace(form="exact")})
        if pa.types.is_floating(source.engine.schema(given).field("given").type):
            continue
        cells = {"written": pick._replace(form="shown"), "number": pick}
        if (row := source.ask("input/first_rounded", cells, where)[0]["first_row"]) is not None:
            raise rounded(source, row, pick)


def rounded(source: Source, row: int, pick: Pick) -> InputError:
    return source.bad_cell(row, pick.column, _EXPECTED, _REMEDY, pick.item)


def check_listed_integers(rows: Sequence[Any], floats: NDArray[Any]) -> None:
    """Beside a float in a Python list, NumPy rounds an integer without a word."""
    large = np.argwhere(np.abs(floats) >= EXACT_INTEGERS)
    if not len(large):
        return
    given = np.array(rows, object)
    for place in map(tuple, large):
        if isinstance(value := given[place], Integral) and int(value) != int(floats[place]):
            raise InputError(
                f"the array, row {place[0]} (from 0): {value} is not {_EXPECTED}; {_REMEDY}"
            )


def check_array_digits(name: str, values: NDArray[Any]) -> None:
    """Refuses a value that would change as a float64. `values` holds no NaN."""
    if values.dtype.kind == "f":
        is_rounded = values.dtype.itemsize > 8 and values != values.astype(np.float64)
    elif max(-int(values.min()), int(values.max())) > EXACT_INTEGERS:
        sizes = np.abs(values).astype(np.uint64)
        # What is left of each without its factors of 2 must fit.
        is_rounded = sizes // np.maximum(sizes & -sizes, 1) > EXACT_INTEGERS
    else:
        return
    if np.any(is_rounded):
        place = [int(index) for index in np.unravel_index(np.argmax(is_rounded), values.shape)]
        raise InputError(
            f"{name} at {place} (from 0): {values[*place]} is not {_EXPECTED}; subtract a common "
            "offset, or convert it to float64 to accept the rounding"
        )
