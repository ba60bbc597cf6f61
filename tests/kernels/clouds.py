"""Small clouds of points, most of them degenerate, and exact geometry to judge them by."""

from fractions import Fraction
from itertools import product

import numpy as np

from ductda.kernels.job import Job

KINDS = [
    "plain",
    "lattice",
    "tenths",
    "turned lattice",
    "whole sphere",
    "rounded sphere",
    "circle",
    "repeats",
    "line",
    "rounded line",
    "plane",
    "rounded plane",
    "map",
    "cluster",
    "tiny",
    "huge",
    "all magnitudes",
    "sparse magnitudes",
]


def new_job(threads=2, memory=None):
    return Job(threads=threads, memory=memory, advice="fewer points", quiet=True)


def cloud(kind, axes, count, seed=0):
    rng = np.random.default_rng([seed, axes, count])
    plain = rng.normal(size=(count, axes))
    whole = rng.integers(0, 3 + count // 30, plain.shape).astype(float)
    turn = np.linalg.qr(rng.normal(size=(axes, axes)))[0]
    angles = np.arange(count) * 2 * np.pi / count
    sphere = [p for p in product(range(-9, 10), repeat=axes) if np.dot(p, p) == 65]
    steps = np.array([[1, 2, -3], [2, -1, 5]])[:, :axes]
    clouds = {
        "plain": plain,
        "lattice": whole,
        "tenths": whole * 0.1,
        "turned lattice": whole @ turn,
        "whole sphere": rng.permutation(sphere)[np.arange(count) % len(sphere)] * 1.0,
        "rounded sphere": plain / np.linalg.norm(plain, axis=1, keepdims=True),
        "circle": np.column_stack([np.cos(angles), np.sin(angles)]) @ turn[:2],
        "repeats": plain[rng.integers(0, count // 2 + 1, count)],
        "line": rng.integers(-99, 99, (count, 1)) * steps[0] + 7.0,
        "rounded line": plain[:, :1] * turn[0],
        "plane": whole[:, :2] @ steps,
        "rounded plane": plain[:, :2] @ turn[:2],
        "map": np.round(plain, 2) + [5400000.456, 512345.5, 300][:axes],
        "cluster": np.where(np.arange(count)[:, None] % 2, plain, plain[0] + plain * 1e-7),
        "tiny": plain * 1e-200,
        "huge": plain * 1e200,
        "all magnitudes": plain * 10.0 ** rng.integers(-320, 300, plain.shape),
        "sparse magnitudes": rng.choice([0, 5e-324, -1e-160, 1, 3, 1e300], plain.shape),
    }
    return clouds[kind]


def as_integers(points):
    """The same points, exactly, in a unit that makes them whole."""
    exact = [[Fraction(x) for x in row] for row in points.tolist()]
    scale = max(x.denominator for row in exact for x in row)
    return np.array([[int(x * scale) for x in row] for row in exact], object)


def determinant(rows):
    if len(rows) == 1:
        return rows[0][0]
    return sum(
        (-1) ** i * rows[i][0] * determinant([r[1:] for j, r in enumerate(rows) if j != i])
        for i in range(len(rows))
    )
