import math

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
    with_cycles,
)
from homology_oracle import check_cycles, closed_walks


@pytest.mark.parametrize("homology", [1, 2])
def test_every_cycle_represents_its_bar(homology, layout, buffers):
    kinds = set()
    for seed in range(40):
        graph = random_graph(seed)
        bars = persistence(*graph, homology=homology, cycles=True)
        found = with_cycles(bars)
        assert len(found) == np.count_nonzero(bars.dim)
        check_cycles(filtration_of(graph, homology + 1), found)
        assert all(closed_walks(cycle) for dim, _, _, cycle in found if dim == 1)
        kinds |= {(dim, death == math.inf) for dim, _, death, _ in found}
    assert len(kinds) == 2 * homology, "finite and infinite bars of each dimension were checked"


@pytest.mark.parametrize("cycles", [True, 7])
def test_cycles_in_a_larger_cloud(cycles):
    graph = neighbours(np.random.default_rng(1).random((600, 3)), 0.21)
    bars = persistence(*graph, homology=2, cycles=cycles)
    check_cycles(filtration_of(graph, 3), with_cycles(bars))


def test_longest_bars_of_each_group(monkeypatch):
    monkeypatch.setattr("ductda.kernels.homology._BATCH_SIZE", 500)
    graphs = [random_graph(seed) for seed in range(20)]
    graph, start = side_by_side(graphs)
    found = with_cycles(persistence(*graph, homology=2, cycles=2, group_start=start))
    for first, group in zip(start, graphs, strict=True):
        own = [
            (*bar, (np.array(cycle) - first).tolist())
            for *bar, cycle in found
            if first <= cycle[0][0] < first + group[0]
        ]
        check_cycles(filtration_of(group, 3), own)
        lengths = [d - b for dim, b, d in triples(persistence(*group, homology=2)) if dim]
        assert sorted(d - b for _, b, d, _ in own) == sorted(lengths)[-2:]


def test_a_cylinder_needs_both_rims_for_the_bar_that_joining_them_ends():
    rims = [(0, 1), (1, 2), (2, 3), (0, 3), (4, 5), (5, 6), (6, 7), (4, 7)]
    wall = [(i, 4 + (i + turn) % 4) for i in range(4) for turn in (0, 1)]
    graph = ranked(8, rims + wall, [1] * 4 + [2] * 4 + [3] * 8)
    walks = {
        (birth, death): sorted(map(sorted, closed_walks(cycle)))
        for _, birth, death, cycle in with_cycles(persistence(*graph, cycles=True))
    }
    assert walks == {(1, math.inf): [[0, 1, 2, 3]], (2, 3): [[0, 1, 2, 3], [4, 5, 6, 7]]}


@pytest.mark.parametrize("homology", [1, 2])
def test_the_loop_around_a_thick_ring_is_short(homology):
    rng = np.random.default_rng(0)
    angle, radius = rng.uniform(0, 2 * np.pi, 400), rng.uniform(0.8, 1.2, 400)
    points = np.column_stack([np.cos(angle), np.sin(angle)]) * radius[:, None]
    bars = persistence(*neighbours(points), homology=homology, cycles=1)
    ((_, birth, _, cycle),) = with_cycles(bars)
    (walk,) = closed_walks(cycle)
    assert len(walk) < 2 * (2 * np.pi / birth)


@pytest.mark.parametrize(
    ("bars", "message"),
    [
        ([(1, 1, 2, [(0, 1), (1, 2), (2, 3)])], "boundary is not zero"),
        ([(1, 0.5, 2, [(0, 1), (1, 2), (2, 3), (3, 0)])], "at birth"),
        ([(1, 1, 3, [(0, 1), (1, 2), (2, 3), (3, 0)])], "from death on"),
        ([(1, 1, 2, [(0, 1), (1, 2), (2, 3), (3, 0)])] * 2, "not independent"),
    ],
)
def test_the_checker_rejects_false_cycles(bars, message):
    square = ranked(4, [(0, 1), (1, 2), (2, 3), (0, 3), (0, 2)], [1, 1, 1, 1, 2])
    with pytest.raises(AssertionError, match=message):
        check_cycles(filtration_of(square, 2), bars)
