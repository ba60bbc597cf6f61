import numpy as np
import pyarrow as pa
import pytest
from exact_moments import HARD_COLUMNS, as_row, assert_exact, assert_rows_close, random_split

from ductda import InputError
from ductda.monoids import BloomFilter, HyperLogLog, Moments
from ductda.monoids.hashing import hashes


def assert_same(one, other):
    if isinstance(one, Moments):
        assert_rows_close(as_row(one), as_row(other))
    else:
        assert one == other


@pytest.mark.parametrize("monoid", [Moments(), HyperLogLog(), BloomFilter(500)], ids=type)
def test_the_laws(monoid):
    for seed in range(40):
        random = np.random.default_rng(seed)
        parts = [
            random.normal(random.normal(), size=random.choice([0, 1, 2, 50]))
            * 10.0 ** random.integers(-3, 4)
            for _ in range(3)
        ]
        a, b, c = map(monoid.lift, parts)
        assert a + a.identity() == a == a.identity() + a
        assert_same((a + b) + c, a + (b + c))
        assert_same(a + b, b + a)
        assert_same(a + b + c, monoid.lift(np.concatenate(parts)))
        assert_same(a, monoid.fold(parts[0]))
        assert a == monoid.lift(parts[0]), "merging must change neither side"


@pytest.mark.parametrize("name", HARD_COLUMNS)
@pytest.mark.parametrize("parts", [1, 2, 17, 300])
def test_moments_equal_exact_fractions(name, parts):
    values = HARD_COLUMNS[name]
    assert_exact(as_row(Moments().fold(random_split(values, parts, parts))), values)


def test_moments_of_more_rows_than_an_integer_could_merge():
    many = Moments().lift([1, 2, 6])
    for _ in range(70):
        many += many
    assert (many.count, many.mean) == (3 * 2**70, 3)
    assert (many.variance, many.kurtosis) == pytest.approx((14 / 3, -1.5))


@pytest.mark.parametrize("count", [1, 10, 1000, 10_000, 300_000])
def test_distinct_counts_are_within_four_standard_errors(count):
    steps = np.arange(count)
    for values in (steps, steps * 0.001, steps * 2.0**32, 1 + steps * 2.0**-52):
        found = HyperLogLog().lift(np.tile(values, 2)).distinct_count
        assert found == pytest.approx(count, rel=4 * 1.04 / 64)
    assert HyperLogLog().distinct_count == 0


def test_each_bit_of_a_number_reaches_each_bit_of_its_hash():
    values = np.random.default_rng(0).uniform(2, 1000, 4000)
    for bit in range(64):
        flipped = (values.view(np.uint64) ^ np.uint64(1 << bit)).view(np.float64)
        changed = np.unpackbits((hashes(values) ^ hashes(flipped)).view(np.uint8)).reshape(-1, 64)
        assert np.abs(changed.mean(axis=0) - 0.5).max() < 0.045


@pytest.mark.parametrize("error", [0.1, 0.01, 0.001])
def test_a_bloom_filter_misses_nothing_and_keeps_its_error(error):
    seen = BloomFilter(20_000, error).fold(np.split(np.arange(20_000), 4))
    assert seen.contains(np.arange(20_000)).all()
    assert seen.contains(np.arange(20_000, 320_000)).mean() == pytest.approx(error, rel=0.25)


def test_values_are_told_apart_by_what_they_are_and_not_by_their_container():
    seen = BloomFilter(100, 1e-9).lift([1, "two", -0.0, 2**60 + 1, 2**60 + 256, 10**400])
    assert all(value in seen for value in (1.0, "two", 0, 2**60 + 1, 10**400))
    assert not any(value in seen for value in ("1", 2, "tw", 2**60, 2**60 + 2))
    assert seen.contains(np.array([2**60 + 1, 2**60 + 256, 2**60])).tolist() == [True, True, False]
    assert seen.contains(pa.array(["two", "three"])).tolist() == [True, False]
    assert seen.contains(np.array([1, 3], np.uint8)).tolist() == [True, False]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Moments().lift([1, np.nan]), "finite"),
        (lambda: Moments().lift(["a"]), "need numbers"),
        (lambda: Moments() + HyperLogLog(), "cannot merge"),
        (lambda: HyperLogLog() + HyperLogLog(14), "precision=14"),
        (lambda: BloomFilter(10) + BloomFilter(11), "capacity=11"),
        (lambda: HyperLogLog().lift([1, None]), "None"),
        (lambda: HyperLogLog().lift(np.array([np.nan])), "nan"),
        (lambda: BloomFilter(10**12), "lower capacity"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()
