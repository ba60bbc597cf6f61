"""Nearest neighbours, pairs between two tables and clusters, against SciPy and fast_hdbscan."""

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks import labelled
from benchmarks.harness import Side, compare, measure, needs, target

_MILLION = 1_000_000


def _points(kind: str) -> Any:
    rng = np.random.default_rng(0)
    if kind == "wide":
        return rng.normal(size=(20_000, 128))
    points = rng.random((_MILLION, 3))
    if kind == "uneven":  # Half of the points in 100 clusters 1e-7 wide, and ten far outliers.
        points[::2] = points[1:200:2][rng.integers(100, size=_MILLION // 2)] + points[::2] * 1e-7
        points[:10] *= 1e9
    return points


def _checksum(neighbours: Any) -> int:
    return int(np.sum(neighbours, dtype=np.int64))


def our_neighbours(kind: str) -> Callable[[], int]:
    import ductda

    points = _points(kind)
    return lambda: _checksum(ductda.neighbours(points, 15, quiet=True)["neighbour"].to_numpy())


def scipy_neighbours(kind: str) -> Callable[[], int]:
    from scipy.spatial import cKDTree

    points = _points(kind)
    return lambda: _checksum(cKDTree(points).query(points, 16, workers=-1)[1][:, 1:])


def sklearn_neighbours(kind: str) -> Callable[[], int]:
    from sklearn.neighbors import NearestNeighbors

    points, search = _points(kind), NearestNeighbors(n_neighbors=15, n_jobs=-1)
    return lambda: _checksum(search.fit(points).kneighbors()[1])


def case_uniform() -> None:
    """15 neighbours of 1M uniform 3-D points, against cKDTree on all cores."""
    needs("scipy")
    ours, peer = Side(our_neighbours, "uniform"), Side(scipy_neighbours, "uniform")
    compare(ours, peer, at_most=1.0, rounds=1, repeats=2)


def case_uneven() -> None:
    """The same with half of the points in clusters 1e-7 wide, and far outliers."""
    needs("scipy")
    ours, peer = Side(our_neighbours, "uneven"), Side(scipy_neighbours, "uneven")
    compare(ours, peer, at_most=1.0, rounds=1, repeats=2)


def case_wide() -> None:
    """15 neighbours of 20,000 normal points in 128 columns, against scikit-learn."""
    needs("sklearn")
    ours, peer = Side(our_neighbours, "wide"), Side(sklearn_neighbours, "wide")
    compare(ours, peer, at_most=1.0, rounds=1, repeats=2)


def _two_tables() -> list[Any]:
    return np.split(np.random.default_rng(0).random((_MILLION + 100_000, 3)), [_MILLION])


def our_pairs(eps: float) -> Callable[[], int]:
    import ductda

    ours, theirs = _two_tables()
    return lambda: int(ductda.edges(ours, eps, against=theirs, quiet=True).num_rows)


def scipy_pairs(eps: float) -> Callable[[], int]:
    from scipy.spatial import cKDTree

    ours, theirs = _two_tables()
    return lambda: len(
        cKDTree(ours).sparse_distance_matrix(cKDTree(theirs), eps, output_type="ndarray")
    )


def case_against() -> None:
    """The pairs between 1M and 100,000 3-D points at eps 0.01 and 0.02, against two cKDTrees."""
    needs("scipy")
    for eps in (0.01, 0.02):
        compare(Side(our_pairs, eps), Side(scipy_pairs, eps), at_most=0.7, rounds=1)


def _our_labels(points: Any) -> Any:
    import ductda

    return ductda.clusters(points, quiet=True).sort_by("id")["cluster"].fill_null(-1).to_numpy()


def _peer_labels(points: Any, min_size: int) -> Any:
    from fast_hdbscan import HDBSCAN

    return HDBSCAN(min_cluster_size=min_size, min_samples=min(min_size, 15)).fit_predict(points)


def _scored(label: Callable[[Any], Any]) -> Callable[[], float]:
    from sklearn.metrics import adjusted_rand_score

    rng = np.random.default_rng(100)
    points, truth = labelled.with_background(rng, labelled.three_blobs(rng, 909_093), 0.1)
    label(points[::200].copy())  # Both sides compile before they are timed.
    return lambda: round(adjusted_rand_score(truth, label(points)), 3)


def our_clusters() -> Callable[[], float]:
    return _scored(_our_labels)


def hdbscan_clusters() -> Callable[[], float]:
    return _scored(lambda points: _peer_labels(points, 1000))


def case_clusters() -> None:
    """Three blobs and 10% background, 1M points, against fast_hdbscan. Answers are Rand indices."""
    needs("fast_hdbscan")
    ours, peer = measure(Side(our_clusters), Side(hdbscan_clusters), rounds=1, repeats=1)
    target("time ratio", ours.seconds / peer.seconds, at_most=0.7)
    target("adjusted Rand index, behind by", peer.answer - ours.answer, at_most=0.01)


def case_labels() -> None:
    """Mean adjusted Rand index on sets with strays, against fast_hdbscan's best minimum size."""
    needs("fast_hdbscan")
    from sklearn.metrics import adjusted_rand_score

    sizes, scores = (5, 15, 50), []
    # HDBSCAN does not give one cluster by default, so only shapes with several are scored.
    for shape in labelled.SHAPES[3:]:
        own = []
        for seed, count in enumerate((500, 2000, 20_000), start=100):
            for share in (0.02, 0.1):
                rng = np.random.default_rng(seed)
                cloud = shape(rng, min(count, 2000) if shape is labelled.SHAPES[-1] else count)
                points, truth = labelled.with_background(rng, cloud, share)
                found = [_our_labels(points), *(_peer_labels(points, size) for size in sizes)]
                own.append([adjusted_rand_score(truth, labels) for labels in found])
        scores.append(np.mean(own, axis=0))
        print(f"  {shape.__name__:<24}ours, and minimum sizes {sizes}: {scores[-1].round(3)}")
    ours, *peers = np.mean(scores, axis=0)
    print(f"  mean: ours {ours:.3f}, fast_hdbscan {max(peers):.3f}")
    target("adjusted Rand index, behind by", max(peers) - ours, at_most=0)
