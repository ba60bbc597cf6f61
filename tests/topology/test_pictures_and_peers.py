"""`--plot`, and handing results to persim and GUDHI."""

import json
import math
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from oracle import brute_rips
from ripser import ripser

import ductda

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


@pytest.fixture
def figures(monkeypatch):
    """The figures that are saved during the test."""
    saved, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda f, *a, **k: (saved.append(f), save(f, *a, **k)))
    return saved


def test_the_picture_shows_the_bars(tmp_path, figures):
    ductda.barcode(SQUARE, plot=tmp_path / "square.png")
    assert imread(tmp_path / "square.png").shape[:2] == (810, 1650)
    diagram, barcode = figures[0].axes
    components, loops = (spots.get_offsets().tolist() for spots in diagram.collections)
    assert loops == [[1, math.sqrt(2)]]
    assert components[0][1] > math.sqrt(2) and components[1:] == [[0, 1]]
    spans = [[bar[:, 0].tolist() for bar in bars.get_segments()] for bars in barcode.collections]
    assert spans == [[components[0], *[[0, 1]] * 3], loops]


def test_names_stay_text_and_many_bars_stay_small(tmp_path, figures):
    name = r"$\oops$ <b>&"
    points = np.random.default_rng(0).random((30_000, 2))
    table = pa.table({name: np.arange(30_000) % 3, "x": points[:, 0], "y": points[:, 1]})
    bars = ductda.barcode(table, 0.025, by=name, plot=tmp_path / "many.svg")
    assert ElementTree.parse(tmp_path / "many.svg").getroot().tag.endswith("svg")
    assert f"3 groups by {name}" in figures[0].get_suptitle()
    assert len(bars) > 30_000 and (tmp_path / "many.svg").stat().st_size < 1e6


@pytest.mark.filterwarnings("error")
def test_a_name_that_the_font_lacks_gives_no_warning(tmp_path, figures):
    ductda.barcode(pa.table({"地点": ["a"], "x": [0.0]}), by="地点", plot=tmp_path / "name.png")
    assert "地点" in figures[0].get_suptitle()


@pytest.mark.parametrize("eps", [None, 0])
def test_one_point_can_be_drawn(tmp_path, eps, figures):
    ductda.barcode(np.zeros((1, 2)), eps, plot=tmp_path / "one.svg")
    assert len(figures[0].axes[0].collections[0].get_offsets()) == 1


def test_a_failure_leaves_the_earlier_picture(tmp_path, monkeypatch):
    def fail(_figure, file, **_):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    (tmp_path / "old.png").write_text("earlier")
    monkeypatch.setattr(Figure, "savefig", fail)
    with pytest.raises(ductda.LimitError, match="disk is full"):
        ductda.barcode(SQUARE, plot=tmp_path / "old.png", output=tmp_path / "bars.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.png": "earlier"}


def test_a_picture_that_cannot_be_made_is_refused_first(cli, monkeypatch):
    Path("points.svg").write_text("x,y\n0,0\n")
    assert "also an input" in cli("barcode", "points.svg", "--plot", "points.svg", status=2).err
    assert ".png or .svg" in cli("barcode", "missing.csv", "--plot", "a.jpg", status=2).err
    assert "write no/a.png" in cli("barcode", "missing.csv", "--plot", "no/a.png", status=2).err
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "install matplotlib" in cli("barcode", "missing.csv", "--plot", "a.png", status=2).err
    assert [path.name for path in Path().iterdir()] == ["points.svg"]


def test_persim_takes_the_arrays():
    import persim  # Comes with ripser.py.

    points = np.random.default_rng(0).random((40, 2))
    ours, theirs = ductda.to_persim(ductda.barcode(points, homology=3)), ripser(points, 3)["dgms"]
    assert [bars.shape for bars in ours] == [bars.shape for bars in theirs]
    assert ours[3].shape == (0, 2)
    assert persim.bottleneck(ours[1], theirs[1]) < 1e-6


def test_only_a_whole_result_is_converted(tmp_path):
    line, path = np.array([0.0, 2.0]), tmp_path / "bars.parquet"
    for partial in (ductda.barcode(line, output=path), ductda.barcode(line, fetch="none")):
        with pytest.raises(ductda.InputError, match="not the whole result"):
            ductda.to_persim(partial)
    diagrams = ductda.to_persim(pd.read_parquet(path), homology=1)
    assert [bars.tolist() for bars in diagrams] == [[[0, 2], [0, math.inf]], []]


def test_groups_are_converted_together_or_one_at_a_time():
    bars = ductda.barcode(pa.table({"site": list("aab"), "x": [0.0, 2.0, 0.0]}), by="site")
    assert [each.tolist() for each in ductda.to_persim(bars)["b"]] == [[[0, math.inf]], []]
    diagrams = ductda.to_persim(bars.filter(pc.field("site") == "a"))
    assert [bars.tolist() for bars in diagrams] == [[[0, 2], [0, math.inf]], []]
    with pytest.raises(ductda.InputError, match=r"result of ductda\.rips"):
        ductda.to_simplex_tree(bars)


CONVERT = """
import json, sys
given = json.load(sys.stdin)
sys.path[:0] = given["folders"]
import ductda, pyarrow as pa
trees = []
for ids in given["ids"]:
    simplices = ductda.rips(pa.table({"id": ids, **given["columns"]}), 0.5, max_dim=3)
    numbered, names = ductda.to_simplex_tree(simplices, return_ids=True)
    named = [([names[v] for v in simplex], value) for simplex, value in numbered.get_filtration()]
    trees.append([list(ductda.to_simplex_tree(simplices).get_filtration()), named])
print(json.dumps(trees))
"""


def python_with_gudhi():
    """This Python, or the system's if it is the same version: it can then use our packages."""
    check = f"import gudhi, sys; assert sys.version_info[:2] == {sys.version_info[:2]}"
    for python in filter(lambda path: Path(path).exists(), [sys.executable, "/usr/bin/python3"]):
        if not subprocess.run([python, "-c", check], capture_output=True).returncode:
            return python
    pytest.skip("needs GUDHI: pip install gudhi, or Debian's python3-gudhi")


def test_gudhi_gets_the_complex_whatever_the_ids():
    points = np.random.default_rng(0).random((20, 2))
    small = [3 * i for i in range(20)]
    kinds = [small, [2**40 + i for i in small], [i - 9 for i in small], [f"{i:02}" for i in small]]
    given = {
        "folders": [str(Path(module.__file__).parent.parent) for module in (ductda, pa)],
        "ids": kinds,
        "columns": dict(zip("xy", points.T.tolist(), strict=True)),
    }
    done = subprocess.run(
        [python_with_gudhi(), "-c", CONVERT],
        input=json.dumps(given),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for ids, (plain, named) in zip(kinds, json.loads(done.stdout), strict=True):
        vertices = small if ids is small else None
        assert {tuple(s): value for s, value in plain} == brute_rips(points, 0.5, 3, vertices)
        assert {tuple(s): value for s, value in named} == brute_rips(points, 0.5, 3, ids)


def test_persim_finds_the_infinite_bar_where_it_expects_it():
    from persim import PersLandscapeExact

    diagrams = ductda.to_persim(ductda.barcode([[0.0], [1.0], [3.0], [7.0]]))
    # A bar of length L is a tent whose square has the integral L**3 / 12.
    expected = ((1**3 + 2**3 + 4**3) / 12) ** 0.5
    assert PersLandscapeExact(diagrams, hom_deg=0).p_norm(2) == pytest.approx(expected)
