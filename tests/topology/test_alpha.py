"""The alpha complex through the commands. The kernels' own tests cover the geometry."""

import json
import math

import numpy as np
import pyarrow as pa
import pytest
from homology_oracle import check_cycles, closed_walks, textbook_barcode
from oracle import simplices_of
from scipy.spatial import Delaunay

import ductda

RNG = np.random.default_rng(0)
CLOUD = RNG.normal(size=(60, 3))
TABLE = pa.table(
    [["a"] * 25 + ["b"] * 34 + ["c"], [f"p{i * 7 % 60:02}" for i in range(60)], *CLOUD.T],
    ["site", "id", *"xyz"],
)


def bars_of(table):
    return sorted((row["dim"], row["birth"], row["death"]) for row in table.to_pylist())


@pytest.mark.parametrize("columns", [2, 3])
def test_the_listing_is_the_delaunay_part_of_the_cech_complex(columns):
    points = CLOUD[:20, :columns]
    table = ductda.alpha(points)
    found, cech = simplices_of(table), simplices_of(ductda.cech(points, math.inf, columns))
    cells = {tuple(sorted(cell)) for cell in Delaunay(points).simplices.tolist()}
    assert {simplex for simplex in found if len(simplex) > columns} == cells
    assert found == pytest.approx({simplex: cech[simplex] for simplex in found}, rel=1e-13)
    assert all(value == cech[simplex] for simplex, value in found.items() if len(simplex) == 2)
    assert ductda.summary(table)["simplices"] == np.bincount(table["dim"]).tolist()
    for eps, max_dim in [(1, 0), (1, 1), (1.5, 7), (0, 2)]:
        assert simplices_of(ductda.alpha(points, eps, max_dim)) == {
            s: value for s, value in found.items() if value <= eps and len(s) <= max_dim + 1
        }


@pytest.mark.parametrize("eps", [None, 1.3])
def test_bars_and_cycles_in_ids(eps):
    table = TABLE.drop("site")
    filtration = simplices_of(ductda.alpha(table, eps))
    found = ductda.barcode(table, eps, 3, complex="alpha", cycles=True)
    assert bars_of(found) == textbook_barcode(filtration, 2)
    rows = found.to_pylist()
    bars = [(row["dim"], row["birth"], row["death"], row["cycle"]) for row in rows if row["dim"]]
    assert {bar[0] for bar in bars} == {1, 2}
    check_cycles(filtration, bars)
    assert all(closed_walks(bar[3]) for bar in bars if bar[0] == 1)
    assert sum(row["cut_off"] for row in rows) == sum(r["death"] == math.inf for r in rows) - 1
    alive = [sum(d == dim and b <= 1.3 < e for d, b, e in bars_of(found)) for dim in range(3)]
    assert ductda.betti(table, 1.3, 2, complex="alpha")["betti"].to_pylist() == alive


@pytest.mark.parametrize("part_size", [10, 10**6])
def test_groups_are_separate_clouds(part_size, monkeypatch):
    monkeypatch.setattr("ductda.topology.persistence.reduction._PART_SIZE", part_size)
    monkeypatch.setattr("ductda.topology.triangulation._PART_POINTS", part_size)
    for command, options in [(ductda.alpha, {}), (ductda.barcode, {"complex": "alpha"})]:
        apart = [
            {"site": site, **row}
            for site in "abc"
            for row in command(TABLE, where=f"site = '{site}'", **options).to_pylist()
        ]
        together = command(TABLE, by="site", **options).to_pylist()
        assert sorted(map(repr, together)) == sorted(map(repr, apart))


def test_one_column_and_repeated_points():
    line = np.array([[4.0], [0], [1], [4]])
    assert bars_of(ductda.barcode(line, complex="alpha")) == [(0, 0, d) for d in (1, 3, math.inf)]
    edges = {s: value for s, value in simplices_of(ductda.alpha(line)).items() if len(s) > 1}
    assert edges == {(1, 2): 1, (0, 2): 3, (0, 3): 0}


def test_cech_needs_no_eps_with_three_coordinates():
    points = RNG.random((3000, 3))
    found = ductda.barcode(points, homology=2, complex="cech")
    assert found == ductda.barcode(points, homology=2, complex="alpha")
    assert ductda.summary(found)["complex"] == "cech"


def test_the_command_line_and_a_database(cli):
    np.save("cloud.npy", CLOUD)
    cli("alpha", "cloud.npy", "--db", "cloud.duckdb")
    options = "--complex", "alpha", "--homology", 2, "--longest", 1, "--plot", "bars.svg"
    printed = cli("barcode", "cloud.npy", *options, "--db", "cloud.duckdb", "--json")
    assert json.loads(printed.out)["betti"] == [1, 0, 0]
    with ductda.connect("cloud.duckdb") as workspace:
        filtration = simplices_of(workspace.sql("FROM ductda.simplices"))
        assert filtration == simplices_of(ductda.alpha(CLOUD))
        assert bars_of(workspace.sql("FROM ductda.barcode")) == textbook_barcode(filtration, 2)
    expected = json.loads(cli("alpha", "cloud.npy", "--dry-run", "--json").out)["simplices"]
    assert len(filtration) < sum(expected) < 2 * len(filtration)


def test_what_does_not_apply_is_refused():
    with pytest.raises(ductda.InputError, match="up to 3 coordinates, and the array has 4"):
        ductda.alpha(RNG.random((9, 4)))
    with pytest.raises(ductda.InputError, match="an alpha complex needs points in Euclidean"):
        ductda.barcode(CLOUD, complex="alpha", metric="manhattan")


def test_too_much_is_refused():
    with pytest.raises(ductda.LimitError, match="refused: 400,000 points, which need"):
        ductda.barcode(RNG.random((400_000, 3)), complex="alpha", memory="500MB")
    with pytest.raises(ductda.LimitError, match="more than the limit of 500"):
        ductda.alpha(CLOUD, max_simplices=500)


def test_cech_with_eps_outlives_a_triangulation_that_outgrows_the_memory():
    lines, along = np.zeros((12_000, 3)), np.arange(6000.0) - 3000
    lines[::2, 0], lines[1::2, 1], lines[1::2, 2] = along, along, 10
    with pytest.raises(ductda.LimitError, match="stopped"):
        ductda.betti(lines, 1.5, complex="alpha", memory="400MB")
    assert ductda.betti(lines, 1.5, complex="cech", memory="400MB")["betti"].to_pylist() == [2, 0]


def test_rips_offers_it_first_where_it_applies(monkeypatch, capfd):
    points = RNG.random((30_000, 4))
    with pytest.raises(ductda.LimitError, match='Try complex="alpha"'):
        ductda.barcode(points[:, :3], memory="500MB")
    for others in [{"data": points}, {"data": points[:, :3], "metric": "manhattan"}]:
        with pytest.raises(ductda.LimitError) as refused:
            ductda.barcode(**others, memory="500MB")
        assert "alpha" not in str(refused.value)
    monkeypatch.setattr("ductda.topology.persistence._SLOW_LOOPS", 50)
    for options, is_offered in [({}, True), ({"eps": 1}, False), ({"quiet": True}, False)]:
        ductda.barcode(CLOUD, **options)
        assert ("alpha" in capfd.readouterr().err) == is_offered


def test_spark_gives_the_same_rows(parity):
    parity(ductda.alpha, TABLE, by="site")
    parity(ductda.barcode, TABLE, homology=2, by="site", complex="alpha", cycles=True)
