"""The report on planted shapes that are spoiled as real tables are, and on published data."""

import numpy as np
import pyarrow as pa
import pytest
from ripser import ripser
from scipy.spatial.distance import pdist, squareform

import ductda
from benchmarks import shapes
from ductda.geometry import sampling
from ductda.reporting import cloud


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def found(data, **options):
    return ductda.summary(ductda.report(data, **options))


def with_rows_set_aside(data, **options):
    with ductda.connect() as workspace:
        bars = workspace.report(data, **options)
        return bars, workspace.sql("SELECT id FROM ductda.set_aside")["id"].to_pylist()


def off_ring(points):
    return np.abs(np.hypot(*points.T) - 1)


@pytest.mark.parametrize("spoiler", shapes.SPOILERS)
@pytest.mark.parametrize(("shape", "loops"), [(shapes.eight, 2), (shapes.disc, 0)])
def test_spoiled_rows_keep_their_count(rng, shape, loops, spoiler):
    summary = found(shapes.SPOILERS[spoiler](rng, shape(rng, 450)))
    assert (summary["loops"], summary["conclusive"]) == (loops, True)


def test_clean_rows_are_left_as_they_are(rng):
    points = shapes.ring(rng, 300)
    bars, strays = with_rows_set_aside(points)
    assert (strays, ductda.summary(bars).get("prepared")) == ([], None)
    ours = sorted((row["birth"], row["death"]) for row in bars.to_pylist() if row["dim"])
    assert np.allclose(ours, sorted(ripser(points)["dgms"][1].tolist()), rtol=1e-5)


def test_strays_outside_the_sample_are_named_and_cycles_are_real_rows(rng, monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_ROWS", 900)
    points = shapes.with_strays(rng, shapes.ring(rng, 5000, 0.03), 0.05)
    table = pa.table({"id": [f"r{at}" for at in range(5000)], "x": points[:, 0], "y": points[:, 1]})
    bars, strays = with_rows_set_aside(table, landmarks=200)
    summary, places = ductda.summary(bars), [int(name[1:]) for name in strays]
    assert (summary["loops"], summary["set_aside"], summary["error_bound"]) == (
        1,
        len(strays),
        None,
    )
    assert set(np.flatnonzero(off_ring(points) > 0.35)) <= set(places)
    assert off_ring(points[places]).min() > 0.06
    [loop] = [row["cycle"] for row in bars.to_pylist() if row["stands_out"]]
    walk = points[[[int(name[1:]) for name in edge] for edge in loop]] @ [1, 1j]
    assert abs(np.angle(walk[:, 1] / walk[:, 0]).sum()) == pytest.approx(2 * np.pi)


def test_the_sparse_side_of_a_ring_is_no_stray(rng):
    assert found(shapes.with_strays(rng, shapes.uneven_ring(rng, 900), 0.02))["loops"] == 1


def test_narrow_columns_of_noise_or_codes_are_not_stretched(rng):
    extra = np.column_stack([rng.normal(0, 1e-3, (300, 8)), rng.integers(0, 2, 300) / 100])
    summary = found(np.hstack([shapes.ring(rng, 300), extra]))
    assert (summary["loops"], summary.get("evened")) == (1, None)


def test_a_named_metric_keeps_the_units(rng):
    points = shapes.ring(rng, 200) * [500, 1]
    assert found(points)["evened"]
    assert "evened" not in found(points, metric="euclidean")


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda points: squareform(pdist(points)), {"kind": "matrix"}),
        (lambda points: points % 4, {"period": 4}),
        (lambda points: np.add(points, [50, 180]), {"metric": "haversine"}),
        (lambda points: np.pad(points, [(0, 0), (0, 70)], constant_values=1), {"metric": "cosine"}),
        (lambda points: points * 1e200, {"metric": "manhattan"}),
    ],
    ids=["matrix", "periodic", "haversine", "cosine", "huge"],
)
def test_strays_are_set_aside_under_any_distance(rng, change, options):
    points = shapes.with_strays(rng, shapes.ring(rng, 500, 0.02), 0.1)
    bars, strays = with_rows_set_aside(change(points), seed=3, **options)
    assert ductda.summary(bars)["loops"] == 1
    assert len(strays) > 25
    assert max(strays) < 50


def test_barcode_denoise_gives_the_bars_of_the_report(rng):
    points = shapes.in_noisy_columns(rng, shapes.ring(rng, 450))
    bars = ductda.barcode(points, denoise=True)
    assert "kept the 2 axes of 50" in ductda.summary(bars)["prepared"][0]
    assert bars.to_pydict() == ductda.report(points).select(bars.column_names).to_pydict()
    with pytest.raises(ductda.InputError, match="leave out sparse"):
        ductda.barcode(points, denoise=True, sparse=0.5)


def test_voids_leave_the_loops_as_they_were(rng):
    points = np.vstack(
        [shapes.sphere(rng, 350), np.pad(shapes.ring(rng, 150), [(0, 0), (0, 1)]) + 4]
    )
    both, loops = ductda.report(points, homology=2), ductda.report(points)
    assert [ductda.summary(both)[key] for key in ("loops", "voids")] == [1, 1]
    assert [row for row in both.to_pylist() if row["dim"] < 2] == loops.to_pylist()
    counts = ductda.summary(ductda.barcode(points, homology=2, denoise=True))["bars"]
    assert counts == np.bincount(both["dim"]).tolist()


def test_the_groups_are_those_of_clusters(rng, monkeypatch):
    sizes = {0: 600, 12: 100, 24: 20}
    points = np.vstack([rng.normal(centre, 1, (size, 2)) for centre, size in sizes.items()])
    summary, labels = found(points), ductda.clusters(points)["cluster"].drop_null().to_numpy()
    assert summary["clusters"] == 3
    assert summary["cluster_sizes"] == np.bincount(labels).tolist()
    monkeypatch.setattr(cloud, "_MOST_ROWS", 500)
    assert sum((sampled := found(points))["cluster_sizes"]) <= sampled["clustered_rows"] == 500


@pytest.mark.parametrize("options", [{}, {"metric": "euclidean"}, {"eps": 50}])
def test_groups_and_strays_are_those_of_clusters_in_mixed_units(rng, options):
    points = rng.normal(size=(300, 2)) + np.repeat([[0, 0], [0, 8]], 150, axis=0)
    points = np.vstack([points, [[40, 40]]]) * [500, 1]
    ours = found(points, **options)
    theirs = ductda.summary(ductda.clusters(points, metric=options.get("metric")))
    assert (ours["cluster_sizes"], ours["strays"]) == (theirs["sizes"], theirs["strays"])
    assert sum(ours["cluster_sizes"]) + ours["strays"] == 301


@pytest.mark.parametrize(
    ("make", "options", "advice"),
    [
        (lambda rng: shapes.ring(rng, 8), {}, "more rows"),
        (lambda rng: shapes.ring(rng, 300), {"eps": 0.2}, "--eps"),
        (lambda rng: shapes.ring(rng, 300), {"landmarks": 5}, "--landmarks"),
        (lambda rng: rng.normal(size=(200, 30)), {}, "--columns"),
    ],
)
def test_it_cannot_tell_where_no_loop_could_show(rng, make, options, advice):
    summary = found(make(rng), **options)
    assert (summary["loops"], summary["conclusive"]) == (0, False)
    assert advice in summary["advice"]


def test_it_cannot_tell_if_a_second_sample_disagrees(rng, monkeypatch):
    """The first sample holds only the ring, and the second only the disc."""
    ring, disc = shapes.with_strays(rng, shapes.ring(rng, 400), 0.1), shapes.disc(rng, 400)
    monkeypatch.setattr(
        "ductda.topology.bulk.random_vertices", lambda *_, draw=0: 400 * draw + np.arange(400)
    )
    summary = found(np.vstack([ring, disc]))
    assert not summary["conclusive"]
    assert "second sample" in summary["advice"]


@pytest.mark.parametrize("seed", [1, 2])
def test_four_loops_that_move_with_the_seed_are_not_conclusive(reference, seed):
    options = {"id": 1, "columns": [7, 8], "metric": "haversine", "seed": seed}
    assert "place" in found(reference / "points/airports.dat", **options)["advice"]


@pytest.mark.parametrize(
    ("name", "holes"),
    [
        ("points/tore3D_1307.off", [2, 1]),
        ("points/pointsCycloOctane.csv", [1, 2]),
        ("points/Kl.off", [2, 1]),
        ("cells/pallium.npy", [1]),
    ],
)
def test_published_holes(reference, name, holes):
    summary = found(reference / name, homology=len(holes))
    assert [summary[key] for key in ("loops", "voids")[: len(holes)]] == holes
    assert summary["conclusive"]


def test_spark_prepares_the_rows_alike(parity, rng):
    points = shapes.with_strays(rng, shapes.ring(rng, 300), 0.1) * [500, 1]
    parity(ductda.barcode, points, denoise=True)


def test_two_crescents_that_nearly_touch_are_no_loop(rng):
    points = shapes.half_ring(rng, 1800) / 1.5
    points[::2] = [1, 0.5] - points[::2]
    assert found(shapes.with_wild_values(rng, points))["loops"] == 0


def test_the_cosine_distance_is_judged_as_the_square_that_it_is(rng):
    points = np.pad(shapes.ring(rng, 600, 0.1), [(0, 0), (0, 1)], constant_values=1)
    ours = found(points, metric="cosine")
    chords = found(points / np.linalg.norm(points, axis=1, keepdims=True), metric="euclidean")
    assert (ours["loops"], ours["conclusive"]) == (1, True)
    assert ours["noise_ratio"][0] == pytest.approx(chords["noise_ratio"][0] ** 2, abs=0.01)
