"""Alpha complexes and their barcodes, against brute force, the textbook and GUDHI."""

import json
import math
import subprocess
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest
from clouds import KINDS, cloud, determinant, new_job
from homology_oracle import check_cycles, closed_walks, textbook_barcode

from benchmarks.harness import Skipped, gudhi_python
from benchmarks.workloads import torus_surface
from ductda.kernels.alpha import alpha_barcode, alpha_simplices, forecast_bytes


@pytest.fixture(params=["long loops", "all loops"])
def shortened(request, monkeypatch):
    """Run a test also with a search for a shorter loop for every bar; small clouds need none."""
    if request.param == "all loops":
        monkeypatch.setattr("ductda.kernels.alpha.loops._SHORT_ENOUGH", 3)


def barcode(points, bounds=None, **options):
    return alpha_barcode(new_job(), points, bounds, **options)


def triples(found):
    return sorted(zip(*(column.tolist() for column in found.bars[:3]), strict=True))


def lasting(bars, share=1e-13):
    return [bar for bar in bars if bar[2] - bar[1] > bar[1] * share]


def listed(points, bounds=None, **options):
    filtration = {(row,): 0.0 for row in range(len(points))}
    levels = alpha_simplices(new_job(), points, bounds, **options)
    for vertices, values in levels:
        filtration.update(zip(map(tuple, vertices.tolist()), values.tolist(), strict=True))
    assert len(filtration) == len(points) + sum(len(level.values) for level in levels)
    return filtration


def with_cycles(found):
    """(dim, birth, death, simplices, coefficients) for each bar that has a cycle."""
    bars, (by_bar, by_simplex) = found.bars, found.bars.cycle_offsets()
    simplices = [tuple(bars.cycle_vertices[a:b].tolist()) for a, b in pairwise(by_simplex)]
    return [
        (
            *(column[i].item() for column in bars[:3]),
            simplices[a:b],
            found.coefficients[a:b].tolist(),
        )
        for i, (a, b) in enumerate(pairwise(by_bar))
        if a < b
    ]


def exact_diameters(points):
    """A function from a simplex to its smallest ball's diameter, by Cramer's rule in fractions."""
    rows = np.array([[Fraction(x) for x in row] for row in points.tolist()])

    @cache
    def diameter(simplex):
        if len(simplex) == 1:
            return 0.0
        arms = rows[list(simplex[1:])] - rows[simplex[0]]
        gram = (arms @ arms.T).tolist()
        halves, volume = [arm @ arm / 2 for arm in arms], determinant(gram)
        if volume:
            columns = range(len(arms))
            weights = [determinant([*gram[:i], halves, *gram[i + 1 :]]) / volume for i in columns]
            if min(weights) > 0 and sum(weights) < 1:
                square = 4 * np.dot(weights, halves)
                return float((Decimal(square.numerator) / square.denominator).sqrt())
        return max(map(diameter, combinations(simplex, len(simplex) - 1)))

    return diameter


def assert_same_bars(found, expected, rtol):
    """Each dimension's births agree and so do its deaths; rounding may order ties either way."""
    for dim in range(3):
        ours, theirs = ([bar[1:] for bar in bars if bar[0] == dim] for bars in (found, expected))
        assert len(ours) == len(theirs)
        np.testing.assert_allclose(np.sort(ours, axis=0), np.sort(theirs, axis=0), rtol, 1e-320)
        spans = [np.sort([b / d for b, d in bars if d > 1e-300]) for bars in (ours, theirs)]
        np.testing.assert_allclose(*spans, atol=2 * rtol)


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_values_and_bars_are_those_of_the_whole_cech_complex(kind, axes):
    for count in (1, 2, 3, 4, 8):
        points = cloud(kind, axes, count)
        diameter, filtration = exact_diameters(points), listed(points)
        assert filtration == pytest.approx({s: diameter(s) for s in filtration}, 2e-13, 1e-320)
        cech = {s: diameter(s) for size in range(1, 5) for s in combinations(range(count), size)}
        expected = lasting(textbook_barcode(cech, 2))
        assert_same_bars(triples(barcode(points)), expected, 2e-13)


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_bars_and_cycles_are_those_of_the_listed_complex(kind, axes, shortened):
    points = cloud(kind, axes, 70)
    whole = listed(points)
    for simplex, value in whole.items():
        assert list(simplex) == sorted(set(simplex))
        assert all(whole[f] <= value for f in combinations(simplex, len(simplex) - 1) if f)
    found = barcode(points, cycles=True)
    expected = lasting(textbook_barcode(whole, 2))
    assert triples(found) == expected
    cycles = [bar[:4] for bar in with_cycles(found)]
    assert len(cycles) == np.count_nonzero(found.bars.dim)
    check_cycles(whole, cycles)
    assert all(closed_walks(cycle) for dim, _, _, cycle in cycles if dim == 1)
    for homology in (0, 1):
        assert triples(barcode(points, homology=homology)) == [
            bar for bar in expected if bar[0] <= homology
        ]


@pytest.mark.parametrize("axes", [2, 3])
def test_eps_cuts_the_complex_and_the_bars(axes):
    points = cloud("plain", axes, 60)
    whole = listed(points)
    for eps in (0, *sorted(whole.values())[100::250]):
        part = listed(points, eps=eps)
        assert part == {simplex: value for simplex, value in whole.items() if value <= eps}
        found = barcode(points, eps=eps, cycles=True)
        assert triples(found) == textbook_barcode(part, 2)
        check_cycles(part, [bar[:4] for bar in with_cycles(found)])
    assert listed(points, max_dim=1) == {s: value for s, value in whole.items() if len(s) <= 2}


@pytest.mark.parametrize("scale", [1, 2.0**-700, 2.0**700])
def test_an_edge_has_the_bits_of_the_plain_formula(scale):
    points = cloud("plain", 3, 200)
    (edges, lengths), *_ = alpha_simplices(new_job(), points * scale)
    x, y, z = (points[edges[:, 0]] - points[edges[:, 1]]).T
    assert np.array_equal(lengths, np.sqrt(x * x + y * y + z * z) * scale)


def test_few_points_and_few_columns():
    assert triples(barcode(np.zeros((0, 3)), cycles=True)) == []
    assert triples(barcode(np.ones((40, 3)))) == [(0, 0, math.inf)]
    line = np.array([[4.0], [0], [1], [4]])
    bars = barcode(line).bars
    assert (bars.vertex.tolist(), bars.death.tolist()) == ([0, 1, 2], [math.inf, 3, 1])
    assert {s for s in listed(line) if len(s) > 1} == {(0, 2), (1, 2), (0, 3)}


@pytest.mark.parametrize("step", [1, 0.1])
@pytest.mark.parametrize("turned", [False, True])
def test_a_lattice_has_no_bars_of_rounding_length(step, turned):
    points = np.indices((7, 7, 7)).reshape(3, -1).T * float(step)
    points = points @ np.linalg.qr(cloud("plain", 3, 3))[0] if turned else points
    squares = np.square(np.array(triples(barcode(points))) / [1, step, step]).round(9)
    assert Counter(map(tuple, squares[:, 1:].tolist())) == {
        (0, 1): 7**3 - 1,
        (0, math.inf): 1,
        (1, 2): 3 * 6 * 7**2 - 7**3 + 1,
        (2, 3): 6**3,
    }


def mobius_rim():
    angle = np.arange(90) * 4 * np.pi / 90 + np.random.default_rng(0).normal(0, 0.01, 90)
    radius = 1 + 0.3 * np.cos(angle / 2)
    return np.column_stack(
        [radius * np.cos(angle), radius * np.sin(angle), 0.3 * np.sin(angle / 2)]
    )


def test_the_field_matters_on_the_rim_of_a_mobius_band():
    filtration = listed(mobius_rim())
    bars = {field: triples(barcode(mobius_rim(), field=field)) for field in (2, 3, 2**31 - 1)}
    assert bars[2] != bars[3]
    assert bars == {field: lasting(textbook_barcode(filtration, 2, field)) for field in bars}


def filled_at(filtration, field):
    """A function from a chain, as {ascending simplex: coefficient}, to when it first bounds."""
    place = {s: i for i, s in enumerate(sorted(filtration, key=lambda s: (filtration[s], len(s))))}
    columns = {}

    def reduce(chain):
        value = 0
        while chain and (pivot := max(chain, key=place.get)) in columns:
            other, since = columns[pivot]
            factor, value = chain[pivot] * pow(other[pivot], -1, field), max(value, since)
            sums = {s: (chain.get(s, 0) - factor * other.get(s, 0)) % field for s in chain | other}
            chain = {s: c for s, c in sums.items() if c}
        return chain, math.inf if chain else value

    for s in place:
        rest, _ = reduce({s[:i] + s[i + 1 :]: (-1) ** i for i in range(len(s)) if len(s) > 1})
        if rest:
            columns[max(rest, key=place.get)] = rest, filtration[s]
    return lambda chain: reduce(chain)[1]


@pytest.mark.parametrize("field", [3, 7])
@pytest.mark.parametrize(
    "points", [mobius_rim(), cloud("plain", 3, 80), cloud("plain", 2, 80), cloud("lattice", 3, 80)]
)
def test_cycles_over_an_odd_prime(points, field, shortened):
    filtration = listed(points)
    death_of, bars = filled_at(filtration, field), barcode(points, field=field, cycles=True)
    assert len(with_cycles(bars)) == np.count_nonzero(bars.bars.dim) > 0
    for _, birth, death, simplices, coefficients in with_cycles(bars):
        assert all(0 < c < field for c in coefficients)
        terms = zip(simplices, coefficients, strict=True)
        chain = {tuple(sorted(s)): c if s[0] < s[1] else field - c for s, c in terms}
        assert max(filtration[simplex] for simplex in chain) == birth
        assert death_of(chain) == death


def test_bars_are_those_of_gudhis_exact_alpha_complex():
    try:
        python = gudhi_python()
    except Skipped as reason:
        pytest.skip(str(reason))
    kinds = ["plain", "lattice", "tenths", "rounded sphere", "repeats", "map", "cluster", "plane"]
    clouds = [cloud(kind, axes, 400) for kind in kinds for axes in (2, 3)]
    clouds.append(torus_surface(np.random.default_rng(0), 1500))
    script = (
        "import gudhi, json, sys\n"
        "for points in json.load(sys.stdin):\n"
        "    tree = gudhi.AlphaComplex(points, precision='exact').create_simplex_tree()\n"
        "    bars = tree.persistence(2, persistence_dim_max=True)\n"
        "    print(json.dumps([(d, 2 * b**0.5, 2 * e**0.5) for d, (b, e) in bars]))"
    )
    given = json.dumps([points.tolist() for points in clouds])
    printed = subprocess.check_output([python, "-c", script], input=given, text=True)
    for points, line in zip(clouds, printed.splitlines(), strict=True):
        found = triples(barcode(points))
        assert_same_bars(lasting(found, 1e-11), lasting(json.loads(line), 1e-11), 1e-12)


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("batch", [50, 10**6])
def test_groups_are_separate_clouds(axes, batch, monkeypatch):
    monkeypatch.setattr("ductda.kernels.alpha._BATCH_POINTS", batch)
    groups = [cloud(kind, axes, count) for kind in KINDS for count in (1, 25)]
    groups[3:3] = [groups[1], np.zeros((0, axes))]
    points, bounds = np.vstack(groups), np.cumsum([0, *map(len, groups)])
    found = barcode(points, bounds, cycles=2)
    alone = [barcode(group) for group in groups]
    group_of = np.searchsorted(bounds, found.bars.vertex, side="right") - 1
    assert np.all(np.diff(3 * group_of + found.bars.dim) >= 0)
    for group, expected in enumerate(alone):
        own = [column[group_of == group] for column in found.bars[:5]]
        assert_same_bars(list(zip(*own[:3], strict=True)), triples(expected), 2e-13)
        spans = (own[2] - own[1])[own[0] > 0]
        assert sorted(spans[own[4][own[0] > 0] > 0]) == sorted(spans)[-2:]
    check_cycles(listed(points, bounds), [bar[:4] for bar in with_cycles(found)])


@pytest.mark.parametrize("kind", ["plain", "lattice"])
def test_threads_and_buffers_change_nothing(kind, monkeypatch):
    points = cloud(kind, 3, 2000)
    monkeypatch.setattr("ductda.kernels.delaunay.insertion._SPLIT_FROM", 100)
    expected = alpha_barcode(new_job(threads=1), points, field=3, cycles=True)
    monkeypatch.setattr("ductda.kernels.alpha.values._CELLS_PER_TASK", 1000)
    monkeypatch.setattr("ductda.kernels.alpha.tunnels._FIRST_CAPACITY", 3)
    found = alpha_barcode(new_job(threads=3), points, field=3, cycles=True)
    assert all(map(np.array_equal, [*found.bars, found[1]], [*expected.bars, expected[1]]))


@pytest.mark.parametrize("axes", [2, 3])
def test_the_loop_around_a_thick_ring_is_short(axes):
    rng = np.random.default_rng(0)
    angle, radius = rng.uniform(0, 2 * np.pi, 3000), rng.uniform(0.8, 1.2, 3000)
    ring = [radius * np.cos(angle), radius * np.sin(angle), rng.uniform(-0.2, 0.2, 3000)]
    ((_, birth, _, cycle, _),) = with_cycles(barcode(np.column_stack(ring[:axes]), cycles=1))
    (walk,) = closed_walks(cycle)
    assert len(walk) < 2 * (2 * np.pi / birth)


def test_a_stray_island_is_not_part_of_the_loop_around_it():
    island = 0.01 * cloud("circle", 2, 3) + [0.5, 0]
    points = np.vstack([cloud("circle", 2, 100), island])
    ((*_, cycle, _),) = with_cycles(barcode(points, cycles=1))
    assert [sorted(walk) for walk in closed_walks(cycle)] == [list(range(100))]


@pytest.mark.parametrize("cycles", [False, True])
@pytest.mark.parametrize("kind", ["plain", "lattice", "rounded sphere", "scan"])
@pytest.mark.parametrize("axes", [2, 3])
def test_the_forecast_is_enough(kind, axes, cycles):
    count, rng = 10_000, np.random.default_rng(0)
    scan = (torus_surface(rng, count) + rng.normal(0, 0.003, (count, 3)))[:, :axes]
    points = scan if kind == "scan" else cloud(kind, axes, count)
    job = new_job(memory=forecast_bytes(count, axes, cycles=cycles))
    assert np.isinf(alpha_barcode(job, points, cycles=cycles).bars.death).sum() == 1
    assert len(alpha_simplices(job, points)) == axes
