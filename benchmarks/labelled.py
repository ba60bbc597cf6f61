"""Seeded clouds with known clusters. Each function gives points and labels; -1 is a stray."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Labelled = tuple[NDArray[np.float64], NDArray[Any]]


def _together(rng: np.random.Generator, pieces: list[NDArray[np.float64]]) -> Labelled:
    labels = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])
    order = rng.permutation(len(labels))
    return np.vstack(pieces)[order], labels[order]


def _circle(rng: np.random.Generator, count: int, noise: float, turn: float = 1) -> NDArray[Any]:
    angle = rng.uniform(0, 2 * np.pi * turn, count)
    return np.c_[np.cos(angle), np.sin(angle)] + rng.normal(0, noise, (count, 2))


def _blobs(
    rng: np.random.Generator, centres: Any, counts: list[int], widths: Any = 1.0
) -> Labelled:
    rows = zip(centres, counts, np.broadcast_to(widths, len(counts)), strict=True)
    return _together(rng, [rng.normal(at, width, (n, len(at))) for at, n, width in rows])


def blob(rng: np.random.Generator, count: int) -> Labelled:
    return _blobs(rng, [(0, 0)], [count])


def ring(rng: np.random.Generator, count: int) -> Labelled:
    return _together(rng, [_circle(rng, count, 0.05)])


def torus(rng: np.random.Generator, count: int) -> Labelled:
    around, tube = _circle(rng, count, 0), _circle(rng, count, 0.02)
    return _together(rng, [np.c_[(2.5 + tube[:, :1]) * around, tube[:, 1]]])


def three_blobs(rng: np.random.Generator, count: int) -> Labelled:
    return _blobs(rng, [(0, 0), (10, 0), (5, 9)], [count // 3] * 3)


def uneven_sizes(rng: np.random.Generator, count: int) -> Labelled:
    counts = [max(20, count * share // 720) for share in (600, 100, 20)]
    return _blobs(rng, [(0, 0), (15, 0), (5, 14)], counts)


def uneven_densities(rng: np.random.Generator, count: int) -> Labelled:
    return _blobs(rng, [(0, 0), (3, 0), (0, 16)], [count // 3] * 3, [0.05, 0.3, 2])


def nested_rings(rng: np.random.Generator, count: int) -> Labelled:
    return _together(rng, [_circle(rng, count // 3, 0.05), 2 * _circle(rng, count * 2 // 3, 0.025)])


def moons(rng: np.random.Generator, count: int) -> Labelled:
    upper, lower = (_circle(rng, count // 2, 0.05, 0.5) for _ in range(2))
    return _together(rng, [upper, np.array([1, 0.5]) - lower])


def blobs_in_20_columns(rng: np.random.Generator, count: int) -> Labelled:
    return _blobs(rng, rng.normal(0, 3, (5, 20)), [count // 5] * 5)


SHAPES = [
    blob,
    ring,
    torus,
    three_blobs,
    uneven_sizes,
    uneven_densities,
    nested_rings,
    moons,
    blobs_in_20_columns,
]


def with_background(rng: np.random.Generator, cloud: Labelled, share: float) -> Labelled:
    """Adds strays, spread evenly over a box half as wide again as the cloud."""
    points, labels = cloud
    low, high = points.min(axis=0), points.max(axis=0)
    count, margin = round(share * len(points)), (high - low) / 4
    strays = rng.uniform(low - margin, high + margin, (count, len(low)))
    return np.vstack([points, strays]), np.r_[labels, np.full(count, -1)]
