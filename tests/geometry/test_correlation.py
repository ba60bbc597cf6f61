"""The correlation distance against SciPy."""

import numpy as np
import pytest
from oracle import edges_of
from scipy.spatial.distance import cdist

import ductda
from ductda.errors import InputError

CORRELATION = {"metric": "correlation"}


def series(seed, length, count=60):
    """A few shapes with noise, each row with a level and a scale of its own."""
    rng = np.random.default_rng(seed)
    shapes = rng.normal(size=(4, length))[rng.integers(4, size=count)]
    noisy = shapes + 0.3 * rng.normal(size=(count, length))
    return noisy * rng.uniform(1, 9, (count, 1)) + rng.normal(size=(count, 1)) * 50


@pytest.mark.parametrize(("length", "plan"), [(3, "grid"), (12, "principal"), (80, "blocks")])
def test_edges_and_neighbours_agree_with_scipy(length, plan):
    rows, others = series(0, length), series(1, length)
    distances = cdist(rows, rows, "correlation")
    expected = {(a, b): distances[a, b] for a, b in np.argwhere(distances <= 0.4) if a < b}
    found = ductda.edges(rows, 0.4, plan=plan, **CORRELATION)
    assert edges_of(found) == pytest.approx(expected, abs=1e-13)
    assert ductda.summary(found)["metric"] == "correlation"
    found = ductda.neighbours(rows, 1, against=others, **CORRELATION).sort_by("id")
    assert found["neighbour"].to_pylist() == cdist(rows, others, "correlation").argmin(1).tolist()


def test_a_level_or_a_scale_of_any_size_changes_nothing():
    shape = np.array([1.0, 4, 2, -7, 3])
    rows = np.array([shape, shape + 1e15, shape * 2.0**1020, shape * 2.0**-1000, -shape])
    found = edges_of(ductda.edges(rows, 2, kind="points", **CORRELATION))
    assert found == {(a, b): pytest.approx(2) if b == 4 else 0 for b in range(5) for a in range(b)}


@pytest.mark.parametrize("length", [5, 80])
@pytest.mark.parametrize("stream", [False, True])
def test_diverse_states_no_bound_and_names_a_constant_row(length, stream):
    rows = series(2, length)
    distances, order = cdist(rows, rows, "correlation"), [0]
    while len(order) < 6:
        order.append(distances[order].min(axis=0).argmax())
    found = ductda.diverse(rows, 6, effort=0, stream=stream, **CORRELATION)
    assert found["id"].to_pylist() == order
    assert ductda.summary(found).get("upper_bound") is None
    rows[17] = 0.1
    with pytest.raises(InputError, match=r"row 1[78].*all equal"):
        ductda.diverse(rows, 6, stream=stream, **CORRELATION)


def test_nothing_relies_on_the_triangle_inequality():
    facts = ductda.summary(ductda.barcode(series(3, 6), landmarks=20, **CORRELATION))
    assert facts.get("error_bound") is None
    with pytest.raises(InputError, match="triangle inequality"):
        ductda.barcode(series(3, 6), sparse=0.5, **CORRELATION)
    with pytest.raises(InputError, match="two or more"):
        ductda.edges([1.0, 2.0], 1, **CORRELATION)
