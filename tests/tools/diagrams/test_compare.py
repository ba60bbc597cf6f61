"""Distances between diagrams, against every matching, SciPy's assignment and GUDHI."""

import math
from itertools import combinations, permutations

import numpy as np
import pytest
from diagram_cases import from_gudhi, random_diagram
from scipy.optimize import linear_sum_assignment

import ductda

INF = math.inf
SHAPES = ["plane", "line", "ties"]


def distances(diagrams, order=INF, **options):
    named = {} if order == INF else {"distance": "wasserstein", "order": order}
    return ductda.compare([[d] for d in diagrams], **named, **options)["distance"].to_numpy()


def gaps(one, other):
    """The square matrix in which each diagram has a copy of the diagonal for the other's bars."""
    n, m = len(one), len(other)
    matrix = np.zeros((n + m, n + m))
    matrix[:n, :m] = abs(one[:, None] - other).max(axis=2)
    matrix[:n, m:], matrix[n:, :m] = abs(np.diff(one)) / 2, abs(np.diff(other)).T / 2
    return matrix


def by_every_matching(one, other, order):
    if not len(matrix := gaps(one, other)):
        return 0
    chosen = matrix[range(len(matrix)), list(permutations(range(len(matrix))))]
    return np.linalg.norm(chosen, order, axis=1).min()


@pytest.mark.parametrize("order", [1, 2, 3.5, 40, INF])
def test_equal_to_the_best_of_all_matchings(order):
    rng = np.random.default_rng(1)
    diagrams = [random_diagram(rng, 3, shape) for shape in SHAPES * 6]
    diagrams += [diagram + rng.normal(0, 1e-4, diagram.shape) for diagram in diagrams[:4]]
    expected = [by_every_matching(*pair, order) for pair in combinations(diagrams, 2)]
    np.testing.assert_allclose(distances(diagrams, order), expected, rtol=1e-10)


@pytest.mark.parametrize("order", [1, 2])
def test_equal_to_scipys_assignment_or_within_the_error(order):
    rng = np.random.default_rng(2)
    diagrams = [random_diagram(rng, 150, shape) for shape in SHAPES * 4]
    costs = [gaps(*pair) ** order for pair in combinations(diagrams, 2)]
    expected = np.array([cost[linear_sum_assignment(cost)].sum() for cost in costs]) ** (1 / order)
    np.testing.assert_allclose(distances(diagrams, order), expected, rtol=1e-10)
    for error in (0.01, 0.5):
        ratios = distances(diagrams, order, error=error) / expected
        assert ratios.min() > 1 - 1e-10 and ratios.max() <= 1 + error


def test_equal_to_gudhi():
    rng = np.random.default_rng(3)
    diagrams = [
        np.vstack([random_diagram(rng, 120, shape), [[rng.normal(0, 0.1), INF]]])
        for shape in SHAPES * 3
    ]
    script = """
import gudhi.hera, itertools
pairs = list(itertools.combinations(map(np.array, given), 2))
found = [[gudhi.bottleneck_distance(*pair, 0) for pair in pairs],
         [gudhi.hera.wasserstein_distance(*pair, delta=1e-3) for pair in pairs[:8]]]
"""
    bottleneck, wasserstein = from_gudhi(script, diagrams)
    np.testing.assert_allclose(distances(diagrams), bottleneck, rtol=1e-12)
    np.testing.assert_allclose(distances(diagrams, 1)[:8], wasserstein, rtol=1e-3)
    ratios = distances(diagrams, error=0.1) / bottleneck
    assert ratios.min() > 1 - 1e-12 and ratios.max() < 1.1 + 1e-12


@pytest.mark.parametrize("factor", [-1, 1e-200, 1e200])
def test_units_and_direction_do_not_matter(factor):
    rng = np.random.default_rng(4)
    diagrams = [random_diagram(rng, 30, shape) for shape in SHAPES * 2]
    scaled = distances([diagram * factor for diagram in diagrams], 2)
    np.testing.assert_allclose(scaled / abs(factor), distances(diagrams, 2), rtol=1e-10)


def test_bars_that_never_die_match_only_each_other():
    diagrams = [[[0, INF], [5, INF]], [[7, INF], [1, INF], [0, 1]], [[0, INF]]]
    assert distances(diagrams).tolist() == [2, INF, INF]
    assert distances(diagrams, 1).tolist() == pytest.approx([3.5, INF, INF])
    assert distances(diagrams, cap=9).tolist() == [2, 2, 1]


def test_the_columns_follow_the_groups():
    one, other = [[[0, 4]], [[1, 2]]], [[[0, 3]]]
    assert ductda.compare(one, other).to_pydict() == {"dim": [0, 1], "distance": [1, 0.5]}
    assert ductda.compare({"b": one, "a": other}, other, homology=0).to_pylist() == [
        {"first": "a", "second": None, "dim": 0, "distance": 0},
        {"first": "b", "second": None, "dim": 0, "distance": 1},
    ]
    assert ductda.compare({"a": one}).num_rows == 0


def test_refusals():
    with pytest.raises(ductda.InputError, match="give a second barcode"):
        ductda.compare([[[0, 1]]])
    with pytest.raises(ductda.InputError, match='add distance="wasserstein"'):
        ductda.compare([[[0, 1]]], [[[0, 1]]], order=2)
    many = {"g": np.arange(100_000), "birth": np.zeros(100_000), "death": np.ones(100_000)}
    with pytest.raises(ductda.LimitError, match="4,999,950,000 distances"):
        ductda.compare(many)


def test_on_spark(parity):
    rng = np.random.default_rng(5)
    parity(ductda.compare, {name: [random_diagram(rng, 9)] for name in "abc"}, [[[0, 1]]])


def test_gudhi_persistence_lists_and_empty_intervals_are_barcodes():
    found = ductda.compare([(1, (1.0, 4.0)), (0, (0.0, INF))], [(0, (0.25, INF))])
    assert found["distance"].to_pylist() == [0.25, 1.5]
    assert ductda.compare(np.array([[0, 1.0]]), np.empty((0, 2)))["distance"].to_pylist() == [0.5]


def test_a_superlevel_barcode_is_not_compared_with_a_sublevel_one():
    with pytest.raises(ductda.InputError, match="compute both with superlevel"):
        ductda.compare([[1, 5]], [[5, 1]])
    assert ductda.compare([[5, 1]], np.empty((0, 2)))["distance"].to_pylist() == [2]
