import numpy as np
import pytest
from graphs import neighbours

from ductda.kernels.homology import persistence


@pytest.mark.parametrize(
    ("name", "points", "eps", "homology"),
    [
        ("sphere_3_192", "sphere_3_192_points.dat", np.inf, 2),
        ("o3_1024", "o3_1024.txt", 1.8, 3),
        ("clifford_torus_50000", "clifford_torus_50000.points.txt", 0.15, 2),
    ],
)
def test_published_barcodes(reference, name, points, eps, homology):
    published = np.loadtxt(reference / "barcodes" / f"{name}.gudhi.out.txt", skiprows=2)
    bars = persistence(
        *neighbours(np.loadtxt(reference / "points" / points), eps), homology=homology
    )
    for dim in range(homology + 1):
        theirs = published[published[:, 1] == dim, 2:]
        ours = np.column_stack([bars.birth, bars.death])[bars.dim == dim]
        assert len(ours) == len(theirs)
        # Rounding reorders close bars, so compare births, deaths and lengths as sorted lists.
        for measure in (lambda b: b[:, 0], lambda b: b[:, 1], lambda b: b[:, 1] - b[:, 0]):
            np.testing.assert_allclose(np.sort(measure(ours)), np.sort(measure(theirs)), atol=1e-5)


@pytest.mark.parametrize(
    ("points", "reading", "eps", "field", "betti"),
    [
        ("tore3D_1307.off", {"skiprows": 2}, 0.25, 2, [1, 2, 1]),
        ("pointsCycloOctane.csv", {"delimiter": ","}, 0.4, 2, [1, 1, 2]),
        ("Kl.off", {"skiprows": 2}, 0.16, 2, [1, 2, 1]),
        ("Kl.off", {"skiprows": 2}, 0.16, 3, [1, 1, 0]),
    ],
)
def test_betti_numbers(reference, points, reading, eps, field, betti):
    graph = neighbours(np.loadtxt(reference / "points" / points, **reading), eps)
    bars = persistence(*graph, homology=2, field=field)
    assert np.bincount(bars.dim[bars.death == np.inf], minlength=3).tolist() == betti
