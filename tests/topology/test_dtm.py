import json
import math
import subprocess

import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial.distance import cdist

import ductda
from benchmarks.harness import Skipped, gudhi_python

GUDHI = """
import json, sys
from gudhi.dtm_rips_complex import DTMRipsComplex
points, k, eps = json.load(sys.stdin)
tree = DTMRipsComplex(points=points, k=k, max_filtration=eps).create_simplex_tree(3)
print(json.dumps([[d, *bar] for d, bar in tree.persistence(2, 0, True) if d < 3]))
"""


def bars_of(result):
    rows = zip(*(result[name].to_pylist() for name in ("dim", "birth", "death")), strict=True)
    return lasting(rows)


def lasting(bars):
    """In an order that rounding does not change, and without the bars that only rounding makes."""
    kept = [tuple(bar) for bar in bars if bar[2] - bar[1] > 1e-12]
    return np.array(sorted(kept, key=lambda bar: np.round(bar, 9).tolist()))


def ring_with_strays(count=40):
    rng = np.random.default_rng(0)
    angle = np.linspace(0, 2 * np.pi, count, endpoint=False)
    ring = np.c_[np.cos(angle), np.sin(angle)] + rng.normal(0, 0.04, (count, 2))
    return np.vstack([ring, ring[:2], rng.uniform(-1, 1, (count // 8, 2))])


@pytest.mark.parametrize(("k", "eps"), [(2, math.inf), (6, math.inf), (4, 0.7)])
def test_equal_to_gudhi(k, eps):
    try:
        python = gudhi_python()
    except Skipped as reason:
        pytest.skip(str(reason))
    points = ring_with_strays()
    given = json.dumps([points.tolist(), k, eps])
    done = subprocess.run([python, "-c", GUDHI], input=given, capture_output=True, text=True)
    expected = lasting(json.loads(done.stdout))
    for data, kind in ((points, None), (cdist(points, points), "matrix")):
        found = bars_of(ductda.barcode(data, eps, 2, dtm=k, kind=kind))
        np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_the_younger_component_ends():
    # Each point's distance to the measure is that to its partner, over the root of 2.
    found = bars_of(ductda.barcode(np.array([[0.0], [2], [10], [11]]), dtm=2))
    root = math.sqrt(2)
    expected = [(root, math.inf), (root, 1 + root), (2 * root, 2 + 2 * root)]
    expected.append((2 * root, 8 + 1.5 * root))
    np.testing.assert_allclose(found, lasting((0, *bar) for bar in expected))


def test_one_point_for_the_measure_gives_rips():
    points = ring_with_strays()
    assert np.array_equal(bars_of(ductda.barcode(points, dtm=1)), bars_of(ductda.barcode(points)))


def test_groups_and_cycles():
    points = ring_with_strays()
    x, y = np.vstack([points, 3 * points[:30]]).T
    table = pa.table({"g": [0] * len(points) + [1] * 30, "x": x, "y": y})
    found = ductda.barcode(table, dtm=4, by="g", cycles=True)
    for group, alone in enumerate([points, 3 * points[:30]]):
        own = found.filter(pa.compute.field("g") == group)
        np.testing.assert_allclose(bars_of(own), bars_of(ductda.barcode(alone, dtm=4)))
    assert all((bar["cycle"] is None) == (bar["dim"] == 0) for bar in found.to_pylist())


def test_nothing_has_entered_below_the_least_value():
    assert ductda.barcode(ring_with_strays(), 0.01, dtm=5).num_rows == 0


@pytest.mark.parametrize(
    "options", [{"dtm": 99}, {"sparse": 0.5}, {"landmarks": 9}, {"complex": "cech"}]
)
def test_refusals(options):
    with pytest.raises(ductda.InputError, match="dtm"):
        ductda.barcode(ring_with_strays(), 1, **{"dtm": 3} | options)
