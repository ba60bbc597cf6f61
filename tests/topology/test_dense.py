"""Barcodes for which the kernel measures all pairs itself."""

import math

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial.distance import pdist

import ductda
from ductda.kernels.homology import ranking
from ductda.kernels.job import Job
from ductda.kernels.long_vectors import as_points
from ductda.topology.persistence import flag


def awkward(seed, count, dimensions):
    """In turn: no ties; exact ties and repeats; ties that differ in the last bits."""
    rng = np.random.default_rng(seed)
    if seed % 3 == 0:
        return rng.normal(size=(count, dimensions))
    return rng.integers(1, 6, (count, dimensions)) * (1.0 if seed % 3 == 1 else 0.1)


def ranked_by_numpy(points, eps):
    lengths, (a, b) = pdist(points, "cityblock"), np.triu_indices(len(points), 1)
    reach = np.zeros(len(points))
    np.maximum.at(reach, np.r_[a, b], np.r_[lengths, lengths])
    centre = reach.argmin()
    kept = (lengths <= eps) & ((lengths < reach[centre]) | (a == centre) | (b == centre))
    order = np.argsort(lengths[kept], kind="stable")
    return np.column_stack([a, b])[kept][order], np.count_nonzero(lengths <= eps)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("sizes", [[700], [1, 40, 2, 1, 129]])
def test_edges_are_in_the_order_of_length_then_vertices(seed, sizes):
    points, bounds = awkward(seed, sum(sizes), 2), np.cumsum([0, *sizes])
    eps = math.inf if seed < 3 else np.quantile(pdist(points, "cityblock"), 0.3, method="lower")
    job = Job(threads=3, memory=None, advice="")
    cloud = as_points(job, points, "manhattan", (), False, 1.0)
    ends, count = ranking.ranked_edges(job, cloud, bounds, eps)
    groups = [ranked_by_numpy(group, eps) for group in np.split(points, bounds[1:-1])]
    assert count == sum(within for _, within in groups)
    expected = [edges + first for (edges, _), first in zip(groups, bounds, strict=False)]
    assert np.array_equal(ends, np.concatenate(expected))


@pytest.mark.parametrize(
    ("seed", "dimensions", "scale", "options"),
    [
        (0, 3, 1, {"homology": 2}),
        (1, 4, 1, {"homology": 3}),
        (2, 3, 1, {"eps": 0.3}),
        (0, 70, 1, {}),
        (0, 3, 1e200, {}),
        (0, 3, 1e-200, {}),
        (2, 5, 1, {"metric": "manhattan"}),
        (0, 5, 1, {"metric": "chebyshev"}),
        (2, 5, 1, {"metric": "cosine"}),
        (0, 5, 1, {"metric": "angular"}),
        (0, 2, 25, {"metric": "haversine"}),
        (0, 2, 1, {"period": 1.5}),
    ],
)
def test_bars_and_cycles_have_the_bits_that_sql_gives(seed, dimensions, scale, options):
    points = awkward(seed, 200, dimensions) * scale
    ours = ductda.barcode(points, cycles=True, **options)
    in_sql = ductda.barcode(points, cycles=True, plan="grid", **options)
    assert ductda.summary(ours)["plan"] == "all pairs"
    assert ours.to_pylist() == in_sql.to_pylist()
    assert ductda.summary(ours)["edges"] == ductda.summary(in_sql)["edges"]


def test_small_and_large_groups_together():
    site = np.repeat(np.arange(5), [30, 1, 250, 2, 190])
    rows = np.random.default_rng(0).permutation(len(site))
    table = pa.table([site[rows], *awkward(0, len(site), 2).T], ["site", "x", "y"])
    ours, in_sql = (ductda.barcode(table, by="site", plan=plan) for plan in ("auto", "grid"))
    assert ours.to_pylist() == in_sql.to_pylist()


@pytest.mark.parametrize(("count", "homology", "field"), [(500, 1, 2), (400, 1, 5), (180, 2, 3)])
def test_a_noisy_sphere_with_repeats_agrees_with_ripser(count, homology, field):
    ripser = pytest.importorskip("ripser").ripser
    points = np.random.default_rng(count).normal(size=(count, homology + 1))
    points = np.round(20 * points / np.linalg.norm(points, axis=1)[:, None] + points)
    ours = ductda.to_persim(ductda.barcode(points, homology=homology, field=field))
    for mine, theirs in zip(ours, ripser(points, homology, coeff=field)["dgms"], strict=True):
        assert sorted(mine.astype(np.float32).tolist()) == sorted(theirs.tolist())


@pytest.mark.parametrize(("eps", "in_kernel"), [(0.05, False), (0.7, True)])
def test_with_an_eps_only_a_dense_graph_is_measured_in_the_kernel(eps, in_kernel):
    points = np.random.default_rng(0).random((2000, 3))
    summary = ductda.summary(ductda.barcode(points, eps))
    assert ("rank" not in summary["seconds"]) == in_kernel
    assert summary["edges"] == np.count_nonzero(pdist(points) <= eps)


@pytest.mark.parametrize("options", [{}, {"landmarks": 20}, {"standardize": True}])
def test_the_view_of_the_edges_holds_every_pair(options, tmp_path):
    bars = ductda.barcode(awkward(0, 40, 2), db=tmp_path / "kept.duckdb", **options)
    with duckdb.connect(tmp_path / "kept.duckdb") as connection:
        edges = connection.sql("FROM ductda.edges").to_arrow_table()
    assert len(edges) == ductda.summary(bars)["edges"] == math.comb(options.get("landmarks", 40), 2)
    assert set(bars["death"].to_pylist()) - {math.inf} <= set(edges.columns[-1].to_pylist())


def test_identical_points_and_one_far_away():
    bars = ductda.barcode([[0.0, 0.0]] * 600 + [[1e9, 0.0]], homology=2)
    assert bars["death"].to_pylist() == [math.inf, 1e9]


@pytest.mark.parametrize("homology", [1, 2])
def test_a_cloud_runs_in_the_memory_that_was_forecast(homology):
    points = np.random.default_rng(0).normal(size=(3200, 3))
    points /= np.linalg.norm(points, axis=1)[:, None] if homology == 1 else 1
    with pytest.raises(ductda.LimitError, match=r"edges, which need 10\d MB"):
        ductda.barcode(np.vstack([points, points[:100] + 1]), None, homology, memory="100MB")
    assert ductda.barcode(points, None, homology, memory="100MB", cycles=1)["dim"][-1].as_py() > 0


def test_the_progress_line_follows_the_kernel(monkeypatch):
    seen, compute, reduce = [], flag._compute, flag.cloud_barcode

    def spy(run, *arguments):
        def reporting(*given):
            found = reduce(*given)
            seen.append(run.journal.percent_done())
            return found

        monkeypatch.setattr(flag, "cloud_barcode", reporting)
        return compute(run, *arguments)

    monkeypatch.setattr(flag, "_compute", spy)
    ductda.barcode(awkward(0, 300, 3))
    assert 50 < seen[0] <= 100
