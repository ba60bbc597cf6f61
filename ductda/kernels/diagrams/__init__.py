"""Bottleneck and Wasserstein distances between diagrams, in the maximum norm of the plane."""

from typing import NamedTuple

import numpy as np

from ductda.kernels.job import Floats, Ints, Job

LEAF = 8
"""The most bars in a leaf of a diagram's k-d tree."""
_TASKS_PER_THREAD = 16


class Diagrams(NamedTuple):
    """Many diagrams, one after another."""

    bounds: Ints
    """Where each diagram's finite bars start, and at last their number."""
    bars: Floats
    """Rows of birth and death, in the order of the diagram's k-d tree."""
    longest_first: Ints
    """Within each diagram, the places of its bars."""
    endless_bounds: Ints
    endless: Floats
    """For each bar with an infinite end, in ascending rows: which ends those are, and the other."""


def pack(count: int, diagram: Ints, birth: Floats, death: Floats) -> Diagrams:
    """`diagram` says to which of the `count` diagrams each bar belongs."""
    bars = np.column_stack([birth, death])
    is_infinite = np.isinf(bars)
    kind = (np.sign(bars) * is_infinite) @ [3, 1]
    endless = np.column_stack([kind, np.where(is_infinite, 0, bars).sum(axis=1)])
    endless_bounds, endless = _sorted(count, diagram[kind != 0], endless[kind != 0])
    bounds, bars = _sorted(count, diagram[kind == 0], bars[kind == 0])
    bars = _in_tree_order(bounds, bars)
    first = np.repeat(bounds[:-1], np.diff(bounds))
    longest_first = np.lexsort((-np.abs(bars[:, 1] - bars[:, 0]), first)) - first
    return Diagrams(bounds, bars, longest_first, endless_bounds, endless)


def distances(job: Job, diagrams: Diagrams, pairs: Ints, order: float, error: float) -> Floats:
    """For each row of two diagram numbers. An infinite order gives the bottleneck distance.

    A result is at least the true distance, and at most `1 + error` times it.
    """
    from ductda.kernels.diagrams.pairs import measure_pairs

    found = job.empty(len(pairs), np.float64)
    size = int(np.diff(diagrams.bounds).max()) + 2
    tasks = min(len(pairs), job.threads * _TASKS_PER_THREAD)

    def measure(task: int) -> None:
        part = slice(task * len(pairs) // tasks, (task + 1) * len(pairs) // tasks)
        ints, floats = job.empty((6, size), np.int64), job.empty((5, size), np.float64)
        space = ints, floats, job.empty((size, 4), np.float64), job.empty(128, np.int64)
        measure_pairs(*diagrams, pairs[part], order, error, found[part], *space, job.stop)

    job.map(measure, range(tasks))
    return found


def _sorted(count: int, diagram: Ints, rows: Floats) -> tuple[Ints, Floats]:
    order = np.lexsort((rows[:, 1], rows[:, 0], diagram))
    return np.searchsorted(diagram[order], np.arange(count + 1)), rows[order]


def _in_tree_order(bounds: Ints, bars: Floats) -> Floats:
    """Halves all the diagrams at once, again and again, each part along its wider side."""
    sizes, parts = np.diff(bounds), 1
    first, size = np.repeat(bounds[:-1], sizes), np.repeat(sizes, sizes)
    while (rows := np.flatnonzero(size > parts * LEAF)).size:
        part = first[rows] + ((rows - first[rows] + 1) * parts - 1) // size[rows]
        _, starts, part = np.unique(part, return_index=True, return_inverse=True)
        split = bars[rows]
        extents = np.maximum.reduceat(split, starts) - np.minimum.reduceat(split, starts)
        along = split[np.arange(len(rows)), extents.argmax(axis=1)[part]]
        bars[rows] = split[np.lexsort((along, part))]
        parts *= 2
    return bars
