"""Adjacency lists against a plain sort of the arcs."""

import numpy as np
import pytest

from ductda.kernels.graph.adjacency import group_by_head, sorted_lists
from ductda.kernels.job import Job


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("vertices", "edges"), [(1, 0), (3, 400), (60, 90)])
def test_lists_are_sorted_by_neighbour_and_value(directed, vertices, edges):
    random, job = np.random.default_rng(edges), Job(threads=1, memory=None, advice="", quiet=True)
    src, dst = random.integers(vertices, size=(2, edges), dtype=np.int32)
    values = random.random(edges)
    arcs = sorted_lists(job, group_by_head(job, vertices, src, dst, values, directed), directed)
    expected = [*zip(src, dst, values, strict=True)]
    expected += [] if directed else zip(dst, src, values, strict=True)
    tails = np.repeat(range(vertices), np.diff(arcs.starts))
    assert [*zip(tails, arcs.neighbours, arcs.values, strict=True)] == sorted(expected)
