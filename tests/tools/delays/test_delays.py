import datetime as dt
import json
import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import ductda

SMALL = {"dimension": 2, "delay": 1}
GAPPY = {"t": [0, 1, 2, 5, 6, 7], "x": [10.0, 11, 12, 15, 16, 17]}


def rows(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def two_sensors(rng, lengths=(23, 31)):
    """Shuffled rows, and each sensor's in the order of time."""
    series = {
        sensor: [(f"r{sensor}-{at}", *rng.normal(size=2)) for at in range(length)]
        for sensor, length in enumerate(lengths)
    }
    listed = [
        {"id": name, "sensor": sensor, "when": 0.1 * at, "level": u, "v": v}
        for sensor, samples in series.items()
        for at, (name, u, v) in enumerate(samples)
    ]
    return pa.Table.from_pylist(listed).take(rng.permutation(len(listed))), series


@pytest.mark.parametrize(
    ("dimension", "delay", "window", "step"),
    [(3, 2, None, None), (3, 2, 11, 3), (2, 4, 5, None), (1, 1, 4, 9), (2, 1, 25, 1)],
)
def test_equal_to_slicing(dimension, delay, window, step):
    table, series = two_sensors(np.random.default_rng(0))
    span, expected, number = (dimension - 1) * delay + 1, [], 0
    for sensor, samples in series.items():
        width = window or len(samples)
        for first in range(0, len(samples) - width + 1, step or width):
            for at in range(first, first + width - span + 1):
                names, us, vs = zip(*samples[at : at + span : delay], strict=True)
                expected.append((sensor, *([number] if window else []), names[0], *us, *vs))
            number += 1
    options = {"dimension": dimension, "delay": delay, "window": window, "step": step}
    found = ductda.delays(table, order="when", by="sensor", **options)
    assert rows(found) == expected
    assert ductda.summary(found)["windows"] == (number if window else None)


@pytest.mark.parametrize("file", [None, "clouds.csv", "clouds.parquet"])
@pytest.mark.parametrize("measure", [{"metric": "cosine"}, {"dtm": 2}])
def test_the_result_feeds_barcode_without_its_numeric_group(tmp_path, file, measure):
    table, _ = two_sensors(np.random.default_rng(1))
    options = {"order": "when", "by": "sensor", "window": 10, **SMALL}
    clouds = ductda.delays(table, **options)
    if file:
        ductda.delays(table, output=tmp_path / file, **options)
    bars = ductda.barcode(tmp_path / file if file else clouds, by="window", **measure)
    assert ductda.summary(bars)["columns"] == ["level_0", "level_1", "v_0", "v_1"]
    assert rows(bars) == rows(ductda.barcode(clouds.drop_columns("sensor"), by="window", **measure))
    assert ductda.summary(bars)["groups"] == 5


def test_neither_the_window_nor_the_group_is_ever_a_coordinate(shell, tmp_path):
    table = {"g": [5] * 8 + [700] * 8, "x": np.sin(np.arange(16))}
    ductda.delays(table, by="g", window=4, output=(path := tmp_path / "w.parquet"), **SMALL)
    assert ductda.summary(ductda.barcode(path, by="g", complex="alpha"))["columns"] == [
        "x_0",
        "x_1",
    ]
    counted = shell(ductda.macros() + "SELECT count(*) AS n FROM rips_edges('w.parquet', 3);")
    assert json.loads(counted.stdout) == [{"n": 12 * 11 // 2}]
    other = {"z": [0.5, 1], "window": [2.5, 3], "id": [0, 1], "x": [0.0, 1]}
    assert ductda.summary(ductda.edges(other, 1))["columns"] == ["z", "window", "x"]


@pytest.mark.parametrize("times", [{}, {"t": range(6)}])
def test_the_advice_for_a_missing_value_works_as_printed(times):
    table = pa.table({**times, "x": [1.0, 2, np.nan, 4, 8, 16]})
    with pytest.raises(ductda.InputError) as refused:
        ductda.delays(table, **SMALL)
    advised = dict(re.findall(r'(\w+)="(.*?)"', str(refused.value)))
    assert rows(ductda.delays(table, **SMALL, **advised)) == [(0, 1, 2), (3, 4, 8), (4, 8, 16)]


def test_gaps():
    with pytest.raises(ductda.InputError, match=r'time 5 comes 3 after.*gaps="split"'):
        ductda.delays(GAPPY, **SMALL)
    split = [(0, 10, 11), (1, 11, 12), (3, 15, 16), (4, 16, 17)]
    assert rows(ductda.delays(GAPPY, gaps="split", **SMALL)) == split
    assert rows(ductda.delays(GAPPY, gaps="ignore", **SMALL)) == sorted([*split, (2, 12, 15)])


def test_rows_left_out_are_gaps_but_other_groups_are_not():
    table = {"g": ["a", "b"] * 4, "x": [0.5, 1, 2, 3, 4, 5, 6, 7]}
    assert rows(ductda.delays(table, by="g", **SMALL))[0] == ("a", 0, 0.5, 2)
    with pytest.raises(ductda.InputError, match=r"row 4 .* leaves a gap"):
        ductda.delays(table, by="g", where="x <> 2", **SMALL)


@pytest.mark.parametrize(
    ("repeats", "middle"), [("mean", (1, 3.5)), ("first", (1, 2.5)), ("last", (2, 4.5))]
)
def test_repeated_times(repeats, middle):
    table = {"time": [0, 1, 1, 2], "x": [1, 2.5, 4.5, 8]}
    with pytest.raises(ductda.InputError, match="time 1 is repeated"):
        ductda.delays(table, **SMALL)
    found = ductda.delays(table, repeats=repeats, **SMALL)
    assert rows(found) == [(0, 1, middle[1]), (*middle, 8)]


@pytest.mark.parametrize(
    "times",
    [
        ["2024-01-01", "2024-02-01", "2024-03-01", "2024-04-01"],
        [f"2024-10-27T{time}" for time in ("01:00+02:00", "02:00+02:00", "02:00+01:00", "02:00Z")],
        [f"2024-03-31 00:00:00.00{at}" for at in range(4)],
    ],
)
def test_dates_in_a_file(tmp_path, times):
    lines = [f"{time},{at}.5\n" for at, time in enumerate(times)]
    (path := Path(tmp_path / "a.csv")).write_text("Month,x\n" + "".join(lines[::-1]))
    assert ductda.delays(path, **SMALL)["x_1"].to_pylist() == [1.5, 2.5, 3.5]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ({"t": ["31-12-20", "01-01-21"], "x": [1.0, 2]}, {}, "'31-12-20' is not a number, or"),
        ({"t": [0, np.inf], "x": [1.0, 2]}, {}, "'inf' is not a number, or"),
        ({"year": [1700, 1701, 1702, 1703], "x": [1.5, 4, 2, 3]}, {}, "'year' rises in even steps"),
        ([1.0, np.nan, 2], {}, "not a finite number"),
        ([1.0, 2, 3], {"window": 4}, "has 3 samples"),
        ([1.0, 2, 3], {"dimension": 2, "delay": 3}, "spans 4 samples"),
        ([1.0], {}, "spans 2 samples"),
        ([1.0, 2, 3], {"step": 1}, "add window="),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.delays(data, **options)


@pytest.mark.parametrize(("period", "noise"), [(12, 0), (40, 0), (40.7, 0.3), (97.3, 0.05)])
def test_the_suggestion_opens_the_loop_of_a_wave(period, noise):
    wave = np.sin(np.arange(300) * 2 * np.pi / period)
    points = ductda.delays(1e6 + wave + np.random.default_rng(0).normal(0, noise, 300))
    assert period / 8 <= ductda.summary(points)["delay"] <= period / 3
    loops = np.sort(np.diff(ductda.to_persim(ductda.barcode(points))[1])[:, 0])
    assert loops[-1] > max(0.5, 2 * loops[:-1].max(initial=0))


def test_an_index_of_times_is_the_order():
    hours = pd.date_range("2024-03-31", periods=8, freq="h", tz="Europe/Oslo")
    flow = pd.Series(np.arange(8.0) ** 2, hours, name="flow")[::-1]
    assert ductda.delays(flow, **SMALL)["flow_0"].to_pylist() == [n**2 for n in range(7)]
    with pytest.raises(ductda.InputError, match="comes 7,200 s after"):
        ductda.delays(flow.drop(hours[4]), **SMALL)


def test_a_constant_series_gets_a_suggestion():
    assert ductda.delays(np.zeros(20)).column_names == ["id", "x1_0", "x1_1"]


def test_a_database_shows_the_points(tmp_path):
    found = ductda.delays(GAPPY, gaps="split", window=3, db=tmp_path / "a.duckdb", **SMALL)
    with duckdb.connect(tmp_path / "a.duckdb") as stored:
        assert stored.sql("FROM ductda.delays").fetchall() == rows(found)


def test_spark_gives_the_same_rows(parity):
    hours = [dt.datetime(2024, 3, 31) + dt.timedelta(hours=at) for at in range(30) if at != 12]
    table = pa.table({"g": ["a"] * 29, "at": hours, "x": np.sin(np.arange(29))})
    assert parity(ductda.delays, table, by="g", gaps="split", window=10, step=3).num_rows
