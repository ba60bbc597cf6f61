"""The command line, stored results, limits and Ctrl-C."""

import json
import math
import signal
import subprocess
import sys
import time

import duckdb
import numpy as np
import pyarrow as pa
import pytest

import ductda
from ductda.topology.persistence import flag


@pytest.fixture
def ring(project):
    return project / "fixtures/ring.csv"


def test_the_summary_shows_the_counts_and_the_longest_bars(cli, ring):
    whole = ductda.barcode(ring, 0.5, longest=1)
    loop = next(row for row in whole.to_pylist() if row["cycle"])
    lines = cli("barcode", ring, "--eps", 0.5, "--longest", 1).out.splitlines()
    words = [" ".join(line.split()) for line in lines]
    assert "dimension 0 200 (1 still alive at the end)" in words
    assert any(
        line.startswith(f"1 {loop['birth']:.6g} inf True [{loop['cycle'][0]}") for line in words
    )
    assert max(map(len, lines[-9:])) < 140
    shown = json.loads(cli("barcode", ring, "--eps", 0.5, "--cycles", "--json").out)
    assert (shown["betti"], sum(shown["bars"])) == ([1, 1], len(whole))
    assert loop | {"death": None} in shown["preview"]
    assert "Betti numbers  1, 1, 0\n" in cli("betti", ring, "--eps", 0.5, "--homology", 2).out


@pytest.mark.parametrize("name", ["bars.csv", "bars.parquet", "bars.json"])
def test_files_hold_the_bars_and_their_cycles(cli, ring, name):
    assert cli("barcode", ring, "--eps", 0.5, "--cycles", "-o", name, "--quiet").out == ""
    with duckdb.connect() as connection:
        written = connection.sql(
            "SELECT * REPLACE (death::DOUBLE AS death, cycle::JSON::VARCHAR[][] AS cycle) "
            f"FROM '{name}'"
        ).to_arrow_table()
    assert written.to_pylist() == ductda.barcode(ring, 0.5, cycles=True).to_pylist()


def test_betti_by_group_on_the_command_line(cli, tmp_path):
    (tmp_path / "two.csv").write_text("site,x\na,0\na,5\nb,0\n")
    printed = cli("betti", "two.csv", "--eps", 1, "--by", "site").out
    assert printed.split()[-15:] == "site dim betti a 0 2 a 1 0 b 0 1 b 1 0".split()  # noqa: SIM905
    piped = cli("betti", "two.csv", "--eps", 1, "--by", "site", "-o", "-").out
    assert piped.replace('"', "").split() == ["site,dim,betti", "a,0,2", "a,1,0", "b,0,1", "b,1,0"]


def test_views_outlast_the_run_and_join_back(ring, tmp_path):
    db = tmp_path / "ring.duckdb"

    def stored(sql):
        with duckdb.connect(db, read_only=True) as connection:
            return connection.sql(sql).to_arrow_table().to_pylist()

    edges = ductda.edges(ring, 0.5, db=db)
    bars = ductda.barcode(ring, 0.5, cycles=1, db=db)
    assert "edges" in ductda.summary(bars)["reused"]
    ductda.betti(ring, 0.5, db=db, fetch="none")
    views = stored("SELECT view_name, sql FROM duckdb_views() WHERE NOT internal ORDER BY ALL")
    again = ductda.barcode(ring, 0.5, cycles=1, db=db, fetch="none")
    assert "bars" in ductda.summary(again)["reused"]
    assert (
        stored("SELECT view_name, sql FROM duckdb_views() WHERE NOT internal ORDER BY ALL") == views
    )
    assert stored("FROM ductda.barcode") == bars.to_pylist()
    assert stored("FROM ductda.betti") == [{"dim": 0, "betti": 1}, {"dim": 1, "betti": 1}]
    assert len(stored("FROM ductda.edges")) == len(edges)
    around = stored(
        "SELECT atan2(y, x) AS angle FROM (SELECT unnest(cycle)[1] AS id FROM ductda.barcode) "
        "JOIN ductda.points USING (id) ORDER BY angle"
    )
    assert np.diff([-math.pi, *(row["angle"] for row in around), math.pi]).max() < 0.3

    ductda.betti(ring, 0.01, db=db)
    assert not stored("FROM duckdb_views() WHERE view_name = 'barcode'")


def test_each_group_stops_at_its_own_enclosing_radius(monkeypatch):
    given, reduce = [], flag.flag_barcode
    monkeypatch.setattr(flag, "flag_barcode", lambda *a: (given.extend(a[1:4]), reduce(*a))[1])
    # In group a the points at 1 and 2 tie as centre; the first one's edges are kept.
    table = pa.table({"site": list("aaaabbb"), "x": [0.0, 1, 2, 3, 0, 5, 9]})
    ductda.barcode(table, by="site", plan="grid")
    assert list(zip(*given, strict=True)) == [
        *[(0, 1, 1), (1, 2, 1), (2, 3, 1), (1, 3, 2)],
        *[(5, 6, 4), (4, 5, 5)],
    ]


def test_batches_outlive_the_call(ring):
    reader = ductda.barcode(ring, cycles=True, fetch="batches")
    assert reader.read_all().equals(ductda.barcode(ring, cycles=True))


@pytest.mark.parametrize(("eps", "advice"), [(None, "eps=, to stop"), (0.5, "a smaller eps=")])
def test_too_many_edges_are_refused_before_they_are_found(eps, advice, monkeypatch):
    monkeypatch.delattr("ductda.topology.persistence.flag.find_edges")
    points = np.random.default_rng(0).random((100_000, 3))
    with pytest.raises(
        ductda.LimitError, match=f"100,000 points and .* edges.*memory=.*{advice}.*where="
    ):
        ductda.barcode(points, eps, memory="2GB")


def test_only_the_largest_group_has_to_fit():
    points = np.random.default_rng(0).random(45_000)
    table = pa.table({"x": points, "small": np.arange(45_000) // 100, "large": points > 0.1})
    options = {"columns": "x", "homology": 0, "memory": "200MB", "fetch": "none"}
    summary = ductda.summary(ductda.barcode(table, by="small", **options))
    assert summary["edges"] * 72 > 200e6 * 0.7 and summary["bars"] == [45_000]
    with pytest.raises(ductda.LimitError, match="edges in one group"):
        ductda.barcode(table, by="large", **options)


def test_groups_that_fit_are_not_refused_for_the_noise_of_the_forecast(monkeypatch):
    class Accepted(Exception):
        pass

    def accept(*_):
        raise Accepted

    monkeypatch.setattr("ductda.topology.persistence.flag.find_edges", accept)
    rows = np.arange(200_000)
    table = pa.table({"x": np.random.default_rng(0).random(len(rows)), "site": rows // 1900})
    with pytest.raises(Accepted):  # Each group needs 130 MB of the 140 MB.
        ductda.barcode(table, homology=3, by="site", memory="200MB", plan="grid")


def test_a_refusal_counts_no_more_edges_than_pairs():
    points = np.random.default_rng(0).random((100_000, 2))
    with pytest.raises(ductda.LimitError, match="about 4,999,950,000 edges"):
        ductda.barcode(points, 2, memory="2GB")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_in_a_kernel_exits_130_and_leaves_nothing(tmp_path):
    points = np.random.default_rng(0).normal(size=(400, 12))
    np.save(tmp_path / "hard.npy", points)
    ductda.barcode(points[:30], homology=3)  # So that the signal does not just meet the compiler.
    announce = (
        "import ductda.kernels.homology.barcode as phases, ductda.cli, signal\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "search = phases.critical_simplices\n"
        "def announced(job, graph, dim):\n"
        "    print(dim, flush=True)\n"
        "    return search(job, graph, dim)\n"
        "phases.critical_simplices = announced\n"
        "ductda.cli.main()"
    )
    options = ["--homology", "9", "--quiet", "-o", "bars.csv", "--plot", "bars.png"]
    with subprocess.Popen(
        [sys.executable, "-c", announce, "barcode", "hard.npy", *options],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout.readline() == "2\n"
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[1] == "ductda: interrupted\n"
        finally:
            process.kill()
    assert process.returncode == 130
    assert [path.name for path in tmp_path.iterdir()] == ["hard.npy"]
