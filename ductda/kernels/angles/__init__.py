"""Circular coordinates for the vertices of a flag complex (de Silva, Morozov, Vejdemo-Johansson).

Importing this package imports numba.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ductda.kernels.angles.classes import Classes
from ductda.kernels.angles.graph import arcs_of, graph_of
from ductda.kernels.angles.separating import separate
from ductda.kernels.angles.smoothing import turns_of
from ductda.kernels.job import Flags, Floats, Ints, Job


class Edges(NamedTuple):
    """All that are shorter than the scale, the shortest first."""

    vertex_count: int
    ends: Ints
    lengths: Floats


class Circle(NamedTuple):
    angles: Floats
    """For each vertex; 0 for those that are not joined to the loop."""
    is_joined: Flags


def circles(
    job: Job, edges: Edges, scale: float, cycles: Mapping[int, Ints], wanted: Collection[int]
) -> dict[int, Circle]:
    """For the `wanted` ones among some numbered bars that are alive at `scale`.

    The bars come in the order of their deaths, each as the rows (from, to) of its cycle. One that
    exists only modulo 2, as a loop of a Klein bottle does, gets no circle.
    """
    graph = graph_of(job, *edges)
    classes = Classes(job, graph)
    cocycles, found = separate(job, graph, classes), {}
    walks = (classes.in_generators(arcs_of(graph, steps)) for steps in cycles.values())
    for bar, own in zip(cycles, _own_cocycles(cocycles @ walk for walk in walks), strict=True):
        if bar in wanted and own is not None:
            cocycle, angles = classes.cochain(cocycles[own]), np.zeros(edges.vertex_count)
            is_joined = classes.components == classes.components[graph.tails[cocycle.argmax()]]
            angles[is_joined] = _oriented(turns_of(job, graph, cocycle, scale)[is_joined])
            found[bar] = Circle(angles, is_joined)
    return found


def _own_cocycles(windings: Iterable[Ints]) -> list[int | None]:
    """A bar's cycle goes round its own hole, and perhaps round smaller ones that fill sooner."""
    parities = [counts % 2 for counts in windings]
    taken: dict[int, Ints] = {}
    bars = []
    for bar, odd in enumerate(parities):
        for cocycle, earlier in taken.items():
            odd = odd ^ earlier if odd[cocycle] else odd
        if odd.any():
            taken[int(np.flatnonzero(odd)[-1])] = odd
            bars.append(bar)
    # Among bars that end together, one may have taken the only hole of another. They then trade.
    pairs = zip(taken, bars, strict=True)
    owners = {cocycle: bar for cocycle, bar in pairs if parities[bar][cocycle]}

    def claim(bar: int, untried: set[int]) -> bool:
        for cocycle in np.flatnonzero(parities[bar])[::-1].tolist():
            if cocycle in untried:
                untried.remove(cocycle)
                if cocycle not in owners or claim(owners[cocycle], untried):
                    owners[cocycle] = bar
                    return True
        return False

    for bar in sorted(set(bars) - set(owners.values())):
        claim(bar, set(taken))
    own = {bar: cocycle for cocycle, bar in owners.items()}
    return [own.get(bar) for bar in range(len(parities))]


def _oriented(turns: Floats) -> Floats:
    """The first vertex gets 0, and the angles tend to rise from each vertex to the next."""
    angles = math.tau * turns
    direction = 1 if np.sin(np.diff(angles)).sum() >= 0 else -1
    return np.asarray(direction * (angles - angles[0]) % math.tau)
