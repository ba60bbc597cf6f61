from contextlib import ExitStack

import numpy as np
import pytest
import scipy.io
import scipy.sparse

import ductda
from ductda.io.formats.matrix_market import load_matrix_market
from ductda.io.opening import open_files
from ductda.io.options import InputOptions


@pytest.fixture
def load(engine):
    def load(path):
        with ExitStack() as opened:
            found = load_matrix_market(open_files(engine, path, InputOptions(), opened), False)
        return found.toarray() if scipy.sparse.issparse(found) else found

    return load


@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.coo_array])
def test_what_scipy_writes_is_read_back(load, tmp_path, symmetry, form):
    random = np.random.default_rng(0)
    matrix = random.random((7, 7)) * (random.random((7, 7)) < 0.4)
    matrix = matrix + matrix.T if symmetry == "symmetric" else matrix
    scipy.io.mmwrite(tmp_path / "a.mtx", form(matrix), symmetry=symmetry, comment="A note")
    assert np.array_equal(load(tmp_path / "a.mtx"), matrix)


def test_fortran_exponents_and_one_percent_sign(file):
    path = file("%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1.5D+01\n", "a.mtx")
    assert ductda.edges(path, eps=20, kind="matrix").columns[-1].to_pylist() == [15]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("1 2 1,5", "line 3, column 'value': '1,5'"),
        ("1 2 1.5m", "line 3, column 'value': '1.5m'"),
        ("1 2 1 5", "line 3 has 4 values"),
        ("0 2 1", "'0' is not one of the vertices 1 to 2"),
        ("1 2 1\n2 1 1", "2 rows where its header calls for 1"),
    ],
)
def test_no_entry_is_read_in_part(load, refusal_by, file, entry, expected):
    path = file(f"%%MatrixMarket matrix coordinate real general\n2 2 1\n{entry}\n", "a.mtx")
    assert expected in refusal_by(load, path)


@pytest.mark.parametrize("form", ["bsr", "dia", "lil", "dok", "csc"])
def test_every_sparse_format_gives_the_same_edges(tmp_path, form):
    path_graph = scipy.sparse.csr_array(np.diag([1.0, 0, 3], 1) + np.diag([1.0, 0, 3], -1))
    matrix = path_graph.tobsr((4, 4)) if form == "bsr" else path_graph.asformat(form)
    inputs = [matrix]
    if form not in ("lil", "dok"):  # SciPy cannot save these.
        scipy.sparse.save_npz(tmp_path / "a.npz", matrix)
        inputs.append(tmp_path / "a.npz")
    for data in inputs:
        rows = ductda.edges(data, eps=5, kind="matrix").to_pylist()
        assert sorted(tuple(row.values()) for row in rows) == [(0, 1, 1), (2, 3, 3)]
