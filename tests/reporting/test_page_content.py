"""What a page holds and says, read from its text."""

import json
import re
import shlex
from html import unescape
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from shapes import circle, in_many_dimensions

import ductda
from ductda.reporting.features import fair_shares


def two_rings():
    points = np.vstack([circle(90, 0.03), circle(50, 0.03, seed=1) / 2 + 3])
    return pa.table({"id": [f"p{at}" for at in range(140)], "x": points[:, 0], "y": points[:, 1]})


def words_of(page):
    return " ".join(unescape(re.sub("<[^>]*>", "", page.partition("</main>")[0])).split())


def data_of(page):
    return json.loads(re.search('id="data">(.*?)</script>', page)[1])


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (np.ones((9, 3)), {}, "All the points lie in one place"),
        (circle(300, 0.05), {"landmarks": 60}, "So each birth and death is within"),
        (circle(300, 0.05), {"landmarks": 60, "metric": "cosine"}, "the error has no bound"),
        (circle(90, 0.05), {"eps": 1}, "is still open at 1"),
        (circle(200, 0.05) * [1, 500], {}, "evened out the columns"),
        (two_rings().rename_columns(["id", "Lon", "Lat"]), {}, "The distance is haversine"),
        (two_rings(), {"where": "x < 9"}, "140 rows that meet --where"),
        (circle(90, 0.05), {"eps": 0.01}, "Cannot tell whether there is a loop among 90 rows."),
        (circle(90, 0.05), {"eps": 0.01}, "try a larger --eps."),
        (np.vstack([circle(300, 0.04), [999, 999]]), {}, "1 stray row is in no cluster"),
        (np.tile(circle(30, 0.01), (60, 1)), {}, "The rows lie in only 30 places"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_choice_is_put_in_words(data, options, words):
    assert words in words_of(ductda.show(ductda.report(data, **options)).html)


def test_the_page_holds_no_folder_and_no_other_column(tmp_path):
    folder = tmp_path / "private-folder"
    folder.mkdir()
    table = two_rings().append_column("notes", [["private-note"] * 140])
    table = table.append_column("floor", [[at % 3 for at in range(140)]])
    pq.write_table(table, folder / "rings.parquet")
    options = {"label": "floor", "db": folder / "kept.duckdb", "where": "id <> 'p0'"}
    bars = ductda.report(folder / "rings.parquet", **options)
    page = ductda.show(bars).html
    assert "private-" not in page
    assert "pip install" in words_of(page)
    assert ductda.summary(bars)["columns"] == ["x", "y"]
    assert "--columns x,y" in words_of(page)
    assert dict(data_of(page)["names"]) == {f"p{at}": str(at % 3) for at in range(1, 140)}


def test_labels_follow_row_numbers_past_a_filter():
    table = two_rings().rename_columns(["name", "x", "y"])
    page = ductda.show(ductda.report(table, label="name", where="x > 0")).html
    kept = np.flatnonzero(table["x"].to_numpy() > 0)
    assert data_of(page)["names"] == [[str(at), f"p{at}"] for at in kept]


def test_a_large_cluster_keeps_its_true_size_and_leaves_room_for_a_small_one():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.uniform(size=(25_000, 2)), rng.uniform(size=(400, 2)) / 8 + 3])
    data = data_of(ductda.show(bars := ductda.report(points, landmarks=60)).html)
    large, small = (feature for feature in data["features"] if feature["kind"] == "cluster")
    assert [large["size"], small["size"]] == ductda.summary(bars)["cluster_sizes"]
    assert large["size"] > 24_000 > len(large["points"]) > 8000
    assert len(small["points"]) == small["size"] > 380
    assert min(int(data["names"][point][0]) for point in small["points"]) >= 25_000


@pytest.mark.parametrize("seed", range(20))
def test_those_that_stand_out_get_room_before_any_other(seed):
    rng = np.random.default_rng(seed)
    needs, first, room = rng.integers(1, 90, 12), rng.random(12) < 0.5, int(rng.integers(12, 600))
    shares = np.array(fair_shares(needs.tolist(), first.tolist(), room))
    assert (shares <= needs).all()
    assert shares.sum() == min(room, needs.sum())
    assert shares[first].sum() == min(room, needs[first].sum())
    assert (shares[first & (shares < needs)] >= shares[first].max(initial=0) - 1).all()


def test_the_page_stays_small_with_long_loops_and_long_names():
    angles = np.linspace(0, 2 * np.pi, 12_000, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    points = in_many_dimensions(np.vstack([ring, ring + 5]), 8, 0)
    wide = "<\N{GRINNING FACE}" * 150
    columns = {f"{wide}{at}" * 20: column for at, column in enumerate(points.T)}
    table = pa.table({"id": [f"{at}{wide}" for at in range(len(points))], **columns})
    page = ductda.show(ductda.report(table, eps=0.0016, columns=list(columns))).html
    assert len(page.encode()) < 5_000_000
    data = data_of(page)
    loops = [feature for feature in data["features"] if feature["kind"] == "loop"]
    assert [loop["size"] for loop in loops] == [12_000, 12_000]
    for loop in loops:
        assert sum(data["names"][point] is not None for point in loop["points"]) > 50


@pytest.mark.parametrize("options", [[], ["--landmarks", 50, "--seed", 3], ["--eps", 0.9]], ids=str)
def test_the_commands_on_the_page_give_its_tables_again(cli, options):
    pq.write_table(two_rings(), "-my rings.parquet")
    reading = ["./-my rings.parquet", "--where", "id <> 'p1'", "--columns", "y,x"]
    cli("report", *reading, *options, "-o", "first.html", "--db", "kept.duckdb")
    page = Path("first.html").read_text()
    for line in unescape(re.search("<pre>(.*?)</pre>", page, re.DOTALL)[1]).splitlines():
        cli(*shlex.split(line)[1:])
    steps = dict.fromkeys(["simplices", "components", "degrees", "colours"], "step_graph")
    with duckdb.connect("kept.duckdb") as database:
        for view, schema in (steps | dict.fromkeys(["barcode", "profile"], "step_bars")).items():
            again = database.sql(f"FROM {schema}.{view} ORDER BY ALL")
            first = database.sql(f"FROM ductda.{view} ORDER BY ALL").select(*again.columns)
            assert first.fetchall() == again.fetchall(), view
    texts = [Path(name).read_text() for name in ("first.html", "report.html")]
    data = [json.loads(re.search('id="data">(.*?)</script>', text)[1]) for text in texts]
    assert data[0]["features"] == data[1]["features"] != []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "page.csv"], "must end in .html"),
        (["-o", "missing/page.html"], "does not exist"),
        (["-o", "page.html", "--db", "page.html"], "choose another name"),
        (["-o", "page.html", "--kind", "edges"], "ductda barcode"),
        (["-o", "page.html", "--homology", 3], "at most 2"),
        (["-o", "page.html", "--columns", "z"], "'z'"),
        (["-o", "page.html", "--label", "z"], "give --label a position"),
        (["-o", "page.html", "--label", "x", "--kind", "matrix"], "--label does not apply"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(cli, project, tmp_path, arguments, cause):
    assert cause in cli("report", project / "fixtures/ring.csv", *arguments, status=2).err
    assert list(tmp_path.iterdir()) == []


def test_the_page_replaces_no_input(cli):
    Path("points.html").write_text("x,y\n1,2\n")
    assert "also an input" in cli("report", "points.html", "-o", "points.html", status=2).err
    assert Path("points.html").read_text() == "x,y\n1,2\n"


def test_spark_gives_the_same_rows(spark):
    table = two_rings().append_column("name", [[f"n{at % 7}" for at in range(140)]])
    here, there = (
        data_of(ductda.show(ductda.report(table, label="name", engine=engine)).html)
        for engine in ("duckdb", "spark")
    )
    assert here | {"charts": None} == there | {"charts": None}
