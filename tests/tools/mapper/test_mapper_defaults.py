"""With no options, known shapes give their graphs: (pieces, loops, loose ends)."""

import numpy as np
import pyarrow as pa
import pytest
from mapper_cases import eight, nodes_of, noisy, outline, ring, star, touching_rings

import ductda

OUTLINES = {ring: (1, 1, 0), eight: (1, 2, 0), touching_rings: (1, 2, 0), star: (1, 0, 3)}


@pytest.mark.parametrize("shape", OUTLINES)
@pytest.mark.parametrize(("count", "strays"), [(300, 0), (400, 0.02), (800, 0), (1500, 0.02)])
def test_known_shapes(shape, count, strays):
    result = ductda.mapper(noisy(shape, count, count, strays=strays))
    found = ductda.summary(result)
    assert outline(result) == OUTLINES[shape]
    assert found["betti"] == [*OUTLINES[shape][:2]]
    assert found["chosen"] == ["lens", "intervals", "overlap", "eps"]
    assert len({*range(count)} - {*result["id"].to_pylist()}) <= 0.01 * count


def test_rows_beyond_the_sample_are_placed_alike_on_any_number_of_threads():
    points = noisy(star, 0, 15_000, strays=0.02)
    result = ductda.mapper(points)
    assert outline(result) == (1, 0, 3)
    strays = np.setdiff1d(np.arange(len(points)), result["id"])
    assert np.sum(strays >= 15_000) > 200 and np.sum(strays < 15_000) < 150
    assert nodes_of(ductda.mapper(points, threads=1, memory="600MB")) == nodes_of(result)


@pytest.mark.parametrize("shape", [ring, star])
def test_a_dirty_table(shape):
    """Mixed units, a key, repeated rows and a sentinel value."""
    x, y = np.tile(noisy(shape, 3, 600, strays=0.02), (2, 1)).T
    x[:2] = -9999
    table = pa.table({"customer_id": 7 * np.arange(len(x)), "x": x, "y": 1000 * y + 5e4})
    result = ductda.mapper(table)
    assert outline(result) == OUTLINES[shape]
    assert {0, 7}.isdisjoint(result["id"].to_pylist())


def test_a_ring_in_noisy_columns():
    rng = np.random.default_rng(0)
    points = ring(rng, 800) @ np.linalg.qr(rng.normal(size=(80, 2)))[0].T
    assert outline(ductda.mapper(points + rng.normal(0, 0.1, points.shape))) == (1, 1, 0)


def test_a_thick_ring_grows_no_tail_and_keeps_its_fringe():
    result = ductda.mapper(noisy(ring, 0, 1200, noise=0.17))
    assert outline(result) == (1, 1, 0)
    assert ductda.summary(result)["strays"] <= 6


def test_the_chance_holes_of_a_surface_are_no_loops():
    """One lens sees one of a torus's loops."""
    around, through = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, 600))
    radius = 2 + 0.8 * np.cos(through)
    torus = [radius * np.cos(around), radius * np.sin(around), 0.8 * np.sin(through)]
    assert outline(ductda.mapper(np.column_stack(torus)))[:2] == (1, 1)


def test_two_lenses_leave_no_empty_corner():
    assert ductda.summary(ductda.mapper(noisy(ring, 1, 500), "x1,x2"))["betti"] == [1, 1]


def test_separate_pieces_each_keep_their_shape():
    points = np.vstack([noisy(ring, 0, 500), noisy(star, 0, 400) + 5])
    assert outline(ductda.mapper(points)) == (2, 1, 3)


@pytest.mark.parametrize("rows", [[[1.5, 2]], [[1.5, 2]] * 60, [[0, 0.5], [1, 0.5], [2, 0.5]]])
def test_tiny_and_constant_tables(rows):
    result = ductda.mapper(np.array(rows))
    assert {*result["id"].to_pylist()} == {*range(len(rows))}
    assert ductda.summary(result)["betti"] == [1, 0]
    assert "no loop" in ductda.show(result).html
