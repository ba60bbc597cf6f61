"""Checks a matrix's labels, and that its entries are of the kind that the user named."""

import math
import re
from collections import Counter

import numpy as np

from ductda.errors import InputError
from ductda.io.matrices.shapes import Array, GivenMatrix, Strip, diagonal_of
from ductda.io.options import InputOptions
from ductda.io.source import counted

ROUNDING = 1e-6
"""Entries this close, as a share of their size or of a typical entry's, differ only by rounding."""


def checked_ids(name: str, matrix: GivenMatrix) -> Array:
    """The labels, as integers if that changes none of them; else the row numbers."""
    labels = matrix.labels
    if labels is None:
        return np.arange(matrix.size)
    if len(labels) != matrix.size:
        raise InputError(
            f"{name} has {counted(len(labels), 'label')} for {counted(matrix.size, 'point')}; "
            "label every row, or set --skip if a line above the matrix is no part of it"
        )
    if "" in labels:
        raise InputError(f"{name}: row {labels.index('')} (from 0) has no label; label every row")
    label, count = Counter(labels).most_common(1)[0]
    if count > 1:
        raise InputError(f"{name}: {count} rows have the label {label!r}; make the labels unique")
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in labels):
        return np.array([int(label) for label in labels])
    return np.array(labels, dtype=object)


def check_entries(name: str, matrix: GivenMatrix, options: InputOptions) -> None:
    """Of distances or correlations: their range, their diagonal and their symmetry."""
    is_correlation = options.kind == "correlation"
    least, most = (-1, 1) if is_correlation else (0, math.inf)
    typical = 1 if is_correlation else _typical_entry(matrix)
    for strip in matrix.strips():
        rounding = ROUNDING
        if strip.values.dtype.kind == "f":
            rounding = max(rounding, 16 * float(np.finfo(strip.values.dtype).eps))
        noise, values = rounding * typical, strip.values.astype(float)
        is_sound = (values >= least - noise) & (values <= most + noise)
        # A diagonal of inf is the usual way to keep a point from being its own nearest neighbour.
        fits_diagonal = (np.abs(values - diagonal_of(options)) <= noise) | (values == math.inf)
        is_sound &= (strip.rows != strip.columns) | fits_diagonal
        if strip.mirror is not None and not np.array_equal(values, strip.mirror):
            mirror = strip.mirror.astype(float)
            with np.errstate(invalid="ignore"):
                allowed = rounding * np.maximum(np.minimum(values, mirror), typical)
                is_sound &= (values == mirror) | (np.abs(values - mirror) <= allowed)
        if not is_sound.all():
            bounds = least - noise, most + noise
            raise _fault(name, matrix, strip, int(is_sound.argmin()), bounds, is_correlation)


def bad_entry(name: str, matrix: GivenMatrix, row: int, column: int, fault: str) -> InputError:
    place = f"{name}, line {matrix.lines[row]}" if matrix.lines else name
    counting = ", from 0," if matrix.labels is None else ""
    return InputError(f"{place}: the entry {_entry(matrix, row, column)}{counting} {fault}")


def _entry(matrix: GivenMatrix, row: int, column: int) -> str:
    labels = matrix.labels
    return f"({row}, {column})" if labels is None else f"({labels[row]!r}, {labels[column]!r})"


def _typical_entry(matrix: GivenMatrix) -> float:
    for _, _, values, _ in matrix.strips():
        positive = values[(values > 0) & (values < np.inf)]
        if len(positive) > 2:
            return float(np.median(positive.astype(float)))
    largest = (strip.values[strip.values < np.inf].max(initial=0) for strip in matrix.strips())
    return float(max(largest, default=0))


def _fault(
    name: str,
    matrix: GivenMatrix,
    strip: Strip,
    at: int,
    bounds: tuple[float, float],
    is_correlation: bool,
) -> InputError:
    least, most = bounds
    row, column, value = int(strip.rows[at]), int(strip.columns[at]), float(strip.values[at])
    other = value if strip.mirror is None else float(strip.mirror[at])
    if least <= value <= most and not least <= other <= most:
        row, column, value, other = column, row, other, value
    one_half = (
        ", or read one half with --layout lower or --layout upper"
        if matrix.layout == "full"
        else ""
    )
    if math.isnan(value) and is_correlation:
        fault = f"is missing or not a number; drop any variable that is constant{one_half}"
    elif math.isnan(value):
        fault = f"is missing or not a number; correct it (inf means no edge){one_half}"
    elif row == column and is_correlation:
        fault = f"is {value!r}, but the diagonal must be 1; for distances, give --kind matrix"
    elif row == column:
        fault = (
            f"is {value!r}, but the diagonal must be 0; for correlations, give --kind correlation"
        )
    elif not least <= value <= most and is_correlation:
        fault = f"is {value!r}, but a correlation is from -1 to 1; correct it"
    elif value < least:
        fault = f"is {value!r}, but no distance is negative; correct it (inf means no edge)"
    else:
        mirror = f"{_entry(matrix, column, row)} is {other!r}"
        fault = f"is {value!r} but {mirror}; make them equal{one_half}"
    return bad_entry(name, matrix, row, column, fault)
