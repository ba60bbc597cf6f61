"""Representative cycles of the top dimension: the walls of hollows."""

import numpy as np

from ductda.kernels.alpha.arrays import enlarged, take
from ductda.kernels.alpha.faces import facet_vertices, facets_except, mirror
from ductda.kernels.alpha.loops import Cycles, Loops, in_walking_order, shorten
from ductda.kernels.alpha.values import Filtration
from ductda.kernels.delaunay import Triangulation, as_int
from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_FIRST_CAPACITY = 4096
_LARGEST_ISLAND = 1000  # in cells


def hollow_cycles(
    job: Job, mesh: Triangulation, filtration: Filtration, last: Ints, closing: Ints, field: int
) -> Cycles:
    """The wall of each hollow at its birth. A `closing` facet begins a bar, `last` ends it."""
    births = filtration.of_facet[closing]
    axes, count = mesh.points.shape[1], len(mesh.cells)
    start, links = job.full(len(last) + 1, 0, np.int64), job.empty(_FIRST_CAPACITY + 4 * len(last))
    seen, queue, done = job.full(count, 0, np.int64), job.empty(count), 0
    while (done := _flood(filtration, axes, last, births, done, seen, queue, start, links)) < len(
        last
    ):
        links = enlarged(job, links)
        seen.fill(0)
    vertices = facet_vertices(job, mesh, links[: start[-1]])
    del links, seen, queue
    if axes == 2:
        loops = Loops(start, job.full((len(vertices), 3), 1))
        loops.steps[:, :2] = vertices
        _shorten_shores(job, mesh, filtration, loops, last, closing)
        return in_walking_order(job, mesh, loops, directed=True)
    rows = take(job, mesh.rows, vertices.ravel()).reshape(-1, 3)
    a, b, c = rows.T
    coefficients = job.full(len(rows), 1)
    coefficients[(a > b) ^ (a > c) ^ (b > c)] = field - 1
    rows.sort(axis=1)
    return Cycles(start, rows, coefficients)


def _shorten_shores(
    job: Job, mesh: Triangulation, filtration: Filtration, loops: Loops, last: Ints, closing: Ints
) -> None:
    is_wall = job.full(len(filtration.of_facet), False, np.bool_)
    links, births = facets_except(job, filtration, is_wall), filtration.of_facet[closing]

    def represent(bars: Ints, start: Ints, sides: Ints) -> Flags:
        count, verdicts = len(mesh.cells), job.empty(len(bars), np.bool_)
        work = is_wall, job.full(count, 0, np.int64), job.empty(count), verdicts
        _judge(filtration, last[bars], births[bars], start, links[sides >> 1], *work)
        return verdicts

    ends, lengths = facet_vertices(job, mesh, links), take(job, filtration.of_facet, links)
    edges, spans = np.searchsorted(links, closing), filtration.of_cell[last] - births
    shorten(job, len(mesh.rows), ends, lengths, loops, edges, spans, represent)


@kernel
def _judge(
    filtration: Filtration,
    last: Ints,
    births: Floats,
    start: Ints,
    walls: Ints,
    is_wall: Flags,
    seen: Ints,
    queue: Ints,
    verdicts: Flags,
) -> None:
    """Whether each loop of walls surrounds its hollow, and else only what fills sooner."""
    cells, of_cell, _, stop = filtration
    for bar in range(len(last)):
        own = walls[start[bar] : start[bar + 1]]
        for link in own:
            is_wall[link] = True
        size = _hollow(filtration, as_int(2), last[bar], births[bar], bar + 1, seen, queue)
        head, verdicts[bar] = 0, True
        while head < size and verdicts[bar]:
            poll(stop)
            for link in range(4 * queue[head], 4 * queue[head] + 3):
                back = mirror(cells, link)
                if seen[back >> 2] != bar + 1 and not is_wall[min(link, back)]:
                    verdicts[bar] &= of_cell[back >> 2] < of_cell[last[bar]]
                    queue[size], seen[back >> 2] = back >> 2, bar + 1
                    size += 1
            head += 1
        for link in own:
            is_wall[link] = False


@helper
def _hollow(
    filtration: Filtration, axes: int, last: int, birth: float, mark: int, seen: Ints, queue: Ints
) -> int:
    """List, mark and count the cells that `last` reaches through facets later than `birth`."""
    queue[0], seen[last] = last, mark
    head, size = 0, 1
    while head < size:
        poll(filtration.stop)
        for link in range(4 * queue[head], 4 * queue[head] + axes + 1):
            other = mirror(filtration.cells, link) >> 2
            if filtration.of_facet[link] > birth and seen[other] != mark:
                queue[size], seen[other] = other, mark
                size += 1
        head += 1
    return size


@kernel
def _flood(
    filtration: Filtration,
    axes: int,
    last: Ints,
    births: Floats,
    done: int,
    seen: Ints,
    queue: Ints,
    start: Ints,
    links: Ints,
) -> int:
    """Return the number of bars that are done when `links` is full.

    Small islands in a hollow, such as stray points make, count as part of it, so that their shores
    are not in the cycle.
    """
    cells, of_cell, _, stop = filtration
    for bar in range(done, len(last)):
        inside = 3 * bar + 1
        size, end = (
            _hollow(filtration, axes, last[bar], births[bar], inside, seen, queue),
            start[bar],
        )
        for i in range(size):
            poll(stop)
            for link in range(4 * queue[i], 4 * queue[i] + axes + 1):
                other = mirror(cells, link) >> 2
                if seen[other] < inside:
                    room = queue[size : size + min(size // 4, _LARGEST_ISLAND)]
                    _explore(cells, of_cell, axes, other, of_cell[last[bar]], inside, seen, room)
                if seen[other] != inside:
                    if end == len(links):
                        return bar
                    links[end] = link
                    end += 1
        start[bar + 1] = end
    return len(last)


@helper
def _explore(
    cells: Ints,
    of_cell: Floats,
    axes: int,
    first: int,
    death: float,
    inside: int,
    seen: Ints,
    queue: Ints,
) -> None:
    """Mark the cells beyond a wall as `inside` if they fit in `queue` and fill before `death`."""
    if not len(queue):
        return
    outside, pending = inside + 1, inside + 2
    queue[0], seen[first] = first, pending
    head, size, mark = 0, 1, inside
    while head < size and mark == inside:
        if of_cell[queue[head]] >= death:
            mark = outside
            break
        for link in range(4 * queue[head], 4 * queue[head] + axes + 1):
            other = mirror(cells, link) >> 2
            if seen[other] == outside or (seen[other] < inside and size == len(queue)):
                mark = outside
            elif seen[other] < inside:
                queue[size], seen[other] = other, pending
                size += 1
        head += 1
    for i in range(size):
        seen[queue[i]] = mark
