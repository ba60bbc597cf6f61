"""Bowyer and Watson's algorithm: each point replaces the cells whose spheres hold it.

Points come in random rounds of growing size, each round along the curve, and the search for a
point's cell walks from the last one made. A ghost vertex closes the hull, so every facet has a cell
on both sides.

For a large cloud in space, the two halves of the curve take the last round side by side. Each
changes only cells whose vertices are all its own, and reads only those and their neighbours, which
have three of its vertices. So they never meet. What they must leave is inserted afterwards.
"""

from typing import Any, NamedTuple

import numpy as np

from ductda.errors import LimitError
from ductda.kernels.delaunay import FACET_SLOTS, as_int
from ductda.kernels.delaunay.exact import ABSENT, Cell, exact_test, new_scratch, replaced
from ductda.kernels.delaunay.predicates import in_sphere, orientation
from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_MOST_CELLS = 2**29
_FIRST_CAVITY = 1024
_ROUNDS = 10
_SPLIT_FROM = 30_000  # points
# A cavity with at most this many vertices matches its edges in a square table, without hashing.
_TABLE_SIDE = 64
_DONE, _NEEDS_CELLS, _NEEDS_CAVITY = range(3)
_NOT_OWN = -2
# The cells of `_Mesh.state`, which lets the kernel resume after an array was enlarged: the place in
# the queue and where to stop, the cells in use and their limit, and the range of own vertices.
_GROUP, _NEXT, _END, _USED, _LIMIT, _FREE, _LAST, _STAMP, _LOW, _HIGH = range(10)


class _Mesh(NamedTuple):
    points: Floats
    bounds: Ints  # [group] -> its first vertex
    queue: Ints  # the vertices in the order of insertion; -1 once inserted
    cells: Any  # unsigned, which spares the checks for negative indices
    seen: Ints  # [cell] -> the stamp of the last insertion that tested it, plus 1 if it stays
    local: Ints  # [vertex] -> a stamp, and its number in that cavity
    state: Ints
    scratch: Ints
    stop: Flags


class _Cavity(NamedTuple):
    cells: Ints
    facets: Ints  # of its boundary: three vertices, the link to the outer cell, and the new cell
    links: Ints  # a table: directed edge -> the link to the new facet on it
    keys: Ints  # the edges of that table, when it is hashed


def cell_room(vertices: int, groups: int, axes: int) -> int:
    """Enough cells for any points in the plane, and for points that fill a volume."""
    return (2 if axes == 2 else 7) * vertices + 8 * groups + 64


def insert_all(job: Job, points: Floats, bounds: Ints) -> Ints:
    """The cells. `points` ends with a spare row for each group and axis, which this may fill."""
    count, axes = int(bounds[-1]), points.shape[1]
    room = min(cell_room(count, len(bounds) - 1, axes), _MOST_CELLS)
    mesh = _Mesh(
        points=points,
        bounds=bounds,
        queue=job.empty(count),
        cells=job.empty((room, 8), np.uint32),
        seen=job.full(room, 0),
        local=job.full((len(points) + 1, 2), 0),
        state=np.zeros(_HIGH + 1, np.int64),
        scratch=new_scratch(job),
        stop=job.stop,
    )
    state, round_ends = mesh.state, np.empty(_ROUNDS + 1, np.int64)
    state[_HIGH], state[_LIMIT] = len(points), room
    _deal_rounds(bounds, 4 if axes == 2 else 3, mesh.queue, round_ends)
    is_split = axes == 3 and len(bounds) == 2 and count >= _SPLIT_FROM
    for end in [round_ends[_ROUNDS - 2], count] if is_split else [count]:
        if is_split and end == count:
            expected = int(state[_USED] / state[_NEXT] * count)
            if expected > len(mesh.cells):
                mesh = _with_room(job, mesh, expected + expected // 8)
            _insert_halves(job, mesh, min(expected, len(mesh.cells)))
        state[_END] = end
        while _advance(job, mesh) == _NEEDS_CELLS:
            mesh = _with_room(job, mesh, len(mesh.cells) * 4 // 3 + 8)
    used: Ints = mesh.cells[: state[_USED]].view(np.int32)
    return used


def _advance(job: Job, mesh: _Mesh) -> int:
    size = _FIRST_CAVITY
    # A tuple's length is part of its type, so each dimension is compiled on its own.
    each_axis = (0,) * mesh.points.shape[1]
    while (need := _insert(mesh, _new_cavity(job, size), each_axis)) == _NEEDS_CAVITY:
        size *= 4
    return need


def _with_room(job: Job, mesh: _Mesh, room: int) -> _Mesh:
    if len(mesh.cells) == _MOST_CELLS:
        raise LimitError(
            f"stopped: the triangulation has more than {_MOST_CELLS:,} cells. Try {job.advice}"
        )
    mesh.state[_LIMIT] = room = min(room, _MOST_CELLS)
    cells, used = job.empty((room, 8), np.uint32), mesh.state[_USED]
    cells[:used] = mesh.cells[:used]
    return mesh._replace(cells=cells, seen=job.full(room, 0))


def _insert_halves(job: Job, mesh: _Mesh, room: int) -> None:
    """Insert most of the last round, whose vertices ascend, into the cells up to `room`."""
    state, cells, count = mesh.state, mesh.cells, len(mesh.queue)
    middle = (state[_NEXT] + count) // 2
    places, vertices = (state[_NEXT], middle, count), (0, mesh.queue[middle], count)
    limits = (state[_USED], (state[_USED] + room) // 2, room)
    corners, halves = cells[: state[_USED], :4], []
    for i in range(2):
        is_own = ((corners >= vertices[i]) & (corners < vertices[i + 1])).all(axis=1)
        if not is_own.any():
            return
        own = state.copy()
        own[[_NEXT, _END]], own[[_LOW, _HIGH]] = places[i : i + 2], vertices[i : i + 2]
        own[[_USED, _LIMIT]], own[_FREE], own[_LAST] = limits[i : i + 2], -1, is_own.argmax()
        local = job.full(mesh.local.shape, 0)
        halves.append(mesh._replace(state=own, local=local, scratch=new_scratch(job)))
    job.map(lambda half: _advance(job, half), halves)

    first, second = (half.state for half in halves)
    freed = []
    for cell in (state[_FREE], first[_FREE], second[_FREE]):
        while cell >= 0:
            freed.append(cell)
            cell = int(cells[cell, 7]) - 1
    chain = np.concatenate([np.arange(first[_USED], first[_LIMIT]), [*freed, -1]])
    cells[chain[:-1], :4], cells[chain[:-1], 7] = len(mesh.points), chain[1:] + 1
    state[_FREE], state[_USED], state[_LAST] = chain[0], second[_USED], first[_LAST]
    state[_STAMP] = max(first[_STAMP], second[_STAMP])


def _new_cavity(job: Job, size: int) -> _Cavity:
    table = max(16 * size, _TABLE_SIDE**2)
    return _Cavity(
        job.empty(size, np.uint32),
        job.empty((size, 5), np.uint32),
        job.empty(table, np.uint32),
        job.empty(table, np.int64),
    )


@kernel
def _deal_rounds(bounds: Ints, growth_bits: int, queue: Ints, start: Ints) -> None:
    for group in range(len(bounds) - 1):
        first, count = bounds[group], bounds[group + 1] - bounds[group]
        for i in range(len(start)):
            start[i] = 0
        for i in range(count):
            start[_round(i, growth_bits) + 1] += 1
        for i in range(_ROUNDS):
            start[i + 1] += start[i]
        for i in range(count):
            turn = _round(i, growth_bits)
            queue[first + start[turn]] = first + i
            start[turn] += 1


@inline
def _round(place: int, growth_bits: int) -> int:
    mixed = (place + 1) * 0x2545F4914F6CDD1D
    mixed = (mixed ^ mixed >> 32) * 0x2545F4914F6CDD1D >> 24
    turn = _ROUNDS - 1
    while turn and mixed & (1 << growth_bits) - 1 == 0:
        turn, mixed = turn - 1, mixed >> growth_bits
    return turn


@inline
def _corners(cells: Ints, cell: int) -> Cell:
    row = cells[np.uint64(cell)]
    return as_int(row[0]), as_int(row[1]), as_int(row[2]), as_int(row[3])


@kernel
def _insert(mesh: _Mesh, cavity: _Cavity, each_axis: tuple[int, ...]) -> int:
    axes, state = as_int(len(each_axis)), mesh.state
    while state[_NEXT] < state[_END]:
        place = state[_NEXT]
        point = as_int(mesh.queue[place])
        if place == mesh.bounds[state[_GROUP]]:
            if state[_USED] + axes + 2 > state[_LIMIT]:
                return _NEEDS_CELLS
            while place == mesh.bounds[state[_GROUP]]:
                state[_GROUP] += 1
            _begin_group(mesh, state[_GROUP] - 1)
        elif point >= 0:
            state[_STAMP] += 2
            start = _locate(mesh, axes, point)
            size, facets = (start, 0) if start < 0 else _dig(mesh, cavity, axes, point, start)
            if size != _NOT_OWN:
                if size < 0:
                    return _NEEDS_CAVITY
                if state[_USED] + facets - size > state[_LIMIT]:
                    return _NEEDS_CELLS
                _fill(mesh, cavity, axes, point, size, facets)
                mesh.queue[place] = -1
        state[_NEXT] = place + 1
    return _DONE


@inline
def _is_own(corners: Cell, low: int, high: int, ghost: int) -> bool:
    is_own = True
    for vertex in corners:
        is_own &= bool(np.uint64(vertex - low) < np.uint64(high - low)) | (vertex == ghost)
    return is_own


@helper
def _begin_group(mesh: _Mesh, group: int) -> None:
    """Make the first cell and the ghost cells around it.

    It starts as the first point and a spare point along each axis. Points of the group replace the
    spare ones wherever that leaves a volume, so spare points remain only beside a flat group.
    """
    points, cells, state, queue = mesh.points, mesh.cells, mesh.state, mesh.queue
    axes, ghost, absent = points.shape[1], len(points), as_int(ABSENT)
    begin, end, real = mesh.bounds[group], mesh.bounds[group + 1], mesh.bounds[-1]
    first, spare = as_int(queue[begin]), real + group * axes
    width = 0.0
    for axis in range(axes):
        width = max(width, abs(points[first, axis]), abs(points[end - 1, axis]))
    for axis in range(axes):
        for i in range(axes):
            points[spare + axis, i] = points[first, i]
        step = width if width else 1.0
        points[spare + axis, axis] += -step if points[first, axis] > 0 else step
    cell, missing = (first, spare, spare + 1, spare + 2 if axes == 3 else 0), axes
    for place in range(begin + 1, end):
        poll(mesh.stop)
        for slot in range(1, axes + 1):
            trial = replaced(cell, slot, as_int(queue[place]))
            if cell[slot] >= real and exact_test(points, trial, absent, mesh.scratch):
                cell, missing, queue[place] = trial, missing - 1, -1
                break
        if not missing:
            break
    if exact_test(points, cell, absent, mesh.scratch) < 0:
        cell = (cell[1], cell[0], cell[2], cell[3])

    inner = state[_USED]
    for slot in range(4):
        cells[inner, slot] = cell[slot]
    for slot in range(axes + 1):
        # The ghost lies beyond the facet, so two slots trade places to keep the cell positive.
        outer = inner + 1 + slot
        cells[outer, 3] = 0
        cells[inner, 4 + slot] = 4 * outer + _traded(slot)
        for i in range(axes + 1):
            cells[outer, _traded(i)] = ghost if i == slot else cell[i]
            link = 4 * inner + slot if i == slot else 4 * (inner + 1 + i) + _traded(slot)
            cells[outer, 4 + _traded(i)] = link
    state[_USED], state[_LAST], state[_FREE] = inner + axes + 2, inner, -1


@inline
def _traded(slot: int) -> int:
    return slot ^ 1 if slot < 2 else slot


@inline
def _locate(mesh: _Mesh, axes: int, point: int) -> int:
    """A cell that holds the point, or a ghost cell whose facet it sees, or _NOT_OWN."""
    cells, cell, entry = mesh.cells, mesh.state[_LAST], -1
    while True:
        poll(mesh.stop)
        corners = _corners(cells, cell)
        if not _is_own(corners, mesh.state[_LOW], mesh.state[_HIGH], len(mesh.points)):
            return _NOT_OWN
        if max(corners) == len(mesh.points):
            return int(cell)
        mesh.state[_LAST] = cell
        link = -1
        for slot in range(axes + 1):
            trial = replaced(corners, slot, point)
            if slot != entry and orientation(mesh.points, axes, trial, mesh.scratch) < 0:
                link = as_int(cells[cell, 4 + slot])
                break
        if link < 0:
            return int(cell)
        cell, entry = link >> 2, link & 3


@helper
def _ghost_conflicts(points: Floats, cells: Ints, cell: int, point: int, scratch: Ints) -> bool:
    """A ghost cell's sphere is the half-space beyond its facet, and the facet's own disc."""
    corners, slot = _corners(cells, cell), 0
    while corners[slot] != len(points):
        slot += 1
    side = orientation(points, points.shape[1], replaced(corners, slot, point), scratch)
    if side:
        return side > 0
    inner = _corners(cells, as_int(cells[cell, 4 + slot]) >> 2)
    return in_sphere(points, points.shape[1], inner, point, scratch)


@inline
def _dig(mesh: _Mesh, cavity: _Cavity, axes: int, point: int, start: int) -> tuple[int, int]:
    """List the cells in conflict and the facets around them, and count both.

    The first count is -1 if room runs out, or _NOT_OWN.
    """
    points, cells, seen, stamp = mesh.points, mesh.cells, mesh.seen, mesh.state[_STAMP]
    cavity.cells[0], seen[start] = start, stamp
    done, size, facets, low, high = 0, 1, 0, mesh.state[_LOW], mesh.state[_HIGH]
    while done < size:
        if max(size, facets) + 4 > len(cavity.cells):
            return -1, -1
        row = cells[cavity.cells[np.uint64(done)]]
        done += 1
        for slot in range(axes + 1):
            link = as_int(row[4 + slot])
            other = link >> 2
            if seen[other] == stamp:
                continue
            if seen[other] < stamp:
                corners = _corners(cells, other)
                if max(corners) == len(points):
                    conflicts = _ghost_conflicts(points, cells, other, point, mesh.scratch)
                else:
                    conflicts = in_sphere(points, axes, corners, point, mesh.scratch)
                if conflicts:
                    if not _is_own(corners, low, high, len(points)):
                        return _NOT_OWN, 0
                    seen[other], cavity.cells[np.uint64(size)] = stamp, other
                    size += 1
                    continue
                seen[other] = stamp + 1
            facet = cavity.facets[np.uint64(facets)]
            for i in range(axes):
                facet[i] = row[FACET_SLOTS[axes - 2, slot, i] & 3]
            facet[3] = link
            facets += 1
    return size, facets


@inline
def _fill(mesh: _Mesh, cavity: _Cavity, axes: int, point: int, size: int, count: int) -> None:
    """Join the point to each facet around the cavity."""
    cells, state, facets, ghost = mesh.cells, mesh.state, cavity.facets, len(mesh.points)
    for i in range(count, size):
        # A cell left over waits in a list, through its last link. Meanwhile it counts as outside.
        cell = as_int(cavity.cells[i])
        for slot in range(4):
            cells[cell, slot] = ghost
        cells[cell, 7], state[_FREE] = state[_FREE] + 1, cell
    for i in range(count):
        if i < size:
            cell = as_int(cavity.cells[i])
        elif state[_FREE] >= 0:
            cell = state[_FREE]
            state[_FREE] = as_int(cells[cell, 7]) - 1
        else:
            cell = state[_USED]
            state[_USED] += 1
        row, link = cells[np.uint64(cell)], as_int(facets[i, 3])
        row[0], row[1] = facets[i, 0], facets[i, 1]
        row[2], row[3] = (as_int(facets[i, 2]), point) if axes == 3 else (point, 0)
        row[4 + axes], cells[link >> 2, 4 + (link & 3)] = link, 4 * cell + axes
        facets[i, 4] = cell
        if max(row[0], row[1], row[2]) != ghost:
            state[_LAST] = cell
    if axes == 2:
        _link_triangles(mesh, facets[:count])
    elif count // 2 + 2 <= _TABLE_SIDE:
        _link_few(mesh, cavity, facets[:count])
    else:
        _link_many(cells, cavity, facets[:count])


@inline
def _link_triangles(mesh: _Mesh, facets: Ints) -> None:
    for i in range(len(facets)):
        mesh.local[facets[i, 0], 1] = facets[i, 4]
    for i in range(len(facets)):
        cell, following = as_int(facets[i, 4]), as_int(mesh.local[facets[i, 1], 1])
        mesh.cells[cell, 4], mesh.cells[following, 5] = 4 * following + 1, 4 * cell


@inline
def _link_few(mesh: _Mesh, cavity: _Cavity, facets: Ints) -> None:
    """Two new cells meet where their old facets run along one edge in opposite directions."""
    local, links, stamp, numbered = mesh.local, cavity.links, mesh.state[_STAMP], 0
    for i in range(len(facets)):
        for j in range(3):
            vertex = facets[i, j]
            is_new = local[vertex, 0] != stamp
            number = numbered if is_new else local[vertex, 1]
            local[vertex, 0], local[vertex, 1], facets[i, j] = stamp, number, number
            numbered += is_new
        a, b, c, link = facets[i, 0], facets[i, 1], facets[i, 2], 4 * facets[i, 4]
        links[b * _TABLE_SIDE + c] = link
        links[c * _TABLE_SIDE + a] = link + 1
        links[a * _TABLE_SIDE + b] = link + 2
    for i in range(len(facets)):
        a, b, c, row = facets[i, 0], facets[i, 1], facets[i, 2], mesh.cells[facets[i, 4]]
        row[4] = links[c * _TABLE_SIDE + b]
        row[5] = links[a * _TABLE_SIDE + c]
        row[6] = links[b * _TABLE_SIDE + a]


@helper
def _link_many(cells: Ints, cavity: _Cavity, facets: Ints) -> None:
    size = 256
    while size < 6 * len(facets):
        size *= 2
    for i in range(size):
        cavity.keys[i] = -1
    for i in range(len(facets)):
        for slot in range(3):
            a, b = as_int(facets[i, (slot + 1) % 3]), as_int(facets[i, (slot + 2) % 3])
            key, link = min(a, b) << 32 | max(a, b), 4 * facets[i, 4] + slot
            at = (key ^ key >> 29) * 0x2545F4914F6CDD1D >> 32 & size - 1
            while cavity.keys[at] != -1 and cavity.keys[at] != key:
                at = at + 1 & size - 1
            if cavity.keys[at] == key:
                other = as_int(cavity.links[at])
                cells[link >> 2, 4 + slot], cells[other >> 2, 4 + (other & 3)] = other, link
            cavity.keys[at], cavity.links[at] = key, link
