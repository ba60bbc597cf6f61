"""Distances between diagrams, and features of many clouds, beside GUDHI and its copy of Hera.

The diagrams are uniform in the triangle above the diagonal.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from benchmarks.harness import Side, compare, gudhi_python, measure, needs, target

Work = Callable[[], object]
_ONCE = {"rounds": 1, "repeats": 1}
RATES = (2.5, 3.5, 4.0, 4.1, 4.3)


def orbits(clouds: int, points: int = 1000) -> tuple[np.ndarray, np.ndarray]:
    """Orbits of the linked twist map, and the number of the rate that made each."""
    labels = np.arange(clouds) % len(RATES)
    rate, (x, y) = np.take(RATES, labels), np.random.default_rng(0).random((2, clouds))
    found = np.empty((clouds, points, 2))
    for step in range(points):
        x = (x + rate * y * (1 - y)) % 1
        y = (y + rate * x * (1 - x)) % 1
        found[:, step] = np.column_stack([x, y])
    return found, labels


def _diagrams(count: int, bars: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).random((count, bars, 2)))


def ductda_distances(count: int, bars: int, options: dict) -> Work:
    import ductda

    diagrams = [[diagram] for diagram in _diagrams(count, bars)]
    ductda.compare([[[0, 1]]], [[[0, 2]]])  # Loads the kernels.
    return lambda: round(ductda.compare(diagrams, **options)["distance"].to_numpy().sum(), 8)


def gudhi_bottleneck(count: int, bars: int) -> Work:
    import gudhi

    pairs = list(combinations(_diagrams(count, bars), 2))
    return lambda: round(sum(gudhi.bottleneck_distance(*pair) for pair in pairs), 8)


def hera_wasserstein(bars: int) -> Work:
    import gudhi.hera

    diagrams = _diagrams(2, bars)
    return lambda: gudhi.hera.wasserstein_distance(*diagrams, delta=0.01)


def ductda_features(clouds: int) -> Work:
    from ductda.sklearn import ShapeFeatures

    points, shapes = orbits(clouds)[0], ShapeFeatures(complex="alpha")
    total = list(shapes.fit(points[:2]).get_feature_names_out()).index("h1_length_sum")
    return lambda: f"{shapes.fit_transform(points)[:, total].sum():.5g}"


def gudhi_features(clouds: int) -> Work:
    import gudhi

    points = orbits(clouds)[0]

    def statistics(cloud: np.ndarray) -> list[float]:
        tree, row = gudhi.AlphaComplex(points=cloud).create_simplex_tree(), []
        tree.compute_persistence(homology_coeff_field=2)
        for dim in (1, 0):
            bars = 2 * np.sqrt(tree.persistence_intervals_in_dimension(dim)).reshape(-1, 2)
            birth, death = bars[np.isfinite(bars[:, 1])].T
            length = death - birth
            shares = length[length > 0] / length.sum()
            row += [length.sum(), len(bars), len(bars) - len(birth), -shares @ np.log(shares)]
            for values in (length, birth, death):
                row += [values.mean(), values.std(), values.min(), values.max()]
            row += [*np.sort(np.append(length, np.zeros(5)))[-5:-1]]
        return row

    return lambda: f"{np.array(list(map(statistics, points)))[:, 0].sum():.5g}"


def case_bottleneck() -> None:
    """the bottleneck distance of two diagrams of 5,000 bars"""
    peer = Side(gudhi_bottleneck, 2, 5000, python=gudhi_python())
    compare(Side(ductda_distances, 2, 5000, {}), peer, at_most=1.0, rounds=1, repeats=2)


def case_wasserstein() -> None:
    """the Wasserstein distance of two diagrams of 5,000 bars, to 1%"""
    ours = Side(ductda_distances, 2, 5000, {"distance": "wasserstein", "error": 0.01})
    mine, theirs = measure(ours, Side(hera_wasserstein, 5000, python=gudhi_python()), **_ONCE)
    target("relative difference", abs(mine.answer / theirs.answer - 1), at_most=0.01)
    target("time ratio", mine.seconds / theirs.seconds, at_most=1.0)


def case_pairs() -> None:
    """the bottleneck distances of all pairs of 200 diagrams of 200 bars"""
    peer = Side(gudhi_bottleneck, 200, 200, python=gudhi_python())
    compare(Side(ductda_distances, 200, 200, {}), peer, at_most=0.33, **_ONCE)


def case_features() -> None:
    """statistics of the alpha barcodes of 1,000 orbits of 1,000 points"""
    needs("sklearn")
    peer = Side(gudhi_features, 1000, python=gudhi_python())
    compare(Side(ductda_features, 1000), peer, at_most=0.33, **_ONCE)
