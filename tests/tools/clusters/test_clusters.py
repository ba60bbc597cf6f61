import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial.distance import cdist

import ductda
from benchmarks import labelled


def labels_of(data, **options):
    return ductda.clusters(data, **options).sort_by("id")["cluster"].fill_null(-1).to_numpy()


def agreement(found, truth):
    """The share of the rows of true clusters that have their cluster's commonest label."""
    kept = [found[(truth == true) & (found >= 0)] for true in range(truth.max() + 1)]
    assert len({np.bincount(own).argmax() for own in kept}) == len(kept) == found.max() + 1
    return sum(np.bincount(own).max() for own in kept) / np.sum(truth >= 0)


@pytest.mark.parametrize("shape", labelled.SHAPES)
@pytest.mark.parametrize("background", [0, 0.02, 0.1])
def test_known_clusters_are_found_and_the_background_is_set_aside(shape, background):
    rng = np.random.default_rng(41)
    points, truth = labelled.with_background(rng, shape(rng, 3000), background)
    found = labels_of(points)
    assert agreement(found, truth) > (0.96 if background else 0.99)
    # Some of the background lies inside the clusters, where nothing tells it apart.
    assert np.sum(found[truth < 0] < 0) >= 0.3 * np.sum(truth < 0)


@pytest.mark.parametrize(("count", "columns", "noise"), [(300, 50, 0.01), (3000, 10, 0.005)])
def test_a_ring_in_many_noisy_columns_is_one_cluster(count, columns, noise):
    for seed in range(50, 54):
        rng = np.random.default_rng(seed)
        points, angle = rng.normal(0, noise, (count, columns)), rng.uniform(0, 2 * np.pi, count)
        points[:, :2] += np.c_[np.cos(angle), np.sin(angle)]
        assert labels_of(points).max() == 0


def test_clusters_are_numbered_from_the_largest():
    points, truth = labelled.uneven_sizes(np.random.default_rng(42), 720)
    result = ductda.clusters(points)
    found, summary = labels_of(points), ductda.summary(result)
    assert np.mean(found == truth) > 0.98
    assert summary["clusters"] == 3
    assert [summary["strays"], *summary["sizes"]] == np.bincount(found + 1).tolist()


def test_min_size_makes_strays_of_a_smaller_cluster():
    points, truth = labelled.uneven_sizes(np.random.default_rng(42), 720)
    found = labels_of(points, min_size=50)
    assert found.max() == 1
    assert np.all(found[truth == 2] == -1)
    small = np.vstack([points, 60 + np.random.default_rng(0).normal(size=(6, 2))])
    assert set(labels_of(small)[-6:]) == {-1}
    assert len(set(labels_of(small, min_size=5)[-6:]) - {-1}) == 1


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_unit_does_not_matter(scale):
    points, _ = labelled.three_blobs(np.random.default_rng(43), 600)
    assert np.mean(labels_of(points * scale) == labels_of(points)) > 0.995


def test_repeated_and_rounded_rows():
    points, truth = labelled.three_blobs(np.random.default_rng(44), 6000)
    assert np.array_equal(labels_of(np.tile(points, (3, 1))), np.tile(labels_of(points), 3))
    assert agreement(labels_of(points.round()), truth) > 0.97
    piled_up = np.vstack([points, np.tile(points[0], (3000, 1)), np.full((500, 2), 99)])
    assert agreement(labels_of(piled_up), np.r_[truth, [truth[0]] * 3000, [3] * 500]) > 0.99


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([5], [0]),
        ([5, 6], [0, 0]),
        ([5] * 40, [0] * 40),
        ([1, 2, 3, 4, 5], [0] * 5),
        ([1, 2, 3, 101, 102, 103, 104], [1] * 3 + [0] * 4),
        ([1, 2, 3, 4, 5, 6, 1000], [0] * 6 + [-1]),
        ([0] * 50 + [1] * 70 + [2] * 30, [1] * 50 + [0] * 70 + [2] * 30),
    ],
)
def test_tiny_inputs(values, expected):
    assert labels_of(np.array(values, float)[:, None]).tolist() == expected


def test_each_group_is_clustered_as_if_alone():
    rng = np.random.default_rng(45)
    clouds = [labelled.three_blobs(rng, 600)[0], np.zeros((1, 2)), labelled.ring(rng, 90)[0]]
    x, y = np.vstack(clouds).T
    site = np.repeat(["a", "b", "c"], [len(cloud) for cloud in clouds])
    found = labels_of(pa.table({"site": site, "x": x, "y": y}), by="site")
    assert np.array_equal(found, np.concatenate([labels_of(cloud) for cloud in clouds]))


def blobs_at(seed, centres, size=150):
    truth = np.repeat(np.arange(len(centres)), size)
    return np.random.default_rng(seed).normal(np.array(centres)[truth]), truth


@pytest.mark.parametrize("seed", range(4))
def test_a_column_in_another_unit_is_evened_out(seed):
    points, truth = blobs_at(seed, [(0, 0), (0, 8)])
    assert agreement(labels_of(points * [500, 1]), truth) > 0.97
    assert "evened out" in ductda.summary(ductda.clusters(points * [500, 1]))["prepared"][0]
    as_given = labels_of(points * [500, 1], metric="euclidean")
    assert np.array_equal(as_given, labels_of(cdist(*[points * [500, 1]] * 2), kind="matrix"))
    ring = labelled.ring(np.random.default_rng(seed), 1000)[0]
    assert labels_of(ring * [500, 1]).max() == 0


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("along", [[0, 100], range(0, 140, 7)])
def test_round_clusters_along_one_column_keep_their_units(seed, along):
    points, truth = blobs_at(seed, [(x, 0) for x in along], 100)
    assert "prepared" not in ductda.summary(ductda.clusters(points))
    assert agreement(labels_of(points), truth) > 0.95


def test_each_group_has_its_own_units():
    points, truth = blobs_at(0, [(0, 0), (0, 8)])
    clouds = [points * [500, 1], points, points[:5], points * [1, 1e-3]]
    found = ductda.clusters(clouds)
    assert ductda.summary(found)["prepared"] == ["evened out the columns in 2 of 4 groups"]
    labels = found.sort_by([("cloud", "ascending"), ("id", "ascending")])["cluster"].fill_null(-1)
    assert np.array_equal(labels, np.concatenate([labels_of(cloud) for cloud in clouds]))
    assert agreement(labels.to_numpy()[:300], truth) > 0.97


def test_a_matrix_gives_the_clusters_of_its_points():
    points, _ = labelled.three_blobs(np.random.default_rng(46), 300)
    assert np.array_equal(labels_of(cdist(points, points), kind="matrix"), labels_of(points))


def test_the_command_line_names_the_counts(cli, tmp_path):
    np.save(tmp_path / "blobs.npy", labelled.three_blobs(np.random.default_rng(47), 600)[0])
    assert cli("clusters", "blobs.npy").out.split()[:2] == ["clusters", "3"]


def test_spark_evens_out_alike(parity):
    points = blobs_at(0, [(0, 0), (0, 8)], 60)[0]
    parity(ductda.clusters, [points * [500, 1], points])
