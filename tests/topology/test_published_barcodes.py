import numpy as np
import pytest

import ductda


@pytest.mark.parametrize(
    ("name", "points", "eps", "homology"),
    [
        ("sphere_3_192", "sphere_3_192_points.dat", None, 2),
        ("o3_1024", "o3_1024.txt", 1.8, 3),
        ("clifford_torus_50000", "clifford_torus_50000.points.txt", 0.15, 2),
    ],
)
def test_published_barcodes(reference, name, points, eps, homology):
    published = np.loadtxt(reference / "barcodes" / f"{name}.gudhi.out.txt", skiprows=2)
    diagrams = ductda.to_persim(ductda.barcode(reference / "points" / points, eps, homology))
    assert len(diagrams) == homology + 1
    for dim, ours in enumerate(diagrams):
        theirs = published[published[:, 1] == dim, 2:]
        assert len(ours) == len(theirs)
        # Rounding reorders close bars, so compare births, deaths and lengths as sorted lists.
        for measure in (lambda b: b[:, 0], lambda b: b[:, 1], lambda b: b[:, 1] - b[:, 0]):
            np.testing.assert_allclose(np.sort(measure(ours)), np.sort(measure(theirs)), atol=1e-5)


@pytest.mark.parametrize(
    ("points", "eps", "field", "betti"),
    [
        ("tore3D_1307.off", 0.25, 2, [1, 2, 1]),
        ("pointsCycloOctane.csv", 0.4, 2, [1, 1, 2]),
        ("Kl.off", 0.16, 2, [1, 2, 1]),
        ("Kl.off", 0.16, 3, [1, 1, 0]),
    ],
)
def test_betti_numbers(reference, points, eps, field, betti):
    result = ductda.betti(reference / "points" / points, eps, homology=2, field=field)
    assert result.to_pydict() == {"dim": [0, 1, 2], "betti": betti}
    assert ductda.summary(result)["betti"] == betti
