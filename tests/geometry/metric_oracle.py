"""Each metric by its textbook formula, and seeded clouds that suit it."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import pyarrow as pa
import pytest
from oracle import brute_edges, distance, edges_of

import ductda


def manhattan(p, q):
    total = 0.0
    for a, b in zip(p, q, strict=True):
        total += abs(a - b)
    return total


def chebyshev(p, q):
    return max(abs(a - b) for a, b in zip(p, q, strict=True))


def haversine(p, q):
    (lat, lon), (other_lat, other_lon) = map(math.radians, p), map(math.radians, q)
    across = math.cos(lat) * math.cos(other_lat) * math.sin((lon - other_lon) / 2) ** 2
    half_chord = math.sqrt(math.sin((lat - other_lat) / 2) ** 2 + across)
    return 2 * 6371.0088 * math.asin(min(1, half_chord))


def cosine(p, q):
    return 1 - np.dot(p, q) / math.hypot(*p) / math.hypot(*q)


def angular(p, q):
    one, other = np.divide(p, math.hypot(*p)), np.divide(q, math.hypot(*q))
    return math.atan2(math.hypot(*(other - one * (one @ other))), one @ other)


NORMS = {"euclidean": distance, "manhattan": manhattan, "chebyshev": chebyshev}
METRICS = NORMS | {"haversine": haversine, "cosine": cosine, "angular": angular}


def periodic(norm, periods, p, q):
    gaps = []
    for a, b, period in zip(p, q, periods, strict=True):
        gap = abs(Fraction(a) - Fraction(b))
        if period < math.inf:
            gap = min(gap % Fraction(period), -gap % Fraction(period))
        gaps.append(float(gap))
    return NORMS[norm](gaps, [0] * len(gaps))


def formula(metric, periods=None):
    return METRICS[metric] if periods is None else partial(periodic, metric, periods)


def cloud(seed, metric, dimensions, count=50):
    """Clusters and repeats; on the globe, around both poles and the date line."""
    rng = np.random.default_rng(seed)
    if metric == "haversine":
        centres = np.array([[90, 0], [-90, 0], [0, 180], [60, -180], [-20, 0], [10, 540]])
        points = centres[rng.integers(6, size=count)] + rng.normal(size=(count, 2)) * [3, 20]
        points[:, 0] = points[:, 0].clip(-90, 90)
    else:
        centres = rng.normal(size=(4, dimensions))
        points = centres[rng.integers(4, size=count)] + rng.normal(size=(count, dimensions)) * 0.4
    points[:3] = points[-3:]
    return points


def eps_between(points, metric, share=0.15):
    """An eps with about this share of the pairs, and clear of any distance's rounding."""
    lengths = np.unique(np.round(list(brute_edges(points, math.inf, metric=metric).values()), 6))
    place = int(len(lengths) * share)
    return float(lengths[place : place + 2].mean())


def assert_edges(result, points, eps, metric):
    expected = brute_edges(points, eps, metric=metric)
    assert expected
    assert edges_of(result) == pytest.approx(expected, rel=1e-9, abs=1e-10)


def grouped(clouds):
    """One table of these clouds, with the group `g` and ids from 0 in each."""
    points = np.vstack(clouds)
    return pa.table(
        {
            "g": np.repeat(np.arange(len(clouds)), [len(cloud) for cloud in clouds]),
            "id": np.concatenate([np.arange(len(cloud)) for cloud in clouds]),
            **{f"c{i}": column for i, column in enumerate(points.T)},
        }
    )


def of_group(result, number):
    return result.filter(pa.compute.field("g") == number)


def edges(points, eps, **options):
    return edges_of(ductda.edges(np.asarray(points, dtype=float), eps, **options))
