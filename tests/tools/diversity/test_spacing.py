"""The measure `edge` under quotas."""

from collections import Counter
from functools import partial
from itertools import product

import diversity_oracle as oracle
import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial.distance import pdist

import ductda
from ductda.kernels.diversity import cloud as clouds
from ductda.kernels.diversity.choice import Goal, choose
from ductda.kernels.diversity.quotas import Quotas
from ductda.kernels.diversity.sequential import Coreset
from ductda.kernels.job import Job

FORMS = pytest.mark.parametrize("stream", [False, True], ids=["batch", "stream"])
JOB = Job(threads=1, memory=None, advice="")


def pick(data, *arguments, **options):
    result = ductda.diverse(data, *arguments, category="kind", **options)
    return result["id"].to_pylist(), ductda.summary(result)


def small_problem(seed):
    """Close pairs at many scales, which mislead farthest-first; in a third of them, copies."""
    random = np.random.default_rng(seed)
    points = random.random((5, 2))[random.integers(0, 5, 8)]
    points += random.random((8, 2)) * 0.1 ** random.integers(1, 5, (8, 1)) * bool(seed % 3)
    count, k = 2 + seed // 2 % 3, 2 + seed % 5
    seats = random.integers(1, 4, count)
    belongs = np.eye(count)[random.integers(0, count, 8)] + (
        random.random((8, count)) < seed % 2 / 4
    )
    categories = [tuple(np.flatnonzero(row).tolist()) for row in belongs]
    distances = oracle.distances_of(points)
    coreset = Coreset(clouds.matrix(distances), np.arange(8), 0.0)
    quotas = Quotas(categories, seats, coreset.cloud.originals)
    wanted = random.permutation(8)[: random.integers(k) * (seed % 7 < 2)].tolist()
    included = np.array([row for row in wanted if quotas.include(row)], np.int64)
    return distances, k, coreset, included, quotas, partial(oracle.meets_quotas, categories, seats)


def test_the_ratio_and_the_bound_against_exhaustive_search():
    feasible = 0
    for seed in range(400):
        distances, k, coreset, included, quotas, meets_quotas = small_problem(seed)

        def is_allowed(chosen, included=included, meets_quotas=meets_quotas):
            return set(included) <= set(chosen) and meets_quotas(chosen)

        goal = Goal("edge", k, 0, int(seed % 23 == 0), 0)
        rows, _, bound, value = choose(JOB, coreset, goal, included, quotas)
        best = oracle.best_without_needless_copies("edge", distances, k, is_allowed)
        assert is_allowed(rows) and len(set(rows)) == len(rows)
        if best is None:
            assert oracle.best("edge", distances, len(rows) + 1, is_allowed) is None
            continue
        feasible += 1
        assert len(rows) == k and oracle.distinct(distances, rows) == best[0]
        assert value == oracle.value("edge", distances, rows)
        assert best[1] <= (min(len(quotas.limits), k) + 2) * value
        assert oracle.best("edge", distances, k, meets_quotas) <= bound
    assert feasible > 200


def test_a_least_distance_gives_a_full_set_as_large_as_any_that_is_far_wider():
    for seed, distance in product(range(100), (0.003, 0.05)):
        distances, _, coreset, included, quotas, meets_quotas = small_problem(seed)
        goal = Goal("edge", None, distance, 1, 0)
        rows = choose(JOB, coreset, goal, included, quotas).points.tolist()
        assert meets_quotas(rows) and rows[: len(included)] == included.tolist()
        for place in range(max(1, len(included)), len(rows)):
            assert distances[rows[place], rows[:place]].min() >= distance
        for row in np.flatnonzero(distances[rows].min(axis=0) >= distance):
            assert not meets_quotas([*rows, row])

        def is_allowed(chosen, included=included, meets_quotas=meets_quotas):
            return set(included) <= set(chosen) and meets_quotas(chosen)

        larger = oracle.best("edge", distances, len(rows) + 1, is_allowed) or 0
        assert larger <= (len(quotas.limits) + 1) * distance


@FORMS
def test_the_only_row_of_a_category_is_not_crowded_out(stream):
    table = {"x": [0, 10, 5, 0.001], "kind": ["a", "a", "a", "b"]}
    for options in ({"measure": "edge", "effort": 0}, {"min_distance": 2}):
        ids, _ = pick(table, quota="a=2,b=1", stream=stream, **options)
        assert sorted(ids) == [1, 2, 3]


@FORMS
@pytest.mark.parametrize("seed", range(4))
def test_a_small_core_set_keeps_the_margin_and_the_bound(seed, stream):
    random = np.random.default_rng(seed)
    points = random.random((18, 2)) ** 3
    kinds = [
        random.choice(3, 1 + seed % 2 * (i % 5 == 0), replace=False).tolist() for i in range(18)
    ]
    options = {"coreset_size": 3, "part_size": 1 + 9 * (seed > 0)}
    table = pa.table({"point": list(points), "kind": kinds})
    ids, found = pick(table, 3, "edge", quota="0=2,1=1,2=0", stream=stream, **options)
    meets_quotas = partial(oracle.meets_quotas, kinds, [2, 1, 0])
    best = oracle.best("edge", oracle.distances_of(points), 3, meets_quotas)
    assert meets_quotas(ids) and found["value"] == pytest.approx(pdist(points[ids]).min())
    assert found["coreset_radius"] > 0
    assert best <= min(found["upper_bound"], 4 * found["value"] + 2 * found["coreset_radius"])


@FORMS
def test_a_category_in_a_small_region_is_spread_over_it(stream):
    random = np.random.default_rng(0)
    points, kinds = random.random((9000, 2)), np.array(["wide", "small", None] * 3000)
    points[1::3] /= 1000
    table = pa.table({"point": list(points), "kind": kinds})
    options = {"stream": stream, "part_size": 2000, "effort": 0, "include": [3]}
    ids, found = pick(table, measure="edge", quota="wide=9,small=16", **options)
    assert Counter(kinds[ids]) == {"wide": 9, "small": 16} and ids[0] == 3
    # A square lattice has the spacing 1/3000.
    assert 0.6 / 3000 < found["value"] <= found["upper_bound"]


def test_thousands_of_rows_take_edge_and_large_quotas():
    points = np.random.default_rng(0).random((6000, 2))
    table = pa.table({"point": list(points), "kind": np.arange(6000) % 10 == 0})
    ids, found = pick(table, quota={False: 4200, True: 100})
    assert found["measure"] == "edge" and Counter(np.array(ids) % 10 == 0) == {0: 4200, 1: 100}
    assert found["value"] == pytest.approx(pdist(points[ids]).min())


@FORMS
def test_quotas_that_cannot_be_met_are_explained(stream):
    table = {"x": [0.5, 1.5, 3.0], "kind": ["a", "a", "b"]}
    for k, quota, message in (
        (3, 1, "allow only 2 rows.*'a', 'b'"),
        (1, "a=0", "allow only 0 rows"),
        (1, "c=1", "no row has the category 'c'.*'a', 'b'"),
    ):
        with pytest.raises(ductda.InputError, match=message):
            pick(table, k, "edge", quota=quota, stream=stream)
    with pytest.raises(ductda.InputError, match="allow no row"):
        pick(table, min_distance=1, quota=0, stream=stream)


@pytest.mark.parametrize("options", [{"k": 5000}, {"min_distance": 1}], ids=str)
@pytest.mark.parametrize("measure", ["clique", "tree"])
def test_an_error_advises_only_a_measure_that_works(measure, options):
    with pytest.raises((ductda.InputError, ductda.LimitError), match=r"measure=.edge.(,|$)"):
        pick({"x": [0.5], "kind": ["a"]}, measure=measure, **options)
