import gzip

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest

SPACE = [(0, 0, 0.5, 1), (1, 2, 3, -4.5)]
PLY = (
    "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
    "property float z\nproperty uchar red\nend_header\n0 0.5 1 255\n2 3 -4.5 0\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.off", "# a mesh\nOFF\n# counts\n2 1 0\n0 .5 1\n\n# next\n2 3 -4.5 # last\n3 0 1 0\n"),
        ("a.off", "OFF 2 0 0\r\n0 .5 1\r\n2 3 -4.5"),
        ("a.OFF", "nOFF\n3\n2 0 0\n0 .5 1\n2 3 -4.5\n"),
        ("a.off", "COFF\n2 0 0\n0 .5 1 9 9 9 9\n2 3 -4.5 9 9 9 9\n"),
        ("a.xyz", "2\n\nO 0 .5 1\nH 2 3 -4.5 0.1\n"),
        ("a.xyz", "2\nenergy 1 2 3\n8 0 .5 1\n1 2 3 -4.5\n"),
        ("a.xyz", "0 .5 1\n2 3 -4.5\n"),
        ("a.obj", "o thing\nv 0 .5 1\nvn 0 0 1\nv 2 3 -4.5 1\nf 1 2 1\n"),
        ("a.ply", PLY),
        ("a.jsonl", '\ufeff{"x": 0, "y": 0.5, "z": 1}\r\n\r\n{"z": -4.5, "y": 3, "x": 2}'),
        ("a.json", '[{"v": [0, 0.5, 1]}, {"v": [2, 3, -4.5]}]'),
    ],
)
def test_formats_written_as_text(read, file, name, content):
    assert read(file(content, name)).rows == SPACE


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.off", "OFF\n3 0 0\n0 0 0\n", "ends after 1 of the 3 vertices"),
        ("a.off", "OFF\n1 0 0\n0 0 0\n1 1 1\n", "goes on after the 1 vertices"),
        ("a.off", "OFF\n2 1 0\n0 0 0\n3 0 0 0\n", "line 4 has 4 values where 3"),
        ("a.off", "OFF\n2 0 0\n0 0 0\n# c\n1 nan 1\n", "line 5, column 'x2'"),
        ("a.off", "OFF\n2 0 0\n0 a 0\n1 b 1\n", "line 3, column 'x2'"),
        ("a.off", "OFF\n0.5 1 2\n", "line 2: expected the numbers of vertices"),
        ("a.off", "OFF\n0 0 0\n", "no rows"),
        ("a.off", "1 2 3\n", "starts with OFF"),
        ("a.xyz", "1\n\nH 0 0 0\n1\n\nH 0 0 1\n", "one frame"),
        ("a.obj", "# c\nv 0 0 0\nv 1 1\n", "line 3 has 2 values"),
        ("a.ply", PLY[:-12], "PLY"),
        ("a.jsonl", '{"x": 1, "y": 1}\n{"x": 2, "y": "a"}\n', "row 1 (from 0), column 'y': 'a'"),
        ("a.jsonl", '{"x": 1, "y": 1}\n{"x": 2}\n', "row 1 (from 0), column 'y'"),
        ("a.jsonl", '{"x": 1}\n{"x": ]\n', "Malformed JSON"),
        ("a.parquet", "x,y\n1,2\n3,4\n5,6\n", "magic bytes"),
        ("a.npy", "x,y\n1,2\n3,4\n", ".npy"),
        ("a.arrow", "x,y\n1,2\n", "Arrow"),
        ("a.xlsx", "x,y\n1,2\n", "spreadsheet"),
    ],
)
def test_faults_are_named(refusal, file, name, content, expected):
    message = refusal(file(content, name))
    assert expected in message
    assert name in message


def test_json_integers_of_both_signs_are_numbers(read, file):
    assert read(file('{"x": -3, "y": 2}\n{"x": 4, "y": 0.5}', "a.jsonl")).columns == ["x", "y"]


def test_json_ids_stay_as_written(read, file):
    content = '{"id": "01-02-2020", "x": 1}\n{"id": "03-04-2021", "x": 2}\n'
    assert read(file(content, "a.jsonl")).rows == [("01-02-2020", 1), ("03-04-2021", 2)]


@pytest.mark.parametrize(
    ("ending", "write"), [("parquet", pq.write_table), ("arrow", pyarrow.feather.write_feather)]
)
def test_globs_of_typed_files(read, refusal, tmp_path, ending, write):
    write(pa.table({"x": [7, 1]}), tmp_path / f"it's [a].{ending}")
    write(pa.table({"x": [2.5, None]}), tmp_path / f"it's a.{ending}")
    assert read(tmp_path / f"it's [a].{ending}").rows == [(0, 7), (1, 1)]
    assert read(tmp_path / f"*.{ending}", where="x < 5").rows == [(1, 1), (2, 2.5)]
    assert f"it's a.{ending}, row 1 (from 0), column 'x'" in refusal(tmp_path / f"*.{ending}")


@pytest.mark.parametrize("ending", ["npy", "arrow", "ply"])
def test_compressed_binary_files(read, file, tmp_path, ending):
    points = np.array(SPACE)[:, 1:]
    np.save(tmp_path / "a.npy", points)
    pyarrow.feather.write_feather(pa.table(list(points.T), names=list("xyz")), tmp_path / "a.arrow")
    file(PLY, "a.ply")
    packed = gzip.compress((tmp_path / f"a.{ending}").read_bytes())
    assert read(file(packed, f"a.{ending}.gz")).rows == SPACE


def test_a_folder_of_parquet_parts(read, tmp_path):
    rows = pa.table({"x": [1.5, 2.5], "file_index": ["a", "b"], "year": [2020, 2021]})
    pq.write_to_dataset(rows, tmp_path / "parts", partition_cols=["year"])
    assert read(tmp_path / "parts", by="year").rows == [(0, "2020", 1.5), (1, "2021", 2.5)]


@pytest.mark.parametrize("form", ["parquet", "csv", "txt", "npy", "table", "stream", "view"])
def test_rows_keep_their_numbers_on_many_threads(engine, read, tmp_path, form):
    rows = pa.table({"x": np.arange(300_000) + 0.5})
    data = tmp_path / f"*.{form}"
    for part in range(2):
        path, half = tmp_path / f"{part}.{form}", rows.slice(150_000 * part, 150_000)
        if form == "parquet":
            pq.write_table(half, path, row_group_size=10_000)
        elif form == "npy":
            np.save(path, half["x"].to_numpy())
        elif form in ("csv", "txt"):
            tail = ",a\n" if form == "csv" else " a\n"
            path.write_text("x" + tail + tail.join(map(str, half["x"].to_pylist())) + tail)
    if form == "view":
        engine.connection.sql("CREATE TABLE t AS SELECT range + 0.5 AS x FROM range(300000)")
        engine.connection.sql("CREATE VIEW v AS FROM t ORDER BY x")
    data = {"table": rows, "stream": rows.to_reader(5000), "view": "v"}.get(form, data)
    with engine.database.settings(threads=4):
        found = read(data, where=f"{'x1' if form == 'npy' else 'x'} % 1000 < 1").rows
    assert found == [(row, row + 0.5) for row in range(0, 300_000, 1000)]


def test_a_spreadsheet(read, refusal, tmp_path):
    book = openpyxl.Workbook()
    for row in [[], ["Survey"], [], ["id", "x", "y"], [7, 0.1, 2], [], [9, 1 / 3, 1e-20]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").rows == [(7, 0.1, 2), (9, 1 / 3, 1e-20)]
    book.create_sheet("Notes", 0).append(["No numbers here"])
    book.create_sheet("More").append([4, 5])
    book.save(tmp_path / "a.xlsx")
    assert "choose one with --sheet" in refusal(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", sheet="More").rows == [(0, 4, 5)]
    del book["More"]
    book["Sheet"].append([10, "n/a", 1])
    book.save(tmp_path / "a.xlsx")
    assert "a.xlsx, row 8, column 'x'" in refusal(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "numpy_options"),
    [
        ("Kl.off", {"skiprows": 2}),
        ("alphacomplexdoc.off", {"skiprows": 4}),
        ("tore3D_1307.off", {"skiprows": 2}),
        ("clifford_torus_50000.points.txt", {}),
        ("klein_400.txt", {}),
        ("o3_1024.txt", {}),
        ("sphere_3_192_points.dat", {}),
        ("vicsek_300_box5_t150.txt", {}),
        ("pointsCycloOctane.csv", {"delimiter": ","}),
        ("airports.dat", {"delimiter": ",", "quotechar": '"', "usecols": (6, 7)}),
    ],
)
def test_public_files_read_as_numpy_reads_them(read, reference, name, numpy_options):
    path = reference / "points" / name
    rows = read(path, columns="7,8" if "usecols" in numpy_options else None).rows
    expected = np.loadtxt(path, encoding="utf-8", **numpy_options)
    assert np.array_equal(np.array(rows)[:, 1:], expected)


@pytest.mark.parametrize("row", ['{{"x": {}, "y": 0.5}}', '{{"v": [{}, 0.5]}}', "[{}, 0.5]"])
def test_json_integers_among_fractions_are_not_rounded(read, refusal, file, row):
    def saved(*numbers):
        return file(f"[{', '.join(map(row.format, numbers))}]", "points.json")

    message = refusal(saved(0.5, 2**53 + 1))
    assert "row 1" in message
    assert f"'{2**53 + 1}' is not a number that float64 can hold" in message
    held = [0.5, 2**53 + 2, 1.2345678901234568e18]
    assert [x for _, x, _ in read(saved(*held)).rows] == held
