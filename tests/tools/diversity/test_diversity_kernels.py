"""The kernels against exhaustive search, on many more cases than whole commands could afford."""

from functools import partial

import diversity_oracle as oracle
import numpy as np
import pytest

from ductda.kernels.diversity import cloud as clouds
from ductda.kernels.diversity import measures
from ductda.kernels.diversity.choice import Goal, choose
from ductda.kernels.diversity.quotas import Quotas
from ductda.kernels.diversity.sequential import Coreset
from ductda.kernels.job import Job

NORMS = ["euclidean", "manhattan", "chebyshev"]
JOB = Job(threads=1, memory=None, advice="")


def small_metric(random, count):
    """Points with copies, in clusters or in far clusters; or shortest paths in a graph."""
    kind = random.integers(5)
    if kind == 3:
        return oracle.distances_of(random.random((4, 2))[random.integers(0, 4, count)])
    if kind == 4:
        return oracle.distances_of(
            random.random((count, 1)) + 100.0 ** random.integers(0, 3, (count, 1))
        )
    if kind == 0:
        return oracle.distances_of(random.integers(0, 3, (count, 2)).astype(float))
    if kind == 1:
        return oracle.distances_of(random.random((count, 3)) ** 6)
    lengths = np.triu(random.integers(1, 6, (count, count)), 1).astype(float)
    lengths += lengths.T
    for via in range(count):
        lengths = np.minimum(lengths, lengths[:, [via]] + lengths[via])
    return lengths


@pytest.mark.parametrize("metric", NORMS)
@pytest.mark.parametrize("width", [1, 3, 9])
@pytest.mark.parametrize("period", [None, 5])
def test_farthest_first_is_exact_with_ties_and_duplicates(metric, width, period):
    points = np.random.default_rng(width).integers(-4, 8, (700, width)).astype(float)
    distances = oracle.distances_of(points, metric, period)
    cloud = clouds.flat(points, metric, period and [period] * width)
    order, gaps, radius = cloud.farthest_first(JOB, 150, [5, 3])
    assert order.tolist() == oracle.farthest_first(distances, 150, [5, 3])
    assert gaps.tolist() == [distances[order[:i], order[i]].min(initial=np.inf) for i in range(150)]
    assert radius == distances[order].min(axis=0).max()


@pytest.mark.parametrize("width", [2, 8])
@pytest.mark.parametrize("scale", [1, 1e200, 1e-200])
def test_farthest_first_stops_at_a_distance_or_a_share_of_the_radius(width, scale):
    points = np.random.default_rng(0).random((400, width)) ** 8
    cloud = clouds.flat(points * scale)
    order, gaps, radius = cloud.farthest_first(JOB, 1000)
    assert (order.tolist(), radius) == (oracle.farthest_first(oracle.distances_of(points), 400), 0)
    assert len(cloud.farthest_first(JOB, 400, min_distance=gaps[30]).order) == 31
    coarse = cloud.farthest_first(JOB, 400, shrink=(4, 0.25))
    assert coarse.radius <= gaps[3] / 4 < coarse.distances[-1]


@pytest.mark.parametrize("measure", oracle.RATIOS)
def test_value_ratio_and_bound_with_any_included_rows(measure):
    for seed in range(90):
        random = np.random.default_rng(seed)
        distances, k = small_metric(random, 8), 2 + seed % 5
        included = random.permutation(8)[: random.integers(k)]
        coreset = Coreset(clouds.matrix(distances), np.arange(8), 0.0)
        distinct, optimum = oracle.best_without_needless_copies(
            measure, distances, k, set(included).issubset
        )
        values = []
        for effort in (0, 1)[: 1 + (seed < 16)]:
            goal = Goal(measure, k, 0, effort, 0)
            rows, pairs, bound, _ = choose(JOB, coreset, goal, included, None)
            values.append(distances[rows[pairs[0]], rows[pairs[1]]].sum())
            assert len(set(rows)) == k and rows[: len(included)].tolist() == included.tolist()
            assert oracle.distinct(distances, rows) == distinct
            assert values[-1] == pytest.approx(oracle.value(measure, distances, rows))
            assert optimum <= oracle.RATIOS[measure] * values[-1] + 1e-6
        assert values[-1] >= values[0] - 1e-9
        assert oracle.best(measure, distances, k) <= bound + 1e-9
        if not (included.size or coreset.cloud.has_copies):
            assert bound <= oracle.RATIOS[measure] * values[0] * (1 + 1e-6)


def test_large_tours_and_splits_are_close_upper_bounds():
    for seed in range(5):
        distances = oracle.distances_of(np.random.default_rng(seed).random((13, 2)))
        tour, side = measures._good_tour(distances), measures._good_half(distances)
        assert sorted(tour) == list(range(13)) and side.sum() == 6
        guesses = distances[tour, np.roll(tour, 1)].sum(), distances[side][:, ~side].sum()
        for measure, guess in zip(("cycle", "bipartition"), guesses, strict=True):
            assert 1 - 1e-12 <= guess / measures.MEASURES[measure].value(distances) < 1.15


def test_sets_under_quotas_are_allowed_distinct_and_within_the_ratio():
    infeasible = with_copies = 0
    for seed in range(400):
        random = np.random.default_rng(seed)
        distances, k, seats = small_metric(random, 8), 2 + seed % 5, random.integers(0, 4, 4)
        belongs = random.random((8, 4)) < 0.4 if seed % 2 else np.eye(4)[random.integers(0, 4, 8)]
        categories = [tuple(np.flatnonzero(row).tolist()) for row in belongs]
        coreset = Coreset(clouds.matrix(distances), np.arange(8), 0.0)
        quotas = Quotas(categories, seats, coreset.cloud.originals)
        wanted = random.permutation(8)[: random.integers(k)].tolist()
        included = np.array([row for row in wanted if quotas.include(row)], np.int64)
        meets_quotas = partial(oracle.meets_quotas, categories, seats)

        def is_allowed(chosen, included=included, meets_quotas=meets_quotas):
            return set(included) <= set(chosen) and meets_quotas(chosen)

        goal = Goal("clique", k, 0, int(seed % 7 == 0), 0)
        rows, _, bound, _ = choose(JOB, coreset, goal, included, quotas)
        best = oracle.best_without_needless_copies("clique", distances, k, is_allowed)
        if best is None:
            infeasible += 1
            assert len(rows) < k
            assert oracle.best("clique", distances, len(rows) + 1, is_allowed) is None
            continue
        with_copies += best[0] < k
        assert is_allowed(rows) and len(set(rows)) == k
        assert oracle.distinct(distances, rows) == best[0]
        assert best[1] <= 2 * oracle.value("clique", distances, rows) + 1e-6
        assert oracle.best("clique", distances, k, meets_quotas) <= bound + 1e-9
    assert 20 < infeasible < 200 and with_copies > 20


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("values", [3, 1000])
def test_sweeps_on_any_threads_keep_the_exact_order(metric, threads, values):
    """Whole numbers make the sums exact, and few of them make many ties."""
    points = np.random.default_rng(0).integers(0, values, (18_000, 9)).astype(float)
    order, nearest = [5, 17_000, 3], np.full(len(points), np.inf)
    for rank in range(150):
        gaps = np.abs(points - points[order[rank]])
        nearest = np.minimum(nearest, (gaps ** (2 if metric == "euclidean" else 1)).sum(axis=1))
        if rank + 1 == len(order):
            order.append(nearest.argmax())
    job = Job(threads=threads, memory=None, advice="")
    found = clouds.flat(points, metric).farthest_first(job, 150, order[:3])
    assert found.order.tolist() == order[:150]
