import math
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from metric_oracle import (
    METRICS,
    assert_edges,
    cloud,
    edges,
    eps_between,
    grouped,
    of_group,
)
from oracle import awkward_cloud, brute_edges, brute_rips, edges_of, simplices_of
from scipy.spatial.distance import pdist

import ductda
from ductda.geometry.preparing import read_space
from ductda.geometry.search import block_join, choice, grid_join
from ductda.geometry.search.edges import plan_edges
from ductda.io.options import InputOptions
from ductda.kernels import products
from ductda.kernels.job import Job
from ductda.runtime.options import RunOptions
from ductda.runtime.run import Run

WIDE_PLANS = ["principal", "blocks"]


@pytest.fixture
def small_pieces(monkeypatch):
    """Several stripes, tiles and slices even for a small cloud."""
    monkeypatch.setattr(block_join, "_MOST_STRIPE_POINTS", 40)
    monkeypatch.setattr(products, "_TILE_ROWS", 3)
    monkeypatch.setattr(products, "_TILE_COLUMNS", 7)
    monkeypatch.setattr(grid_join, "_HASH_BYTES_PER_POINT", 2_000_000)


def flat_cloud(count, dimensions, spanned):
    rng = np.random.default_rng(0)
    return rng.random((count, spanned)) @ np.linalg.qr(rng.normal(size=(dimensions, spanned)))[0].T


@pytest.mark.parametrize("plan", WIDE_PLANS)
@pytest.mark.parametrize(("seed", "dimensions"), list(enumerate([1, 2, 5, 9, 24, 70, 4, 131])))
def test_plans_equal_brute_force_to_the_bit(plan, seed, dimensions):
    points, eps = awkward_cloud(seed, dimensions)
    result = ductda.edges(points, eps, plan=plan)
    assert ductda.summary(result)["plan"] == plan
    assert edges_of(result) == brute_edges(points, eps)


@pytest.mark.parametrize("metric", sorted(METRICS.keys() - {"euclidean"}))
def test_every_plan_gives_the_same_bits_in_each_metric(metric):
    points = cloud(5, metric, 12)
    found = edges(points, eps_between(points, METRICS[metric]), metric=metric, plan="grid")
    eps = max(found.values())
    for plan in WIDE_PLANS:
        result = ductda.edges(points, eps, metric=metric, plan=plan)
        assert edges_of(result) == found
    assert_edges(result, points, eps + 1e-9, METRICS[metric])


@pytest.mark.parametrize("plan", WIDE_PLANS)
@pytest.mark.parametrize(
    ("points", "eps"),
    [([[1, 2]], 1), ([[0, 0]] * 3, 0), ([[1, 2], [1, 2], [1, 3]], 0), ([[1], [9]], math.inf)],
)
def test_degenerate_clouds(plan, points, eps):
    assert edges(points, eps, plan=plan) == brute_edges(points, eps)


@pytest.mark.parametrize("dimensions", [3, 40, 700])
@pytest.mark.parametrize("reach", [1e-9, 1e-3, 0.3, 5])
def test_products_lose_no_pair_at_exactly_the_reach(dimensions, reach):
    rng = np.random.default_rng(dimensions)
    points = rng.normal(size=(300, dimensions)) * 10.0 ** rng.uniform(-3, 3, (300, 1))
    steps = rng.normal(size=points.shape)
    partners = points + steps * (reach / np.linalg.norm(steps, axis=1, keepdims=True))
    reach = np.linalg.norm(points - partners, axis=1).max()
    both = np.vstack([points, partners])
    block = products.Block(np.arange(600, dtype=np.int32), np.zeros(600, int), both)
    radius = np.linalg.norm(both, axis=1).max()
    job = Job(threads=1, memory=None, advice="")
    proposed = set(zip(*products.Proposer(block, reach, radius).pairs(job, block), strict=True))
    assert proposed >= {(i, i + 300) for i in range(300)}
    assert len(proposed) <= (pdist(both) <= 1.5 * reach).sum()


@pytest.mark.parametrize("plan", WIDE_PLANS)
def test_groups_in_pieces(small_pieces, plan):
    clouds = [cloud(seed, "euclidean", 6, count) for seed, count in enumerate([50, 4, 45])]
    result = ductda.edges(grouped(clouds), 1.2, by="g", plan=plan, memory="500MB")
    for number, points in enumerate(clouds):
        assert edges_of(of_group(result, number)) == brute_edges(points, 1.2)
    assert result.num_rows <= ductda.summary(result)["candidates"] <= 1225 + 6 + 990


@pytest.mark.parametrize(
    "options",
    [
        {"plan": "principal"},
        {"plan": "blocks"},
        {"metric": "angular", "standardize": True},
        {"period": 2},
    ],
)
def test_a_second_run_reuses_the_edges(tmp_path, monkeypatch, options):
    points = cloud(0, "euclidean", 6)
    first = ductda.rips(points, 0.9, db=tmp_path / "a.duckdb", threads=1, **options)
    monkeypatch.setattr(products.Proposer, "pairs", None)
    second = ductda.rips(points, 0.9, db=tmp_path / "a.duckdb", memory="1GB", **options)
    assert {"edges", "dim_2"} <= set(ductda.summary(second)["reused"])
    assert simplices_of(second) == simplices_of(first)
    if "plan" in options:
        assert simplices_of(first) == brute_rips(points, 0.9, 2)


@pytest.mark.parametrize("plan", WIDE_PLANS)
def test_a_forecast_or_a_refusal_does_not_find_all_edges(monkeypatch, plan):
    points = np.random.default_rng(0).normal(size=(5000, 8))
    seen = []
    pairs = products.Proposer.pairs
    monkeypatch.setattr("ductda.topology.forecast._TRIAL_CANDIDATES", 2e5)
    monkeypatch.setattr(
        products.Proposer,
        "pairs",
        lambda p, job, block: seen.extend(block.vertices) or pairs(p, job, block),
    )
    summary = ductda.summary(ductda.edges(points, 2, plan=plan, dry_run=True))
    assert summary["simplices"][1] == pytest.approx((pdist(points) <= 2).sum(), rel=0.3)
    with pytest.raises(ductda.LimitError):
        ductda.edges(points, 2, plan=plan, max_simplices=20_000)
    assert len(seen) < 2500


@pytest.mark.parametrize(
    ("count", "dimensions", "spanned", "eps", "plan"),
    [
        (200_000, 10, 5, 0.08, "principal"),
        (2500, 80, 80, 2.8, "blocks"),
        (5000, 4, 4, 0.02, "grid"),
    ],
)
def test_the_plan_suits_the_cloud(count, dimensions, spanned, eps, plan):
    points = flat_cloud(count, dimensions, spanned)
    with Run("test", RunOptions()) as run:
        space = read_space(run, points, InputOptions())
        chosen = choice.choose_plan(run.engine, space, eps).name
    assert chosen == plan


def test_a_far_outlier_does_not_spoil_the_products(monkeypatch):
    points = np.vstack([flat_cloud(2000, 30, 30), np.full(30, 1e40)])
    proposed, pairs = [], products.Proposer.pairs
    monkeypatch.setattr(
        products.Proposer,
        "pairs",
        lambda p, job, block: proposed.append(pairs(p, job, block)) or proposed[-1],
    )
    found = ductda.edges(points, 1.5, plan="blocks").num_rows
    assert found == (pdist(points) <= 1.5).sum()
    assert found <= sum(len(firsts) for firsts, _ in proposed) < 5 * found


def test_a_small_input_does_not_pay_for_a_choice(monkeypatch):
    monkeypatch.delattr(choice, "_Trial")
    assert ductda.summary(ductda.edges(cloud(0, "euclidean", 100), 5))["plan"] == "grid"


@pytest.mark.parametrize("plan", ["grid", *WIDE_PLANS])
def test_one_space_serves_several_scales_and_subsets(plan):
    points = cloud(1, "manhattan", 5)
    chosen = list(range(1, len(points), 3))
    with Run("test", RunOptions()) as run:
        engine = run.engine
        space = read_space(run, points, InputOptions(metric="manhattan", plan=plan))
        subset = space.subset(engine, engine.upload("chosen", pa.table({"vertex": chosen})))
        for part, ids, eps in [(space, range(50), 2), (subset, chosen, space.diameter)]:
            rows = engine.rows(plan_edges(run, part, eps).edges)
            found = {(row["v0"], row["v1"]): row["filtration"] for row in rows}
            assert found == brute_edges(points[list(ids)], eps, ids, METRICS["manhattan"])
    assert len(found) == math.comb(len(chosen), 2)


def test_block_products_do_not_wait_for_pandas_to_load():
    code = (
        "import sys, numpy, ductda; found = ductda.edges(numpy.eye(100), 2, plan='blocks'); "
        "print(len(found), 'pandas' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == [str(math.comb(100, 2)), "False"]
