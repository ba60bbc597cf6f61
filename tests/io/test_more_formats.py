import gzip
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.sparse
import xlwt

from ductda.io.edge_lists import read_edge_list
from ductda.io.options import InputOptions

FRAME = pd.DataFrame({"x": [0.5, 2, 3], "y": [1, 4, 9]})
ROWS = [(0, 0.5, 1), (1, 2, 4), (2, 3, 9)]
PDB = """\
HEADER    A TEST
ATOM      7  N   GLY A   1    -100.500-200.250-300.125  1.00 10.00           N
ANISOU    7  N   GLY A   1     2406   1892   1614    198    519   -328       N
ATOM      8  CA AGLY A   1       1.000   2.000   3.000  0.60 10.00           C
ATOM      9  CA BGLY A   1       1.100   2.000   3.000  0.40 10.00           C
ATOM     10  CB BALA A   1       1.200   2.000   3.000  0.40 10.00           C
TER      11      GLY A   1
HETATM10012  O  BHOH A 101       4.000   5.000   6.000
"""
ATOMS = [(7, -100.5, -200.25, -300.125), (8, 1, 2, 3), (10012, 4, 5, 6)]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("orient", ["split", "records", "index", "columns", "values", "table"])
def test_json_as_pandas_writes_it(read, file, orient, indent):
    assert read(file(FRAME.to_json(orient=orient, indent=indent), "a.json")).rows == ROWS


@pytest.mark.parametrize("orient", ["split", "index", "columns", "table"])
def test_json_keeps_the_row_labels(read, file, orient):
    labelled = file(FRAME.set_axis([10, 25, 90]).to_json(orient=orient), "a.json")
    assert read(labelled).rows == [(10, 0.5, 1), (25, 2, 4), (90, 3, 9)]


def test_other_json_documents(read, refusal, file):
    assert read(file('{"x": [0.5, 2, 3], "y": [1, 4, 9]}', "a.json")).rows == ROWS
    assert read(file('{"points": [[0.5, 1], [2, 4], [3, 9]]}', "a.json")).rows == ROWS
    assert read(file('{"v": [0.5, 1]}', "a.jsonl")).rows == ROWS[:1]
    for content, expected in [
        (FRAME.set_axis(list("abc")).to_json(), "either level may be the rows"),
        ('{"type": "FeatureCollection", "bbox": [0, 0, 1, 1]}', "one object for each row"),
        (FRAME["x"].to_json(), "one object for each row"),
        ("[[1, 2], [3]]", "row 1 (from 0)"),
        ('{"columns": ["x"], "data": [[1], ["a"]]}', "row 1 (from 0), column 'x'"),
    ]:
        assert expected in refusal(file(content, "a.json"))


def test_extended_xyz(read, refusal, file):
    top = '2\nLattice="9 0 0 0 9 0 0 0 9" Properties={} pbc="F F F"\n'
    content = top.format("id:I:1:species:S:1:pos:R:3") + "1 1 0 0 0\n2 1 0 0 7\n"
    assert read(file(content, "a.xyz")).rows == [(1, 0, 0, 0), (2, 0, 0, 7)]
    content = top.format('"Z:I:1:forces:R:3:pos:R:3"') + "8 9 9 9 1 2 3\n1 9 9 9 4 5 6\n"
    assert read(file(content, "a.extxyz")).rows == [(0, 1, 2, 3), (1, 4, 5, 6)]
    assert "line 2" in refusal(file(content.replace("pos", "velo"), "a.xyz"))
    assert "line 3 has 7" in refusal(file(content.replace("forces:R:3", "q:R:1"), "a.xyz"))


def test_pdb_atoms(read, refusal, file):
    assert read(file(PDB + "END\n", "a.pdb")).rows == ATOMS
    assert read(file(gzip.compress(PDB.replace("\n", "\r\n").encode()), "a.ent.gz")).rows == ATOMS
    assert read(file(PDB, "a.pdb"), where="atom = 'CA' AND record = 'ATOM'").rows == ATOMS[1:2]
    overflown = read(file(PDB.replace("10012", "*****"), "a.pdb"))
    assert overflown.rows == [(row, *atom[1:]) for row, atom in enumerate(ATOMS)]
    assert "line 8: expected x, y and z" in refusal(file(PDB[:-4], "a.pdb"))
    assert "line 8, column 'z'" in refusal(file(PDB.replace("6.000", "  nan"), "a.pdb"))
    assert "line 8: expected x" in refusal(file(PDB.replace("HETATM", " HETATM"), "a.pdb"))
    assert "no ATOM" in refusal(file("HEADER\n", "a.pdb"))
    for name in ("a.cif", "a.pdb"):
        assert "mmCIF" in refusal(file("data_1\nloop_\n_atom_site.id\nATOM 1\n", name))


@pytest.mark.parametrize("frame", ["MODEL        1\n{}ENDMDL\n", "{}END\n"])
def test_pdb_models_are_not_mixed(read, refusal, file, frame):
    path = file(frame.format(PDB) + frame.format(PDB.replace("6.000", "7.000")), "a.pdb")
    assert "2 models" in refusal(path)
    assert read(path, where="model = 1").rows == ATOMS
    assert read(path, by="model", where="model > 0").rows[-1] == (10012, 2, 4, 5, 7)


def test_sheets_of_integers_and_of_errors(refusal, tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "y"], [1, 2], ["#N/A", "#N/A"], [3, 4]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert "row 3, column 'x': '#N/A'" in refusal(tmp_path / "a.xlsx")
    book.create_sheet("Stored as text").append(["1.5", "2.5"])
    book.save(tmp_path / "a.xlsx")
    assert "--sheet" in refusal(tmp_path / "a.xlsx")


def test_an_xls_sheet_of_integers_counts_as_numbers(read, refusal, tmp_path):
    book = xlwt.Workbook()
    data = book.add_sheet("Data")
    for row, column in np.ndindex(2, 2):
        data.write(row, column, 10 + 3 * row + column)
    book.add_sheet("Notes").write(0, 0, 1.5)
    book.save(tmp_path / "a.xls")
    assert "'Data', 'Notes'; choose one with --sheet" in refusal(tmp_path / "a.xls")
    assert read(tmp_path / "a.xls", sheet="Data").rows == [(0, 10, 11), (1, 13, 14)]


def test_npz(read, refusal, file, tmp_path):
    np.savez_compressed(tmp_path / "a.npz", points=FRAME.to_numpy())
    assert read(tmp_path / "a.npz").rows == ROWS
    assert read(file(gzip.compress((tmp_path / "a.npz").read_bytes()), "a.npz.gz")).rows == ROWS
    np.savez(tmp_path / "a.npz", X=FRAME.to_numpy(), y=[1, 2, 3])
    assert "2 arrays ('X', 'y')" in refusal(tmp_path / "a.npz")
    scipy.sparse.save_npz(tmp_path / "a.npz", scipy.sparse.eye_array(3).tocsr())
    assert "--kind matrix" in refusal(tmp_path / "a.npz")


def test_binary_files_are_refused_for_what_they_are(refusal, file, tmp_path):
    duckdb.connect(tmp_path / "a.duckdb").close()
    assert "DuckDB database; add a table to its name" in refusal(tmp_path / "a.duckdb")
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.execute("CREATE TABLE t (x)")
    assert "SQLite" in refusal(tmp_path / "a.db")
    FRAME.to_pickle(tmp_path / "a.pkl")
    assert "pickle" in refusal(tmp_path / "a.pkl")
    assert "ending .parquet" in refusal(file(FRAME.to_parquet(), "a.csv"))
    assert "ending .gz" in refusal(file(gzip.compress(b"1,2\n"), "a.csv"))
    assert "binary file" in refusal(file(np.arange(1.0, 9).tobytes(), "a.raw"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.col", "p edge 3 2\nn 1 5\n\ne 1 2 15\nc more\ne 2 3 2\n"),
        ("a.mtx", "%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1.5D+01\n2 3 2d0\n"),
    ],
)
def test_lengths_in_graph_files(engine, file, name, content):
    edges = read_edge_list(engine, file(content, name), InputOptions(), lengths=True).table
    assert engine.connection.sql(f"FROM {edges} ORDER BY ALL").fetchall() == [(1, 2, 15), (2, 3, 2)]
