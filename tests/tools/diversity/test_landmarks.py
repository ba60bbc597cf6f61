import diversity_oracle as oracle
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import ductda
from ductda.geometry import centres


def circle(count):
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def bars(result, dim):
    rows = result.to_pylist()
    found = [(row["birth"], min(row["death"], 1e9)) for row in rows if row["dim"] == dim]
    return np.reshape(found, (-1, 2))


def within_bottleneck(one, other, bound):
    """Whether each bar has a partner within the bound: a bar, or the diagonal."""
    too_far = np.zeros((len(one) + len(other),) * 2)
    too_far[: len(one), : len(other)] = np.abs(one[:, None] - other).max(axis=2) > bound
    too_far[: len(one), len(other) :] = np.diff(one) / 2 > bound
    too_far[len(one) :, : len(other)] = bound < np.diff(other).T / 2
    return not too_far[linear_sum_assignment(too_far)].any()


@pytest.mark.parametrize("seed", range(6))
def test_bars_stay_within_the_reported_bound(seed):
    random = np.random.default_rng(seed)
    points = circle(90) + random.normal(0, 0.02 * seed, (90, 2))
    options = {"metric": ["euclidean", "manhattan", "chebyshev"][seed % 3]}
    if seed >= 4:
        points, options = oracle.distances_of(points, **options), {"kind": "matrix"}
    exact = ductda.barcode(points, **options)
    coarse = ductda.barcode(points, landmarks=12 + 5 * seed, seed=seed, **options)
    found = ductda.summary(coarse)
    assert (found["points"], found["landmarks"]) == (90, 12 + 5 * seed)
    assert found["error_bound"] == 2 * found["covering_radius"]
    for dim in (0, 1):
        assert within_bottleneck(bars(exact, dim), bars(coarse, dim), found["error_bound"] + 1e-12)
    assert not within_bottleneck(bars(exact, 0), bars(coarse, 0), found["error_bound"] / 50)


@pytest.mark.parametrize("part_size", [1000, 100])
def test_the_complex_is_that_of_the_landmarks_and_the_radius_is_exact(monkeypatch, part_size):
    monkeypatch.setattr(centres, "_PART_ROWS", part_size)
    points = np.random.default_rng(0).random((500, 2))
    table = {"id": [f"p{i:03}" for i in range(500)], "x": points[:, 0], "y": points[:, 1]}
    with ductda.connect() as workspace:
        result = workspace.rips(table, 0.7, landmarks=10)
        ids = workspace.sql("FROM ductda.landmarks ORDER BY rank")["id"].to_pylist()
    chosen, distances = [int(name[1:]) for name in ids], oracle.distances_of(points)
    assert chosen == oracle.farthest_first(distances, 10)
    radius = distances[chosen].min(axis=0).max()
    assert ductda.summary(result)["covering_radius"] == pytest.approx(radius)
    expected = ductda.rips({key: np.take(column, chosen) for key, column in table.items()}, 0.7)
    assert sorted(map(str, result.to_pylist())) == sorted(map(str, expected.to_pylist()))


def test_each_group_has_its_own_landmarks():
    x, y = np.vstack([circle(60), 2 * circle(60)]).T
    result = ductda.barcode({"g": [1] * 60 + [2] * 60, "x": x, "y": y}, by="g", landmarks=12)
    assert ductda.summary(result)["landmarks"] == 24
    loops = {row["g"]: row["birth"] for row in result.to_pylist() if row["dim"] == 1}
    assert loops[2] == pytest.approx(2 * loops[1])


def test_an_eps_too_small_for_the_landmarks_is_refused():
    with pytest.raises(ductda.InputError, match="below twice the covering radius"):
        ductda.barcode(circle(400), 0.25, landmarks=20)


@pytest.mark.parametrize("count", [3, 5])
def test_no_row_is_a_landmark_twice(count):
    result = ductda.barcode([[0, 0], [0, 0], [1, 0]], landmarks=count)
    assert sorted(result["death"].to_pylist()) == [1, np.inf]
    assert ductda.summary(result)["landmarks"] == 3


def test_a_non_metric_has_no_error_bound():
    found = ductda.summary(ductda.barcode(circle(30), metric="cosine", landmarks=10))
    assert found["covering_radius"] > 0 and found["error_bound"] is None
