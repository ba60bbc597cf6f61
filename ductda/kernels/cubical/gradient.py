"""A discrete gradient on a grid, which pairs off the cells that change no bar.

The grid has a border of NaN, and a pixel is its position in that flat array. Pixels enter in the
order of (value, position). Each brings its *star*: itself, and those of its faces that no earlier
pixel has. A star is a mask with one bit for each offset in {-1, 0, 1}^d. A vertex has the number of
the pixel whose first corner it is, and an edge is 3 times its first vertex, plus its axis.
"""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

DROPPED = -1
"""In `Gradient.flow`, an edge that leads to no critical edge."""


class Star(NamedTuple):
    """What is alike around every pixel. The first four arrays have an entry for each bit."""

    neighbour: Ints  # the step to the pixel at that offset
    shared: Ints  # the mask of the faces which that pixel has too
    corner: Ints  # the step to the face's first vertex
    axis: Ints  # the axis of an edge, or the one across a square of a volume
    of_dim: Ints  # [dim] -> the mask of the faces of that dimension
    along: Ints  # [axis] -> the mask of the faces that extend along it
    shift: Ints  # [axis] -> how many bits apart two faces are that are neighbours along it
    stride: Ints  # [axis] -> the step to the next pixel


class Gradient(NamedTuple):
    star: Star
    critical: Ints  # [pixel] -> the mask of its faces that are in no pair
    down: Ints  # [vertex] -> the other end of its paired edge; a forest
    up: Ints  # [pixel] -> the pixel behind its paired side; a forest, in which 0 is the outside
    # Only in a volume: [edge] -> DROPPED, or -2 - (2 * axis + side) for the way to its square.
    flow: Ints


def find_gradient(job: Job, padded: Floats) -> Gradient:
    size = padded.size
    flow = job.full(3 * size if padded.ndim == 3 else 0, DROPPED)
    gradient = Gradient(
        _star(padded.shape), job.empty(size), job.empty(size), job.empty(size), flow
    )
    cuts = np.linspace(0, size, job.threads + 1).astype(int).tolist()
    job.map(
        lambda span: _match(padded.ravel(), gradient, span[0], span[1], job.stop), pairwise(cuts)
    )
    return gradient


def critical_cells(job: Job, gradient: Gradient, dim: int) -> Ints:
    """A row (pixel, first vertex, axis) for each critical cell of a dimension, by pixel."""
    mask = int(gradient.star.of_dim[dim])
    cells = job.empty((_count(gradient.critical, mask), 3))
    _list(gradient, mask, cells)
    return cells


def _star(shape: tuple[int, ...]) -> Star:
    dims = len(shape)
    offsets = np.array(list(product((-1, 0, 1), repeat=dims)))
    stride = np.cumprod([1, *shape[:0:-1]])[::-1].copy()
    bits, extends = 1 << np.arange(len(offsets)), offsets == 0
    dim = extends.sum(axis=1)
    shares = (extends[:, None] | (offsets[:, None] == offsets)).all(axis=2)
    shares[dim == dims] = False
    return Star(
        neighbour=offsets @ stride,
        shared=shares @ bits,
        corner=(offsets == 1) @ stride,
        axis=np.where(dim == 1, extends.argmax(axis=1), extends.argmin(axis=1)),
        of_dim=(dim == np.arange(dims + 1)[:, None]) @ bits,
        along=bits @ extends,
        shift=3 ** np.arange(dims - 1, -1, -1),
        stride=stride,
    )


@kernel
def _match(values: Floats, gradient: Gradient, first: int, last: int, stop: Flags) -> None:
    """In each direction in turn, pair every free cell with its free face on that side.

    Such a sequence of matchings has no cycle.
    """
    star = gradient.star
    count, vertices = len(star.neighbour), star.of_dim[0]
    middle, edges = count // 2, star.of_dim[1] if len(gradient.flow) else 0
    for pixel in range(first, last):
        poll(stop)
        value, taken, above = values[pixel], 0, 0
        if np.isnan(value):
            gradient.critical[pixel] = gradient.up[pixel] = 0
            continue
        for bit in range(middle):
            step = star.neighbour[bit]
            taken |= star.shared[bit] * (values[np.uint64(pixel + step)] <= value)
            taken |= star.shared[count - 1 - bit] * (values[np.uint64(pixel - step)] < value)
        free = ((1 << count) - 1) & ~taken
        for axis in range(len(star.stride)):
            shift = star.shift[axis]
            for side in range(2):
                step = (2 * side - 1) * star.stride[axis]
                cells = free & star.along[axis] & (free >> shift if side else free << shift)
                faces = cells << shift if side else cells >> shift
                free ^= cells | faces
                above += step * (cells >> middle & 1)
                rest = faces & vertices
                while rest:
                    vertex = pixel + star.corner[trailing_zeros(rest)]
                    gradient.down[vertex] = vertex - step
                    rest &= rest - 1
                rest = faces & edges
                while rest:
                    bit = trailing_zeros(rest)
                    edge = 3 * (pixel + star.corner[bit]) + star.axis[bit]
                    gradient.flow[edge] = -2 - (2 * axis + 1 - side)
                    rest &= rest - 1
        gradient.critical[pixel], gradient.up[pixel] = free, pixel + above


@kernel
def _count(critical: Ints, mask: int) -> int:
    count = 0
    for pixel in range(len(critical)):
        rest = critical[pixel] & mask
        while rest:
            count += 1
            rest &= rest - 1
    return count


@kernel
def _list(gradient: Gradient, mask: int, cells: Ints) -> None:
    star, count = gradient.star, 0
    for pixel in range(len(gradient.critical)):
        rest = gradient.critical[pixel] & mask
        while rest:
            bit = trailing_zeros(rest)
            cells[count, 0], cells[count, 1] = pixel, pixel + star.corner[bit]
            cells[count, 2] = star.axis[bit]
            count += 1
            rest &= rest - 1
