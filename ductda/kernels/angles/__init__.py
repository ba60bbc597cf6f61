"""Circular coordinates for the vertices of a flag complex (de Silva, Morozov, Vejdemo-Johansson).

Importing this package imports numba.
"""

import math
from typing import NamedTuple

import numpy as np

from ductda.kernels.angles.classes import Classes
from ductda.kernels.angles.graph import graph_of
from ductda.kernels.angles.separating import separate
from ductda.kernels.angles.smoothing import turns_of
from ductda.kernels.job import Flags, Floats, Ints, Job


class Circle(NamedTuple):
    angles: Floats
    """For each vertex; 0 for those that are not joined to the loop."""
    is_joined: Flags


def circles(
    job: Job, count: int, ends: Ints, lengths: Floats, scale: float, births: Floats
) -> list[Circle | None]:
    """One for each of these bars, which are alive at `scale` and come the longest first.

    The edges are those shorter than `scale`, the shortest first. A bar gets None if it exists only
    modulo 2, as one loop of a Klein bottle does.
    """
    graph = graph_of(job, count, ends, lengths)
    classes = Classes(job, graph)
    born, cocycles = separate(job, graph, classes)
    unused, found = lengths[born], list[Circle | None]()
    for birth in births:
        matches = np.flatnonzero(np.isclose(unused, birth, rtol=1e-9, atol=0))
        if not len(matches):
            found.append(None)
            continue
        unused[matches[0]], cocycle = math.nan, classes.cochain(cocycles[matches[0]])
        is_joined = classes.components == classes.components[ends[born[matches[0]], 0]]
        angles = np.zeros(count)
        angles[is_joined] = _oriented(math.tau * turns_of(job, graph, cocycle, scale)[is_joined])
        found.append(Circle(angles, is_joined))
    return found


def _oriented(angles: Floats) -> Floats:
    """The first vertex gets 0, and the angles tend to rise from each vertex to the next."""
    direction = 1 if np.sin(np.diff(angles)).sum() >= 0 else -1
    return direction * (angles - angles[0]) % math.tau
