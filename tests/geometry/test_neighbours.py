import math

import numpy as np
import pyarrow as pa
import pytest
from metric_oracle import METRICS, cloud, eps_between, formula, grouped
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

import ductda
from ductda.geometry.search import block_join, nearest


def listed(result, *columns):
    return sorted(zip(*(result[name].to_pylist() for name in columns), strict=True))


def rows_of(result):
    return listed(result, "id", "rank", "neighbour", "distance")


def ranked(pairs, k):
    """The rows of `neighbours`, from every (row, other, distance)."""
    near = {}
    for row, other, distance in pairs:
        near.setdefault(row, []).append((distance, other))
    return [
        (row, rank, other, distance)
        for row in sorted(near)
        for rank, (distance, other) in enumerate(sorted(near[row])[:k])
    ]


def from_all_edges(points, k, **options):
    pairs = listed(ductda.edges(points, math.inf, **options), "src", "dst", "distance")
    return ranked(pairs + [(b, a, distance) for a, b, distance in pairs], k)


@pytest.fixture(params=["one part", "slabs"])
def parts(request, monkeypatch):
    def cut(dimensions, points=40):
        if request.param == "slabs":
            size = 3 * points * (60 + 32 * dimensions)
            monkeypatch.setattr(nearest, "_MOST_PART_BYTES", {"duckdb": size, "spark": size})

    return cut


@pytest.mark.parametrize(
    ("metric", "dimensions", "periods"),
    [
        *((metric, 2 if metric == "haversine" else 3, None) for metric in METRICS),
        ("euclidean", 1, None),
        ("euclidean", 70, None),
        ("angular", 70, None),
        ("euclidean", 2, [1, 0.7]),
        ("manhattan", 18, [1, 2, math.inf] * 6),
    ],
)
def test_every_metric_ranks_the_distances_that_edges_gives(parts, metric, dimensions, periods):
    parts(3 if metric == "haversine" else dimensions)
    points, options = cloud(0, metric, dimensions, 150), {"metric": metric, "period": periods}
    found = rows_of(ductda.neighbours(points, 4, **options))
    assert found == from_all_edges(points, 4, **options)
    measure = formula(metric, periods)
    expected = [measure(points[row], points[other]) for row, _, other, _ in found[::20]]
    assert [row[3] for row in found[::20]] == pytest.approx(expected, rel=1e-9, abs=1e-10)


def test_equal_to_scipy(parts):
    parts(3, points=1500)
    points = np.random.default_rng(0).random((5000, 3))
    distances, others = cKDTree(points).query(points, 16)
    found = ductda.neighbours(points).sort_by([("id", "ascending"), ("rank", "ascending")])
    assert np.array_equal(found["neighbour"], others[:, 1:].ravel())
    np.testing.assert_allclose(found["distance"], distances[:, 1:].ravel(), rtol=1e-14)


@pytest.mark.parametrize("products", [False, True])
@pytest.mark.parametrize("dimensions", [6, 80])
def test_tight_clusters_outliers_and_repeats(monkeypatch, dimensions, products):
    monkeypatch.setattr("ductda.kernels.nearest._products_are_quicker", lambda *_: products)
    rng = np.random.default_rng(1)
    points = rng.normal(size=(2400, dimensions))
    points[:1200] = 50 + 1e-7 * points[:1200]
    points[1200:1500] = points[1500]
    points[-3:] *= 1e12
    rng.shuffle(points)
    distances = cdist(points, points) + np.diag([np.inf] * len(points))
    found = ductda.neighbours(points, 5).sort_by([("id", "ascending"), ("rank", "ascending")])
    expected = np.argsort(distances, axis=1, kind="stable")[:, :5]
    bulk = np.abs(points).max(axis=1) < 1e3
    assert np.array_equal(np.reshape(found["neighbour"], (-1, 5))[bulk], expected[bulk])
    np.testing.assert_allclose(found["distance"], np.sort(distances)[:, :5].ravel(), rtol=1e-12)


def test_ties_go_to_the_least_id(parts):
    parts(2)
    points = np.random.default_rng(2).integers(0, 4, (200, 2)).astype(float)
    points[::3] = 1
    assert rows_of(ductda.neighbours(points, 20)) == from_all_edges(points, 20)


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_extreme_sizes(parts, size):
    parts(2)
    points = np.random.default_rng(3).normal(size=(100, 2)) * size
    assert rows_of(ductda.neighbours(points, 3)) == from_all_edges(points, 3)


def test_groups_are_searched_apart_and_small_ones_give_fewer(parts):
    parts(2)
    rng = np.random.default_rng(4)
    clouds = [rng.random((count, 2)) for count in (90, 1, 3, 50)]
    found = listed(ductda.neighbours(grouped(clouds), 4, by="g"), "g", "id", "rank", "neighbour")
    assert found == [
        (group, *row[:3])
        for group, points in enumerate(clouds)
        for row in from_all_edges(points, 4)
    ]


def test_given_distances():
    points = np.random.default_rng(5).integers(0, 9, (30, 2)).astype(float)
    found = ductda.neighbours(cdist(points, points), 3, kind="matrix")
    assert rows_of(found) == from_all_edges(points, 3)
    roads = pa.table({"src": ["a", "a", "c"], "dst": ["b", "c", "d"], "length": [2.0, 1.0, 1.0]})
    found = listed(ductda.neighbours(roads, 1, kind="edges"), "id", "neighbour")
    assert found == [("a", "c"), ("b", "a"), ("c", "a"), ("d", "c")]


def test_a_result_too_large_for_memory_is_refused():
    with pytest.raises(ductda.LimitError, match="smaller k"):
        ductda.neighbours(np.random.default_rng(0).random((20_000, 2)), 5000, memory="200MB")


def pairs_between(ours, theirs, measure):
    return [(i, j, measure(p, q)) for i, p in enumerate(ours) for j, q in enumerate(theirs)]


@pytest.mark.parametrize(
    ("metric", "dimensions", "periods", "plan"),
    [
        ("euclidean", 3, None, "auto"),
        ("euclidean", 2, [1, 3], "grid"),
        ("haversine", 2, None, "auto"),
        ("chebyshev", 5, None, "principal"),
        ("manhattan", 5, None, "blocks"),
        ("cosine", 70, None, "blocks"),
    ],
)
def test_edges_against_another_table(monkeypatch, metric, dimensions, periods, plan):
    monkeypatch.setattr(block_join, "_MOST_STRIPE_POINTS", 24)
    points, measure = cloud(6, metric, dimensions, 70), formula(metric, periods)
    ours, theirs, eps = points[:30], points[30:], eps_between(points, measure)
    found = ductda.edges(ours, eps, against=theirs, metric=metric, period=periods, plan=plan)
    expected = [pair for pair in pairs_between(ours, theirs, measure) if pair[2] <= eps]
    assert listed(found, "src", "dst") == [pair[:2] for pair in expected]
    lengths = [pair[2] for pair in listed(found, "src", "dst", "distance")]
    assert lengths == pytest.approx([pair[2] for pair in expected], rel=1e-9, abs=1e-10)


def test_pairs_within_one_table_are_not_tested():
    ours = np.random.default_rng(7).random((3000, 3))
    found = ductda.edges(ours, 2, against=ours[:2])
    assert found.num_rows == 6000
    assert ductda.summary(found)["candidates"] <= 12_000


def test_edges_against_in_slices(monkeypatch):
    monkeypatch.setattr("ductda.geometry.search.grid_join._HASH_BYTES_PER_POINT", 30_000)
    ours, theirs = np.split(np.random.default_rng(8).random((4000, 2)), [1000])
    near = cKDTree(ours).sparse_distance_matrix(cKDTree(theirs), 0.02)
    found = ductda.edges(ours, 0.02, against=theirs, memory="200MB")
    assert listed(found, "src", "dst") == sorted(near.keys())


def test_neighbours_against_another_table(parts):
    parts(2)
    rng = np.random.default_rng(9)
    theirs = rng.integers(0, 30, (130, 2)).astype(float)
    ours = np.vstack([theirs[:50], rng.integers(-50, 80, (250, 2))])
    expected = ranked(pairs_between(ours, theirs, formula("euclidean")), 3)
    assert rows_of(ductda.neighbours(ours, 3, against=theirs)) == expected


SHOPS = pa.table(
    {"id": ["n", "s", "t"], "town": ["b", "b", "c"], "y": [5.0, 0, 0], "x": [0.0, 1, 0]}
)
HOMES = pa.table({"id": [7, 8, 9], "town": ["a", "b", "b"], "x": [0.0, 0, 1], "y": [0.0, 4, 1]})


@pytest.mark.parametrize("plan", ["grid", "blocks"])
def test_two_tables_match_columns_by_name_and_groups_by_value(plan):
    expected = [("b", 8, "n", 1.0), ("b", 9, "s", 1.0)]
    found = ductda.neighbours(HOMES, 1, against=SHOPS, by="town")
    assert listed(found, "town", "id", "neighbour", "distance") == expected
    found = ductda.edges(HOMES, 2, against=SHOPS, by="town", plan=plan)
    assert listed(found, "town", "src", "dst", "distance") == expected


def test_where_filters_the_input_and_both_tables_are_standardized_together():
    found = ductda.neighbours(HOMES, 1, against=SHOPS, where="id = 8", standardize=True)
    assert rows_of(found) == [(8, 0, "n", pytest.approx(1 / np.std([4, 5, 0, 0])))]


@pytest.mark.parametrize("more", [{}, {"z": [7.0, 7]}])
def test_columns_are_matched_in_any_letter_case(more):
    theirs = {"Y": [4.0, 0], "X": [0.0, 4], **more}
    assert rows_of(ductda.neighbours({"x": [0.0], "y": [3.0]}, 1, against=theirs)) == [(0, 0, 0, 1)]


def test_the_command_line_counts_pairs(cli, tmp_path):
    (tmp_path / "three.csv").write_text("x,y\n0,0\n1,0\n5,5\n")
    assert cli("neighbours", "three.csv").out.split()[:2] == ["pairs", "6"]


def test_tables_that_do_not_match_are_refused():
    with pytest.raises(ductda.InputError, match=r"has the coordinates x, y, but .* has z, x"):
        ductda.neighbours(HOMES, against=SHOPS.rename_columns({"y": "z"}))
    with pytest.raises(ductda.InputError, match="one type in both"):
        ductda.edges(HOMES, 1, against=SHOPS.set_column(1, "town", [[1, 1, 2]]), by="town")


def test_stored_results_follow_the_second_table(cli, tmp_path):
    (tmp_path / "homes.csv").write_text("id,x,y\n1,0,0\n2,5,5\n")
    for x, length in ((1, "1.0"), (2, "2.0")):
        (tmp_path / "shops.csv").write_text(f"id,x,y\nnear,{x},0\nfar,50,50\n")
        for name, *size in (("neighbours", "--k", 1), ("edges", "--eps", 3)):
            cli(name, "homes.csv", *size, "--against", "shops.csv", "--db", "d.duckdb", "--replace")
            cli(
                "query",
                f"SELECT min(distance) FROM ductda.{name}",
                "--db",
                "d.duckdb",
                "-o",
                "d.csv",
            )
            assert float((tmp_path / "d.csv").read_text().split()[1]) == float(length)


def test_spark_gives_the_same_rows(parity, monkeypatch):
    table = grouped([cloud(seed, "euclidean", 3, 40) for seed in range(2)])
    assert parity(ductda.neighbours, table, 3, by="g").num_rows == 240
    assert parity(ductda.edges, HOMES, 2, against=SHOPS, by="town").num_rows == 2
    assert parity(ductda.clusters, table, by="g").num_rows == 80
    assert parity(ductda.barcode, table, dtm=3, by="g").num_rows
    monkeypatch.setattr(nearest, "_MOST_PART_BYTES", {"duckdb": 1e9, "spark": 10_000})
    points = cloud(0, "euclidean", 2, 90)
    assert parity(ductda.neighbours, points[:30], 3, against=points[30:], period=2).num_rows == 90
