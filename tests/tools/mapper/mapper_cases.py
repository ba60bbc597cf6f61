"""Shapes whose graphs are known, and Mapper by its definition."""

from itertools import combinations, product

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import ductda


def ring(rng, count):
    turn = rng.uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(turn), np.sin(turn)])


def eight(rng, count):
    turn = rng.uniform(0, 2 * np.pi, count)
    return 2 * np.column_stack([np.sin(turn), np.sin(turn) * np.cos(turn)])


def touching_rings(rng, count):
    return ring(rng, count) + np.outer(rng.choice([-1, 1], count), [1, 0])


def star(rng, count, arms=3):
    turn = rng.integers(arms, size=count) * 2 * np.pi / arms
    return rng.uniform(0, 1, (count, 1)) * np.column_stack([np.cos(turn), np.sin(turn)])


def noisy(shape, seed, count, noise=0.05, strays=0.0):
    """Turned at random. The strays come last, and fill a box somewhat larger than the shape's."""
    rng = np.random.default_rng(seed)
    points = shape(rng, count) @ np.linalg.qr(rng.normal(size=(2, 2)))[0]
    points += rng.normal(0, noise, points.shape)
    box = 1.3 * abs(points).max()
    return np.vstack([points, rng.uniform(-box, box, (round(strays * count), 2))])


def outline(result):
    """The pieces, the loops and the loose ends, counted by networkx from the rows alone."""
    import networkx

    graph = ductda.to_networkx(result)
    pieces = networkx.number_connected_components(graph)
    ends = sum(degree == 1 for _, degree in graph.degree)
    return pieces, len(graph.edges) - len(graph) + pieces, ends


def brute_force(points, lenses, counts, overlap, eps, metric="euclidean"):
    """The rows of each node. The cover is KeplerMapper's."""
    covers = []
    for values, count in zip(lenses, counts, strict=True):
        step = np.ptp(values) / count
        centres = values.min() + step * (np.arange(count) + 0.5)
        covers.append(
            [abs(values - centre) <= step / 2 / (1 - overlap) + 1e-12 for centre in centres]
        )
    nodes = []
    for masks in product(*covers):
        if len(rows := np.flatnonzero(np.all(masks, axis=0))):
            found, labels = connected_components(cdist(points[rows], points[rows], metric) <= eps)
            nodes += sorted(rows[labels == label].tolist() for label in range(found))
    return nodes


def links_of(nodes):
    pairs = combinations(enumerate(map(set, nodes)), 2)
    return [(src, dst, len(one & other)) for (src, one), (dst, other) in pairs if one & other]


def nodes_of(result):
    graph = ductda.to_networkx(result)
    return [graph.nodes[node]["ids"] for node in range(len(graph))]
