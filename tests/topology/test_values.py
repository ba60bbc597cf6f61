"""Barcodes of values: on the cells of a grid, and on the vertices of a graph."""

import json
import math
import subprocess
from collections import Counter

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist

import ductda
from benchmarks.harness import Skipped, gudhi_python

GUDHI = """
import json, sys, gudhi, numpy as np
def bars(field, values, edges=None):
    if edges is None:
        cells = gudhi.CubicalComplex(top_dimensional_cells=np.array(values))
        return [[d, *bar] for d, bar in cells.persistence(field) if bar[0] < bar[1]]
    tree = gudhi.SimplexTree()
    for vertex, value in enumerate(values):
        tree.insert([vertex], value)
    for a, b in edges:
        tree.insert([a, b], max(values[a], values[b]))
    tree.expansion(3)
    return [[d, *bar] for d, bar in tree.persistence(field, 0, True) if d < 3 and bar[0] < bar[1]]
print(json.dumps([bars(*case) for case in json.load(sys.stdin)]))
"""
CRATER = np.array([[1, 2, 1], [2, 9, 3], [0, 2, 1]], np.uint8)


def from_gudhi(cases):
    try:
        python = gudhi_python()
    except Skipped as reason:
        pytest.skip(str(reason))
    given = json.dumps(cases)
    done = subprocess.run([python, "-c", GUDHI], input=given, capture_output=True, text=True)
    return [sorted(map(tuple, bars)) for bars in json.loads(done.stdout)]


def bars_of(rows, sign=1):
    return sorted((row["dim"], sign * row["birth"], sign * row["death"]) for row in rows)


def rows_of(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def variants(rng, shape):
    """Noise, ties, a smooth field, and infinite values."""
    noise = rng.normal(size=shape)
    spoiled = np.select([noise > 1, noise < -2], [np.inf, -np.inf], rng.normal(size=shape))
    return [noise, rng.integers(-1, 2, shape) * 1.0, gaussian_filter(noise, 1), spoiled]


def test_grids_agree_with_gudhi():
    rng = np.random.default_rng(0)
    shapes = [(40,), (17, 23), (9, 1, 8), (2, 7, 9), (14, 13, 15)]
    grids = [grid for shape in shapes for grid in variants(rng, shape)]
    cases = [((2, 3, 7)[at % 3], grid.tolist()) for at, grid in enumerate(grids)]
    for at, expected in enumerate(from_gudhi(cases)):
        sign = (-1) ** (at // 4)
        grid, options = sign * grids[at], {"field": cases[at][0], "superlevel": sign < 0}
        rows = ductda.barcode(grid, kind="grid", homology=2, **options).to_pylist()
        assert bars_of(rows, sign) == expected
        axes = ["index"] if grid.ndim == 1 else ["layer", "row", "column"][-grid.ndim :]
        for row in rows:
            for event in ("birth", "death"):
                cell = tuple(row[f"{event}_{axis}"] for axis in axes)
                assert row[event] == (sign * math.inf if None in cell else grid[cell])


def test_values_on_graphs_agree_with_gudhi():
    rng = np.random.default_rng(1)
    points = rng.normal(size=(70, 3))
    points /= np.linalg.norm(points, axis=1)[:, None]
    pairs = np.argwhere(np.triu(cdist(points, points) <= 1.1, 1))
    fields = variants(rng, 70)
    expected = from_gudhi([(2, values.tolist(), pairs.tolist()) for values in fields])
    assert {dim for bars in expected for dim, _, _ in bars} == {0, 1, 2}
    ids = np.array([f"p{at}" for at in range(70)])
    group, values = np.repeat(range(4), 70), np.concatenate(fields)
    keys = {"id": np.tile(ids, 4), "g": group}
    table = pa.table(keys | dict(zip("xyz", np.tile(points.T, 4), strict=True)) | {"v": values})
    src, dst = np.tile(ids[pairs].T, 4)
    edges = pa.table({"g": np.repeat(range(4), len(pairs)), "src": src, "dst": dst})
    graph = {"kind": "edges", "vertices": pa.table(keys | {"v": -values}), "superlevel": True}
    for sign, data, options in ((1, table, {"eps": 1.1}), (-1, edges, graph)):
        rows = ductda.barcode(data, homology=2, value="v", by="g", **options).to_pylist()
        assert [bars_of([r for r in rows if r["g"] == g], sign) for g in range(4)] == expected
        for row in rows:
            value = dict(zip(ids, fields[row["g"]], strict=True)) | {None: math.inf}
            assert sign * row["birth"] == value[row["birth_id"]]
            assert sign * row["death"] == value[row["death_id"]]


def test_the_longest_loop_by_value_gets_the_cycle():
    # Two wheels. Many vertices enter during the short bar, and none during the long one.
    rims = [(first + at, first + (at + 1) % 4) for first in (0, 5) for at in range(4)]
    edges = rims + [(a, a // 5 * 5 + 4) for a, _ in rims]
    values = [0, 0, 0, 0, 1, 2, 2, 2, 2, 50, *np.linspace(0.1, 0.9, 20)]
    listed = {"id": list(range(30)), "v": values}
    found = ductda.barcode(edges, kind="edges", vertices=listed, value="v", longest=1)
    [loop] = [row for row in found.to_pylist() if row["cycle"]]
    assert (loop["birth"], loop["death"], loop["death_id"]) == (2, 50, 9)
    assert Counter(np.ravel(loop["cycle"]).tolist()) == dict.fromkeys(range(5, 9), 2)


def test_every_form_of_a_grid_gives_the_same_bars(tmp_path):
    expected = rows_of(ductda.barcode(CRATER, kind="grid"))
    assert expected[0] == (0, 0, math.inf, False, 2, 0, None, None)
    assert expected[-1] == (1, 3, 9, False, 1, 2, 1, 1)
    image = Image.fromarray(CRATER)
    np.save(tmp_path / "a.npy", np.asfortranarray(CRATER.astype(">f4")))
    np.savez(tmp_path / "a.npz", CRATER)
    np.savetxt(tmp_path / "a.csv", CRATER, "%d", ",")
    image.save(tmp_path / "grey.png")
    image.convert("RGB").save(tmp_path / "colour.bmp")
    image.save(tmp_path / "palette.gif")
    Image.fromarray(CRATER.astype(np.uint16)).save(tmp_path / "deep.tif")
    for data in [*sorted(tmp_path.iterdir()), CRATER.tolist(), image.convert("RGB")]:
        assert rows_of(ductda.barcode(data, kind="grid")) == expected, data


def test_wide_tables_columns_and_stacks(tmp_path):
    volume = np.random.default_rng(2).integers(0, 255, (3, 4, 70), np.uint8)
    np.savetxt(tmp_path / "wide.csv", volume[0], "%d", ",")
    layers = list(map(Image.fromarray, volume))
    layers[0].save(tmp_path / "pages.tif", save_all=True, append_images=layers[1:])
    for at, layer in enumerate(layers):
        layer.save(tmp_path / f"layer{at}.png")
    for name, array in {"wide.csv": volume[0], "pages.tif": volume, "layer*.png": volume}.items():
        found = ductda.barcode(tmp_path / name, kind="grid")
        assert rows_of(found) == rows_of(ductda.barcode(array, kind="grid"))
    series = ductda.barcode({"t": [0.5, 1, 2], "v": [1, 5, 2]}, kind="grid", columns="v")
    assert rows_of(series) == [(0, 1, math.inf, False, 0, None), (0, 2, 5, False, 2, 1)]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[1, np.nan]], {}, r"no number at \[0, 1\]"),
        (np.ma.masked_equal([1, 2], 2), {}, r"no number at \[1\]"),
        ([np.inf], {}, "no cell enters"),
        (np.zeros((2, 2, 2, 2)), {}, "1 to 3 axes"),
        ([[1], [1, 2]], {}, "differ in length"),
        ({"t": [0.5, 1], "v": [1.5, 2]}, {}, "name the series"),
        (CRATER, {"eps": 1}, "leave out eps"),
        (np.broadcast_to(0, (9000, 9000)), {"memory": "1GB"}, "refused: 81,000,000 cells"),
        (CRATER, {"kind": None, "superlevel": True}, "add value="),
        (CRATER, {"kind": None, "value": 3}, "eps= is needed"),
        ({"x": [0.5, 1], "v": [1, None]}, {"kind": None, "value": "v", "eps": 1}, "row 1.*missing"),
        ([(1, 2)], {"kind": "edges", "value": "v"}, "add vertices="),
        (
            [(1, 2)],
            {"kind": "edges", "value": "v", "vertices": {"id": [1], "v": [0.5]}},
            "vertex 2 has no number",
        ),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(ductda.Error, match=message):
        ductda.barcode(data, **{"kind": "grid"} | options)


def test_an_image_needs_its_kind_and_a_grid_needs_barcode(tmp_path):
    Image.fromarray(CRATER).save(tmp_path / "a.png")
    with pytest.raises(ductda.InputError, match=r'an image.*kind="grid"'):
        ductda.barcode(tmp_path / "a.png")
    with pytest.raises(ductda.InputError, match=r"only ductda\.barcode"):
        ductda.betti(CRATER, kind="grid")


@pytest.mark.parametrize("options", [{"kind": "grid"}, {"value": 3, "eps": 2, "superlevel": True}])
def test_database_and_plot(tmp_path, options):
    data, db = np.where(CRATER == 0, -np.inf, CRATER - 20.0)[:, ::-1], tmp_path / "a.duckdb"
    found = ductda.barcode(data, db=db, plot=tmp_path / "a.svg", **options)
    with duckdb.connect(db) as stored:
        assert stored.sql("FROM ductda.barcode").fetchall() == rows_of(found)
    assert "the value" in (tmp_path / "a.svg").read_text()


def test_spark_gives_the_same_rows(parity):
    values = np.random.default_rng(3).integers(0, 9, (30, 3)) * 1.0
    assert parity(ductda.barcode, values, kind="grid", superlevel=True).num_rows > 1
    assert parity(ductda.barcode, values, 2, value=3).num_rows > 1


def test_values_that_differ_in_their_last_bits_keep_their_order():
    ranks = np.random.default_rng(4).permutation(900).reshape(30, 30)
    plain, close = (ductda.barcode(grid, kind="grid") for grid in (ranks, -2 + ranks * 2.0**-52))
    assert [row[3:] for row in rows_of(close)] == [row[3:] for row in rows_of(plain)]


LARGE = [2**60, 2**60 + 5, 2**60 + 1]


def test_values_that_would_be_rounded_are_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("v\n" + "".join(f"{v}\n" for v in LARGE))
    unsigned = np.array([2**64 - 1, 0], np.uint64)
    grids = [np.array(LARGE), -np.array([LARGE]), unsigned, [*LARGE, math.inf], {"v": LARGE}, path]
    ways = [(grid, {"kind": "grid"}) for grid in grids]
    ways.append(({"x": [0.0, 1, 2], "v": LARGE}, {"value": "v", "eps": 1}))
    listing = {"id": [0, 1, 2], "v": LARGE}
    ways.append(([(0, 1), (1, 2)], {"kind": "edges", "value": "v", "vertices": listing}))
    for data, options in ways:
        with pytest.raises(ductda.InputError, match=r"float64 can(not)? hold"):
            ductda.barcode(data, **options)


def test_large_values_that_float64_holds_are_exact(tmp_path):
    values = [-(2**63), 2**60 + 2**8, 2**60]
    (path := tmp_path / "a.csv").write_text("v\n1.5\ninf\n-1e300\n")
    assert ductda.barcode(path, kind="grid")["birth"].to_pylist() == [-1e300, 1.5]
    for data in (np.array(values), {"v": values}):
        assert ductda.barcode(data, kind="grid")["death"].to_pylist() == [math.inf, values[1]]


def test_a_grid_is_forecast_for_the_most_bars_that_it_may_have():
    with pytest.raises(ductda.LimitError, match="4,194,304 cells, which need"):
        ductda.barcode(np.zeros((2048, 2048), np.uint8), kind="grid", memory="400MB")
