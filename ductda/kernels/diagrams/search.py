"""A k-d tree of a diagram's bars with a weight on each, and a heap whose keys can change.

The tree is complete: node k has the children 2k and 2k + 1, and the leaves share the bars evenly.
`top` holds the greatest weight below each node.
"""

import math

from ductda.kernels.diagrams import LEAF
from ductda.kernels.jit import helper, inline
from ductda.kernels.job import Floats, Ints


@inline
def apart(bars: Floats, bar: int, birth: float, death: float) -> float:
    return float(max(abs(bars[bar, 0] - birth), abs(bars[bar, 1] - death)))


@inline
def to_diagonal(bars: Floats, bar: int) -> float:
    return float(abs(bars[bar, 1] - bars[bar, 0]) / 2)


@inline
def to_box(boxes: Floats, node: int, birth: float, death: float) -> float:
    across = max(boxes[node, 0] - birth, birth - boxes[node, 1])
    return float(max(max(across, 0.0), max(boxes[node, 2] - death, death - boxes[node, 3])))


@inline
def leaf_bars(node: int, leaves: int, count: int) -> tuple[int, int]:
    return (node - leaves) * count // leaves, (node - leaves + 1) * count // leaves


@helper
def build(bars: Floats, boxes: Floats) -> int:
    """Fills in the boxes, and returns the number of leaves."""
    leaves = 1
    while leaves * LEAF < len(bars):
        leaves *= 2
    for node in range(2 * leaves - 1, 0, -1):
        for axis in range(2):
            low, high = math.inf, -math.inf
            if node < leaves:
                low = min(boxes[2 * node, 2 * axis], boxes[2 * node + 1, 2 * axis])
                high = max(boxes[2 * node, 2 * axis + 1], boxes[2 * node + 1, 2 * axis + 1])
            else:
                first, last = leaf_bars(node, leaves, len(bars))
                for bar in range(first, last):
                    low, high = min(low, bars[bar, axis]), max(high, bars[bar, axis])
            boxes[node, 2 * axis], boxes[node, 2 * axis + 1] = low, high
    return leaves


@helper
def set_weight(weights: Floats, top: Floats, leaves: int, bar: int, weight: float) -> None:
    weights[bar] = weight
    node = leaves + ((bar + 1) * leaves - 1) // len(weights)
    first, last = leaf_bars(node, leaves, len(weights))
    for other in range(first, last):
        weight = max(weight, weights[other])
    while node and top[node] != weight:
        top[node] = weight
        weight = max(weight, top[node ^ 1])
        node //= 2


@helper
def nearest(
    bars: Floats,
    boxes: Floats,
    leaves: int,
    weights: Floats,
    top: Floats,
    stack: Ints,
    birth: float,
    death: float,
    within: float,
) -> tuple[int, float]:
    """The nearest bar of weight 0 and its distance, or -1 and `within`. Others weigh less."""
    found, depth = -1, 1
    stack[0] = 1
    while depth:
        depth -= 1
        node = stack[depth]
        if top[node] < 0 or to_box(boxes, node, birth, death) >= within:
            continue
        if node < leaves:
            left = to_box(boxes, 2 * node, birth, death)
            near = 2 * node + (to_box(boxes, 2 * node + 1, birth, death) < left)
            stack[depth], stack[depth + 1] = near ^ 1, near
            depth += 2
            continue
        first, last = leaf_bars(node, leaves, len(bars))
        for bar in range(first, last):
            distance = apart(bars, bar, birth, death)
            if distance < within and weights[bar] == 0:
                found, within = bar, distance
    return found, within


@helper
def sift(heap: Ints, places: Ints, keys: Floats, size: int, item: int, at: int) -> None:
    """Puts an item into the hole `at` of the heap, and moves it to where its key belongs."""
    key = keys[item]
    while at and keys[heap[(at - 1) // 2]] > key:
        heap[at] = heap[(at - 1) // 2]
        places[heap[at]] = at
        at = (at - 1) // 2
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and keys[heap[child + 1]] < keys[heap[child]]:
            child += 1
        if keys[heap[child]] >= key:
            break
        heap[at] = heap[child]
        places[heap[at]] = at
        at = child
    heap[at], places[item] = item, at


@helper
def augment(row: int, column: int, mate: Ints, owner: Ints, reached_from: Ints) -> None:
    """Gives the row this column, or the diagonal for -1, and its old one to the row before."""
    while True:
        freed = mate[row]
        mate[row] = column
        if column >= 0:
            owner[column] = row
        if freed < 0:
            return
        row, column = reached_from[freed], freed
