"""`epsilon` makes a core-set as large as it must be, and a second pass keeps it small."""

import diversity_oracle as oracle
import numpy as np
import pyarrow as pa
import pytest

import ductda
from ductda.geometry import centres
from ductda.kernels.diversity import swaps
from ductda.kernels.diversity.cloud import Cloud
from ductda.tools.diversity import picking, stream

FORMS = pytest.mark.parametrize("streamed", [False, True], ids=["batch", "stream"])


def pick(data, *arguments, **options):
    result = ductda.diverse(data, *arguments, **options)
    return result["id"].to_pylist(), ductda.summary(result)


@FORMS
@pytest.mark.parametrize(("measure", "share"), [("edge", 1), ("clique", 24), ("tree", 12)])
def test_a_smaller_epsilon_gives_a_finer_core_set(measure, share, streamed):
    points, sizes = np.random.default_rng(0).random((3000, 2)), []
    for epsilon in (2, 0.02):
        _, found = pick(points, 4, measure, epsilon=epsilon, stream=streamed, effort=0)
        assert share * found["coreset_radius"] <= epsilon * found["value"]
        sizes.append(found["coreset"])
    assert sizes[0] < sizes[1]


@pytest.mark.parametrize("measure", oracle.RATIOS)
def test_epsilon_keeps_its_ratio_against_exhaustive_search(measure, monkeypatch):
    monkeypatch.setattr("ductda.tools.diversity.batch.FEW_POINTS", 0)
    for module in (centres, picking):
        monkeypatch.setattr(module, "default_cap", lambda k, *_: k)
    random = np.random.default_rng(1)
    points = random.random((7, 2))[np.arange(14) % 7] + random.random((14, 2)) / 200
    _, found = pick(points, 3, measure, epsilon=0.1, effort=0)
    best = oracle.best(measure, oracle.distances_of(points), 3)
    assert 0 < found["coreset_radius"] < 0.01
    assert best <= oracle.RATIOS[measure] * 1.1 * found["value"]


def test_an_epsilon_out_of_reach_is_refused_with_one_that_works(monkeypatch):
    monkeypatch.setattr(picking, "_MOST_CENTRES", 500)
    points = np.random.default_rng(0).random((3000, 3))
    with pytest.raises(ductda.LimitError, match="500 centres are too few") as refusal:
        pick(points, 4, epsilon=1e-3, effort=0)
    advised = float(str(refusal.value).split("give epsilon=")[1].split()[0])
    assert pick(points, 4, epsilon=advised, effort=0)[1]["coreset"] == 500


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epsilon": 0}, "above 0"),
        ({"epsilon": 1, "coreset_size": 9}, "leave one out"),
        ({"epsilon": 1, "min_distance": 1}, "leave one out"),
        ({"epsilon": 1, "stream": True}, "give a file"),
    ],
)
def test_refusals_of_epsilon(options, message):
    with pytest.raises(ductda.InputError, match=message):
        pick(pa.table({"x": [0.5, 2.0]}).to_reader(), 2, **options)


def test_a_second_pass_needs_far_fewer_delegates_for_the_same_value():
    table = pa.table({"point": list(np.random.default_rng(0).random((20_000, 2)))})
    options = {"k": 64, "measure": "clique", "stream": True, "part_size": 7000, "effort": 0}
    _, once = pick(table.to_reader(), **options)
    _, twice = pick(table, **options)
    assert (once["passes"], twice["passes"]) == (1, 2)
    assert twice["coreset"] <= 12 * 64 < once["coreset"] / 10
    assert twice["value"] == pytest.approx(once["value"], rel=0.01)
    assert twice["upper_bound"] == pytest.approx(once["upper_bound"])


@pytest.mark.parametrize("seed", range(12))
def test_two_passes_against_exhaustive_search(seed, monkeypatch):
    """Far clusters that come late, so that anchors merge; with copies and included rows."""
    monkeypatch.setattr(stream, "_MOST_ONE_PASS_DELEGATES", 0)
    random = np.random.default_rng(seed)
    places = random.random((3 + seed, 1)) + 100 * random.integers(0, 3, (3 + seed, 1))
    points, k = np.sort(places[random.integers(0, len(places), 13)], axis=0), 4 + seed % 2
    measure, included = ("clique", "star", "bipartition")[seed % 3], [5] * (seed % 4 == 1)
    options = {"coreset_size": k, "part_size": 5, "effort": 0, "include": included}
    ids, found = pick(points, k, measure, stream=True, **options)
    distances = oracle.distances_of(points)
    distinct, best = oracle.best_without_needless_copies(
        measure, distances, k, set(included).issubset
    )
    assert len(set(ids)) == k and oracle.distinct(distances, ids) == distinct
    assert best <= oracle.RATIOS[measure] * found["value"] and found["passes"] == 2
    assert oracle.best(measure, distances, k) <= found["upper_bound"]


def test_counts_that_were_copies_take_another_pass(monkeypatch):
    """The two ends are one point each, so the rest must come from the clusters beside them."""
    monkeypatch.setattr(stream, "_MOST_ONE_PASS_DELEGATES", 0)
    near = np.arange(5) * 1e-6
    points = np.r_[[0.0, 10.0] * 30, 1 + near, 9 + near, 4, 4.5, 5, 5.5, 6][:, None]
    ids, found = pick(points, 8, "clique", stream=True, coreset_size=9, effort=0)
    assert sorted(points[ids, 0].round(3)) == [0, 1, 1, 1, 9, 9, 9, 10] and found["passes"] == 3


def test_quotas_for_many_rows_hold_few_distances(monkeypatch):
    random = np.random.default_rng(0)
    table = pa.table({"v": list(random.random((300, 2))), "kind": random.choice(list("abc"), 300)})
    options = {"category": "kind", "quota": 4, "effort": 0}
    expected, sizes, between = pick(table, 12, **options), [], Cloud.between

    def counted(cloud, job, rows, columns=None):
        sizes.append((found := between(cloud, job, rows, columns)).shape)
        return found

    monkeypatch.setattr(swaps, "MOST_HELD_DISTANCES", 0)
    monkeypatch.setattr(Cloud, "between", counted)
    found = pick(table, 12, **options)
    assert (found[0], found[1]["value"]) == (expected[0], expected[1]["value"])
    assert (1, 300) in sizes and (12, 300) not in sizes
