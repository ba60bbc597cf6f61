"""The kernels, on hundreds of deployments and on graphs that no plane holds."""

import itertools
from collections import Counter

import numpy as np
import pytest
from deployments import (
    COVER,
    farthest_sample,
    gaps_by_delaunay,
    pairs,
    ranks,
    scattered,
    square,
)
from matplotlib.path import Path

from ductda.kernels.coverage.certificate import certify
from ductda.kernels.coverage.chains import PRIME, fill
from ductda.kernels.coverage.gaps import find_gaps
from ductda.kernels.coverage.network import swept
from ductda.kernels.job import Job

JOB = Job(threads=1, memory=None, advice="")


def solve(edges, fence):
    src, dst = np.array(edges, np.int32).T.copy()
    return certify(JOB, int(np.max(edges)) + 1, src, dst, np.array(fence, np.int32))


def assert_bounds(chain, edges, fence):
    total = Counter()
    walks = [(fence, -1), *zip(chain.triangles.tolist(), chain.coefficients.tolist(), strict=True)]
    for walk, times in walks:
        for a, b in itertools.pairwise([*walk, walk[0]]):
            total[min(a, b), max(a, b)] += times if a < b else -times
    assert total.keys() <= {tuple(sorted(edge)) for edge in np.asarray(edges).tolist()}
    assert not any(times % PRIME for times in total.values())


def test_the_needed_sensors_cover_every_certified_region():
    verdicts = Counter()
    for seed in range(400):
        points, size = scattered(seed, density=2 + seed % 11)
        chain, loops = solve(edges := pairs(points), range(size))
        verdicts[not loops] += 1
        if not loops:
            assert_bounds(chain, edges, range(size))
            assert farthest_sample(points[np.unique(chain.triangles)], points[:size]) <= COVER
    assert min(verdicts[True], verdicts[False]) > 100


@pytest.mark.parametrize("density", [25, 120])
def test_dense_deployments_are_certified_with_few_sensors(density):
    for seed in range(1000 // density):
        points, size = scattered(seed, density)
        chain, loops = solve(pairs(points), range(size))
        x, y = points[:size].T
        area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
        assert not loops
        # The best lattice has 1.15 sensors for each unit of area.
        assert len(np.unique(chain.triangles)) <= size + 2.5 * area


def test_verdicts_and_loops_are_those_of_linear_algebra_on_any_graph():
    verdicts = Counter()
    for seed in range(250):
        rng = np.random.default_rng(seed)
        count, size = rng.integers(8, 20), rng.integers(3, 9)
        fence = rng.permutation(count)[:size].tolist()
        edges = {tuple(sorted(side)) for side in itertools.pairwise([*fence, fence[0]])}
        share = rng.uniform(0.2, 0.55)
        edges |= {e for e in itertools.combinations(range(count), 2) if rng.random() < share}
        edges = sorted(edges)
        chain, loops = solve(edges, fence)
        of_fence, of_loops, of_both = ranks(edges, [fence], loops, [fence, *loops])
        assert bool(loops) == bool(of_fence)
        assert of_loops == of_both == len(loops)
        verdicts[not loops] += 1
        if not loops:
            assert_bounds(chain, edges, fence)
            # Without thinning, far more of the chain comes from reduced columns.
            whole = swept(JOB, count, *np.array(edges, np.int32).T.copy(), fence[0])
            number = {name: vertex for vertex, name in enumerate(whole.name)}
            assert_bounds(fill(JOB, whole, np.int32([number[v] for v in fence])), edges, fence)
    assert min(verdicts[True], verdicts[False]) > 50


def test_a_fence_that_goes_twice_around_a_hole_is_not_certified():
    """The edge of a Moebius band, which modulo 2 is a boundary."""
    angles = 2 * np.pi * np.arange(9) / 9
    ring = 0.75 * np.column_stack([np.cos(angles), np.sin(angles)])
    _, loops = solve(pairs(ring), 2 * np.arange(9) % 9)
    assert len(loops) == 1


def test_gaps_are_those_of_a_delaunay_triangulation():
    counts = Counter()
    for seed in range(200):
        points, size = scattered(seed, density=seed % 7, radius=3.5)
        cover = COVER * (1 + seed % 3 / 5)
        gaps = find_gaps(JOB, points, points[:size], cover)
        np.testing.assert_allclose(gaps, gaps_by_delaunay(points, points[:size], cover), atol=1e-8)
        counts[min(len(gaps), 2)] += 1
        loops = [Path(points[loop]) for loop in solve(pairs(points), range(size))[1]]
        assert all(any(loop.contains_point(gap[:2]) for loop in loops) for gap in gaps)
    assert min(counts[0], counts[1], counts[2]) > 10


def test_a_planted_gap_is_located_and_a_loop_goes_around_it():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        fence, centre = square(5), rng.uniform(1.5, 3.5, 2)
        inner = rng.uniform(-2, 7, (2400, 2))
        # The second hole is outside the fence, and so in nobody's way.
        for hole in centre, (6, 2.5):
            inner = inner[np.linalg.norm(inner - hole, axis=1) > 0.8]
        points = np.concatenate([fence, inner])
        _, (loop,) = solve(pairs(points), range(len(fence)))
        (gap,) = find_gaps(JOB, points, fence, COVER)
        assert np.linalg.norm(gap[:2] - centre) < 0.3 and gap[2] > 0.8
        assert Path(points[loop]).contains_point(centre) and len(loop) <= 8


def test_gaps_among_cocircular_and_repeated_sensors():
    lattice = np.array(list(itertools.product(range(5), repeat=2))) * 0.1 + [500000, 5400000]
    points, fence = np.concatenate([lattice, lattice]), lattice[[0, 4, 24, 20]]
    gaps = find_gaps(JOB, points, fence, 0.06)
    assert len(gaps) == 16
    np.testing.assert_allclose(gaps[:, 2], 0.1 / np.sqrt(2), rtol=1e-7)
    points -= points[0]
    points = points.round(1)
    assert len(find_gaps(JOB, points, points[[0, 4, 24, 20]], 0.1 / np.sqrt(2))) == 0
