"""Seeded clouds with a known number of loops, and the ways in which real tables spoil them."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

Maker = Callable[[Generator, int], np.ndarray]


def _on_circle(angles: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _blurred(rng: Generator, points: np.ndarray, noise: float = 0.05) -> np.ndarray:
    return points + rng.normal(0, noise, points.shape)


def ring(rng: Generator, count: int, noise: float = 0.07) -> np.ndarray:
    return _blurred(rng, _on_circle(rng.uniform(0, 2 * np.pi, count)), noise)


def uneven_ring(rng: Generator, count: int) -> np.ndarray:
    """One side is 11 times as dense as the other."""
    return _blurred(rng, _on_circle(rng.vonmises(0, 1.2, count)))


def eight(rng: Generator, count: int) -> np.ndarray:
    return ring(rng, count, 0.05) + np.outer(rng.choice([-1, 1], count), [1, 0])


def torus(rng: Generator, count: int) -> np.ndarray:
    around, through = rng.uniform(0, 2 * np.pi, (2, count))
    radius = 2 + 0.8 * np.cos(through)
    points = np.column_stack([_on_circle(around) * radius[:, None], 0.8 * np.sin(through)])
    return _blurred(rng, points)


def flat_torus(rng: Generator, count: int) -> np.ndarray:
    return np.hstack([ring(rng, count, 0.05), ring(rng, count, 0.05)])


def sphere(rng: Generator, count: int) -> np.ndarray:
    points = rng.normal(size=(count, 3))
    return _blurred(rng, points / np.linalg.norm(points, axis=1, keepdims=True), 0.03)


def disc(rng: Generator, count: int) -> np.ndarray:
    return ring(rng, count, 0) * np.sqrt(rng.random((count, 1)))


def blob(rng: Generator, count: int) -> np.ndarray:
    return rng.normal(size=(count, 2))


def clusters(rng: Generator, count: int) -> np.ndarray:
    centres = np.array([[0.0, 0], [3, 0], [0, 3], [3.5, 3]])
    return _blurred(rng, rng.choice(centres, count, p=[0.5, 0.25, 0.15, 0.1]), 0.3)


def cube(rng: Generator, count: int) -> np.ndarray:
    return rng.uniform(-1, 1, (count, 3))


def annulus(rng: Generator, count: int) -> np.ndarray:
    return ring(rng, count, 0) * np.sqrt(rng.uniform(0.25, 1, (count, 1))) * 1.5


def three_rings(rng: Generator, count: int) -> np.ndarray:
    which = rng.choice(3, count)
    sizes, centres = np.array([[1], [0.8], [1.4]]), np.array([[0, 0], [3, 0], [1, 3.5]])
    return _blurred(rng, ring(rng, count, 0) * sizes[which] + centres[which])


def cylinder(rng: Generator, count: int) -> np.ndarray:
    return np.column_stack([ring(rng, count), rng.uniform(-1.5, 1.5, count)])


def theta(rng: Generator, count: int) -> np.ndarray:
    """A ring with a bar across it."""
    points, bar = 1.5 * ring(rng, count, 0), count // 4
    points[:bar] = np.outer(rng.uniform(-1.5, 1.5, bar), [1, 0])
    return _blurred(rng, rng.permutation(points))


def wavy_ring(rng: Generator, count: int) -> np.ndarray:
    angles = rng.uniform(0, 2 * np.pi, count)
    radius = 2 + 0.3 * np.cos(3 * angles)
    return _blurred(
        rng, np.column_stack([_on_circle(angles) * radius[:, None], np.sin(3 * angles)])
    )


def half_ring(rng: Generator, count: int) -> np.ndarray:
    return _blurred(rng, 1.5 * _on_circle(rng.uniform(0, np.pi, count)), 0.08)


def star(rng: Generator, count: int) -> np.ndarray:
    arms = _on_circle(2 * np.pi * rng.choice(5, count) / 5)
    return _blurred(rng, arms * rng.uniform(0, 2, (count, 1)), 0.08)


def saddle(rng: Generator, count: int) -> np.ndarray:
    across, along = rng.uniform(-1.5, 1.5, (2, count))
    return _blurred(rng, np.column_stack([across, along, across * along / 2]))


def skewed_blob(rng: Generator, count: int) -> np.ndarray:
    return rng.lognormal(0, 0.6, (count, 3))


def square(rng: Generator, count: int) -> np.ndarray:
    return rng.uniform(-1, 1, (count, 2))


TUNED: dict[Maker, int] = {ring: 1, uneven_ring: 1, eight: 2, torus: 2, flat_torus: 2}
TUNED |= dict.fromkeys([sphere, disc, blob, clusters, cube], 0)
"""The shapes, with their loops, on which the report's constants were chosen."""
UNSEEN: dict[Maker, int] = {annulus: 1, three_rings: 3, cylinder: 1, theta: 2, wavy_ring: 1}
UNSEEN |= dict.fromkeys([half_ring, star, saddle, skewed_blob, square], 0)
"""Those that had no say in the constants."""


def with_strays(rng: Generator, points: np.ndarray, share: float) -> np.ndarray:
    """The first rows become background, uniform in a box a little wider than the cloud."""
    low, high, count = points.min(axis=0), points.max(axis=0), round(share * len(points))
    margin = (high - low) / 10
    return np.vstack([rng.uniform(low - margin, high + margin, (count, len(low))), points[count:]])


def with_wild_values(rng: Generator, points: np.ndarray) -> np.ndarray:
    spoiled = points.copy()
    spoiled[np.arange(5), rng.choice(points.shape[1], 5)] = [999, -999, 9999, 1e6, -250]
    return spoiled


def in_noisy_columns(rng: Generator, points: np.ndarray) -> np.ndarray:
    axes = np.linalg.qr(rng.normal(size=(50, points.shape[1])))[0]
    return _blurred(rng, points @ axes.T, 0.2)


def in_mixed_units(rng: Generator, points: np.ndarray) -> np.ndarray:
    return points * rng.permutation([500] + [1] * (points.shape[1] - 1))


SPOILERS: dict[str, Callable[[Generator, np.ndarray], np.ndarray]] = {
    "clean": lambda _, points: points,
    "2% strays": lambda rng, points: with_strays(rng, points, 0.02),
    "10% strays": lambda rng, points: with_strays(rng, points, 0.1),
    "wild values": with_wild_values,
    "50 noisy columns": in_noisy_columns,
    "mixed units": in_mixed_units,
}
