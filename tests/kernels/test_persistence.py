import functools
import math
from itertools import combinations, product

import numpy as np
import pytest
from graphs import (
    filtration_of,
    neighbours,
    persistence,
    random_graph,
    ranked,
    side_by_side,
    triples,
)
from homology_oracle import textbook_barcode

from ductda.errors import InputError, LimitError

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
LARGEST_PRIME = 2**31 - 1


@functools.cache
def expected(seed, field):
    return textbook_barcode(filtration_of(random_graph(seed), 4), 3, field)


@pytest.mark.parametrize("field", [2, 3, LARGEST_PRIME])
@pytest.mark.parametrize("collapse", [True, False])
def test_random_graphs_agree_with_the_textbook(field, collapse, layout, buffers, monkeypatch):
    if not collapse:
        monkeypatch.setattr("ductda.kernels.homology.barcode._COLLAPSE_FROM", math.inf)
    for seed in range(40):
        bars = persistence(*random_graph(seed), homology=3, field=field)
        assert sorted(triples(bars)) == expected(seed, field), seed


@pytest.mark.parametrize("homology", [0, 1, 2])
def test_lower_homology_gives_the_lower_bars(homology):
    for seed in range(40):
        bars = persistence(*random_graph(seed), homology=homology)
        assert sorted(triples(bars)) == [bar for bar in expected(seed, 2) if bar[0] <= homology]


@pytest.mark.parametrize("batch_size", [300, 10**6])
def test_each_group_gets_its_own_barcode(batch_size, layout, monkeypatch):
    monkeypatch.setattr("ductda.kernels.homology._BATCH_SIZE", batch_size)
    lone = ranked(1, [], [])
    graph, start = side_by_side([lone, *map(random_graph, range(40)), lone])
    bars = persistence(*graph, homology=3, group_start=start)
    group = np.searchsorted(start, bars.vertex, side="right") - 1
    found = [[] for _ in start]
    for index, bar in zip(group, triples(bars), strict=True):
        found[index].append(bar)
    point = [(0, 0, math.inf)]
    assert list(map(sorted, found)) == [point, *(expected(seed, 2) for seed in range(40)), point]
    assert np.all(np.diff(group) >= 0)


def test_threads_and_memory_do_not_change_the_result():
    graph = neighbours(np.random.default_rng(0).random((1200, 3)), 0.17)
    one = persistence(*graph, homology=2, cycles=True, threads=1)
    many = persistence(*graph, homology=2, cycles=True, threads=5, memory=5_000_000)
    assert all(map(np.array_equal, one, many))


@pytest.mark.parametrize(("field", "dims"), [(2, [1, 2]), (3, []), (LARGEST_PRIME, [])])
def test_the_projective_plane_has_homology_over_z2_only(field, dims):
    # The barycentric subdivision of its six-vertex triangulation is a flag complex.
    triangles = ["012", "023", "034", "045", "015", "124", "235", "134", "245", "135"]
    faces = sorted({f for t in triangles for size in (1, 2, 3) for f in combinations(t, size)})
    pairs = [
        (i, j) for (i, a), (j, b) in combinations(enumerate(map(set, faces)), 2) if a < b or b < a
    ]
    lengths = np.random.default_rng(0).random(len(pairs))
    bars = persistence(*ranked(len(faces), pairs, lengths), homology=2, field=field)
    assert bars.dim[bars.death == math.inf].tolist() == [0, *dims]


def test_square():
    assert triples(persistence(*neighbours(SQUARE, 1)))[-1] == (1, 1, math.inf)
    assert sorted(triples(persistence(*neighbours(SQUARE)))) == [
        *[(0, 0, 1)] * 3,
        (0, 0, math.inf),
        (1, 1, math.sqrt(2)),
    ]


@pytest.mark.parametrize("count", [0, 1, 4])
def test_no_edges(count):
    bars = persistence(*ranked(count, [], []), homology=3, cycles=True)
    assert triples(bars) == [(0, 0, math.inf)] * count


def test_identical_points_leave_no_bar_even_in_high_dimensions():
    bars = persistence(*neighbours([(0, 0)] * 200 + [(1, 0)]), homology=10**9)
    assert sorted(triples(bars)) == [(0, 0, 1), (0, 0, math.inf)]


def test_cube_corners():
    bars = persistence(*neighbours(list(product([0.25, 0.75], repeat=3))), homology=3)
    assert triples(bars)[8:] == [(1, 0.5, 0.5**0.5)] * 5 + [(3, 0.5**0.5, 0.75**0.5)]


def test_a_seven_sphere_among_a_million_vertices():
    corners = np.arange(16) * 66_000
    pairs = list(combinations(range(16), 2))
    lengths = [2 if a + 8 == b else 1 for a, b in pairs]
    bars = persistence(*ranked(10**6, corners[pairs], lengths), homology=9, field=5)
    assert (bars.dim[-2:].tolist(), bars.birth[-1], bars.death[-1]) == ([0, 7], 1, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"field": 1}, "not a prime"),
        ({"field": 49}, "not a prime"),
        ({"field": 2**61 - 1}, "up to 2147483647"),
        ({"cycles": True, "field": 3}, "Z/2 only"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        persistence(*neighbours(SQUARE), **options)


def test_a_reduction_that_outgrows_the_budget_is_refused():
    graph = neighbours(np.random.default_rng(0).normal(size=(200, 200)))
    persistence(*graph, homology=1, memory=2_000_000)
    with pytest.raises(LimitError, match="2 MB"):
        persistence(*graph, homology=5, memory=2_000_000)
