import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

import ductda
from ductda.geometry.preparing import read_space
from ductda.io.options import InputOptions
from ductda.runtime.options import RunOptions
from ductda.runtime.run import Run
from ductda.tools.profile.neighbours import sample_neighbours
from ductda.tools.profile.scale import QUANTILES, suggest_eps


def neighbours_of(data, by=None, sample=None, **options):
    with Run("profile", RunOptions(quiet=True)) as run:
        space = read_space(run, data, InputOptions(**options), by)
        return sample_neighbours(run, space, 48, sample)


def all_distances(points, metric="euclidean", period=None):
    if period:
        gaps = np.abs(points[:, None] - points) % period
        return np.linalg.norm(np.minimum(gaps, np.subtract(period, gaps)), axis=2)
    if metric == "haversine":
        lat, lon = np.radians(points.T)
        half = np.sin((lat[:, None] - lat) / 2) ** 2
        half += np.cos(lat[:, None]) * np.cos(lat) * np.sin((lon[:, None] - lon) / 2) ** 2
        return 2 * 6371.0088 * np.arcsin(np.sqrt(half))
    if metric == "angular":
        return np.arccos(1 - cdist(points, points, "cosine"))
    return cdist(points, points, {"manhattan": "cityblock"}.get(metric, metric))


@pytest.mark.parametrize(
    ("dimensions", "options"),
    [
        (1, {}),
        (3, {}),
        (70, {}),
        (3, {"metric": "manhattan"}),
        (5, {"metric": "chebyshev"}),
        (2, {"metric": "haversine"}),
        (70, {"metric": "cosine"}),
        (3, {"metric": "angular"}),
        (1, {"period": [50]}),
        (3, {"period": [100, 7, np.inf]}),
    ],
)
def test_neighbours_equal_brute_force(dimensions, options):
    points = np.random.default_rng(dimensions).uniform(-90, 90, (280, dimensions))
    expected = np.sort(all_distances(points, **options), axis=1)[:, 1:49]
    np.testing.assert_allclose(neighbours_of(points, **options).distances, expected, rtol=1e-8)


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_neighbours_at_extreme_sizes(size):
    points = np.random.default_rng(0).normal(size=(100, 2))
    expected = cKDTree(points).query(points, 2)[0][:, 1]
    np.testing.assert_allclose(neighbours_of(points * size).nearest, expected * size, rtol=1e-12)


def test_a_sample_is_measured_against_all_the_points():
    points = np.random.default_rng(0).normal(size=(5000, 2))
    chosen = np.sort(np.random.default_rng(0).choice(5000, 50, replace=False))
    expected = cKDTree(points).query(points[chosen], 2)[0][:, 1]
    np.testing.assert_allclose(neighbours_of(points, sample=50).nearest, expected, rtol=1e-12)


def test_neighbours_stay_in_their_group():
    table = pa.table({"site": list("aabbbc"), "x": [0.0, 5.0, 0.0, -0.0, 1.0, 5.5]})
    found = neighbours_of(table, by="site")
    assert (found.nearest.tolist(), found.duplicates) == ([5, 5, 0, 0, 1], 1)


def test_the_summary_describes_each_suggestion():
    points = np.random.default_rng(0).normal(size=(400, 3))
    summary = ductda.summary(ductda.profile(points, 0.3))
    distances = np.sort(cdist(points, points), axis=1)[:, 1:]
    quantiles = np.quantile(distances[:, 0], list(QUANTILES.values()), method="inverted_cdf")
    assert list(summary["nearest_neighbour"].values()) == pytest.approx(quantiles)
    assert summary["eps"] == summary["forecast"]["eps"] == 0.3
    for suggestion, (least, most) in zip(
        summary["suggestions"], [(3, 5), (10, 14), (30, 40)], strict=True
    ):
        eps = suggestion["eps"]
        joined = (cdist(points, points) <= eps) - np.eye(400)
        degrees = joined.sum(axis=1)
        assert eps == float(f"{eps:.2g}")
        assert least <= np.median(degrees) <= most
        assert suggestion["mean_neighbours"] == pytest.approx(degrees.mean())
        assert suggestion["isolated"] == pytest.approx((degrees == 0).mean())
        sizes = [400, degrees.sum() / 2, np.trace(joined @ joined @ joined) / 6]
        assert suggestion["simplices"] == pytest.approx(sizes, rel=0.1)


def test_copies_and_outliers_do_not_move_the_suggestions():
    points = np.random.default_rng(0).random((150, 2))
    plain = suggest_eps(neighbours_of(points))
    assert len(plain) == 3
    assert suggest_eps(neighbours_of(np.tile(points, (5, 1)))) == plain
    assert suggest_eps(neighbours_of(np.r_[points, [[1e300, 0]]])) == pytest.approx(plain, rel=0.1)


def test_a_suggestion_takes_all_of_a_lattices_equal_distances():
    lattice = np.indices((20, 20)).reshape(2, -1).T * 0.1
    assert suggest_eps(neighbours_of(lattice))[0] == 0.11


@pytest.mark.parametrize(("points", "nearest"), [([[1.0]], None), ([[1.0]] * 3, 0)])
def test_one_place_has_no_scale(points, nearest):
    summary = ductda.summary(ductda.profile(np.array(points)))
    assert summary["suggestions"] == []
    assert (summary["nearest_neighbour"] or {}).get("max") == nearest
