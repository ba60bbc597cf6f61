import diversity_oracle as oracle
import numpy as np
import pyarrow as pa
import pytest

import ductda
from benchmarks.planted import planted_points, planted_rows
from ductda.tools.diversity import batch

FORMS = pytest.mark.parametrize("stream", [False, True], ids=["batch", "stream"])


def pick(data, *arguments, **options):
    result = ductda.diverse(data, *arguments, **options)
    ids = result["id"].to_pylist()
    assert result["rank"].to_pylist() == list(range(len(set(ids))))
    return ids, ductda.summary(result)


def clusters(seed, count, width=2):
    random = np.random.default_rng(seed)
    return (
        random.random((4, width))[random.integers(0, 4, count)] + random.random((count, width)) / 20
    )


@FORMS
@pytest.mark.parametrize("measure", oracle.RATIOS)
def test_a_small_core_set_gives_a_true_value_and_bound(measure, stream):
    for k in (3, 4):
        points = clusters(k, 13)
        distances = oracle.distances_of(points)
        ids, found = pick(points, k, measure, stream=stream, coreset_size=k + 1, part_size=7)
        optimum = oracle.best(measure, distances, k)
        assert len(ids) == k and found["coreset_radius"] > 0
        assert found["value"] == pytest.approx(oracle.value(measure, distances, ids))
        assert optimum / oracle.RATIOS[measure] <= found["value"] <= found["upper_bound"]
        assert optimum <= found["upper_bound"]


@FORMS
@pytest.mark.parametrize("width", [2, 20])
def test_delegates_supply_more_points_than_a_cluster_has_centres(width, stream):
    """Two tight clusters and a row between: the best four are two of each."""
    places = np.r_[np.arange(10) * 1e-6, 1 + np.arange(10) * 1e-6, 0.25, 0.5, 0.75]
    points = np.zeros((23, width))
    points[:, 0], points[20:, 1] = places, 0.01
    ids, found = pick(points, 4, "clique", stream=stream, coreset_size=5, part_size=12, effort=0)
    assert sorted(places[ids].round(3)) == [0, 0, 1, 1]
    assert found["upper_bound"] >= oracle.best("clique", oracle.distances_of(points), 4)


def test_counts_stand_in_for_delegates_that_would_not_fit(monkeypatch):
    points = clusters(0, 600)
    options = {"k": 13, "measure": "clique", "coreset_size": 13, "effort": 0}
    ids, found = pick(points, **options)
    monkeypatch.setattr(batch, "_MOST_DELEGATE_VALUES", 10)
    counted_ids, counted = pick(points, **options)
    assert counted["coreset"] < found["coreset"] / 3
    assert (counted_ids, counted["upper_bound"]) == (ids, found["upper_bound"])


def test_rounds_repeat_until_the_centres_fit_whatever_the_threads_and_memory():
    points = np.random.default_rng(0).random((3000, 2))
    options = {"k": 5, "measure": "clique", "coreset_size": 20, "part_size": 100}
    ids, found = pick(points, **options)
    assert found["coreset_rounds"] == 3
    assert pick(points, **options, threads=1, memory="200MB")[0] == ids
    assert found["value"] > 0.95 * pick(points, 5, "clique")[1]["value"]


@FORMS
@pytest.mark.parametrize(
    "options",
    [{"metric": name} for name in ("manhattan", "chebyshev", "haversine", "angular", "cosine")]
    + [{"period": 50}],
    ids=str,
)
def test_each_metric(options, stream):
    points = np.random.default_rng(1).uniform(-90, 90, (60, 2))
    distances = oracle.distances_of(points, **options)
    ids, _ = pick(points, 8, effort=0, stream=stream, **options)
    assert ids == oracle.farthest_first(distances, 8)
    ids, found = pick(points, 2, "clique", stream=stream, coreset_size=9, part_size=30, **options)
    assert found["value"] == pytest.approx(distances[tuple(ids)])
    if options.get("metric") == "cosine":
        assert found["upper_bound"] is None
    else:
        assert found["upper_bound"] >= distances.max()


@FORMS
@pytest.mark.parametrize("listed", [False, True], ids=["partition", "transversal"])
def test_quotas_hold_and_a_rare_category_survives_the_core_set(listed, stream):
    points, random = clusters(5, 16), np.random.default_rng(5)
    categories = [list(random.choice(["a", "b"], 1 + listed * (i % 2))) for i in range(15)]
    categories.append(["rare"])
    column = categories if listed else [names[0] for names in categories]
    table = pa.table({"x": points[:, 0], "y": points[:, 1], "kind": column})
    quotas = {"a": 2, "b": 1, "rare": 1}
    options = {"category": "kind", "stream": stream, "coreset_size": 5, "part_size": 9}
    ids, found = pick(table, quota="a=2, b=1, rare=1", **options)

    def is_allowed(chosen):
        return oracle.meets_quotas(categories, quotas, chosen)

    optimum = oracle.best("clique", oracle.distances_of(points), 4, is_allowed)
    assert len(ids) == 4 and is_allowed(ids)
    assert optimum / 2 <= found["value"] and optimum <= found["upper_bound"]
    with pytest.raises(ductda.InputError, match=r"allow only 4 rows, not k = 5.*'a', 'b', 'rare'"):
        pick(table, 5, quota=quotas, **options)


@FORMS
def test_duplicates_and_the_ends_of_k(stream):
    points = [[0, 0], [0, 0], [1, 0]]
    for measure, value in {"edge": 0, "clique": 2}.items():
        ids, found = pick(points, 3, measure, stream=stream)
        assert (sorted(ids), found["value"], found["upper_bound"]) == ([0, 1, 2], value, value)
    assert len(pick(np.ones((50, 2)), 4, "star", stream=stream, coreset_size=4)[0]) == 4
    ids, found = pick(points, 1, stream=stream)
    assert (ids, found["value"], found["upper_bound"]) == ([0], None, None)
    assert pick(points, 1, "tree", stream=stream)[1]["value"] == 0
    with pytest.raises(ductda.InputError, match=r"k is 4, but .* 3 rows"):
        pick(points, 4, stream=stream)


@FORMS
def test_include_score_distance_and_seed(stream):
    points = np.random.default_rng(2).random((300, 2))
    distances = oracle.distances_of(points)
    options = {"stream": stream, "coreset_size": 40, "part_size": 100}
    ids, _ = pick(points, 6, include=[17, 4], **options)
    assert ids[:2] == [17, 4] and len(ids) == 6
    ids, found = pick(points, measure="tree", include="9,8,7,250", **options)
    assert ids == [9, 8, 7, 250]
    assert found["value"] == pytest.approx(oracle.value("tree", distances, ids))

    ids, _ = pick(points, min_distance=0.2, stream=stream, part_size=100)
    assert oracle.value("edge", distances, ids) >= 0.2
    assert distances[ids].min(axis=0).max() < 0.3
    assert len(pick(points, 3, min_distance=0.2, **options)[0]) == 3
    assert len({pick(points, 3, seed=s, effort=0, **options)[0][0] for s in (0, 1, 2, 1)}) == 3


def test_a_stream_sees_distances_too_large_to_square():
    ids, found = pick([[0.0], [1e200], [3e200]], 2, stream=True)
    assert (ids, found["value"]) == ([0, 2], pytest.approx(3e200))


def test_a_matrix_that_is_no_metric_has_no_bound():
    distances = oracle.distances_of(clusters(0, 9))
    for power, is_metric in ((1, True), (2, False)):
        _, found = pick(distances**power, 4, "clique", kind="matrix", seed=3)
        assert found["value"] == pytest.approx(oracle.best("clique", distances**power, 4))
        assert (found["upper_bound"] is not None) == is_metric
    with pytest.raises(ductda.InputError, match="2 of its 3 pairs"):
        pick({"src": [0, 1], "dst": [1, 2], "distance": [1.0, 2.0]}, 2, kind="edges")


@pytest.mark.parametrize(
    ("file", "k", "measure", "known"),
    [
        ("GKD-c_1_n500_m50", 50, "clique", 19485.1875),
        ("GKD-b_6_n25_m7", 7, "clique", 4165.53404),
        ("GKD-b_6_n25_m7", 7, "edge", 173.07314),
    ],
)
def test_best_known_values(reference, file, k, measure, known):
    _, found = pick(reference / f"diversity/{file}.txt", k, measure, kind="edges")
    assert found["value"] == pytest.approx(known, rel=1e-6)
    assert found["upper_bound"] >= known


@FORMS
@pytest.mark.parametrize("where", ["first", "last", "spread"])
def test_planted_points_are_found(where, stream):
    points = planted_rows(0, 100_000, 100_000, where)
    _, found = pick(points, 128, stream=stream, part_size=16_384, effort=0)
    assert found["value"] >= 0.9 * planted_points()[1]
