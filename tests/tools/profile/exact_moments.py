"""The statistics of a profile in exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

_RANDOM = np.random.default_rng(0)
_SKEWED = _RANDOM.exponential(size=300)
HARD_COLUMNS = {
    "ordinary": _SKEWED,
    "offset": 1e15 + np.round(40 * _SKEWED),
    "large": _SKEWED * 1e150,
    "largest": np.where(_SKEWED > 2, -1.7e308, 1.7e308),
    "small": _SKEWED * -1e-150,
    "subnormal": _SKEWED * 1e-310,
    "constant": np.full(300, 0.1),
    "zero": np.where(_SKEWED > 1, 0.0, -0.0),
    "one_ulp": np.r_[np.full(299, 0.1), np.nextafter(0.1, 1)],
    "outlier": np.r_[_SKEWED[1:], 1e100],
}


def assert_exact(found, values):
    exact = [Fraction(value) for value in np.asarray(values).tolist()]
    n, mean = len(exact), sum(exact) / len(exact)
    m2, m3, m4 = (sum((x - mean) ** k for x in exact) for k in (2, 3, 4))
    assert (found["count"], found["min"], found["max"]) == (n, min(values), max(values))
    assert found["mean"] == pytest.approx(float(mean), rel=1e-14, abs=1e-323)
    variance = math.inf if m2 / (n - 1) > Fraction(1.79e308) else float(m2 / (n - 1))
    assert found["variance"] == pytest.approx(variance, rel=1e-13, abs=0)
    if not m2:
        assert found["skewness"] is found["kurtosis"] is None
        return
    skewness = math.sqrt(n * m3**2 / m2**3) * (1 if m3 > 0 else -1)
    assert found["skewness"] == pytest.approx(skewness, rel=1e-12, abs=1e-13)
    assert found["kurtosis"] == pytest.approx(float(n * m4 / m2**2 - 3), rel=1e-12, abs=1e-13)


def assert_rows_close(found, expected):
    for name, value in expected.items():
        close = pytest.approx(value, rel=1e-11, abs=1e-12) if isinstance(value, float) else value
        assert found[name] == close, name


def as_row(moments):
    names = ("count", "mean", "variance", "skewness", "kurtosis", "min", "max")
    return {name: getattr(moments, name) for name in names}


def random_split(values, seed, parts):
    random = np.random.default_rng(seed)
    cuts = random.choice(np.arange(1, len(values)), min(parts, len(values)) - 1, replace=False)
    return np.split(random.permutation(values), np.sort(cuts))
