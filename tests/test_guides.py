"""Each guide prints what it shows, and what it finds is what was planted."""

import ast
import csv
import re
import shutil
from collections import Counter
from fnmatch import fnmatch
from itertools import combinations
from pathlib import Path

import duckdb
import numpy as np
import pytest
from guide_runner import follow, matches, steps_of

ROOT = Path(__file__).parent.parent
GUIDES = ROOT / "docs/guides"


@pytest.fixture
def guide(request, tmp_path, tmp_path_factory):
    """Follows the guide that the test is named after, in `tmp_path`. Gives each step's output."""
    name = request.node.name.removeprefix("test_").replace("_", "-")
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    done = follow(
        (GUIDES / f"{name}.md").read_text("utf-8"), tmp_path, tmp_path_factory.mktemp("site")
    )
    for step, printed in done:
        assert matches(step.shown, printed), f"{step.code}\nnow prints\n{printed}"
        assert "warning" not in printed.lower()
    ignored = [line.strip("/") for line in (ROOT / ".gitignore").read_text().splitlines()]
    left = {path.name for path in tmp_path.iterdir()} - {"fixtures"}
    assert [name for name in left if not any(fnmatch(name, rule) for rule in ignored)] == []
    return [printed for _, printed in done]


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def coordinates(rows, *names):
    return np.array([[float(row[name]) for name in names] for row in rows])


def distances(a, b):
    return np.linalg.norm(a[:, None] - b, axis=2)


def winds_around(loop, centre):
    z = (loop - centre) @ [1, 1j]
    return abs(round(np.angle(np.roll(z, -1) / z).sum() / (2 * np.pi))) == 1


def data_of(name):
    """The variables of a guide's first block, which makes its data."""
    variables = {}
    exec(steps_of((GUIDES / f"{name}.md").read_text())[0].code, variables)
    return variables


def test_places(guide, tmp_path):
    places = {int(row["id"]): row for row in rows_of(ROOT / "fixtures/places.csv")}
    lakes = [("West", (60.3, -32.0), 80), ("East", (59.7, -29.5), 50)]
    with duckdb.connect(tmp_path / "places.duckdb") as stored:
        bars = stored.sql(
            "SELECT death, cycle FROM ductda.barcode WHERE cycle IS NOT NULL ORDER BY death DESC"
        ).fetchall()
    for (death, cycle), (lake, centre, width) in zip(bars, lakes, strict=True):
        loop = [places[start] for start, _ in cycle]
        around = [c for _, c, _ in lakes if winds_around(coordinates(loop, "lat", "lon"), c)]
        assert around == [centre]
        assert 3**0.5 / 2 < death / width < 1
        assert np.mean([row["name"].startswith(f"{lake} Shore") for row in loop]) > 0.8


def test_sensors(guide, tmp_path):
    field = {row["id"]: row for row in rows_of(ROOT / "fixtures/field.csv")}
    channels = rows_of(tmp_path / "channels.csv")
    awake = coordinates([field[row["id"]] for row in channels], "x", "y")
    # The fence is a polygon just inside this oval.
    probes = np.mgrid[0:100:0.5, 0:70:0.5].reshape(2, -1).T
    probes = probes[np.linalg.norm(probes / [50, 35] - 1, axis=1) < np.cos(np.pi / 36)]
    assert distances(probes, awake).min(axis=1).max() <= 6

    hears = distances(awake, awake) <= 10
    channel = np.array([row["colour"] for row in channels])
    assert np.array_equal((hears @ hears) & (channel[:, None] == channel), np.eye(len(awake)))
    assert len(set(channel)) == hears.sum(axis=1).max() == 9

    loop = [field[name] for name in re.findall(r"\bs\d{3}\b", guide[-1])]
    assert winds_around(coordinates(loop, "x", "y"), (60, 40))
    left = coordinates(field.values(), "x", "y")
    left = left[np.abs(left - [60, 40]).sum(axis=1) > 12]
    *gap, width = map(float, re.search(r"\((\S+), (\S+)\) is (\S+)", guide[-1]).groups())
    assert distances(np.array([gap]), left).min() == pytest.approx(width, abs=1e-5)
    assert 6 < distances(probes, left).min(axis=1).max() <= width


def test_embeddings(guide):
    data = data_of("embeddings")
    picked = [int(word) for word in guide[1].splitlines()[0].split()[1:]]
    languages = data["documents"]["language"].take(picked).to_pylist()
    assert Counter(languages) == {"en": 6, "fr": 4, "de": 2}
    assert sorted(data["topic"][picked]) == list(range(12))
    units = [vector / np.linalg.norm(vector) for vector in data["vectors"][picked]]
    assert guide[2].startswith(f"{sum(np.arccos(a @ b) for a, b in combinations(units, 2)):.1f},")


def test_features(guide):
    assert float(guide[2].split()[-1]) > 0.75


def test_data_model(guide, tmp_path):
    schema = steps_of((GUIDES / "data-model.md").read_text())[0].code
    related = {
        name: [name, *re.findall(r"REFERENCES (\w+)", columns)]
        for name, columns in re.findall(r"EXISTS (\w+) (.*?);", schema, re.S)
    }
    assert len(related) == 10
    workers = [line.split()[2:] for line in guide[1].splitlines() if line.startswith("worker ")]
    printed = [(name, turn) for jobs in workers for turn, name in enumerate(jobs) if name != "-"]
    written = [(row["id"], row["round"]) for row in rows_of(tmp_path / "plan.csv")]
    for plan, rounds, at_once in [(printed, 3, 4), (written, 5, 2)]:
        assert sorted(name for name, _ in plan) == sorted(related)
        round_of = dict(plan)
        assert all(len({round_of[t] for t in tables}) == len(tables) for tables in related.values())
        sizes = Counter(round_of.values())
        assert (len(sizes), max(sizes.values())) == (rounds, at_once)


def test_shell(guide):
    ring = coordinates(rows_of(ROOT / "fixtures/ring.csv"), "x", "y")
    near = (distances(ring, ring) <= 0.2) - np.eye(200)
    assert np.linalg.matrix_rank(np.diag(near.sum(axis=1)) - near) == 199  # One piece.
    assert f"[200, {near.sum() / 2:.0f}, {np.trace(near @ near @ near) / 6:.0f}]" in guide[-1]
    ring_bar, next_bar = np.diff(np.array(re.findall(r"\d\.\d+", guide[-2]), float))[::2]
    assert 1 < ring_bar < 3**0.5 and next_bar < 0.1


def test_each_guide_has_a_test():
    names = [f"test_{page.stem.replace('-', '_')}" for page in GUIDES.glob("*.md")]
    assert names and set(names) <= set(globals())


@pytest.mark.parametrize(
    ("shown", "same"),
    [
        ("a 1\nb 0.333333333333334\ntime 9 s\n", True),
        ("a 1\n...\n", True),
        ("a 2\n...\n", False),
        ("...\nb 0.33334\n...\n", False),
        ("a 1\n", False),
        ("", False),
    ],
)
def test_shown_output_must_match(shown, same):
    assert matches(shown, "a  1\nb  0.333333333333333\ntime  0.1 s\n") == same


def test_loops_in_sql(guide):
    """The planted pond, at (30, 20) with radius 8, is the one long loop."""
    loops, shore = (printed.splitlines() for printed in guide[-2:])
    lengths = [float(line.split()[-1]) for line in loops[1:-1]]
    assert lengths[0] > 3 * lengths[1]
    _, x, y, nearest = map(float, shore[1].split())
    assert abs(x - 30) < 2 and abs(y - 20) < 2 and 8 <= nearest < 9


def test_duplicates_in_sql(guide):
    """Each of the 300 documents was planted with none, one or two near copies."""
    assert guide[0].split()[1] == "600" and guide[1].split()[1] == "300"
    assert [line.split()[1] for line in guide[2].splitlines()[1:-1]] == ["4", "4", "4"]


def test_cycle(guide):
    assert float(guide[-1].split()[-1]) < 0.6  # Hours, of 24.


def test_periods(guide):
    drift, pulse = map(ast.literal_eval, guide[-1].splitlines())
    assert drift["clear_windows"] <= 2 and pulse["clear_windows"] == 8
    assert drift["longest_loop"] > pulse["longest_loop"]
