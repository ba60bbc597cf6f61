"""Pruning a dense graph changes no bar."""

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
from homology_oracle import check_cycles, closed_walks, textbook_barcode

from ductda.kernels.homology import HomologyOptions, barcode
from ductda.kernels.homology.pruning import pruned_stages
from ductda.kernels.job import Job


@pytest.fixture
def always_pruned(monkeypatch):
    """Also for small graphs, in many short stages, and with no edges kept as shortcuts."""
    monkeypatch.setattr(barcode, "is_pruned", lambda _, edges, homology: edges > 0)
    monkeypatch.setattr("ductda.kernels.homology.pruning._LEAST_STEP", 1)
    monkeypatch.setattr("ductda.kernels.homology.pruning._SHORTCUTS", 0)
    monkeypatch.setattr("ductda.kernels.homology.pruning._MOST_SAMPLED_WORDS", 2)


def on_sphere(rng, count, dimensions=3):
    points = rng.normal(size=(count, dimensions))
    return points / np.linalg.norm(points, axis=1)[:, None]


def larger_graph(seed):
    """With long bars, late births, ties, repeats, missing edges, or no geometry at all."""
    rng = np.random.default_rng(seed)
    count = int(rng.integers(60, 140))
    around, through = rng.uniform(0, 2 * np.pi, (2, count))
    ring = np.column_stack([np.cos(around), np.sin(around)])
    if seed % 8 == 0:
        pairs = np.column_stack(np.triu_indices(count // 2, 1))
        return ranked(count // 2, pairs, rng.integers(0, 40, len(pairs)))
    points = [
        on_sphere(rng, count),
        on_sphere(rng, count, 4),
        np.round(on_sphere(rng, count) * 3),
        np.column_stack([ring, np.cos(through), np.sin(through)]),
        ring[np.argsort(around)] + rng.normal(0, 0.05, ring.shape),
        rng.normal(0, 0.1, (count, 3)) + np.vstack([np.eye(3), -np.eye(3)])[np.arange(count) % 6],
        rng.normal(size=(count, 10)),
    ][seed % 8 - 1]
    _, src, dst, distance = neighbours(points)
    kept = slice(len(src) if seed % 3 else int(len(src) * rng.uniform(0.2, 0.7)))
    return count, src[kept], dst[kept], distance[kept]


@pytest.mark.parametrize("field", [2, 3])
def test_small_graphs_agree_with_the_textbook(field, always_pruned):
    for seed in range(40):
        graph = random_graph(seed)
        expected = textbook_barcode(filtration_of(graph, 3), 2, field)
        for homology in range(3):
            bars = persistence(*graph, homology=homology, field=field)
            assert sorted(triples(bars)) == [bar for bar in expected if bar[0] <= homology], seed


@pytest.mark.parametrize("homology", [1, 2])
def test_larger_graphs_have_the_bars_of_the_whole_graph(homology, request):
    graphs = [larger_graph(seed) for seed in range(48)]
    expected = [sorted(triples(persistence(*graph, homology=homology))) for graph in graphs]
    request.getfixturevalue("always_pruned")
    for seed, graph in enumerate(graphs):
        assert sorted(triples(persistence(*graph, homology=homology))) == expected[seed], seed


@pytest.mark.parametrize("homology", [1, 2])
def test_cycles_of_the_pruned_graph_represent_the_bars(homology, always_pruned):
    for seed in range(25):
        graph = random_graph(seed)
        bars = persistence(*graph, homology=homology, cycles=True)
        assert len(with_cycles(bars)) == np.count_nonzero(bars.dim)
        check_cycles(filtration_of(graph, homology + 1), with_cycles(bars))


def test_the_projective_plane_keeps_its_torsion():
    x, y, z = on_sphere(np.random.default_rng(0), 300).T
    graph = neighbours(
        np.column_stack([x * x, y * y, z * z, *(2**0.5 * np.array([x * y, x * z, y * z]))])
    )
    for field, dims in ((2, [1, 2]), (3, [])):
        bars = persistence(*graph, homology=2, field=field)
        assert bars.dim[(bars.dim > 0) & (bars.death - bars.birth > 0.5)].tolist() == dims


def test_threads_and_neighbouring_groups_change_nothing():
    large = neighbours(on_sphere(np.random.default_rng(0), 220))
    one = persistence(*large, homology=2, cycles=True, threads=1)
    assert all(map(np.array_equal, one, persistence(*large, homology=2, cycles=True, threads=5)))
    graph, start = side_by_side([random_graph(2), large, random_graph(3)])
    bars = persistence(*graph, homology=2, group_start=start)
    own = (start[1] <= bars.vertex) & (bars.vertex < start[2])
    assert [bar for bar, is_own in zip(triples(bars), own, strict=True) if is_own] == triples(one)


@pytest.mark.parametrize(("homology", "most"), [(1, 10), (2, 40)])
def test_few_edges_remain_even_of_sorted_points(homology, most):
    points = on_sphere(np.random.default_rng(0), 600)
    count, src, dst, _ = neighbours(points[np.argsort(points[:, 0])], 1.7)
    job = Job(threads=2, memory=None, advice="")
    *_, kept = pruned_stages(job, np.column_stack([src, dst]), count, HomologyOptions(homology))
    assert len(kept) < most * count < len(src) / 4


def test_a_loop_that_is_born_late_is_still_a_short_walk():
    angle = np.linspace(0, 1.8 * np.pi, 900)
    graph = neighbours(np.column_stack([np.cos(angle), np.sin(angle)]))
    ((_, birth, _, cycle),) = with_cycles(persistence(*graph, cycles=1))
    (walk,) = closed_walks(cycle)
    assert len(walk) < 2 * (2 * math.pi / birth)
