"""From points to bars, against the textbook reduction and answers known by hand."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from homology_oracle import check_cycles, closed_walks, textbook_barcode
from oracle import awkward_cloud, brute_rips

import ductda

INF = math.inf
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def bars_of(rows):
    rows = rows.to_pylist() if isinstance(rows, pa.Table) else rows
    return sorted((row["dim"], row["birth"], row["death"], row["cut_off"]) for row in rows)


def expected_bars(filtration, homology, field, eps):
    bars = [
        (*bar, eps is not None and bar[2] == INF)
        for bar in textbook_barcode(filtration, homology, field)
    ]
    bars.remove((0, 0, INF, eps is not None))
    return sorted([*bars, (0, 0, INF, False)])


def cycles_of(rows):
    return [(r["dim"], r["birth"], r["death"], r["cycle"]) for r in rows if r["cycle"] is not None]


def small_cloud(seed):
    """In turn: on a sphere, and on a lattice with ties and repeats."""
    rng = np.random.default_rng(seed)
    if seed % 2:
        return rng.integers(0, 3, (14, 3)).astype(float)
    points = rng.normal(size=(14, 3))
    return points / np.linalg.norm(points, axis=1)[:, None]


def table_of(points, **keys):
    return pa.table({**keys, **{f"x{i}": column for i, column in enumerate(points.T)}})


@pytest.mark.parametrize("seed", range(9))
def test_awkward_clouds_agree_with_the_textbook(seed):
    points, eps = awkward_cloud(seed, 2 + seed % 3)
    field, filtration = [2, 3, 7][seed // 3], brute_rips(points, eps, 3)
    expected = expected_bars(filtration, 2, field, eps)
    result = ductda.barcode(points, eps, homology=2, field=field)
    assert bars_of(result) == expected
    betti = [sum(bar[0] == dim and bar[2] == INF for bar in expected) for dim in range(3)]
    assert ductda.summary(result)["betti"] == betti
    assert ductda.betti(points, eps, homology=2, field=field)["betti"].to_pylist() == betti


@pytest.mark.parametrize("eps", [None, 1.5, 2.3])
@pytest.mark.parametrize("part_size", [300, 2_000_000])
def test_each_group_has_its_own_bars_and_cycles_in_its_ids(eps, part_size, monkeypatch):
    monkeypatch.setattr("ductda.topology.persistence.reduction._PART_SIZE", part_size)
    clouds = {f"g'{seed}": small_cloud(seed)[: 14 - seed % 5] for seed in range(12)}
    clouds |= {"alone": np.ones((1, 3)), "twins": np.ones((2, 3)), "far": small_cloud(0) * 50}
    ids = {name: [f"{(i * 7) % 15:03d}" for i in range(len(c))] for name, c in clouds.items()}
    table = table_of(
        np.concatenate(list(clouds.values())),
        id=[i for name in clouds for i in ids[name]],
        cloud=[name for name in clouds for _ in ids[name]],
    )
    table = table.take(np.random.default_rng(0).permutation(len(table)))
    result = ductda.barcode(table, eps, homology=2, cycles=True, by="cloud")
    assert result.column_names == ["cloud", "dim", "birth", "death", "cut_off", "cycle"]
    betti = []
    for name in sorted(clouds):
        rows = [row for row in result.to_pylist() if row["cloud"] == name]
        filtration = brute_rips(clouds[name], eps or INF, 3, ids[name])
        assert bars_of(rows) == expected_bars(filtration, 2, 2, eps)
        assert all((row["cycle"] is None) == (row["dim"] == 0) for row in rows)
        check_cycles(filtration, cycles_of(rows))
        assert all(closed_walks(row["cycle"]) for row in rows if row["dim"] == 1)
        alive = Counter(row["dim"] for row in rows if row["death"] == INF)
        betti += [{"cloud": name, "dim": dim, "betti": alive[dim]} for dim in range(3)]
    assert set(result["dim"].to_pylist()) == ({0, 1} if eps == 1.5 else {0, 1, 2})
    assert ductda.betti(table, eps or INF, homology=2, by="cloud").to_pylist() == betti


@pytest.mark.parametrize("first_id", [-5, 2**62])
@pytest.mark.parametrize("options", [{"cycles": 2}, {"longest": 2}, {"cycles": True, "longest": 2}])
def test_only_the_longest_bars_get_cycles(options, first_id):
    points = np.random.default_rng(3).random((60, 2))
    ids = list(range(first_id, first_id + 60))
    rows = ductda.barcode(table_of(points, id=ids), 0.3, **options).to_pylist()
    loops = [row for row in rows if row["dim"] == 1]
    lengths = [row["death"] - row["birth"] for row in loops]
    assert len(loops) > 2 and lengths == sorted(lengths, reverse=True)
    assert [row for row in rows if row["cycle"]] == loops[:2]
    check_cycles(brute_rips(points, 0.3, 2, ids), cycles_of(rows))


def test_ties_give_the_same_cycles_for_any_threads_memory_and_row_order():
    lattice = np.array(list(product(range(26), repeat=3)), float)
    rng = np.random.default_rng(0)
    table = table_of(lattice, id=np.arange(len(lattice))).filter(rng.random(len(lattice)) < 0.6)
    first = ductda.barcode(table, 1.5, homology=2, cycles=50, threads=1, memory="150MB")
    shuffled = table.take(rng.permutation(len(table)))
    assert ductda.barcode(shuffled, 1.5, homology=2, cycles=50, threads=4).equals(first)
    assert len(first) - first["cycle"].null_count == 50


def test_the_unit_square():
    merges = [(0, 0, 1, False)] * 3 + [(0, 0, INF, False)]
    assert bars_of(ductda.barcode(SQUARE, 1)) == [*merges, (1, 1, INF, True)]
    assert ductda.betti(SQUARE, 1, homology=3)["betti"].to_pylist() == [1, 1, 0, 0]
    for eps in (None, INF, math.sqrt(2), 100):
        assert bars_of(ductda.barcode(SQUARE, eps)) == [*merges, (1, 1, math.sqrt(2), False)]
    apart = ductda.barcode(SQUARE, 1 - 1e-9, cycles=True)
    assert bars_of(apart) == [(0, 0, INF, False)] + [(0, 0, INF, True)] * 3
    assert ductda.betti(SQUARE, 1 - 1e-9)["betti"].to_pylist() == [4, 0]


@pytest.mark.parametrize("side", [0.1, 0.01])
def test_a_small_square_far_from_the_origin(side):
    _, loops = ductda.to_persim(ductda.barcode(SQUARE * side + [500000.123, 5400000.456]))
    np.testing.assert_allclose(loops, [[side, side * math.sqrt(2)]], rtol=1e-6)


@pytest.mark.parametrize("eps", [None, 0, 5])
@pytest.mark.parametrize("count", [1, 2, 600])
def test_identical_points_are_one_component(count, eps):
    assert bars_of(ductda.barcode(np.ones((count, 2)), eps, homology=5)) == [(0, 0, INF, False)]


def test_a_repeated_point_leaves_no_bar():
    result = ductda.barcode(np.array([(0, 0), (0, 0), (1, 0)], float))
    assert bars_of(result) == [(0, 0, 1, False), (0, 0, INF, False)]


def test_the_corners_of_a_cube():
    result = ductda.barcode(np.array(list(product([0.25, 0.75], repeat=3))), homology=3)
    loop, sphere = (1, 0.5, 0.5**0.5, False), (3, 0.5**0.5, 0.75**0.5, False)
    assert bars_of(result)[8:] == [loop] * 5 + [sphere]
    assert ductda.summary(result)["bars"] == [8, 5, 0, 1]


def test_high_homology_costs_what_the_complex_does():
    points = np.random.default_rng(0).random((2000, 3))
    counts = ductda.summary(ductda.rips(points, 0.07, max_dim=None))["simplices"]
    betti = ductda.betti(points, 0.07, homology=5)["betti"].to_pylist()
    assert len(betti) == 6
    assert sum(betti[::2]) - sum(betti[1::2]) == sum(counts[::2]) - sum(counts[1::2])


def test_another_metric_with_no_eps():
    corners = ductda.barcode(SQUARE, metric="manhattan")
    assert bars_of(corners)[-1] == (1, 1, 2, False)


def test_spark_gives_the_same_bars_and_cycles(parity):
    points = np.concatenate([small_cloud(seed) for seed in range(4)])
    table = table_of(points, id=[f"p{i}" for i in range(56)], cloud=np.arange(56) // 14)
    result = parity(ductda.barcode, table, homology=2, cycles=True, by="cloud")
    assert result["cycle"].null_count < len(result)
    assert parity(ductda.betti, SQUARE, 1)["betti"].to_pylist() == [1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"field": 4}, "not a prime"),
        ({"field": 2.0}, "field must be a whole number"),
        ({"homology": -1}, "homology must be a whole number"),
        ({"homology": 10**9}, "at most 1,000"),
        ({"cycles": True, "field": 3}, "Z/2 only"),
        ({"cycles": "yes"}, "cycles must be a whole number"),
        ({"cycles": 2, "longest": 3}, "leave one of them out"),
        ({"eps": -1}, "eps must be a distance"),
    ],
)
def test_bad_options_are_refused_before_the_input_is_read(options, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.barcode("missing.csv", **options)


def test_betti_needs_eps_and_a_group_column_needs_a_free_name():
    with pytest.raises(ductda.InputError, match="eps= is needed"):
        ductda.betti(SQUARE)
    with pytest.raises(ductda.InputError, match="name of a result column"):
        ductda.barcode(table_of(SQUARE, Birth=[1, 1, 2, 2]), by="Birth")
