"""Čech complexes and their barcodes, against exact arithmetic, the textbook and GUDHI."""

import json
import math
import subprocess
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pyarrow as pa
import pytest
from homology_oracle import check_cycles, closed_walks, textbook_barcode
from oracle import simplices_of

import ductda
from benchmarks.harness import Skipped, gudhi_python

TRIANGLE = np.array([[0, 0], [1, 0], [0.5, math.sqrt(3) / 2]])


def exact_cech(points, max_dim):
    """In fractions: the least sphere through some of a simplex's points that holds them all."""
    rows = np.array([[Fraction(x) for x in row] for row in points.tolist()])

    @cache
    def sphere(through):
        arms = rows[list(through[1:])] - rows[through[0]]
        system = [[*(arm @ other for other in arms), arm @ arm / 2] for arm in arms]
        for i in range(len(arms)):
            if not system[i][i]:
                return math.inf, set()
            line = [x / system[i][i] for x in system[i]]
            system = [[x - row[i] * y for x, y in zip(row, line, strict=True)] for row in system]
            system[i] = line
        offset = sum(row[-1] * arm for row, arm in zip(system, arms, strict=True))
        squares = ((rows - rows[through[0]] - offset) ** 2).sum(axis=1)
        return squares[through[0]], set(np.flatnonzero(squares <= squares[through[0]]))

    def diameter(simplex):
        spheres = [sphere(face) for face in faces_of(simplex, len(simplex))]
        return 2 * math.sqrt(min(square for square, held in spheres if held.issuperset(simplex)))

    return {simplex: diameter(simplex) for simplex in faces_of(range(len(rows)), max_dim + 1)}


def faces_of(vertices, most):
    return [face for size in range(1, most + 1) for face in combinations(vertices, size)]


def bars_of(table):
    return sorted((row["dim"], row["birth"], row["death"]) for row in table.to_pylist())


def cloud(kind, dimensions, count=8):
    rng = np.random.default_rng(dimensions)
    points = rng.normal(size=(count, dimensions))
    if kind == "lattice":
        return rng.integers(0, 3, points.shape) * 0.1
    if kind == "collinear":
        return points[:, :1] * points[0]
    if kind == "cocircular":
        angles = np.arange(count) * 2 * np.pi / count
        plane = np.linalg.qr(points[:2].T)[0].T
        return np.column_stack([np.cos(angles), np.sin(angles)]) @ plane
    if kind == "doubled":
        return np.vstack([points[:4], points[:2], points[2:4] + 1e-9])
    return points * 0.01 + 5400000.456 if kind == "far" else points


@pytest.mark.parametrize(
    ("kind", "dimensions"),
    [
        *product(["plain", "lattice", "collinear", "cocircular", "doubled", "far"], [2, 3]),
        ("plain", 1),
        ("plain", 6),
        ("cocircular", 5),
        ("far", 70),
    ],
)
def test_values_are_the_enclosing_balls_and_monotone(kind, dimensions):
    points = cloud(kind, dimensions, count=6 if dimensions > 6 else 8)
    found = simplices_of(ductda.cech(points, math.inf, 4))
    assert found == pytest.approx(exact_cech(points, 4), rel=2e-13, abs=0)
    for simplex, value in found.items():
        assert all(found[face] <= value for face in faces_of(simplex, len(simplex)))


@pytest.mark.parametrize("dimensions", [2, 3, 5])
def test_eps_cuts_the_filtration_which_lies_between_two_of_rips(dimensions):
    points = cloud("plain", dimensions, 14)
    whole = simplices_of(ductda.cech(points, math.inf, 3))
    eps = sorted(whole.values())[len(whole) // 2]
    found = simplices_of(ductda.cech(points, eps, 3))
    assert found == {simplex: value for simplex, value in whole.items() if value <= eps}
    rips = simplices_of(ductda.rips(points, eps, 3)).keys()
    assert found.keys() < rips <= simplices_of(ductda.cech(points, 2 * eps, 3)).keys()


@pytest.mark.parametrize("scale", [1, 2.0**-700, 2.0**700])
def test_a_ball_of_exactly_eps_counts(scale):
    circle = np.array([[5, 0], [3, 4], [-3, 4], [-4, -3], [0, -5], [4, -3]]) * float(scale)
    assert ductda.cech(circle, 10.0 * scale, None).num_rows == 2**6 - 1


def test_the_equilateral_triangle(cli):
    assert bars_of(ductda.barcode(TRIANGLE, complex="cech"))[-1] == pytest.approx(
        (1, 1, 2 / 3**0.5)
    )
    cut = ductda.barcode(TRIANGLE, 1.1, complex="cech").to_pylist()
    assert [(row["dim"], row["cut_off"]) for row in cut if row["death"] == math.inf] == [
        (0, False),
        (1, True),
    ]
    np.save("triangle.npy", TRIANGLE)
    printed = cli("betti", "triangle.npy", "--eps", 1.1, "--complex", "cech", "--json")
    assert json.loads(printed.out)["betti"] == [1, 1]
    printed = cli("cech", "triangle.npy", "--eps", 1.1, "--count-only", "--json")
    assert json.loads(printed.out)["simplices"] == [3, 3, 0]
    assert ductda.betti(TRIANGLE, 0.5, 2, complex="cech")["betti"].to_pylist() == [3, 0, 0]


@pytest.mark.parametrize(("dimensions", "field"), [(1, 2), (2, 3), (3, 2), (4, 2**31 - 1), (5, 5)])
@pytest.mark.parametrize("kind", ["plain", "lattice"])
def test_bars_are_the_textbook_ones(kind, dimensions, field, either_way):
    points = cloud(kind, dimensions, 12)
    expected = textbook_barcode(simplices_of(ductda.cech(points, math.inf, 4)), 3, field)
    expected = [bar for bar in expected if bar[2] > bar[1] * (1 + 1e-13)]
    found = bars_of(ductda.barcode(points, homology=3, field=field, complex="cech"))
    assert np.allclose(found, expected, rtol=1e-13, atol=0)
    eps = expected[-1][1] * (1 + 1e-12)
    alive = [sum(d == dim and b <= eps < e for d, b, e in expected) for dim in range(4)]
    assert ductda.betti(points, eps, 3, field=field, complex="cech")["betti"].to_pylist() == alive


def test_the_field_matters_on_a_projective_plane():
    height, turn = (np.arange(30) + 0.5) / 30, np.arange(30) * 2.4
    lines = np.column_stack([np.cos(turn), np.sin(turn), height / np.sqrt(1 - height**2)])
    points = np.array([np.outer(line, line).ravel() / (line @ line) for line in lines])
    filtration = simplices_of(ductda.cech(points, 1.2, 3))
    bars = {p: bars_of(ductda.barcode(points, 1.2, 2, field=p, complex="cech")) for p in (2, 3)}
    assert bars[2] != bars[3]
    assert bars == {p: textbook_barcode(filtration, 2, p) for p in (2, 3)}


@pytest.mark.parametrize(("dimensions", "count"), [(2, 90), (3, 36)])
def test_bars_are_those_of_gudhis_alpha_complex(dimensions, count):
    try:
        python = gudhi_python()
    except Skipped as reason:
        pytest.skip(str(reason))
    points = cloud("plain", dimensions, count)
    script = (
        "import gudhi, json, sys\n"
        "tree = gudhi.AlphaComplex(json.load(sys.stdin), precision='exact').create_simplex_tree()\n"
        "print(json.dumps([(d, 2 * b**0.5, 2 * e**0.5) for d, (b, e) in tree.persistence(2)]))"
    )
    printed = subprocess.check_output([python, "-c", script], input=str(points.tolist()), text=True)
    expected = np.array(sorted(json.loads(printed)))
    assert expected[-1, 0] == dimensions - 1
    found = bars_of(ductda.barcode(points, homology=dimensions, complex="cech"))
    np.testing.assert_allclose(found, expected, rtol=1e-11)


@pytest.fixture(params=["triangulated", "listed"])
def either_way(request, monkeypatch):
    """Run a test also as for more than three coordinates."""
    if request.param == "listed":
        monkeypatch.setattr("ductda.topology.filtrations.alpha.MOST_COORDINATES", 0)


@pytest.mark.parametrize("eps", [1.2, 1.8, math.inf])
def test_cycles_represent_their_bars(eps, either_way):
    points = cloud("plain", 3, 22)
    points /= np.linalg.norm(points, axis=1, keepdims=True) * np.linspace(1, 1.1, 22)[:, None]
    rows = ductda.barcode(points, eps, 2, complex="cech", cycles=True).to_pylist()
    bars = [(row["dim"], row["birth"], row["death"], row["cycle"]) for row in rows if row["dim"]]
    assert {bar[0] for bar in bars} == ({1} if eps == 1.2 else {1, 2})
    check_cycles(simplices_of(ductda.cech(points, eps, 3)), bars)
    assert all(closed_walks(bar[3]) for bar in bars if bar[0] == 1)


def grouped():
    points = cloud("plain", 3, 45)
    ids = [f"p{i * 7 % 45:02}" for i in range(45)]
    return pa.table([["a"] * 20 + ["b"] * 24 + ["c"], ids, *points.T], ["site", "id", *"xyz"])


@pytest.mark.parametrize("part_size", [10, 10**6])
def test_groups_are_separate_clouds(part_size, monkeypatch, either_way):
    monkeypatch.setattr("ductda.topology.persistence.reduction._PART_SIZE", part_size)
    monkeypatch.setattr("ductda.topology.filtrations.cech._LENGTHS_PER_PART", part_size * 50)
    table, options = grouped(), {"eps": 2.5, "homology": 2, "complex": "cech", "longest": 2}
    together = ductda.barcode(table, by="site", **options).to_pylist()
    assert together == [
        {"site": site, **row}
        for site in "abc"
        for row in ductda.barcode(table, where=f"site = '{site}'", **options).to_pylist()
    ]
    assert sum(row["cycle"] is not None for row in together) == 4


def test_a_database_is_never_stale():
    points = cloud("plain", 2, 15)
    with ductda.connect(replace=True) as workspace:
        for name, data, eps in [
            ("rips", points, 1.5),
            ("cech", points, 1.5),
            ("cech", points * [1, 0.8], 1.5),
            ("cech", points, 1.2),
            ("rips", points, 1.2),
        ]:
            getattr(workspace, name)(data, eps, 3)
            expected = simplices_of(getattr(ductda, name)(data, eps, 3))
            assert simplices_of(workspace.sql("FROM ductda.simplices")) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "manhattan"}, 'leave out metric="manhattan"'),
        ({"period": 5}, "leave out period="),
        ({"kind": "matrix"}, 'leave out kind="matrix"'),
        ({"sparse": 0.5}, "are for Rips"),
        ({"landmarks": 2}, "are for Rips"),
        ({"complex": "witness"}, "one of rips, cech, alpha"),
    ],
)
def test_what_does_not_apply_is_refused(options, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.barcode(TRIANGLE, **{"complex": "cech"} | options)


def test_too_large_a_complex_is_refused():
    points = cloud("plain", 4, 600)
    with pytest.raises(ductda.LimitError, match="of memory"):
        ductda.barcode(points, complex="cech", memory="500MB")
    with pytest.raises(ductda.LimitError, match="more than the limit"):
        ductda.cech(points, 2, max_simplices=100_000)


@pytest.mark.parametrize("groups", [1, 3])
def test_with_no_eps_the_refusal_comes_before_the_edges_are_found(monkeypatch, groups):
    monkeypatch.delattr("ductda.topology.complex.find_edges")
    points = np.random.default_rng(0).random((4, 600 * groups))
    table = dict(zip("wxyz", points, strict=True), part=np.arange(600 * groups) % groups)
    simplices = groups * sum(math.comb(600, size) for size in (1, 2, 3))
    with pytest.raises(ductda.LimitError, match=f"{simplices:,} simplices up to dimension 2"):
        ductda.barcode(table, complex="cech", by="part", memory="500MB")


def test_spark_gives_the_same_rows(parity, either_way):
    parity(ductda.cech, grouped(), 2, 3, by="site")
    parity(ductda.barcode, grouped(), 2, by="site", complex="cech", cycles=True)
