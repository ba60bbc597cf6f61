"""The bottleneck distance, by augmenting paths under a radius that grows only when it must.

By the theorem of Mendelsohn and Dulmage, one matching covers the long bars of both diagrams if
each diagram's long bars can be matched by themselves. So the two directions are solved apart.
"""

import math

from ductda.kernels.diagrams.search import augment, build, nearest, set_weight, sift, to_diagonal
from ductda.kernels.jit import helper, poll
from ductda.kernels.job import Flags, Floats, Ints


@helper
def covering_radius(
    rows: Floats,
    longest_first: Ints,
    columns: Floats,
    radius: float,
    error: float,
    ints: Ints,
    floats: Floats,
    boxes: Floats,
    stack: Ints,
    stop: Flags,
) -> float:
    """The least radius, from the given one, in which each row has a column or the diagonal."""
    mate, owner, reached_from = ints[0], ints[1], ints[2]
    heap, places, visited = ints[3], ints[4], ints[5]
    free, unseen = floats[0][: len(columns)], floats[1][: len(columns)]
    free_top, unseen_top, keys = floats[2], floats[3], floats[4]
    leaves = build(columns, boxes)
    for column in range(len(columns)):
        free[column] = unseen[column] = 0
    for node in range(2 * leaves):
        free_top[node] = unseen_top[node] = 0
    for root in longest_first:
        alone = to_diagonal(rows, root)
        mate[root] = -1
        row, size, seen = root, 0, 0
        while radius < alone:
            poll(stop)
            if row >= 0:
                birth, death = rows[row, 0], rows[row, 1]
                column, gap = nearest(
                    columns, boxes, leaves, free, free_top, stack, birth, death, math.inf
                )
                if gap <= radius:
                    break
                # A negative key sends the search first to the rows nearest to a free column.
                keys[row] = -1 / gap
                size += 1
                sift(heap, places, keys, size, row, size - 1)
            row = heap[0]
            birth, death = rows[row, 0], rows[row, 1]
            column, gap = nearest(
                columns, boxes, leaves, unseen, unseen_top, stack, birth, death, alone
            )
            if gap > radius:
                if gap > keys[row]:
                    keys[row] = gap
                    sift(heap, places, keys, size, row, places[row])
                    row = -1
                    continue
                # No row of the search has a nearer way out.
                radius = gap * (1 + error)
                if radius >= alone:
                    return alone
            if free[column] == 0:
                break
            set_weight(unseen, unseen_top, leaves, column, -math.inf)
            visited[seen], reached_from[column] = column, row
            seen += 1
            row = owner[column]
        else:
            break
        augment(row, column, mate, owner, reached_from)
        set_weight(free, free_top, leaves, column, -math.inf)
        for at in range(seen):
            set_weight(unseen, unseen_top, leaves, visited[at], 0.0)
    return radius
