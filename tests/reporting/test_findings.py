"""What a report finds and chooses, against planted shapes, ripser.py and SciPy."""

import math

import numpy as np
import pytest
from ripser import ripser
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist, squareform
from shapes import circle, in_many_dimensions, sphere

import ductda
from ductda.reporting import structure
from ductda.topology import affordable


def found(data, **options):
    return ductda.summary(ductda.report(data, **options))


def test_a_torus_has_two_loops(project):
    summary = found(project / "fixtures/torus.off")
    assert (summary["loops"], summary["components"]) == (2, 1)
    assert "landmarks" not in summary


@pytest.mark.parametrize(("count", "noise"), [(60, 0.05), (200, 0.1), (400, 0.2)])
def test_a_noisy_circle_has_one_loop(count, noise):
    assert found(circle(count, noise))["loops"] == 1


def test_gaussian_blobs_have_none():
    sizes = [
        (count, dimensions) for count in (30, 100, 200, 500) for dimensions in (2, 2, 2, 3, 20)
    ]
    blobs = [np.random.default_rng(seed).normal(size=size) for seed, size in enumerate(sizes)]
    assert sum(found(blob)["loops"] == 0 for blob in blobs) >= 19


def test_the_squares_of_a_grid_are_no_loops():
    assert found(np.mgrid[:15, :15].reshape(2, -1).T * 0.1)["loops"] == 0


def test_a_sphere_has_one_void_and_no_loop():
    summary = found(sphere(120), homology=2)
    assert (summary["loops"], summary["voids"]) == (0, 1)


def test_a_loop_in_many_noisy_dimensions_is_judged_by_the_clouds_own_bars():
    points = in_many_dimensions(circle(300, 0), 200, 0.04)
    birth, death = ripser(points)["dgms"][1].T
    summary = found(squareform(pdist(points)), kind="matrix")
    assert (summary["loops"], summary.get("prepared")) == (1, None)
    assert (death / birth).max() < 1.7 + 0.25 * math.log(len(birth))


@pytest.mark.parametrize("seed", range(3))
def test_the_rule_is_the_one_in_the_manual(seed):
    points = np.vstack([circle(80, 0.1, seed), circle(60, 0.05, seed + 9) * 0.01 + 3])
    birth, death = ripser(points)["dgms"][1].T
    limit = round(1.7 + 0.25 * math.log(len(birth)), 2)
    bars = ductda.report(points)
    assert ductda.summary(bars)["noise_ratio"] == [limit]
    standing = sorted(row["death"] for row in bars.to_pylist() if row["stands_out"])
    assert len(standing) == 2
    assert standing == pytest.approx(sorted(death[death > limit * birth]), rel=1e-5)


def test_the_scale_is_one_at_which_the_loop_is_open():
    """The ring has a wide opening, so it closes late."""
    points = circle(400, 0.01)
    points = points[np.abs(np.arctan2(*points.T)) > 0.25]
    bars = ductda.report(points)
    [loop] = [row for row in bars.to_pylist() if row["stands_out"]]
    assert loop["birth"] <= ductda.summary(bars)["scale"] <= 1.15 * loop["birth"] < loop["death"]


def test_separate_clusters_are_separate_pieces():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.random((20, 2)) + centre for centre in (0, 5, 10)])
    assert found(points)["components"] == 3


def test_clusters_smaller_than_a_usual_neighbourhood_stay_apart():
    centres = 100 * np.mgrid[:5, :4].reshape(2, -1).T
    points = np.repeat(centres, 10, axis=0) + np.random.default_rng(0).normal(0, 0.1, (200, 2))
    assert found(points)["components"] == 20


def test_many_copies_of_few_places_are_analysed_exactly():
    places = circle(40, 0.03)
    summary = found(np.tile(places, (100, 1)))
    assert (summary["landmarks"], summary["error_bound"]) == (40, 0)
    assert summary["simplices"] == found(places)["simplices"]


def test_long_vectors_get_fewer_landmarks(monkeypatch):
    monkeypatch.setattr(affordable, "_MOST_TERMS", 200**2 // 2 * 50)
    assert found(in_many_dimensions(circle(300, 0), 50, 0))["landmarks"] == 200


def test_columns_in_other_units_get_a_caution():
    ring, money = circle(50, 0.05), np.random.default_rng(1).normal(0, 1e4, (50, 2))
    assert "--standardize" in found(np.hstack([ring, money]), metric="euclidean")["caution"]
    assert "caution" not in found(np.hstack([ring, money]), standardize=True)
    assert "caution" not in found(ring)


def test_landmarks_keep_the_bound_that_is_stated(monkeypatch):
    monkeypatch.setitem(affordable.MOST_POINTS, 1, 80)
    points = circle(400, 0.05)
    with ductda.connect() as workspace:
        bars = workspace.report(points)
        chosen = workspace.sql("SELECT id FROM ductda.landmarks")["id"].to_numpy()
    summary = ductda.summary(bars)
    assert summary["landmarks"] == len(chosen) == summary["simplices"][0] == 80
    radius = cdist(points, points[chosen]).min(axis=1).max()
    assert summary["error_bound"] == pytest.approx(2 * radius)
    [loop] = [row for row in bars.to_pylist() if row["stands_out"]]
    exact = max(ripser(points)["dgms"][1], key=np.diff)
    assert np.abs(exact - [loop["birth"], loop["death"]]).max() <= summary["error_bound"]


def test_a_small_eps_takes_all_the_points_and_a_large_one_landmarks():
    points = np.random.default_rng(0).random((12_000, 2))
    points = points[np.hypot(*(points - 0.5).T) > 0.1]
    exact = found(points, eps=0.02)
    assert "landmarks" not in exact
    assert (exact["scale"], exact["simplices"][0]) == (0.02, len(points))
    thinned = found(points, eps=0.12)
    assert 1500 <= thinned["landmarks"] < len(points)
    assert thinned["loops"] == 1


def test_the_stored_tables_are_those_of_the_scale():
    points = circle(150, 0.1)
    with ductda.connect() as workspace:
        summary = ductda.summary(workspace.report(points))
        rows = {
            view: workspace.sql(f"FROM ductda.{view} ORDER BY ALL").to_pydict()
            for view in ("edges", "simplices", "degrees", "components", "colours", "profile")
        }
    joined = (squareform(pdist(points)) <= summary["scale"]) & ~np.eye(150, dtype=bool)
    src, dst = np.nonzero(np.triu(joined))
    assert (rows["edges"]["src"], rows["edges"]["dst"]) == (src.tolist(), dst.tolist())
    triangles = np.trace(np.linalg.matrix_power(joined.astype(int), 3)) // 6
    assert np.bincount(rows["simplices"]["dim"]).tolist() == [150, len(src), triangles]
    assert summary["simplices"] == [150, len(src), triangles]
    assert rows["degrees"]["degree"] == joined.sum(axis=1).tolist()
    assert len(set(rows["components"]["component"])) == connected_components(joined)[0]
    colours = np.array(rows["colours"]["colour"])
    assert (colours[src] != colours[dst]).all()
    assert colours.max() + 1 == summary["colours"]
    assert rows["profile"]["mean"] == pytest.approx(points.mean(axis=0))


def test_too_many_triangles_are_forecast_and_not_built(monkeypatch):
    monkeypatch.setattr(structure, "MOST_TRIANGLES", 1000)
    summary = found(circle(60, 0.1), eps=9)
    assert summary["simplices"] == [60, math.comb(60, 2)]
    assert summary["forecast_triangles"] == pytest.approx(math.comb(60, 3), rel=0.2)


def test_a_matrix_gives_the_report_of_its_points():
    points = circle(80, 0.05)
    given, measured = found(squareform(pdist(points)), kind="matrix"), found(points)
    for key in ("loops", "noise_ratio", "scale", "simplices", "colours"):
        assert given[key] == measured[key]


@pytest.mark.parametrize("factor", [1e-300, 1e300])
def test_the_unit_does_not_matter(tmp_path, factor):
    points = circle(60, 0.05)
    scaled, plain = found(points * factor, output=tmp_path / "page.html"), found(points)
    assert (scaled["loops"], scaled["simplices"]) == (1, plain["simplices"])
    assert scaled["scale"] == pytest.approx(plain["scale"] * factor, rel=1e-9, abs=0)


def test_spark_gives_the_same_report(parity, tmp_path):
    parity(ductda.report, circle(100, 0.05), landmarks=40, output=tmp_path / "page.html")


def test_a_small_loop_gets_its_cycle_although_noise_is_longer(monkeypatch):
    monkeypatch.setattr("ductda.commands.report._CYCLES", 2)
    points = np.vstack([np.random.default_rng(0).random((150, 2)), circle(60, 0.02) / 1000 + 2])
    [loop] = [row for row in ductda.report(points).to_pylist() if row["stands_out"]]
    assert np.min(loop["cycle"]) >= 150


def test_the_terminal_gives_distances_on_the_globe_in_kilometres(cli):
    np.savetxt("places.csv", circle(60, 0.01), delimiter=",", header="lat,lon", comments="")
    printed = cli("report", "places.csv").out
    assert " km, the distance at which" in printed
    assert "birth (km)  death (km)" in printed
