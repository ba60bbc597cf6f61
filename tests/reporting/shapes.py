"""Seeded clouds whose holes are known."""

import numpy as np


def circle(count, noise, seed=0):
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, noise, (count, 2))


def sphere(count):
    points = np.random.default_rng(0).normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def in_many_dimensions(points, dimensions, noise):
    rng = np.random.default_rng(0)
    plane = np.linalg.qr(rng.normal(size=(dimensions, points.shape[1])))[0].T
    return points @ plane + rng.normal(0, noise, (len(points), dimensions))
