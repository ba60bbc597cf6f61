"""The one rule for ids and coordinates, in files, frames, Spark and the shell macros."""

import re
import shlex
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ductda

IDS = [507, 30, 1382]
XY = {"x": [0.0, 0.5, 9.0], "y": [0.25, 0.25, 7.5]}
ACROSS_THE_DATE_LINE = {"airport_id": IDS, "lat": [0.0, 0.0, 50.0], "lon": [179.9, -179.9, 8.0]}
LATE = 1_700_000_000_000_000_000


def pairs(result):
    return sorted((row["src"], row["dst"]) for row in result.to_pylist())


def by_macro(data, eps=1):
    with ductda.connect() as workspace:
        return workspace.sql("FROM rips_edges(?, ?)", [str(data), eps])


@pytest.fixture
def saved(tmp_path):
    def saved(columns, ending="parquet"):
        path = tmp_path / f"points.{ending}"
        if ending == "csv":
            pd.DataFrame(columns).to_csv(path, index=False)
        else:
            pq.write_table(pa.table(columns), path)
        return path

    return saved


@pytest.fixture(params=["frame", "csv", "parquet", "macro on csv", "macro on parquet"])
def edges(request, saved):
    """The edges of a dict of columns, by each way in."""

    def edges(columns, eps=1):
        way = request.param
        data = pd.DataFrame(columns) if way == "frame" else saved(columns, way.split()[-1])
        return by_macro(data, eps) if "macro" in way else ductda.edges(data, eps)

    return edges


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({**XY, "id_site": [1, 2, 3]}, (1, 2)),
        ({"x": XY["x"], "siteId": ["c", "a", "b"], "y": XY["y"]}, ("a", "c")),
        ({"id": IDS, "index": [0, 5, 2], "region_id": [1, 40, 1], **XY}, (30, 507)),
        ({"index": [0, 1, 2], "row": [1, 2, 3], "ID site": IDS, **XY}, (30, 507)),
    ],
)
def test_the_key_is_the_id_and_no_key_is_a_coordinate(edges, columns, expected):
    assert edges(columns).to_pylist() == [{"src": expected[0], "dst": expected[1], "distance": 0.5}]


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"site_id": IDS, "region_id": [1, 1, 2], **XY}, "site_id.*region_id.* may be the id"),
        ({"trip_id": [4, 4, 5], **XY}, "id 4"),
        ({"id": IDS, **XY, "OBJECTID": [1, 2, 3]}, "OBJECTID"),
        ({"id": range(10), "x": np.ones(10), "userid": np.arange(10) ** 2}, "userid"),
        (ACROSS_THE_DATE_LINE, "give metric(=| := ).haversine"),
        ({"id": IDS, "t": [LATE, LATE + 100, LATE + 200]}, "can(not)? hold"),
    ],
)
def test_what_the_rule_cannot_tell_is_refused(edges, columns, words):
    with pytest.raises(ductda.InputError, match=words):
        edges(columns)


@pytest.mark.parametrize("name", ["ID site", "SiteID", "idSite", "IDSite", "site.id", "Site (ID)"])
def test_spellings_of_a_key(read, name):
    assert read({**XY, name: IDS}).id_column == name


def test_words_that_merely_hold_the_letters_are_coordinates(read, saved):
    names = ["grid", "humid", "valid", "lipid", "width", "IDH1", "ID2", "idle", "NO", "Idée"]
    columns = {name: [40, 55, 61] for name in names}
    assert read(columns).columns == names
    assert len(by_macro(saved({"id": IDS, **columns}), 40)) == 1


def test_options_overrule_the_rule(read):
    columns = {"site_id": [1, 2, 1], "day_id": [7, 7, 8], **XY}
    assert read(columns, by="day_id").id_column == "site_id"
    assert read(columns, id="none").rows == [(0, 0, 0.25), (1, 0.5, 0.25), (2, 9, 7.5)]
    assert read({"pipe_id": [0.5, 0.7, 0.5], **XY}, columns="pipe_id,x").id_column is None


def test_a_counter_that_is_no_coordinate_is_the_id(read):
    places = {"OBJECTID": [1, 2, 3], "lat": [1.5, 2, 3], "lon": [4.5, 5, 6]}
    assert read(places, metric="haversine").id_column == "OBJECTID"
    restarting = {"step": np.arange(3000) % 1500, "x": np.ones(3000)}
    assert read(restarting, columns="x").id_column is None


def test_a_measurement_that_is_named_like_a_key_is_not_dropped(refusal, saved):
    assert "--columns" in refusal(saved({"pipe_ID": [0.5, 0.7, 0.9], **XY}, "csv"))


@pytest.mark.parametrize("index", [pd.Index([100, 250, 900]), pd.RangeIndex(100, 550, 150)])
def test_a_named_index_is_the_id_of_a_frame_and_of_its_files(tmp_path, index):
    frame = pd.DataFrame({"region_id": [1, 1, 2], **XY}, index=index.rename("site"))
    frame.to_parquet(path := tmp_path / "frame.parquet")
    for data in (frame, path, pa.Table.from_pandas(frame)):
        assert pairs(ductda.edges(data, 1)) == [(100, 250)]
    with pytest.raises(ductda.InputError, match="pandas index"):
        by_macro(path)
    frame.assign(id=IDS).to_parquet(path)
    assert pairs(by_macro(path)) == pairs(ductda.edges(path, 1)) == [(30, 507)]


@pytest.mark.filterwarnings("ignore:The DataFrame has")
@pytest.mark.parametrize(
    ("index", "others", "expected"),
    [
        (pd.Index(IDS, name=0), {}, (30, 507)),
        (pd.Index(IDS, name="site"), {"site": IDS}, (30, 507)),
        (pd.Index(IDS), {}, (0, 1)),
    ],
    ids=["named by a number", "a column too", "unnamed"],
)
def test_an_index_that_pandas_saves_under_another_name(tmp_path, index, others, expected):
    frame = pd.DataFrame(XY | others, index=index)
    frame.to_parquet(path := tmp_path / "frame.parquet")
    assert pairs(ductda.edges(frame, 1)) == pairs(ductda.edges(path, 1)) == [expected]


def test_the_row_numbers_that_r_calls_x_are_no_coordinate(refusal, file):
    path = file("id,X,x,y\n7,1,0.5,1\n8,2,1,1\n5,3,7,1\n")
    assert "'X' only counts the rows" in refusal(path)
    with pytest.raises(ductda.InputError, match="X behaves like an id"):
        by_macro(path)


def test_the_index_that_pandas_writes_to_csv_yields_to_a_key(tmp_path):
    pd.DataFrame({"airport_id": IDS, **XY}).to_csv(path := tmp_path / "frame.csv")
    assert pairs(by_macro(path)) == pairs(ductda.edges(path, 1)) == [(30, 507)]


def test_ids_written_as_floats_are_those_of_an_edge_list(file):
    points = ductda.edges(file("id,x\n1.0,0\n2.0,0.5\n10.0,1\n"), 0.5)
    listed = ductda.edges(file("src,dst,length\n1.0,2.0,0.5\n2.0,10.0,0.5\n"), 0.5, kind="edges")
    assert pairs(points) == pairs(listed) == [(1, 2), (2, 10)]
    assert ductda.summary(points)["left_out"] == []
    assert pairs(ductda.edges(file("id,x\n1.0,0\n1.10,0.5\n"), 1)) == [("1.0", "1.10")]


def test_degrees_need_a_metric():
    assert pairs(ductda.edges(ACROSS_THE_DATE_LINE, 30, metric="haversine")) == [(30, 507)]
    assert pairs(ductda.edges(ACROSS_THE_DATE_LINE, 30, metric="euclidean")) == []
    for command in (
        ductda.profile,
        ductda.barcode,
        lambda data: ductda.diverse(data, k=2),
        lambda data: ductda.diverse(pa.table(data).to_reader(), k=2),
        lambda data: ductda.graph.components(data, eps=1),
        lambda data: ductda.report(data, columns="lat,lon,airport_id"),
    ):
        with pytest.raises(ductda.InputError, match=r'metric="haversine".*metric="euclidean"'):
            command(ACROSS_THE_DATE_LINE)


@pytest.mark.parametrize("columns", [None, "lon,lat"])
def test_a_report_measures_degrees_along_the_globe(columns):
    bars = ductda.report({**ACROSS_THE_DATE_LINE, "altitude": [5, 900, 70]}, columns=columns)
    assert ductda.summary(bars)["metric"] == "haversine"
    assert min(bars["death"].to_pylist()) == pytest.approx(6371.0088 * np.radians(0.2))


@pytest.mark.parametrize(
    "data",
    [
        np.array([LATE, LATE + 100]),
        np.array([2**63, 2**63 + 100], np.uint64),
        [[LATE], [LATE + 100]],
        [[0.5, LATE], [0.5, LATE + 100]],
        f'id,xs\n1,"[1, {LATE}]"\n2,"[1, {LATE + 100}]"\n',
        f"x;t\n0,5;{LATE},0\n0,5;{LATE + 100},0\n",
        {"xs": [[1, LATE], [1, LATE + 100]]},
        {"t": [Decimal(10**25), Decimal(10**25 + 1)]},
        {"t": [Decimal("1700000000.000000001"), Decimal("1700000000.000000002")]},
        f"t\n0.5\n{LATE + 100}\n",
        f"t\n{10**25}\n{10**25 + 1}\n",
    ],
)
def test_numbers_that_float64_would_round_are_refused(refusal, file, data):
    assert "float64" in refusal(file(data) if isinstance(data, str) else data)


def test_large_numbers_that_float64_holds_are_measured(edges):
    found = edges({"id": IDS, "t": [LATE, LATE + 256, LATE + 1024], "far": [1e300] * 3}, 300)
    assert found.to_pylist() == [{"src": 30, "dst": 507, "distance": 256}]


@pytest.mark.parametrize("name", ["y", "end", "depth (m)", "it's $5"])
@pytest.mark.parametrize("cells", [["NA"], ["nan", "inf", ""], ["none", "a", "b", "c"]])
def test_the_advice_on_a_bad_cell_works_as_printed(read, refusal, file, name, cells):
    path = file(f"x,{name}\n1.5,2.5\n2.5,3.5\n" + "".join(f"7.5,{cell}\n" for cell in cells))
    advice = re.search(r"--where (.*) or --columns", refusal(path))[1]
    [where] = shlex.split(advice)
    assert read(path, where=where).rows == [(0, 1.5, 2.5), (1, 2.5, 3.5)]


def test_comparing_numbers_with_a_word_is_explained(refusal, file):
    assert "IS NOT NULL" in refusal(file("x,y\n1.5,2\n2.5,NA\n3,4\n"), where="x > 2 AND y <> 'NA'")


@pytest.mark.parametrize(
    "where",
    ["seen < DATE '2021-01-01'", "year(Seen) = 2020", "seen LIKE '2020%'", "seen < '2021'"],
)
def test_dates_in_a_text_file_compare(read, file, where):
    path = file("seen,x\n2020-12-31,1.5\n2021-01-01 08:00:00,2.5\nNA,3.5\n")
    assert read(path, where=where).rows == [(0, 1.5)]


def test_dates_in_another_order_are_not_guessed(refusal, file):
    path = file("seen,x\n01-02-20,1.5\n03-04-21,2.5\n")
    assert "strptime" in refusal(path, where="seen < DATE '2021-01-01'")


@pytest.mark.spark
def test_spark_follows_the_rule(spark, saved):
    def edges(data, **options):
        return ductda.edges(data, 1, engine="spark", **options)

    frame = spark.createDataFrame(pd.DataFrame({**XY, "row": [1, 2, 3], "id_site": IDS}))
    assert pairs(edges(frame)) == [(30, 507)]
    for values in ([LATE, LATE + 100], [Decimal("1700000000.000000001"), Decimal(1700000000)]):
        with pytest.raises(ductda.InputError, match="float64"):
            edges(saved({"t": values}))
    path = saved({"the x": [0.0, float("nan"), 0.5, None, float("inf")]})
    with pytest.raises(ductda.InputError) as caught:
        edges(path)
    [where] = shlex.split(re.search(r"where=(.*) or columns=", str(caught.value))[1])
    assert pairs(edges(path, where=where)) == [(0, 2)]
