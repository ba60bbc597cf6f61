"""The exact nearest points of each query. Importing this package imports numba."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ductda.kernels.blas import one_thread
from ductda.kernels.job import Floats, Ints, Job
from ductda.kernels.nearest.measure import NOBODY, SETS, SQUARES, Best, Rule, rule_for
from ductda.kernels.nearest.products import search_products
from ductda.kernels.nearest.tree import (
    Tree,
    build_tree,
    find_homes,
    leaves_of_copies,
    search_tree,
)

_QUERIES_PER_TASK, _QUERIES_PER_PRODUCT = 2048, 1024
_TRIAL_QUERIES = 32


@dataclass(frozen=True)
class Labels:
    """What is known of each row besides its coordinates."""

    numbers: Ints
    """They name the rows in the result, and break ties."""
    groups: Ints
    """Ascending. A query's group must have points."""


def nearest(
    job: Job,
    points: Floats,
    k: int,
    *,
    norm: str = "euclidean",
    periods: Sequence[float] = (),
    extreme: bool = False,
    radius: float = 1.0,
    labels: Labels | None = None,
    queries: tuple[Floats, Labels] | None = None,
    within: Floats | float = np.inf,
) -> tuple[Ints, Floats]:
    """For each query, the numbers of its k nearest points (-1 for none), and their distances.

    The queries are by default the points, which are by default numbered from 0. A query never
    takes the point with its own number, nor one that is farther away than `within`. The other
    keywords are those of a `Metric`.
    """
    rule = rule_for(norm, periods, extreme, radius)
    labels = labels or Labels(np.arange(len(points)), np.zeros(len(points), np.int32))
    bounds = np.r_[0, np.flatnonzero(np.diff(labels.groups)) + 1, len(points)]
    tree = build_tree(job, points, labels.numbers, bounds, cuts=rule.terms != SETS)
    asking, asked = queries or (points, labels)
    asking = np.require(asking, np.float64, ["C", "W"])
    roots = np.searchsorted(labels.groups[bounds[:-1]], asked.groups).astype(np.int32)
    # Queries run in the order of the leaves, so that each finds the last one's points in the cache.
    homes: Ints
    if queries is None:
        order, homes = tree.rows, np.arange(len(points))
    else:
        homes = roots.copy()
        find_homes(tree, rule, asking, homes, job.stop)
        order = np.argsort(homes).astype(np.int32)
        homes = homes[order].astype(np.int64)

    shape = (len(asking), k)
    best = Best(job.empty(shape), job.empty(shape, np.float64), asked.numbers.astype(np.int32))

    def reset() -> None:
        best.numbers.fill(NOBODY)
        best.distances[:] = np.reshape(within, (-1, 1))

    def by_tree(chosen: Ints) -> int:
        stack = np.empty(tree.depth + 1, np.int32), np.empty(tree.depth + 1)
        return search_tree(tree, rule, asking, roots, chosen, best, *stack, job.stop)

    def by_products(task: tuple[Ints, slice]) -> None:
        places, run = task
        home = int(homes[(run.start + run.stop) // 2])
        search_products(job, tree, rule, places, home, asking, order[run], best)

    reset()
    use_products = False
    if _suits_products(rule, points) and len(order) > _TRIAL_QUERIES:
        tried = order[:: len(order) // _TRIAL_QUERIES].copy()
        sizes = np.diff(bounds)[roots[tried]]
        use_products = _products_are_quicker(by_tree(tried), sizes, points.shape[1])
        reset()
    if use_products:
        with one_thread():
            job.map(by_products, _product_tasks(tree, bounds, roots[order], k))
    else:
        pieces = max(len(order) // _QUERIES_PER_TASK, 4 * job.threads)
        job.map(by_tree, np.array_split(order, pieces))
    lacking = np.flatnonzero(best.numbers[:, -1] == NOBODY)
    best.numbers[lacking] = np.where(best.numbers[lacking] == NOBODY, -1, best.numbers[lacking])
    return best.numbers, best.distances


def _suits_products(rule: Rule, points: Floats) -> bool:
    return rule.terms == SQUARES and not len(rule.periods) and points.shape[1] > 4


def _products_are_quicker(measured: int, group_sizes: Ints, dimensions: int) -> bool:
    """Compares rough nanoseconds for the queries of a trial. The choice never changes a result."""
    by_products = group_sizes * (0.6 + 0.08 * dimensions) + 300_000 / group_sizes + 50 * dimensions
    return bool(by_products.sum() < measured * (2 + dimensions))


def _product_tasks(tree: Tree, bounds: Ints, roots: Ints, k: int) -> Iterator[tuple[Ints, slice]]:
    """The places of a group's points, and a run of its queries. `roots` ascends."""
    useful = np.ones(len(tree.points), bool)
    for start, end in leaves_of_copies(tree).tolist():
        useful[start + k + 1 : end] = False
    cuts = np.searchsorted(roots, np.arange(len(bounds))).tolist()
    for (start, end), (first, last) in zip(pairwise(bounds), pairwise(cuts), strict=True):
        places = start + np.flatnonzero(useful[start:end])
        for at in range(first, last, _QUERIES_PER_PRODUCT):
            yield places, slice(at, min(at + _QUERIES_PER_PRODUCT, last))
