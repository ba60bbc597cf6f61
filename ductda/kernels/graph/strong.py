"""Tarjan's strong components, without recursion."""

import numpy as np

from ductda.kernels.graph.adjacency import Adjacency
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Flags, Ints, Job


def label_strong_components(job: Job, arcs: Adjacency) -> Ints:
    """The least vertex of each vertex's component."""
    count = arcs.vertex_count
    labels, places, lows = job.full(count, -1), job.full(count, -1), job.empty(count)
    stacks = job.empty(count), job.empty(count), job.empty(count, np.int64)
    _search(arcs, labels, places, lows, *stacks, job.stop)
    return labels


@kernel
def _search(
    arcs: Adjacency,
    labels: Ints,
    places: Ints,
    lows: Ints,
    waiting: Ints,
    path: Ints,
    next_arcs: Ints,
    stop: Flags,
) -> None:
    """A vertex that has been met is at its place in `waiting` until it gets its label.

    `lows` has the earliest such place that a vertex is known to reach.
    """
    for root in range(len(labels)):
        path[0], depth, size = root, int(places[root] < 0), 0
        while depth:
            poll(stop)
            tail = path[depth - 1]
            if places[tail] < 0:
                waiting[size], places[tail], lows[tail] = tail, size, size
                next_arcs[tail] = arcs.starts[tail]
                size += 1
            # The arc that the search follows is seen again on its return.
            arc, end = next_arcs[tail], arcs.starts[tail + 1]
            while arc < end and places[arcs.neighbours[arc]] >= 0:
                head = arcs.neighbours[arc]
                if labels[head] < 0:
                    lows[tail] = min(lows[tail], lows[head])
                arc += 1
            if arc < end:
                next_arcs[tail], path[depth] = arc, arcs.neighbours[arc]
                depth += 1
                continue
            depth -= 1
            if lows[tail] == places[tail]:
                least = tail
                for member in waiting[places[tail] : size]:
                    least = min(least, member)
                for member in waiting[places[tail] : size]:
                    labels[member] = least
                size = places[tail]
