import math
import re

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from exact_moments import HARD_COLUMNS, as_row, assert_exact, assert_rows_close, random_split
from scipy import stats

import ductda
from ductda.monoids import HyperLogLog, Moments

COLUMNS = ["name", "count", "mean", "variance", "skewness", "kurtosis", "min", "max"]


def merged(tables, folder, engines=("duckdb",), **options):
    for number, table in enumerate(tables):
        engine = engines[number % len(engines)]
        ductda.profile(table, sample=0, save=folder / f"{number}.profile", engine=engine, **options)
    return ductda.merge_profiles(folder / "*.profile")


def assert_close(found, expected):
    assert found.schema.equals(expected.schema)
    for row, wanted in zip(found.to_pylist(), expected.to_pylist(), strict=True):
        assert_rows_close(row, wanted)


def test_several_parts_match_scipy():
    random = np.random.default_rng(1)
    points = np.c_[np.sort(random.gamma(2, size=150_000)), random.integers(-9, 9, 150_000)]
    result = ductda.profile(points, 0.25, sample=0)
    assert result.column_names == [*COLUMNS, "distinct_count", "non_dispersion"]
    for row, values in zip(result.to_pylist(), points.T, strict=True):
        described = stats.describe(values)
        expected = [described.nobs, *described[2:], *described.minmax]
        assert [row[name] for name in COLUMNS[1:]] == pytest.approx(expected, rel=1e-10)
        assert row["distinct_count"] == pytest.approx(len(set(values)), rel=0.05)
        assert row["distinct_count"] == min(HyperLogLog().lift(values).distinct_count, 150_000)
        counts = np.unique(np.floor(values / 0.25), return_counts=True)[1]
        assert row["non_dispersion"] == (counts**2).sum()


@pytest.mark.parametrize("parts", [1, 4])
def test_hard_columns_equal_exact_fractions(tmp_path, parts):
    table = pa.table(HARD_COLUMNS)
    result = merged([table.take(rows) for rows in random_split(range(300), 0, parts)], tmp_path)
    assert result["name"].to_pylist() == list(HARD_COLUMNS)
    for row in result.to_pylist():
        assert_exact(row, HARD_COLUMNS[row["name"]])
        assert row["distinct_count"] == pytest.approx(len(set(HARD_COLUMNS[row["name"]])), rel=0.05)


def edge_values():
    """Each power of two and its neighbours, where a logarithm may round either way."""
    powers = 2.0 ** np.arange(-1074, 1024)
    sizes = np.r_[powers, np.nextafter(powers, 0), np.nextafter(powers, 9e307), powers * 2**0.5]
    return np.r_[sizes, -sizes, np.finfo(float).max]


def test_sql_hashes_as_python_does(tmp_path):
    values = edge_values()
    ductda.profile(pa.table({"x": values}), sample=0, save=tmp_path / "p")
    rows = pq.read_table(tmp_path / "p", filters=[("monoid", "=", "registers")])
    registers = np.zeros(4096, np.uint8)
    registers[rows["register"].to_numpy()] = rows["rank"].to_numpy()
    assert np.array_equal(registers, HyperLogLog().lift(values).state)


# The digits of the standard deviation that survive reading the data as doubles.
NIST = {"Lew": 14, "Lottery": 14, "Mavro": 13, "Michelso": 13}
NIST |= {"NumAcc1": 14, "NumAcc2": 14, "NumAcc3": 9, "NumAcc4": 8}


@pytest.mark.parametrize("name", NIST)
def test_nist_sets_whole_and_split(reference, tmp_path, name):
    path = reference / "moments" / f"{name}.dat"
    text = path.read_text()
    mean, deviation = map(float, re.findall(r"^Sample (?:Mean|Standard).*: +(\S+)", text, re.M))
    skip = max(n for n, line in enumerate(text.splitlines(), 1) if line.startswith("---"))
    values = np.loadtxt(path, skiprows=skip)
    rows = [
        *ductda.profile(path, skip=skip, sample=0).to_pylist(),
        *merged([pa.table({"y": y}) for y in random_split(values, 0, 2)], tmp_path).to_pylist(),
        *(as_row(Moments().fold(random_split(values, n, n))) for n in (1, 2, 30, len(values))),
    ]
    for row in rows:
        assert_exact(row, values)
        assert row["mean"] == pytest.approx(mean, rel=1e-14, abs=0)
        assert math.sqrt(row["variance"]) == pytest.approx(
            deviation, rel=10.0 ** -NIST[name], abs=0
        )


def grouped_rows():
    random = np.random.default_rng(2)
    sites = [*random.choice(["b", "it's"], 299), "alone"]
    return pa.table({"site": sites, "x": random.normal(size=300), 'y"; --': random.random(300)})


def test_groups_are_profiled_apart_and_merge(tmp_path):
    table = grouped_rows()
    whole = ductda.profile(table, 0.1, by="site", sample=0)
    assert whole["site"].to_pylist() == ["alone", "alone", "b", "b", "it's", "it's"]
    assert whole["variance"][0].as_py() is None
    for row in whole[2:].to_pylist():
        assert_exact(row, table[row["name"]].to_numpy()[table["site"].to_numpy() == row["site"]])
    assert_close(merged([table[:100], table[100:]], tmp_path, eps=0.1, by="site"), whole)


def test_the_database_has_a_view_and_it_follows_the_data(tmp_path):
    for values in ([1.0, 3.0], [1.0, 5.0]):
        result = ductda.profile(
            pa.table({"x": values}), sample=0, db=tmp_path / "kept.duckdb", replace=True
        )
        with duckdb.connect(tmp_path / "kept.duckdb") as connection:
            assert connection.sql("FROM ductda.profile").to_arrow_table().equals(result)
        assert result["mean"].to_pylist() == [np.mean(values)]


def test_spark_agrees_and_its_profiles_merge_with_duckdbs(spark, tmp_path):
    table, options = grouped_rows(), {"eps": 0.1, "by": "site"}
    whole = ductda.profile(table, **options)
    on_spark = ductda.profile(table, **options, engine="spark")
    assert_close(on_spark, whole)
    for key in ("nearest_neighbour", "duplicates"):
        assert ductda.summary(on_spark)[key] == ductda.summary(whole)[key]
    ours, theirs = (ductda.summary(result)["suggestions"] for result in (whole, on_spark))
    assert [s["simplices"] for s in ours] == [s["simplices"] for s in theirs]
    assert_close(
        merged([table[:100], table[100:]], tmp_path, ("spark", "duckdb"), **options), whole
    )

    hard = {name: np.resize(values, len(edge_values())) for name, values in HARD_COLUMNS.items()}
    hard = pa.table({"edge": edge_values(), **hard})
    found = ductda.profile(hard, 1e-300, sample=0, save=tmp_path / "edge", engine="spark")
    expected = ductda.profile(hard, 1e-300, sample=0, save=tmp_path / "expected")
    assert_close(found[1:], expected[1:])
    order = [("axis", "ascending"), ("register", "ascending")]
    only = {"filters": [("monoid", "=", "registers")]}
    registers = [pq.read_table(tmp_path / n, **only).sort_by(order) for n in ("edge", "expected")]
    assert registers[0].equals(registers[1])
