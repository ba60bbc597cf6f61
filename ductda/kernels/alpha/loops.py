"""Makes the cycles of dimension 1 fit to draw: short, and in walking order.

A reduction leaves loops that follow every bay of a hole. The birth edge with a shortest path of
earlier edges is far shorter, but may wind around an older hole too, so it has to be checked.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ductda.kernels.alpha.arrays import NONE
from ductda.kernels.delaunay import Triangulation
from ductda.kernels.homology.result import offsets
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_SHORT_ENOUGH = 16  # edges
_VERTICES_PER_EDGE = 4  # that any search may visit, for each edge of the loop it would replace


class Cycles(NamedTuple):
    start: Ints  # [bar] -> where its simplices begin
    simplices: Ints  # a row of the input's row numbers for each
    coefficients: Ints


class Loops(NamedTuple):
    start: Ints  # [bar] -> where its steps begin
    steps: Ints  # rows of (from, to, coefficient), in any order


class _Graph(NamedTuple):
    """A side is twice an edge, plus 1 if it leaves the edge's second end."""

    ends: Ints  # by side
    lengths: Floats
    start: Ints  # [vertex] -> where the sides that leave it begin
    sides: Ints
    stop: Flags


def shorten(
    job: Job,
    vertex_count: int,
    ends: Ints,
    lengths: Floats,
    loops: Loops,
    births: Ints,
    spans: Floats,
    represent: Callable[[Ints, Ints, Ints], Flags],
) -> None:
    """Replace long loops where a search from the birth edge finds a shorter representative.

    `represent` judges loops for some bars, given as offsets and sides. The search for the k-th
    longest bar may visit a k-th of all vertices, which keeps the whole work near linear.
    """
    sizes = np.diff(loops.start)
    bars = np.flatnonzero(sizes > _SHORT_ENOUGH)
    if not len(bars):
        return
    bars = bars[np.argsort(-spans[bars], kind="stable")]
    longest = lengths[births[bars]].max()
    sides = job.empty(2 * int(np.count_nonzero(lengths <= longest)))
    graph = _Graph(ends.ravel(), lengths, job.full(vertex_count + 1, 0, np.int64), sides, job.stop)
    _list_sides(graph, longest)
    start, found = job.full(len(bars) + 1, 0, np.int64), job.empty(int(sizes[bars].sum()))
    work = job.full(vertex_count, NONE), job.empty(vertex_count)
    _search(graph, births[bars].astype(np.int32), sizes[bars], *work, start, found)
    counts = np.diff(start)
    bars, start = bars[counts > 0], offsets(counts[counts > 0])
    verdicts = represent(bars, start, found[: start[-1]])
    _replace(graph.ends, loops, bars, start, found, verdicts)


@kernel
def _list_sides(graph: _Graph, longest: float) -> None:
    ends, lengths, start, sides, _ = graph
    for side in range(len(ends)):
        start[ends[side]] += lengths[side >> 1] <= longest
    for vertex in range(1, len(start)):
        start[vertex] += start[vertex - 1]
    for side in range(len(ends)):
        if lengths[side >> 1] <= longest:
            start[ends[side]] -= 1
            sides[start[ends[side]]] = side


@kernel
def _search(
    graph: _Graph,
    births: Ints,
    sizes: Ints,
    reached_by: Ints,
    queue: Ints,
    start: Ints,
    found: Ints,
) -> None:
    """Breadth first, from the birth edge's second end back to its first."""
    ends, lengths, first_side, sides, stop = graph
    for bar in range(len(births)):
        birth, budget = births[bar], _VERTICES_PER_EDGE * sizes[bar] + len(queue) // (bar + 1)
        target, source, limit = ends[2 * birth], ends[2 * birth + 1], lengths[birth]
        reached_by[source], queue[0] = 2 * birth, source
        head, tail = 0, 1
        while head < min(tail, budget) and reached_by[target] == NONE:
            poll(stop)
            for side in sides[first_side[queue[head]] : first_side[queue[head] + 1]]:
                own, other = lengths[side >> 1], ends[side ^ 1]
                if (own < limit or (own == limit and side >> 1 < birth)) and reached_by[
                    other
                ] == NONE:
                    reached_by[other], queue[tail] = side, other
                    tail += 1
            head += 1
        start[bar + 1], vertex = start[bar], target
        for count in range(1, sizes[bar] if reached_by[target] != NONE else 0):
            found[start[bar] + count - 1] = reached_by[vertex]
            if vertex == source:
                start[bar + 1] += count
                break
            vertex = ends[reached_by[vertex]]
        for vertex in queue[:tail]:
            reached_by[vertex] = NONE


@kernel
def _replace(ends: Ints, loops: Loops, bars: Ints, start: Ints, sides: Ints, chosen: Flags) -> None:
    """The steps left over get the coefficient 0."""
    for i in range(len(bars)):
        steps = loops.steps[loops.start[bars[i]] : loops.start[bars[i] + 1]]
        for j in range(len(steps) if chosen[i] else 0):
            steps[j, 2] = start[i] + j < start[i + 1]
            if steps[j, 2]:
                steps[j, 0], steps[j, 1] = ends[sides[start[i] + j]], ends[sides[start[i] + j] ^ 1]


def in_walking_order(job: Job, mesh: Triangulation, loops: Loops, *, directed: bool) -> Cycles:
    """This uses `loops` up. Unless they are `directed`, steps may be turned around."""
    count, longest = np.count_nonzero(loops.steps[:, 2]), np.diff(loops.start).max(initial=0)
    start = job.full(len(loops.start), 0, np.int64)
    cycles = Cycles(start, job.empty((int(count), 2)), job.empty(int(count)))
    work = job.full(len(mesh.rows), NONE), job.empty(2 * longest)
    _walk(mesh.rows, loops, 2 if directed else 1, *work, cycles, job.stop)
    return cycles


@kernel
def _walk(
    rows: Ints, loops: Loops, stride: int, first: Ints, following: Ints, cycles: Cycles, stop: Flags
) -> None:
    """Half-edge 2i + s leaves end s of step i. `first` and `following` link those of a vertex."""
    start, walked, coefficients = cycles
    count = 0
    for bar in range(len(start) - 1):
        poll(stop)
        cycle = loops.steps[loops.start[bar] : loops.start[bar + 1]]
        for half in range(0, 2 * len(cycle), stride):
            vertex = cycle[half >> 1, half & 1]
            following[half], first[vertex] = first[vertex], half
        for i in range(len(cycle)):
            while cycle[i, 2]:
                vertex = cycle[i, 0]
                while first[vertex] != NONE:
                    half = first[vertex]
                    first[vertex], step = following[half], cycle[half >> 1]
                    if step[2]:
                        walked[count, 0], vertex = rows[vertex], step[~half & 1]
                        walked[count, 1], coefficients[count], step[2] = rows[vertex], step[2], 0
                        count += 1
        for i in range(len(cycle)):
            first[cycle[i, 0]] = first[cycle[i, 1]] = NONE
        start[bar + 1] = count
