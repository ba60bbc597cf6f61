"""A k-d tree for each group, and the search for the nearest points in it.

Equal values go to the same side of a cut, so all the copies of a point end in one leaf. There they
stand in the order of their numbers, and a query reads only as many as it can use.
"""

from typing import NamedTuple

import numpy as np

from ductda.kernels.jit import helper, inline, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job
from ductda.kernels.nearest.measure import (
    Best,
    Rule,
    distance_from,
    greatest_total,
    offer,
    total_between,
    total_to_box,
)

_LEAF_SIZE = 32
# Room for one node to so many points. Only very uneven cuts use it up, and leave larger leaves.
_POINTS_PER_NODE = 6
_MOST_SAMPLED = 31
_LEAF, _COPIES = -1, -2
START, END, _CHILD = range(3)


class Tree(NamedTuple):
    points: Floats  # in the order of the leaves
    rows: Ints  # [place] -> the point's row as it was given
    numbers: Ints  # [place] -> its number
    nodes: Ints  # [node] -> start, end, and the first of two children, _LEAF or _COPIES
    boxes: Floats  # [node] -> the least and the greatest coordinates
    depth: int


def build_tree(job: Job, points: Floats, numbers: Ints, bounds: Ints, cuts: bool = True) -> Tree:
    """Node g is the root of the rows from `bounds[g]` to `bounds[g + 1]`.

    Without `cuts`, each root is a leaf, and so a search measures every point of its group.
    """
    roots, (count, dimensions) = len(bounds) - 1, points.shape
    room = roots + (count // _POINTS_PER_NODE if cuts else 0)
    tree = Tree(
        job.empty(points.shape, np.float64),
        np.arange(count, dtype=np.int32),
        job.empty(count),
        job.empty((room, 3)),
        job.empty((room, 2, dimensions), np.float64),
        0,
    )
    tree.points[:] = points
    tree.nodes[:roots, START], tree.nodes[:roots, END] = bounds[:-1], bounds[1:]
    used, depth = _grow(tree, roots, np.empty(_MOST_SAMPLED), job.stop)
    tree = tree._replace(nodes=tree.nodes[:used], depth=depth)
    for start, end in leaves_of_copies(tree).tolist():
        rows = tree.rows[start:end]
        rows[:] = rows[np.argsort(numbers[rows])]
    tree.numbers[:] = numbers[tree.rows]
    return tree


def leaves_of_copies(tree: Tree) -> Ints:
    """The start and the end of each large leaf whose points are all the same."""
    return tree.nodes[tree.nodes[:, _CHILD] == _COPIES, :_CHILD]


@kernel
def _grow(tree: Tree, roots: int, sample: Floats, stop: Flags) -> tuple[int, int]:
    """Cuts the nodes level by level. Returns their number, and that of the levels."""
    nodes, used, level_end, depth, node = tree.nodes, roots, roots, 1, 0
    while node < used:
        poll(stop)
        if node == level_end:
            level_end, depth = used, depth + 1
        start, end = nodes[node, START], nodes[node, END]
        low, high = tree.boxes[node, 0], tree.boxes[node, 1]
        axis = _enclose(tree.points[start:end], low, high)
        nodes[node, _CHILD] = _LEAF
        if end - start > _LEAF_SIZE and low[axis] == high[axis]:
            nodes[node, _CHILD] = _COPIES
        elif end - start > _LEAF_SIZE and used + 2 <= len(nodes):
            cut = _rough_median(tree.points[start:end], axis, sample)
            if cut == low[axis]:
                cut = np.nextafter(cut, np.inf)
            middle = start + _partition(tree.points[start:end], tree.rows[start:end], axis, cut)
            nodes[node, _CHILD] = used
            nodes[used, START], nodes[used, END] = start, middle
            nodes[used + 1, START], nodes[used + 1, END] = middle, end
            used += 2
        node += 1
    return used, depth


@helper
def _enclose(points: Floats, low: Floats, high: Floats) -> int:
    """Fills in the box of the points, and returns its longest axis."""
    for axis in range(len(low)):
        low[axis], high[axis] = np.inf, -np.inf
    for p in range(len(points)):
        for axis in range(len(low)):
            low[axis], high[axis] = (
                min(low[axis], points[p, axis]),
                max(high[axis], points[p, axis]),
            )
    longest = 0
    for axis in range(len(low)):
        if high[axis] - low[axis] > high[longest] - low[longest]:
            longest = axis
    return longest


@helper
def _rough_median(points: Floats, axis: int, sample: Floats) -> float:
    size = min(len(sample), len(points) // 8 + 5) | 1
    for taken in range(size):
        value, place = points[(2 * taken + 1) * len(points) // (2 * size), axis], taken
        while place and value < sample[place - 1]:
            sample[place] = sample[place - 1]
            place -= 1
        sample[place] = value
    return float(sample[size // 2])


@helper
def _partition(points: Floats, rows: Ints, axis: int, cut: float) -> int:
    """Moves the points below the cut to the front, and counts them."""
    below = 0
    # Swapping every point is quicker than a branch that cannot be predicted.
    for p in range(len(points)):
        is_below = points[p, axis] < cut
        for at in range(points.shape[1]):
            points[p, at], points[below, at] = points[below, at], points[p, at]
        rows[p], rows[below] = rows[below], rows[p]
        below += is_below
    return below


@kernel
def find_homes(tree: Tree, rule: Rule, queries: Floats, homes: Ints, stop: Flags) -> None:
    """Replaces each query's root in `homes` with the start of a leaf near the query."""
    for q in range(len(queries)):
        poll(stop)
        node = homes[q]
        while tree.nodes[node, _CHILD] >= 0:
            child = tree.nodes[node, _CHILD]
            left = _to_node(tree, child, queries[q], rule)
            node = child + (_to_node(tree, child + 1, queries[q], rule) < left)
        homes[q] = tree.nodes[node, START]


@inline
def _to_node(tree: Tree, node: int, query: Floats, rule: Rule) -> float:
    return total_to_box(query, tree.boxes[node, 0], tree.boxes[node, 1], rule)


@kernel
def search_tree(
    tree: Tree,
    rule: Rule,
    queries: Floats,
    roots: Ints,
    chosen: Ints,
    best: Best,
    waiting: Ints,
    totals: Floats,
    stop: Flags,
) -> int:
    """Searches for the `chosen` queries, and returns how many points and boxes it measured.

    `waiting` and `totals` have room for the nodes that are put off, one for each level.
    """
    measured = 0
    for q in chosen:
        poll(stop)
        query, numbers, distances = queries[q], best.numbers[q], best.distances[q]
        limit, excluded = greatest_total(distances[-1], rule), best.excluded[q]
        waiting[0], totals[0], top = roots[q], 0.0, 1
        while top:
            top -= 1
            node, total = waiting[top], totals[top]
            while total <= limit and tree.nodes[node, _CHILD] >= 0:
                child = tree.nodes[node, _CHILD]
                left = _to_node(tree, child, query, rule)
                right = _to_node(tree, child + 1, query, rule)
                node, total = child + (right < left), min(left, right)
                waiting[top], totals[top] = child + (right >= left), max(left, right)
                top += totals[top] <= limit
                measured += 4
            if total > limit:
                continue
            for place in range(tree.nodes[node, START], tree.nodes[node, END]):
                measured += 1
                total = total_between(query, tree.points[place], rule)
                if total <= limit and tree.numbers[place] != excluded:
                    distance = distance_from(total, query, tree.points[place], rule)
                    if offer(numbers, distances, tree.numbers[place], distance):
                        limit = greatest_total(distances[-1], rule)
                    elif tree.nodes[node, _CHILD] == _COPIES:
                        break
    return measured
