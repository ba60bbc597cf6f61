"""Small files whose headers declare a billion rows, read in a process with little memory."""

import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import scipy.sparse

import ductda

BILLION = 10**9
MTX = f"%%MatrixMarket matrix coordinate real general\n{BILLION} {BILLION} {{}}\n1 2 1\n"
PLY = (
    "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
    f"property float z\nelement face {BILLION}\nproperty list uchar int v\nend_header\n0 0 0\n"
)
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
import ductda
for path, kind in zip(sys.argv[1::2], sys.argv[2::2]):
    try:
        print(ductda.edges(path, eps=1, kind=kind, memory="500MB", threads=1).num_rows)
    except ductda.Error as error:
        print(error)
"""


def written(write):
    write(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_a_billion_declared_rows_are_refused_in_little_memory(file):
    header = {"descr": "<f8", "fortran_order": False, "shape": (BILLION, 3)}
    npy = written(lambda to: np.lib.format.write_array_header_1_0(to, header)) + bytes(24)
    sparse = scipy.sparse.coo_array(([1.0], ([0], [1])), (BILLION, BILLION))

    def write_npz(to):
        with zipfile.ZipFile(to, "w") as packed:
            packed.writestr("a.npy", npy)

    forecast, too_short = "would need about 64", "or more, but holds"
    cases = [
        (MTX.format(1), "mtx", "matrix", forecast),
        (MTX.format(1), "mtx", "edges", forecast),
        (MTX.format(BILLION), "mtx", "matrix", "header calls for 1,000,000,000"),
        (MTX.format(BILLION), "mtx", "edges", forecast),
        (MTX.format("").replace("coordinate", "array")[:-5], "mtx", "matrix", "header calls for"),
        (MTX.format(1).replace(str(BILLION), str(10**7)), "mtx", "matrix", "raise memory="),
        (f"p edge {BILLION} {BILLION}\ne 1 2 1\n", "col", "edges", forecast),
        (f"{BILLION} 2\n0 1 1\n", "txt", "edges", forecast),
        (written(lambda to: scipy.sparse.save_npz(to, sparse)), "npz", "matrix", forecast),
        (f"OFF\n{BILLION} 0 0\n0 0 0\n", "off", "points", "ends after 1 of"),
        (f"nOFF\n{BILLION}\n1 0 0\n0 0 0\n", "off", "points", "1,000,000,000 coordinates"),
        (f"1\nProperties=pos:R:3:q:R:{BILLION}\n0 0 0\n", "xyz", "points", "003 coordinates"),
        (PLY, "ply", "points", too_short),
        (npy, "npy", "points", too_short),
        (gzip.compress(npy), "npy.gz", "points", too_short),
        (written(write_npz), "npz", "points", too_short),
    ]
    arguments = []
    for number, (content, ending, kind, _) in enumerate(cases):
        arguments += [file(content, f"{number}.{ending}"), kind]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *arguments], capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    for message, (*_, expected) in zip(done.stdout.splitlines(), cases, strict=True):
        assert expected in message


def test_a_sparse_matrix_in_memory_is_held_to_the_same_limit():
    def one_edge(size):
        return scipy.sparse.coo_array(([1.0], ([0], [1])), (size, size))

    assert ductda.edges(one_edge(10**6), eps=1, kind="matrix", memory="500MB").num_rows == 1
    with pytest.raises(ductda.LimitError, match="would need about"):
        ductda.edges(one_edge(3 * BILLION), eps=1, kind="matrix")
