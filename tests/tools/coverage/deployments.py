"""Seeded sensor fields, and slow, plain answers about them. Sensors hear each other up to 1."""

import itertools
import math

import numpy as np
from matplotlib.path import Path
from scipy.spatial import Delaunay, cKDTree

COVER = 1 / math.sqrt(3)


def posts(corners, spacing=0.9):
    """Points along a polygon, at most `spacing` apart."""
    corners = np.array(corners, float)
    return np.concatenate(
        [
            np.linspace(a, b, math.ceil(math.dist(a, b) / spacing), endpoint=False)
            for a, b in zip(corners, np.roll(corners, -1, axis=0), strict=True)
        ]
    )


def square(side):
    return posts([(0, 0), (side, 0), (side, side), (0, side)])


def scattered(seed, density, radius=2.0):
    """A ragged fence, then sensors on both sides of it. Returns the points and the fence's size."""
    rng = np.random.default_rng(seed)
    count = rng.integers(4, 10)
    angles = 2 * np.pi * (np.arange(count) + rng.uniform(-0.3, 0.3, count)) / count
    corners = np.column_stack([np.cos(angles), np.sin(angles)])
    fence = posts(corners * radius * rng.uniform(0.45, 1, (count, 1)), rng.uniform(0.5, 0.99))
    inner = rng.uniform(-1.1 * radius, 1.1 * radius, (int(density * (2.2 * radius) ** 2), 2))
    return np.concatenate([fence[:: rng.choice([1, -1])], inner]), len(fence)


def pairs(points):
    return cKDTree(points).query_pairs(1, output_type="ndarray").astype(np.int32)


def farthest_sample(sensors, fence, step=0.04):
    """How far a point of a fine grid inside the fence can be from the sensors."""
    axes = map(np.arange, fence.min(axis=0), fence.max(axis=0), (step, step))
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    return cKDTree(sensors).query(grid[Path(fence).contains_points(grid)])[0].max()


def gaps_by_delaunay(points, fence, cover):
    """Triangles with a wide empty circle, merged across sides whose Voronoi edge is uncovered."""
    mesh = Delaunay(points)
    a, b, c = points[mesh.simplices].transpose(1, 0, 2)
    sides = np.stack([b - a, c - a], axis=1)
    flat = abs(np.linalg.det(sides)) < 1e-12
    sides[flat] = np.eye(2)
    centres = a + np.linalg.solve(sides, (sides**2).sum(axis=2, keepdims=True) / 2)[..., 0]
    radii = np.linalg.norm(centres - a, axis=1)
    left = set(np.flatnonzero((radii > cover) & Path(fence).contains_points(centres) & ~flat))
    gaps = []
    while left:
        members = [max(left, key=radii.__getitem__)]
        left.remove(members[0])
        for one in members:
            for other in left.intersection(mesh.neighbors[one]):
                sensor = points[np.intersect1d(*mesh.simplices[[one, other]])[0]]
                along = centres[other] - centres[one]
                share = np.clip((sensor - centres[one]) @ along / (along @ along), 0, 1)
                if math.dist(centres[one] + share * along, sensor) > cover:
                    left.remove(other)
                    members.append(other)
        gaps.append([*centres[members[0]], radii[members[0]]])
    return np.reshape(gaps, (-1, 3))


def ranks(edges, *walk_sets):
    """The rank of each set of closed walks in the rational H1 of the flag complex."""
    row = {tuple(sorted(edge)): i for i, edge in enumerate(np.asarray(edges).tolist())}

    def vector(walk):
        result = np.zeros(len(row))
        for a, b in zip(walk, np.roll(walk, -1), strict=True):
            result[row[min(a, b), max(a, b)]] += 1 if a < b else -1
        return result

    triples = itertools.combinations(np.unique(edges).tolist(), 3)
    filled = [vector(t) for t in triples if all(e in row for e in itertools.combinations(t, 2))]
    base, *others = (
        np.linalg.matrix_rank([np.zeros(len(row)), *filled, *map(vector, walks)])
        for walks in ([], *walk_sets)
    )
    return [rank - base for rank in others]
