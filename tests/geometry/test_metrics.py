import json
import math

import numpy as np
import pyarrow as pa
import pytest
from metric_oracle import (
    METRICS,
    NORMS,
    assert_edges,
    cloud,
    edges,
    eps_between,
    formula,
    grouped,
    haversine,
    of_group,
)
from oracle import awkward_cloud, brute_edges, edges_of, uniform_cube
from scipy.spatial import cKDTree

import ductda
from ductda.geometry.search import grid_join


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev"])
@pytest.mark.parametrize(("seed", "dimensions"), list(enumerate([1, 2, 3, 5, 70])))
def test_norms_equal_brute_force_to_the_bit(metric, seed, dimensions):
    points, _ = awkward_cloud(seed, dimensions)
    eps = sorted(brute_edges(points, math.inf, metric=NORMS[metric]).values())[40]
    assert edges(points, eps, metric=metric) == brute_edges(points, eps, metric=NORMS[metric])


@pytest.mark.parametrize(
    ("metric", "dimensions", "share"),
    [("haversine", 2, share) for share in (0.02, 0.15, 0.9)]
    + [(m, d, s) for m in ("cosine", "angular") for d, s in [(2, 0.1), (7, 0.9), (70, 0.1)]],
)
def test_metrics_on_spheres_equal_brute_force(metric, dimensions, share):
    points = cloud(dimensions, metric, dimensions)
    eps = eps_between(points, METRICS[metric], share)
    assert_edges(ductda.edges(points, eps, metric=metric), points, eps, METRICS[metric])


def test_one_place_written_in_several_ways_is_at_distance_zero():
    places = [[90, 0], [90, 77], [12, 180], [12, -180], [-5, 350], [-5, -10]]
    assert edges(places, 0, metric="haversine") == {(0, 1): 0, (2, 3): 0, (4, 5): 0}


def test_antipodes_are_half_a_great_circle_apart():
    found = edges([[30, 10], [-30, -170]], math.inf, metric="haversine")
    assert found == pytest.approx({(0, 1): math.pi * 6371.0088}, rel=1e-15)


@pytest.mark.parametrize(("metric", "expected"), [("angular", 1e-12), ("cosine", 5e-25)])
def test_nearly_parallel_vectors_keep_their_digits(metric, expected):
    found = edges([[1e200, 0], [1e-200, 1e-212]], 1, metric=metric)
    assert found == pytest.approx({(0, 1): expected}, rel=1e-14, abs=0)


@pytest.mark.parametrize("metric", ["angular", "cosine"])
@pytest.mark.parametrize("dimensions", [3, 70])
def test_multiples_of_a_vector_are_at_distance_zero(metric, dimensions):
    vector = np.arange(1, dimensions + 1)
    found = edges([vector, vector, 7 * vector, -vector], 0, metric=metric)
    assert found == {(0, 1): 0, (0, 2): 0, (1, 2): 0}


@pytest.mark.parametrize("metric", ["haversine", "cosine", "angular", "manhattan", "chebyshev"])
def test_each_metric_prunes(metric):
    points = (uniform_cube(3000)[0] - 0.5) * [180, 360, 180]
    eps = {"haversine": 300, "cosine": 0.001, "angular": 0.05}.get(metric, 5)
    result = ductda.edges(points[:, : 3 - (metric == "haversine")], eps, metric=metric)
    assert 0 < result.num_rows < ductda.summary(result)["candidates"] < 0.01 * math.comb(3000, 2)


@pytest.mark.parametrize(
    ("metric", "periods", "eps"),
    [
        ("euclidean", [1], 0.07),
        ("euclidean", [1, 1], 0.3),  # Three cells a side,
        ("euclidean", [1, 1], 0.45),  # two,
        ("euclidean", [1, 0.2], 0.6),  # one, and less than one.
        ("euclidean", [2.5, math.inf, 0.7], 0.33),
        ("manhattan", [1, 3, 2], 0.49),
        ("chebyshev", [1, 3, 2], 0.24),
        ("euclidean", [1, 2, math.inf] * 6, 2.1),
    ],
)
def test_periodic_boxes_equal_brute_force(metric, periods, eps):
    points = cloud(1, metric, len(periods), count=35)  # Many lie outside the box, on both sides.
    result = ductda.edges(points, eps, metric=metric, period=periods)
    assert_edges(result, points, eps, formula(metric, periods))


@pytest.mark.parametrize(
    ("points", "eps"),
    [([[0], [8]], 0), ([[-1e-30], [0]], 1e-30), ([[0.5], [7.5]], 1), ([[-7.75], [2.0**40]], 0.25)],
)
def test_pairs_across_the_seam(points, eps):
    assert edges(points, eps, period=8) == {(0, 1): eps}


@pytest.mark.parametrize("by", [None, "g"])
def test_a_periodic_box_in_slices_agrees_with_scipy(monkeypatch, by):
    monkeypatch.setattr(grid_join, "_HASH_BYTES_PER_POINT", 250_000)
    points, eps = uniform_cube(1500)
    table = grouped([points] * (2 if by else 1))
    result = ductda.edges(table, eps, columns="c0,c1,c2", period=1, by=by, memory="500MB")
    expected = cKDTree(points, boxsize=1).query_pairs(eps)
    assert edges_of(of_group(result, 1) if by else result).keys() == expected
    assert ductda.summary(result)["candidates"] < 10 * result.num_rows


def standard(points):
    return (points - points.mean(axis=0)) / points.std(axis=0)


@pytest.mark.parametrize(("metric", "dimensions"), [("euclidean", 3), ("cosine", 66)])
def test_standardize_removes_units_and_constant_columns(metric, dimensions):
    points = cloud(2, metric, dimensions)
    eps = eps_between(standard(points), METRICS[metric])
    given = (points + 100) * np.resize([1e-200, 3, 1e250], dimensions)
    given = np.column_stack([given, np.full(len(points), 0.1)])
    result = ductda.edges(given, eps, metric=metric, standardize=True)
    assert_edges(result, standard(points), eps, METRICS[metric])


def test_standardize_gives_the_same_bits_in_any_order_on_any_threads():
    points = uniform_cube(40_000)[0] * [1, 1e3, 1e-3]
    table = grouped([points]).drop_columns("g")
    shuffled = table.take(np.random.default_rng(0).permutation(len(points)))
    once = edges_of(ductda.edges(table, 0.03, standardize=True, threads=1))
    assert once
    assert edges_of(ductda.edges(shuffled, 0.03, standardize=True, threads=2)) == once


@pytest.mark.parametrize(
    ("eps", "options"),
    [
        (900, {"metric": "haversine"}),
        (0.01, {"metric": "cosine"}),
        (3, {"period": 7}),
        (0.5, {"standardize": True}),
    ],
)
def test_each_group_is_as_if_alone(eps, options):
    clouds = [cloud(seed, "haversine", 2) / (seed + 1) for seed in range(2)]
    result = ductda.edges(grouped(clouds), eps, by="g", **options)
    for number, points in enumerate(clouds):
        assert edges_of(of_group(result, number)) == edges(points, eps, **options) != {}


def test_coordinates_in_one_list_column():
    points = cloud(3, "cosine", 80)
    result = ductda.edges(pa.table({"embedding": points.tolist()}), 0.2, metric="cosine")
    assert_edges(result, points, 0.2, METRICS["cosine"])


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([[0, 0], [91, 0]], {"metric": "haversine"}, "row 2, column .* latitude is outside"),
        ([[0, 0, 0]], {"metric": "haversine"}, "3 coordinates; haversine needs two"),
        ([[1, 0], [1, 1], [0, 0]], {"metric": "cosine"}, "row 3: a zero vector"),
        ([[1] * 70, [0] * 70], {"metric": "angular"}, "row 2: a zero vector"),
        ([[0, 0]], {"metric": "taxi"}, "metric must be one of"),
        ([[0, 0]], {"period": 0}, "period must be a length above 0"),
        ([[0, 0]], {"period": "1,x"}, "period must be"),
        ([[0, 0]], {"period": [1, math.nan]}, "period must be"),
        ([[0, 0]], {"period": [1, 2, 3]}, "2 coordinates but period= has 3"),
        ([[1, 0]], {"period": 1, "metric": "cosine"}, "period= needs one of"),
        ([[0, 0]], {"period": 1, "standardize": True}, "would change the box"),
        ([[0, 0]], {"period": 1, "plan": "blocks"}, 'use plan="grid"'),
        ([[1e200, 0]], {"plan": "principal"}, 'use plan="grid"'),
        ([[0, 0]], {"metric": "haversine", "standardize": True}, "degrees as they are"),
    ],
)
def test_refusals(points, options, message):
    with pytest.raises(ductda.InputError, match=message):
        edges(points, 1, **options)


def test_airports_in_kilometres_under_their_ids(reference):
    pandas = pytest.importorskip("pandas")
    path = reference / "points/airports.dat"
    found = edges_of(ductda.edges(path, 150, id=1, columns=[7, 8], metric="haversine"))
    airports = pandas.read_csv(path, header=None)
    places = dict(zip(airports[0], airports[[6, 7]].to_numpy().tolist(), strict=True))
    by_latitude = sorted(places, key=places.get)
    latitudes = [places[airport][0] for airport in by_latitude]
    expected = {}
    for place, end in enumerate(np.searchsorted(latitudes, np.add(latitudes, 1.4))):
        for other in by_latitude[place + 1 : end]:
            if (length := haversine(places[by_latitude[place]], places[other])) <= 150:
                expected[tuple(sorted([by_latitude[place], other]))] = length
    assert found.keys() == expected.keys()
    assert max(abs(found[pair] - length) for pair, length in expected.items()) < 1e-9
    assert any(places[src][1] * places[dst][1] < -170 * 170 for src, dst in found)


def test_airports_form_loops_in_kilometres(reference):
    path = reference / "points/airports.dat"
    options = {"id": 1, "columns": [7, 8], "metric": "haversine"}
    lengths = edges_of(ductda.edges(path, 300, **options))
    bars = ductda.barcode(path, 300, cycles=5, **options).to_pylist()
    loops = [bar for bar in bars if bar["cycle"]]
    assert loops
    for loop in loops:
        assert max(lengths[tuple(sorted(edge))] for edge in loop["cycle"]) == loop["birth"] > 1


def test_vicsek_flock_in_its_box(reference, cli):
    path = reference / "points/vicsek_300_box5_t150.txt"
    box = [5, 5, 2 * math.pi]
    printed = cli("edges", path, "--eps", 0.8, "--period", ",".join(map(repr, box)), "--json")
    expected = cKDTree(np.loadtxt(path) % box, boxsize=box).query_pairs(0.8)
    assert json.loads(printed.out)["simplices"] == [300, len(expected)]
    assert edges_of(ductda.edges(path, 0.8, period=box)).keys() == expected
    assert ductda.edges(path, 0.8).num_rows < len(expected)
