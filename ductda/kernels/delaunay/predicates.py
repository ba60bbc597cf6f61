"""The orientation test and the sphere test: in floating point if that is sure, or else exactly.

The bounds are those of a forward error analysis (Shewchuk), with the terms bounded by the summed
offsets along each axis, plus an allowance for underflow. After an overflow no comparison holds, so
the exact test decides.
"""

import numpy as np

from ductda.kernels.delaunay import as_int
from ductda.kernels.delaunay.exact import ABSENT, Cell, exact_test
from ductda.kernels.jit import inline
from ductda.kernels.job import Floats, Ints

_UNDERFLOW = 1e-300


@inline
def _offset(points: Floats, point: int, origin: int, axes: int) -> tuple[float, float, float]:
    # Unsigned indices spare the check for negative ones.
    p, o = np.uint64(point), np.uint64(origin)
    z = points[p, 2] - points[o, 2] if axes == 3 else 0.0
    return points[p, 0] - points[o, 0], points[p, 1] - points[o, 1], z


@inline
def orientation(points: Floats, axes: int, cell: Cell, scratch: Ints) -> int:
    """The sign of the cell's volume."""
    a, b, c, d = cell
    if axes == 2:
        ax, ay, _ = _offset(points, a, c, axes)
        bx, by, _ = _offset(points, b, c, axes)
        volume = ax * by - ay * bx
        error = (abs(ax * by) + abs(ay * bx)) * 4e-16 + _UNDERFLOW
    else:
        ax, ay, az = _offset(points, a, d, axes)
        bx, by, bz = _offset(points, b, d, axes)
        cx, cy, cz = _offset(points, c, d, axes)
        volume = az * (bx * cy - cx * by) - bz * (ax * cy - cx * ay) + cz * (ax * by - bx * ay)
        x, y = abs(ax) + abs(bx) + abs(cx), abs(ay) + abs(by) + abs(cy)
        z = abs(az) + abs(bz) + abs(cz)
        error = x * y * z * 1e-15 + _UNDERFLOW * (1 + z)
    if abs(volume) > error:
        return 1 if volume > 0 else -1
    return exact_test(points, cell, as_int(ABSENT), scratch)


@inline
def in_sphere(points: Floats, axes: int, cell: Cell, point: int, scratch: Ints) -> bool:
    """Whether the point is inside the sphere through a positively oriented cell."""
    a, b, c, d = cell
    ax, ay, az = _offset(points, a, point, axes)
    bx, by, bz = _offset(points, b, point, axes)
    cx, cy, cz = _offset(points, c, point, axes)
    a2, b2, c2 = ax * ax + ay * ay, bx * bx + by * by, cx * cx + cy * cy
    ab, ac, bc = ax * by - bx * ay, ax * cy - cx * ay, bx * cy - cx * by
    x, y = abs(ax) + abs(bx) + abs(cx), abs(ay) + abs(by) + abs(cy)
    if axes == 2:
        power, squares = a2 * bc - b2 * ac + c2 * ab, a2 + b2 + c2
        error = x * y * squares * 1.5e-15 + _UNDERFLOW * (1 + squares)
    else:
        dx, dy, dz = _offset(points, d, point, axes)
        a2, b2, c2, d2 = a2 + az * az, b2 + bz * bz, c2 + cz * cz, dx * dx + dy * dy + dz * dz
        ad, bd, cd = ax * dy - dx * ay, bx * dy - dx * by, cx * dy - dx * cy
        abc, abd = az * bc - bz * ac + cz * ab, az * bd - bz * ad + dz * ab
        acd, bcd = az * cd - cz * ad + dz * ac, bz * cd - cz * bd + dz * bc
        power, squares = (d2 * abc - c2 * abd) + (b2 * acd - a2 * bcd), a2 + b2 + c2 + d2
        box = (x + abs(dx)) * (y + abs(dy)) * (abs(az) + abs(bz) + abs(cz) + abs(dz))
        error = box * squares * 2e-15 + _UNDERFLOW * (1 + squares * squares)
    if abs(power) > error:
        return power > 0
    return exact_test(points, cell, point, scratch) > 0
