"""Dijkstra's algorithm, on a heap whose keys can be lowered."""

from typing import NamedTuple

import numpy as np

from ductda.kernels.graph.adjacency import Adjacency
from ductda.kernels.jit import helper, inline, poll
from ductda.kernels.job import Flags, Floats, Ints, Job

_CHILDREN = 4


class Heap(NamedTuple):
    vertices: Ints
    keys: Floats
    places: Ints
    """Where each vertex is in the heap; -1 if it is not."""


def empty_heap(job: Job, arcs: Adjacency) -> Heap:
    """Takes no room if the arcs have no lengths."""
    count = arcs.vertex_count if len(arcs.values) else 0
    return Heap(job.empty(count), job.empty(count, np.float64), job.full(count, -1))


@inline
def _put(heap: Heap, place: int, vertex: int, key: float) -> None:
    heap.vertices[place], heap.keys[place], heap.places[vertex] = vertex, key, place


@inline
def push(heap: Heap, size: int, vertex: int, key: float) -> int:
    """Adds the vertex, or lowers its key. Returns the heap's new size."""
    place = heap.places[vertex]
    if place < 0:
        place, size = size, size + 1
    while place > 0:
        parent = (place - 1) // _CHILDREN
        if heap.keys[parent] <= key:
            break
        _put(heap, place, heap.vertices[parent], heap.keys[parent])
        place = parent
    _put(heap, place, vertex, key)
    return size


@inline
def pop(heap: Heap, size: int) -> tuple[int, int]:
    """The vertex with the least key, and the heap's new size."""
    least, size, place = heap.vertices[0], size - 1, 0
    last, key = heap.vertices[size], heap.keys[size]
    while _CHILDREN * place + 1 < size:
        child = _CHILDREN * place + 1
        child_key = heap.keys[child]
        for sibling in range(child + 1, min(child + _CHILDREN, size)):
            if heap.keys[sibling] < child_key:
                child, child_key = sibling, heap.keys[sibling]
        if key <= child_key:
            break
        _put(heap, place, heap.vertices[child], child_key)
        place = child
    _put(heap, place, last, key)
    heap.places[least] = -1
    return least, size


@helper
def settle(
    arcs: Adjacency, source: int, distances: Floats, order: Ints, heap: Heap, stop: Flags
) -> int:
    """Lowers `distances` from infinity. Lists in `order` the vertices reached, and counts them."""
    distances[source] = 0.0
    size, reached = push(heap, 0, source, 0.0), 0
    while size:
        poll(stop)
        tail, size = pop(heap, size)
        order[reached] = tail
        reached += 1
        distance = distances[tail]
        for arc in range(np.uint64(arcs.starts[tail]), np.uint64(arcs.starts[tail + 1])):
            head, offered = np.uint32(arcs.neighbours[arc]), distance + arcs.values[arc]
            if offered < distances[head]:
                distances[head] = offered
                size = push(heap, size, np.int64(head), offered)  # type: ignore[arg-type]
    return reached
