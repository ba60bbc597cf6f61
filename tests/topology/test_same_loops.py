"""Whether two samples have their loops in the same places."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from benchmarks import shapes
from ductda.geometry.across import Submatrix
from ductda.kernels.diversity.cloud import flat, matrix
from ductda.kernels.job import Job
from ductda.topology.survey import Survey

JOB = Job(threads=1, memory=None, advice="", quiet=True)


def doubt(first, second, as_matrix=False):
    """A far row makes the survey prepare the first sample, and so look at the second."""
    first = np.vstack([first, np.full(first.shape[1], 99)])
    clouds = flat(first), flat(second)
    if as_matrix:
        both = np.vstack([first, second])
        places = np.split(np.arange(len(both)), [len(first)])
        clouds = [Submatrix.of(matrix(cdist(both, both)), own) for own in places]
    survey = Survey(JOB, 1, math.inf, None, 0, may_even=False)
    choice = survey.weigh(clouds[0], {})
    assert choice.trial and choice.loops.count
    return survey.doubt(choice, clouds[1])


@pytest.mark.parametrize("as_matrix", [False, True])
def test_as_many_loops_elsewhere_do_not_agree(as_matrix):
    rng = np.random.default_rng(0)

    def rings(*centres):
        return np.vstack([np.add(shapes.ring(rng, 200, 0.03), [x, 0]) for x in centres])

    assert doubt(rings(0, 3), rings(0, 3), as_matrix) is None
    assert "other places" in doubt(rings(0, 3), rings(0, 6), as_matrix)
    assert "other places" in doubt(rings(0), rings(3), as_matrix)
    assert "another count" in doubt(rings(0), rings(0, 3), as_matrix)


def test_cycles_at_the_two_ends_of_a_cylinder_agree():
    rng = np.random.default_rng(1)
    rim = np.column_stack([shapes.ring(rng, 200, 0.02), np.full(200, 1.5)])
    tube = shapes.cylinder(rng, 600)
    assert doubt(rim, np.vstack([tube, rim * [1, 1, -1]])) is None
