"""The sparse Rips filtration, against its definition and against exact barcodes."""

import json
import math
from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest
from homology_oracle import check_cycles, textbook_barcode
from oracle import brute_edges, flag_complex, simplices_of
from scipy.optimize import linear_sum_assignment

import ductda


@pytest.fixture(autouse=True)
def several_scales(monkeypatch):
    monkeypatch.setattr("ductda.topology.filtrations.sparse._FIRST_NET", 8)


def by_definition(points, e, max_dim):
    distance = brute_edges(points, math.inf)
    radius, left = {0: math.inf}, set(range(1, len(points)))
    while left:
        gap, far = max((min(distance[min(i, j), max(i, j)] for i in radius), j) for j in left)
        radius[far] = gap
        left.remove(far)
    edges = {}
    for i, j in combinations(radius, 2):
        pair = min(i, j), max(i, j)
        if (d := distance[pair]) * e <= 2 * radius[j]:
            edges[pair] = d
        elif d * e <= radius[i] + radius[j]:
            edges[pair] = 2 * (d - radius[j] / e)
    return {
        simplex: value
        for simplex, value in flag_complex(sorted(radius), edges, max_dim).items()
        if all(value <= 2 * radius[v] / (e * (1 - e)) for v in simplex)
    }


def bars_of(table):
    return sorted((row["dim"], row["birth"], row["death"]) for row in table.to_pylist())


def keeps_guarantee(exact, sparse, factor):
    """Whether all but short bars match, with each end 1 to `factor` times the exact one."""
    factor *= 1 + 1e-12
    a, b = np.array(exact)[:, np.newaxis], np.array(sparse)[np.newaxis]
    close = (a[..., 0] == b[..., 0]) & ((a <= b) & (b <= a * factor))[..., 1:].all(axis=2)
    short_a, short_b = (bars[..., 2] <= bars[..., 1] * factor for bars in (a, b))
    allowed = np.block(
        [
            [close, short_a.repeat(len(exact), axis=1)],
            [short_b.repeat(len(sparse), axis=0), np.ones_like(close.T)],
        ]
    )
    return allowed[linear_sum_assignment(allowed, maximize=True)].all()


def rings(seed, count, dimensions=2):
    """Noisy spheres of three sizes."""
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(count, dimensions))
    points /= np.linalg.norm(points, axis=1, keepdims=True) * rng.uniform(1, 1.1, (count, 1))
    size = np.array([1, 0.3, 0.03])[np.arange(count) % 3, np.newaxis]
    return (points + 3) * size


def lattice(seed, count):
    return np.random.default_rng(seed).integers(0, 9, (count, 2)) * 0.1


@pytest.mark.parametrize(("e", "dimensions"), [(0.2, 2), (0.5, 2), (0.5, 3), (0.9, 3)])
def test_simplices_follow_the_definition(e, dimensions):
    points = rings(1, 36, dimensions)
    expected = by_definition(points, e, 3)
    assert simplices_of(ductda.rips(points, max_dim=3, sparse=e)) == expected
    cut = {simplex: value for simplex, value in expected.items() if value <= 0.7}
    assert simplices_of(ductda.rips(points, 0.7, 3, sparse=e)) == cut


@pytest.mark.parametrize("seed", range(6))
def test_the_edges_alone_give_the_bars_of_the_whole_complex(seed):
    points = lattice(seed, 30) if seed % 2 else rings(seed, 36, 3)
    e, field = [0.5, 0.75, 0.9][seed // 2], 2 if seed < 4 else 3
    filtration = simplices_of(ductda.rips(points, max_dim=3, sparse=e))
    found = ductda.barcode(points, homology=2, sparse=e, field=field, cycles=field == 2)
    assert bars_of(found) == textbook_barcode(filtration, 2, field)
    if field == 2:
        loops = [row for row in found.to_pylist() if row["dim"] == 1]
        check_cycles(filtration, [(1, row["birth"], row["death"], row["cycle"]) for row in loops])


@pytest.mark.parametrize(
    ("points", "e", "options"),
    [
        *((rings(seed, 240), e, {"seed": seed}) for seed, e in enumerate([0.1, 0.3, 0.5, 0.8])),
        (rings(4, 150, 3), 0.6, {"homology": 2}),
        (rings(5, 200) + 5400000.456, 0.5, {"metric": "manhattan"}),
        (rings(6, 200) * 1e-200, 0.5, {"metric": "chebyshev"}),
        (rings(7, 200) * 20, 0.5, {"metric": "haversine"}),
        (rings(8, 200, 3), 0.5, {"metric": "angular"}),
        (lattice(9, 120), 0.5, {}),
        (lattice(10, 120) - 0.4, 0.7, {"period": 0.7}),
        (np.vstack([lattice(11, 60), rings(11, 30) * 1e-170]), 0.5, {}),
        (rings(12, 120) @ np.ones((2, 70)).cumsum(axis=1) ** [[0], [0.2]], 0.5, {"plan": "blocks"}),
    ],
)
def test_bars_are_within_the_guarantee(points, e, options):
    found = ductda.barcode(points, sparse=e, **options)
    exact = ductda.barcode(points, **options)
    assert ductda.summary(found)["edges"] < ductda.summary(exact)["edges"]
    assert keeps_guarantee(bars_of(exact), bars_of(found), ductda.summary(found)["error_factor"])
    assert not any(found["cut_off"].to_pylist())


def test_the_check_of_the_guarantee_can_fail():
    assert keeps_guarantee([(1, 1, 3), (1, 2, 3)], [(1, 2, 5)], 2)
    assert not keeps_guarantee([(1, 1, 3)], [(1, 1, 7)], 2)
    assert not keeps_guarantee([(1, 1, 3)], [(1, 0.9, 3)], 2)


def test_copies_of_a_point_take_one_edge_each():
    points = np.repeat([[0.0, 0], [1, 0]], 5000, axis=0)
    assert ductda.summary(ductda.rips(points, sparse=0.5))["simplices"] == [10_000, 9_999, 0]
    assert bars_of(ductda.barcode(points, sparse=0.5)) == [(0, 0, 1), (0, 0, math.inf)]
    assert bars_of(ductda.barcode(points[:1], sparse=0.5)) == [(0, 0, math.inf)]


def grouped():
    points, ids = lattice(0, 41), [f"p{i * 7 % 41:02}" for i in range(41)]
    return pa.table([["a"] * 20 + ["b"] * 20 + ["c"], ids, *points.T], ["site", "id", *"xy"])


def test_groups_are_separate_clouds():
    table = grouped()
    together = ductda.rips(table, by="site", sparse=0.7)
    alone = [ductda.rips(table, where=f"site = '{site}'", sparse=0.7) for site in "abc"]
    assert simplices_of(together) == simplices_of(pa.concat_tables(alone))


def test_a_database_is_never_stale():
    points = rings(0, 20)
    with ductda.connect(replace=True) as workspace:
        for data, options in [
            (points, {"sparse": 0.5}),
            (points, {"sparse": 0.5, "seed": 1}),
            (points, {"sparse": 0.8}),
            (points * [1, 2], {"sparse": 0.8}),
        ]:
            workspace.rips(data, **options)
            expected = simplices_of(ductda.rips(data, **options))
            assert simplices_of(workspace.sql("FROM ductda.simplices")) == expected
        assert ductda.summary(workspace.rips(data, **options))["reused"]


def test_the_command_line_states_the_guarantee_and_marks_what_eps_cuts_off(cli, project):
    ring = project / "fixtures/ring.csv"
    assert "1 to 2 times the exact one" in cli("barcode", ring, "--sparse", 0.5).out
    cut = json.loads(cli("barcode", ring, "--sparse", 0.5, "--eps", 1, "--json").out)
    assert cut["betti"] == [1, 1]
    assert [row["dim"] for row in cut["preview"] if row["cut_off"]] == [1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"sparse": e}, "above 0 and below 1") for e in (0, 1, math.nan, "half", True)),
        ({"metric": "cosine"}, "triangle inequality"),
        ({"kind": "matrix"}, "needs points"),
        ({"landmarks": 5}, "give one of them"),
    ],
)
def test_what_does_not_apply_is_refused(options, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.barcode(rings(0, 9), **{"sparse": 0.5} | options)


def test_too_many_edges_are_refused():
    points = np.random.default_rng(0).random((8000, 3))
    with pytest.raises(ductda.LimitError, match="a larger sparse="):
        ductda.barcode(points, sparse=0.05, memory="200MB")


def test_spark_gives_the_same_rows(parity):
    parity(ductda.rips, grouped(), by="site", sparse=0.7)
