from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.spatial.distance import pdist

import ductda

SHOPS = """\
town,id,x,kind,note
Oslo,a,0,food,one
Rome,a,7,toys,two
Oslo,b,1,toys,three
Oslo,c,9,food,four
Rome,b,8,toys,five
Bern,z,3,,six
"""


def shuffled_groups():
    random = np.random.default_rng(0)
    groups = random.permutation(np.repeat([3, 1, 2, 4], [60, 9, 70, 12]))
    columns = {"x": random.random(len(groups)), "y": random.random(len(groups))}
    return pa.table(columns | {"g": groups, "kind": random.choice(list("abc"), len(groups))})


@pytest.mark.parametrize(
    "options",
    [
        {"k": 4, "seed": 2},
        {"k": 4, "measure": "star", "effort": 0},
        {"min_distance": 0.3, "metric": "manhattan"},
        {"k": 4, "category": "kind", "quota": 2, "effort": 0},
        {"k": 4, "category": "kind", "quota": 2, "measure": "edge", "effort": 0},
    ],
    ids=str,
)
def test_each_group_gets_what_it_would_get_alone(options):
    """The two large groups go through a core-set of several parts."""
    table, options = (
        shuffled_groups(),
        options | {"columns": "x,y", "coreset_size": 16, "part_size": 40},
    )
    result = ductda.diverse(table, by="g", **options)
    alone = [ductda.diverse(table, where=f"g = {g}", **options) for g in (1, 2, 3, 4)]
    expected = [{"g": g} | row for g, one in enumerate(alone, 1) for row in one.to_pylist()]
    assert result.to_pylist() == expected
    for key in ("value", "upper_bound"):
        least = min(ductda.summary(one)[key] for one in alone)
        assert ductda.summary(result)[key] == pytest.approx(least)


def test_short_groups_repeated_ids_and_whole_rows(cli):
    Path("shops.csv").write_text(SHOPS)
    options = ["--by", "town", "--category", "kind", "--whole-rows", "-o", "out.parquet"]
    cli("diverse", "shops.csv", "-k", 2, "--include", "b", *options)
    rows = pq.read_table("out.parquet").to_pydict()
    assert list(rows) == ["town", "rank", "id", "x", "kind", "note"]
    assert (rows["town"], rows["rank"]) == (["Oslo", "Oslo", "Rome"], [0, 1, 0])
    assert rows["note"] == ["three", "four", "five"]
    found = ductda.summary(ductda.diverse("shops.csv", 3, by="town"))
    assert (found["k"], found["groups"], found["short_groups"], found["value"]) == (6, 3, 2, 1)
    assert ductda.diverse("shops.csv", by="town", include="c,a")["id"].to_pylist() == list("caa")


def test_large_groups_keep_their_included_rows():
    table = pa.table({"x": np.arange(40.0), "g": ["a", "b"] * 20})
    options = {"include": [11, 20], "coreset_size": 5, "whole_rows": True}
    result = ductda.diverse(table, 2, "clique", by="g", **options)
    assert result.select(["g", "x"]).to_pydict() == {
        "g": ["a", "a", "b", "b"],
        "x": [20, 0, 11, 39],
    }


@pytest.mark.parametrize("saved", [None, "earlier.csv"])
def test_an_earlier_result_is_extended_in_each_group(tmp_path, saved):
    """The groups share their ids, and the earlier result has more rows than k."""
    table = {"id": [0, 1, 2, 3, 4] * 2, "g": [7] * 5 + [8] * 5, "x": [0, 9, 1, 5, 2, 1, 0, 2, 4, 9]}
    path = saved and tmp_path / saved
    earlier = ductda.diverse(table, 2, by="g", output=path)
    result = ductda.diverse(table, 3, by="g", include=path or earlier, whole_rows=True)
    assert [sorted(half[:2]) + half[2:] for half in np.reshape(result["x"], (2, 3)).tolist()] == [
        [0, 9, 5],
        [0, 9, 4],
    ]


def test_categories_as_pandas_writes_arrays_and_counts_them(tmp_path):
    kinds = [np.array(["food", "toys"]), np.array(["food"]), np.array(["food"])]
    pd.DataFrame({"x": [0.5, 3, 9], "kind": kinds}).to_csv(tmp_path / "shops.csv", index=False)
    quota = pd.Series(["food", "toys"]).value_counts()
    result = ductda.diverse(tmp_path / "shops.csv", category="kind", quota=quota)
    assert sorted(result["id"].to_pylist()) == [0, 2]


def test_long_vectors_in_groups():
    points = np.random.default_rng(0).random((30, 80))
    table = pa.table({"v": list(points), "g": np.arange(30) // 15})
    found = ductda.summary(ductda.diverse(table, 2, "clique", by="g", metric="angular"))
    widest = [np.arccos(1 - pdist(half, "cosine")).max() for half in np.split(points, 2)]
    assert found["value"] == pytest.approx(min(widest))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "g", "stream": True}, "one group at a time"),
        ({"by": "rank"}, "name of a result column"),
        ({"by": "g", "include": [7]}, "has the id '7'"),
        ({"by": "g", "include": pa.table({"g": ["a"], "id": [1]})}, "'a' has no row with the id"),
        ({"by": "h", "include": [0, 1]}, "group 'e' has 2 ids, more than k = 1"),
    ],
)
def test_refusals(options, message):
    table = {"x": [0.5, 2.0], "g": ["a", "b"], "rank": ["c", "d"], "h": ["e", "e"]}
    with pytest.raises(ductda.InputError, match=message):
        ductda.diverse(table, 1, **options)


def test_spark_picks_the_same_rows(parity):
    table = shuffled_groups()
    options = {"category": "kind", "quota": 2, "coreset_size": 12, "part_size": 65, "effort": 0}
    parity(ductda.diverse, table, 4, "edge", by="g", where="g < 3", whole_rows=True, **options)
