"""The orientation test and the sphere test in exact arithmetic, for any finite float64.

Each is the sign of a determinant. The matrix has a row for each of four points: its offset from an
origin, then that offset's squared length. The sphere test takes the whole determinant, and the
orientation test its upper left 3 x 3. In the plane, the third row is a third axis's unit vector.

All coordinates are integers in a small enough unit. Mostly they fit in 61 bits, and the compiler's
wide integers do the rest. Otherwise they are written out in as many digits as they need.
"""

import math
from itertools import combinations
from typing import Any, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from ductda.kernels.delaunay import as_int
from ductda.kernels.jit import helper, inline, kernel
from ductda.kernels.job import Floats, Ints, Job

ABSENT = -1  # in place of the point of a row that the test does not need
Cell = tuple[int, int, int, int]  # the plane uses three vertices

_WORD_BITS = 61
_DIGIT_BITS = 24
_MOST_DIGITS = 2200 // _DIGIT_BITS  # float64 spans 2,098 bits
# The scratch array has a number in each line: 16 entries, then a minor for each set of rows.
_MINORS = 16
_SCRATCH, _POINTS = numba.int64[:, ::1], numba.float64[:, ::1]
_ARGUMENTS = (_POINTS, numba.types.UniTuple(numba.int64, 4), numba.int64, _SCRATCH)


def new_scratch(job: Job) -> Ints:
    """What `exact_test` needs: room for its numbers, and its own address in the last cell."""
    scratch = job.empty((2 * _MINORS, 5 * _MOST_DIGITS + 1), np.int64)
    compiled = cast(Any, _test).get_compile_result(numba.int64(*_ARGUMENTS))
    scratch[-1, -1] = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    return scratch


def _call_code(_typing_context: Any, _address: Any, _arguments: Any) -> Any:
    """Call `_test` by its address. numba would compile it again into every caller, at any depth."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        convention, values = context.call_conv, cgutils.unpack_tuple(builder, arguments[1])
        pointer = convention.get_function_type(numba.int64, _ARGUMENTS).as_pointer()
        function = builder.inttoptr(arguments[0], pointer)
        return convention.call_function(builder, function, numba.int64, _ARGUMENTS, values)[1]

    return numba.int64(numba.int64, numba.types.Tuple(_ARGUMENTS)), generate


_call = intrinsic(_call_code)


@inline
def exact_test(points: Floats, cell: Cell, point: int, scratch: Ints) -> int:
    """1 if the point is in the cell's sphere, else -1. For ABSENT, the cell's orientation."""
    return int(_call(scratch[-1, -1], (points, cell, point, scratch)))


@inline
def replaced(cell: Cell, slot: int, point: int) -> Cell:
    a, b, c, d = cell
    return (
        point if slot == 0 else a,
        point if slot == 1 else b,
        point if slot == 2 else c,
        point if slot == 3 else d,
    )


@kernel
def _test(points: Floats, cell: Cell, point: int, scratch: Ints) -> int:
    """On the sphere, each point counts as lifted off the paraboloid, a later one infinitely more.

    Lifting the point puts it outside. Lifting a vertex puts the point inside if it is on that
    vertex's side of the opposite facet. No flat cell can arise (Devillers and Teillaud).
    """
    axes, done, trial, origin = points.shape[1], len(points), cell, point
    while True:
        rows = trial if axes == 3 else (trial[0], trial[1], ABSENT, trial[2])
        if origin == ABSENT:
            rows, origin = (rows[0], rows[1], rows[2], ABSENT), rows[3]
        sign = _sign(points, rows, origin, scratch)
        if sign or point == ABSENT:
            return sign
        latest, slot = point, -1
        for i in range(axes + 1):
            if latest < cell[i] < done:
                latest, slot = cell[i], i
        if slot < 0:
            return -1
        trial, origin, done = replaced(cell, slot, point), ABSENT, latest


def _wide_sign_code(_typing_context: Any, offsets: Any, lifted: Any) -> Any:
    """The sign for twelve offsets below 2**62, by minors that grow by 64 bits with each column."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(offsets)(context, builder, arguments[0]).data

        def sum_of_products(bits: int, terms: list[tuple[int, Any, Any]]) -> Any:
            wide = cgutils.ir.IntType(bits)
            total = wide(0)
            for sign, a, b in terms:
                product = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
                total = builder.add(total, product) if sign > 0 else builder.sub(total, product)
            return total

        def sign_of(value: Any) -> Any:
            above, below = (
                builder.zext(
                    builder.icmp_signed(test, value, value.type(0)), cgutils.ir.IntType(64)
                )
                for test in "><"
            )
            return builder.sub(above, below)

        entries = [builder.load(builder.gep(data, [cgutils.int32_t(i)])) for i in range(12)]
        matrix = [entries[i : i + 3] for i in range(0, 12, 3)]
        matrix = [[*row, sum_of_products(128, [(1, x, x) for x in row])] for row in matrix]
        minors: dict[tuple[int, ...], Any] = {(i,): matrix[i][0] for i in range(4)}
        for column, bits in ((1, 128), (2, 192), (3, 320)):
            for rows in combinations(range(4), column + 1):
                terms = [
                    ((-1) ** (i + column), matrix[row][column], minors[rows[:i] + rows[i + 1 :]])
                    for i, row in enumerate(rows)
                ]
                minors[rows] = sum_of_products(bits, terms)
        return builder.select(arguments[1], sign_of(minors[0, 1, 2, 3]), sign_of(minors[0, 1, 2]))

    return numba.int64(offsets, numba.boolean), generate


_wide_sign = intrinsic(_wide_sign_code)


@helper
def _sign(points: Floats, rows: Cell, origin: int, scratch: Ints) -> int:
    """-1, 0 or 1. It is the orientation test if the last row is ABSENT."""
    axes = points.shape[1]
    largest = 0.0
    for point in (*rows, origin):
        if point != ABSENT:
            for axis in range(axes):
                largest = max(largest, abs(points[point, axis]))
    top = math.frexp(largest)[1]
    scale = math.ldexp(1.0, min(_WORD_BITS - top, 1000))
    offsets, unit = scratch[0], 1 / scale
    for i in range(12):
        offsets[i] = i == 8
    fits = True
    for row in range(4):
        if rows[row] != ABSENT:
            for axis in range(axes):
                x, zero = points[rows[row], axis], points[origin, axis]
                whole, whole_zero = as_int(x * scale), as_int(zero * scale)
                fits &= (whole * unit == x) & (whole_zero * unit == zero)
                offsets[3 * row + axis] = whole - whole_zero
    if fits:
        return int(_wide_sign(offsets, rows[3] != ABSENT))
    return _long_sign(points, rows, origin, top, scratch)


@helper
def _long_sign(points: Floats, rows: Cell, origin: int, top: int, numbers: Ints) -> int:
    """Every coordinate is below 2**top. Digits have signs, so a number's gaps are zeros."""
    axes, unit = points.shape[1], top - 53
    for point in (*rows, origin):
        for axis in range(axes):
            if point != ABSENT and points[point, axis] != 0:
                unit = min(unit, math.frexp(points[point, axis])[1] - 53)
    size = (top - unit + 4) // _DIGIT_BITS + 1
    for line in range(len(numbers)):
        for i in range(5 * size):
            numbers[line, i] = 0
    for row in range(4):
        for axis in range(3):
            entry = numbers[4 * row + axis]
            if rows[row] == ABSENT:
                entry[0] = axis == 2
            elif axis < axes:
                _add_float(entry, points[rows[row], axis], unit)
                _add_float(entry, -points[origin, axis], unit)
            _add_product(numbers[4 * row + 3], as_int(1), entry, size, entry, size)

    numbers[_MINORS, 0] = 1
    whole = 0b0111 if rows[3] == ABSENT else 0b1111
    for subset in range(1, whole + 1):
        column = (subset & 1) + (subset >> 1 & 1) + (subset >> 2 & 1) + (subset >> 3) - 1
        sign, entry_size = 1 - 2 * (column & 1), 2 * size if column == 3 else size
        for row in range(4):
            if subset >> row & 1:
                entry, rest = numbers[4 * row + column], numbers[_MINORS + subset - (1 << row)]
                minor = numbers[_MINORS + subset]
                _add_product(minor, sign, entry, entry_size, rest, max(1, column * size))
                sign = -sign
    for i in range(5 * size - 1, -1, -1):
        if numbers[_MINORS + whole, i]:
            return 1 if numbers[_MINORS + whole, i] > 0 else -1
    return 0


@helper
def _add_float(number: Ints, x: float, unit: int) -> None:
    if x == 0:
        return
    fraction, exponent = math.frexp(abs(x))
    rest, shift = as_int(fraction * 2.0**53), exponent - 53 - unit
    place, shift = shift // _DIGIT_BITS, shift % _DIGIT_BITS
    while rest:
        digit = (rest << shift) & ((1 << _DIGIT_BITS) - 1)
        number[place] += digit if x > 0 else -digit
        rest, place, shift = rest >> (_DIGIT_BITS - shift), place + 1, 0


@helper
def _add_product(total: Ints, sign: int, a: Ints, a_size: int, b: Ints, b_size: int) -> None:
    """Add sign * a * b, then carry, which leaves each digit within half the base of zero."""
    for i in range(a_size):
        if a[i]:
            for j in range(b_size):
                total[i + j] += sign * a[i] * b[j]
    for i in range(a_size + b_size - 1):
        carry = (total[i] + (1 << _DIGIT_BITS - 1)) >> _DIGIT_BITS
        total[i] -= carry << _DIGIT_BITS
        total[i + 1] += carry
