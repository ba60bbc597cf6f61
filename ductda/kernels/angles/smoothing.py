"""Turns an integer cocycle into a place on the circle for each vertex, counted in turns."""

import numpy as np

from ductda.kernels.angles.graph import Graph
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Floats, Ints, Job

_TOLERANCE = 1e-9
# The circle is cut into so many arcs, each of which is stretched by itself.
_ARCS = 4096
# Weights fall to 0 a little past the scale, so that the edge that closes a short bar has one.
_PAST_SCALE = 1.05
# Slopes are capped at this quantile. The steepest edges are short cuts between two strands.
_STEEPEST = 0.95


def turns_of(job: Job, graph: Graph, cocycle: Ints, scale: float) -> Floats:
    """`scale` is greater than every length."""
    count, a, b = len(graph.start) - 1, graph.tails[::2], graph.tails[1::2]
    weights = 1 - graph.lengths / (_PAST_SCALE * scale)
    # Dividing by the density at both ends (Coifman and Lafon) leaves only the shape a say.
    density = 1 + np.bincount(a, weights, count) + np.bincount(b, weights, count)
    weights /= density[a] * density[b]
    turns = _least_squares(job, graph, weights, cocycle[::2])
    changes = turns[b] - turns[a] + cocycle[::2]
    begins = np.where(changes > 0, turns[a], turns[b])
    return _at_even_speed(turns, begins, np.abs(changes), weights, graph.lengths / scale)


def _least_squares(job: Job, graph: Graph, weights: Floats, jumps: Ints) -> Floats:
    """The f that makes f(b) - f(a) + jump smallest over the edges, by conjugate gradients."""
    count, a, b = len(graph.start) - 1, graph.tails[::2], graph.tails[1::2]
    degrees = np.bincount(a, weights, count) + np.bincount(b, weights, count)
    degrees[degrees == 0] = 1
    residual = np.bincount(a, weights * jumps, count) - np.bincount(b, weights * jumps, count)
    by_tail, pushed = weights[graph.arcs >> 1], job.empty(count, np.float64)
    turns, direction = np.zeros(count), residual / degrees
    # Sums in place of BLAS's inner product, whose rounding depends on the threads.
    first = size = (residual * direction).sum()
    for _ in range(10 * count):
        if size <= _TOLERANCE**2 * first:
            break
        _laplacian(graph, by_tail, direction, pushed)
        step = size / (direction * pushed).sum()
        turns += step * direction
        residual -= step * pushed
        before, size = size, (residual * residual / degrees).sum()
        direction = residual / degrees + size / before * direction
    return turns


@kernel
def _laplacian(graph: Graph, weights: Floats, values: Floats, result: Floats) -> None:
    poll(graph.stop)
    for vertex in range(len(values)):
        total = 0.0
        for at in range(graph.start[vertex], graph.start[vertex + 1]):
            total += weights[at] * (values[vertex] - values[graph.heads[at]])
        result[vertex] = total


def _at_even_speed(
    turns: Floats, begins: Floats, spans: Floats, weights: Floats, lengths: Floats
) -> Floats:
    """Stretches the circle so that equal turns are equally long ways round the hole.

    Least squares is an electric flow: it hurries where the loop is thin, as on the inside of a
    torus. Its speed at a level is the mean slope of the edges that cross that level. They count by
    their energy, so that a slow detour through a large cloud beside the hole has little say.
    """
    currents, slopes = weights * spans, spans / np.maximum(lengths, _TOLERANCE)
    order = np.argsort(slopes, kind="stable")
    passed = np.cumsum(currents[order])
    slopes = np.minimum(slopes, slopes[order[np.searchsorted(passed, _STEEPEST * passed[-1])]])
    energies, steep = (_by_arc(begins, spans, currents * slopes**power) for power in (1, 2))
    way = np.r_[0, np.cumsum(energies / steep)]
    return np.asarray(np.interp(turns % 1 * _ARCS, np.arange(_ARCS + 1), way / way[-1]))


def _by_arc(begins: Floats, spans: Floats, values: Floats) -> Floats:
    """For each arc of the circle, the sum over the edges, each times the share that it covers."""
    first = begins % 1 * _ARCS
    last = first + spans * _ARCS
    size = (int(last.max()) // _ARCS + 2) * _ARCS
    steps = np.zeros(size)
    for place, sign in ((first, 1), (last, -1)):
        arc = place.astype(np.int64)
        late = sign * values * (place - arc)
        steps += np.bincount(arc, sign * values - late, size) + np.bincount(arc + 1, late, size)
    return np.asarray(np.cumsum(steps).reshape(-1, _ARCS).sum(axis=0))
