"""Inputs that would certify a bare square of sensors, whose centre is uncovered, if misread."""

import numpy as np
import pytest

import ductda

FENCE = [0, 1, 2, 3]
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
LINKS = np.array([(0, 1, 0, 1), (1, 0, 1, 0), (0, 1, 0, 1), (1, 0, 1, 0)])
FLAGS = {"src": [0, 1, 2, 3, 0], "dst": [1, 2, 3, 0, 2], "heard": [1, 1, 1, 1, 0]}


def certified(data, fence=FENCE, **options):
    return ductda.summary(ductda.coverage(data, fence, 10, 6, **options))["certified"]


@pytest.mark.parametrize(
    ("data", "kind"), [(LINKS, "matrix"), (9.5 * LINKS, "matrix"), (FLAGS, "edges")]
)
def test_a_zero_is_not_heard(data, kind):
    assert not certified(data, kind=kind)


def test_a_matrix_of_links_certifies():
    links = LINKS.copy()
    links[0, 2] = links[2, 0] = 1
    assert certified(links, kind="matrix")


def test_a_fence_broken_by_a_zero_says_so():
    with pytest.raises(ductda.InputError, match=r"'2' and '0' .* length of 0"):
        certified(LINKS, [0, 1, 2], kind="matrix")


def test_coordinates_may_coincide():
    assert certified(SQUARE[[0, 0, 1, 2]])


@pytest.mark.parametrize("names", [("lat", "lon"), ("GPS_Longitude", "GPS_Latitude")])
def test_degrees_are_refused(names):
    with pytest.raises(ductda.InputError, match="look like degrees"):
        certified(dict(zip(names, (SQUARE + 50.5).T, strict=True)))
    assert certified(dict(zip(names, (SQUARE + 5e5).T, strict=True)))


@pytest.mark.parametrize("fence", [FENCE, "3,2,1,0,3"])
def test_pairs_are_not_taken_for_coordinates(tmp_path, fence):
    path = tmp_path / "links.csv"
    path.write_text("sensor,hears\n0,1\n2,1\n2,3\n0,3\n")
    with pytest.raises(ductda.InputError, match='give kind="edges"'):
        certified(path, fence)
    assert not certified(path, fence, kind="edges")
    assert certified(path, fence, kind="points")


def test_a_field_in_another_unit_is_refused():
    with pytest.raises(ductda.InputError, match=r"field is 0\.001 wide"):
        certified(50 + SQUARE / 1000)
    assert certified(50 + SQUARE / 1000, kind="points")
