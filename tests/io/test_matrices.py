import gzip
import io
import math
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.io
import scipy.sparse
from scipy.spatial.distance import pdist, squareform

from ductda.io.matrices.reader import read_matrix
from ductda.io.options import InputOptions

SQUARE = squareform(pdist(np.random.default_rng(0).random((5, 3))))
NAMES = ["oslo", "Bern", "new york", "007", "aachen"]
FRAME = pd.DataFrame(SQUARE, index=NAMES, columns=NAMES)


def pairs(square=SQUARE, ids=range(5)):
    return {(a, b): square[i][j] for i, a in enumerate(ids) for j, b in enumerate(ids) if a < b}


def text(rows, delimiter=",", labels=None):
    cells = [[repr(float(x)) if x != "" else x for x in row] for row in rows]
    if labels:
        cells = [[label, *row] for label, row in zip(labels, cells, strict=True)]
    return "".join(delimiter.join(row) + "\n" for row in cells)


def lower(gap):
    return [row[: i + 1 - gap].tolist() for i, row in enumerate(SQUARE)]


def upper(gap):
    return [row[i + gap :].tolist() for i, row in enumerate(SQUARE)]


@pytest.fixture
def entries(engine):
    def entries(data, eps=math.inf, stop_at_enclosing_radius=False, **options):
        reading = InputOptions(kind="matrix", **options)
        found = read_matrix(
            engine, data, reading, eps, stop_at_enclosing_radius=stop_at_enclosing_radius
        )
        ids = sorted(i for (i,) in engine.connection.sql(f"FROM {found.vertices.table}").fetchall())
        rows = engine.connection.sql(f"FROM {found.table}").fetchall()
        assert len(rows) == len({row[:2] for row in rows})
        return {(ids[a], ids[b]): length for a, b, length in rows}

    return entries


@pytest.fixture
def refused(refusal_by, entries):
    return partial(refusal_by, entries)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " ", ", "])
@pytest.mark.parametrize(
    "rows", [SQUARE, lower(0), lower(1), upper(0), upper(1)], ids=["full", "l", "l1", "u", "u1"]
)
def test_every_shape_gives_the_same_edges(entries, file, rows, delimiter):
    assert entries(file(text(rows, delimiter))) == pairs()
    labels = list("edcba")
    assert entries(file(text(rows, delimiter, labels))) == pairs(ids=labels)


@pytest.mark.parametrize("rows", [lower(0), lower(1), upper(0), upper(1), SQUARE.tolist()])
def test_lists_of_rows(entries, rows):
    assert entries(rows) == pairs()


@pytest.mark.parametrize("gap", [0, 1])
def test_triangles_in_a_grid_with_blanks(entries, file, gap):
    above = np.triu(np.ones((5, 5), bool), gap)
    for kept in (above, above.T):
        assert entries(file(FRAME.where(kept).to_csv())) == pairs(ids=NAMES)
        assert entries(file(FRAME.where(kept).to_csv(header=False, index=False))) == pairs()


@pytest.mark.parametrize("delimiter", [",", "\n"])
def test_one_list_must_be_told_its_layout(entries, refused, file, delimiter):
    for layout, rows in [
        ("condensed", upper(1)),
        ("upper", upper(0)),
        ("lower", lower(1)),
        ("lower", lower(0)),
        ("full", SQUARE),
    ]:
        path = file(text([np.concatenate(rows)], delimiter))
        assert entries(path, layout=layout) == pairs()
        assert "--layout" in refused(path)
    assert entries(file("0,1,0", "a.lower_distance_matrix")) == {(0, 1): 0, (0, 2): 1, (1, 2): 0}
    assert "4 entries" in refused(file("1,2,3,4"), layout="lower")


def test_labels_as_pandas_and_r_save_them(entries, file):
    named = pairs(ids=NAMES)
    assert entries(file(FRAME.to_csv())) == named
    assert entries(file(FRAME.to_csv(index=False))) == named
    assert entries(file(FRAME.to_csv(header=False))) == named
    assert entries(file(FRAME.to_csv(index_label="city", sep=";", decimal=","))) == named
    assert entries(file("Road distances\n\n" + FRAME.to_csv())) == named
    assert entries(file(FRAME.to_csv(sep=" ", index_label=False, quoting=2))) == named
    mangled = FRAME.set_axis(["oslo", "Bern", "new.york", "X007", "aachen"], axis=1)
    assert entries(file(mangled.to_csv(quoting=2))) == named

    assert entries(file(',"a\nb",c\n"a\nb",0,1\nc,1,0\n')) == {("a\nb", "c"): 1}

    ids = [30, 4, 100, 2, 1]
    numbered = pd.DataFrame(SQUARE, index=ids, columns=ids)
    for options in [{}, {"index": False}, {"header": False}, {"index_label": "id"}]:
        assert entries(file(numbered.to_csv(**options))) == pairs(ids=ids)
    assert entries(file(numbered.to_csv(sep=" ", index_label=False))) == pairs(ids=ids)


def test_tables(entries, engine, tmp_path):
    named = pairs(ids=NAMES)
    FRAME.to_parquet(tmp_path / "m.parquet")
    FRAME.to_excel(tmp_path / "m.xlsx")
    columns = dict(zip(NAMES, SQUARE, strict=True))
    for data in [
        FRAME,
        FRAME.reset_index(),
        tmp_path / "m.parquet",
        pl.DataFrame(columns),
        duckdb.from_arrow(pa.table(columns)),
        pa.table({"name": NAMES, "row": SQUARE.tolist()}),
    ]:
        assert entries(data) == named
    assert entries(tmp_path / "m.xlsx") == pytest.approx(named)
    assert entries(pd.DataFrame(SQUARE)) == pairs()
    assert entries({"d": squareform(SQUARE)}, layout="condensed") == pairs()


def test_arrays_and_binary_files(entries, file, tmp_path):
    np.save(tmp_path / "full.npy", np.asfortranarray(SQUARE))
    np.save(tmp_path / "condensed.npy", squareform(SQUARE))
    np.savez(tmp_path / "one.npz", SQUARE)
    dipha = np.array([8067171840, 7, 5], "<i8").tobytes() + SQUARE.astype("<f8").tobytes()
    saved = io.StringIO()
    np.savetxt(saved, SQUARE, header="five points")
    for data in [
        SQUARE,
        squareform(SQUARE),
        *(tmp_path / name for name in ("full.npy", "condensed.npy", "one.npz")),
        file(dipha, "m.dipha"),
        file(gzip.compress(saved.getvalue().encode("utf-16")), "m.txt.gz"),
    ]:
        assert entries(data) == pairs()
    assert entries(np.tril(SQUARE), layout="lower") == pairs()
    assert entries(np.triu(SQUARE), layout="upper") == pairs()
    assert entries(np.array([[0, 3], [3, 0]], np.uint8)) == {(0, 1): 3}
    assert entries([[0]]) == {}


def test_stored_zeros_of_a_sparse_matrix_are_edges(entries, refused, tmp_path):
    sparse = scipy.sparse.coo_array(([0.0, 2, 2, 5, 0], ([0, 1, 2, 3, 4], [1, 2, 1, 0, 4])), (6, 6))
    scipy.sparse.save_npz(tmp_path / "m.npz", sparse.tocsr())
    scipy.io.mmwrite(tmp_path / "m.mtx", sparse)
    for data in (sparse, sparse.tocsc(), tmp_path / "m.npz", tmp_path / "m.mtx"):
        assert entries(data) == {(0, 1): 0, (1, 2): 2, (0, 3): 5}
    assert entries(scipy.sparse.csr_array((3, 3))) == {}
    assert "(0, 1), from 0, is 1.0 but (1, 0) is 2.0" in refused(
        scipy.sparse.csr_array([[0, 1], [2, 0]])
    )
    assert "shape (2, 3)" in refused(scipy.sparse.csr_array((2, 3)))


def changed(row, column, value, both=False):
    square = SQUARE.copy()
    square[row, column] = value
    if both:
        square[column, row] = value
    return square


def test_zero_is_an_edge_and_infinity_is_none(entries, file):
    assert entries(changed(1, 3, 0, both=True))[1, 3] == 0
    expected = {pair: length for pair, length in pairs().items() if pair != (1, 3)}
    assert entries(file(text(changed(1, 3, math.inf, both=True)))) == expected


def test_eps_is_inclusive_and_the_cone_starts_at_the_enclosing_radius(entries):
    radius = SQUARE.max(axis=1).min()
    expected = {pair: length for pair, length in pairs().items() if length <= radius}
    assert len(expected) < 10
    assert entries(SQUARE, radius) == expected
    for data in (SQUARE, lower(1), upper(1)):
        assert entries(data, stop_at_enclosing_radius=True) == expected


def test_rounding_is_accepted(entries):
    assert entries(changed(1, 3, SQUARE[1, 3] + 4e-16)) == pairs()
    assert entries(changed(2, 2, -2e-16)) == pairs()


@pytest.mark.parametrize(
    ("square", "line", "message"),
    [
        (changed(1, 3, SQUARE[1, 3] + 0.5), 2, "but (3, 1) is"),
        (changed(1, 3, math.inf), 2, "(1, 3), from 0, is inf but"),
        (changed(3, 1, math.nan), 4, "(3, 1), from 0, is missing or not a number"),
        (changed(1, 3, -1, both=True), 2, "(1, 3), from 0, is -1.0, but no distance is negative"),
        (changed(2, 2, 1), 3, "(2, 2), from 0, is 1.0, but the diagonal"),
    ],
)
def test_a_bad_entry_is_named(refused, file, square, line, message):
    assert message in refused(square)
    assert f"line {line}: " in refused(file(text(square)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1,2\n1,0\n2,3,0\n", "line 2 has 2 values where a full matrix of 3 rows has 3"),
        ("\n1\n2,x\n4,5,6\n", "line 3: the entry (2, 1)"),
        ("0,1,2\n1,0,3\n,3,0\n", "line 3: the entry (2, 0)"),
        ("0\n1,0\n2,3,9\n4,5,6,0\n", "the diagonal is not 0 in row 2"),
        ("1,2\n3,4\n5,6\n7,8\n9,1\n", "5 rows of 2 values"),
        (",a,b\nb,0,1\na,1,0\n", "different orders"),
        (",a,a\na,0,1\na,1,0\n", "2 rows have the label 'a'"),
        (",a,b\na,0,1\nb,2,0\n", "('a', 'b') is 1.0 but ('b', 'a') is 2.0"),
        (",1.5,2\n1.5,0,3\n2,3,0\n", "line 1 is ambiguous"),
        ("NA,1,2\n1,0,3\n2,3,0\n", "line 1 is ambiguous"),
        (",a,b\na,0,1.5\nb,1.5,0\nTotal,1.5,1.5\n", "3 rows of 2 values"),
        ("a,b,c\n", "no numbers"),
        ("0,1,2,3\n1,0,4,5\n2,4,0,6\n", "3 rows of 4 values"),
    ],
)
def test_a_bad_file_is_refused(refused, file, content, message):
    assert message in refused(file(content))


def test_other_faults(refused, file):
    assert "DIPHA" in refused(file(b"not a matrix at all, just some bytes", "m.dipha"))
    assert ".npz" in refused(file(b"PK\x03\x04 cut short", "m.npz"))
    assert "shape of --layout lower" in refused(file(text(lower(1))), layout="upper")
    assert "--kind edges" in refused({"src": [1, 2], "dst": [2, 3], "distance": [1, 1]})
