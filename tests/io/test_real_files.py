"""Files that would give a plausible, wrong answer if they were read naively."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.spatial.distance import pdist, squareform

import ductda
from ductda.geometry.preparing import read_space
from ductda.io.options import InputOptions
from ductda.runtime.options import RunOptions
from ductda.runtime.run import Run


@pytest.mark.parametrize(
    "header", ["longitude,latitude", "Lon,Lat", "pickup_lng,pickup_lat", "decimalLongitude,LAT"]
)
def test_haversine_finds_the_latitude_by_name(read, file, header):
    path = file(f"{header},plateau\n2.35,48.85,35\n-0.12,51.5,11\n")
    assert read(path, metric="haversine").rows == [(0, 48.85, 2.35), (1, 51.5, -0.12)]


def test_haversine_refuses_a_doubtful_order(read, refusal, file):
    named = file("lon,lat\n2.35,48.85\n")
    assert "--columns lat,lon" in refusal(named, metric="haversine", columns="lon,lat")
    plain = file("x,y\n2.35,48.85\n")
    assert "--columns y,x" in refusal(plain, metric="haversine")
    assert read(plain, metric="haversine", columns="x,y").rows == [(0, 2.35, 48.85)]


@pytest.mark.parametrize("header", [",Unnamed: 0,x,y", "id,index,x,y"])
def test_a_counter_in_second_place_is_no_coordinate(read, file, header):
    assert read(file(f"{header}\n0,0,1.5,2\n1,1,1.5,3\n2,2,2,4\n")).columns == ["x", "y"]


@pytest.mark.parametrize("name", ["point_id", "Sample ID", "userId"])
def test_a_key_is_no_coordinate(read, file, name):
    path = file(f"acid,{name},PH\n1.5,101,2\n1.5,205,3\n")
    assert read(path).rows == [(101, 1.5, 2), (205, 1.5, 3)]


def test_numbers_as_column_names(read, refusal, file):
    assert read(file("id,400.5,410.5\na,1.5,2.5\n")).rows == [("a", 1.5, 2.5)]
    assert "line 1 is ambiguous" in refusal(file("country,2015,2020\na,15,25\nb,25,31\n"))
    assert len(read(file("a,2015,2020\nb,1990,1999\n")).rows) == 2


@pytest.mark.parametrize("cell", ["[ 1.   -0.5\n  2.e-01]", "[1 -.5 .2]", "{1,-0.5,0.2}"])
def test_lists_as_numpy_and_postgresql_write_them(read, file, cell):
    rows = read(file(f'id,e\na,"{cell}"\nb,"{cell}"\n')).rows
    assert rows == [("a", 1, -0.5, 0.2), ("b", 1, -0.5, 0.2)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,e\na,[1. 2. ... 3.]\nb,[1. 2. ... 4.]\n", "line 2, column 'e[3]'"),
        ("a.csv", "n,x\na,1\nb,2\nAverage,1.5\n", "looks like totals"),
        ("a.json", "[0, 1]", "one object for each row"),
        ("a.csv.zip", "PK", "unpack it"),
    ],
)
def test_the_cause_is_named(refusal, file, name, content, message):
    assert message in refusal(file(content, name))


@pytest.mark.parametrize("half", [np.triu, np.tril])
def test_half_a_matrix_is_not_taken_for_points(refusal, half):
    square = squareform(pdist(np.random.default_rng(0).random((6, 2))))
    assert "--kind matrix" in refusal(half(square))


def test_a_distance_rounded_below_zero_is_zero():
    square = [[0, 1, 1], [1, 0, -2e-16], [1, -2e-16, 0]]
    found = ductda.edges(square, 0.5, kind="matrix").to_pylist()
    assert found == [{"src": 1, "dst": 2, "distance": 0}]


@pytest.mark.parametrize(
    ("header", "ends"),
    [
        ("route,start,end", (2, 3)),
        ("line,stop_a,stop_b", (2, 3)),
        ("trip,fromStation,toStation", (2, 3)),
        ("col0,col1,col2", (1, 2)),
        ("person1,person2,relation", (1, 2)),
    ],
)
def test_an_edges_label_is_no_end(file, header, ends):
    found = ductda.edges(file(f"{header},distance\n1,2,3,0.5\n"), None, kind="edges")
    assert found.to_pylist() == [{"src": ends[0], "dst": ends[1], "distance": 0.5}]


def test_wide_points_are_read_in_little_memory(tmp_path):
    values = pa.array(np.random.default_rng(0).random(40_000 * 384, dtype=np.float32))
    path = tmp_path / "wide.parquet"
    pq.write_table(pa.table({"e": pa.FixedSizeListArray.from_arrays(values, 384)}), path)
    with Run("read", RunOptions(memory="400MB", threads=2, fetch="none")) as run:
        assert read_space(run, path, InputOptions()).count == 40_000


def test_distances_are_not_sent_to_profile_for_an_eps():
    with pytest.raises(ductda.InputError, match='leave out kind="matrix"'):
        ductda.cech([[0, 1], [1, 0]], None, kind="matrix")
    with pytest.raises(ductda.InputError, match=r"ductda\.barcode\(\)"):
        ductda.profile([[0, 1], [1, 0]], kind="matrix")


def test_a_shortest_path_file_is_a_graph(file):
    path = file("c Roads\np sp 4 2\na 1 2 3\na 2 3 4\n", "roads.gr")
    edges = ductda.edges(path, kind="edges").sort_by("src").to_pydict()
    assert edges == {"src": [1, 2], "dst": [2, 3], "distance": [3, 4]}


def test_matrices_of_other_shapes_are_no_points_or_edges(refusal):
    rng = np.random.default_rng(0)
    assert "is symmetric" in refusal(np.cov(rng.normal(size=(4, 30))))
    with pytest.raises(ductda.InputError, match="incidence matrix"):
        ductda.graph.degrees(rng.integers(0, 2, (8, 5)))


@pytest.mark.parametrize("names", ["INTPTLAT,INTPTLONG", "XLAT,XLONG", "latdeg,londeg"])
def test_degrees_under_other_names(refusal, file, names):
    assert "look like degrees" in refusal(file(f"{names}\n1.5,179.9\n2.5,-179.9\n"))


@pytest.mark.parametrize("name", ["key", "station_key", "pk", "site_no", "site_code", "serial"])
def test_integers_that_never_repeat_under_a_keys_name(refusal, name):
    table = {"x": np.arange(12) / 7, name: 1000 + np.arange(12) ** 2}
    assert "never repeats, like an id" in refusal(table)


def test_advice_on_degrees_suits_the_complex():
    places = {"lat": [1.0, 2.0], "lon": [3.0, 3.0]}
    with pytest.raises(ductda.InputError, match='project them, or give metric="euclidean"') as told:
        ductda.betti(places, 2, complex="cech")
    assert "haversine" not in str(told.value)
    assert len(ductda.betti(places, 2, complex="cech", metric="euclidean"))


def test_a_first_column_of_distinct_integers_that_is_not_measured_is_the_id(read, file):
    places = {"airport": [507, 30, 1382], "lat": [1.5, 2.5, 3.5], "lon": [0.5, 0.5, 0.5]}
    no_header = file("507,1.5,0.5\n30,2.5,0.5\n1382,3.5,0.5\n")
    for points in (read(places, metric="haversine"), read(no_header, columns="2,3")):
        assert [row[:2] for row in points.rows] == [(30, 2.5), (507, 1.5), (1382, 3.5)]
    assert read(places, metric="haversine", id="none").id_column is None
    assert read(places | {"airport": [7, 7, 8]}, metric="haversine").id_column is None
    assert read({"x": [5, 3], "y": [1, 2]}, columns="y").id_column is None
    assert read(np.array([[5, 1], [3, 2]]), columns="2").id_column is None
