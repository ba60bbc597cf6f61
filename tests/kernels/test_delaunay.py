"""The triangulation, against its definition in exact arithmetic."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from clouds import KINDS, as_integers, cloud, determinant, new_job

from ductda.errors import InputError, LimitError
from ductda.kernels.delaunay import triangulate
from ductda.kernels.job import Stopped


def triangulated(points, job=None):
    return triangulate(job or new_job(), points, np.array([0, len(points)]))


def inner_cells(mesh):
    cells = mesh.cells[:, : mesh.points.shape[1] + 1]
    return cells[cells.max(axis=1) < len(mesh.points)].tolist()


def check_delaunay(points, everywhere=True):
    """Positive cells with empty spheres, which meet in pairs and end only at the convex hull."""
    mesh = triangulated(points)
    distinct = np.unique(points + 0.0, axis=0, return_index=True)[1]
    assert sorted(mesh.rows) == sorted(distinct)
    assert np.array_equal(points[mesh.first], points)
    assert set(mesh.first) == set(distinct)
    exact, cells = as_integers(mesh.points), inner_cells(mesh)
    axes = exact.shape[1]

    def volume(cell):
        return determinant((exact[cell[:-1]] - exact[cell[-1]]).tolist())

    if not cells:
        assert not any(volume(list(c)) for c in combinations(range(len(exact))[:9], axes + 1))
        return
    assert {vertex for cell in cells for vertex in cell} == set(range(len(exact)))
    opposite = {}
    for cell in cells:
        for vertex in cell:
            opposite.setdefault(frozenset(cell) - {vertex}, []).append(vertex)
    assert set(Counter(map(len, opposite.values()))) <= {1, 2}
    for cell in cells:
        assert volume(cell) > 0
        near = set()
        for slot, vertex in enumerate(cell):
            beyond = set(opposite[frozenset(cell) - {vertex}]) - {vertex}
            near |= beyond
            for other in beyond or range(len(exact)):
                assert (volume([*cell[:slot], other, *cell[slot + 1 :]]) < 0) == bool(beyond)
        for other in range(len(exact)) if everywhere else near:
            offsets = exact[cell] - exact[other]
            assert determinant([[*row, row @ row] for row in offsets]) <= 0


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_every_sphere_is_empty(kind, axes):
    for count in (1, 2, 3, 4, 5, 14):
        check_delaunay(cloud(kind, axes, count))
    check_delaunay(cloud(kind, axes, 30 if "magnitudes" in kind else 60), everywhere=False)


def test_large_cavities_and_growing_arrays(monkeypatch):
    monkeypatch.setattr("ductda.kernels.delaunay.insertion._FIRST_CAVITY", 5)
    monkeypatch.setattr("ductda.kernels.delaunay.insertion.cell_room", lambda *_: 2)
    sphere = cloud("rounded sphere", 3, 150)
    check_delaunay(np.vstack([sphere, np.zeros((1, 3))]), everywhere=False)
    check_delaunay(np.vstack([cloud("circle", 2, 50), np.zeros((1, 2))]), everywhere=False)


@pytest.mark.parametrize("kind", ["plain", "lattice", "rounded sphere", "cluster", "plane"])
def test_two_halves_side_by_side_give_the_same_cells(kind, monkeypatch):
    points = cloud(kind, 3, 3000)
    expected = sorted(map(sorted, inner_cells(triangulated(points))))
    monkeypatch.setattr("ductda.kernels.delaunay.insertion._SPLIT_FROM", 100)
    alone, together = (triangulated(points, new_job(threads)) for threads in (1, 2))
    assert inner_cells(alone) == inner_cells(together)
    assert sorted(map(sorted, inner_cells(together))) == expected


def moment_curve(count):
    return np.linspace(1, 2, count)[:, None] ** [1, 2, 3]


def skew_lines(count):
    points, along = np.zeros((count, 3)), np.linspace(-1, 1, count // 2)
    points[::2, 0], points[1::2, 1], points[1::2, 2] = along, along, 1
    return points


def test_two_skew_lines_join_every_pair_of_their_segments():
    assert len(inner_cells(triangulated(skew_lines(400)))) == 199**2


@pytest.mark.parametrize("points", [skew_lines(20_000), moment_curve(5_000)])
def test_a_triangulation_that_outgrows_the_memory_is_refused(points):
    with pytest.raises(LimitError, match="Try fewer points"):
        triangulated(points, new_job(memory=20_000_000))


def test_a_stopped_job_ends_the_work():
    job = new_job()
    triangulated(cloud("plain", 3, 20), job)
    job.stop[0] = True
    with pytest.raises(Stopped):
        triangulated(cloud("plain", 3, 20), job)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (np.eye(4), "at most 3 coordinates"),
        ([[0, 1], [np.nan, 2]], "finite"),
        ([[0, 1], [np.inf, 2]], "finite"),
        ([[1e308, 1], [-1e308, 2]], "finite"),
    ],
)
def test_unusable_points_are_refused(points, message):
    with pytest.raises(InputError, match=message):
        triangulated(np.array(points))
