import math

import numpy as np
import pytest
from metric_oracle import assert_edges, cloud, eps_between, formula, grouped
from oracle import edges_of

import ductda
from ductda.geometry.search import block_join


@pytest.mark.parametrize(
    ("metric", "dimensions", "periods", "plan"),
    [
        ("euclidean", 2, [1, 3], "grid"),
        ("manhattan", 18, [1, 2, math.inf] * 6, "grid"),
        ("euclidean", 70, None, "blocks"),
        ("chebyshev", 5, None, "principal"),
        ("cosine", 70, None, "principal"),
    ],
)
def test_same_bits_and_brute_force(parity, metric, dimensions, periods, plan):
    points, measure = cloud(0, metric, dimensions, count=30), formula(metric, periods)
    eps = eps_between(points, measure)
    result = parity(ductda.edges, points, eps, metric=metric, period=periods, plan=plan)
    assert_edges(result, points, eps, measure)


@pytest.mark.parametrize(("metric", "plan"), [("haversine", "grid"), ("angular", "blocks")])
def test_trigonometric_metrics_equal_brute_force(spark, metric, plan):
    points = cloud(1, metric, 4)
    eps = eps_between(points, formula(metric))
    result = ductda.edges(points, eps, metric=metric, plan=plan, engine="spark")
    assert_edges(result, points, eps, formula(metric))


def test_standardized_groups_in_stripes(parity, monkeypatch):
    monkeypatch.setattr(block_join, "_MOST_STRIPE_POINTS", 40)
    table = grouped([cloud(seed, "euclidean", 3, count=30) * 10**seed for seed in range(2)])
    assert parity(ductda.edges, table, 1, by="g", standardize=True, plan="blocks").num_rows


def test_long_vectors_are_standardized_and_profiled(parity):
    points = cloud(0, "euclidean", 70, count=12)
    table = grouped([points, points * 10])
    assert parity(ductda.edges, table, 12, by="g", standardize=True).num_rows
    found = ductda.summary(ductda.profile(points, engine="spark"))
    assert found["suggestions"] == ductda.summary(ductda.profile(points))["suggestions"]


def test_sets_are_packed_on_the_cluster_and_rows_are_centred(spark, parity):
    flags = np.random.default_rng(0).random((30, 60)) < 0.3
    flags[:2] = False
    rows = [
        (at, "".join(map(str, row * 1)), row.tolist(), [f"t{bit}" for bit in np.flatnonzero(row)])
        for at, row in enumerate(flags)
    ]
    frame = spark.createDataFrame(
        rows, "id long, bits string, flags array<boolean>, tags array<string>"
    )
    expected = edges_of(ductda.edges(flags, 0.8, metric="jaccard"))
    frame = frame.selectExpr("*", "to_json(tags) AS written")
    for column in ("bits", "flags", "tags", "written"):
        found = ductda.edges(frame, 0.8, metric="jaccard", columns=column, engine="spark")
        assert edges_of(found) == expected
    assert parity(
        ductda.edges, cloud(0, "cosine", 70, count=30), 0.3, metric="correlation"
    ).num_rows
