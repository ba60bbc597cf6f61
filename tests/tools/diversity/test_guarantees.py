"""Whole calls keep the ratio, avoid copies and give true bounds, also through a core-set."""

import math
from functools import partial

import diversity_oracle as oracle
import numpy as np
import pyarrow as pa
import pytest

import ductda
from ductda.tools.diversity import batch

FORMS = pytest.mark.parametrize("stream", [False, True], ids=["batch", "stream"])


def pick(data, *arguments, **options):
    result = ductda.diverse(data, *arguments, **options)
    return result["id"].to_pylist(), ductda.summary(result)


def labelled(points, kinds):
    return pa.table({"point": list(points), "kind": kinds})


@pytest.mark.parametrize("form", ["batch", "stream", "matrix"])
def test_an_included_row_does_not_keep_the_rest_in_its_cluster(form):
    points = np.r_[np.arange(20), 10_000 + np.arange(20) / 100][:, None]
    data, options = points, {"stream": form == "stream"}
    if form == "matrix":
        data, options = oracle.distances_of(points), {"kind": "matrix"}
    for measure, effort in (("bipartition", 1), ("clique", 0), ("star", 0)):
        ids, _ = pick(data, 20, measure, include=[0], effort=effort, **options)
        assert ids[0] == 0 and sum(row < 20 for row in ids) == 10


@FORMS
def test_quotas_without_effort_find_the_farthest_allowed_pair(stream):
    table = {"x": [0.0, 100.0, 1.0], "kind": ["one", "one", "other"]}
    assert pick(table, 2, category="kind", effort=0, stream=stream)[1]["value"] == 99


@FORMS
@pytest.mark.parametrize("options", [{}, {"coreset_size": 20, "part_size": 200}], ids=str)
def test_a_table_three_times_over_gives_distinct_points(stream, options):
    kinds = np.tile(np.arange(150) // 50, 3)
    points = np.tile(np.random.default_rng(0).normal(size=(150, 4)), (3, 1)) + 3 * kinds[:, None]
    table = labelled(points, kinds)
    for effort in (0, 1):
        ids, _ = pick(table, 20, category="kind", quota=10, effort=effort, stream=stream, **options)
        assert len({row % 150 for row in ids}) == 20 and np.bincount(kinds[ids]).max() <= 10
    ids, _ = pick(points, 20, "star", stream=stream, **options)
    assert len({row % 150 for row in ids}) == 20


@FORMS
def test_delegates_are_distinct_though_each_cluster_begins_with_copies(stream, monkeypatch):
    ends = np.r_[np.zeros(10), np.arange(1, 6) * 1e-6]
    points = np.r_[ends, 1 + ends, np.linspace(0.2, 0.8, 6)][:, None]
    options = {"coreset_size": 8, "effort": 0, "stream": stream, "include": [3]}
    for most in (batch._MOST_DELEGATE_VALUES, 1):
        monkeypatch.setattr(batch, "_MOST_DELEGATE_VALUES", most)
        ids, _ = pick(points, 8, "clique", **options)
        assert len(np.unique(points[ids])) == 8
        assert sorted(points[ids, 0].round(3)) == [0] * 4 + [1] * 4


@FORMS
def test_rows_that_no_quota_allows_do_not_use_up_the_core_set(stream):
    random = np.random.default_rng(0)
    points = np.r_[random.random(3000) * 1e6, np.linspace(0, 1, 500)][:, None]
    table = labelled(points, ["other"] * 3000 + ["wanted"] * 500)
    ids, _ = pick(table, category="kind", quota="wanted=2", stream=stream, part_size=1000)
    assert np.ptp(points[ids]) > 0.9


@FORMS
@pytest.mark.parametrize("seed", range(8))
def test_small_core_sets_under_quotas_against_exhaustive_search(seed, stream):
    """Copies in several categories, in far clusters, spread over several parts."""
    random = np.random.default_rng(seed)
    places = random.random((5 + seed, 1)) + 100 * random.integers(0, 3, (5 + seed, 1))
    points, k = places[random.integers(0, len(places), 14)], 3 + seed % 3
    kinds = [random.choice(3, 1 + seed % 2 * (i % 2), replace=False).tolist() for i in range(14)]
    distances, included = oracle.distances_of(points), [13] if seed % 4 < 2 else []
    meets_quotas = partial(oracle.meets_quotas, kinds, [2, 2, 2])
    options = {"coreset_size": k, "part_size": 8, "effort": 0, "include": included}
    ids, found = pick(
        labelled(points, kinds), k, category="kind", quota=2, stream=stream, **options
    )
    distinct, optimum = oracle.best_without_needless_copies(
        "clique", distances, k, lambda rows: set(included) <= set(rows) and meets_quotas(rows)
    )
    assert meets_quotas(ids) and ids[: len(included)] == included
    assert oracle.distinct(distances, ids) == distinct and optimum <= 2 * found["value"]
    assert oracle.best("clique", distances, k, meets_quotas) <= found["upper_bound"]


@FORMS
def test_a_point_in_two_categories_is_not_picked_twice(stream):
    """The only b is a copy of the first a, and comes long after it."""
    points = np.r_[0, np.arange(1, 9) * 1e-9, 1, 2, 3, 0][:, None]
    table = labelled(points, ["a"] * 9 + ["c"] * 3 + ["b"])
    ids, _ = pick(table, 3, category="kind", coreset_size=3, part_size=4, stream=stream)
    assert 12 in ids and 0 not in ids


@pytest.mark.parametrize(
    ("options", "points"),
    [
        ({"metric": "haversine"}, [[0, 180], [0, -180], [0, 0], [0, 0], [1, 1], [2, 2]]),
        ({"metric": "cosine"}, [[0.1, 0.3], [1, 3], [-1, -3], [-7, -21], [-1, -2], [-1, -4]]),
        ({"period": 1}, [[0.1, 0], [1.1, -1], [0.6, 0.5], [0.6, 0.5], [0.5, 0.5], [0.6, 0.6]]),
    ],
    ids=str,
)
def test_one_point_written_in_two_ways_is_a_copy(options, points):
    ids, _ = pick(np.array(points), 4, "clique", **options)
    assert not {0, 1} <= set(ids) and not {2, 3} <= set(ids)


@pytest.mark.parametrize(
    ("options", "diameter"),
    [
        ({"metric": "angular"}, math.pi),
        ({"metric": "haversine"}, math.pi * 6371.0088),
        ({"period": 50}, math.hypot(25, 25)),
        ({"period": 50, "metric": "manhattan"}, 50),
    ],
    ids=str,
)
def test_a_bound_is_true_and_within_what_the_metric_allows(options, diameter):
    points = np.random.default_rng(0).uniform(-90, 90, (12, 2)) * [1, 2]
    distances = oracle.distances_of(points, **options)
    for measure, k, pairs in (("edge", 2, 1), ("tree", 3, 2), ("cycle", 3, 3), ("clique", 3, 3)):
        bound = pick(points, k, measure, coreset_size=k, **options)[1]["upper_bound"]
        assert oracle.best(measure, distances, k) <= bound <= pairs * diameter * (1 + 1e-15)


def test_a_stream_refuses_integers_that_would_be_rounded():
    table = pa.table({"time": [2**60, 2**60 + 1, 2**60 + 3]})
    with pytest.raises(ductda.InputError, match=r"'time'.* float64"):
        pick(table, 2, columns=["time"], stream=True)


def test_such_an_integer_is_named_late_in_a_reader():
    reader = pa.table({"time": [0] * 3000 + [2**60 + 1]}).to_reader(100)
    with pytest.raises(ductda.InputError, match=r"row 3000 .*'time'.* float64"):
        ductda.diverse(reader, 2, columns=["time"], stream=True)


def test_a_stored_stream_is_replaced_only_by_the_same_input(tmp_path):
    points, options = np.arange(8.0)[:, None], {"stream": True, "db": tmp_path / "a.duckdb"}
    pick(points, 2, **options)
    assert len(pick(points, 3, part_size=3, **options)[0]) == 3
    with pytest.raises(ductda.InputError, match="replace"):
        pick(points * 2, 3, **options)
