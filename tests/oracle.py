"""Brute force that shares no code with the product, and seeded clouds to try it on."""

import math
from itertools import combinations

import numpy as np


def distance(p, q):
    total = 0.0
    for a, b in zip(p, q, strict=True):
        total += (a - b) * (a - b)
    return math.sqrt(total)


def brute_edges(points, eps, ids=None, metric=distance):
    """{(id, larger id): distance}"""
    rows = np.asarray(points, dtype=float).tolist()
    named = sorted(zip(range(len(rows)) if ids is None else ids, rows, strict=True))
    lengths = {(i, j): metric(p, q) for (i, p), (j, q) in combinations(named, 2)}
    return {pair: length for pair, length in lengths.items() if length <= eps}


def flag_complex(ids, edges, max_dim):
    """{ascending ids: filtration} of every clique."""
    level = {(i,): 0.0 for i in ids}
    simplices = dict(level)
    while level and (max_dim is None or len(next(iter(level))) <= max_dim):
        level = {
            (*simplex, added): max(value, *(edges[v, added] for v in simplex))
            for simplex, value in level.items()
            for added in ids
            if all((v, added) in edges for v in simplex)
        }
        simplices |= level
    return simplices


def brute_rips(points, eps, max_dim, ids=None):
    ids = list(range(len(points))) if ids is None else ids
    return flag_complex(ids, brute_edges(points, eps, ids), max_dim)


def edges_of(table):
    rows = {(r["src"], r["dst"]): r["distance"] for r in table.to_pylist()}
    assert len(rows) == table.num_rows, "an edge is listed twice"
    return rows


def simplices_of(table):
    rows = table.to_pylist()
    assert all(row["dim"] == len(row["vertices"]) - 1 for row in rows)
    simplices = {tuple(row["vertices"]): row["filtration"] for row in rows}
    assert len(simplices) == len(rows), "a simplex is listed twice"
    return simplices


def awkward_cloud(seed, dimensions):
    """Points and an eps that some pair has exactly; by turns tied, doubled, negative and huge."""
    rng = np.random.default_rng(seed)
    count = int(rng.integers(20, 45))
    if seed % 2:
        points = rng.integers(-3, 4, (count, dimensions)) * 0.1
    else:
        points = rng.normal(size=(count, dimensions)) * rng.choice([1, 10, 0.01], dimensions)
    points[rng.integers(count, size=3)] = points[rng.integers(count, size=3)]
    points = points * [1, 1e-9, 1e12][seed % 3] + [0, -1e6, 0, 1e9, -7][seed % 5] * (seed % 3 != 1)
    lengths = sorted(brute_edges(points, math.inf).values())
    return points, lengths[int(len(lengths) * rng.uniform(0.05, 0.2))]


def uniform_cube(count, neighbours=16, seed=0):
    """Uniform 3-D points, and the eps that gives each about so many neighbours."""
    points = np.random.default_rng(seed).random((count, 3))
    return points, (neighbours / count / (4 / 3 * math.pi)) ** (1 / 3)
