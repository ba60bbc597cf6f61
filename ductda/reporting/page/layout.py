"""Places the nodes of a graph in the plane, so that distances there follow those along links."""

import math

import numpy as np

from ductda.kernels.blas import one_thread
from ductda.kernels.job import Floats, Ints

_ROUNDS, _MOST_PAIR_VISITS = 150, 6e7
_GAP, _ASPECT = 1.5, 1.4


def lay_out(count: int, src: Ints, dst: Ints) -> Floats:
    """One (x, y) for each node; a link is about 1 long. Pieces lie in rows, the largest first."""
    places = np.zeros((count, 2))
    if not count:
        return places
    hops = _hops(count, src, dst)
    first = np.isfinite(hops).argmax(axis=1)
    pieces = sorted(
        (np.flatnonzero(first == one) for one in np.unique(first)), key=len, reverse=True
    )
    with one_thread():
        shapes = [_spread(hops[np.ix_(piece, piece)]) for piece in pieces]
    sizes = np.array([np.ptp(shape, axis=0) + _GAP for shape in shapes])
    width = max(sizes[:, 0].max(), math.sqrt(_ASPECT * sizes.prod(axis=1).sum()))
    x = y = bottom = 0.0
    for piece, shape, (across, down) in zip(pieces, shapes, sizes, strict=True):
        if x + across > width:
            x, y = 0, bottom
        places[piece] = shape - shape.min(axis=0) + (x, y)
        x, bottom = x + across, max(bottom, y + down)
    return places


def _hops(count: int, src: Ints, dst: Ints) -> Floats:
    """The links on the shortest way between each two nodes, by a search from all at once."""
    hops = np.full((count, count), math.inf)
    # Row i of `reached` holds one bit for each node that has got to node i.
    reached = fresh = np.packbits(np.eye(count, dtype=bool), axis=1)
    starts, ends = np.r_[src, dst], np.r_[dst, src]
    for step in range(count):
        if not fresh.any():
            break
        hops[np.unpackbits(fresh, axis=1, count=count).view(bool)] = step
        arrived = np.zeros_like(fresh)
        np.bitwise_or.at(arrived, ends, fresh[starts])
        fresh, reached = arrived & ~reached, arrived | reached
    return hops


def _spread(hops: Floats) -> Floats:
    """Classical scaling, and then stress majorization."""
    count = len(hops)
    if count < 3:
        return np.column_stack([hops[0], np.zeros(count)])
    squares = hops**2
    squares = squares - squares.mean(axis=0)
    values, vectors = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
    places = vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0))
    # Nodes with the same links would otherwise start at one place, and never part.
    places = places + np.random.default_rng(0).normal(0, 0.05, places.shape)
    pulls = np.divide(1, hops, out=np.zeros_like(hops), where=hops > 0)
    weights = pulls**2
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count)
    for _ in range(min(_ROUNDS, int(_MOST_PAIR_VISITS / count**2))):
        x, y = places.T
        pushes = pulls / np.sqrt((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2 + 1e-12)
        places = inverse @ (pushes.sum(axis=1, keepdims=True) * places - pushes @ places)
    return np.asarray(places)
