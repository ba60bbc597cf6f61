"""The least total cost of a matching, where a cost is a distance to the power `order`.

Distances are in units of `scale`, about the bottleneck distance, so that the total is near 1 at
any order.
"""

import math

from ductda.kernels.diagrams.search import (
    apart,
    augment,
    build,
    leaf_bars,
    nearest,
    set_weight,
    sift,
    to_box,
    to_diagonal,
)
from ductda.kernels.jit import helper, inline, poll
from ductda.kernels.job import Flags, Floats, Ints


@inline
def cost(distance: float, scale: float, order: float) -> float:
    share = distance * (1 / scale)  # The compiler moves this division out of the loops.
    return share if order == 1 else share * share if order == 2 else math.pow(share, order)


@helper
def cost_on_a_line(
    rows: Floats,
    row_order: Ints,
    columns: Floats,
    column_order: Ints,
    scale: float,
    order: float,
    floats: Floats,
    stop: Flags,
) -> float:
    """For bars with one birth. The best matching keeps their order, as in an edit distance."""
    totals, deaths, alone = floats[0], floats[1], floats[2]
    totals[0] = 0
    for at in range(len(columns)):
        deaths[at] = columns[column_order[at], 1]
        alone[at] = cost(to_diagonal(columns, column_order[at]), scale, order)
        totals[at + 1] = totals[at] + alone[at]
    for row in row_order:
        poll(stop)
        row_alone, before = cost(to_diagonal(rows, row), scale, order), totals[0]
        totals[0] += row_alone
        for at in range(len(columns)):
            matched = before + cost(abs(rows[row, 1] - deaths[at]), scale, order)
            before = totals[at + 1]
            totals[at + 1] = min(min(matched, before + row_alone), totals[at] + alone[at])
    return float(totals[len(columns)])


@helper
def cost_in_the_plane(
    rows: Floats,
    longest_first: Ints,
    columns: Floats,
    scale: float,
    order: float,
    error: float,
    ints: Ints,
    floats: Floats,
    boxes: Floats,
    stack: Ints,
    stop: Flags,
) -> float:
    """Adds one row after another by its shortest augmenting path, as Jonker and Volgenant do.

    A column's weight is its dual variable, at first what it would pay to go to the diagonal. The
    tree finds the few columns that could shorten the path. A search ignores gains below `slack`,
    which costs each row at most that much.
    """
    mate, owner, reached_from = ints[0], ints[1], ints[2]
    heap, places, visited = ints[3], ints[4], ints[5]
    weights, top, reach = floats[0][: len(columns)], floats[1], floats[2]
    leaves = build(columns, boxes)
    for column in range(len(columns)):
        weights[column], owner[column], reach[column] = 0, -1, math.inf
    for node in range(2 * leaves):
        top[node] = 0
    slack = 0.0
    for row in range(len(rows) if error else 0):
        birth, death, alone = rows[row, 0], rows[row, 1], to_diagonal(rows, row)
        _, gap = nearest(columns, boxes, leaves, weights, top, stack, birth, death, alone)
        slack += cost(gap, scale, order) * error * order / len(rows)
    # No best matching pays this much for one bar, and larger weights would round the costs away.
    dearest = 2.0 * (len(rows) + len(columns))
    for column in range(len(columns)):
        weight = min(cost(to_diagonal(columns, column), scale, order), dearest)
        set_weight(weights, top, leaves, column, weight)

    for root in longest_first:
        mate[root] = -1
        row, last_row, last_column = root, root, -1
        best, floor, base, size, seen = math.inf, -math.inf, 0.0, 0, 0
        while True:
            poll(stop)
            birth, death = rows[row, 0], rows[row, 1]
            length = max(floor, base + cost(to_diagonal(rows, row), scale, order))
            if length < best:
                best, last_row, last_column = length, row, -1
            stack[0], depth = 1, 1
            while depth and floor < best - slack:
                depth -= 1
                node = stack[depth]
                if node < leaves:
                    near, far = 2 * node, 2 * node + 1
                    least = cost(to_box(boxes, near, birth, death), scale, order) - top[near]
                    most = cost(to_box(boxes, far, birth, death), scale, order) - top[far]
                    if most < least:
                        near, far, least, most = far, near, most, least
                    stack[depth] = far
                    depth += base + most < best - slack
                    stack[depth] = near
                    depth += base + least < best - slack
                    continue
                first, last = leaf_bars(node, leaves, len(columns))
                for column in range(first, last):
                    step = cost(apart(columns, column, birth, death), scale, order)
                    length = max(floor, base + (step - weights[column]))
                    if length >= min(best - slack, reach[column]):
                        continue
                    if owner[column] < 0:
                        best, last_row, last_column = length, row, column
                        continue
                    if reach[column] == math.inf:
                        places[column] = size
                        size += 1
                    reach[column], reached_from[column] = length, row
                    sift(heap, places, reach, size, column, places[column])
            if size == 0 or reach[heap[0]] >= best - slack:
                break
            column = visited[seen] = heap[0]
            seen, size = seen + 1, size - 1
            sift(heap, places, reach, size, heap[size], places[column])
            row, floor = owner[column], reach[column]
            step = cost(apart(columns, column, rows[row, 0], rows[row, 1]), scale, order)
            base = floor - (step - weights[column])
        for at in range(seen):
            column = visited[at]
            set_weight(weights, top, leaves, column, weights[column] - (best - reach[column]))
            reach[column] = math.inf
        for at in range(size):
            reach[heap[at]] = math.inf
        augment(last_row, last_column, mate, owner, reached_from)

    total = 0.0
    for row in range(len(rows)):
        gap = to_diagonal(rows, row)
        if mate[row] >= 0:
            gap = apart(columns, mate[row], rows[row, 0], rows[row, 1])
        total += cost(gap, scale, order)
    for column in range(len(columns)):
        if owner[column] < 0:
            total += cost(to_diagonal(columns, column), scale, order)
    return total
