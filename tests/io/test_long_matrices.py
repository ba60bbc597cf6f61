"""A matrix on one line or in one column is read in bounded memory."""

import tracemalloc
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

from ductda.io.matrices.inputs import open_matrix
from ductda.io.options import InputOptions


def entries(count):
    return np.random.default_rng(0).integers(1, 10**6, count * (count - 1) // 2) / 8


@pytest.fixture
def opened(engine):
    def opened(path, layout="lower"):
        with ExitStack() as stack:
            options = InputOptions(kind="matrix", layout=layout)
            return open_matrix(engine, path, options, stack)[1]

    return opened


def values_of(matrix):
    return np.concatenate([strip.values for strip in matrix.strips()])


@pytest.mark.parametrize("piece", [50, 51, 52, 53, 200])
@pytest.mark.parametrize(
    ("delimiter", "end"), [(",", ""), (", ", ",\n"), ("  ", " \n"), (";", "\n")]
)
def test_no_cell_is_lost_between_pieces(opened, file, monkeypatch, piece, delimiter, end):
    monkeypatch.setattr("ductda.io.matrices.lines._PIECE_CHARACTERS", piece)
    line = delimiter.join(map(str, entries(30)))
    line = line.replace(".", ",") if delimiter == ";" else line
    assert values_of(opened(file(f"# A note\n{line}{end}"))).tolist() == entries(30).tolist()


def test_faults_in_a_long_line(opened, file, monkeypatch, refusal_by):
    monkeypatch.setattr("ductda.io.matrices.lines._PIECE_CHARACTERS", 50)
    assert "a cell of over 50" in refusal_by(opened, file("1,2," + "3" * 500))
    assert "434 entries" in refusal_by(opened, file(",".join(map(str, entries(30)[1:]))))


@pytest.mark.parametrize("per_line", [1, 4, 10**9])
def test_memory_does_not_grow_with_the_entries(opened, file, monkeypatch, per_line):
    for limit in (
        "lines._PIECE_CHARACTERS",
        "text_files._BUFFERED_VALUES",
        "text_files._MOST_ROWS",
    ):
        monkeypatch.setattr(f"ductda.io.matrices.{limit}", 1000)
    expected = entries(400)
    rows = (expected[at : at + per_line] for at in range(0, len(expected), per_line))
    path = file("".join(",".join(map(str, row)) + "\n" for row in rows))
    opened(file("1,2,3", "first.csv"))
    tracemalloc.start()
    matrix = opened(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(values_of(matrix), expected)
    assert peak < expected.nbytes


def test_what_is_no_matrix_is_refused_before_its_end(opened, file, monkeypatch, refusal_by):
    monkeypatch.setattr("ductda.io.matrices.text_files._MOST_ROWS", 10)
    assert "10 rows or more" in refusal_by(opened, file("1,2,3\n" * 12), layout=None)
    monkeypatch.setattr("ductda.io.matrices.lines._PIECE_CHARACTERS", 50)
    endless = "3" * 500
    assert "--layout" in refusal_by(opened, file("1," * 200 + endless), layout=None)
    assert "no numbers" in refusal_by(opened, file("a," * 200 + endless), layout=None)


def test_a_line_may_be_longer_than_a_tables(opened, file, monkeypatch):
    monkeypatch.setattr("ductda.io.limits.MOST_LINE_BYTES", 100)
    assert opened(file(",".join(map(str, entries(300))))).size == 300


def test_a_wide_table(opened, tmp_path):
    square, names = squareform(entries(150)), [f"gene {number}" for number in range(150)]
    pd.DataFrame(square, names, names).to_parquet(tmp_path / "m.parquet")
    matrix = opened(tmp_path / "m.parquet", "upper")
    assert matrix.labels == names
    assert np.array_equal(values_of(matrix), square[np.triu_indices(150)])


def test_no_mapped_file_lies_in_a_folder_that_is_deleted(engine, file):
    """Windows refuses to delete a file that is still mapped."""
    path = file(",a,b\na,0,1.5\nb,1.5,0\n")
    with ExitStack() as stack:
        _, matrix = open_matrix(engine, path, InputOptions(kind="matrix"), stack)
        to_be_deleted = engine.database.scratch.path.glob("tmp*/*")
        assert {kept.name for kept in to_be_deleted} <= {"sample.csv"}
    assert values_of(matrix).tolist() == [0, 1.5, 0]
