import threading
from datetime import date, datetime, timedelta, timezone
from functools import reduce

import numpy as np
import pandas as pd
import pytest
import scipy.stats

import ductda
from ductda.monoids import BloomFilter, HyperLogLog, Moments, Monoid, Product


def concatenation():
    """A user's monoid that shows any change of order. Only cloudpickle could pickle it."""

    class Concatenation(Monoid):
        def __init__(self, items=()):
            self.items = tuple(items)

        def identity(self):
            return Concatenation()

        def lift(self, values):
            return Concatenation(values.tolist())

        def merge(self, other):
            assert isinstance(other, Concatenation)
            return Concatenation(self.items + other.items)

    return Concatenation()


class MatrixProduct(Monoid):
    """Modulo a prime, so that the product is exact."""

    def __init__(self, matrix=((1, 0), (0, 1))):
        self.matrix = np.asarray(matrix)

    def identity(self):
        return MatrixProduct()

    def lift(self, values):
        return reduce(MatrixProduct.merge, map(MatrixProduct, values))

    def merge(self, other):
        return MatrixProduct(self.matrix @ other.matrix % 1_000_003)


@pytest.fixture
def sales():
    rng = np.random.default_rng(3)
    return pd.DataFrame(
        {
            "sale_id": rng.permutation(3000),
            "shop": rng.choice(["north", "süd", "007"], 3000),
            "price": rng.lognormal(size=3000),
            "buyer": [f"b{n}" for n in rng.integers(0, 150, 3000)],
        }
    )


@pytest.mark.parametrize("part_size", [7, 100_000])
def test_moments_of_groups_are_scipys(sales, part_size):
    found = ductda.fold(sales, Moments(), by="shop", part_size=part_size)
    assert list(found) == ["007", "north", "süd"]
    for shop, prices in sales.groupby("shop")["price"]:
        assert found[shop].count == len(prices)
        assert found[shop].variance == pytest.approx(prices.var())
        assert found[shop].kurtosis == pytest.approx(scipy.stats.kurtosis(prices))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_rows_arrive_in_their_order(sales, tmp_path, suffix):
    path = tmp_path / f"sales.{suffix}"
    sales.to_csv(path, index=False) if suffix == "csv" else sales.to_parquet(path)
    options = {"columns": "buyer", "where": "price > 0.5", "part_size": 101}
    kept = sales[sales.price > 0.5]
    assert ductda.fold(path, concatenation(), **options).items == tuple(kept.buyer)
    found = ductda.fold(path, concatenation(), "shop", **options)
    assert {shop: list(each.items) for shop, each in found.items()} == {
        shop: list(buyers) for shop, buyers in kept.groupby("shop")["buyer"]
    }


def test_a_large_table_keeps_its_order():
    values = np.random.default_rng(0).permutation(400_000)
    assert ductda.fold(values, concatenation(), memory="200MB").items == tuple(values.tolist())


def test_a_stack_of_matrices_is_multiplied_in_order():
    matrices = np.random.default_rng(1).integers(0, 50, (500, 2, 2))
    expected = reduce(lambda a, b: a @ b % 1_000_003, matrices)
    assert np.array_equal(ductda.fold(matrices, MatrixProduct(), part_size=33).matrix, expected)
    assert not np.array_equal(ductda.fold(matrices[::-1], MatrixProduct()).matrix, expected)


def test_parts_are_lifted_side_by_side():
    both_started = threading.Barrier(2, timeout=60)

    class Waiting(Moments):
        def lift(self, values):
            both_started.wait()
            return super().lift(values)

    assert ductda.fold(np.arange(4.0), Waiting(), part_size=2, threads=2).mean == 1.5


def test_a_product_runs_its_factors_in_one_pass(sales):
    prices = Product(Moments(), BloomFilter(3000))
    found = ductda.fold(sales, Product({"price": prices, "buyer": HyperLogLog()}), part_size=500)
    moments, seen = found["price"]
    assert moments.mean == pytest.approx(sales.price.mean())
    assert seen == BloomFilter(3000).lift(sales.price.to_numpy())
    assert found["buyer"] == HyperLogLog().lift(list(sales.buyer))
    assert found + found.identity() == found


def test_several_columns_are_rows_and_keys_are_left_out():
    table = {"place_id": [7, 9], "lat": [1.5, 2.5], "lon": [3.0, 4.0], "name": ["a", "b"]}
    assert ductda.fold(table, concatenation()).items == ([1.5, 3.0], [2.5, 4.0])
    assert ductda.fold({"id": [2**60 + 1]}, concatenation()).items == (2**60 + 1,)


def test_no_rows_give_the_monoid_as_it_was():
    start = Moments().lift([1.0, 3.0])
    assert ductda.fold({"x": [5.0]}, start, where="x < 0") == start
    assert ductda.fold({"x": [5.0]}, start).mean == 3


@pytest.mark.parametrize(
    ("data", "monoid", "options", "message"),
    [
        ({"x": [1.0], "y": [2.0]}, Moments(), {}, "'x', 'y'; choose with columns="),
        ({"x": [1.0], "y": [2.0]}, Product(Moments()), {}, "choose with columns="),
        ({"a": ["p"], "b": ["q"]}, HyperLogLog(), {}, "'a', 'b'; choose"),
        ({"x": [1.0, None]}, Moments(), {}, "row 1 .* missing.* where="),
        ({"g": ["a", None], "x": [1, 2]}, Moments(), {"by": "g"}, "row 1 .*'g'"),
        ({"x": [1.0]}, Moments(), {"by": "g"}, "no column 'g'; give by="),
        ({"x": [1.0]}, Moments, {}, r"such as Moments\(\)"),
        ({"x": [1.0]}, Moments(), {"thread": 1}, "use threads="),
        ({"x": [1.0]}, Product({"x": Moments()}), {"columns": "x"}, "leave out columns="),
    ],
)
def test_what_is_refused(data, monoid, options, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.fold(data, monoid, **options)


def test_a_stray_word_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("x\n1.5\n2.5\nlost\n3.5\n")
    with pytest.raises(ductda.InputError, match=r"line 4, column 'x': 'lost' is not a number"):
        ductda.fold(tmp_path / "a.csv", concatenation())


@pytest.mark.parametrize("code", ["007", "C536379", "1" + "0" * 18 + "7"])
def test_a_text_files_codes_stay_as_written(tmp_path, code):
    codes = ["10", "11", "12", code, "13"]
    (tmp_path / "a.csv").write_text("code\n" + "\n".join(codes))
    assert ductda.fold(tmp_path / "a.csv", concatenation()).items == tuple(codes)


def test_padded_numbers_still_have_moments(tmp_path):
    (tmp_path / "a.csv").write_text("month\n07\n11\n")
    assert ductda.fold(tmp_path / "a.csv", Moments()).mean == 9


def test_a_bare_list_may_hold_text():
    for given in (["b", "007"], np.array(["b", "007"])):
        assert ductda.fold(given, concatenation()).items == ("b", "007")


def test_a_sketch_knows_a_moment_in_any_form():
    moments = pd.to_datetime(
        ["2020-01-02", "2020-01-03T10:00", "2020-01-04T00:00:00.000000001"], format="ISO8601"
    )
    seen = ductda.fold({"at": moments}, BloomFilter(1000))
    in_oslo = datetime(2020, 1, 3, 11, tzinfo=timezone(timedelta(hours=1)))
    assert seen.contains([date(2020, 1, 2), "2020-01-02", in_oslo, *moments]).all()
    assert date(2020, 1, 4) not in seen


@pytest.mark.parametrize("part_size", [1, 100])
def test_lists_of_any_length_are_pooled(part_size):
    table = {"tags": [["a", "b"], [], ["a"]], "marks": [[1.0], [2.0, 6.0], []]}
    both = Product({"tags": HyperLogLog(), "marks": Moments()})
    found = ductda.fold(table, both, part_size=part_size)
    assert (found["tags"].distinct_count, found["marks"].mean) == (2, 3)


def test_dates_and_numbers_share_a_row():
    table = {"day": [date(2020, 1, 2)], "price": [1.5]}
    found = ductda.fold(table, concatenation(), columns=["day", "price"])
    assert found.items == ([date(2020, 1, 2), 1.5],)


def test_a_merge_in_place_keeps_the_groups_apart():
    class Total(Monoid):
        def __init__(self, total=0):
            self.total = total

        def identity(self):
            return Total()

        def lift(self, values):
            return Total(values.sum())

        def merge(self, other):
            self.total += other.total
            return self

    found = ductda.fold({"g": [*"aba"], "x": [1, 20, 300]}, Total(), "g", part_size=1)
    assert {group: each.total for group, each in found.items()} == {"a": 301, "b": 20}


def test_spark_gives_the_same_summaries(sales, spark):
    monoid = Product({"price": Moments(), "buyer": concatenation()})
    expected = ductda.fold(sales, monoid, "shop", part_size=211)
    found = ductda.fold(sales, monoid, "shop", part_size=211, engine="spark")
    assert list(found) == list(expected)
    for shop in expected:
        assert found[shop]["price"] == expected[shop]["price"]
        assert found[shop]["buyer"].items == expected[shop]["buyer"].items
