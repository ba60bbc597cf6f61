"""Ranked graphs for the kernel tests, as (vertex_count, src, dst, distance)."""

import math

import numpy as np
from homology_oracle import flag_filtration
from scipy.spatial import cKDTree

from ductda.kernels.homology import flag_barcode
from ductda.kernels.homology.result import HomologyOptions
from ductda.kernels.job import Job


def ranked(count, pairs, distance):
    pairs = np.asarray(pairs, np.int32).reshape(-1, 2)
    order = np.lexsort((pairs[:, 1], pairs[:, 0], distance))
    return count, pairs[order, 0], pairs[order, 1], np.asarray(distance, float)[order]


def neighbours(points, eps=np.inf):
    points = np.asarray(points, float)
    pairs = cKDTree(points).query_pairs(eps, output_type="ndarray")
    distance = np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1)
    return ranked(len(points), pairs, distance)


def random_graph(seed):
    """In turn: arbitrary lengths, few lengths, a cube, a sphere, and a lattice with repeats."""
    rng = np.random.default_rng(seed)
    if seed % 5 < 2:
        count = int(rng.integers(6, 15))
        pairs = np.column_stack(np.triu_indices(count, 1))
        pairs = pairs[rng.random(len(pairs)) < rng.uniform(0.5, 1)]
        lengths = rng.integers(0, 5, len(pairs)) if seed % 5 else rng.random(len(pairs))
        return ranked(count, pairs, lengths)
    if seed % 5 == 2:
        return neighbours(rng.random((70, 3)), rng.uniform(0.25, 0.4))
    if seed % 5 == 3:
        points = rng.normal(size=(20, rng.integers(3, 5)))
        return neighbours(points / np.linalg.norm(points, axis=1)[:, None], rng.uniform(1.3, 1.75))
    return neighbours(rng.integers(0, 4, (40, 3)), rng.choice([1, 1.5, 1.8]))


def side_by_side(graphs):
    """The graphs as groups of one graph, and each group's first vertex."""
    start = np.cumsum([0] + [graph[0] for graph in graphs])
    src, dst = (np.concatenate([g[i] + start[k] for k, g in enumerate(graphs)]) for i in (1, 2))
    return (start[-1], src, dst, np.concatenate([graph[3] for graph in graphs])), start[:-1]


def filtration_of(graph, max_dim):
    count, *columns = graph
    return flag_filtration(range(count), zip(*(c.tolist() for c in columns), strict=True), max_dim)


def triples(bars):
    return list(zip(bars.dim.tolist(), bars.birth.tolist(), bars.death.tolist(), strict=True))


def with_cycles(bars):
    """The (dim, birth, death, cycle) of the bars that have a cycle."""
    by_bar, by_simplex = bars.cycle_offsets()
    simplices = [part.tolist() for part in np.split(bars.cycle_vertices, by_simplex[1:-1])]
    rows = [(*bar, simplices[by_bar[i] : by_bar[i + 1]]) for i, bar in enumerate(triples(bars))]
    return [row for row in rows if row[3]]


def persistence(
    count, src, dst, distance, *, group_start=(0,), threads=2, memory=None, cycles=False, **options
):
    job = Job(threads=threads, memory=memory, advice="a smaller --eps or --homology")
    wanted = HomologyOptions(cycles=math.inf if cycles is True else cycles, **options)
    bounds = np.append(group_start, count).astype(np.int64)
    return flag_barcode(job, src, dst, distance, bounds, wanted)
