import math

import numpy as np
import pyarrow as pa
import pytest
from oracle import awkward_cloud, brute_edges, brute_rips, edges_of, simplices_of, uniform_cube
from scipy.spatial import cKDTree

import ductda
from ductda.geometry.search import grid_join
from ductda.topology import raising

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], dtype=float)


def test_the_whole_filtration_of_a_square():
    diagonal = math.sqrt(2)
    assert simplices_of(ductda.rips(SQUARE, eps=2, max_dim=None)) == {
        (0,): 0, (1,): 0, (2,): 0, (3,): 0,
        (0, 1): 1, (1, 2): 1, (2, 3): 1, (0, 3): 1, (0, 2): diagonal, (1, 3): diagonal,
        (0, 1, 2): diagonal, (0, 1, 3): diagonal, (0, 2, 3): diagonal, (1, 2, 3): diagonal,
        (0, 1, 2, 3): diagonal,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("eps", "max_dim", "counts"),
    [
        (1, 2, [4, 4, 0]),
        (1 - 1e-9, 2, [4, 0, 0]),
        (1, None, [4, 4]),
        (2, 0, [4]),
        (2, 1, [4, 6]),
        (math.inf, 5, [4, 6, 4, 1, 0, 0]),
    ],
)
def test_counts_by_dimension(eps, max_dim, counts):
    result = ductda.rips(SQUARE, eps=eps, max_dim=max_dim)
    assert ductda.summary(result)["simplices"] == counts
    assert result.num_rows == sum(counts)


@pytest.mark.parametrize(
    ("seed", "dimensions"), list(enumerate([1, 2, 3, 4, 1, 2, 3, 9, 24, 70] * 3))
)
def test_equals_brute_force_to_the_bit(seed, dimensions):
    points, eps = awkward_cloud(seed, dimensions)
    max_dim = [3, None, 2, 4][seed % 4]
    result = ductda.rips(points, eps=eps, max_dim=max_dim)
    assert simplices_of(result) == brute_rips(points, eps, max_dim)


def test_any_number_of_coordinates():
    points, eps = awkward_cloud(0, 1100)
    assert edges_of(ductda.edges(points, eps=eps)) == brute_edges(points, eps)


@pytest.mark.parametrize(
    ("points", "eps", "expected"),
    [
        ([[3.0, 4.0]], 1, {}),
        ([[1.0, 2.0], [1.0, 2.0]], 0, {(0, 1): 0}),
        ([[0.0], [-0.0], [5e-324]], 0, {(0, 1): 0}),
        ([[-1e-20], [0.1]], 0.1, {(0, 1): 0.1}),
        ([[0, 0], [0, 1e-12], [1e18, -1e300]], 1e-12, {(0, 1): 1e-12}),
        ([[1e308, 0], [1e308, 1e-300], [-1e308, 0]], 1e-300, {(0, 1): 1e-300}),
        ([[0, 0], [3 * 2.0**700, 4 * 2.0**700]], 5 * 2.0**700, {(0, 1): 5 * 2.0**700}),
        ([[0, 0], [3 * 2.0**-700, 4 * 2.0**-700]], 1, {(0, 1): 5 * 2.0**-700}),
        ([[2.0**53], [2.0**53 + 2], [2.0**53 + 6]], 2, {(0, 1): 2}),
    ],
)
def test_extreme_inputs(points, eps, expected):
    assert edges_of(ductda.edges(np.array(points, dtype=float), eps=eps)) == expected


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_clusters_on_the_seams_of_a_grid_that_wraps(dimensions):
    rng = np.random.default_rng(dimensions)
    seams = rng.choice([-1, 0, 1], (12, dimensions)) * 2.0 ** rng.choice([20, 30, 31, 40], (12, 1))
    points = np.repeat(seams * (1 + 2**-19), 8, axis=0) + rng.uniform(-1, 1, (96, dimensions))
    assert edges_of(ductda.edges(points, eps=1)) == brute_edges(points, 1)


@pytest.mark.parametrize("eps", [0, 1e-30, 1e-6])
def test_an_outlier_or_a_tiny_eps_does_not_cost_all_pairs(eps):
    points = np.vstack([uniform_cube(5000)[0], [[1e200, -1e200, 1e15]]])
    assert ductda.summary(ductda.edges(points, eps=eps))["candidates"] < 100


def test_the_grid_takes_the_axes_that_spread_the_points():
    points = np.random.default_rng(0).random((500, 6)) * [0.01, 30, 0.01, 10, 100, 0]
    table = pa.table(dict(zip("abcdef", points.T, strict=True)))
    assert ductda.summary(ductda.edges(table, eps=1))["axes"] == ["e", "b", "d"]


def test_candidates_are_the_pairs_in_neighbouring_cells():
    points, eps = uniform_cube(400)
    cells = np.floor(points / (eps * (1 + 2**-19)))
    expected = len(cKDTree(cells).query_pairs(1, p=np.inf))
    assert ductda.summary(ductda.edges(points, eps=eps))["candidates"] == expected


@pytest.mark.parametrize(
    "make_id",
    [lambda i: i - 7, lambda i: (i - 9) * 2**40, lambda i: f"{i:03d}", lambda i: f"é'{i}", str],
)
def test_results_are_in_the_users_ids(make_id):
    points, eps = awkward_cloud(4, 3)
    ids = [make_id(int(i)) for i in np.random.default_rng(0).permutation(len(points))]
    table = pa.table({"ID": ids, **dict(zip("xyz", points.T, strict=True))})
    assert simplices_of(ductda.rips(table, eps, 3)) == brute_rips(points, eps, 3, ids)
    assert edges_of(ductda.edges(table, eps)) == brute_edges(points, eps, ids)


@pytest.mark.parametrize("grouped", [False, True])
def test_slices_give_the_same_rows(monkeypatch, grouped):
    points, eps = uniform_cube(1500)
    table = pa.table({"g": np.arange(1500) % 3, **dict(zip("xyz", (points - 0.5).T, strict=True))})
    options = {"columns": "x,y,z", "by": "g" if grouped else None}
    whole = ductda.rips(table, eps, 3, threads=1, **options)
    monkeypatch.setattr(grid_join, "_HASH_BYTES_PER_POINT", 250_000)
    monkeypatch.setattr(raising, "_HASH_BYTES_PER_FACE", 50_000)
    sliced = ductda.rips(table, eps, 3, memory="500MB", **options)
    assert simplices_of(sliced) == simplices_of(whole)
    assert ductda.summary(sliced)["candidates"] == ductda.summary(whole)["candidates"]


def test_groups_are_analysed_apart():
    clouds = {name: awkward_cloud(seed, 2)[0] for name, seed in [("a", 15), ("b", 45), ("", 75)]}
    rows = [
        {"site": name, "id": i, "x": x, "y": y}
        for name, cloud in clouds.items()
        for i, (x, y) in enumerate(cloud.tolist())
    ]
    result = ductda.rips(pa.Table.from_pylist(rows), eps=0.15, by="site")
    assert result.column_names == ["site", "dim", "vertices", "filtration"]
    for name, cloud in clouds.items():
        of_group = result.filter(pa.compute.field("site") == name)
        assert simplices_of(of_group) == brute_rips(cloud, 0.15, 2)


def test_a_larger_cloud_agrees_with_scipy():
    points, eps = uniform_cube(30_000)
    result = ductda.edges(points, eps=eps)
    assert edges_of(result).keys() == cKDTree(points).query_pairs(eps)


@pytest.mark.parametrize(
    ("name", "eps", "max_dim", "expected"),
    [
        ("tore3D_1307.off", 0.25, 3, [1307, 14_160, 54_096, 108_275]),
        ("pointsCycloOctane.csv", 0.4, 1, [6040, 76_657]),
        ("Kl.off", 0.16, 1, [10_000, 64_301]),
        ("clifford_torus_50000.points.txt", 0.15, 1, [50_000, 2_242_206]),
        ("alphacomplexdoc.off", 12, 1, [7, 11]),
    ],
)
def test_published_counts(reference, name, eps, max_dim, expected):
    result = ductda.rips(reference / "points" / name, eps, max_dim)
    assert np.bincount(result["dim"]).tolist() == expected


def test_published_count_in_four_dimensions(reference):
    result = ductda.rips(reference / "points/o3_1024.txt", 1.8, 4, count_only=True)
    assert sum(ductda.summary(result)["simplices"]) == 10_596_595
