"""Correlations are read as 1 - r when the user says so, and never as points."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import ductda

SERIES = np.random.default_rng(3).normal(size=(6, 9))
R = np.corrcoef(SERIES)
NAMES = ["oil", "gas", "gold", "tin", "new wheat", "007"]
FRAME = pd.DataFrame(SERIES.T, columns=NAMES).corr()
DISTANCES = squareform(pdist(SERIES, "correlation"))


def pairs(square, ids=range(6)):
    found = {(a, b): square[i, j] for i, a in enumerate(ids) for j, b in enumerate(ids) if a < b}
    return pytest.approx(found, abs=1e-6)


def edges(data, kind="correlation", **options):
    rows = ductda.edges(data, kind=kind, **options).to_pylist()
    return {(row["src"], row["dst"]): row["distance"] for row in rows}


def test_the_distance_is_scipys():
    assert (R != R.T).any() or (R.diagonal() != 1).any()
    for data in (R, R.astype(np.float32), 1 - squareform(DISTANCES)):
        assert edges(data) == pairs(DISTANCES)
    assert edges(R, absolute=True) == pairs(1 - np.abs(R))


@pytest.mark.parametrize("gap", [0, 1])
def test_a_triangle_has_its_diagonal_if_that_is_1(gap):
    assert edges([row[: i + 1 - gap].tolist() for i, row in enumerate(R)]) == pairs(DISTANCES)


def test_labels(file, tmp_path):
    FRAME.to_parquet(tmp_path / "r.parquet")
    masked = FRAME.where(np.tri(6, dtype=bool))
    numbered = FRAME.set_axis([9, 4, 7, 1, 2, 3])
    for data in (FRAME, tmp_path / "r.parquet", file(FRAME.to_csv()), file(masked.to_csv(), "b")):
        assert edges(data) == pairs(DISTANCES, NAMES)
    assert edges(file(numbered.to_csv(header=False))) == pairs(DISTANCES, numbered.index)


def test_rounding_gives_no_distance_outside_0_to_2():
    r = np.array([[1, 1, -1], [1, 1, -1], [-1, -1, 1]]) * (1 + 2e-16)
    assert edges(r) == {(0, 1): 0, (0, 2): 2, (1, 2): 2}


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (ductda.barcode, {}),
        (ductda.barcode, {"landmarks": 4}),
        (ductda.diverse, {"k": 3}),
        (ductda.graph.degrees, {"eps": 0.9}),
    ],
)
def test_commands_give_what_the_distances_give(command, options):
    r = np.round(R, 3)
    found = command(r, kind="correlation", absolute=True, **options)
    expected = command(1 - np.abs(r), kind="matrix", **options)
    assert sorted(map(repr, found.to_pylist())) == sorted(map(repr, expected.to_pylist()))


def test_a_report_takes_correlations():
    assert ductda.summary(ductda.report(FRAME, kind="correlation"))["kind"] == "correlation"


def test_correlations_are_not_taken_for_points(refusal, read, file):
    with_constant = pd.DataFrame(SERIES.T).assign(flat=1.0).corr()
    axes = pd.DataFrame(SERIES[:3].T, columns=["x", "y", "z"]).corr()
    large = np.corrcoef(np.random.default_rng(0).random((40, 9)))
    masked = FRAME.where(np.tri(6, dtype=bool))
    for data in (R, R[:3, :3], FRAME, file(FRAME.to_csv()), with_constant, axes, large, masked):
        assert "give --kind correlation" in refusal(data)
    assert "is symmetric" in refusal(np.cov(SERIES))
    assert len(read(R, kind="points").rows) == 6


@pytest.mark.parametrize(
    "points",
    [
        np.eye(3),
        np.eye(20),
        np.ones((4, 4)),
        [(1, 2, 3), (2, 3, 4), (3, 4, 5)],
        [(0, 0, 0), (1, 0, 0), (0, 1, 0)],
        [(0, 0, 0), (1, 1, 0), (1, 0, 1), (0, 1, 1)],
        {"x": [0, 1, 1], "y": [1, 0, 1], "z": [1, 1, 0]},
        SERIES[:, :6] + 1e9,
    ],
)
def test_points_that_happen_to_be_square_are_read(read, points):
    assert len(read(points).rows) == len(pd.DataFrame(points))


@pytest.mark.parametrize(
    ("row", "column", "value", "message"),
    [
        (3, 1, math.nan, r"\(3, 1\), from 0, is missing .* constant"),
        (1, 3, 1.5, "is 1.5, but a correlation is from -1 to 1"),
        (2, 2, 0, "the diagonal must be 1"),
        (2, 2, math.inf, "the diagonal must be 1"),
        (3, 1, -R[1, 3], "make them equal"),
    ],
)
def test_a_bad_entry_is_named(row, column, value, message):
    changed = R.copy()
    changed[row, column] = value
    with pytest.raises(ductda.InputError, match=message):
        edges(changed, absolute=True)


def test_the_other_kind_is_named():
    with pytest.raises(ductda.InputError, match='give kind="correlation"'):
        edges(R, kind="matrix")
    with pytest.raises(ductda.InputError, match='add kind="correlation"'):
        edges(DISTANCES, kind="matrix", absolute=True)


def test_inf_on_the_diagonal_of_distances(refusal):
    square = DISTANCES + np.diag([math.inf] * 6)
    assert edges(square, kind="matrix") == pairs(DISTANCES)
    assert ductda.barcode(square, kind="matrix") == ductda.barcode(DISTANCES, kind="matrix")
    assert "give --kind matrix" in refusal(square)
    with pytest.raises(ductda.InputError, match="the diagonal is not 0"):
        edges([row[: i + 1].tolist() for i, row in enumerate(square)], kind="matrix")
