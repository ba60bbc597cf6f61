"""Random conflicts, and what plain Python says about their colourings."""

import itertools
from collections import Counter

import numpy as np
import pyarrow as pa

import ductda


def random_edges(rng, count, density):
    return [pair for pair in itertools.combinations(range(count), 2) if rng.random() < density]


def edge_table(edges, count=0):
    """Loops keep the vertices below `count` that have no edge."""
    src, dst = zip(*edges, *((v, v) for v in range(count)), strict=True)
    return pa.table({"src": src, "dst": dst})


def letters(text):
    return [tuple(pair) for pair in text.split()]


def by_id(result, column="colour"):
    found = dict(zip(result["id"].to_pylist(), result[column].to_pylist(), strict=True))
    assert len(found) == result.num_rows
    return found


def check_classes(result, cliques, ids, column):
    """Every id has a class, the classes count from 0, and no clique has one twice."""
    found, summary = by_id(result, column), ductda.summary(result)
    assert found.keys() == set(ids)
    for clique in map(set, cliques):
        assert len({found[member] for member in clique}) == len(clique)
    count = summary[f"{column}s"]
    assert set(found.values()) == set(range(count))
    assert summary["lower_bound"] <= count
    assert summary["optimal"] == (summary["lower_bound"] == count)
    return summary


def check_colouring(result, cliques, ids):
    return check_classes(result, cliques, ids, "colour")


def check_schedule(result, cliques, ids, workers=None):
    summary = check_classes(result, cliques, ids, "round")
    slots = set(zip(result["round"].to_pylist(), result["worker"].to_pylist(), strict=True))
    assert len(slots) == result.num_rows
    assert {worker for _, worker in slots} == set(range(summary["workers"]))
    assert summary["workers"] <= (workers or len(ids))
    return summary


def all_shapes(count, edges):
    """The (classes, largest class) of every colouring, by exhaustive search."""
    shapes = set()

    def extend(colours):
        v = len(colours)
        if v == count:
            shapes.add((max(colours) + 1, max(Counter(colours).values())))
            return
        taken = {colours[a] for a, b in edges if b == v}
        for colour in set(range(max(colours, default=-1) + 2)) - taken:
            extend([*colours, colour])

    extend([])
    return shapes


def holders_of(items, resources):
    found = {}
    for item, resource in zip(*map(np.ndarray.tolist, (items, resources)), strict=True):
        found.setdefault(resource, set()).add(item)
    return list(found.values())
