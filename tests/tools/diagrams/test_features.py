"""Reading barcodes, and their features by each method."""

import json
import math
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from diagram_cases import from_gudhi, random_diagram

import ductda
from ductda.tools.diagrams.features import METHODS

INF = math.inf
BARS = "site,dim,birth,death\n007,0,0,inf\n007,0,0,1\n007,1,1,3\n007,1,2,inf\n08,0,0,2\n9,,,\n"


@pytest.fixture(autouse=True)
def bars_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bars.csv").write_text(BARS)


def matrix(table):
    return np.column_stack(table.columns[1:])


def diagrams(count=6):
    rng = np.random.default_rng(0)
    return [random_diagram(rng, 20, shape) for shape in ["plane", "ties"] * (count // 2)]


def by_definition(method, bars, grid):
    birth, death = bars.T[:, :, None]
    length = death - birth
    if method == "betti":
        return ((birth <= grid) & (grid < death)).sum(axis=0)
    if method == "image":
        step = grid[1] - grid[0]
        x, y = (axis.ravel() for axis in np.meshgrid(grid, grid - grid[0]))
        bumps = np.exp(-((birth - x) ** 2 + (length - y) ** 2) / (2 * step**2))
        return (length * bumps).sum(axis=0) / (2 * np.pi * step**2)
    if method == "statistics":
        shares = length / length.sum()
        each = [f(x) for x in (length, birth, death) for f in (np.mean, np.std, np.min, np.max)]
        longest = sorted([*length.ravel(), 0, 0, 0, 0], reverse=True)[1:5]
        return [len(bars), 0, -(shares * np.log(shares)).sum(), length.sum(), *each, *longest]
    tents = np.sqrt(2) * np.maximum(0, np.minimum(grid - birth, death - grid))
    if method == "silhouette":
        return (length * tents).sum(axis=0) / length.sum()
    return -np.sort(-np.vstack([tents, np.zeros((5, len(grid)))]), axis=0)[:5].ravel()


@pytest.mark.parametrize("method", METHODS)
def test_equal_to_the_definition(method):
    given = [bars for bars in diagrams() if len(bars)]
    grid = np.linspace(np.vstack(given).min(), np.vstack(given).max(), 9)
    found = matrix(ductda.features([[bars] for bars in given] + [[[]]], method, resolution=9))
    expected = [by_definition(method, bars, grid) for bars in given]
    np.testing.assert_allclose(found[:-1], expected, atol=1e-12)
    assert not found[-1].any()


def test_landscapes_equal_gudhis():
    # Debian's GUDHI may lack scikit-learn, of which this class needs only two empty bases.
    script = """
import importlib.util, types, unittest.mock
if not importlib.util.find_spec("sklearn"):
    for name in ("", ".preprocessing", ".metrics", ".exceptions", ".utils", ".cluster"):
        sys.modules["sklearn" + name] = unittest.mock.MagicMock()
    sys.modules["joblib"] = unittest.mock.MagicMock()
    bases = {name: type(name, (), {}) for name in ("BaseEstimator", "TransformerMixin")}
    sys.modules["sklearn.base"] = types.SimpleNamespace(**bases)
from gudhi.representations.vector_methods import Landscape
bars = [np.reshape(each, (-1, 2)) for each in given]
found = Landscape(3, 20, [-2.0, 4.0]).fit(bars).transform(bars)
"""
    options = {"layers": 3, "resolution": 20, "start": -2, "stop": 4}
    found = ductda.features([[bars] for bars in diagrams()], "landscape", **options)
    np.testing.assert_allclose(matrix(found), from_gudhi(script, diagrams()), atol=1e-12)


def test_a_bar_that_never_dies_is_counted_and_has_a_length_only_with_a_cap():
    def loops(**options):
        found = ductda.features("bars.csv", **options).to_pydict()
        assert found["site"] == ["007", "08", "9"]
        return [found[f"h1_{name}"] for name in ("bars", "infinite", "length_sum")]

    assert loops() == [[2, 0, 0], [1, 0, 0], [2, 0, 0]]
    assert loops(cap=7) == [[2, 0, 0], [1, 0, 0], [7, 0, 0]]
    curves = matrix(ductda.features("bars.csv", "betti", resolution=4))
    assert curves.tolist() == [[2, 1, 1, 1, 0, 1, 2, 1], [1, 1, 0, 0, 0, 0, 0, 0], [0] * 8]


def test_a_superlevel_barcode_mirrors_a_sublevel_one():
    bars = np.array([[0, INF], [1, 3], [2, 4]])
    for method in ("betti", "silhouette"):
        rising, falling = (ductda.features([b], method, resolution=5) for b in (bars, -bars))
        assert np.ravel(rising.columns).tolist() == np.ravel(falling.columns).tolist()[::-1]


def test_a_table_a_file_and_a_view_give_the_same(cli, project):
    ring = project / "fixtures/ring.csv"
    bars = ductda.barcode(ring, 0.9, cycles=True, db="a.duckdb")
    expected = matrix(ductda.features(bars))
    cli("barcode", ring, "--eps", 0.9, "-o", "ring.csv")
    pq.write_table(bars, "ring.parquet")
    bars.to_pandas().to_csv("indexed.csv")
    np.savetxt("plain.txt", np.column_stack(bars.columns[:3]))
    for given in ("ring.csv", "ring.parquet", "indexed.csv", "plain.txt", ductda.to_persim(bars)):
        np.testing.assert_allclose(matrix(ductda.features(given)), expected)
    for method in ("betti", "statistics"):
        cli("features", "ductda.barcode", "--db", "a.duckdb", "--method", method)
    cli("compare", "ductda.barcode", "ring.csv", "--db", "a.duckdb")
    np.testing.assert_allclose(
        matrix(ductda.query("FROM ductda.features", db="a.duckdb")), expected
    )
    assert ductda.query("FROM ductda.compare", db="a.duckdb")["distance"].to_pylist() == [0, 0]
    assert ductda.query("FROM ductda.barcode", db="a.duckdb").num_rows == bars.num_rows
    assert "ductda.features" in ductda.summary(ductda.barcode(ring, 0.5, db="a.duckdb"))["dropped"]


def test_a_result_keeps_its_empty_dimensions():
    assert "h2_bars" in ductda.features(ductda.barcode([[0, 0], [1, 1]], homology=2)).column_names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n", "is not a barcode"),
        ("dim,birth,death\n0,0,1\n1,2,\n", "line 3, column 'death'.*write inf"),
        ("dim,birth,death\n0.5,0,1\n", "'0.5' is not a dimension"),
        ("dim,birth,death\n0,0,1\n0,0,-1\n", "line 3: the death is below the birth"),
        ("a,b,dim,birth,death\n1,2,0,0,1\n", "grouped by 'a', 'b'"),
        ("a,dim,birth,death\nx,0,0,1\n,0,0,1\n", "line 3, column 'a'"),
    ],
)
def test_refusals(text, message):
    Path("bad.csv").write_text(text)
    with pytest.raises(ductda.InputError, match=message):
        ductda.features("bad.csv")


def test_groups_are_found_after_the_bars_or_named():
    table = pa.table({"birth": [0, 0], "death": [1, 2], "a": ["x", "y"]})
    assert ductda.features(table)["a"].to_pylist() == ["x", "y"]
    assert ductda.features(table, by="none")["h0_bars"].to_pylist() == [2]


def test_the_macro_gives_the_commands_numbers(shell):
    calls = [
        f"FROM bar_features('bars.csv', method := '{method}', group_column := 'site', cap := 3.5, "
        "resolution := 4)"
        for method in METHODS
    ]
    done = shell(ductda.macros() + " UNION ALL ".join(f"SELECT * {call}" for call in calls))
    assert done.returncode == 0, done.stderr
    found = {(row["grp"], row["feature"]): row["value"] for row in json.loads(done.stdout)}
    expected = {
        (row["site"], name): value
        for method in METHODS
        for row in ductda.features("bars.csv", method, cap=3.5, resolution=4).to_pylist()
        for name, value in list(row.items())[1:]
    }
    assert found == pytest.approx(expected)
    with pytest.raises(ductda.InputError, match="group_column := 'site'"):
        ductda.query("FROM bar_features('bars.csv')")
    whole = "CREATE TEMP VIEW b AS SELECT #2, #3, #4 FROM 'bars.csv'; FROM bar_features('b')"
    assert ductda.query(whole)["value"][0].as_py() == 3


@pytest.mark.parametrize("method", METHODS)
def test_on_spark(spark, method):
    expected, found = (
        ductda.features("bars.csv", method, resolution=3, cap=4, engine=engine)
        for engine in ("duckdb", "spark")
    )
    assert found.schema == expected.schema and found["site"] == expected["site"]
    np.testing.assert_allclose(matrix(found), matrix(expected), atol=1e-12)


@pytest.mark.parametrize("superlevel", [False, True])
def test_the_barcode_of_an_image(superlevel):
    image = np.random.default_rng(0).normal(size=(8, 8))
    bars, shifted = (
        ductda.barcode(image + by, kind="grid", superlevel=superlevel) for by in (0, 1 / 64)
    )
    assert ductda.compare(bars, shifted)["distance"].to_pylist() == pytest.approx([1 / 64] * 2)
    [row] = ductda.features(bars).to_pylist()
    assert row["h0_bars"] + row["h1_bars"] == bars.num_rows and row["h0_infinite"] == 1


def test_a_file_from_a_spreadsheet():
    text = "Site;Dim;Birth;Death\r\n007;0;0;Inf\r\n007;1;0,5;2,5\r\n"
    Path("saved.csv").write_text(text, "utf-8-sig", newline="")
    [row] = ductda.features("saved.csv").to_pylist()
    assert (row["Site"], row["h0_infinite"], row["h1_length_max"]) == ("007", 1, 2)
