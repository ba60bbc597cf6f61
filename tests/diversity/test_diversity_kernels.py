"""The kernels against exhaustive search, on many more cases than whole commands could afford."""

import diversity_oracle as oracle
import numpy as np
import pytest

from ductda.kernels.diversity import cloud as clouds
from ductda.kernels.diversity import measures
from ductda.kernels.diversity.choice import Goal, choose
from ductda.kernels.diversity.seating import Seating
from ductda.kernels.diversity.sequential import Coreset
from ductda.kernels.runtime import Job

NORMS = {"euclidean": clouds.SQUARES, "manhattan": clouds.SUM, "chebyshev": clouds.GREATEST}
JOB = Job(threads=1, memory=None, advice="")
NONE = np.zeros(0, np.int64)


def small_metric(random, count):
    """Points with duplicates, points in clusters, or shortest paths in a graph."""
    kind = random.integers(3)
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
    cloud = clouds.flat(points, NORMS[metric], period and [period] * width)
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
def test_value_ratio_and_bound_of_the_sequential_algorithms(measure):
    for seed in range(60):
        random = np.random.default_rng(seed)
        distances, k = small_metric(random, 8), 2 + seed % 6
        coreset = Coreset(clouds.matrix(distances), np.arange(8), 0.0)
        optimum, values = oracle.best(measure, distances, k), []
        for effort in (0, 1)[: 1 + (seed < 12)]:
            points, pairs, bound = choose(JOB, coreset, Goal(measure, k, 0, effort, 0), NONE, None)
            values.append(distances[points[pairs[0]], points[pairs[1]]].sum())
            assert len(set(points)) == k
            assert values[-1] == pytest.approx(oracle.value(measure, distances, points))
            assert optimum - 1e-9 <= bound <= oracle.RATIOS[measure] * values[-1] + 1e-6
        assert values[-1] >= values[0] - 1e-9


def test_large_tours_and_splits_are_close_upper_bounds():
    for seed in range(5):
        distances = oracle.distances_of(np.random.default_rng(seed).random((13, 2)))
        tour, side = measures._good_tour(distances), measures._good_half(distances)
        assert sorted(tour) == list(range(13)) and side.sum() == 6
        guesses = distances[tour, np.roll(tour, 1)].sum(), distances[side][:, ~side].sum()
        for measure, guess in zip(("cycle", "bipartition"), guesses, strict=True):
            assert 1 - 1e-12 <= guess / measures.MEASURES[measure].value(distances) < 1.15


def test_sets_under_quotas_are_independent_and_within_the_ratio():
    infeasible = 0
    for seed in range(80):
        random = np.random.default_rng(seed)
        distances, k, seats = small_metric(random, 8), 3 + seed % 3, random.integers(0, 3, 5)
        belongs = random.random((8, 5)) < 0.3 if seed % 2 else np.eye(5)[random.integers(0, 5, 8)]
        categories = [np.flatnonzero(row) for row in belongs]

        def is_allowed(chosen, categories=categories, seats=seats):
            return oracle.meets_quotas(categories, seats, chosen)

        coreset = Coreset(clouds.matrix(distances), np.arange(8), 0.0)
        seating = Seating(8, *np.nonzero(belongs), seats)
        points, _, bound = choose(JOB, coreset, Goal("clique", k, 0, 1, 0), NONE, seating)
        optimum = oracle.best("clique", distances, k, is_allowed)
        assert is_allowed(points) and len(set(points)) == len(points)
        if optimum is None:
            infeasible += 1
            assert oracle.best("clique", distances, len(points) + 1, is_allowed) is None
        else:
            assert len(points) == k
            assert optimum - 1e-9 <= bound <= 2 * oracle.value("clique", distances, points) + 1e-6
    assert 5 < infeasible < 60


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
    found = clouds.flat(points, NORMS[metric]).farthest_first(job, 150, order[:3])
    assert found.order.tolist() == order[:150]
