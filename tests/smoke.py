"""Uses each dependency once. `.ci/floors` runs this with their oldest allowed versions."""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import plyfile
import scipy.io
import scipy.sparse
from scipy.spatial.distance import cdist

import ductda
from ductda.engine.journal import Journal
from ductda.engine.spark import session as spark_session
from ductda.runtime.options import RunOptions

ANGLES = np.linspace(0, 2 * np.pi, 40, endpoint=False)
RING = pd.DataFrame({"x": np.cos(ANGLES), "y": np.sin(ANGLES), "z": 0.0})
EPS = 0.2  # Joins each point to the next.


def check_formats():
    RING.to_csv("ring.csv", index=False)
    RING.to_excel("ring.xlsx", index=False)
    Path("ring").mkdir()
    RING.to_parquet("ring/part.parquet")
    vertices = plyfile.PlyElement.describe(np.asarray(RING.to_records(index=False)), "vertex")
    plyfile.PlyData([vertices]).write("ring.ply")
    for data in (RING, RING.to_numpy(), "ring.csv", "ring.xlsx", "ring", "ring.ply"):
        assert ductda.edges(data, EPS).num_rows == 40, data
    matrix = scipy.sparse.coo_array(cdist(RING, RING))
    scipy.io.mmwrite("ring.mtx", matrix)
    scipy.sparse.save_npz("ring.npz", matrix)
    for data in (matrix, "ring.mtx", "ring.npz"):
        assert ductda.edges(data, EPS, kind="matrix").num_rows == 40, data


def check_commands():
    with ductda.connect("ring.duckdb") as workspace:
        assert ductda.summary(workspace.barcode(RING, plot="ring.png"))["bars"] == [40, 1]
        assert workspace.edges(RING, EPS, plan="blocks").num_rows == 40
        assert workspace.diverse(RING, 4).num_rows == 4
        assert workspace.sql("FROM rips_edges('ductda.points', 0.2)").num_rows == 40
        workspace.report(RING, output="ring.html")
    journal = Journal()
    journal.shows_progress = True
    with journal.phase("progress"):
        pass


def check_command_line():
    for words, status in [
        ("--help", 0),
        ("graph pagerank --help", 0),
        (f"graph components ring.csv --eps {EPS} -o pieces.parquet", 0),
        ("edges ring.csv --no-such-option", 2),
    ]:
        program = f"import sys; sys.path = {sys.path}; from ductda.cli import main; main()"
        done = subprocess.run([sys.executable, "-c", program, *words.split()], capture_output=True)
        assert done.returncode == status, (words, done.stderr)


def check_spark():
    options = RunOptions(engine="spark", master="local[1]")
    with (
        spark_session.opened(options, 2e9, Path.cwd()) as spark,
        ductda.connect(spark) as workspace,
    ):
        assert workspace.edges(spark.read.parquet(str(Path("ring").absolute())), EPS).num_rows == 40
        assert workspace.sql("SELECT * FROM ductda_edges").num_rows == 40
        assert workspace.diverse(RING, 2, part_size=20).num_rows == 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for check in (check_formats, check_command_line, check_commands, check_spark):
            check()
