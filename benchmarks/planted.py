"""The test data of Ceccarello, Pietracaprina, Pucci and Upfal: a few far points among many."""

import functools

import numpy as np

PLANTED = 128


@functools.cache
def planted_points() -> tuple[np.ndarray, float]:
    """Points on the unit sphere, pushed apart; and the least distance among them."""
    points = _directions(np.random.default_rng(0), PLANTED)
    for step in range(5000):
        differences = points[:, None] - points
        distances = np.sqrt(np.einsum("ijk,ijk->ij", differences, differences)) + 9 * np.eye(
            PLANTED
        )
        if distances.min() >= 0.31:
            return points, float(distances.min())
        overlaps = np.maximum(0.32 + 0.03 * 0.99**step - distances, 0) / distances
        points = points + 0.5 * np.einsum("ij,ijk->ik", overlaps, differences)
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    raise AssertionError("the planted points did not spread")


def planted_rows(start: int, stop: int, total: int, where: str) -> np.ndarray:
    """Some rows of a set whose planted points come `first`, `last` or are `spread` out."""
    random = np.random.default_rng([1, start])
    rows = _directions(random, stop - start) * random.uniform(0, 0.8, (stop - start, 1))
    steps = np.arange(PLANTED)
    places = {"first": steps, "last": total - 1 - steps, "spread": steps * total // PLANTED}[where]
    here = (start <= places) & (places < stop)
    rows[places[here] - start] = planted_points()[0][here]
    return rows


def _directions(random: np.random.Generator, count: int) -> np.ndarray:
    vectors = random.standard_normal((count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
