"""Angles against those from which the points were made."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial.distance import cdist, pdist, squareform

import ductda
from benchmarks import shapes
from benchmarks.bench_angles import correlation, ring, ring_in_50_columns, torus, worst_match
from ductda.topology import angles as spreading


def circle(count):
    steps = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(steps), np.sin(steps)])


def angles_of(data, **options):
    """A row for each loop, in the order of the ids."""
    rows = ductda.angles(data, **options)
    summary = ductda.summary(rows)
    found = rows.sort_by([("loop", "ascending"), ("id", "ascending")])["angle"].to_numpy()
    assert ((found >= 0) & (found < 2 * np.pi)).all()
    return found.reshape(summary["loops"], summary["points"])


def turns(angles):
    """How often a closed walk goes round."""
    return abs(round(np.angle(np.exp(1j * (np.roll(angles, -1) - angles))).sum() / (2 * np.pi)))


@pytest.mark.parametrize(
    ("shape", "least"), [(ring, 0.985), (ring_in_50_columns, 0.95), (torus, 0.98)]
)
def test_angles_match_the_true_ones(shape, least):
    points, true = shape(2000)
    found = angles_of(points)
    assert len(found) == len(true)
    assert worst_match(found, true) > least


def test_a_regular_polygon_gets_its_exact_angles():
    (found,) = angles_of(circle(60))
    assert found == pytest.approx(np.arange(60) * np.pi / 30, abs=1e-5)


def test_a_crowded_side_gets_no_more_of_the_circle():
    rng = np.random.default_rng(0)
    true = rng.vonmises(0, 1.2, 600)
    points = np.column_stack([np.cos(true), np.sin(true)]) + rng.normal(0, 0.05, (600, 2))
    assert correlation(angles_of(points)[0], true) > 0.99


def test_a_large_cloud_beside_the_hole_gets_no_more_of_the_circle():
    points = np.random.default_rng(0).uniform(-1.6, 6.4, (700, 2))
    points = points[np.hypot(*points.T) > 1]
    rim = np.hypot(*points.T) < 1.4
    (found,) = angles_of(points, loops=1, denoise=False)
    assert correlation(found[rim], np.arctan2(*points[rim].T)) > 0.97


def test_the_strands_of_a_knot_do_not_disturb_each_other():
    true = np.random.default_rng(0).uniform(0, 2 * np.pi, 700)
    plane = np.exp(1j * true) - 2 * np.exp(-2j * true)
    knot = np.column_stack([plane.real, plane.imag, np.sin(3 * true)])
    assert correlation(angles_of(knot, loops=1, denoise=False)[0], true) > 0.97


@pytest.mark.parametrize("period", [5.3, -5.3, 11.3])
def test_angles_rise_along_a_series_of_many_periods(period):
    phases = np.arange(3000) * 2 * np.pi / period
    points = np.column_stack([np.cos(phases), np.sin(phases)])
    points += np.random.default_rng(0).normal(0, 0.05, points.shape)
    (found,) = angles_of(points, landmarks=20, loops=1, denoise=False)
    assert (np.sin(np.diff(found)) > 0).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_angles_of_a_flat_torus_are_not_mixed(seed):
    true = np.random.default_rng(seed).uniform(0, 2 * np.pi, (2, 400))
    assert worst_match(angles_of(true.T, period=2 * np.pi, loops=2, denoise=False), true) > 0.95


@pytest.mark.parametrize(("seed", "eps", "few"), [(0, None, 64), (1, 0.9, 64), (2, 0.9, 1)])
def test_each_angle_goes_round_the_hole_of_its_own_bar(seed, eps, few, monkeypatch):
    monkeypatch.setattr("ductda.kernels.angles.separating._FEW_CLASSES", few)
    points = np.random.default_rng(seed).uniform(0, [6, 4], (1800, 2))
    points = points[np.hypot(*(points % 2 - 1).T) > 0.75]
    rims = [cdist(0.85 * circle(40) + [x, y], points).argmin(1) for x in (1, 3, 5) for y in (1, 3)]
    with ductda.connect() as workspace:
        workspace.angles(points, loops=6, eps=eps, denoise=False)
        found = workspace.sql("FROM ductda.angles ORDER BY loop, id")["angle"].to_numpy()
        cycles = workspace.sql("FROM ductda.loops ORDER BY loop")["cycle"].to_pylist()
    found = found.reshape(6, -1)
    windings = np.array([[turns(angles[rim]) for rim in rims] for angles in found])
    assert (windings.sum(axis=0) == 1).all() and (windings.sum(axis=1) == 1).all()
    for angles, cycle in zip(found, cycles, strict=True):
        assert turns(angles[[start for start, _ in cycle]]) == 1


def test_a_cycle_round_two_holes_leaves_the_other_cycle_its_only_one():
    from ductda.kernels.angles import _own_cocycles

    assert _own_cocycles(np.array([[1, -1, 0], [0, 1, 0], [0, 0, 2]])) == [0, 1, None]


def test_loops_that_are_never_alive_together():
    large, small = angles_of(np.vstack([10 * circle(60), 0.1 * circle(60) + [10.1, 0]]))
    assert [[turns(each[:60]), turns(each[60:])] for each in (large, small)] == [[1, 0], [0, 1]]


def test_rotated_copies_of_an_image_come_out_in_order():
    true = np.random.default_rng(0).uniform(0, 2 * np.pi, 200)
    pixels = (np.mgrid[-1:1:20j, -1:1:20j].reshape(2, -1).T @ [1, 1j]) * np.exp(-1j * true)[:, None]
    images = sum(
        np.exp(-(np.abs((pixels - at) / size) ** 2)) for at, size in [(0.5, 0.3), (0.6j, 0.15)]
    )
    (found,) = angles_of(images)
    steps = np.sin(np.diff(found[np.argsort(true)]))
    assert (steps > 0).all() or (steps < 0).all()


def test_a_few_dozen_rotations_of_a_grainy_image_stand_out():
    """The grain puts all the copies far apart, so the loop's death is under twice its birth."""
    rng = np.random.default_rng(0)
    rings = np.cos(np.arange(60) * np.pi / 30) + rng.normal(0, 0.4, (12, 60))
    shifts = rng.permutation(60)
    images = np.array([np.roll(rings, shift, axis=1).ravel() for shift in shifts])
    (found,) = angles_of(images + rng.normal(0, 0.4, images.shape), denoise=False)
    steps = np.sin(np.diff(found[np.argsort(shifts)]))
    assert (steps > 0).all() or (steps < 0).all()


def test_every_row_of_a_dirty_table_gets_an_angle_under_its_id():
    points, (true,) = ring(900)
    points = shapes.with_strays(np.random.default_rng(1), points, 0.05)
    points[0], points[-1], true[-1] = 1e6, points[-2], true[-2]
    names = [f"{row:04}" for row in range(900)]
    rows = ductda.angles(pa.table({"id": names, "x": points[:, 0] * 500, "y": points[:, 1]}))
    assert rows.column_names == ["id", "loop", "angle"]
    assert "prepared" in ductda.summary(rows)
    rows = rows.sort_by("id")
    assert rows["id"].to_pylist() == names
    found = rows["angle"].to_numpy()
    assert np.isfinite(found).all() and found[-1] == found[-2]
    assert correlation(found[45:], true[45:]) > 0.98


@pytest.mark.parametrize("landmarks", [None, 60])
def test_a_matrix_gives_the_angles_of_its_points(landmarks):
    points, true = ring(200)
    options = {"landmarks": landmarks, "loops": 1, "denoise": False}
    found = angles_of(squareform(pdist(points)), kind="matrix", **options)
    assert found == pytest.approx(angles_of(points, **options), abs=1e-6)
    assert worst_match(found, true) > 0.97


def test_slices_and_threads_change_no_bit(monkeypatch):
    points, options = ring(500)[0], {"landmarks": 80, "denoise": False}
    whole = angles_of(points, threads=1, **options)
    monkeypatch.setattr(spreading, "_ANGLES_PER_SLICE", 200)
    assert len(whole) == 1
    assert np.array_equal(angles_of(points, **options), whole)


def test_without_a_loop_there_are_no_angles(cli):
    np.savetxt("blob.csv", np.random.default_rng(0).normal(size=(200, 2)), delimiter=",")
    assert "none stands out from noise, so there are no angles" in cli("angles", "blob.csv").out
    rows = ductda.angles("blob.csv")
    assert (rows.num_rows, rows.column_names) == (0, ["id", "loop", "angle"])
    assert "2 with angles; 0 stand" in cli("angles", "blob.csv", "--loops", 2, "--no-denoise").out
    assert not len(angles_of([[0.0, 1.0]], loops=3))


def test_a_loop_that_is_born_at_eps():
    (found,) = angles_of([[0, 0], [1, 0], [1, 1], [0, 1]], eps=1, loops=1)
    assert found == pytest.approx(np.arange(4) * np.pi / 2, abs=1e-5)


def test_a_klein_bottle_has_one_angle():
    p, q = np.mgrid[0:40, 0:16].reshape(2, -1) * [[np.pi / 20], [np.pi / 8]]
    around, twist = (2 + np.cos(q)) * np.exp(1j * p), np.sin(q) * np.exp(0.5j * p)
    points = np.column_stack([around.real, around.imag, twist.real, twist.imag])
    rows = ductda.angles(points, loops=2, denoise=False)
    assert ductda.summary(rows)["twisted"] == [1]
    assert correlation(rows.sort_by("id")["angle"].to_numpy(), p) > 0.99


def test_the_cell_cycle(reference):
    """The published loop goes round the middle of the first two principal axes."""
    cells = np.load(reference / "cells/pallium.npy").astype(float)
    (found,) = angles_of(cells)
    cells -= cells.mean(axis=0)
    plane = cells @ np.linalg.svd(cells, full_matrices=False)[2][:2].T
    assert correlation(found, np.arctan2(*plane.T)) > 0.75


def test_spark_gives_the_same_angles(spark, monkeypatch):
    monkeypatch.setattr(spreading, "_ANGLES_PER_SLICE", 100)
    points, options = ring(150)[0], {"landmarks": 50, "loops": 1, "denoise": False}
    for data, kind in ((points, "points"), (squareform(pdist(points)), "matrix")):
        found = angles_of(data, kind=kind, engine="spark", **options)
        assert found == pytest.approx(angles_of(data, kind=kind, **options), abs=1e-12)
